//! `rtk`, which runs a command and shortens its output.

use super::common::{console, drastic, flag_words, group, hides_command, is_plain, run_from, task_or_program, work};
use crate::catalog::prelude::*;
use crate::{FollowedLinks, InnerCommand, TreeFilter};

/// Names after which it hands the words to that program. Others may be commands of its own.
const PROXIED: &str = "git gh cargo go golangci-lint npm npx pnpm bun docker kubectl curl ls tree wc find rg tsc \
                       prettier playwright pytest ruff mypy pip uv";

pub(super) const PROGRAMS: &[Draft] = &[program("rtk", UNCOMPARED)
    .syntax(Syntax::Posix)
    .probes("--version -V --help -h")
    .options(&[switches("-v --verbose, -u --ultra-compact")])
    .subcommands(&[
        subcommand("proxy, test, err, summary").refine(joined),
        subcommand("read")
            .syntax(Syntax::Gnu)
            .options(&[switches("-n --line-numbers"), values(Role::Text, "-l --level, -m --max-lines, --tail-lines")])
            .operands(&[Role::Read]),
        subcommand("gain").options(&[
            switches("-p --project, -g --graph, -d --daily, -w --weekly, -m --monthly, -a --all"),
            switches("--reset").dangerous(Danger::Deletes),
        ]),
        work("grep").syntax(Syntax::Plain).refine(search),
        group("lint").refine(|call| task_or_program(call, &call.operands())),
        drastic("env", Danger::Escalates).refine(|call| call.add(ProgramEffect::Environment(None))),
        drastic("init, trust, config", Danger::ChangesSystem),
        console("run").refine(hides_command),
    ])
    // It records each run in a database of its own, and may report its use.
    .throughout(|call| {
        if !call.meaning.effects.iter().any(|effect| matches!(effect, ProgramEffect::Run(_))) {
            call.run(CodeSource::Program);
        }
    })
    .refine(|call| match call.operands().first() {
        Some(&first) if first.is_one_of(PROXIED) => call.wrap(first, InnerCommand::default()),
        Some(&first) => {
            call.run(CodeSource::Files);
            run_from(call, first);
            call.does_more();
        }
        None => {}
    })];

/// It joins the words for `sh -c`, or splits a single one, so only plain words keep their meaning.
fn joined(call: &mut Call<'_>) {
    let words = call.operands();
    let Some(&first) = words.first() else { return };
    if words.iter().copied().all(is_plain) && !first.start().contains('=') {
        return call.wrap(first, InnerCommand::default());
    }
    call.run(CodeSource::Inline);
    call.assign(&words, &[Role::Mention]);
    hides_command(call);
}

/// Its options and the program behind it differ between releases, so any word may be the root of a full search.
fn search(call: &mut Call<'_>) {
    let mut roots = call.operands();
    roots.retain(|word| !word.start().starts_with('-'));
    if roots.len() != 2 || call.operands().len() != 2 {
        roots.push(ArgValue::HERE);
    }
    call.visit(Access::Read, &roots, TreeFilter { links: FollowedLinks::Follow, ..TreeFilter::default() });
    flag_words(call, "--pre --hostname-bin", Danger::RunsAnything);
}

#[test]
fn examples() {
    crate::examples::check(&[
        ("rtk git status", "inner [git status], change; grant exact"),
        ("rtk test bun run test", "inner [bun run test], change; grant rtk test :*"),
        ("rtk test echo 'a; b'", "run inline, mention echo, mention a; b; hazard a; b; grant never"),
        ("rtk proxy cat a", "inner [cat a], change; grant rtk proxy :*"),
        ("rtk read a -m 5", "read a, change; grant rtk read :*"),
        ("rtk novel a", "run, inner [novel a]; grant rtk novel :*"),
        ("rtk grep x src", "run, mention x, mention src, read tree x src (follow); grant rtk grep :*"),
        ("rtk env", "run, environment; hazard env; grant exact"),
    ]);
}
