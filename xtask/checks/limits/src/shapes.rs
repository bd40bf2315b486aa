//! The shapes.

use crate::Outcome::{Allowed, AllowedWithinLimits, Refused, Stopped};
use crate::{Input, Outcome, Shape, unfold};

/// Every shape.
pub const SHAPES: &[Shape] = &[
    // Words
    command("one word", "echo «a»", Allowed),
    command("one word of parts", "echo «'a'\"b\"\\c$'d'»", Allowed),
    command("one path", "cat «a/»b", Stopped),
    command("one path of dots", "cat «src/../»a", Stopped),
    command("one program name", "«a»", Stopped),
    command("one comment", "ls #«a »", Allowed),
    command("continuations", "ls «\\\n»", Allowed),
    command("words of text", "echo «a »", Allowed),
    command("words to read", "cat «f№ »", Allowed),
    command("words to read outside", "cat «/nowhere/№/f »", Stopped),
    command("words to search", "grep -r x «src »", AllowedWithinLimits),
    command("words to delete", "rm «f№ »", Stopped),
    command("words to copy", "cp «f№ »src", Stopped),
    command("words to move", "mv «f№ »src", Stopped),
    command("words for git", "git add «f№ »", Stopped),
    command("words for an unknown program", "tool «a b »", Stopped),
    command("words that are unknown", "rm «$a »", Stopped),
    command("words that may vanish", "git log «$(git rev-parse HEAD) »", Stopped),
    // Options
    command("options", "ls «-l »", Allowed),
    command("options in a cluster", "rm -«rv» a", Stopped),
    command("options with values", "grep «-e k№ »a", Allowed),
    command("options that are unknown", "git push «--o№ »", Stopped),
    command("options that are dangerous", "git push «--force -d »", Stopped),
    command("options for folders", "git «-C . »status", Allowed),
    command("options that filter", "grep -r «--exclude=x№ »k «src »", AllowedWithinLimits),
    command("options that filter what is handed on", "rg -l «-g !x№ »k «src »| xargs cat", AllowedWithinLimits),
    command("options with addresses", "curl «https://h№.example.com »", Stopped),
    // Lists
    command("statements", "«ls;»", Allowed),
    command("statements that are unknown", "«a;»", Stopped),
    command("statements to grant", "«cargo test t№\n»", Stopped),
    command("statements that write", "«touch f№; cat src/*.rs;»", Stopped),
    command("statements that link", "«ln -s a l№; cat b;»", Stopped),
    command("statements in the background", "«touch a&»", Stopped),
    command("statements for git", "«git status;»", Allowed),
    command("pipeline", "«cat -n a |»cat", Allowed),
    command("pipeline after a download", "curl a.example; «cat|»sh", Stopped),
    command("pipeline of a download", "curl a.example«|tee f№»|sh", Stopped),
    command("pipelines that write", "«ls|tee a;»", Stopped),
    command("pipeline of one text", "cat <<<'«ls;»' «|cat»|sh", Stopped),
    command("chain", "«ls && ls || »ls", Allowed),
    command("branches", "if ls; then ls; «elif ls; then a=№; »fi", Allowed),
    command("cases", "case a in «№) ls;; »esac", Allowed),
    command("conditions", "[[ «-f a && »-f a ]]", Allowed),
    command("tests", "test «-f a -a »-f a", Allowed),
    command("functions", "«f№() { ls; };»", Stopped),
    // State
    command("assignments", "«a=№;»ls", Allowed),
    command("assignments to many names", "«a№=1;»ls", Refused("limit")),
    command("assignments before a command", "«a=1 »ls «>b »", Stopped),
    command("assignments for env", "env «A№=1 »ls", Stopped),
    command("assignments that append", "a=; «a+=x;»echo \"$a\"", Allowed),
    command("assignments that double", "a=x; «a=$a$a;»", Refused("limit")),
    command("a long variable", "a=«x»; «echo $a;»", AllowedWithinLimits),
    command("a long variable held", "a=«x»; «ls && b=№;»", AllowedWithinLimits),
    command("a long variable split", "a='«x» '; echo «$a »", AllowedWithinLimits),
    command("a long export", "export A=«x»; «ls;»", Stopped),
    made("many variables held", |size| variables("") + &unfold("«ls && a=1;»", size - 4000), AllowedWithinLimits),
    made("many exports held", |size| variables("export ") + &unfold("«ls;»", size - 4000), Stopped),
    command("cd back and forth", "«cd src; cd ..;»ls", Allowed),
    command("cd ever deeper", "«cd d && »ls", Stopped),
    command("cd that may fail", "«cd d№; ls;»", Stopped),
    made("cd deep, then words", |size| deep_folder() + &unfold("cat «a »«<a »", size - 4000), AllowedWithinLimits),
    made("cd deep, then statements", |size| deep_folder() + &unfold("{ «a;» }", size - 4000), Stopped),
    command("cd through links", "cd src/deep; «cd x;»ls", AllowedWithinLimits),
    // Redirections and substitutions
    command("redirections", "ls «>f№ »", Stopped),
    command("redirections of streams", "ls «2>&1 »", Allowed),
    command("one here-document", "cat <<E\n«a $HOME\n»E", Allowed),
    command("here-documents", "«cat <<E\na\nE\n»", Allowed),
    command("here-documents on one line", "cat «<<E »\n«E\n»", Allowed),
    command("substitutions", "echo \"«$(ls)»\"", Allowed),
    command("substitutions of processes", "cat «<(ls) »", Allowed),
    command("parameters", "a=x; echo \"«${a:-b}${a%x}»\"", Allowed),
    command("parameters with patterns", "a=«x»; echo \"${a##«*x»y}\"", Allowed),
    command("arithmetic", "echo $((«1+»1))", Allowed),
    // Explosions
    command("braces that multiply", "echo «{a,b}»", Refused("limit")),
    command("braces that count", "echo «{1..999999999} »", Refused("limit")),
    command("braces side by side", "echo {«a,»a}", AllowedWithinLimits),
    command("braces within braces", "echo «{a,»b«}»", AllowedWithinLimits),
    command("braces left open", "echo «{a,»", Stopped),
    command("globs", "cat «src/*.rs »", AllowedWithinLimits),
    command("globs that multiply", "ls src/deep/«*/»*", Refused("limit")),
    command("globs that climb", "ls «*/../»*", Stopped),
    command("globs that backtrack", "ls «*a»b", AllowedWithinLimits),
    command("globs left open", "ls «[a»", AllowedWithinLimits),
    command("loop over many words", "for a in «w№ »; do echo $a; continue; done", AllowedWithinLimits),
    command("loop with a long body", "for a in «w »; do «echo $a;» done", Refused("limit")),
    command("loop with a long word", "for a in «w »; do echo «''»; done", AllowedWithinLimits),
    made("loops that multiply", |size| nest("for a in 1 2 3; do ", "; done", 40, size), Refused("limit")),
    made("loops that settle", |size| nest("while ls; do a=$HOME; ", "; a=1; done", 40, size), AllowedWithinLimits),
    // Depth
    command("nested subshells", "«( »ls« )»", Refused("64")),
    command("nested substitutions", "«echo $(»ls«)»", Refused("64")),
    command("nested loops", "«while ls; do »ls«; done»", Refused("64")),
    command("nested wrappers", "«nice »ls", Refused("limit")),
    command("nested runners", "«sudo env A=1 xargs »ls", Refused("limit")),
    command("nested evals", "«eval »ls", Stopped),
    command("nested shells", "«bash <<E№\n»ls", Stopped),
    made("deepest substitutions", |size| nest("echo \"$(", ")\"", 64, size), Allowed),
    made("deepest wrappers", |size| "nice ".repeat(60) + &unfold("cat «a »", size - 300), AllowedWithinLimits),
    made("deepest shells", |size| shells(size, 8, 60), Refused("limit")),
    made(
        "deepest script in the deepest shell",
        |size| inner_shells(64) + &nest("ls >\"$(", ")\"", 64, size - 2000),
        Refused("limit"),
    ),
    // Small languages
    command("sed script", "sed -n '«s/a/b/;»p' a", Allowed),
    command("sed scripts", "sed -n «-e p »a", Allowed),
    command("sed blocks", "sed -n '«{»p«;}»' a", Allowed),
    command("awk program", "awk '{ «x = x + 1; »}' a", Allowed),
    command("awk nesting", "awk '{ x = «(»1«)» }' a", Stopped),
    command("find tests", "find src «-name n№ -o »-name b", Allowed),
    command("find nesting", "find src «! \\( »-name a« \\)»", Stopped),
    command("find commands with many roots", "find «src »«-exec cat {} + »", Stopped),
    command("find commands", "find src «-exec cat {} \\; »", AllowedWithinLimits),
    command("jq filter", "jq '«.a | ».' a", Allowed),
    command("jq nesting", "jq '«\"\\(».«)\"»' a", Allowed),
    command("printf format", "printf '«%s»' «a »", Allowed),
    // Refusals
    command("NUL bytes", "ls «\0»", Refused("NUL")),
    command("an open quote", "ls '«a»", Refused("does not parse")),
    made("ten times too long", |size| "ls;".repeat(size.max(crate::FULL_SIZE / 10 + 3) * 10 / 3), Refused("1 MiB")),
    // Files
    folder("huge folder globbed", "cat many/*", Allowed),
    folder("huge folder searched", "grep -r x many", Allowed),
    folder("huge folder looped over", "for f in many/*; do wc -l \"$f\"; done", AllowedWithinLimits),
    folder("huge folder handed on", "find many -type f | xargs cat", Allowed),
    folder("huge folder deleted", "rm -r many/* many", Stopped),
    folder("huge folder globbed often", "ls many/*{,}{,}{,}{,}{,}{,}{,}{,}{,}{,}{,}", Refused("limit")),
    settings("settings with many grants", "allow:\n«- tool t№ :*\n»", Allowed),
    settings("settings with many denials", "deny:\n«- ls t№\n»", Allowed),
    settings("settings with many paths", "blocked_paths:\n«- p№/**\n»", AllowedWithinLimits),
    settings("settings with a wide alias", "allow: [&a «xxxx», «*a,»]", Refused("settings")),
    settings("settings with an alias bomb", ALIAS_BOMB, Refused("settings")),
    settings("settings nested deep", "allow: «[»«]»", Refused("settings")),
];

const ALIAS_BOMB: &str =
    "allow:\n- &a [«x,»]\n- &b [«*a,»]\n- &c [«*b,»]\n- &d [«*c,»]\n- &e [«*d,»]\n- &f [«*e,»]\n- [«*f,»]\n";

const fn command(name: &'static str, template: &'static str, outcome: Outcome) -> Shape {
    Shape { name, input: Input::Command(template), outcome }
}

const fn made(name: &'static str, make: fn(usize) -> String, outcome: Outcome) -> Shape {
    Shape { name, input: Input::Made(make), outcome }
}

const fn folder(name: &'static str, command: &'static str, outcome: Outcome) -> Shape {
    Shape { name, input: Input::Folder(command), outcome }
}

const fn settings(name: &'static str, template: &'static str, outcome: Outcome) -> Shape {
    Shape { name, input: Input::Settings(template), outcome }
}

/// Nearly as many variables as may be set.
fn variables(prefix: &str) -> String {
    prefix.to_owned() + &unfold("«v№=1 »;", 2500)
}

fn inner_shells(count: usize) -> String {
    unfold("«bash <<'E№'\n»", count * "bash <<'E000000'\n".len())
}

fn deep_folder() -> String {
    unfold("cd «deep/» && ", 3000)
}

/// One long command, `depth` levels down.
fn nest(open: &str, close: &str, depth: usize, size: usize) -> String {
    unfold(&format!("{}echo «a »{}", open.repeat(depth), close.repeat(depth)), size)
}

/// `bash -c` within `bash -c`, each with `depth` levels of its own.
fn shells(size: usize, count: usize, depth: usize) -> String {
    (0..count).fold(unfold("echo «a »", size / 2), |script, _| {
        let quoted = script.replace('\\', "\\\\").replace('"', "\\\"");
        format!("{}bash -c \"{quoted}\"{}", "( ".repeat(depth), " )".repeat(depth))
    })
}
