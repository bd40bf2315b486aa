//! The files that git's configuration names, and that git therefore runs or obeys.

use std::fs;
use std::path::{Path, PathBuf};

use super::checkout::storage_named_by;
use super::{GitConfig, Project};
use crate::path::{ResolvedPath, expand_tilde};
use crate::probe;

/// A place that git runs or obeys because a setting names it.
#[derive(Debug)]
pub(crate) enum Obeyed {
    /// One file, which need not exist yet.
    File(PathBuf),
    /// A folder, with all that is in it.
    Tree(PathBuf),
}

/// The last parts of the keys whose value is a command that git starts by itself, as in `filter.NAME.clean`.
const COMMAND_KEYS: [&str; 19] = [
    "alternaterefscommand",
    "askpass",
    "clean",
    "command",
    "defaultkeycommand",
    "difffilter",
    "driver",
    "editor",
    "external",
    "fsmonitor",
    "gitproxy",
    "helper",
    "pager",
    "process",
    "program",
    "smudge",
    "sshcommand",
    "textconv",
    "uploadpack",
];

impl Project {
    /// Whether git may run a program when it looks into the repository whose top is `top`, going by that repository's
    /// own settings and hooks.
    pub fn repository_runs_code(top: &Path) -> bool {
        let storage = top.join(".git");
        let config = GitConfig::of_file(&storage.join("config"));
        let runs = |key: &str| {
            is_command_key(key)
                || key.starts_with("include")
                || matches!(key, "core.hookspath" | "extensions.worktreeconfig")
        };
        config.settings().any(|(key, _)| runs(key)) || probe::may_exist(&storage.join("hooks/post-index-change"))
    }

    /// What the configuration of the project's repository and of its submodules names, in every worktree.
    pub(crate) fn obeyed_by_git(&self) -> Vec<Obeyed> {
        let mut found = Vec::new();
        let Some(checkout) = &self.checkout else { return found };
        let Some(storage) = &checkout.storage else {
            return storage_named_by(&checkout.top)
                .map(|folder| Obeyed::Tree(folder.as_path().into()))
                .into_iter()
                .collect();
        };
        let tops: Vec<_> =
            checkout.worktrees().filter(|top| *top != checkout.top).chain([checkout.top.clone()]).collect();
        add_obeyed(&storage.config(&self.home), storage.common.as_path(), &tops, &self.home, &mut found);
        self.add_obeyed_by_submodules(&storage.private.as_path().join("modules"), &mut found);
        found
    }

    /// A submodule's name may hold slashes, so its storage lies at any depth below `folder`.
    fn add_obeyed_by_submodules(&self, folder: &Path, found: &mut Vec<Obeyed>) {
        for inner in entries(folder, fs::FileType::is_dir) {
            if !probe::may_exist(&inner.join("HEAD")) {
                self.add_obeyed_by_submodules(&inner, found);
                continue;
            }
            let config = GitConfig::load(&self.home, &[&inner]);
            let top = config.value("core.worktree").and_then(|top| ResolvedPath::folder(inner.join(top)).ok());
            add_obeyed(&config, &inner, top.as_slice(), &self.home, found);
            self.add_obeyed_by_submodules(&inner.join("modules"), found);
        }
    }
}

/// Git starts hooks and commands at the top of the work tree, so relative paths start at each of `tops`.
fn add_obeyed(config: &GitConfig, storage: &Path, tops: &[ResolvedPath], home: &ResolvedPath, found: &mut Vec<Obeyed>) {
    let places = |text: &str| {
        let path = expand_tilde(Path::new(text), home).into_owned();
        tops.iter().map(move |top| top.as_path().join(&path))
    };
    // The storage need not be called `.git`.
    found.push(Obeyed::Tree(storage.to_owned()));
    let mut hook_folders = vec![storage.join("hooks")];
    found.extend(config.included().iter().cloned().map(Obeyed::File));
    for (key, value) in config.settings() {
        if key == "core.hookspath" && !value.is_empty() {
            hook_folders.extend(places(value));
        } else if key.starts_with("alias.") && value.starts_with('!') {
            let scripts = words_of(value).into_iter().filter(|word| word.contains('/'));
            found.extend(scripts.flat_map(places).map(Obeyed::File));
        } else if is_command_key(key) {
            let words = words_of(value);
            found.extend(words.iter().flat_map(|word| places(word)).map(Obeyed::File));
            // Python looks for a module in the working folder first.
            let modules = words.windows(2).filter(|pair| pair[0] == "-m").filter_map(|pair| pair[1].split('.').next());
            for module in modules {
                found.extend(places(module).flat_map(|at| [Obeyed::File(at.with_extension("py")), Obeyed::Tree(at)]));
            }
        }
    }
    for folder in hook_folders {
        found.extend(entries(&folder, fs::FileType::is_symlink).map(Obeyed::File));
        found.push(Obeyed::Tree(folder));
    }
}

fn is_command_key(key: &str) -> bool {
    key.starts_with("pager.") || key.rsplit('.').next().is_some_and(|last_part| COMMAND_KEYS.contains(&last_part))
}

/// Each piece of a shell command that might name a file. A wrong guess only protects a name that nobody uses.
fn words_of(command: &str) -> Vec<&str> {
    let quoted = ['"', '\''].into_iter().flat_map(|quote| command.split(quote).skip(1).step_by(2));
    let plain = command.split(|letter: char| letter.is_whitespace() || "\"'`;&|<>()=!".contains(letter));
    // What follows a variable or a substitution, as in `"$(git rev-parse --show-toplevel)"/tool`, starts at the top.
    let from_top = |word| if command.contains('$') { without_first_folder(word) } else { None };
    let words = plain.chain(quoted).flat_map(|word| [word].into_iter().chain(from_top(word)));
    words.chain([command]).filter(|word| !word.is_empty()).collect()
}

fn without_first_folder(word: &str) -> Option<&str> {
    word.split_once('/').filter(|(first, _)| first.is_empty() || first.starts_with('$')).map(|(_, rest)| rest)
}

fn entries(folder: &Path, is_wanted: fn(&fs::FileType) -> bool) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter(move |entry| entry.file_type().is_ok_and(|kind| is_wanted(&kind))).map(|entry| entry.path())
}
