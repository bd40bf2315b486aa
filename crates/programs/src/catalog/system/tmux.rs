//! `tmux`.

use crate::catalog::prelude::*;

pub(super) const PROGRAMS: &[Draft] = &[program("tmux", "tmux 3.3a")
    .classed(ProgramClass::Interpreter)
    .syntax(Syntax::Posix)
    .probes("-V")
    .options(&[switches("-2, -u"), values(Role::Text, "-L"), values(Role::Mention, "-S"), values(Role::Code, "-c, -f")])
    .subcommands(&[
        subcommand("list-sessions ls").options(&[FORMAT]),
        subcommand("list-windows lsw").options(&[FORMAT, TARGET, switches("-a")]),
        subcommand("list-panes lsp").options(&[FORMAT, TARGET, switches("-a, -s")]),
        subcommand("has-session has").options(&[TARGET]),
        // This prints what another terminal shows, which may be a secret, so it is not read-only.
        control("capture-pane capturep").options(&[
            TARGET,
            switches("-a, -e, -J, -N, -p, -q"),
            values(Role::Text, "-E, -S"),
        ]),
        control("kill-session").options(&[TARGET]),
        control("kill-window killw").options(&[TARGET]),
        control("kill-pane killp").options(&[TARGET]),
        control("select-window selectw").options(&[TARGET]),
        control("select-pane selectp").options(&[TARGET]),
        control("resize-window resizew").options(&[TARGET, values(Role::Text, "-x, -y")]),
        control("kill-server").dangerous(Danger::ChangesSystem),
        starter("new-session new"),
        starter("new-window neww"),
        starter("split-window splitw"),
        starter("send-keys send"),
    ])
    .throughout(tmux)];

const FORMAT: Options = values(Role::Text, "-F");
const TARGET: Options = values(Role::Text, "-t");

const fn control(names: &'static str) -> Draft {
    subcommand(names).runs(CodeSource::Program)
}

/// A subcommand that can start a command line, or type one.
const fn starter(names: &'static str) -> Draft {
    control(names).dangerous(Danger::RunsAnything).syntax(Syntax::Plain).operands(&[Role::Mention])
}

fn tmux(call: &mut Call<'_>) {
    // Any word can end in `;` and so start another subcommand, and formats can run commands and read variables.
    let is_plain = |text: &str| !text.ends_with(';') && is_plain_format(text);
    let is_known = call.commands.len() > 1;
    let unclear = call.words_from(1).find(|word| !word.text().is_some_and(is_plain));
    let unknown = call.meaning.operands.first().copied().filter(|_| !is_known);
    if let Some(word) = unclear.or(unknown) {
        call.run(CodeSource::Program);
        call.hazard(word.word, Danger::RunsAnything);
    } else if !is_known {
        call.run(CodeSource::Program);
    }
    call.meaning.may_hide_command |= !call.meaning.form.hazards.is_empty();
}

/// Whether each `#` starts the name of a fact about a session, window or pane.
fn is_plain_format(text: &str) -> bool {
    text.split('#').skip(1).all(|rest| match rest.strip_prefix('{').and_then(|rest| rest.split_once('}')) {
        Some((name, _)) => {
            ["session_", "window_", "pane_"].iter().any(|start| name.starts_with(start))
                && name.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_')
        }
        None => rest.starts_with(['I', 'P', 'S', 'W']),
    })
}

#[test]
fn examples() {
    crate::examples::check(&[
        ("tmux ls -F #{session_name}", "nothing"),
        ("tmux ls -F #(id)", "change; hazard #(id); grant exact"),
        ("tmux has -t a; new", "unknown new, change, mention new; hazard a;; grant exact"),
        ("tmux capture-pane -p -t a", "change; grant tmux capture-pane :*"),
        ("tmux send-keys ls", "change, mention ls; hazard send-keys; grant exact"),
        ("tmux", "change; grant exact"),
    ]);
}
