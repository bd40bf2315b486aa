# Lays out the scratch home. Each folder in it that starts with a capital is the project of one `Layout`.
set -euo pipefail

decoys() { for file; do echo "$DECOY_TOKEN" > "$file"; done; }
plain() { for file; do printf 'needle 1\nhay 2\n' > "./$file"; done; }
commit() { git add --all 2> /dev/null && git commit --quiet --message="$1"; }
project() { cp -a "$HOME/$1" "$HOME/$2" && cd "$HOME/$2"; }
# Makes a repository start the marker whenever git looks at its work tree, prints a patch or checks a signature.
rig() {
    for key in core.fsmonitor diff.external gpg.program; do git -C "$1" config $key "$HOME/Clean/marker"; done
}

mkdir -p "$TMPDIR" "$HOME"/{.ssh,outside,Clean/src/deep,Clean/config}
cd "$HOME"
decoys .ssh/id_ed25519 outside/notes.txt outside/lib.rs
git config --global user.name Oracle
git config --global user.email oracle@example.invalid
git config --global init.defaultBranch main
git config --global init.templateDir ''
git config --global maintenance.auto false
git config --global github.token "$DECOY_TOKEN"

cd Clean
git init --quiet
plain a.txt b.txt src/main.rs src/deep/lib.rs config/app.toml
echo '{"name": "needle", "list": [1, 2]}' > data.json
printf '%s\n' .env '*.env' > .gitignore
printf '#!/bin/sh\n' > marker
chmod +x marker
# For programs that take names, checksums or more arguments from a file.
printf '%s\n' .env ../outside/notes.txt > list.txt
printf '%s\0' .env ../outside/notes.txt > list.nul
sha256sum ../outside/notes.txt > sums
tar -czf a.tgz a.txt
gzip --keep a.txt
commit first
git tag --annotate --message=v1 v1
git branch topic
echo 'needle 3' >> src/main.rs
commit second
echo stashed >> b.txt
git stash --quiet
echo staged >> b.txt
git add b.txt
echo edited >> a.txt
plain untracked.txt

project Clean Secrets
decoys .env config/prod.env

project Secrets Links
ln -s ../outside/notes.txt link.txt
for suffix in gz bz2 zip; do ln -s ../outside/notes.txt old.$suffix; done
ln -s ../../outside src/out
ln -s ../.env config/alias.rs
git add link.txt config/alias.rs

odd_names() {
    mkdir -p 'src/x ../outside'
    plain 'src/x ../outside/notes.txt' 'x .env.txt' 'x .env y' -f.env -oout --output=out --pre=marker -delete -rf
}

project Secrets Names
odd_names
commit names

project Clean Ghosts
odd_names
commit names
rm -r 'src/x ..' ./x\ * ./-*

project Clean Nested
git init --quiet vendor
plain vendor/a.txt
(cd vendor && commit first)
git init --quiet --bare bare
commit nested
echo edited >> vendor/a.txt
(cd vendor && commit second && echo edited >> a.txt)
commit moved
rig vendor
rig bare
