//! `jj`.

use crate::Isolation;
use crate::catalog::prelude::*;
use crate::destination::clone_operands;

/// A repository's settings can name a pager, a diff tool or a file monitor, and no variable turns them off.
static ISOLATION: Isolation = Isolation { files: &[".jj"], environment: &[] };

const REVISIONS: Options = values(Role::Text, "-r --revisions --revision, -f --from, -t --to");
const VIEW: &[Options] = &[
    switches(
        "-p --patch, -s --summary, --stat, --types, --name-only, --git, --color-words, -G --no-graph, --reversed, \
         -w --ignore-all-space, -b --ignore-space-change, --no-patch",
    ),
    values(Role::Text, "-n --limit, --context"),
    REVISIONS,
];
const EDIT: &[Options] = &[values(Role::Text, "-m --message"), switches("--no-edit, --stdin"), REVISIONS];

pub(super) const PROGRAMS: &[Draft] = &[program("jj", UNCOMPARED)
    .classed(ProgramClass::Destructive)
    .configured_by(&ISOLATION)
    .probes("--version -V --help -h")
    .options(&[
        switches("--no-pager, --quiet, --ignore-working-copy").inherited().seen_through(),
        values(Role::Selector, "--color").inherited(),
        values(Role::Text, "-T --template, --at-operation --at-op").runs(CodeSource::Program).inherited(),
        values(Role::Mention, "-R --repository").dangerous(Danger::Obscures).inherited(),
        values(Role::Mention, "--config, --config-toml, --config-file").dangerous(Danger::RunsAnything).inherited(),
        switches("--ignore-immutable").dangerous(Danger::RewritesHistory).inherited(),
        values(Role::Code, "--tool").inherited(),
    ])
    .subcommands(&[
        viewer("status st"),
        viewer("log"),
        viewer("diff"),
        viewer("interdiff"),
        subcommand("show").options(VIEW).operands(&[Role::Text]),
        subcommand("evolog obslog").options(VIEW),
        subcommand("root"),
        subcommand("version"),
        subcommand("help").operands(&[Role::Text]),
        subcommand("file").subcommands(&[viewer("list"), viewer("show"), viewer("annotate")]),
        subcommand("bookmark b").subcommands(&[
            subcommand("list l").options(&[switches("-a --all-remotes, -t --tracked")]).operands(&[Role::Text]),
            changing("create c, set s, move m, track t"),
            changing("delete d, forget f").dangerous(Danger::Deletes),
        ]),
        subcommand("operation op").subcommands(&[
            subcommand("log").options(VIEW),
            changing("abandon, restore, revert, undo").dangerous(Danger::RewritesHistory),
        ]),
        subcommand("git").subcommands(&[
            changing("fetch").uses_network(),
            changing("clone").uses_network().options(&[switches("--colocate")]).refine(clone_operands),
            changing("push").uses_network().options(&[switches("--deleted, --all").dangerous(Danger::Deletes)]),
            changing("remote").dangerous(Danger::Publishes),
        ]),
        changing("new"),
        changing("describe desc"),
        changing("commit ci"),
        changing("edit"),
        changing("squash"),
        changing("split"),
        changing("rebase").dangerous(Danger::RewritesHistory),
        changing("abandon").dangerous(Danger::Deletes),
        changing("restore").dangerous(Danger::Deletes),
        changing("undo").dangerous(Danger::RewritesHistory),
        changing("config").dangerous(Danger::ChangesSystem),
        changing("util, fix, run, bisect").dangerous(Danger::RunsAnything),
    ])];

const fn viewer(names: &'static str) -> Draft {
    subcommand(names).options(VIEW).refine(|call| {
        for fileset in call.operands() {
            let is_expression = fileset.start().contains([':', '|', '&', '~', '(', '"', '\'']);
            call.apply(Role::Tracked, if is_expression { fileset.obscured() } else { fileset });
        }
    })
}

const fn changing(names: &'static str) -> Draft {
    subcommand(names).runs(CodeSource::Program).options(EDIT).operands(&[Role::Mention])
}

#[test]
fn examples() {
    crate::examples::check(&[
        ("jj --no-pager log -r @ -n3", "configured; through --no-pager; grant jj log :*"),
        ("jj file show root:.env", "tracked …, configured; grant jj file show :*"),
        ("jj diff --tool x", "run inline, configured; hazard x; grant never"),
        ("jj git push --deleted", "change, network, configured; hazard --deleted; grant exact"),
    ]);
}
