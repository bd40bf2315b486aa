//! `test` and `[`.

use crate::Certainty;
use crate::catalog::prelude::*;

pub(super) const PROGRAMS: &[Draft] = &[program("test [", "bash 5.2").syntax(Syntax::Plain).refine(test)];

const FILE_TESTS: &str = "-b -c -d -e -f -G -g -h -k -L -N -O -p -r -S -s -u -w -x";
const FILE_COMPARISONS: &str = "-ef -nt -ot";
/// These take a variable's name, with its subscript, or in zsh an arithmetic expression.
const EVALUATING: &str = "-R -t -v";
const OTHER_OPERATORS: &str = "! ( ) = == != < > -a -eq -ge -gt -le -lt -n -ne -o -z";

/// Which word is an operator depends on the number of words and on the shell, so each pair is tried as one.
fn test(call: &mut Call<'_>) {
    let mut words = call.operands();
    if call.words[0].text() != Some("test") && words.last().is_some_and(|last| last.text() == Some("]")) {
        words.pop();
    }
    // No file name is an option. But there may be none, and then the next word takes their place.
    let is_harmless = |at: usize| {
        matches!(words[at].certainty, Certainty::Names(_))
            && words.get(at + 1).is_none_or(|next| next.is_one_of(OTHER_OPERATORS))
    };
    if let Some(many) = (0..words.len()).find(|&at| !words[at].is_single() && !is_harmless(at)) {
        return call.doubt(UnknownPart::Evaluated, words[many]);
    }
    for (at, pair) in words.windows(2).enumerate() {
        let (word, next) = (pair[0], pair[1]);
        let is_first = at == 0 || words[at - 1].is_one_of("! ( -a -o") || !words[at - 1].is_single();
        if word.is_one_of(FILE_TESTS) || (word.is_one_of("-a") && is_first) {
            call.touch(Access::List, next);
        } else if word.is_one_of(FILE_COMPARISONS) && at > 0 {
            call.touch(Access::List, words[at - 1]);
            call.touch(Access::List, next);
        } else if may_evaluate(word) && !is_inert(next) {
            call.doubt(UnknownPart::Evaluated, word);
        }
    }
}

fn may_evaluate(word: ArgValue<'_>) -> bool {
    word.is_one_of(EVALUATING)
        || (word.certainty == Certainty::Prefix && matches!(word.start().bytes().next(), None | Some(b'-')))
}

/// Whether evaluating the word could do no harm.
fn is_inert(word: ArgValue<'_>) -> bool {
    word.is_one_of(OTHER_OPERATORS) || word.is_one_of(FILE_COMPARISONS) || word.is_one_of("0 1 2")
}

#[test]
fn examples() {
    crate::examples::check(&[
        ("[ -n … ]", "nothing"),
        ("[ … = … -a … -gt 1 ]", "nothing"),
        ("[ -f $names ]", "list {}"),
        ("[ $names -a ../a ]", "list ../a"),
        ("test -f $names a", "unknown {}, mention {}, mention a; grant exact"),
        ("[ -t 1 ]", "nothing"),
        ("test ! -f a -o b -nt c", "list a, list b, list c"),
        ("[ -a ../a ]", "list ../a"),
        ("test -v a[b]", "unknown -v, mention a[b]; grant exact"),
        ("test … …", "unknown …, mention …, mention …; grant exact"),
        ("test -n $x", "unknown …, mention …; grant exact"),
    ]);
}
