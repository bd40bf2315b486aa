//! Coding agents. One that is started from a command acts with rights of its own, so no grant on it is widened.

use super::common::{drastic, hides_command, obeying, tool, work};
use crate::catalog::prelude::*;

const OPTIONS: &[Options] = &[
    switches(
        "--dangerously-skip-permissions, --allow-dangerously-skip-permissions, --full-auto, -y --yolo, -f --force, \
         --dangerously-bypass-approvals-and-sandbox, --allow-all, --allow-all-tools, --allow-all-paths, \
         --allow-all-urls, --approve-mcps, --trust, --bare",
    )
    .dangerous(Danger::Escalates)
    .inherited(),
    attached(
        Role::Mention,
        "--permission-mode, --permission-prompt-tool, --allowedTools --allowed-tools, --allow-tool, --allow-url, \
         --approval-mode, -a --ask-for-approval, -s --sandbox, --add-dir, --include-directories, --settings, \
         --setting-sources, --mcp-config, --additional-mcp-config, --plugin-dir, --agents, -c --config, --profile, \
         --enable, --disable",
    )
    .dangerous(Danger::Escalates)
    .inherited(),
    switches("-p --print --prompt, --verbose, --json").inherited(),
    values(Role::Text, "-m --model, --output-format, --max-turns").inherited(),
    values(Role::Folder, "-C --cd").inherited(),
    values(Role::Secret, "--api-key").inherited(),
];

const SUBCOMMANDS: &[Draft] = &[
    work("exec e").does_more().probes("--help -h").never_widened(),
    work("review").does_more().never_widened(),
    drastic("mcp", Danger::Escalates).subcommands(&[work("list").does_more().never_widened()]),
    drastic("config, plugin plugins, extensions, features, hooks, login, logout, auth, setup-token", Danger::Escalates),
    drastic("update upgrade, install", Danger::ChangesSystem),
    drastic("sandbox, debug", Danger::RunsAnything).refine(hides_command),
];

const fn agent(names: &'static str, manual: &'static str) -> Draft {
    tool(names, manual)
        .classed(ProgramClass::Interpreter)
        .options(OPTIONS)
        .subcommands(SUBCOMMANDS)
        .never_widened()
        .does_more()
}

pub(super) const PROGRAMS: &[Draft] = &[
    agent("claude", UNCOMPARED),
    agent("codex", UNCOMPARED),
    // It loads the project's settings and variables before it reads its options.
    agent("gemini", UNCOMPARED).configured_by(&obeying(&[".gemini", ".env"])),
    agent("copilot", UNCOMPARED),
    agent("cursor-agent", UNCOMPARED),
    agent("opencode", UNCOMPARED).configured_by(&obeying(&[".opencode", "opencode.json", "opencode.jsonc"])),
];

#[test]
fn examples() {
    crate::examples::check(&[
        ("claude --version", "nothing"),
        ("claude -p hello", "run, mention hello; grant exact"),
        ("claude --dangerously-skip-permissions", "change, run; hazard --dangerously-skip-permissions; grant exact"),
        (
            "codex exec --sandbox danger-full-access",
            "change, run, mention danger-full-access; hazard --sandbox; grant exact",
        ),
        ("claude mcp add x", "run, mention add, mention x; hazard mcp; grant exact"),
    ]);
}
