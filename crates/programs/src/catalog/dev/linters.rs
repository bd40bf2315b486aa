//! Linters and formatters that take paths. Most load plug-ins or settings that are code, so each needs a grant.

use super::common::{flag_words, tool};
use crate::catalog::prelude::*;

pub(super) const PROGRAMS: &[Draft] = &[
    tool("typos", "typos 1.47"),
    tool("codespell", "codespell 2.4"),
    tool("yamllint", "yamllint 1.38"),
    tool("bandit", "Bandit 1.9"),
    linter("ansible-lint"),
    linter("cspell"),
    linter("hadolint"),
    linter("ktlint"),
    linter("luacheck"),
    linter("markdownlint markdownlint-cli2"),
    linter("oxfmt"),
    linter("pint"),
    linter("stylua"),
    linter("svelte-check"),
    linter("swiftformat"),
    linter("swiftlint"),
    linter("vulture"),
    linter("zizmor").options(&[values(Role::Secret, "--gh-token")]),
    linter("vale").refine(|call| flag_words(call, "sync", Danger::RunsAnything)),
    linter("tflint").options(&[switches("--init").dangerous(Danger::RunsAnything)]),
    linter("phpcs phpcbf").refine(|call| flag_words(call, "-d --config-set --config-delete", Danger::RunsAnything)),
    linter("clang-tidy").refine(|call| flag_words(call, "@ -load --load -extra-arg --extra-arg", Danger::RunsAnything)),
    linter("cppcheck").refine(|call| flag_words(call, "--addon --clang", Danger::RunsAnything)),
];

/// Whether it loads the project's code before it prints its version is not known, so it has no probes.
const fn linter(names: &'static str) -> Draft {
    tool(names, UNCOMPARED).probes("")
}

#[test]
fn examples() {
    crate::examples::check(&[
        ("typos docs/a.md", "run, mention docs/a.md; grant typos :*"),
        ("pint --version", "unknown --version, run; grant pint :*"),
        (
            "clang-tidy -load=x.so a.c",
            "unknown -load=x.so, run, mention a.c, mention x.so; hazard -load=x.so; grant exact",
        ),
    ]);
}
