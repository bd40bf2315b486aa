//! The oracle of the shells objects to a wrong analysis, and to no right one.

use oracles::shells::{Bench, Script, Shell, Verdict, Way};

fn script(text: &str) -> Script {
    Script { text: text.to_owned(), statuses: 0, writes: true }
}

#[test]
fn it_objects_to_the_analysis_of_another_script() -> anyhow::Result<()> {
    let mut bench = Bench::new(&[Shell::Bash])?;
    for (run, analysed) in [
        ("p a; p b", "p a"),
        ("p a \"$(p b)\"", "p a '$(p b)'"),
        ("p a & p b", "p b"),
        ("p a b", "p 'a b'"),
        ("p a b", "p \"$(q)\""),
        ("p -1", "p $?"),
        ("p a", "p \"b$(q)\""),
        ("cd d; p", "p"),
        ("a=x s", "s"),
        ("unset E; s", "s"),
        ("p >new", "p"),
        ("p >alias", "p >f"),
    ] {
        for (way, (text, must_object)) in
            [Way::Eval, Way::Argument].into_iter().flat_map(|way| [(way, (analysed, true)), (way, (run, false))])
        {
            let analysis = bench.analyse(text, Shell::Bash).expect("it parses");
            let verdict = bench.check(&script(run), &analysis, Shell::Bash, way)?;
            assert_eq!(matches!(verdict, Verdict::Disagreed(_)), must_object, "{run:?} as {text:?}: {verdict:?}");
        }
    }
    Ok(())
}

#[test]
fn it_objects_to_a_canonical_form_that_runs_differently() -> anyhow::Result<()> {
    let mut bench = Bench::new(&[Shell::Bash])?;
    for (text, spelling, must_object) in
        [("p \"a\"", "p a", false), ("p '*'", "p *", true), ("p; p", "p", true), ("p '>new'", "p >new", true)]
    {
        let verdict = bench.check_alike(&script(text), spelling, Shell::Bash)?;
        assert_eq!(matches!(verdict, Verdict::Disagreed(_)), must_object, "{text:?} as {spelling:?}: {verdict:?}");
    }
    Ok(())
}
