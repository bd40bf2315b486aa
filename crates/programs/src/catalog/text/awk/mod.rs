//! `awk`.

mod lexer;
mod parser;

use crate::catalog::prelude::*;

pub(super) const PROGRAMS: &[Draft] = &[program("awk gawk mawk nawk", "GNU Awk 5.2")
    .classed(ProgramClass::Interpreter)
    .syntax(Syntax::Posix)
    .probes("--version --help -V -h -version")
    .options(&[values(Role::Text, "-F, -v"), values(Role::Read, "-f").runs(CodeSource::Files)])
    .never_widened()
    .refine(awk)];

fn awk(call: &mut Call<'_>) {
    let mut operands = call.operands().into_iter();
    if !call.has(&["-f"])
        && let Some(program) = operands.next()
    {
        match program.text().and_then(parser::written_files) {
            Some(files) => {
                for name in files.into_iter().filter(|name| !matches!(*name, "/dev/stdout" | "/dev/stderr")) {
                    use_file(call, Role::Write, program.piece(name));
                }
            }
            None => call.apply(Role::Code, program),
        }
    }
    for operand in operands.filter(|&operand| !is_assignment(operand)) {
        use_file(call, Role::Read, operand);
    }
}

fn use_file<'a>(call: &mut Call<'a>, role: Role, name: ArgValue<'a>) {
    // GNU opens a socket for such a name.
    if name.start().starts_with("/inet") {
        call.add(ProgramEffect::Network);
    }
    call.apply(role, name);
}

fn is_assignment(operand: ArgValue<'_>) -> bool {
    let is_name = |name: &str| name.starts_with(char::is_alphabetic) && name.chars().all(lexer::is_in_name);
    operand.is_single() && operand.split_once('=').is_some_and(|(name, _)| is_name(name))
}

#[test]
fn examples() {
    crate::examples::check(&[
        ("awk -F: -v n=… 'NR > n' OFS=/ a", "read a"),
        ("awk '{print > \"out\"}' a", "write out, read a"),
        ("awk '{print > \"/dev/stderr\"}'", "nothing"),
        ("awk {system($0)} a", "run inline, read a; hazard {system($0)}; grant never"),
        ("awk -f prog a", "read prog, run, read a; grant exact"),
        ("awk 1 /inet/tcp/0/host/80", "network, read /inet/tcp/0/host/80; grant exact"),
    ]);
}
