//! `hg`.

use crate::Isolation;
use crate::catalog::prelude::*;
use crate::destination::clone_operands;

/// A repository's `hgrc` can load extensions, add hooks and redefine any subcommand.
static ISOLATION: Isolation = Isolation {
    files: &[],
    environment: &[("HGRCPATH", Some("/dev/null")), ("HGRCSKIPREPO", Some("1")), ("HGPLAIN", Some("+strictflags"))],
};

const SELECTING: Options = values(Role::Text, "-r --rev");
const MESSAGE: &[Options] = &[
    values(Role::Text, "-m --message, -u --user, -d --date"),
    values(Role::Read, "-l --logfile"),
    switches("-A --addremove"),
    switches("--amend").dangerous(Danger::RewritesHistory).standalone(),
];

pub(super) const PROGRAMS: &[Draft] = &[program("hg", "Mercurial 6.3")
    .classed(ProgramClass::Destructive)
    .configured_by(&ISOLATION)
    .throughout(super::doubt_dashed_values)
    .probes("--version --help -h")
    .options(&[
        values(Role::Folder, "--cwd").inherited(),
        switches("-q --quiet, -v --verbose, -y --noninteractive, --hidden").inherited(),
        values(Role::Selector, "--color").inherited(),
        values(Role::Mention, "-R --repository --repo").dangerous(Danger::Obscures).inherited(),
        values(Role::Text, "--config").dangerous(Danger::RunsAnything).inherited(),
        values(Role::Mention, "--config-file").dangerous(Danger::RunsAnything).inherited(),
        values(Role::Code, "--ssh, --remotecmd, --tool").inherited(),
        switches("--debugger, --insecure").dangerous(Danger::Escalates).inherited(),
        // Templates can print the environment and the configuration.
        values(Role::Mention, "-T --template, --style").runs(CodeSource::Program).inherited(),
    ])
    .subcommands(&[
        subcommand("status st")
            .options(&[
                switches(
                    "-A --all, -m --modified, -a --added, -r --removed, -d --deleted, -c --clean, -u --unknown, \
                     -i --ignored, -n --no-status, -C --copies, -0 --print0",
                ),
                values(Role::Text, "--rev, --change"),
            ])
            .refine(|call| name_files(call, Role::List)),
        subcommand("diff")
            .options(&[
                switches(
                    "-g --git, --stat, --nodates, --noprefix, -w --ignore-all-space, -B --ignore-blank-lines, \
                     -Z --ignore-space-at-eol",
                ),
                SELECTING,
                values(Role::Text, "-c --change, -U --unified, --from, --to"),
            ])
            .refine(read_files),
        subcommand("log history")
            .options(&[
                switches("-p --patch, -G --graph, -f --follow, -M --no-merges, -C --copies, --removed"),
                values(Role::Text, "-l --limit, -k --keyword, -u --user, -b --branch, -d --date"),
                switches("-g --git, --stat"),
                SELECTING,
            ])
            .refine(read_files),
        subcommand("cat").options(&[SELECTING]).refine(read_files),
        subcommand("annotate blame")
            .options(&[switches("-u --user, -d --date, -n --number, -c --changeset, -l --line-number"), SELECTING])
            .refine(read_files),
        subcommand("grep")
            .options(&[switches("-i --ignore-case, -n --line-number, -l --files-with-matches, --diff"), SELECTING])
            .refine(|call| call.operands().into_iter().skip(1).for_each(|file| name_file(call, Role::Tracked, file))),
        subcommand("files, locate, manifest").options(&[SELECTING]).refine(|call| name_files(call, Role::List)),
        subcommand("export").options(&[switches("-g --git, --nodates"), SELECTING]).operands(&[Role::Text]),
        subcommand("identify id")
            .options(&[switches("-n --num, -i --id, -b --branch, -t --tags, -B --bookmarks"), SELECTING]),
        subcommand("summary sum"),
        subcommand("root"),
        subcommand("parents").options(&[SELECTING]),
        subcommand("heads").options(&[switches("-t --topo, -c --closed")]).operands(&[Role::Text]),
        subcommand("tip").options(&[switches("-p --patch, -g --git")]),
        subcommand("tags"),
        subcommand("branches").options(&[switches("-c --closed")]),
        subcommand("paths").operands(&[Role::Text]),
        subcommand("verify admin::verify"),
        subcommand("version"),
        subcommand("help").operands(&[Role::Text]),
        subcommand("branch").refine(change_if_named),
        subcommand("bookmarks bookmark")
            .options(&[switches("-l --list"), switches("-d --delete, -f --force").dangerous(Danger::Deletes)])
            .refine(change_if_named),
        subcommand("phase")
            .options(&[SELECTING, switches("-p --public, -d --draft, -s --secret").runs(CodeSource::Program)])
            .operands(&[Role::Text]),
        subcommand("resolve").options(&[switches("-l --list")]).operands(&[Role::Mention]).refine(|call| {
            if !call.has(&["-l"]) {
                call.run(CodeSource::Program);
            }
        }),
        changing("commit ci").options(MESSAGE),
        changing("add"),
        changing("import patch").refine(|call| call.apply_patches(&call.operands(), "-p", None)),
        changing("update up checkout co").options(&[switches("-C --clean").dangerous(Danger::Deletes), SELECTING]),
        changing("pull").uses_network().options(&[SELECTING]).refine(spell_addresses),
        changing("clone").uses_network().options(&[SELECTING]).refine(clone_operands),
        changing("incoming in, outgoing out").uses_network().refine(spell_addresses),
        changing("push")
            .uses_network()
            .options(&[switches("-f --force").dangerous(Danger::RewritesHistory)])
            .refine(spell_addresses),
        changing("purge clean").dangerous(Danger::Deletes),
        changing("revert").dangerous(Danger::Deletes),
        changing("remove rm").dangerous(Danger::Deletes),
        changing("strip debugstrip, prune, rollback").dangerous(Danger::RewritesHistory),
        changing("rebase").dangerous(Danger::RewritesHistory),
        changing("histedit, uncommit, amend, absorb").dangerous(Danger::RewritesHistory),
        changing("serve").uses_network().dangerous(Danger::Publishes),
        changing("bisect").options(&[values(Role::Code, "-c --command")]),
    ])];

const fn changing(names: &'static str) -> Draft {
    subcommand(names).runs(CodeSource::Program).operands(&[Role::Mention])
}

/// A grant is meant for the repositories that are set up, and has to spell any other.
fn spell_addresses(call: &mut Call<'_>) {
    let is_address = |place: &ArgValue<'_>| place.text().is_none_or(|text| text.contains([':', '/', '.']));
    call.operands().into_iter().filter(is_address).for_each(|place| call.hazard(place.word, Danger::Publishes));
}

fn change_if_named(call: &mut Call<'_>) {
    if !call.operands().is_empty() {
        call.run(CodeSource::Program);
    }
}

fn read_files(call: &mut Call<'_>) {
    name_files(call, Role::Tracked);
}

fn name_files(call: &mut Call<'_>, role: Role) {
    call.operands().into_iter().for_each(|file| name_file(call, role, file));
}

/// A pattern such as `path:x` or `listfile:x` stands for files that we do not work out.
fn name_file<'a>(call: &mut Call<'a>, role: Role, file: ArgValue<'a>) {
    let may_have_kind = file.certainty == crate::Certainty::Prefix && !file.start().contains('/');
    call.apply(role, if may_have_kind || file.start().contains(':') { file.obscured() } else { file });
}

#[test]
fn examples() {
    crate::examples::check(&[
        ("hg st -mard", "configured; grant hg st :*"),
        ("hg cat -r 3 .env", "tracked .env, configured; grant hg cat :*"),
        ("hg cat path:.env", "tracked …, configured; grant hg cat :*"),
        ("hg branch topic", "change, configured; grant hg branch :*"),
        ("hg id ssh://a", "unknown ssh://a, mention ssh://a, configured; grant exact"),
        ("hg log --config a.b=c", "change, configured; hazard a.b=c; grant exact"),
        ("hg ci --amend", "change, configured; hazard --amend; grant hg ci --amend :*"),
        ("hg log -r --config=a", "unknown --config=a, mention a, configured; hazard --config=a; grant exact"),
    ]);
}
