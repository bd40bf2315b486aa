//! Whether a program reads its standard input.

use crate::spelling::is_listed;
use crate::{Access, ArgValue, Meaning, ProgramEffect};

/// Programs that never read their input.
const WITHOUT_INPUT: &str =
    "basename date dirname du echo false find ls printf pwd readlink realpath sleep stat test true";
/// Subcommands of git that read it only if a word names it.
const GIT_WITHOUT_INPUT: &str = "blame check-ignore diff grep log ls-files rev-list rev-parse show status";
/// Programs that read it only if they are given no file, or a word names it.
const FILTERS: &str = "cat cksum cmp cut diff file grep head hexdump jq md5 md5sum nl od rg sed sha1sum sha256sum \
    shasum sort strings tac tail wc xxd";

/// When a command reads its standard input, provided that none of its words [names it](may_name_input).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InputUse {
    /// Never.
    Never,
    /// Only if the word with this index, which names files, comes to no word at all.
    WithoutWord(usize),
    /// It may.
    Possible,
}

/// Whether a program may take `word` for its standard input, as it does `-`, `-f-`, `--stdin` and `/dev/fd/0`.
pub fn may_name_input(word: &str) -> bool {
    let is_dash = word == "-" || word.ends_with("=-") || (word.ends_with('-') && word.starts_with('-'));
    (is_dash && word.bytes().filter(|&byte| byte == b'-').count() < word.len().max(2))
        || word.contains("stdin")
        || word.contains("/fd/")
}

impl Meaning<'_> {
    /// When the command reads its standard input.
    pub fn input_use(&self) -> InputUse {
        let is_unseen = |effect: &ProgramEffect<'_>| {
            matches!(effect, ProgramEffect::Run(_) | ProgramEffect::Unknown(..) | ProgramEffect::Inner(_))
        };
        let is_read = |operand: &&ArgValue<'_>| {
            self.effects.iter().any(|effect| match effect {
                ProgramEffect::Path(Access::Read, file) => file == *operand,
                ProgramEffect::Tree(Access::Read, tree) => tree.roots.contains(operand),
                _ => false,
            })
        };
        match *self.path {
            _ if self.effects.iter().any(is_unseen) => InputUse::Possible,
            // GNU's `grep --context 2 x` has no file, though BSD's has.
            ["grep"] if self.options.iter().any(|given| given.name == "--context") => InputUse::Possible,
            ["git", subcommand] if is_listed(GIT_WITHOUT_INPUT, subcommand) => InputUse::Never,
            [program] if is_listed(WITHOUT_INPUT, program) => InputUse::Never,
            [program] if is_listed(FILTERS, program) => {
                self.operands.iter().rfind(is_read).map_or(InputUse::Possible, |file| InputUse::WithoutWord(file.word))
            }
            _ => InputUse::Possible,
        }
    }
}
