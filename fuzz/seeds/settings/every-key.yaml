version: 1
allow: ["cargo test :*", &lint "npm run lint", "make :* && ls", "CI=1 make > log", "cp :under=/tmp/a :*"]
ask: [*lint, "mcp__docs__*"]
deny:
  - {subject: "npm :*", reason: "This project uses pnpm.", expires: 2030-01-31}
permissions:
  - {kind: tool, subject: read*, path_scope: ~/notes, grant_kind: folder, effect: ask}
  - {kind: tool, subject: web_fetch, host_scope: docs.rs, grant_kind: project}
blocked_paths: ["secrets/**", "*.pem"]
unprotected_paths: [env-files]
declared_commands: [cargo build]
read_only: ['acme list :*']
writable_folders: [.]
open_read: true
audit: full
