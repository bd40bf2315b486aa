//! Folders on `PATH` that the project brings, such as `.venv/bin`. A program that is found there is project code.

use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

use pathscope::ResolvedPath;
use programs::CodeSource;

use super::StepBuilder;
use crate::EffectKind;
use crate::locate::Locator;
use crate::stale::Assumption;

/// Pairs of programs and the helpers that they look for on `PATH`, even when they only read. A final `*` stands for any
/// ending.
const STARTED_PROGRAMS: [(&str, &str); 4] = [
    ("git gh hg jj", "git git-crypt git-lfs git-remote-* gpg ssh less man"),
    ("tar rg file", "brotli lz4 lzip lzma lzop compress uncompress"),
    ("man apropos whatis", "groff nroff troff tbl preconv col less"),
    ("xargs", "echo"),
];

/// What any script may start by way of another script, as `zegrep` does through `zgrep`. Parts of git are scripts too.
const SCRIPT_TOOLS: &str =
    "awk basename bzip2 cat dirname envsubst expr gettext grep gzip sed sh sort tr uname xz zstd";

/// The programs that a wrapper script starts are named near its top.
const SCRIPT_START_LEN: u64 = 32 << 10;

impl StepBuilder<'_, '_, '_> {
    /// Reports project code if the bare `name`, or a program that it starts, may be found in the project.
    pub(super) fn check_search_path(&mut self, name: &str) {
        let context = self.progress.context;
        let roots = context.project.into_iter().flat_map(|project| [project.root(), project.main_root()]);
        let is_in_project = |entry: &Path| roots.clone().any(|root| is_below(entry, root));
        let mut folders = Vec::new();
        for entry in context.inherited.search_path().iter().filter(|entry| entry.is_relative() || is_in_project(entry))
        {
            match &self.folder {
                Some(folder) => folders.push(folder.as_path().join(entry)),
                None if entry.is_absolute() => folders.push(entry.clone()),
                None => return self.add(EffectKind::Run(CodeSource::Files), 0),
            }
        }
        if self.is_linked_into_project(name) {
            return self.add(EffectKind::Run(CodeSource::Files), 0);
        }
        if folders.is_empty() {
            return;
        }
        if folders.iter().any(|folder| folder.join(name).exists()) || self.starts_one_from(&folders, name) {
            return self.add(EffectKind::Run(CodeSource::Files), 0);
        }
        for folder in folders {
            if let Ok(found) = ResolvedPath::root().resolve(folder, pathscope::FinalLink::Follow) {
                self.progress.assume(Assumption::SamePrograms(found.into_path()));
            }
        }
    }

    /// People link their own scripts into folders such as `~/bin`.
    fn is_linked_into_project(&self, name: &str) -> bool {
        let context = self.progress.context;
        let of_user = context.inherited.search_path().iter().filter(|entry| is_below(entry, context.home));
        let mut present = of_user.map(|entry| entry.join(name)).filter(|file| file.exists());
        present.any(|file| {
            context
                .home
                .resolve(file, pathscope::FinalLink::Follow)
                .is_ok_and(|file| context.is_in_project(file.path()))
        })
    }

    fn starts_one_from(&self, folders: &[PathBuf], name: &str) -> bool {
        let listed = STARTED_PROGRAMS.iter().find(|(starters, _)| starters.split(' ').any(|starter| starter == name));
        let file = || Locator::new(self.progress.context, self.folder.as_ref()).on_path(name);
        let Some(text) = listed.map(|(_, started)| (*started).to_owned()).or_else(|| script_text(file()?.as_path()))
        else {
            return false;
        };
        let code = text.lines().filter(|line| line.starts_with("#!") || !line.trim_start().starts_with('#'));
        let is_part_of_name = |letter: char| letter.is_alphanumeric() || "-_.*".contains(letter);
        let words: Vec<_> =
            code.chain([SCRIPT_TOOLS]).flat_map(|line| line.split(|letter| !is_part_of_name(letter))).collect();
        let is_started = |program: &str| {
            let is_prefix = |word: &str| word.strip_suffix('*').is_some_and(|start| program.starts_with(start));
            words.iter().any(|word| *word == program || (listed.is_some() && is_prefix(word)))
        };
        let mut programs = folders.iter().flat_map(|folder| fs::read_dir(folder).into_iter().flatten().flatten());
        programs.any(|program| program.file_name().to_str().is_some_and(is_started))
    }
}

/// The start of `file`, if it is a script.
fn script_text(file: &Path) -> Option<String> {
    let (mut file, mut text) = (fs::File::open(file).ok()?, vec![0; 2]);
    file.read_exact(&mut text).ok().filter(|()| text == b"#!")?;
    file.take(SCRIPT_START_LEN).read_to_end(&mut text).ok()?;
    Some(String::from_utf8_lossy(&text).into_owned())
}

/// Comparing the bytes first rules most entries out at a fraction of the cost.
fn is_below(entry: &Path, root: &ResolvedPath) -> bool {
    let root = root.as_path();
    entry.as_os_str().as_encoded_bytes().starts_with(root.as_os_str().as_encoded_bytes()) && entry.starts_with(root)
}
