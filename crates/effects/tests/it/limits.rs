//! Budgets end an analysis that would take too long.

use effects::ExceededLimit;

use crate::scratch::Scratch;

#[test]
fn budgets() {
    let scratch = Scratch::new();
    let nested = |open: &str, close: &str, depth| [open.repeat(depth), "true".to_owned(), close.repeat(depth)].concat();
    for (command, expected) in [
        (nested("for a in 1 2 3 4; do ", "; done", 12), Some(ExceededLimit::Commands)),
        (format!("echo {}", "{a,b}".repeat(40)), Some(ExceededLimit::Expansion)),
        (format!("a=x; {}", "a=$a$a; ".repeat(40)), Some(ExceededLimit::Expansion)),
        (nested("nice ", "", 200), Some(ExceededLimit::Depth)),
        ((0..300).map(|n| format!("a{n}=1")).collect::<Vec<_>>().join("; "), Some(ExceededLimit::Variables)),
        ("true; ".repeat(50_001), Some(ExceededLimit::Commands)),
        ("true; ".repeat(50_000), None),
        (nested("( ", " )", 60), None),
        ("cd missing || a=1; ".repeat(100), None),
    ] {
        assert_eq!(scratch.analyse(&command).exhausted, expected, "{command:.60}");
    }
}

#[test]
fn too_many_commands_are_refused_before_any_is_walked() {
    let analysis = Scratch::new().analyse(&"ls;".repeat(330_000));
    assert_eq!((analysis.exhausted, analysis.steps.len()), (Some(ExceededLimit::Commands), 0));
}
