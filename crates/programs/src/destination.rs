//! Where a clone, a download or a new project is put.

use crate::call::Call;
use crate::spelling::is_listed;
use crate::{Access, ArgValue, ProgramEffect, Role};

/// Words that mean that a folder is being filled, whichever program they are given to.
const FILLING: &str = "clone init new create create-project scaffold startapp startproject checkout co export extract \
    unpack download degit cookiecutter";
/// How many leading words may hold such a name.
const FILLING_WORDS: usize = 4;

impl<'a> Call<'a> {
    /// Puts a copy of the repository `source` at `folder`, or else in a folder that is named after it.
    pub(crate) fn clone_to(&mut self, source: ArgValue<'a>, folder: Option<ArgValue<'a>>) {
        self.touch(Access::Place, folder.unwrap_or_else(|| repository_name(source)));
    }

    /// Fills each of `folders`, or without one the current folder, with files that we cannot name.
    pub(crate) fn fill(&mut self, folders: &[ArgValue<'a>]) {
        crate::call::or_here(folders).for_each(|folder| self.touch(Access::Place, folder));
    }

    /// Writes the file `name`, in `folder` if there is one.
    pub(crate) fn save(&mut self, folder: Option<ArgValue<'a>>, name: ArgValue<'a>) {
        self.add(
            folder.map_or(ProgramEffect::Path(Access::Write, name), |folder| ProgramEffect::WriteInside(folder, name)),
        );
    }

    /// Guesses that a hidden folder after a word such as `new` or `clone` is filled with files, as in `tool clone url
    /// .vscode`.
    ///
    /// Only hidden folders count, because that is where new files could land in a protected place.
    pub(crate) fn guess_destinations(&mut self) {
        let fills = |word: &ArgValue<'_>| is_listed(FILLING, word.start()) || word.start().starts_with("create-");
        let mentions = self.meaning.effects.iter().filter_map(|effect| match *effect {
            ProgramEffect::Path(Access::Mention, path) => Some(path),
            _ => None,
        });
        let mut hidden: Vec<_> = mentions
            .map(|path| if path.start().contains(':') { repository_name(path) } else { path })
            .filter(|path| is_hidden(path.start()))
            .collect();
        let is_described = |effect: &ProgramEffect<'_>| matches!(effect, ProgramEffect::Path(Access::Place, _));
        if !hidden.is_empty()
            && !self.meaning.effects.iter().any(is_described)
            && let Some(verb) = self.words_from(0).take(FILLING_WORDS).find(fills)
        {
            hidden.retain(|path| path.word > verb.word);
            for path in hidden {
                self.touch(Access::Place, path);
            }
        }
    }
}

/// The operands are a repository, and perhaps the folder for its copy.
pub(crate) fn clone_operands(call: &mut Call<'_>) {
    let operands = call.operands();
    let Some((&source, folders)) = operands.split_first() else { return };
    if folders.is_empty() {
        call.clone_to(source, None);
    }
    call.assign(folders, &[Role::Place]);
    // An option that we do not know may have taken the first operand, which makes a later one the repository.
    if let Some(&last) = folders.last().filter(|_| call.is_doubtful) {
        call.clone_to(last, None);
    }
}

/// The `name` of `host:owner/name.git/`.
fn repository_name(source: ArgValue<'_>) -> ArgValue<'_> {
    let name = source.text().and_then(|text| {
        let is_padding = |letter: char| letter == '/' || letter.is_whitespace();
        let text = text.trim_end_matches(is_padding);
        let last = text.strip_suffix("/.git").unwrap_or(text).trim_end_matches('/').rsplit(['/', ':']).next()?;
        Some(last.strip_suffix(".git").or(last.strip_suffix(".bundle")).unwrap_or(last).trim_start())
    });
    let is_plain = |name: &&str| !matches!(*name, "" | "." | "..") && !name.contains(['%', '?', '#']);
    name.filter(is_plain).map_or(source.obscured(), |name| source.piece(name))
}

fn is_hidden(path: &str) -> bool {
    path.split('/').any(|name| name.starts_with('.') && !matches!(name, "." | ".." | "..."))
}

#[test]
fn examples() {
    crate::examples::check(&[
        (
            "git clone host:a/.claude.git/",
            "change, network, mention host:a/.claude.git/, place .claude; grant git clone :*",
        ),
        ("git clone https://a.example/b/.git", "change, network, place b; grant git clone :*"),
        ("novel new .claude", "mention new, mention .claude, place .claude, unknown novel; grant novel new :*"),
        ("novel check .claude", "mention check, mention .claude, unknown novel; grant novel check :*"),
    ]);
}
