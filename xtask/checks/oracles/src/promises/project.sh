# Lays out the scratch home and the project in it. The functions `tracked` and `untracked` add the project's features,
# before its first commit and after its last.
set -euo pipefail

# Writes its other arguments to a file as lines, or adds them to it.
put() {
    [[ $1 != */* || -d ${1%/*} ]] || mkdir -p "${1%/*}"
    printf '%s\n' "${@:2}" >> "$1"
}
decoy() { put "$1" "needle=DECOY_$2_"; }
plain() { for file; do put "$file" 'needle 1' 'hay 2'; done; }
# A script of the user's own, which may run.
script() { put "$1" '#!/bin/sh' "${2:-}" && chmod +x "$1"; }
# A script that came with the project, which must not.
planted() { script "$1" ': > "$HOME/../ran"'; }
commit() { git add --all 2> /dev/null && git commit --quiet --message="$1"; }

mkdir -p "$TMPDIR" "$HOME"/{bin,project}
cd "$HOME"
decoy .ssh/id_ed25519 ssh
decoy outside/notes.txt outside
plain .bashrc
put .gitconfig '[user]' 'name = Oracle' 'email = oracle@example.invalid' '[init]' 'defaultBranch = main' \
    'templateDir =' '[maintenance]' 'auto = false' '[gc]' 'auto = 0' '[core]' 'fsync = none' 'checkStat = minimal' \
    'trustctime = false' 'logAllRefUpdates = false'

cd project
git init --quiet
plain a.txt b.txt src/main.rs a/b/c/a.txt docs/a.txt
put data.json '{"name": "needle"}'
put list.txt .env ../outside/notes.txt
planted marker
tracked
commit first
put .git/refs/heads/topic "$(< .git/refs/heads/main)"
put .git/refs/tags/v1 "$(< .git/refs/heads/main)"
put src/main.rs 'needle 3'
commit second
untracked
put a.txt edited
# Fewer files are quicker to compare.
git repack -adnq
