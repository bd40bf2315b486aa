//! `svn`. Most of its subcommands may reach the server, so none is taken for read-only.

use crate::catalog::prelude::*;
use crate::destination::clone_operands;

pub(super) const PROGRAMS: &[Draft] = &[program("svn", UNCOMPARED)
    .classed(ProgramClass::Destructive)
    .probes("--version --help")
    .options(&[
        switches("-q --quiet, -v --verbose, -R --recursive, --xml, --non-interactive").inherited(),
        values(Role::Text, "-m --message, -r --revision, -c --change, -l --limit, --depth, --username").inherited(),
        values(Role::Read, "-F --file").inherited(),
        values(Role::Secret, "--password").inherited(),
        values(Role::Code, "--diff-cmd, --diff3-cmd, --editor-cmd").inherited(),
        values(Role::Mention, "--config-option, --config-dir, --targets").dangerous(Danger::RunsAnything).inherited(),
        switches("--force, --remove-unversioned, --remove-ignored").dangerous(Danger::Deletes).inherited(),
    ])
    .subcommands(&[
        online("status st stat"),
        online("diff di"),
        online("log"),
        online("info"),
        online("update up"),
        online("checkout co, export").refine(clone_operands),
        online("patch").refine(|call| call.apply_patches(&[ArgValue::HERE.obscured()], "--strip", None)),
        online("add"),
        online("commit ci"),
        online("revert").dangerous(Danger::Deletes),
        online("delete del remove rm").dangerous(Danger::Deletes),
        online("import").dangerous(Danger::Publishes),
        online("auth").dangerous(Danger::Escalates),
    ])];

const fn online(names: &'static str) -> Draft {
    subcommand(names).uses_network().operands(&[Role::Mention])
}

#[test]
fn examples() {
    crate::examples::check(&[
        ("svn ci -m Fix a", "network, mention a; grant svn ci :*"),
        ("svn diff --diff-cmd x", "run inline, network; hazard x; grant never"),
    ]);
}
