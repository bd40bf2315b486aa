//! Programs that start another command with more rights, or under their own control.

use super::wrappers::{wrap, wrap_after_assignments, wrapper};
use crate::catalog::prelude::*;
use crate::{Dialect, InnerCommand};

pub(super) const PROGRAMS: &[Draft] = &[
    elevator("sudo")
        .options(&[
            switches(
                "-A --askpass, -b --background, -H --set-home, -i --login, -K --remove-timestamp, \
                 -k --reset-timestamp, -n --non-interactive, -S --stdin, -s --shell, -v --validate",
            ),
            switches("-E"),
            attached(Role::Text, "--preserve-env"),
            values(Role::Text, "-g --group, -p --prompt, -u --user"),
            values(Role::Folder, "-D --chdir"),
        ])
        .refine(|call| {
            let inner = InnerCommand { in_unknown_folder: call.has(&["-i"]), ..InnerCommand::default() };
            if !wrap_after_assignments(call, &call.operands(), inner) && call.has(&["-i", "-s"]) {
                call.add(ProgramEffect::Script(Dialect::Sh, None));
            }
        }),
    elevator("doas").options(&[switches("-n"), values(Role::Text, "-u")]),
    elevator("su")
        .syntax(Syntax::Gnu)
        .options(&[
            switches("-l --login, -m -p --preserve-environment"),
            values(Role::Code, "-c --command, -s --shell"),
        ])
        .refine(|call| {
            call.run(CodeSource::Inline);
            call.add(ProgramEffect::Script(Dialect::Sh, call.value(&["-c"])));
        }),
    tracer("strace").options(&[
        switches("-C, -c, -f --follow-forks, -k, -q, -r, -T, -t, -w, -x, -y"),
        values(Role::Text, "-e, -s --string-limit, --trace"),
        TRACE_OUTPUT,
        values(Role::Text, "-E --env, -p --attach, -u --user, --inject").dangerous(Danger::Escalates),
        switches("-v --no-abbrev").dangerous(Danger::Escalates),
    ]),
    tracer("ltrace").options(&[
        switches("-c, -f, -S, -T, -t"),
        values(Role::Text, "-e, -s"),
        TRACE_OUTPUT,
        values(Role::Text, "-p, -u").dangerous(Danger::Escalates),
    ]),
    // Its operands become shell text, with Perl in the replacement strings.
    program("parallel", UNCOMPARED)
        .classed(ProgramClass::Interpreter)
        .syntax(Syntax::Plain)
        .probes("--version --help")
        .runs(CodeSource::Inline)
        .dangerous(Danger::RunsAnything)
        .operands(&[Role::Mention])
        .refine(|call| call.meaning.may_hide_command = true),
];

const TRACE_OUTPUT: Options = values(Role::Write, "-o --output");

const fn elevator(name: &'static str) -> Draft {
    wrapper(name).classed(ProgramClass::Interpreter).runs(CodeSource::Program).dangerous(Danger::Escalates)
}

const fn tracer(name: &'static str) -> Draft {
    wrapper(name).classed(ProgramClass::Interpreter).runs(CodeSource::Program).refine(|call| {
        // Such a name is a command to pipe the trace into.
        if let Some(pipe) = call.value(&["-o"]).filter(|name| name.start().starts_with(['|', '!'])) {
            call.apply(Role::Code, pipe);
        }
        wrap(call, InnerCommand::default());
    })
}

#[test]
fn examples() {
    crate::examples::check(&[
        ("sudo -u web A=1 rm a", "change, inner [A=1 rm a]; hazard sudo; grant exact"),
        ("sudo -i", "change, Sh script from input; hazard sudo; grant exact"),
        ("su web -c 'rm a'", "run inline, change, Sh script [rm a]; hazard su rm a; grant never"),
        ("strace -f ls", "change, inner [ls]; grant strace :*"),
        ("strace -o |id ls", "write |id, change, run inline, inner [ls]; hazard |id; grant never"),
        ("parallel rm", "run inline, mention rm; hazard parallel; grant never"),
    ]);
}
