//! Laws of subjects: their text, and how they match.

use std::path::Path;

use programs::Arg;
use shellwords::{CommandKind, List, Word};
use subjects::{
    Candidate, CommandPattern, Environment, Invocation, Ladder, Literal, MatchCertainty, PatternTail, ProgramFacts,
    ProgramFile, Subject,
};

/// The canonical form of a canonical form is itself.
pub fn canonical_form_is_idempotent(text: &str) {
    if let Ok(literal) = text.parse::<Literal>() {
        assert_eq!(literal.as_str().parse().as_ref(), Ok(&literal), "from {text:?}");
    }
}

/// The canonical form has the same commands, operators and words, so two that differ in those never share it.
pub fn canonical_form_keeps_the_commands(text: &str) {
    if let Ok(literal) = text.parse::<Literal>() {
        let outline_of = |text: &str| shellwords::parse(text).map(|tree| outline(&tree, text));
        assert_eq!(outline_of(literal.as_str()), outline_of(text), "{text:?} became {literal:?}");
    }
}

/// What was read displays as text that reads the same.
pub fn subject_round_trips(text: &str) {
    if let Ok(subject) = text.parse::<Subject>() {
        assert_eq!(subject.to_string().parse().as_ref(), Ok(&subject), "from {text:?}");
    }
}

/// A pattern of any words and variable survives being written, so that no word can pose as syntax.
pub fn pattern_round_trips(words: &[&str], value: Option<&str>, is_cleared: bool, tail: PatternTail) {
    let mut environment = Environment::default();
    if is_cleared {
        environment.clear();
    }
    if let Some(value) = value {
        environment.set("A", Some(Arg::exact(value)));
    }
    if let Ok(pattern) = CommandPattern::new(environment, words.iter().copied(), tail) {
        assert_eq!(pattern.to_string().parse(), Ok(Subject::Command(pattern)));
    }
}

/// Each rung of a command's ladder covers it, stores no secret, and as a deny rule would bite.
pub fn rungs_cover_their_command(words: &[&str]) {
    let (command, exists) = (invocation(words), |path: &Path| Some(path.to_owned()));
    let meaning = command.meaning();
    let seen = command.words().iter().enumerate().filter(|(index, _)| !meaning.form.seen_through.contains(index));
    let seen: Vec<_> = seen.map(|(_, word)| word).collect();
    for rung in Ladder::new(&command, Path::new("/home/dev"), &exists).rungs() {
        let as_written = rung.covers(command.environment(), command.words(), &exists);
        let pinned = as_written.or_else(|| rung.covers(command.environment(), seen.iter().copied(), &exists));
        assert!(pinned.is_some(), "{rung} does not cover {words:?}");
        assert!(!command.holds_secret() || *rung.tail() != PatternTail::Exact, "{rung} stores a secret");
        if *rung.tail() == PatternTail::Exact {
            assert_eq!(restricts(rung, words), Some(MatchCertainty::Certain), "{rung} does not restrict itself");
        }
    }
}

/// A rule matches two spellings of one command alike.
pub fn respelling_changes_no_match(rule: &CommandPattern, one: &[&str], other: &[&str]) {
    assert_eq!(restricts(rule, one), restricts(rule, other), "{rule} on {one:?} and {other:?}");
}

/// Every path to a program names a file of its own.
pub(crate) struct OwnFiles;

impl ProgramFacts for OwnFiles {
    fn identify(&self, path: &str) -> Option<ProgramFile> {
        Some(ProgramFile::At(Path::new("/project").join(path).to_str()?.to_owned()))
    }
}

fn invocation<'a>(words: &[&'a str]) -> Invocation<'a> {
    Invocation::new(Environment::default(), words.iter().copied().map(Arg::exact).collect(), &OwnFiles)
}

fn restricts(rule: &CommandPattern, words: &[&str]) -> Option<MatchCertainty> {
    let command = invocation(words);
    rule.restricts(Candidate::new(&command, &command.meaning(), Some("/project")))
}

/// The tree without its layout and style of quotes.
fn outline(list: &List<'_>, source: &str) -> Vec<String> {
    let value = |word: &Word<'_>| match word.assignment() {
        Some(_) => shellwords::tokenize(&source[word.span.range()]).ok()?.pop().map(|it| it.value.into_owned()),
        None => word.literal().map(Into::into),
    };
    let mut items = Vec::new();
    for statement in &list.statements {
        let connectors: Vec<_> = statement.rest.iter().map(|(connector, _)| connector).collect();
        items.push(format!("{connectors:?} {}", statement.background));
        for pipeline in statement.pipelines() {
            items.push(format!("{} {:?}", pipeline.negated, pipeline.time));
            for command in &pipeline.commands {
                let descriptors: Vec<_> = command.redirects.iter().map(|redirect| &redirect.fd).collect();
                items.push(format!("{descriptors:?} {}", command.pipes_stderr));
                if let CommandKind::Simple(simple) = &command.kind {
                    items.extend(simple.assignments.iter().map(|assignment| format!("{}=", assignment.name)));
                    items.extend(simple.words.iter().map(|it| value(it).unwrap_or(source[it.span.range()].to_owned())));
                } else {
                    items.push(source[command.span.range()].to_owned());
                }
            }
        }
    }
    items
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::sample::select;
    use subjects::PatternTail;

    /// Pieces that mean something to a shell or to a subject. A `·` is a space.
    const FRAGMENTS: &str = "· · · · · a b ls env sh -c -i -u A= A=b :* :under=/a : * ? [ ] ~ ~/ / . $HOME $x 'a·b' '' \
        \"a\" ':*' \\ \\· ' \" # ; && | & > 2>&1 >&2 <<E \nE\n \n \\\n \r ! = { } , ( ) time export edit tool: mcp__ Bash é";
    const WORDS: &str = "git git rm sudo curl novel sh env push add -C -rf -f -c -m -i -- --token --token=x --force \
        --x=y x x ./x /a/b/c .. + A=b";

    fn text() -> impl Strategy<Value = String> {
        vec(select(FRAGMENTS.split(' ').collect::<Vec<_>>()), 0..9).prop_map(|all| all.concat().replace('·', " "))
    }

    fn word() -> impl Strategy<Value = String> {
        prop_oneof![select(FRAGMENTS.split(' ').collect::<Vec<_>>()).prop_map(String::from), text()]
    }

    /// One way to write each of `options` that is chosen, and `operands`, in any order.
    fn spelling(
        programs: &'static [&'static str],
        options: Vec<&'static str>,
        operands: &'static str,
    ) -> impl Strategy<Value = String> {
        let spelled: Vec<_> = options.into_iter().map(|it| select(it.split('|').collect::<Vec<_>>())).collect();
        let items = spelled.prop_map(move |items| [items, vec![operands]].concat()).prop_shuffle();
        (select(programs), items, any::<bool>()).prop_map(|(program, items, is_clustered)| {
            let is_short = |item: &&str| is_clustered && item.len() == 2 && item.starts_with('-');
            let (short, rest): (Vec<_>, Vec<_>) = items.into_iter().partition(is_short);
            let cluster = short.concat().replace('-', "");
            format!("{program} {} {}{cluster}", rest.join(" "), if cluster.is_empty() { "" } else { "-" })
        })
    }

    /// A rule and two spellings of a command, each with some of one program's options.
    fn respelled() -> impl Strategy<Value = (String, String, String)> {
        let families: Vec<(&[&str], &[&str], &str)> = vec![
            (&["rm", "/bin/rm", "./rm"], &["-r|-R|--recursive", "-f|--force", "-v|--verbose"], "a b"),
            (&["git push", "git -C x push", "/bin/git --no-pager push"], &["-f|--force", "-u|--set-upstream"], "o m"),
            (&["git commit", "git -P commit"], &["-a|--all", "-m x|-mx|--message=x|--message x", "--amend"], "a"),
            (&["novel", "./novel"], &["-a", "-b", "-c"], ""),
        ];
        select(families).prop_flat_map(|(programs, options, operands)| {
            let some = || proptest::sample::subsequence(options, 0..=options.len());
            (some(), some(), select(vec!["", operands]), select(vec!["", " :*"])).prop_flat_map(
                move |(ruled, given, pinned, tail)| {
                    let rule = spelling(&programs[..1], ruled, pinned).prop_map(move |rule| rule + tail);
                    (rule, spelling(programs, given.clone(), operands), spelling(programs, given, operands))
                },
            )
        })
    }

    proptest! {
        #![proptest_config(crate::config())]

        #[test]
        fn canonical_form_is_idempotent_and_faithful(texts in vec(text(), 16)) {
            for text in texts {
                super::canonical_form_is_idempotent(&text);
                super::canonical_form_keeps_the_commands(&text);
            }
        }

        #[test]
        fn subject_round_trips(texts in vec(text(), 16)) {
            for text in texts {
                super::subject_round_trips(&text);
            }
        }

        #[test]
        fn pattern_round_trips(
            words in vec(word(), 1..4),
            value in proptest::option::of(word()),
            is_cleared: bool,
            tail in prop_oneof![
                select(vec![PatternTail::Exact, PatternTail::Any]),
                (word(), any::<bool>()).prop_map(|(name, more)| PatternTail::Under { boundary: format!("/{name}"), more }),
            ],
        ) {
            let words: Vec<_> = words.iter().map(String::as_str).collect();
            super::pattern_round_trips(&words, value.as_deref(), is_cleared, tail);
        }

        #[test]
        fn rungs_cover_their_command(words in vec(select(WORDS.split(' ').collect::<Vec<_>>()), 0..6)) {
            super::rungs_cover_their_command(&words);
        }

        #[test]
        fn respelling_changes_no_match((rule, one, other) in respelled()) {
            let [one, other] = [&one, &other].map(|text| text.split_whitespace().collect::<Vec<_>>());
            super::respelling_changes_no_match(&rule.parse()?, &one, &other);
        }
    }
}
