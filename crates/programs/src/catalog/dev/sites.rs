//! Generators of documentation and web sites.

use super::common::{drastic, emptied, suite, tool, work};
use crate::catalog::prelude::*;

const HUGO: &[Options] = &[
    switches("-D --buildDrafts, -F --buildFuture, --minify, --gc, --quiet, -M --renderToMemory").inherited(),
    values(Role::Text, "-b --baseURL, -e --environment, --logLevel, -p --port").inherited(),
    values(Role::Mention, "-s --source").inherited(),
    values(Role::Write, "-d --destination").inherited(),
    // Settings choose which programs a build may start.
    values(Role::Mention, "--config, --configDir").dangerous(Danger::RunsAnything).inherited(),
    switches("--cleanDestinationDir").dangerous(Danger::Deletes).inherited(),
    values(Role::Text, "--bind").dangerous(Danger::Publishes).inherited(),
];

pub(super) const PROGRAMS: &[Draft] = &[
    tool("sphinx-build", UNCOMPARED).options(&[values(Role::Text, "-b --builder, -M, -j --jobs")]),
    suite("mkdocs", "MkDocs 1.6")
        .options(&[
            switches("-q --quiet, -v --verbose, -s --strict").inherited(),
            values(Role::Mention, "-f --config-file").dangerous(Danger::RunsAnything).inherited(),
        ])
        .subcommands(&[
            work("build").options(&[emptied("-d --site-dir")]),
            work("serve").options(&[values(Role::Text, "-a --dev-addr").dangerous(Danger::Publishes)]),
            drastic("gh-deploy", Danger::Publishes),
        ]),
    suite("mdbook", "mdBook 0.5").subcommands(&[work("build, test, watch, serve, clean")
        .options(&[emptied("-d --dest-dir"), values(Role::Text, "-n --hostname").dangerous(Danger::Publishes)])]),
    suite("hugo", "Hugo 0.162").probes("--help version").options(HUGO).subcommands(&[
        work("build, list, new, config"),
        work("server serve").subcommands(&[drastic("trust", Danger::ChangesSystem)]).refine(|call| {
            call.widen(Widening::Prefix(call.command_word + 1));
        }),
        drastic("mod", Danger::RunsAnything),
        drastic("deploy", Danger::Publishes),
    ]),
];

#[test]
fn examples() {
    crate::examples::check(&[
        ("mkdocs build --strict", "run; grant mkdocs build :*"),
        ("mkdocs build -d src", "delete src, change, run; hazard src; grant exact"),
        ("hugo server -D", "run; grant hugo server :*"),
    ]);
}
