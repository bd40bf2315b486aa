//! The plain part of Starlark: calls whose arguments are strings and lists. Nothing is evaluated.
//!
//! ```text
//! call     = name "(" { [ name "=" ] value "," } ")"
//! value    = string | "[" { value "," } "]"
//! ```

/// How deep lists may nest. A rule needs two levels.
const MAX_DEPTH: usize = 4;

pub(super) struct Statement<'a> {
    /// Its first line, or all of it if it is a plain call.
    pub(super) text: &'a str,
    pub(super) call: Option<Call<'a>>,
}

pub(super) struct Call<'a> {
    pub(super) name: &'a str,
    arguments: Vec<(Option<&'a str>, Value)>,
}

pub(super) enum Value {
    Text(String),
    List(Vec<Value>),
}

/// Each plain call at the start of a line, and each other line that is not blank or a comment.
pub(super) fn statements(mut text: &str) -> Vec<Statement<'_>> {
    let mut statements = Vec::new();
    while !text.is_empty() {
        let mut cursor = Cursor(text);
        let call = cursor.call().filter(|_| is_blank(first_line(cursor.0).0));
        if call.is_some() {
            statements.push(Statement { text: &text[..text.len() - cursor.0.len()], call });
            text = cursor.0;
        }
        let (line, rest) = first_line(text);
        statements.extend((!is_blank(line)).then(|| Statement { text: line.trim(), call: None }));
        text = rest;
    }
    statements
}

impl Call<'_> {
    /// The argument with this name, or else the unnamed one at this position.
    pub(super) fn argument(&self, name: &str, position: usize) -> Option<&Value> {
        let named = self.arguments.iter().find(|(key, _)| *key == Some(name));
        named.or(self.arguments.get(position).filter(|(key, _)| key.is_none())).map(|(_, value)| value)
    }

    /// Whether each named argument is one of `names`, and is given once.
    pub(super) fn has_only(&self, names: &[&str]) -> bool {
        let given = || self.arguments.iter().filter_map(|(key, _)| *key);
        given().count() == names.iter().filter(|name| given().any(|key| key == **name)).count()
    }
}

impl Value {
    pub(super) fn text(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            Self::List(_) => None,
        }
    }
}

fn first_line(text: &str) -> (&str, &str) {
    text.split_once('\n').unwrap_or((text, ""))
}

fn is_blank(line: &str) -> bool {
    line.trim_start().chars().next().is_none_or(|first| first == '#')
}

/// The text that is still to be read.
#[derive(Clone, Copy)]
struct Cursor<'a>(&'a str);

impl<'a> Cursor<'a> {
    fn call(&mut self) -> Option<Call<'a>> {
        let name = self.name()?;
        self.take("(")?;
        let arguments = self.items(")", |cursor| {
            let mut ahead = *cursor;
            let key = ahead.name().filter(|_| ahead.take("=").is_some());
            if key.is_some() {
                *cursor = ahead;
            }
            Some((key, cursor.value(0)?))
        })?;
        Some(Call { name, arguments })
    }

    fn items<T>(&mut self, close: &str, mut item: impl FnMut(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        let mut items = Vec::new();
        while self.take(close).is_none() {
            items.push(item(self)?);
            if self.take(",").is_none() {
                self.take(close)?;
                break;
            }
        }
        Some(items)
    }

    fn value(&mut self, depth: usize) -> Option<Value> {
        if depth < MAX_DEPTH && self.take("[").is_some() {
            return self.items("]", |cursor| cursor.value(depth + 1)).map(Value::List);
        }
        let quote = ["\"\"\"", "'''", "\"", "'"].into_iter().find(|quote| self.take(quote).is_some())?;
        let mut text = String::new();
        while !self.0.starts_with(quote) {
            text.push(match self.next()? {
                '\n' if quote.len() == 1 => return None,
                '\\' => match self.next()? {
                    'n' => '\n',
                    'r' => '\r',
                    't' => '\t',
                    same @ ('\\' | '"' | '\'') => same,
                    _ => return None,
                },
                other => other,
            });
        }
        self.0 = &self.0[quote.len()..];
        Some(Value::Text(text))
    }

    fn name(&mut self) -> Option<&'a str> {
        let end = self.0.find(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_').unwrap_or(self.0.len());
        let (name, rest) = self.0.split_at(end);
        self.0 = rest;
        Some(name).filter(|name| !name.is_empty())
    }

    /// Skips spaces and comments, and then `mark` if it comes next.
    fn take(&mut self, mark: &str) -> Option<()> {
        self.0 = self.0.trim_start();
        while self.0.starts_with('#') {
            self.0 = first_line(self.0).1.trim_start();
        }
        self.0 = self.0.strip_prefix(mark)?;
        Some(())
    }

    fn next(&mut self) -> Option<char> {
        let next = self.0.chars().next()?;
        self.0 = &self.0[next.len_utf8()..];
        Some(next)
    }
}
