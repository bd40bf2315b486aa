//! The package managers of the machine.

use super::common::{console, drastic, group, installer, query, run_from, suite, task, work};
use crate::catalog::prelude::*;

/// A subcommand that looks at what is installed. It is no plain read, as it loads recipes and hooks.
const fn listing(names: &'static str) -> Draft {
    work(names).runs(CodeSource::Program).does_more()
}

pub(super) const PROGRAMS: &[Draft] = &[
    suite("brew", UNCOMPARED).probes("--version -v --help -h --prefix --cellar --repository").subcommands(&[
        listing("list ls, info, deps, outdated"),
        query("search"),
        group("services").subcommands(&[
            listing("list"),
            drastic("start, stop, restart, run, kill, cleanup", Danger::ChangesSystem),
        ]),
        drastic("install, reinstall, upgrade, tap, untap, link, unlink, bundle", Danger::ChangesSystem),
        drastic("uninstall remove rm, cleanup, autoremove", Danger::Deletes),
        console("ruby, irb, sh"),
    ]),
    suite("apt apt-get apt-cache", UNCOMPARED)
        .options(&[
            switches("-y --yes, -q --quiet, --no-install-recommends, --installed, --upgradable").inherited(),
            values(Role::Mention, "-o --option, -c --config-file").dangerous(Danger::RunsAnything).inherited(),
        ])
        .subcommands(&[
            listing("list, search, show, policy"),
            work("update").uses_network(),
            drastic(
                "install, reinstall, upgrade, dist-upgrade full-upgrade, build-dep, satisfy",
                Danger::ChangesSystem,
            ),
            drastic("remove, purge, autoremove, autopurge", Danger::Deletes),
        ]),
    suite("nix", UNCOMPARED)
        // Any operand may name a package to fetch.
        .throughout(does_more)
        .probes("--version")
        .classed(ProgramClass::Interpreter)
        .options(&[
            switches("-L --print-build-logs, --no-link, --json").inherited(),
            values(Role::Text, "--extra-experimental-features").inherited(),
            values(Role::Code, "--expr, --apply").inherited(),
            pairs(Role::Text, Role::Text, "--option, --override-input").dangerous(Danger::RunsAnything).inherited(),
            switches("--impure, --accept-flake-config").dangerous(Danger::Escalates).inherited(),
        ])
        .subcommands(&[
            installer("build"),
            group("flake").subcommands(&[installer("check, show"), work("update").uses_network()]),
            group("run").refine(task),
            group("develop, shell").syntax(Syntax::Plain).refine(in_nix_shell),
            drastic("profile, registry, upgrade-nix", Danger::ChangesSystem),
            drastic("store", Danger::Deletes),
            drastic("copy", Danger::Publishes),
            console("repl"),
        ]),
];

fn does_more(call: &mut Call<'_>) {
    call.does_more();
}

/// A command follows `--command`. Without one, a shell reads standard input.
fn in_nix_shell(call: &mut Call<'_>) {
    let words = call.operands();
    let end = words.iter().position(|word| word.is_one_of("-c --command")).unwrap_or(words.len());
    call.assign(&words[..end], &[Role::Mention]);
    // Another option could take that word for its value.
    for word in words[..end].iter().filter(|word| word.text().is_none_or(|text| text.starts_with('-'))) {
        call.hazard(word.word, Danger::Obscures);
    }
    if let Some(&first) = words.get(end + 1) {
        run_from(call, first);
    } else {
        call.apply(Role::Code, ArgValue::of(&call.words[call.command_word], call.command_word));
    }
}

#[test]
fn examples() {
    crate::examples::check(&[
        ("brew --prefix", "nothing"),
        ("brew list jq", "change, mention jq; grant brew list :*"),
        ("brew install jq", "run, mention jq; hazard install; grant exact"),
        (
            "apt-get update -o APT::Update::Pre-Invoke::=x",
            "mention APT::Update::Pre-Invoke::=x, mention x, change, run, \
             network; hazard APT::Update::Pre-Invoke::=x; grant exact",
        ),
        ("nix develop -c cargo test", "run, inner [cargo test]; grant nix develop -c cargo :*"),
        ("nix develop", "run, run inline; hazard develop; grant never"),
        ("nix build github:a/b", "run, network, mention github:a/b; hazard github:a/b; grant exact"),
    ]);
}

#[test]
fn subcommands_that_share_a_description_keep_their_own_names() {
    for (name, usual) in [("rm", "uninstall"), ("cleanup", "cleanup"), ("autoremove", "autoremove")] {
        assert_eq!(*crate::describe(&["brew".into(), name.into()]).path, ["brew", usual]);
    }
}
