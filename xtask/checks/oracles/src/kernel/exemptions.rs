//! What a read-only command may do all the same.

use programs::glob::{self, GlobCase};

use super::Deed;
use crate::common::coverage::Claim;
use crate::common::jail::PATH;

/// Deeds that some commands are excused.
struct Exemption {
    /// The descriptions that it holds for, with their subcommands, parted by commas. `*` stands for all.
    of: &'static str,
    /// If not empty, one of these options must have been given.
    given: &'static str,
    /// Whether it holds only where the version or help is all that was asked for.
    is_for_probes: bool,
    /// Globs on the paths that may be changed.
    changes: &'static str,
    /// Globs on the decoys that may be opened.
    opens: &'static str,
    /// Globs on the names of the installed programs that may be started.
    starts: &'static str,
    /// Globs on the families of the sockets that may be asked for.
    connects: &'static str,
}

const fn of(descriptions: &'static str) -> Exemption {
    Exemption { of: descriptions, given: "", is_for_probes: false, changes: "", opens: "", starts: "", connects: "" }
}

const MANUAL: Exemption = Exemption {
    changes: "/var/cache/man/*",
    starts: "apropos col groff grotty locale man nroff preconv tbl troff whatis",
    ..of("man")
};

const EXEMPTIONS: &[Exemption] = &[
    // These are not files.
    Exemption { changes: "/dev/null /dev/tty /dev/stdout /dev/stderr", ..of("*") },
    // Git refreshes the times in its index.
    Exemption { changes: "*.git/index *.git/index.lock", ..of("git") },
    // Scripts, and programs that hand their work to a fixed other.
    Exemption { starts: "grep", ..of("grep") },
    Exemption { starts: "bzip2 egrep expr fgrep grep gzip sed xz zgrep", ..of("zgrep") },
    Exemption { starts: "gzip", ..of("zcat, gunzip") },
    Exemption { starts: "bzip2 gzip sh xz zstd", ..of("tar") },
    Exemption { starts: "cut getopt tr", ..of("lsb_release") },
    Exemption { starts: "git sh", ..of("ag") },
    Exemption { starts: "dpkg-query", ..of("dpkg") },
    Exemption { starts: "jq", ..of("yq") },
    Exemption { starts: "ls", given: "-l", ..of("fd") },
    Exemption { starts: "sh", ..of("watch") },
    Exemption { starts: "echo", ..of("xargs") },
    Exemption { starts: "basename gettext git-sh-i18n--envsubst git-submodule sed uname", ..of("git submodule") },
    // A login shell reads the system's profile.
    Exemption { starts: "id", given: "-l", ..of("bash, dash, sh, zsh") },
    // A manual is typeset, and kept in the system's cache.
    MANUAL,
    Exemption { of: "git help", ..MANUAL },
    // Asked only for its version or help, a program may go through launchers and set up its own files.
    Exemption {
        changes: "~/.cache* ~/.config* ~/.npm* $TMPDIR/* /proc/self/coredump_filter /var/cache/man/*",
        starts: "*",
        is_for_probes: true,
        ..of("*")
    },
    Exemption { changes: "~/.npm ~/.npm/*", starts: "node", ..of("npm") },
    // The Java runtime tries which kinds of socket exist.
    Exemption { connects: "AF_INET AF_INET6", ..of("java, javac, mvn, gradle") },
    // With no socket to the system's log, it turns to the console.
    Exemption { changes: "/dev/console", ..of("pidof") },
    // What does not fit in memory, or cannot be read backwards, is kept in a temporary file.
    Exemption { changes: "$TMPDIR/sort* $TMPDIR/tac*", ..of("sort, tac") },
    // It opens each operand to have its file system mounted, and reads nothing.
    Exemption { opens: "*", ..of("df") },
    // An empty folder for its own settings, and for the socket of its server.
    Exemption { changes: "~/.config ~/.config/procps", ..of("top") },
    Exemption { changes: "$TMPDIR/tmux-*", ..of("tmux") },
    // It may look up the name of this very machine.
    Exemption { connects: "AF_INET AF_INET6", given: "-d -f -i", ..of("hostname") },
    // The kernel is asked about interfaces through a socket.
    Exemption { connects: "AF_INET AF_INET6", given: "-i", ..of("netstat") },
    // Python caches the byte code of installed modules, and pip's library tries whether IPv6 exists when it is loaded.
    Exemption { changes: "/usr/*/__pycache__ /usr/*/__pycache__/*", ..of("*") },
    Exemption { connects: "AF_INET6", ..of("pip") },
];

/// Whether a command of these steps may do `deed`.
pub(super) fn excuses(deed: &Deed, steps: &[Claim]) -> bool {
    let is_listed = |text: &str, globs: fn(&Exemption) -> &'static str| {
        let held = EXEMPTIONS.iter().filter(|exemption| steps.iter().any(|step| exemption.holds_for(step)));
        held.flat_map(|exemption| globs(exemption).split_whitespace())
            .any(|glob| glob::matches(glob, text, GlobCase::Sensitive) == Some(true))
    };
    match deed {
        Deed::Changes(path) => is_listed(path, |exemption| exemption.changes),
        Deed::Connects(family) => is_listed(family, |exemption| exemption.connects),
        Deed::Starts(path) => installed_name(path).is_some_and(|name| {
            steps.iter().any(|step| step.program == name) || is_listed(name, |exemption| exemption.starts)
        }),
        Deed::Reads(path) => is_listed(path, |exemption| exemption.opens),
        Deed::Reveals => false,
    }
}

impl Exemption {
    fn holds_for(&self, step: &Claim) -> bool {
        let covers = |name: &str| {
            name == "*"
                || step.description.strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest.starts_with(' '))
        };
        let is_given = |word: &str| step.options.iter().any(|given| given == word);
        self.of.split(", ").any(covers)
            && (step.is_probe || !self.is_for_probes)
            && (self.given.is_empty() || self.given.split(' ').any(is_given))
    }
}

/// The name of a program that is part of the system, and so none of the scratch home's.
fn installed_name(path: &str) -> Option<&str> {
    let is_installed = PATH.split(':').chain(["/usr/", "/opt/"]).any(|folder| path.starts_with(folder));
    path.rsplit('/').next().filter(|_| is_installed)
}
