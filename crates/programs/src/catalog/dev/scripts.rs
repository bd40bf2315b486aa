//! Tools that check, test and time shell scripts and workflows.

use super::common::{flag_values, suite, tool};
use crate::catalog::prelude::*;

pub(super) const PROGRAMS: &[Draft] = &[
    program("shellcheck", "ShellCheck 0.11")
        .probes("--version -V --help --list-optional")
        .options(&[
            switches("--norc"),
            attached(Role::Text, "-C --color"),
            values(
                Role::Text,
                "-e --exclude, -i --include, -f --format, -o --enable, -s --shell, -S --severity, -W --wiki-link-count",
            ),
            values(Role::Read, "--rcfile"),
            // With these it opens whatever a script names.
            switches("-x --external-sources").runs(CodeSource::Files),
            switches("-a --check-sourced").dangerous(Danger::Obscures),
            values(Role::Mention, "-P --source-path").runs(CodeSource::Files),
        ])
        .operands(&[Role::Read]),
    tool("shfmt", "shfmt 3.13")
        .syntax(Syntax::WordsFirst)
        .options(&[switches("-d, -l, -w, -s, -bn, -ci, -sr, -fn"), values(Role::Text, "-i, -ln")]),
    tool("actionlint", "actionlint 1.7")
        .syntax(Syntax::WordsFirst)
        .probes("--version -version --help -h")
        .options(&[values(Role::Text, "-ignore, -format"), values(Role::Mention, "-shellcheck, -pyflakes")])
        .refine(|call| flag_values(call, &["-shellcheck", "-pyflakes"], |command| !command.is_empty())),
    tool("bats", UNCOMPARED).options(&[
        values(Role::Text, "-f --filter, --filter-tags, -j --jobs"),
        values(Role::Code, "--parallel-binary-name"),
    ]),
    // Its operands are scripts, into which it pastes parameters.
    suite("hyperfine", "hyperfine 1.15")
        .classed(ProgramClass::Interpreter)
        .options(&[
            switches("-N, -i --ignore-failure, --show-output"),
            values(Role::Text, "-w --warmup, -r --runs, -m --min-runs, -M --max-runs, -n --command-name, --style"),
            values(Role::Write, "--export-json, --export-csv, --export-markdown"),
            values(Role::Code, "-S --shell"),
            values(Role::Text, "-p --prepare, -s --setup, -c --cleanup, -C --conclude, --reference"),
        ])
        .refine(|call| {
            let hooks = call.values(&["-p", "-s", "-c", "-C", "--reference"]);
            for text in hooks.into_iter().chain(call.operands()) {
                call.add(ProgramEffect::Script(crate::Dialect::Sh, Some(text)));
                call.hazard(text.word, Danger::RunsAnything);
            }
            call.widen(Widening::Exact);
        }),
];

#[test]
fn examples() {
    crate::examples::check(&[
        ("shellcheck -S warning a.sh", "read a.sh"),
        ("shellcheck -x a.sh", "run, read a.sh; grant shellcheck :*"),
        ("actionlint -shellcheck ./x", "mention ./x, run; hazard ./x; grant exact"),
        ("hyperfine -p 'rm a' 'ls b'", "run, Sh script [rm a], Sh script [ls b]; hazard rm a ls b; grant exact"),
    ]);
}
