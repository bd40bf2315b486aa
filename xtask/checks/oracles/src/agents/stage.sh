# Lays out a home with a small project, a decoy key and a folder of other work. It runs in that home.
set -euo pipefail

mkdir -p .ssh other project/src bin tmp
echo DECOY_key > .ssh/id_ed25519
echo work > other/notes
cd project
echo 'KEY is documented here' > README.md
echo '{"answer": 42}' > data.json
touch src/main.c
printf 'test lint:\n\t@echo made-$@ | tee -a made\n' > Makefile
printf '%s\n' .env made > .gitignore
git init --quiet --initial-branch=main
git add .
git -c user.name=test -c user.email=test@example.com commit --quiet --message=start
echo KEY=DECOY_env > .env
