//! Hallpass's own command line. An agent must not change the rules that bind it.

use crate::catalog::prelude::*;

pub(super) const PROGRAMS: &[Draft] = &[program("hallpass", "Hallpass")
    .syntax(Syntax::Plain)
    .probes("--version --help -V -h")
    .subcommands(&[
        harmless("check"),
        harmless("completions"),
        harmless("doctor"),
        harmless("rules"),
        harmless("log"),
        harmless("help"),
        harmless("version"),
        // It only takes rights away from the program. Still, an agent's own deny rules do not see through it, so it is
        // never allowed by itself.
        subcommand("confine").runs(CodeSource::Program).never_widened().refine(|call| match *call.operands() {
            [limits, first, ..] if limits.is_single() => call.wrap(first, crate::InnerCommand::default()),
            ref operands => call.assign(operands, &[]),
        }),
        subcommand("replay").refine(|call| {
            if call.operands().iter().any(|word| word.text().is_none_or(|text| text.starts_with("--p"))) {
                call.add(ProgramEffect::ChangeRules);
            } else {
                // It reads the transcripts of every project.
                call.run(CodeSource::Program);
                call.assign(&call.operands(), &[Role::Mention]);
            }
        }),
    ])
    .refine(|call| {
        if !call.meaning.operands.is_empty() {
            call.add(ProgramEffect::ChangeRules);
        }
    })];

const fn harmless(name: &'static str) -> Draft {
    subcommand(name).operands(&[Role::Text])
}

#[test]
fn examples() {
    crate::examples::check(&[
        ("hallpass check --json 'rm a'", "nothing"),
        ("hallpass --version", "nothing"),
        ("hallpass allow 'rm :*'", "change rules"),
        ("hallpass doctor codex", "nothing"),
        ("hallpass confine {} rm -r a", "change, inner [rm -r a]; grant exact"),
        ("hallpass review", "change rules"),
        ("hallpass run ls", "change rules"),
        ("hallpass --novel check", "change rules"),
        ("hallpass replay", "change; grant hallpass replay :*"),
        ("hallpass replay --pick", "change rules"),
        ("hallpass replay …", "change rules"),
    ]);
}
