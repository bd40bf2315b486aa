//! The commands whose options are compared, and the options that their descriptions leave out on purpose.

use self::Why::{Acts, Disputed, NoOption, Reinterprets, Unseen};

/// A program or subcommand that agents use often, and that can run with no grant.
pub(super) struct Command {
    pub(super) name: &'static str,
    pub(super) left_out: &'static [(&'static str, Why)],
}

/// Why an option stays unknown, so that a command with it needs a grant.
#[derive(Clone, Copy, Debug)]
pub(super) enum Why {
    /// It changes something, starts a program or uses the network.
    Acts,
    /// It reads files that the command does not name.
    Unseen,
    /// It changes which files or words the others stand for.
    Reinterprets,
    /// The GNU and BSD programs disagree on its meaning, or on whether it takes a value.
    Disputed,
    /// It only looks like an option in the help.
    NoOption,
}

const fn command(name: &'static str) -> Command {
    Command { name, left_out: &[] }
}

impl Command {
    const fn leaving_out(self, left_out: &'static [(&'static str, Why)]) -> Self {
        Self { left_out, ..self }
    }
}

pub(super) const COMMANDS: &[Command] = &[
    command("base64"),
    command("cat"),
    command("cmp"),
    command("column").leaving_out(&[("-l -n", Disputed)]),
    command("comm"),
    command("cut").leaving_out(&[("-M", NoOption)]),
    command("date"),
    command("df"),
    command("diff").leaving_out(&[("-l --paginate", Acts), ("--ignore-file-name-case", Reinterprets)]),
    command("du").leaving_out(&[("--files0-from", Unseen)]),
    command("file")
        .leaving_out(&[("-f --files-from -m --magic-file", Unseen), ("-p --preserve-date -S --no-sandbox", Acts)]),
    command("fmt").leaving_out(&[("-p -t", Disputed)]),
    command("fold"),
    command("free"),
    command("grep"),
    command("head"),
    command("hexdump"),
    command("hostname").leaving_out(&[("-A --all-fqdns -a --alias -b --boot -F --file", Acts)]),
    command("join"),
    command("jq"),
    command("ls").leaving_out(&[("-D", Disputed)]),
    command("nl"),
    command("numfmt").leaving_out(&[("-M", NoOption)]),
    command("od").leaving_out(&[("-S", Disputed)]),
    command("paste"),
    command("pgrep").leaving_out(&[("-F --pidfile -L --logpidfile", Unseen)]),
    command("ps").leaving_out(&[("-N -P -q -s", Disputed)]),
    command("readlink"),
    command("realpath"),
    command("rg").leaving_out(&[("--ignore-file-case-insensitive --type-clear", Reinterprets)]),
    command("sed").leaving_out(&[("-l", Disputed)]),
    command("sha256sum"),
    command("shuf"),
    command("sort").leaving_out(&[("--files0-from", Unseen)]),
    command("ss").leaving_out(&[("-D --diag -K --kill -N --net -r --resolve", Acts), ("-F --filter", Unseen)]),
    command("stat"),
    command("strings"),
    command("tac"),
    command("tail"),
    command("timeout"),
    command("tree").leaving_out(&[
        ("-R", Acts),
        ("--fflinks --fromfile --gitfile --hintro --houtro --info --infofile", Unseen),
        ("-H -T", Reinterprets),
    ]),
    command("uniq"),
    command("wc").leaving_out(&[("--files0-from", Unseen)]),
    command("xargs").leaving_out(&[
        ("-E -e --eof -l --max-lines", Reinterprets),
        ("-o --open-tty -p --interactive --process-slot-var", Acts),
    ]),
    command("git blame"),
    command("git branch").leaving_out(&[("--create-reflog --recurse-submodules", Acts)]),
    command("git cat-file").leaving_out(&[("--follow-symlinks --path", Reinterprets)]),
    command("git describe"),
    command("git diff"),
    command("git for-each-ref"),
    command("git grep").leaving_out(&[("--index", Reinterprets)]),
    command("git log"),
    command("git ls-files").leaving_out(&[("--exclude-per-directory", Unseen)]),
    command("git ls-tree"),
    command("git merge-base"),
    command("git shortlog"),
    command("git show-ref").leaving_out(&[("--exclude-existing", Unseen)]),
    command("git status"),
    command("git tag").leaving_out(&[("--create-reflog", Acts)]),
];
