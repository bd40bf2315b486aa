//! Commands that print shell code to put a toolchain on `PATH`, as in `eval "$(mise activate bash)"`.

use crate::Arg;
use crate::spelling::{is_listed, last_component};

/// Programs, and the subcommands with which they print such code.
const SETUP_COMMANDS: [(&str, &str); 8] = [
    ("mise rtx", "activate env hook-env"),
    ("pyenv rbenv nodenv goenv jenv plenv phpenv", "init virtualenv-init"),
    ("fnm opam", "env"),
    ("direnv", "hook export"),
    ("brew devbox", "shellenv"),
    ("conda", "shell.bash shell.zsh shell.posix"),
    ("mamba micromamba", "shell"),
    ("pixi", "shell-hook"),
];

/// Whether `words` are fully known, and print the code with which a tool sets up a shell for itself.
///
/// That code is the tool's own, like a file that it ships for `source`. The program may be named by an absolute path.
pub fn prints_shell_setup(words: &[Arg<'_>]) -> bool {
    let [program, subcommand, ..] = words else { return false };
    let name = if program.start().starts_with('/') { last_component(program.start()) } else { program.start() };
    let is_this =
        |(names, subcommands): &(&str, &str)| is_listed(names, name) && is_listed(subcommands, subcommand.start());
    SETUP_COMMANDS.iter().any(is_this) && words.iter().all(|word| word.text().is_some())
}
