//! Just enough SQL to tell the statements that destroy data, in any of its dialects.

use super::Resource;
use crate::spelling::is_listed;

/// What the statements in `text` destroy. Unless `is_whole`, the last one goes on in an unknown way.
pub(super) fn destroyed_by(text: &str, is_whole: bool) -> Option<Resource> {
    let text = text.to_ascii_lowercase();
    let tokens = outer_tokens(&text);
    let mut statements = tokens.split(|token| *token == ";").peekable();
    let (mut committed, mut pending, mut is_in_transaction) = (None, None, false);
    while let Some(statement) = statements.next() {
        match statement {
            ["begin", ..] | ["start", "transaction", ..] => is_in_transaction = true,
            ["rollback"] => (pending, is_in_transaction) = (None, false),
            ["commit" | "end", ..] => (committed, is_in_transaction) = (committed.or(pending), false),
            _ => {
                let lost = if is_in_transaction { &mut pending } else { &mut committed };
                *lost = lost.or(destroyed_by_one(statement, is_whole || statements.peek().is_some()));
            }
        }
    }
    committed.or(pending)
}

fn destroyed_by_one(statement: &[&str], is_whole: bool) -> Option<Resource> {
    match statement {
        ["drop", "database" | "schema" | "keyspace" | "owned", ..] => Some(Resource::Database),
        ["drop", "table", ..] => Some(Resource::Table),
        ["alter", "table", rest @ ..] => {
            rest.windows(2).any(|pair| matches!(pair, ["drop", "column" | "partition"])).then_some(Resource::Table)
        }
        ["truncate", rest @ ..] if !rest.is_empty() || !is_whole => Some(Resource::Rows),
        ["delete", _, ..] | ["update", _, _, ..] => {
            let condition = statement.iter().position(|token| is_listed("where limit join", token));
            let takes_all =
                condition.is_none_or(|at| matches!(statement[at..], ["where", "true" | "1"] | ["where", "1", "1"]));
            (is_whole && takes_all).then_some(Resource::Rows)
        }
        ["with", rest @ ..] => {
            let verb = rest.iter().position(|token| is_listed("select insert delete update", token))?;
            destroyed_by_one(&rest[verb..], is_whole)
        }
        _ => None,
    }
}

/// The words and semicolons outside parentheses, comments and the shells' own commands. Quoted text is one `'`.
fn outer_tokens(text: &str) -> Vec<&str> {
    fn after<'t>(text: &'t str, end: &str) -> &'t str {
        text.split_once(end).map_or("", |(_, rest)| rest)
    }
    let is_in_word = |letter: char| letter.is_alphanumeric() || matches!(letter, '_' | '.');
    let (mut tokens, mut depth, mut rest) = (Vec::new(), 0_usize, text);
    while let Some(first) = rest.chars().next() {
        let (head, tail) = rest.split_at(first.len_utf8());
        let starts_statement = tokens.last().is_none_or(|last| *last == ";");
        let (token, next) = match first {
            '\'' | '"' | '`' => (Some("'"), after(tail, head)),
            '$' if tail.starts_with('$') => (Some("'"), after(&tail[1..], "$$")),
            '-' if tail.starts_with('-') => (None, after(tail, "\n")),
            '/' if tail.starts_with('*') => (None, after(tail, "*/")),
            '\\' | '.' | '#' if starts_statement => (None, after(tail, "\n")),
            ';' => (Some(head), tail),
            '(' | ')' => {
                depth = if first == '(' { depth + 1 } else { depth.saturating_sub(1) };
                (None, tail)
            }
            _ if is_in_word(first) => {
                let (word, tail) = rest.split_at(rest.find(|letter| !is_in_word(letter)).unwrap_or(rest.len()));
                (Some(word), tail)
            }
            _ => (None, tail),
        };
        tokens.extend(token.filter(|_| depth == 0));
        rest = next;
    }
    tokens
}
