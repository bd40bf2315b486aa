//! Laws of word splitting and quoting.

use shellwords::{CommandKind, List, Word, join, parse, tokenize};

/// The tokenizer and the parser both read joined words back as they were, the first included.
pub fn quoting_round_trips(words: &[&str]) {
    let line = join(words);
    if line.contains('\0') {
        assert!(tokenize(&line).is_err() && parse(&line).is_err(), "NUL accepted in {line:?}");
        return;
    }
    assert_eq!(values(&line).expect("quoted words split"), words, "{line:?}");
    if !words.is_empty() {
        let list = parse(&line).expect("quoted words parse");
        assert_eq!(literal_words(&list).expect("one command of text"), words, "{line:?}");
    }
}

/// Tokens are in order, and the span of each is enough to get it again.
pub fn tokens_match_their_spans(input: &str) {
    let tokens = match tokenize(input) {
        Ok(tokens) => tokens,
        Err(error) => return assert!(input.get(error.span.range()).is_some(), "{error:?}"),
    };
    assert!(tokens.is_sorted_by(|a, b| a.span.end() < b.span.start()), "{tokens:?}");
    for token in tokens {
        let raw = &input[token.span.range()];
        assert_eq!(values(raw).expect("a token splits"), [token.value.as_ref()], "{raw:?}");
        assert_eq!(token.quoted, raw.replace("\\\n", "") != token.value, "{raw:?}");
    }
}

/// Where the input is one command of text, the tokenizer finds the words that the parser does.
pub fn tokenizer_agrees_with_parser(input: &str) {
    let Ok(list) = parse(input) else { return };
    // As a command's first word, `a[b c]` is one word to bash, which expects an assignment.
    if let Some(words) = literal_words(&list).filter(|words| !words[0].contains('[')) {
        assert_eq!(values(&input[list.span.range()]), Some(words), "{input:?}");
    }
}

fn values(input: &str) -> Option<Vec<String>> {
    Some(tokenize(input).ok()?.into_iter().map(|token| token.value.into_owned()).collect())
}

/// The words of a list that is nothing but one simple command without expansions.
fn literal_words(list: &List<'_>) -> Option<Vec<String>> {
    let [statement] = &list.statements[..] else { return None };
    let [command] = &statement.first.commands[..] else { return None };
    let CommandKind::Simple(simple) = &command.kind else { return None };
    if command.span != list.span || !command.redirects.is_empty() || !simple.assignments.is_empty() {
        return None;
    }
    let text = |word: &Word<'_>| word.literal().map(String::from);
    simple.words.iter().map(text).collect()
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    const WORD: &str = r"if|time|[a=+]{1,3}|[ -~\t\n\r]{0,6}|[a'\\]{0,4}|(?s:.{0,4})";
    const LINE: &str = r#"([aé #$\t\n\r\\]|'[a "\\\n]{0,3}'|\$?"[a '$\\\n]{0,3}"|\$'(\\?[0xnc7a]){0,3}'){0,8}"#;

    proptest! {
        #![proptest_config(crate::config())]

        #[test]
        fn quoting_round_trips(words in vec(WORD, 0..4)) {
            super::quoting_round_trips(&words.iter().map(String::as_str).collect::<Vec<_>>());
        }

        #[test]
        fn tokens_match_their_spans(input in LINE) {
            super::tokens_match_their_spans(&input);
        }

        #[test]
        fn tokenizer_agrees_with_parser(input in LINE) {
            super::tokenizer_agrees_with_parser(&input);
        }
    }
}
