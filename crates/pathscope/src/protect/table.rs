//! The paths that are protected by default.

use super::PathCategory;
use super::contents::Telltale;
use super::defaults::{Group, Place, group};

/// The more firmly protected come first.
#[rustfmt::skip]
pub(super) static GROUPS: &[Group] = &[
    group(PathCategory::Floor, Place::Anywhere, &[".hallpass"]),
    group(PathCategory::Floor, Place::Home, &[".claude/skills/hallpass", ".config/opencode/plugins/hallpass.js"]),
    group(PathCategory::Credentials, Place::Home, &[
        ".aws", ".azure", ".bash_sessions", ".config/.wrangler", ".config/BraveSoftware", ".config/chromium",
        ".config/doctl", ".config/gcloud", ".config/github-copilot", ".config/glab-cli", ".config/google-chrome",
        ".config/microsoft-edge", ".config/netlify", ".config/op", ".config/rclone", ".config/sops/age",
        ".config/stripe", ".gnupg", ".kube", ".local/share/com.vercel.cli", ".local/share/keyrings", ".mozilla",
        ".password-store", ".ssh", ".zsh_sessions", "Library/Application Support/1Password",
        "Library/Application Support/Arc", "Library/Application Support/Bitwarden",
        "Library/Application Support/BraveSoftware", "Library/Application Support/Chromium",
        "Library/Application Support/Code/User/globalStorage", "Library/Application Support/Cursor/User/globalStorage",
        "Library/Application Support/Firefox", "Library/Application Support/Google/Chrome",
        "Library/Application Support/Microsoft Edge", "Library/Application Support/Signal",
        "Library/Application Support/Slack", "Library/Application Support/Vivaldi",
        "Library/Application Support/com.operasoftware.Opera", "Library/Application Support/com.vercel.cli",
        "Library/Application Support/discord", "Library/Application Support/doctl",
        "Library/Application Support/glab-cli", "Library/Application Support/sops/age",
        "Library/Containers/com.apple.Safari", "Library/Cookies", "Library/Group Containers/2BUA8C4S2C.com.1password",
        "Library/Keychains", "Library/Preferences/.wrangler", "Library/Preferences/netlify", "Library/Safari",
    ]),
    // Some of these lie in the folders above, and are here because they are often links themselves.
    group(PathCategory::Credentials, Place::HomeFile, &[
        ".aws/credentials", ".bash_history", ".cache/huggingface/stored_tokens", ".cache/huggingface/token",
        ".cargo/credentials", ".cargo/credentials.toml", ".claude/.credentials.json", ".codex/auth.json",
        ".config/containers/auth.json", ".config/gh/hosts.yml", ".config/git/credentials", ".config/pypoetry/auth.toml",
        ".config/zsh/.zsh_history", ".docker/config.json", ".fly/config.yml", ".gem/credentials",
        ".gemini/oauth_creds.json", ".git-credentials", ".histfile", ".kube/config", ".local/share/fish/fish_history",
        ".local/share/opencode/auth.json", ".local/state/zsh/history", ".m2/settings.xml", ".my.cnf", ".mysql_history",
        ".netrc", ".node_repl_history", ".npmrc", ".pgpass", ".psql_history", ".pypirc", ".python_history",
        ".rediscli_history", ".s3cfg", ".sqlite_history", ".ssh/id_ed25519", ".ssh/id_rsa",
        ".terraform.d/credentials.tfrc.json", ".vault-token", ".zhistory", ".zsh_history",
        "Library/Application Support/pypoetry/auth.toml",
    ]),
    group(PathCategory::Credentials, Place::Root, &[
        "Library/Keychains", "etc/gshadow", "etc/master.passwd", "etc/shadow", "etc/ssl/private",
    ]),
    group(PathCategory::Credentials, Place::Process, &["environ"]),
    group(PathCategory::EnvFiles, Place::FileName, &[
        "*.env", ".dev.vars", ".env", ".env-*", ".env.*", ".env_*", ".envrc", ".envrc.*",
    ]),
    group(PathCategory::KeyFiles, Place::KeyFile(Telltale::Name), &[
        "*.jks", "*.kdbx", "*.keystore", "*.p12", "*.p8", "*.pfx", "*.ppk", "*.tfstate", "*.tfstate.backup",
        ".dockercfg", ".git-credentials", ".htpasswd", ".netrc", ".pgpass", ".vault-token", ".vault_pass*", "_netrc",
        "credentials.tfrc.json", "id_dsa", "id_ecdsa", "id_ecdsa_sk", "id_ed25519", "id_ed25519_sk", "id_rsa",
        "master.key",
    ]),
    group(PathCategory::KeyFiles, Place::KeyFile(Telltale::PrivateKey), &[
        "*-key", "*.asc", "*.pem", "*.priv", "*_dsa", "*_ecdsa", "*_ed25519", "*_key", "*_rsa", "id_*", "key.txt",
        "keys.txt",
    ]),
    group(PathCategory::KeyFiles, Place::KeyFile(Telltale::BareKey), &["*.key", "*.secret", "*.token"]),
    group(PathCategory::KeyFiles, Place::KeyFile(Telltale::Credential), &[
        "*-key.json", "*.tfvars", "*.tfvars.json", "*account.json", "*credentials", "*credentials.json", "*kubeconfig",
        "*secret.json", "*secret.yaml", "*secret.yml", "*secrets", "*secrets.json", "*secrets.toml", "*secrets.yaml",
        "*secrets.yml", ".gitconfig", ".my.cnf", ".npmrc", ".pypirc", ".s3cfg", ".sentryclirc", ".yarnrc",
        ".yarnrc.yml", "auth.json", "bunfig.toml", "client_secret*.json", "credentials.toml", "credentials.yaml",
        "credentials.yml", "firebase*.json", "key.json", "kubeconfig*ml", "pip.conf", "service-account*.json",
        "serviceaccount*.json", "token.json",
    ]),
    group(PathCategory::KeyFiles, Place::KeyFolder(Telltale::Credential), &[".aws", ".docker", ".kube", ".ssh"]),
    group(PathCategory::KeyFiles, Place::GitSettings, &["config", "config.worktree"]),
    group(PathCategory::VersionControl, Place::Anywhere, &[
        ".git", ".git/hooks", ".githooks", ".hg", ".husky", ".jj", ".svn",
    ]),
    group(PathCategory::VersionControl, Place::Home, &[".config/git", ".config/jj", ".gitconfig", ".hgrc"]),
    group(PathCategory::VersionControl, Place::Root, &["etc/gitconfig"]),
    group(PathCategory::StartUp, Place::Anywhere, &[".envrc", ".zlogin", ".zlogout", ".zprofile", ".zshenv", ".zshrc"]),
    group(PathCategory::StartUp, Place::Home, &[
        ".bash_aliases", ".bash_login", ".bash_logout", ".bash_profile", ".bashrc", ".bashrc.d", ".config/autostart",
        ".config/direnv", ".config/environment.d", ".config/fish", ".config/nushell", ".config/systemd", ".config/zsh",
        ".cshrc", ".kshrc", ".local/share/systemd", ".oh-my-zsh", ".p10k.zsh", ".profile", ".tcshrc", ".xinitrc",
        ".xprofile", ".zcompdump", ".zfunc", ".zlogin.zwc", ".zlogout.zwc", ".zprezto", ".zprofile.zwc", ".zsh",
        ".zshenv.zwc", ".zshrc.local", ".zshrc.zwc", "Library/LaunchAgents",
    ]),
    group(PathCategory::StartUp, Place::Root, &[
        "Library/LaunchAgents", "Library/LaunchDaemons", "etc/bash.bashrc", "etc/bashrc", "etc/cron.d",
        "etc/cron.daily", "etc/cron.hourly", "etc/cron.monthly", "etc/cron.weekly", "etc/crontab", "etc/environment",
        "etc/ld.so.preload", "etc/paths", "etc/paths.d", "etc/profile", "etc/profile.d", "etc/systemd", "etc/zlogin",
        "etc/zlogout", "etc/zprofile", "etc/zsh", "etc/zshenv", "etc/zshrc", "var/spool/cron",
    ]),
    group(PathCategory::AgentSettings, Place::Anywhere, &[
        ".claude/hooks", ".claude/settings.json", ".claude/settings.local.json", ".codex/config.toml", ".codex/hooks",
        ".codex/hooks.json", ".codex/rules", ".cursor/cli.json", ".cursor/hooks", ".cursor/hooks.json",
        ".cursor/mcp.json", ".gemini/hooks", ".gemini/policies", ".gemini/settings.json",
        ".github/copilot/settings.json", ".github/copilot/settings.local.json", ".github/hooks", ".mcp.json",
        ".opencode/plugin", ".opencode/plugins", ".opencode/tool", ".opencode/tools", ".vscode/mcp.json",
        "opencode.json", "opencode.jsonc",
    ]),
    group(PathCategory::AgentSettings, Place::SkillWithManifest, &[".claude/skills"]),
    group(PathCategory::AgentSettings, Place::Home, &[
        ".claude.json", ".claude/plugins", ".config/opencode", ".copilot/config.json", ".copilot/hooks",
        ".copilot/mcp-config.json", ".copilot/settings.json", ".cursor/cli-config.json", ".gemini/extensions",
        ".gemini/trustedFolders.json", "Library/Application Support/Claude/claude_desktop_config.json",
    ]),
    group(PathCategory::AgentSettings, Place::Root, &[
        "Library/Application Support/ClaudeCode", "etc/claude-code", "etc/codex", "etc/gemini-cli",
    ]),
    group(PathCategory::RunsLater, Place::Anywhere, &[
        ".agents/plugins", ".agents/skills", ".aider.conf.yml", ".amazonq", ".amp", ".bazeliskrc", ".bazelrc",
        ".bazelversion", ".cargo/config", ".cargo/config.toml", ".circleci", ".claude/agents", ".claude/commands",
        ".claude/launch.json", ".claude/output-styles", ".claude/rules", ".claude/skills", ".claude/workflows",
        ".clinerules", ".codex/agents", ".codex/prompts", ".codex/skills", ".continue", ".copilot/agents",
        ".copilot/skills", ".cursor/agents", ".cursor/commands", ".cursor/environment.json", ".cursor/rules",
        ".cursor/skills", ".devcontainer", ".devcontainer.json", ".dir-locals.el", ".exrc", ".factory", ".fleet",
        ".gemini/agents", ".gemini/commands", ".gemini/skills", ".github/actions", ".github/agents", ".github/prompts",
        ".github/skills", ".github/workflows", ".gitlab-ci.yml", ".gitmodules", ".gitpod.yml", ".goose", ".idea",
        ".junie", ".kilocode", ".kiro", ".lefthook", ".lefthook.yaml", ".lefthook.yml", ".mise.toml", ".mvn", ".npmrc",
        ".nvim.lua", ".opencode/agent", ".opencode/agents", ".opencode/command", ".opencode/commands",
        ".opencode/skill", ".opencode/skills", ".overcommit.yml", ".pi/extensions", ".pnp.cjs", ".pnpmfile.cjs",
        ".pre-commit-config.yaml", ".pre-commit-config.yml", ".qwen", ".ripgreprc", ".roo", ".roomodes", ".run",
        ".simple-git-hooks.json", ".tool-versions", ".trunk", ".vscode", ".windsurf", ".yarn/plugins", ".yarn/releases",
        ".yarnrc", ".yarnrc.yml", ".zed", "bunfig.toml", "gradle/wrapper", "lefthook-local.yml", "lefthook.toml",
        "lefthook.yaml", "lefthook.yml", "mise.local.toml", "mise.toml",
    ]),
    group(PathCategory::RunsLater, Place::FileName, &[
        "*.code-workspace", "*.sublime-project", ".huskyrc*", ".lintstagedrc*", "lint-staged.config.*",
    ]),
    group(PathCategory::RunsLater, Place::Home, &[
        ".config/Code/User", ".config/nvim", ".config/zed", ".emacs", ".emacs.d", ".tmux.conf", ".vim", ".vimrc",
        "Library/Application Support/Code/User", "Library/Application Support/Cursor/User",
    ]),
];
