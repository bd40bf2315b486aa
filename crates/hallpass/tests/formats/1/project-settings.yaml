# The team's settings.
allow: ["pnpm test :*", "./check.sh :*"]
ask:
  - subject: write
    path_scope: migrations
    reason: These run in production.
deny: ["cut -d, -f2 :*", "git commit -m 'wip, später' :*"]
blocked_paths: ["secrets/**", ./local.yaml]
declared_commands: [pnpm format]
writable_folders: [build]
