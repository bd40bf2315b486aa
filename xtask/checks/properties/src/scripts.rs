//! Laws of the `sed` and `awk` scripts that a command line holds.

use programs::{Access, Arg, CodeSource, ProgramEffect, describe};

/// Whatever comes before it, a `sed` command on a line of its own that writes or runs something is noticed.
pub fn sed_cannot_hide_a_last_line(script: &str) {
    // A final backslash makes the next line text.
    if script.ends_with('\\') {
        return;
    }
    for line in ["w marker", "s/a/b/w marker", "e"] {
        assert!(is_noticed("sed", &format!("{script}\n{line}")), "{script:?} hides {line:?}");
    }
}

/// Whatever comes before it, an `awk` rule on a line of its own that writes or runs something is noticed.
pub fn awk_cannot_hide_a_last_line(program: &str) {
    for line in ["{ print > \"marker\" }", "{ system(x) }", "{ print | x }", "{ getline < x }"] {
        assert!(is_noticed("awk", &format!("{program}\n{line}")), "{program:?} hides {line:?}");
    }
}

/// Two `sed` scripts that do nothing outside still do nothing when the second follows a blank line.
pub fn harmless_sed_scripts_compose(first: &str, second: &str) {
    if is_harmless("sed", first) && is_harmless("sed", second) {
        assert!(is_harmless("sed", &format!("{first}\n\n{second}")) || first.ends_with('\\'), "{first:?} {second:?}");
    }
}

/// Two `awk` programs that do nothing outside still do nothing together.
pub fn harmless_awk_programs_compose(first: &str, second: &str) {
    if is_harmless("awk", first) && is_harmless("awk", second) {
        assert!(is_harmless("awk", &format!("{first}\n{second}")), "{first:?} {second:?}");
    }
}

fn is_harmless(program: &str, script: &str) -> bool {
    describe(&[program, "--", script].map(Arg::from)).effects.is_empty()
}

fn is_noticed(program: &str, script: &str) -> bool {
    describe(&[program, "--", script].map(Arg::from)).effects.iter().any(|effect| match effect {
        ProgramEffect::Path(Access::Write, path) => path.text() == Some("marker"),
        other => *other == ProgramEffect::Run(CodeSource::Inline),
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    const SED: &[&str] = &[
        "p", ";", "\n", "1", "/a/", "s/a/b/", "s", "/", "[", "]", "\\", "a", "i\\\n", "#", ":a", "b", "{", "}", " ",
        "é",
    ];
    const AWK: &[&str] = &[
        "{print}", "{", "}", "(", ")", "x", "1", "/", "/a/", "\"", "\"a\"", "\\", "#", "\n", ";", " ", ">", "print ",
        "é",
    ];

    fn made_of(pieces: &'static [&str]) -> impl Strategy<Value = String> {
        prop::collection::vec(prop::sample::select(pieces), 0..6).prop_map(|pieces| pieces.concat())
    }

    proptest! {
        #![proptest_config(crate::config())]

        #[test]
        fn sed_cannot_hide_a_last_line(script in made_of(SED)) {
            super::sed_cannot_hide_a_last_line(&script);
        }

        #[test]
        fn awk_cannot_hide_a_last_line(program in made_of(AWK)) {
            super::awk_cannot_hide_a_last_line(&program);
        }

        #[test]
        fn harmless_sed_scripts_compose(first in made_of(SED), second in made_of(SED)) {
            super::harmless_sed_scripts_compose(&first, &second);
        }

        #[test]
        fn harmless_awk_programs_compose(first in made_of(AWK), second in made_of(AWK)) {
            super::harmless_awk_programs_compose(&first, &second);
        }
    }
}
