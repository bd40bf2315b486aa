//! The visitor.

use shellwords::{Node, PartKind, parse};

#[test]
fn a_command_is_found_wherever_it_stands() {
    for text in [
        "a; x & b | x && (x) || { x; }",
        "if x; then x; elif x; then x; else x; fi",
        "while x; do x; done; until x; do x; done",
        "for i in $(x); do x; done; select i in `x`; do x; done",
        "for (( $(x); $(x); $(x) )); do x; done",
        "case $(x) in $(x)) x;; b) x;; esac",
        "[[ ! ( $(x) || -f $(x) ) && $(x) == @(a|$(x)) ]]",
        "(( $(x) )); a $(( $(x) )) <(x) >(x) \"$(x)\" $\"$(x)\"",
        "f() { x; } > $(x); coproc c { x; }",
        "a[$(x)]=$(x); b=([$(x)]=$(x)); declare c=($(x))",
        "a ${b[$(x)]:-$(x)} ${b/$(x)/$(x)} ${b:$(x):$(x)} ${b#$(x)}",
        "a <<< $(x) <<END\n$(x)\nEND",
    ] {
        let list = parse(text).unwrap();
        let programs = list.simple_commands().into_iter().filter_map(|command| command.words.first()?.plain());
        assert_eq!(programs.filter(|&name| name == "x").count(), text.matches('x').count(), "{text}");
    }
    assert_eq!(parse("a '$(x)' <<'END'\n$(x)\nEND").unwrap().simple_commands().len(), 1);
}

#[test]
fn each_node_comes_before_those_inside_it() {
    let (text, mut met) = ("A=$b c >d", Vec::new());
    parse(text).unwrap().visit(|node| {
        let span = match node {
            Node::Command(command) => command.span,
            Node::Assignment(assignment) => assignment.span,
            Node::Redirect(redirect) => redirect.span,
            Node::Word(word) => word.span,
            Node::Part(part) if matches!(part.kind, PartKind::Parameter(_)) => part.span,
            _ => return,
        };
        met.push(&text[span.range()]);
    });
    assert_eq!(met, [text, "A=$b", "$b", "$b", "c", ">d", "d"]);
}
