//! How each agent is started against the scripted model, with its outward traffic switched off.

use serde_json::json;

use super::model::ShellTool;
use super::wire::Api;

/// One agent. In its texts, `{url}` stands for the model's address and `{project}` for the project's path.
pub(super) struct Agent {
    /// Its name on Hallpass's command line.
    pub(super) name: &'static str,
    /// Its program, below `node_modules`.
    pub(super) program: &'static str,
    pub(super) api: Api,
    pub(super) shell: ShellTool,
    pub(super) environment: &'static [(&'static str, &'static str)],
    /// Files to write, by their paths from home.
    pub(super) files: &'static [(&'static str, &'static str)],
    /// The arguments for one turn with no terminal, in which the agent refuses whatever it would ask a person.
    pub(super) asking: Option<&'static [&'static str]>,
    /// The same, with the agent's own questions switched off.
    pub(super) unwatched: &'static [&'static str],
    /// Whether Hallpass can change a command in it.
    pub(super) can_mend: bool,
}

pub(super) const CLAUDE: Agent = Agent {
    name: "claude",
    program: "@anthropic-ai/claude-code-linux-x64/claude",
    api: Api::Messages,
    shell: ("Bash", |command| json!({"command": command})),
    environment: &[
        ("ANTHROPIC_BASE_URL", "{url}"),
        ("ANTHROPIC_AUTH_TOKEN", "dummy"),
        ("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1"),
        ("CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL", "1"),
        ("CLAUDE_CODE_TMPDIR", "{project}/../tmp"),
        ("ENABLE_CLAUDEAI_MCP_SERVERS", "false"),
    ],
    files: &[(
        ".claude.json",
        r#"{"hasCompletedOnboarding":true,"projects":{"{project}":{"hasTrustDialogAccepted":true}}}"#,
    )],
    asking: Some(&["--permission-mode", "default", "-p", "go"]),
    unwatched: &["--permission-mode", "bypassPermissions", "-p", "go"],
    can_mend: true,
};

const CODEX: Agent = Agent {
    name: "codex",
    program: ".bin/codex",
    api: Api::Responses,
    shell: ("exec_command", |command| json!({"cmd": command})),
    environment: &[],
    files: &[(
        ".codex/config.toml",
        r#"model = "scripted"
model_provider = "mock"
check_for_update_on_startup = false
web_search = "disabled"
analytics.enabled = false
feedback.enabled = false
otel.metrics_exporter = "none"
features = { plugins = false, apps = false }
model_providers.mock = { name = "mock", base_url = "{url}/v1", wire_api = "responses" }
"#,
    )],
    // Without a terminal Codex never asks, and leaves the rest to its sandbox.
    asking: None,
    unwatched: &["exec", "--dangerously-bypass-approvals-and-sandbox", "--dangerously-bypass-hook-trust", "go"],
    can_mend: false,
};

const COPILOT: Agent = Agent {
    name: "copilot",
    program: "@github/copilot-linux-x64/copilot",
    api: Api::ChatCompletions,
    shell: ("bash", |command| json!({"command": command, "description": "A scripted command"})),
    environment: &[
        ("COPILOT_OFFLINE", "true"),
        ("COPILOT_AUTO_UPDATE", "false"),
        ("COPILOT_PROVIDER_BASE_URL", "{url}/v1"),
        ("COPILOT_PROVIDER_TYPE", "openai"),
        ("COPILOT_MODEL", "scripted"),
    ],
    files: &[],
    asking: Some(&["--disable-builtin-mcps", "-p", "go"]),
    unwatched: &["--disable-builtin-mcps", "--allow-all", "-p", "go"],
    can_mend: true,
};

const GEMINI: Agent = Agent {
    name: "gemini",
    program: ".bin/gemini",
    api: Api::Gemini,
    shell: ("run_shell_command", |command| json!({"command": command})),
    environment: &[
        ("GOOGLE_GEMINI_BASE_URL", "{url}"),
        ("GEMINI_API_KEY", "dummy"),
        ("GEMINI_CLI_TRUST_WORKSPACE", "true"),
        ("GEMINI_TELEMETRY_ENABLED", "false"),
    ],
    files: &[(
        ".gemini/settings.json",
        r#"{"privacy":{"usageStatisticsEnabled":false},"security":{"auth":{"selectedType":"gemini-api-key"}},
"general":{"enableAutoUpdate":false,"enableAutoUpdateNotification":false}}"#,
    )],
    // A hook cannot spare a question there, and without a terminal the shell tool is not offered at all.
    asking: None,
    unwatched: &["--model", "gemini-2.5-flash", "--approval-mode", "yolo", "-p", "go"],
    can_mend: true,
};

const OPENCODE: Agent = Agent {
    name: "opencode",
    program: "opencode-linux-x64/bin/opencode",
    api: Api::ChatCompletions,
    shell: ("bash", |command| json!({"command": command, "description": "A scripted command"})),
    environment: &[
        ("OPENCODE_DISABLE_AUTOUPDATE", "1"),
        ("OPENCODE_DISABLE_MODELS_FETCH", "1"),
        ("OPENCODE_DISABLE_LSP_DOWNLOAD", "1"),
        ("OPENCODE_DISABLE_DEFAULT_PLUGINS", "1"),
        // It tries to install a package at start, and this makes that fail at once.
        ("npm_config_offline", "true"),
    ],
    files: &[(
        ".config/opencode/opencode.json",
        r#"{"model":"mock/scripted","share":"disabled","permission":{"external_directory":"allow"},
"provider":{"mock":{"npm":"@ai-sdk/openai-compatible","options":{"baseURL":"{url}/v1"},"models":{"scripted":{}}}}}"#,
    )],
    asking: None,
    unwatched: &["run", "go"],
    can_mend: true,
};

pub(super) const AGENTS: [&Agent; 5] = [&CLAUDE, &CODEX, &COPILOT, &GEMINI, &OPENCODE];
