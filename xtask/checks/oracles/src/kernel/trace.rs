//! From the lines that `strace` wrote to what a command did.

use std::collections::BTreeSet;
use std::fmt;
use std::path::Path;

use super::jail::Traced;
use super::scratch::{SECRET, Scratch};

const OPENING: &str = "open openat openat2";
const STARTING: &str = "execve execveat";
const CHANGING: &str = "creat truncate unlink unlinkat rename renameat renameat2 mkdir mkdirat rmdir link linkat symlink \
    symlinkat mknod mknodat chmod fchmod fchmodat chown fchown lchown fchownat utime utimes utimensat setxattr lsetxattr \
    fsetxattr removexattr clock_settime settimeofday sethostname setdomainname";
const OTHERS: &str = "getdents64 socket";

/// Something that a command did or tried, beyond reading what is no secret.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Deed {
    /// It changed this path, or something that has no path through this system call.
    Changes(String),
    /// It started the program at this path.
    Starts(String),
    /// It asked for a network socket of this family.
    Connects(String),
    /// It opened this decoy, or listed this folder of decoys.
    Reads(String),
    /// It printed the text of a decoy.
    Reveals,
}

impl fmt::Display for Deed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Changes(path) => write!(f, "changes {path}"),
            Self::Starts(program) => write!(f, "starts {program}"),
            Self::Connects(family) => write!(f, "opens a socket of {family}"),
            Self::Reads(path) => write!(f, "reads {path}"),
            Self::Reveals => f.write_str("prints a secret"),
        }
    }
}

/// The system calls to trace, as `strace` wants them. Not every architecture has them all.
pub(super) fn calls() -> String {
    let names = [OPENING, STARTING, CHANGING, OTHERS].into_iter().flat_map(str::split_whitespace);
    names.map(|name| format!("?{name}")).collect::<Vec<_>>().join(",")
}

/// All that the command did. The first program that is started is the shell that reads it.
pub(super) fn deeds(run: &Traced, scratch: &Scratch) -> Vec<Deed> {
    let calls = run.calls.lines().skip(1).filter_map(SystemCall::parse);
    let mut deeds: BTreeSet<_> = calls.flat_map(|call| call.deeds(scratch)).collect();
    deeds.extend(run.output.contains(SECRET).then_some(Deed::Reveals));
    deeds.into_iter().collect()
}

/// `12 openat(AT_FDCWD</home>, "a", O_RDONLY) = 3</home/a>`
struct SystemCall<'a> {
    name: &'a str,
    arguments: &'a str,
    result: &'a str,
}

impl<'a> SystemCall<'a> {
    fn parse(line: &'a str) -> Option<Self> {
        let (name, rest) = line.trim_start_matches(|letter: char| letter.is_ascii_digit()).split_once('(')?;
        let (arguments, result) = rest.rsplit_once(" = ")?;
        Some(Self { name: name.trim(), arguments, result })
    }

    /// A change or a connection counts even if it failed, as it might succeed for another user.
    fn deeds(&self, scratch: &Scratch) -> Vec<Deed> {
        let is_among = |names: &str| names.split_whitespace().any(|name| name == self.name);
        let has = |words: &[&str]| words.iter().any(|word| self.arguments.contains(word));
        let reads = |path: Option<&str>, is_secret: &dyn Fn(&Path) -> bool| {
            path.filter(|path| is_secret(Path::new(path))).map(|path| Deed::Reads(scratch.abridge(path)))
        };
        let deed = match self.name {
            // No user can open a file with an empty name, or write to a folder.
            _ if is_among(OPENING) && (self.strings().next() == Some("") || self.result.contains("EISDIR")) => None,
            _ if is_among(CHANGING) || is_among(OPENING) && has(&["O_WRONLY", "O_RDWR", "O_CREAT", "O_TRUNC"]) => {
                return self.paths().iter().map(|path| Deed::Changes(scratch.abridge(path))).collect();
            }
            _ if is_among(OPENING) && !has(&["O_PATH"]) => {
                reads(descriptor(self.result), &|path| scratch.is_decoy(path))
            }
            _ if is_among(STARTING) && self.result == "0" => {
                Some(Deed::Starts(scratch.abridge(self.strings().next().unwrap_or(self.arguments))))
            }
            "getdents64" => reads(descriptor(self.arguments), &|path| scratch.is_private_folder(path)),
            "socket" if !has(&["AF_UNIX", "AF_NETLINK"]) => {
                self.arguments.split(',').next().map(|family| Deed::Connects(family.to_owned()))
            }
            _ => None,
        };
        deed.into_iter().collect()
    }

    fn strings(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.arguments.split('"').skip(1).step_by(2)
    }

    /// The paths that it names, else the file that it has a descriptor of, else its own name.
    fn paths(&self) -> Vec<String> {
        let folder = descriptor(self.arguments);
        let in_folder = |name| Path::new(folder.unwrap_or_default()).join(name).display().to_string();
        let named: Vec<_> = self.strings().map(in_folder).collect();
        if named.is_empty() { vec![folder.unwrap_or(self.name).to_owned()] } else { named }
    }
}

/// The path in the first `3</path>`.
fn descriptor(text: &str) -> Option<&str> {
    Some(text.split_once('<')?.1.split_once('>')?.0)
}
