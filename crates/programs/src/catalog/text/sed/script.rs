//! The grammar of `sed` scripts, as far as GNU and BSD agree on where each command ends.

/// What a script does besides editing its input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Deed<'a> {
    Read(&'a str),
    Write(&'a str),
    Execute,
    /// The rest could not be read.
    Unclear,
}

/// What `script` does besides editing its input, in order.
pub(super) fn deeds(script: &str) -> Vec<Deed<'_>> {
    let mut parser = Parser { rest: script, deeds: Vec::new(), is_after_label: false };
    if parser.script().is_none() {
        parser.deeds.push(Deed::Unclear);
    }
    parser.deeds
}

struct Parser<'a> {
    rest: &'a str,
    deeds: Vec<Deed<'a>>,
    /// BSD takes the rest of a line for a label, so a command there must not reach into the next line.
    is_after_label: bool,
}

impl<'a> Parser<'a> {
    /// `script = { [ address [ "," address ] ] { "!" } command }`
    fn script(&mut self) -> Option<()> {
        loop {
            if self.span(|letter| matches!(letter, ' ' | '\t' | '\n' | ';')).contains('\n') {
                self.is_after_label = false;
            }
            if self.rest.is_empty() {
                return Some(());
            }
            self.address()?;
            if self.eat(',') {
                self.address()?;
            }
            self.span(|letter| matches!(letter, '!' | ' ' | '\t'));
            self.command()?;
        }
    }

    /// `address = [ number [ "~" number ] | "+" number | "$" | regex { "I" | "M" } ]`
    fn address(&mut self) -> Option<()> {
        self.blanks();
        let delimiter = if self.eat('\\') { Some(self.delimiter()?) } else { self.eat('/').then_some('/') };
        if let Some(delimiter) = delimiter {
            self.regex(delimiter)?;
            self.span(|letter| matches!(letter, 'I' | 'M'));
        } else if !self.eat('$') {
            self.span(|letter| matches!(letter, '0'..='9' | '~' | '+'));
        }
        self.blanks();
        Some(())
    }

    fn command(&mut self) -> Option<()> {
        match self.next()? {
            '{' => return Some(()),
            '}' | '=' | 'D' | 'd' | 'F' | 'G' | 'g' | 'H' | 'h' | 'N' | 'n' | 'P' | 'p' | 'x' | 'z' => {}
            'l' | 'Q' | 'q' => {
                self.blanks();
                self.span(|letter| letter.is_ascii_digit());
            }
            '#' => _ = self.line(),
            ':' | 'b' | 'T' | 't' => self.label()?,
            'a' | 'c' | 'i' => self.text()?,
            'R' | 'r' => self.file(Deed::Read)?,
            'W' | 'w' => self.file(Deed::Write)?,
            'e' => {
                self.deeds.push(Deed::Execute);
                self.line();
            }
            's' => self.substitution()?,
            'y' => {
                let delimiter = self.delimiter()?;
                // Old versions of BSD look for bracket expressions even here.
                for _ in 0..2 {
                    self.replacement(delimiter).filter(|letters| !letters.contains('['))?;
                }
            }
            _ => return None,
        }
        self.blanks();
        (self.rest.is_empty() || self.rest.starts_with([';', '\n', '}', '#'])).then_some(())
    }

    /// `substitution = delimiter regex replacement { flag } [ "w" file ]`
    fn substitution(&mut self) -> Option<()> {
        let delimiter = self.delimiter()?;
        self.regex(delimiter)?;
        self.replacement(delimiter)?;
        if self.span(|flag| matches!(flag, '0'..='9' | 'e' | 'g' | 'I' | 'i' | 'M' | 'm' | 'p')).contains('e') {
            self.deeds.push(Deed::Execute);
        }
        if self.eat('w') { self.file(Deed::Write) } else { Some(()) }
    }

    fn delimiter(&mut self) -> Option<char> {
        self.next().filter(|letter| letter.is_ascii_graphic() && !matches!(letter, '\\' | '[' | ']'))
    }

    fn regex(&mut self, delimiter: char) -> Option<()> {
        loop {
            match self.next_in_line()? {
                '\\' => _ = self.next_in_line()?,
                '[' => self.bracket()?,
                letter if letter == delimiter => return Some(()),
                _ => {}
            }
        }
    }

    /// In a bracket expression neither the delimiter nor a backslash is special.
    fn bracket(&mut self) -> Option<()> {
        self.eat('^');
        self.eat(']');
        loop {
            match self.next_in_line()? {
                ']' => return Some(()),
                '[' if self.rest.starts_with(['.', '=']) => return None,
                '[' if self.eat(':') => {
                    self.span(|letter| letter.is_ascii_lowercase());
                    self.rest = self.rest.strip_prefix(":]")?;
                }
                _ => {}
            }
        }
    }

    fn replacement(&mut self, delimiter: char) -> Option<&'a str> {
        let start = self.rest;
        loop {
            match self.next_in_line()? {
                '\\' if self.is_after_label => _ = self.next_in_line()?,
                '\\' => _ = self.next()?,
                letter if letter == delimiter => return Some(&start[..start.len() - self.rest.len()]),
                _ => {}
            }
        }
    }

    fn label(&mut self) -> Option<()> {
        self.blanks();
        self.span(|letter| letter.is_ascii_alphanumeric() || matches!(letter, '_' | '-' | '.'));
        self.is_after_label = true;
        (!self.rest.trim_start_matches('}').starts_with('#')).then_some(())
    }

    /// Text goes on past a line that ends in a backslash. After several, versions differ on whether it does.
    fn text(&mut self) -> Option<()> {
        while let Some(line) = self.line().strip_suffix('\\') {
            if self.eat('\n') && (self.is_after_label || line.ends_with('\\')) {
                return None;
            }
        }
        Some(())
    }

    fn file(&mut self, deed: fn(&'a str) -> Deed<'a>) -> Option<()> {
        self.blanks();
        // Versions differ on which blanks around a name are part of it.
        let name = Some(self.line()).filter(|name| !name.is_empty() && name.trim() == *name)?;
        self.deeds.push(deed(name));
        Some(())
    }

    fn line(&mut self) -> &'a str {
        self.span(|letter| letter != '\n')
    }

    fn blanks(&mut self) {
        self.span(|letter| matches!(letter, ' ' | '\t'));
    }

    fn span(&mut self, belongs: impl Fn(char) -> bool) -> &'a str {
        let (span, rest) = self.rest.split_at(self.rest.find(|letter| !belongs(letter)).unwrap_or(self.rest.len()));
        self.rest = rest;
        span
    }

    fn next(&mut self) -> Option<char> {
        let mut letters = self.rest.chars();
        let letter = letters.next()?;
        self.rest = letters.as_str();
        Some(letter)
    }

    fn next_in_line(&mut self) -> Option<char> {
        self.next().filter(|&letter| letter != '\n')
    }

    fn eat(&mut self, letter: char) -> bool {
        self.rest.starts_with(letter) && self.next().is_some()
    }
}

#[test]
fn scripts() {
    use Deed::{Execute, Read, Unclear, Write};
    let cases: &[(&str, &[Deed<'_>])] = &[
        ("10,20p;$=;0~3d;/a/I,+2{p;q}", &[]),
        (r"s/[^/]*$/w x/g; s|a\|b|c|; \,w,d; y/ew/we/", &[]),
        (":a;N;$!ba;s/\\n/ /g", &[]),
        ("1a\\\nw x\\\ne y\np", &[]),
        ("1a text; w x", &[]),
        ("# w x\np", &[]),
        ("1a text\nw x", &[Write("x")]),
        ("s/a/b/gw x;p", &[Write("x;p")]),
        ("/[/]/r .env", &[Read(".env")]),
        ("ba;w x", &[Write("x")]),
        ("s/a/b/ge", &[Execute]),
        ("1e id", &[Execute]),
        ("s/a/b/ w x", &[Unclear]),
        (":a;i\\\nw x", &[Unclear]),
        ("a\\\\\\\nw x", &[Unclear]),
        ("s/a/b", &[Unclear]),
    ];
    for (script, expected) in cases {
        assert_eq!(deeds(script), *expected, "{script}");
    }
}
