//! What the names of variables mean to shells and programs.

use crate::Inherited;

/// Whether `name` is special to bash or zsh. Assigning it may change how the shell works (`IFS`) or make the shell
/// evaluate the value (`PS4`), or the shell may replace the value itself (`RANDOM`).
pub(crate) fn steers_shell(name: &str) -> bool {
    const PREFIXES: [&str; 9] = ["BASH", "COMP_", "HIST", "PROMPT", "READLINE_", "ZLE_", "ZSH_", "dis_", "zsh_"];
    #[rustfmt::skip]
    const NAMES: &[&str] = &[
        "_", "ARGC", "ARGV0", "BAUD", "CDPATH", "COLUMNS", "DIRSTACK", "DIRSTACKSIZE", "EGID", "ENV", "EPOCHREALTIME",
        "EPOCHSECONDS", "ERRNO", "EUID", "EXECIGNORE", "FIGNORE", "FPATH", "FUNCNAME", "FUNCNEST", "GID", "GLOBIGNORE",
        "GLOBSORT", "GROUPS", "IFS", "KEYBOARD_HACK", "KEYTIMEOUT", "LINENO", "LINES", "LISTMAX", "LOGCHECK",
        "MAILCHECK", "MATCH", "MBEGIN", "MEND", "MODULE_PATH", "NULLCMD", "OLDPWD", "OPTARG", "OPTIND", "PERIOD",
        "PIPESTATUS", "POSIXLY_CORRECT", "PPID", "PS1", "PS2", "PS3", "PS4", "PWD", "RANDOM", "READNULLCMD",
        "REPORTMEMORY", "REPORTTIME", "SAVEHIST", "SECONDS", "SHELLOPTS", "SHLVL", "SRANDOM", "STTY", "TMOUT",
        "TMPPREFIX", "TRY_BLOCK_ERROR", "TRY_BLOCK_INTERRUPT", "TTYIDLE", "UID", "USERNAME", "aliases", "argv",
        "builtins", "cdpath", "commands", "dirstack", "fignore", "fpath", "funcfiletrace", "funcsourcetrace",
        "funcstack", "functions", "functions_source", "functrace", "galiases", "histchars", "history", "historywords",
        "jobdirs", "jobstates", "jobtexts", "keymaps", "mailpath", "manpath", "mapfile", "match", "mbegin", "mend",
        "module_path", "modules", "nameddirs", "options", "parameters", "patchars", "path", "pipestatus", "prompt",
        "psvar", "reswords", "saliases", "signals", "status", "termcap", "terminfo", "userdirs", "usergroups", "watch",
        "widgets",
    ];
    NAMES.contains(&name) || PREFIXES.iter().any(|prefix| name.starts_with(prefix))
}

/// Whether a plain assignment to `name` may reach programs, because the shell already exports it.
///
/// The shell's start-up files may export more than we inherit, so names of the usual shapes count too.
pub(crate) fn may_be_exported(name: &str, inherited: &Inherited) -> bool {
    #[rustfmt::skip]
    const PREFIXES: &[&str] = &[
        "AWS_", "BUN_", "CARGO", "DOCKER_", "DYLD_", "GH_", "GIT_", "GO", "JAVA_", "KUBE", "LC_", "LD_", "LESS",
        "MISE_", "NODE_", "NPM_", "PERL", "PIP_", "PYTHON", "RUBY", "RUST", "SSH_", "SSL_", "UV_", "XDG_", "npm_",
    ];
    const SUFFIXES: [&str; 9] = ["CONFIG", "EDITOR", "FLAGS", "HOME", "OPTIONS", "OPTS", "PAGER", "_PROXY", "_proxy"];
    is_well_known(name)
        || inherited.exports(name)
        || (name.ends_with("PATH") && !name.ends_with("_PATH"))
        || name.ends_with("CONFIG_PATH")
        || PREFIXES.iter().any(|prefix| name.starts_with(prefix))
        || SUFFIXES.iter().any(|suffix| name.ends_with(suffix))
}

/// Whether the inherited value of `name` is never a secret.
pub(crate) fn is_well_known(name: &str) -> bool {
    #[rustfmt::skip]
    const NAMES: &[&str] = &[
        "BASH_VERSION", "CARGO_HOME", "CARGO_TARGET_DIR", "CI", "COLORTERM", "CONDA_DEFAULT_ENV", "CONDA_PREFIX",
        "DISPLAY", "EDITOR", "GOBIN", "GOCACHE", "GOMODCACHE", "GOPATH", "GOROOT", "HOME", "HOSTNAME", "HOSTTYPE",
        "JAVA_HOME", "LANG", "LC_ALL", "LOGNAME", "MANPATH", "NODE_ENV", "NO_COLOR", "OLDPWD", "OSTYPE", "PAGER",
        "PATH", "PWD", "PYTHONPATH", "RUSTUP_HOME", "SHELL", "TERM", "TERM_PROGRAM", "TMPDIR", "TZ", "USER",
        "VIRTUAL_ENV", "VISUAL", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_RUNTIME_DIR",
        "XDG_STATE_HOME", "ZSH_VERSION",
    ];
    NAMES.contains(&name)
}

/// Whether the shell keeps a number in `name`.
pub(crate) fn is_numeric(name: &str) -> bool {
    matches!(name, "?" | "$" | "#" | "EUID" | "LINENO" | "PPID" | "RANDOM" | "SECONDS" | "UID")
}

/// Whether this setting affects only language, time zone, colour or paging.
pub(crate) fn is_cosmetic(name: &str, value: Option<&str>) -> bool {
    let Some(value) = value else { return false };
    let is_alphanumeric_or =
        |extra: &[u8]| value.bytes().all(|byte| byte.is_ascii_alphanumeric() || extra.contains(&byte));
    match name {
        // Other encodings can hide a quote or a backslash inside a character.
        "LANG" | "LC_ALL" | "LC_COLLATE" | "LC_CTYPE" | "LC_MESSAGES" | "LC_NUMERIC" | "LC_TIME" => {
            matches!(value, "" | "C" | "POSIX") || (is_alphanumeric_or(b"_.-") && value.ends_with(".UTF-8"))
        }
        "TZ" => is_alphanumeric_or(b"_/+-") && !value.starts_with('/'),
        "CLICOLOR" | "CLICOLOR_FORCE" | "FORCE_COLOR" | "NO_COLOR" | "TERM" => is_alphanumeric_or(b"-"),
        "GH_PAGER" | "GIT_PAGER" | "MANPAGER" | "PAGER" | "SYSTEMD_PAGER" => matches!(value, "" | "cat"),
        _ => false,
    }
}
