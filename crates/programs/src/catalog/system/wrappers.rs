//! Programs that start another command, and add nothing that needs a grant.

use crate::catalog::prelude::*;
use crate::catalog::text::{DEBIAN, PROBES};
use crate::{Dialect, InnerCommand};

pub(super) const PROGRAMS: &[Draft] = &[
    wrapper("env")
        .options(&[
            switches("-0 --null, -i --ignore-environment"),
            values(Role::Text, "-u --unset"),
            values(Role::Folder, "-C --chdir"),
            values(Role::Code, "-S --split-string"),
        ])
        .refine(env),
    program("command", "bash 5.2")
        .syntax(Syntax::Posix)
        .options(&[switches("-V, -v")])
        .refine(|call| if call.has(&["-V", "-v"]) { super::facts::locate(call) } else { wrap_in_shell(call) }),
    program("builtin", "bash 5.2").syntax(Syntax::Posix).refine(wrap_in_shell),
    wrapper("time gtime").options(&[
        switches("-a --append, -h, -l, -p --portability, -q --quiet, -v --verbose"),
        values(Role::Text, "-f --format"),
        values(Role::Write, "-o --output"),
    ]),
    wrapper("nice").options(&[switches("-NUM"), values(Role::Text, "-n --adjustment")]),
    wrapper("nohup"),
    wrapper("stdbuf gstdbuf").options(&[values(Role::Text, "-e --error, -i --input, -o --output")]),
    wrapper("setsid").options(&[switches("-f --fork, -w --wait")]),
    wrapper("ionice").options(&[switches("-t --ignore"), values(Role::Text, "-c --class, -n --classdata")]),
    wrapper("caffeinate")
        .checked_against(UNCOMPARED)
        .options(&[switches("-d, -i, -m, -s, -u"), values(Role::Text, "-t, -w")]),
    wrapper("flock")
        .options(&[
            switches("-n --nb --nonblock, -o --close, -s --shared, -u --unlock, -x -e --exclusive"),
            values(Role::Text, "-E --conflict-exit-code, -w --wait --timeout"),
        ])
        .refine(flock),
    wrapper("watch")
        .options(&[
            switches("-b --beep, -c --color, -e --errexit, -g --chgexit, -p --precise, -t --no-title, -x --exec"),
            attached(Role::Text, "-d --differences"),
            values(Role::Text, "-n --interval"),
        ])
        .refine(watch),
];

/// A program whose operands are a command.
pub(super) const fn wrapper(names: &'static str) -> Draft {
    program(names, DEBIAN).syntax(Syntax::Posix).probes(PROBES).refine(|call| wrap(call, InnerCommand::default()))
}

pub(super) fn wrap<'a>(call: &mut Call<'a>, inner: InnerCommand<'a>) {
    if let Some(&first) = call.meaning.operands.first() {
        call.wrap(first, inner);
    }
}

/// Wraps the operands that follow any `NAME=value`. Returns whether there is such a command.
pub(super) fn wrap_after_assignments<'a>(
    call: &mut Call<'a>,
    operands: &[ArgValue<'a>],
    inner: InnerCommand<'a>,
) -> bool {
    let count = operands.iter().take_while(|word| word.is_single() && word.start().contains('=')).count();
    let Some(&first) = operands.get(count) else { return false };
    if first.text().is_none() {
        call.doubt(UnknownPart::Value, first);
    }
    call.wrap(first, InnerCommand { assignments: operands[..count].to_vec(), ..inner });
    true
}

fn wrap_in_shell(call: &mut Call<'_>) {
    wrap(call, InnerCommand { in_same_shell: true, ..InnerCommand::default() });
}

fn env(call: &mut Call<'_>) {
    let operands = call.operands();
    if let Some(line) = call.value(&["-S"]) {
        // It splits the text much as a shell does, which is close enough for deny rules.
        call.add(ProgramEffect::Script(Dialect::Sh, Some(line)));
        call.meaning.may_hide_command = true;
        return call.assign(&operands, &[Role::Mention]);
    }
    // Only the last folder counts, where we would enter each in turn.
    if let [_, second, ..] = *call.meaning.folders {
        call.doubt(UnknownPart::Option, second);
    }
    let has_dash = operands.first().is_some_and(|first| first.text() == Some("-"));
    let inner = InnerCommand {
        removals: call.values(&["-u"]),
        clears_environment: has_dash || call.has(&["-i"]),
        ..InnerCommand::default()
    };
    if !wrap_after_assignments(call, &operands[usize::from(has_dash)..], inner) {
        call.add(ProgramEffect::Environment(None));
    }
}

fn flock(call: &mut Call<'_>) {
    match *call.operands() {
        [lock, ..] if !lock.is_single() => call.doubt(UnknownPart::Value, lock),
        [lock, option, script] if matches!(option.text(), Some("-c" | "--command")) => {
            call.touch(Access::Write, lock);
            // It is read by `$SHELL`, which may be any shell.
            call.add(ProgramEffect::Script(Dialect::Sh, Some(script)));
        }
        [lock, first, ..] => {
            call.touch(Access::Write, lock);
            call.wrap(first, InnerCommand::default());
        }
        // A lone operand is a file descriptor.
        _ => {}
    }
}

/// Without `-x`, the operands are joined with spaces and handed to `sh`.
fn watch(call: &mut Call<'_>) {
    let is_plain = |word: &ArgValue<'_>| {
        word.text().is_some_and(|text| {
            !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_./,:".contains(&byte))
        })
    };
    let operands = call.operands();
    match (&*operands, operands.iter().find(|word| !is_plain(word))) {
        ([script], Some(_)) if !call.has(&["-x"]) && script.is_single() => {
            call.add(ProgramEffect::Script(Dialect::Sh, Some(*script)));
        }
        (_, Some(&word)) if !call.has(&["-x"]) => {
            call.apply(Role::Code, word);
            call.assign(&operands, &[Role::Mention]);
            call.meaning.may_hide_command = true;
        }
        _ => wrap(call, InnerCommand::default()),
    }
}

#[test]
fn examples() {
    crate::examples::check(&[
        ("env", "environment"),
        ("env A=1", "environment"),
        ("env -i -u B A=… ls -l", "inner [-i -B A=… ls -l]"),
        ("env -C src ls", "inner [ls]; in src; through -C src"),
        ("env -S 'touch a'", "run inline, Sh script [touch a]; hazard touch a; grant never"),
        ("command -v cargo", "nothing"),
        ("command touch a", "inner [touch a]"),
        ("time -o out ls", "write out, inner [ls]"),
        ("nice -n 5 nohup ls", "inner [nohup ls]"),
        ("flock lock -c 'ls; id'", "write lock, Sh script [ls; id]"),
        ("watch -n 1 ls -l", "inner [ls -l]"),
        ("watch 'ls | wc'", "Sh script [ls | wc]"),
        ("watch ls ;id", "run inline, mention ls, mention ;id; hazard ;id; grant never"),
    ]);
}
