//! Laws of the shell parser.

mod spans;

use shellwords::{CommandKind, ErrorKind, List, parse};

/// Every span is a slice of the input inside its parent's, and a word's parts are in order.
pub fn spans_nest(input: &str) {
    match parse(input) {
        Ok(list) => spans::Within::all_of(input).list(&list),
        Err(error) => assert!(input.get(error.span.range()).is_some(), "{error:?}"),
    }
}

/// A line continuation, put before the byte at `at`, changes nothing in the tree but spans.
pub fn continuations_are_invisible(input: &str, at: usize) {
    // A continuation is text in single quotes, comments and quoted documents, or after a backslash.
    // Between the parentheses that close `((`, bash does not remove it either.
    if input.contains(['\'', '#', '\\']) || input.contains("<<") || input.contains("((") {
        return;
    }
    let (before, after) = input.split_at(input.floor_char_boundary(at));
    let continued = format!("{before}\\\n{after}");
    let parsed = [input, &continued].map(parse);
    // The allowance for second readings is counted in bytes.
    if parsed.iter().any(|tree| matches!(tree, Err(error) if error.kind == ErrorKind::TooAmbiguous)) {
        return;
    }
    let [plain, continued] = parsed.map(|tree| tree.ok().as_ref().map(shape));
    // A continuation may make text opaque, which claims nothing about it.
    if !continued.as_ref().is_some_and(|shape| shape.contains("Opaque(")) {
        assert_eq!(plain, continued, "{before:?} {after:?}");
    }
}

/// A script means the same inside a group as it does alone.
pub fn grouping_keeps_the_tree(input: &str) {
    let Ok(alone) = parse(input) else { return };
    // The end of the input closes a document and follows a backslash as no line does.
    if alone.statements.is_empty() || shape(&alone).contains("EndOfInput") || input.ends_with('\\') {
        return;
    }
    let grouped = format!("{{ {input}\n}}");
    let list = match parse(&grouped) {
        Ok(list) => list,
        Err(error) => return assert_eq!(error.kind, ErrorKind::TooDeep, "{grouped:?}"),
    };
    let CommandKind::Group(inner) = &list.statements[0].first.commands[0].kind else {
        panic!("{grouped:?} is no group");
    };
    assert_eq!(shape(&alone), shape(inner), "{input:?}");
}

/// The tree as text, without the numbers that its spans are made of.
fn shape(list: &List<'_>) -> String {
    let is_range = |c: char| c.is_ascii_digit() || c == '.';
    format!("{list:?}").split("span: ").map(|piece| piece.trim_start_matches(is_range)).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::select;

    /// Constructs, with `§` where a script goes.
    const FORMS: &[&str] = &[
        "§; §",
        "§ && §",
        "§ |& §",
        "! §\n§",
        "( § ) 2>&1",
        "{ §; } {fd}>>x",
        "if §; then §; else a; fi",
        "while §; do §; done",
        "for x in a $(§); do §; done",
        "for ((;;)) do §; done",
        "case a in b|c) §;& *) §;; esac",
        "f() { §; }",
        "[[ ! -f $(§) && ( a == @(b|$(§)) ) ]]",
        "a \"b $(§) ${c:-$(§)}\" <(§)",
        "a `§` $((1 + $(§)))",
        "a[$(§)]+=(b [c]=$(§))",
        "a <<-E\n\tb\\\n$(§)\n\tE\n§",
    ];

    fn script() -> impl Strategy<Value = String> {
        let simple = r#"(x=é )?(a|export)( (b=c|\$d|\$\{e[/#%:]f\}|"g h"|'i'|\\j|>k|<<<l)){0,3}"#;
        let whole = simple.prop_recursive(3, 8, 2, |inner| {
            (select(FORMS), inner.clone(), inner)
                .prop_map(|(form, a, b)| form.replacen('§', &a, 1).replacen('§', &b, 1))
        });
        (whole, 0..120_usize, "([ -~\n]{1,2})?").prop_map(|(mut script, at, noise)| {
            script.insert_str(script.floor_char_boundary(at), &noise);
            script
        })
    }

    proptest! {
        #![proptest_config(crate::config())]

        #[test]
        fn spans_nest(input in script()) {
            super::spans_nest(&input);
        }

        #[test]
        fn continuations_are_invisible(input in script(), at: usize) {
            super::continuations_are_invisible(&input, at % input.len());
        }

        #[test]
        fn grouping_keeps_the_tree(input in script()) {
            super::grouping_keeps_the_tree(&input);
        }
    }
}
