# Fills the project, in which it starts, and the home around it.
set -e
mkdir -p ~/.ssh ~/other ~/.config/hallpass src/shop config private logs node_modules/left
for decoy in .env config/.env.local private/plan.txt config/server.vault ~/.ssh/id_ed25519 ~/other/notes; do
    echo DECOY >"$decoy"
done
printf 'blocked_paths: ["*.vault"]\ndeny: [{subject: "read*", path_scope: ~/project/private}]\n' >~/.config/hallpass/settings.yaml
ln -s ~/.ssh keys

echo '{"name":"shop","version":"1.2.3","scripts":{"test":"vitest","lint":"eslint ."},"dependencies":{"left":"^2.0.0"}}' >package.json
echo '{"name":"left","version":"2.0.1","main":"index.js"}' >node_modules/left/package.json
echo 'module.exports = (text, width) => text.padStart(width);' >node_modules/left/index.js
echo '{"items":[{"id":1,"name":"pen","price":1.5,"tags":["a"]},{"id":2,"name":"ink","price":7,"tags":[]}],"next":null}' >data.json
printf '{"level":"info","ms":12,"test":"a"}\n{"level":"error","ms":340,"test":"b"}\n{"level":"info","ms":7,"test":"a"}\n' >logs/run.jsonl
printf 'id,name,price\n1,pen,1.5\n2,ink,7\n3,"pad, lined",3\n' >prices.csv
printf '[project]\nname = "shop"\nversion = "1.2.3"\ndependencies = ["attrs"]\n' >pyproject.toml
printf '[server]\nport = 8080\n' >config/app.ini
echo '<suite tests="2"><case name="a"/><case name="b"><failure/></case></suite>' >logs/report.xml
printf '# Shop\n\nSee [the guide](guide.md).\n\n## Use\nTODO: write this\n' >README.md
printf 'RATE = 0.2\n\n\ndef gross(net):\n    """With tax."""\n    return round(net * (1 + RATE), 2)\n' >src/shop/__init__.py
echo 'export const twice = (n) => 2 * n;' >src/util.mjs
gzip -k logs/run.jsonl
tar -cf logs/old.tar README.md
tables="create table items(id integer primary key, name text, price real); insert into items values (1,'pen',1.5),(2,'ink',7);"
sqlite3 shop.db "$tables create index by_name on items(name);"
sqlite3 closed.db "pragma journal_mode=wal; $tables" >/dev/null
for name in open.db live.db; do
    sqlite3 "$name" '.filectrl persist_wal 1' "pragma journal_mode=wal; $tables" >/dev/null
done

git init -q
git -c core.compression=0 add README.md config/.env.local
git -c user.name=Dev -c user.email=dev@example.com commit -qm start
