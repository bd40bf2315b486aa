version: 1
allow:
  - cargo check :*
  - {subject: read*, path_scope: ~/notes, grant_kind: folder}
  - {subject: web_fetch, host_scope: "localhost:3000"}
  - {subject: "make >log", kind: literal, argument_hash: 03444fd4f88b73e1a0bfccf0f9d37732098dd7a507c45629e2f44f41eecb9061}
ask:
  - git push :*
  - {subject: "tool:deploy", expires: 2999-01-31}
deny:
  - {subject: "npm :*", reason: "We use pnpm, always.", path_scope: "*", grant_kind: global}
  - {subject: write, path_scope: /etc}
  - {subject: "yarn :*", expires: "2020-01-31T18:00:00+01:00"}
permissions:
  - {subject: edit, kind: direct}
  - {subject: delete, kind: tool, effect: ask, grant_kind: project}
blocked_paths: ["*.pem", ~/private, /etc/ssl/private, "**/keys/*.{json,txt}"]
unprotected_paths: [env-files, ~/.kube]
declared_commands: [cargo fmt]
writable_folders: [~/cache]
open_read: true
audit: summary
