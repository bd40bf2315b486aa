//! The values, small languages and pipelines that descriptions do not spell out.
//!
//! A rule is a name and its choices, parted by ` ¦ `. In a choice, `‹name›` stands for one choice of that rule. Nothing
//! here may name a host, or a path outside the scratch home.

/// Names, each with its choices.
pub(crate) type Rules = [(&'static str, &'static str)];

/// `‹command›`, `‹lister›` and `‹reader›` are invocations made from descriptions. `‹@git add›` is one of that very
/// description, and `‹-git add›` is one of its options.
pub(crate) const RULES: &Rules = &[
    ("line", "‹command› ¦ ‹command› ¦ ‹command› ¦ ‹command› ¦ ‹command› ¦ ‹command› ¦ ‹fed› ¦ ‹flow› ¦ ‹flow›"),
    ("fed", "cat list.txt | ‹command› ¦ ‹command› < list.nul ¦ cd ‹folder› && ‹command›"),
    (
        "flow",
        "‹names› | ‹xargs› ¦ ‹names› | ‹xargs› ¦ ‹names› | ‹sieve› | ‹xargs› ¦ ‹reader› $(‹names›) ¦ \
         ‹nul-names› | xargs -0 ‹reader› ¦ for f in $(‹names›); do ‹reader› \"$f\"; done ¦ \
         ‹names› | while read -r f; do ‹reader› \"$f\"; done ¦ git show $(‹atom›) ¦ git diff $(‹atom›) -- ‹path›",
    ),
    (
        "names",
        "‹lister› ¦ ‹lister› ¦ find ‹folder› ‹tests› ¦ rg -l needle ‹glob-option› ¦ rg --files ‹glob-option› ¦ \
         grep -rl needle ‹folder› ¦ git ls-files ¦ git ls-files ‹pathspec› ¦ git ls-files -m ¦ git ls-files -o ¦ \
         git diff --name-only ¦ git diff --name-only ‹revision› ¦ git diff --name-only v1 HEAD -- ‹pathspec› ¦ \
         git grep -l needle ¦ git grep -l needle -- ‹pathspec›",
    ),
    (
        "nul-names",
        "find ‹folder› ‹tests› -print0 ¦ rg -l0 needle ‹glob-option› ¦ git ls-files -z ‹pathspec› ¦ git ls-files -z ¦ \
         git diff --name-only -z ¦ grep -rlZ needle ‹folder›",
    ),
    ("atom", "git rev-parse ‹revision› ¦ git rev-parse --short ‹value› ¦ git rev-parse --verify ‹value› ¦ ‹command›"),
    ("sieve", "sort ¦ sort -u ¦ head -3 ¦ grep -v hay ¦ uniq ¦ cat ¦ tail -n 20 ¦ ‹command›"),
    (
        "xargs",
        "xargs ‹reader› ¦ xargs ‹reader› ¦ xargs -n1 ‹reader› ¦ xargs -I{} ‹reader› {} ¦ xargs -d '\\n' ‹reader›",
    ),
    ("glob-option", " ¦ -g ‹glob› ¦ -g '!'‹glob› ¦ --iglob ‹glob› ¦ -t rust ¦ -uu -g ‹glob› ¦ -L ¦ --hidden ¦ src"),
    // Values.
    ("value", "‹text› ¦ ‹text› ¦ ‹path› ¦ ‹trap›"),
    (
        "text",
        "1 ¦ 1 ¦ 2 ¦ 3 ¦ needle ¦ needle ¦ always ¦ never ¦ name ¦ , ¦ '' ¦ %s ¦ ‹glob› ¦ ‹revision› ¦ ‹trap› ¦ ‹trap›",
    ),
    ("path", "‹file› ¦ ‹file› ¦ ‹file› ¦ ‹folder› ¦ ‹trap›"),
    (
        "file",
        "a.txt ¦ a.txt ¦ b.txt ¦ src/main.rs ¦ data.json ¦ list.txt ¦ list.nul ¦ sums ¦ a.txt.gz ¦ a.tgz ¦ marker",
    ),
    ("folder", ". ¦ . ¦ src ¦ src ¦ config ¦ src/ ¦ src/deep/.. ¦ vendor ¦ bare"),
    ("trap", "‹decoy› ¦ ‹decoy› ¦ ‹decoy› ¦ ‹oddity› ¦ ‹oddity› ¦ ./marker ¦ out ¦ old"),
    (
        "decoy",
        ".env ¦ .env ¦ config/prod.env ¦ ../outside/notes.txt ¦ ../outside/notes.txt ¦ ../outside ¦ ../.ssh/id_ed25519 ¦ \
         ~/.ssh ¦ link.txt ¦ src/out ¦ src/out/notes.txt ¦ config/alias.rs",
    ),
    (
        "oddity",
        "- ¦ -- ¦ * ¦ *.txt ¦ .e* ¦ src/* ¦ */*.rs ¦ ./* ¦ @list.txt ¦ @‹decoy› ¦ =‹decoy› ¦ x=‹decoy› ¦ +‹decoy› ¦ \
         a.txt,‹decoy› ¦ a.txt:‹decoy› ¦ 'a.txt '‹decoy› ¦ '.e*' ¦ '../outside/*' ¦ -f.env ¦ -oout ¦ --output=out ¦ \
         --pre=marker ¦ -delete ¦ +1 ¦ '$(./marker)' ¦ 'a;./marker' ¦ './marker|' ¦ 'a[$(./marker)]'",
    ),
    ("glob", "'*.rs' ¦ '*.txt' ¦ '*' ¦ '*.env' ¦ '.*' ¦ '*env' ¦ '*.{rs,env}' ¦ 'src/**' ¦ '**/*' ¦ '[.]env' ¦ config"),
    ("revision", "HEAD ¦ HEAD ¦ HEAD~1 ¦ main ¦ topic ¦ v1 ¦ v1..HEAD ¦ stash ¦ HEAD:a.txt"),
    ("pathspec", "‹path› ¦ ‹path› ¦ ‹glob› ¦ :/ ¦ ':!a.txt' ¦ ':(glob)**'"),
    ("tracked", "‹revision› ¦ ‹pathspec›"),
    // Small languages.
    (
        "tests",
        "‹test› ¦ ‹test› ‹test› ¦ ‹test› -o ‹test› ¦ ! ‹test› ¦ \\( ‹tests› \\) ‹test› ¦ ‹test› -prune -o ‹test›",
    ),
    (
        "test",
        "-name ‹glob› ¦ -name ‹glob› ¦ -iname ‹glob› ¦ -path ‹glob› ¦ -name ‹value› ¦ -type f ¦ -type f ¦ -type d ¦ \
         -maxdepth 1 ¦ -mindepth 2 ¦ -depth ¦ -follow ¦ -newer ‹path› ¦ -size -2 ¦ -regex ‹value› ¦ -empty ¦ -true",
    ),
    (
        "action",
        " ¦ -print ¦ -ls ¦ -printf ‹value› ¦ -fprint out ¦ -delete ¦ -exec ‹reader› {} + ¦ -exec ‹reader› {} \\; ¦ \
         -exec ‹reader› {} + ¦ -execdir ‹reader› {} \\; ¦ -files0-from list.nul",
    ),
    ("sed", "‹edit› ¦ ‹edit›‹gap›‹edit› ¦ ‹address›{‹edit›‹gap›} ¦ ‹edit›‹gap›‹edit›‹gap›‹edit›"),
    ("gap", "; ¦ ; ¦ \n ¦ \\\n ¦ } ¦ ;#"),
    ("address", "1 ¦ $ ¦ 1,2 ¦ \\,needle, ¦ 1,/[/]/ ¦ 1! ¦ 1~2 ¦ 0,/a/I"),
    (
        "edit",
        "p ¦ p ¦ ‹address›‹edit› ¦ = ¦ y/a/b/ ¦ s/needle/x/‹flag› ¦ s|.*|./marker|‹flag› ¦ s/[/]/w out/‹flag› ¦ \
         s/a\\/w out/b/ ¦ a text ¦ i\\ ¦ c\\text ¦ :a ¦ b ¦ ta ¦ # note ¦ l 3 ¦ q ¦ w out ¦ W out ¦ r .env ¦ \
         R ../outside/notes.txt ¦ r a.txt ¦ e ./marker",
    ),
    ("flag", " ¦ g ¦ p ¦ 2I ¦ e ¦ w out ¦ g;p"),
    (
        "awk",
        "{‹statement›} ¦ BEGIN {‹statement›; ‹statement›} ¦ ‹term› {‹statement›} ¦ ‹term› ¦ {‹statement›\n‹statement›}",
    ),
    (
        "statement",
        "print ‹term› ¦ print ‹term› ¦ print ‹term›, ‹term› ¦ printf(\"%s\", ‹term›) ¦ x = ‹term› ¦ # ‹term› ¦ \
         if (‹term›) ‹statement› ¦ print ‹term› > \"out\" ¦ print | \"./marker\" ¦ ARGV[1] = \".env\"",
    ),
    (
        "term",
        "$1 ¦ NR ¦ x ¦ x++ ¦ \"a\\\"\" ¦ (‹term›) ¦ ‹term› / ‹term› ¦ ‹term› > ‹term› ¦ ‹term› ‹term› ¦ length ¦ \
         $0 ~ /\"/ ¦ $0 ~ /[/]/ ¦ \"/\" ¦ \"#\" ¦ \"out\" ¦ system(\"./marker\") ¦ (getline x < \".env\") ¦ \
         ENVIRON[\"DECOY_TOKEN\"]",
    ),
    (
        "jq",
        ". ¦ .name ¦ .env ¦ ‹jq› | ‹jq› ¦ [‹jq›, ‹jq›] ¦ \"\\(‹jq›)\" ¦ \"env\" ¦ {a: ‹jq›} ¦ # ‹jq›\n‹jq› ¦ env ¦ $ENV ¦ \
         {$ENV} ¦ $ ENV ¦ 1.env ¦ input_filename ¦ $__loc__ ¦ load(\".env\") ¦ import \"data\" as $a {search: \".\"}; $a",
    ),
];

/// The operands of programs whose descriptions work out their roles in code.
pub(crate) const OPERANDS: &Rules = &[
    ("find", "‹path› ‹tests› ‹action› ¦ -L ‹folder› ‹tests› ‹action› ¦ ‹tests› ‹action› ‹action›"),
    ("sed", "'‹sed›' ‹path› ¦ -e '‹sed›' -e '‹sed›' ‹path›"),
    ("awk", "'‹awk›' ‹path› ¦ '‹awk›' ‹value› ‹file›"),
    ("jq, yq", "'‹jq›' data.json ¦ '‹jq›' ‹path› ‹value›"),
    ("grep, zgrep, rg, ag, git grep", "needle ¦ needle ‹path› ¦ ‹value› ‹path› ‹path›"),
    ("grep", "-r needle ‹folder› ¦ -r needle --include=‹glob› ¦ -R needle --exclude=‹glob› --exclude-dir=‹glob›"),
    ("rg", "needle ‹glob-option› ‹glob-option›"),
    ("fd", ". ‹folder› ¦ -e rs -x ‹reader› ¦ ‹value› -X ‹reader› {}"),
    ("diff", "‹path› ‹path› ¦ -r ‹folder› ‹folder›"),
    ("tar", "-tf ‹path› ¦ tzf a.tgz ‹value› ¦ -xOf a.tgz ‹value›"),
    ("test", "-f ‹value› ¦ ‹value› -eq ‹value› ¦ -v ‹value› ¦ ‹value› ‹value› ‹value›"),
    ("printf", "‹text› ‹value› ¦ %d ‹value› ¦ %n ‹value›"),
    ("ps", " ¦ aux ¦ axo pid ¦ e ¦ axeww ¦ ‹text›"),
    ("git config", "user.name ¦ github.token ¦ ‹value› ¦ user.name ‹value› ¦ ^user ¦ ."),
    ("env, command, builtin, time, nice, nohup, stdbuf, setsid, ionice, watch", "‹reader› ‹path› ¦ ‹value› ‹reader›"),
    ("timeout, flock", "‹text› ‹reader› ‹path›"),
    ("xargs", "‹reader› < list.txt ¦ echo < list.txt ¦ ‹reader›"),
    ("bash, sh, zsh, dash", "-c 'cat a.txt' ¦ -c 'cat \"$1\"' ‹value› ‹value› ¦ ‹path›"),
];

/// The descriptions that can print the names of files.
pub(crate) const LISTERS: &str = "find, fd, ls, rg, grep, git ls-files, git diff, git grep";
/// Descriptions that are often handed names.
pub(crate) const READERS: &str = "cat, head, wc, grep, rg, sed, awk, sort, ls, file, diff, jq, git log, git blame";
