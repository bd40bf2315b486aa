//! The programs that need a shell in a route, and that a chain with wildcards may not be granted for.

use programs::spelling::is_listed;

/// Whether a program of this name exists to start another one, as `xargs` does.
pub(crate) fn is_wrapper(name: &str) -> bool {
    matches!(name, "sh" | "bash" | "env" | "command" | "type" | "nice" | "nohup" | "time" | "xargs")
}

/// Whether only a shell can run a command of this name, as it acts on the shell itself.
pub(crate) fn is_builtin(name: &str) -> bool {
    const BUILTINS: &str = ". : alias break builtin cd continue declare eval exec exit export getopts hash jobs let \
        local popd pushd read readonly return set shift shopt source trap typeset ulimit umask unalias unset wait";
    is_listed(BUILTINS, name)
}
