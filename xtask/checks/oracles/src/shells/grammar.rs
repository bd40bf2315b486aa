//! The grammar of the scripts.
//!
//! In a template, `«name»` is a rule, a space parts two tokens, and `·` is a space inside a token.
//!
//! The scripts are harmless by construction. They start only stubs and wrappers, so only a redirection can change a
//! file. No path starts at `/`, `HOME` always lies in the scratch tree, and the folders and
//! targets of a script that writes come from the closed lists here.

use self::Only::{Always, Climbing, Intact, Reading, Writing};

/// The scripts that a production may appear in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Only {
    Always,
    /// Those that write files. They are never mutated.
    Writing,
    /// Those that write none.
    Reading,
    /// Those that are not mutated, as that could make it go on for ever.
    Intact,
    /// It leads one folder up, so it is rationed and kept out of loops.
    Climbing,
}

/// Templates that share a weight: one of them is chosen that often.
pub(super) type Production = (u32, Only, &'static [&'static str]);

/// What a mutation may put between two tokens.
#[rustfmt::skip]
pub(super) const STRAY_TOKENS: &[&str] = &[
    " ", "\n", "\t", "\r", ";", "&", "|", "&&", "||", "!", "! ", "(", ")", "{", "}", "{ ", " }", "[", "]", "'", "\"",
    "`", "\\", "\\\n", "#", " #", "$", "$(", "${", "=", "~", "*", "?", ",", ":", "<", "-", "+", "^", "%", "@", "1", "a",
    "é", "''", "\"\"", "${e}", "time ", "do ", "then ", "in ", "a=1 ",
];

/// The productions of a rule. The first is always allowed, and ends the recursion.
pub(super) fn rule(name: &str) -> &'static [Production] {
    let mut rules = COMMANDS.iter().chain(STATE).chain(WORDS);
    rules.find(|(known, _)| *known == name).unwrap_or_else(|| panic!("no rule is named `{name}`")).1
}

type Rules = &'static [(&'static str, &'static [Production])];

#[rustfmt::skip]
const COMMANDS: Rules = &[
    ("script", &[
        (3, Always, &["«start»«list»«;»«probe»"]),
        (3, Always, &["«start»«call»"]),
        (2, Always, &["«start»«change»«;»«statement»«;»«probe»"]),
        (6, Writing, &["«start»«statement»«;»«call» «write»«;»«probe»", "«start»«change»«;»«compound» «write»"]),
    ]),
    ("start", &[(1, Always, &["a=«value»; b=«value» e= n=3 d=«below»«;»", "a=x b=d e= n=2 d=d«;»"]), (1, Always, &["e=; ", ""])]),
    ("probe", &[(5, Always, &["«stub» \"$a\" $d", "«stub» \"$b\" \"$PWD\" \"$n\"", "«call»"]), (1, Always, &["s \"$a\""])]),
    (";", &[(12, Always, &["; ", "\n", ";"]), (1, Always, &[" # «call»\n", " #\\\n", "\n\n", " ;\n", " # it's\n"])]),
    ("list", &[(3, Always, &["«statement»"]), (2, Always, &["«statement»«;»«list»"])]),
    ("body", &[(1, Always, &["«list»", "«probe»; «list»", "«change»; «jump»; «change»", "«list»; «jump»; «probe»"])]),
    ("jump", &[(1, Always, &["p && break", "p || continue", "break", "continue", "p && break 2", "p || continue 2"])]),
    ("statement", &[
        (16, Always, &["«pipeline»"]),
        (8, Always, &["«pipeline» && «statement»", "«pipeline» || «statement»", "«pipeline» &&\n«statement»"]),
        (1, Always, &["«statement» & «pipeline»", "«change» && «call» & wait", "«call» &! «statement»"]),
    ]),
    ("pipeline", &[
        (30, Always, &["«command»"]),
        (3, Always, &["! «command»", "! «command»", "! «command»", "time «command»", "time -p «command»"]),
        (2, Always, &["«command» | «command»", "«call» | «command»", "«command» |& «call»"]),
    ]),
    ("command", &[
        (20, Always, &["«call»"]),
        (26, Always, &["«change»"]),
        (12, Always, &["«compound»"]),
        (3, Always, &["«compound» «redirect»", "«change» «redirect»", "«redirect» «call»", "«redirect»"]),
        (6, Writing, &["«call» «write»", "«call» «write» «redirect»", "«compound» «write»", "«write»"]),
        (2, Always, &["«assignment» s «words»", "«assignment» «assignment» s", "«wrapped»"]),
        (1, Always, &["{ «stub» «document»}", "«word» «words»", "$e «call»", "«test»"]),
    ]),
    ("compound", &[
        (5, Always, &["{ «list»; }", "{ «list»\n}", "( «list» )", "(«call»)"]),
        (4, Always, &[
            "if «list»; then «list»; fi", "if «statement»; then «list»; else «list»; fi",
            "if «call»\nthen «change»\nelif «statement»; then «list»; fi",
        ]),
        (2, Always, &[
            "case «word» in «word») «list»;; *) «list»;; esac", "case x in (x|y) «list» ;; esac",
            "case x in x) «change»;& y) «probe»;; esac", "case x in x) «change»;;& *) «probe»;; esac",
        ]),
        (4, Always, &["for «name» in «words»; do «body»; done", "for d in «below» «below»; do «body»; done"]),
        // `w` succeeds only a few times in a shell.
        (3, Intact, &[
            "while w; do «body»; done", "until ! w; do «body»; done", "while «change»; w; do «body»; done",
            "for ((n=0; n<2; n++)); do w || break; «body»; done", "while read -r «name»; do «body»; done <<<«word»",
            "q | while IFS= read -r «name»; do «body»; done", "for a; do «body»; done",
        ]),
    ]),
    ("test", &[(1, Always, &["[[ «word» == «word» ]]", "[[ -f «word» ]]", "[ -n «word» ]", "[[ $n -gt 1 ]]", "true", "false"])]),
    ("call", &[(1, Always, &["«stub» «words»"])]),
    ("stub", &[(30, Always, &["p", "ls", "ls"]), (1, Always, &["'p'", "\\p", "l\"s\"", "{p,x}", "{p}", "p$e"])]),
    ("wrapped", &[
        (6, Always, &["«wrapper» s «words»", "«wrapper» «wrapper» s «words»"]),
        (5, Always, &["bash -c «quoted»", "sh -c «quoted»", "«wrapper» sh -c «quoted» x «word»", "«assignment» sh -c «quoted»"]),
        (1, Always, &["zsh -c «quoted»", "env·-i·PATH=\"$PATH\"·HOME=\"$HOME\"·s «words»", "command «change»", "builtin «change»"]),
        (3, Always, &[
            "«find» -exec s «word» {} \\;", "«find» -exec s {} +", "«find» -execdir s x{} ';'", "«find» | xargs s «word»",
            "«find» -print0 | xargs -0 s", "«find» | xargs -I{} s {} x{} «word»", "q | xargs -I 1 s «word»", "s $(«find»)",
            "for a in $(«find»); do «probe»; done",
        ]),
    ]),
    ("wrapper", &[(1, Always, &["env", "env «assignment»", "env -u «name»", "env -C «below»", "timeout 60", "nice", "command"])]),
    ("find", &[(1, Always, &["find d -name 'f*'", "find . -name '*.md'", "find . -name 'w*'", "find e -type f"])]),
    ("redirect", &[
        (4, Always, &[">/dev/null·", "2>&1·", "2>/dev/null·", ">&2·", "&>/dev/null·", "<f", "<missing", "3<f", "< «word»"]),
        (1, Always, &["<<<«word»", "<&-", "< <(«call»)", "12<f", "<1-2"]),
        (5, Writing, &["«write»"]),
    ]),
    ("write", &[
        (6, Always, &[">«target»", "> «target»", ">>«target»", "2>«target»"]),
        (2, Always, &[">|«target»", "&>«target»", "&>>«target»", ">&«target»", "<>«target»", "3>«target»", ">!«target»", "> >(«call»)"]),
    ]),
    ("target", &[
        (8, Always, &["new", "f", "d/new", "link/new", "alias", "dangling", "'with·space'", "~/new", "\"$PWD\"/new", "missing/new"]),
        (3, Always, &["./$d/new", "\"./$d.new\"", "*.md", "n*", "{new,f}", "new$n", "new$((n+1))", "\"$(pwd)/.\"new", "1", "-"]),
        (1, Climbing, &["../new", "link/../new"]),
    ]),
    ("document", &[(1, Always, &[
        "<<E\n«lines»\nE\n", "<<'E'\n«lines»\nE\n", "<<-E\n\t«lines»\n\tE\n", "<<\\E\n«lines»\nE\n", "<<E\"\"\n«lines»\nE\n",
    ])]),
    ("lines", &[(4, Always, &["«inside»«inside»", "«call»", "«text»"]), (2, Always, &["«lines»\n«lines»", "x\\\nE", "E\\\n", " E", "«lines»\\"])]),
];

#[rustfmt::skip]
const STATE: Rules = &[
    ("change", &[
        (10, Always, &["«assignment»"]),
        (12, Always, &["cd «folder»"]),
        (2, Always, &["cd", "cd -", "cd -- «folder»", "pushd «folder»", "popd", "cd -P «folder»", "cd -- -", "HOME=$PWD/d·"]),
        (3, Always, &["export «assignment»", "export «name»", "unset «name»", "export «assignment» «assignment»"]),
        (2, Always, &["read «name»", "read -r a b <f", "IFS= read -r «name» <f", "«assignment» read «name» <f"]),
        (3, Always, &["«assignment» «assignment»", "«assignment» :", "«assignment» true", "«assignment» $e", "d=«below»"]),
        (2, Always, &["n=$((«sum»))", "((n++))", "((«name» = «sum»))", "«name»=(«words»)", "«name»+=«value»", ": $((«sum»))"]),
        (1, Always, &["exit", "exit 1", "set -e", "set -u", "shift", "wait", "return", "noglob cd d", "[[ x =~ x ]]"]),
    ]),
    ("assignment", &[(1, Always, &["«name»=«value»"])]),
    ("name", &[(1, Always, &["a", "a", "b", "E"])]),
    ("value", &[(4, Always, &["«text»", "«word»"]), (1, Always, &["", "''", "'·'", "'x·y'", "'*'", "-1", "«word»:«word»", "'cd·d'"])]),
    ("folder", &[
        (8, Always, &["«below»"]),
        (3, Always, &["$d", "\"$d\"", "~", "~/d", "\"$HOME\"", "\"$PWD\"/d", "l*k", "''"]),
        (5, Climbing, &["..", "..", "../d", "../e", "link/..", "link/../e", "link/../d", "missing/..", "f/..", "d/../link", "away/.."]),
    ]),
    ("below", &[(1, Always, &["d", "d", "e", "d/e", "link", "link/", "./d/", "away", "missing", "f", ".", "dangling"])]),
];

#[rustfmt::skip]
const WORDS: Rules = &[
    ("words", &[(4, Always, &["«word»"]), (3, Always, &["«word» «words»"]), (1, Always, &["«word» \\\n«words»", "«word»\t«word»"])]),
    ("word", &[(5, Always, &["«part»"]), (3, Always, &["«part»«part»"]), (1, Always, &["«part»«part»«word»"])]),
    ("part", &[
        (10, Always, &["«text»"]),
        (5, Always, &["\"«inside»\"", "\"«inside»«inside»\"", "'«inside»'", "''", "\"\""]),
        (2, Always, &["\\·", "\\*", "\\\\", "\\'", "\\\"", "\\$", "\\~", "\\\n", "\\x", "$'x\\ty'", "$'\\x41\\''", "$'\\101\\\\'", "$'\\n'"]),
        (8, Always, &["«expansion»"]),
        (3, Always, &["~", "~/", "~/d", "~+", "a=~", "a=", ":~", ":", "=", "=s", "--x=~"]),
        (3, Always, &["{«part»,«part»}", "{x,y}", "{1..3}", "{1..«part»}", "{a..c}", "{x}", "{}", "{,x}", "{x,{d,e}}", "@{1}"]),
        (5, Always, &["«glob»"]),
        (1, Reading, &["<(«call»)", "$", "#", "!", "^", "%", "]", "[", "+", ","]),
        (1, Climbing, &["../", "link/../"]),
    ]),
    ("text", &[(1, Always, &["x", "y", "f", "d", "d/", "e", "link/", "-l", "-", "1", "2", "07", ".md", "é", "h", "A"])]),
    ("glob", &[(1, Always, &[
        "*", "*", "*.md", "*/", "d/*", "*/f", "*/*", "?", "[a-f]", "[!d]", "[^d]*", "[«part»]", ".h*", "**", "d//*", "*//f", "w*",
        "[[:upper:]]*", "*/.", "*/dangling", "l*/", "no*", "\\[*",
    ])]),
    ("inside", &[
        (4, Always, &["«text»"]),
        (3, Always, &[" ", "*", "~", "{x,y}", "\\\\", "\\$a", "\\\"", "\\x", "\\\n", "\n", "'", "#", "$", "!", ";", ":", "[1]"]),
        (6, Always, &["«expansion»"]),
    ]),
    ("expansion", &[
        (20, Always, &["$a", "$b", "${a}", "${b}", "${e}", "$e", "$n", "${n}", "$d", "$E", "$HOME", "$PWD"]),
        (4, Always, &[
            "${a:-«part»}", "${e:-«word»}", "${e-x}", "${a:+«part»}", "${#a}", "${a%.md}", "${a##*/}", "${a/x/y}", "${e:?}",
            "${n:0:1}", "${n:1:-2}", "${a[@]}", "${a[0]}", "${a^^}", "${e:-*(e:p:)}", "$?", "$#", "$@", "$*", "$1",
            "${PIPESTATUS[0]}", "$pipestatus",
        ]),
        (2, Always, &["$((«sum»))"]),
        (3, Always, &[
            "$(«list»)", "$(«call»)", "`«call»`", "$(q)", "$(pwd)", "$(pwd «redirect»)", "$(cat «document»)", "$(cat <<<«word»)",
            "$(wc -l <f)", "$(«assignment» pwd)",
        ]),
    ]),
    ("sum", &[
        (5, Always, &["1", "2", "0", "n", "$n"]),
        (4, Always, &["«sum»+«sum»", "«sum» - «sum»", "«sum»*«sum»", "«sum»/«sum»", "«sum»%«sum»", "(«sum»)", "-«sum»", "«sum»<«sum»"]),
        (1, Always, &["a", "$a", "08", "n++", "«sum» «sum»", "«sum»?1:2", "2**-1", ""]),
    ]),
];
