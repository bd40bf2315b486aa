//! Ignore files, read and compiled only when a question needs them.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use foldhash::HashMap;
use ignore::Match;
use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::Walk;
use super::git_ignores::{self, Outside};
use crate::cache::FileCache;
use crate::path::ResolvedPath;
use crate::probe::{self, FileKind};
use crate::raw::{bytes, parent};

/// Whose ignore files a walk honours.
///
/// `rg` and `fd` also read `.ignore` and, in a git repository, `.gitignore`, the `info/exclude` that its worktrees
/// share, and the [user's](Walk::home) global file. Where their releases differ, a walk sees what any of them would.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum IgnoreFiles {
    /// Those of `rg`, whose own is `.rgignore`.
    Ripgrep,
    /// Those of `fd`, whose own is `.fdignore`.
    Fd,
    /// Those of `ugrep --ignore-files`: each `.gitignore` from the root down. Only their `!` lines are read.
    Ugrep,
    /// Those of git itself, which reads no `.ignore`.
    Git,
}

pub(super) struct Ignores<'a> {
    program: IgnoreFiles,
    root: &'a Path,
    shared: &'a [PathBuf],
    home: Option<&'a ResolvedPath>,
    cache: &'a FileCache,
    in_force: HashMap<Box<[u8]>, Rc<InForce>>,
}

/// The files that govern one folder's entries.
#[derive(Default)]
struct InForce {
    in_repository: bool,
    /// The strongest first.
    files: Vec<Rc<IgnoreFile>>,
}

struct IgnoreFile {
    rank: Rank,
    folder: PathBuf,
    text: String,
    compiled: OnceCell<Gitignore>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Program,
    Generic,
    Git,
    GitExclude,
    GitGlobal,
}

const MAX_FILE: u64 = 16 << 20;

impl<'a> Ignores<'a> {
    /// The files that `walk` honours, if it honours any.
    pub(super) fn of(walk: &Walk<'a>, cache: &'a FileCache) -> Option<Self> {
        let program = walk.ignore_files?;
        // Git applies a pattern alike wherever the walk starts.
        let root = if program == IgnoreFiles::Git { Path::new("/") } else { walk.root.path().as_path() };
        Some(Self {
            program,
            root,
            shared: walk.shared_ignore_files,
            home: walk.home,
            cache,
            in_force: HashMap::default(),
        })
    }

    pub(super) fn leaves_out(&mut self, path: &Path, kind: FileKind) -> bool {
        self.governing(path).files.iter().find_map(|file| file.ignores(path, kind, self.root)) == Some(true)
    }

    /// Whether a `!` line names `path`, which makes a program take it even if it is hidden.
    pub(super) fn lets_in(&mut self, path: &Path, kind: FileKind) -> bool {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let governing = self.governing(path);
        let mut likely = governing.files.iter().filter(|file| file.may_let_in(&name));
        likely.any(|file| file.ignores(path, kind, self.root) == Some(false))
    }

    fn governing(&mut self, path: &Path) -> Rc<InForce> {
        let Some(folder) = parent(path) else { return Rc::default() };
        if let Some(known) = self.in_force.get(bytes(folder)) {
            return Rc::clone(known);
        }
        let inherited = self.governing(folder);
        // The names of ignore files and repositories all start with a dot.
        let adds_nothing = self.cache.listing(folder).is_some_and(|names| !names.has_hidden());
        let in_force = if adds_nothing { inherited } else { Rc::new(self.read_folder(folder, &inherited)) };
        self.in_force.insert(bytes(folder).into(), Rc::clone(&in_force));
        in_force
    }

    fn read_folder(&self, folder: &Path, inherited: &InForce) -> InForce {
        if self.program == IgnoreFiles::Ugrep {
            return self.read_exceptions(folder, inherited);
        }
        let storage = probe::kind(&folder.join(".git"));
        let is_top = storage != Ok(FileKind::Missing);
        let in_repository = is_top || inherited.in_repository;
        let is_git = self.program == IgnoreFiles::Git;
        let names = [
            (Rank::Program, ".rgignore", self.program == IgnoreFiles::Ripgrep),
            (Rank::Program, ".fdignore", self.program == IgnoreFiles::Fd),
            (Rank::Generic, ".ignore", !is_git),
            // Git does not follow a link in the work tree.
            (Rank::Git, ".gitignore", in_repository && !(is_git && folder.join(".gitignore").is_symlink())),
            (Rank::GitExclude, ".git/info/exclude", is_top && self.shared.is_empty()),
        ];
        let here = names.into_iter().filter(|&(.., applies)| applies).map(|(rank, name, _)| (rank, Path::new(name)));
        let shared = self.shared.iter().filter(|_| is_top).map(|file| (Rank::GitExclude, file.as_path()));
        let here = here.chain(shared).filter_map(|(rank, name)| IgnoreFile::read(rank, folder, name));
        let here = here.map(|file| Rc::new(if is_git { file.without_alternatives() } else { file }));
        let of_worktree = (!is_git && storage == Ok(FileKind::File)).then(|| git_ignores::shared(folder)).flatten();
        let of_worktree = of_worktree.and_then(|file| IgnoreFile::read_outside(Rank::GitExclude, folder, &file));
        let of_user = self.home.filter(|_| is_top).map(git_ignores::global);
        let of_user = of_user.and_then(|file| IgnoreFile::read_outside(Rank::GitGlobal, folder, &file));
        let here = here.chain(of_worktree.into_iter().chain(of_user.map(IgnoreFile::by_name_alone)).map(Rc::new));
        // Git's files stop at the top of a repository.
        let stops = is_top || in_repository && probe::may_exist(&folder.join(".jj"));
        let above = inherited.files.iter().filter(|file| !stops || file.rank < Rank::Git);
        let mut files: Vec<_> = here.chain(above.cloned()).collect();
        files.sort_by_key(|file| file.rank);
        InForce { in_repository, files }
    }

    /// Unlike git, ugrep needs no repository and trims each line. It may try a pattern from its working folder rather
    /// than from the file's, so each one counts at any depth.
    fn read_exceptions(&self, folder: &Path, inherited: &InForce) -> InForce {
        let contents = folder.starts_with(self.root).then(|| probe::read(&folder.join(".gitignore"), MAX_FILE));
        let here = contents.flatten().map(|contents| {
            let text = String::from_utf8_lossy(&contents);
            let lines = text.trim_start_matches('\u{feff}').split(['\n', '\r']).map(str::trim);
            let patterns = lines.filter_map(|line| line.strip_prefix('!')).filter(|pattern| !pattern.is_empty());
            let anywhere =
                |pattern: &str| ["!**/", pattern.trim_start_matches("./").trim_start_matches('/'), "\n"].concat();
            let text = patterns.map(anywhere).collect();
            Rc::new(IgnoreFile { rank: Rank::Git, folder: "/".into(), text, compiled: OnceCell::new() })
        });
        InForce { in_repository: false, files: here.into_iter().chain(inherited.files.iter().cloned()).collect() }
    }
}

impl IgnoreFile {
    fn read(rank: Rank, folder: &Path, name: &Path) -> Option<Self> {
        let contents = probe::read(&folder.join(name), MAX_FILE)?;
        // Some releases skip a byte order mark and others do not. It is skipped before a `!` line only, as each
        // choice then makes the walk see more files.
        let unmarked = contents.strip_prefix("\u{feff}".as_bytes()).filter(|rest| rest.starts_with(b"!"));
        // The programs stop reading at the first line that is not UTF-8.
        let lines = unmarked.unwrap_or(&contents).split_inclusive(|&byte| byte == b'\n');
        let text = lines.map_while(|line| str::from_utf8(line).ok()).collect();
        Some(Self { rank, folder: folder.to_owned(), text, compiled: OnceCell::new() })
    }

    fn read_outside(rank: Rank, top: &Path, outside: &Outside) -> Option<Self> {
        let file = Self::read(rank, top, &outside.path)?;
        let lines = file.text.split_inclusive('\n').filter(|line| outside.is_certain || line.starts_with('!'));
        Some(Self { text: lines.collect(), ..file })
    }

    /// The programs try the global file on a path as the command spells it, so a pattern of several names may match
    /// anywhere or nowhere. It then leaves nothing out, and as a `!` line it lets in all that has its last name.
    fn by_name_alone(self) -> Self {
        let keep = |line: &str| {
            let pattern = line.strip_prefix('!').unwrap_or(line);
            let names = pattern.trim_start_matches("**/").trim_end().trim_end_matches('/');
            match names.rsplit_once('/') {
                None => Some(format!("{line}\n")),
                Some((_, last)) => line.starts_with('!').then(|| format!("!{last}\n")),
            }
        };
        Self { text: self.text.lines().filter_map(keep).collect(), ..self }
    }

    /// To git a brace is an ordinary character, and so is a final blank other than a space.
    fn without_alternatives(self) -> Self {
        let text = self.text.replace('{', "[{]").replace('}', "[}]").replace('\t', "[\t]");
        Self { text, ..self }
    }

    /// A cheap test that spares compiling: whether some `!` line could end in `name`.
    fn may_let_in(&self, name: &str) -> bool {
        self.text.lines().filter_map(|line| line.strip_prefix('!')).any(|line| {
            let line = line.trim_end().trim_end_matches('/');
            name.ends_with(line.rsplit(['/', '*', '?', ']', '}', '\\']).next().unwrap_or_default())
        })
    }

    /// Whether this file ignores `path`, if it has a say.
    fn ignores(&self, path: &Path, kind: FileKind, root: &Path) -> Option<bool> {
        match self.compiled.get_or_init(|| self.compile()).matched(path, kind == FileKind::Folder) {
            Match::None => None,
            Match::Whitelist(_) => Some(false),
            // Some releases misplace a pattern with a slash in it when its file is above the root.
            Match::Ignore(glob) if !self.folder.starts_with(root) && !glob.actual().starts_with("**/") => None,
            Match::Ignore(_) => Some(true),
        }
    }

    fn compile(&self) -> Gitignore {
        let mut builder = GitignoreBuilder::new(&self.folder);
        // Releases differ on character classes and on choices in braces, so those are not trusted to leave anything out.
        let is_trusted = |line: &&str| line.starts_with('!') || !(line.contains("[:") || line.contains('{'));
        for line in self.text.lines().filter(is_trusted) {
            // The programs pass over a malformed line too.
            _ = builder.add_line(None, line);
        }
        builder.build().unwrap_or_else(|_| Gitignore::empty())
    }
}
