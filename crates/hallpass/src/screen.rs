//! Rows and menus on the terminal. Callers must first escape control characters in any text, with `Visible`.

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use console::{Key, Term};
use rustix::termios::{QueueSelector, tcflush};
use textwrap::{Options, WordSeparator, WordSplitter};

use crate::text::HEADING;

const SELECTED: Style = AnsiColor::Cyan.on_default().bold();
const HINT: Style = Style::new().dimmed();
/// A longer menu scrolls.
const MENU_ROWS: usize = 9;

pub(crate) struct Screen {
    term: Term,
}

impl Screen {
    pub(crate) fn new() -> Self {
        Self { term: Term::stderr() }
    }

    /// Wraps `text` to the terminal's width and starts each row with `gutter`. A command therefore cannot contain a
    /// line that looks like a part of our prompt.
    pub(crate) fn rows(&self, gutter: &str, text: &str) -> Vec<String> {
        let room = self.width().saturating_sub(console::measure_text_width(gutter)).max(1);
        let word = textwrap::core::Word::from(text);
        let rows: Vec<_> = word.break_apart(room).map(|piece| format!("{gutter}{}", piece.word)).collect();
        if rows.is_empty() { vec![gutter.to_owned()] } else { rows }
    }

    pub(crate) fn paragraph(&self, style: Style, indent: &str, text: &str) -> io::Result<()> {
        let hanging = format!("{indent}  ");
        let options = Options::new(self.width()).initial_indent(indent).subsequent_indent(&hanging);
        let options = options.word_separator(WordSeparator::AsciiSpace).word_splitter(WordSplitter::NoHyphenation);
        textwrap::wrap(text, options).iter().try_for_each(|row| self.line(style, row))
    }

    pub(crate) fn line(&self, style: Style, row: &str) -> io::Result<()> {
        writeln!(anstream::stderr(), "{style}{}{style:#}", console::truncate_str(row, self.width(), "…"))
    }

    /// The index of the chosen item, or `None` after Ctrl-C, Ctrl-D or Escape.
    pub(crate) fn choose(
        &self,
        title: &str,
        items: &[impl AsRef<str>],
        mut selected: usize,
    ) -> io::Result<Option<usize>> {
        discard_typed()?;
        loop {
            match self.press(title, items, "Enter chooses, Ctrl-C cancels", &mut selected)? {
                Some(Key::Enter) => return Ok(Some(selected)),
                Some(_) => {}
                None => return Ok(None),
            }
        }
    }

    /// The indexes of the items that were marked. There are none if the user cancels the menu.
    pub(crate) fn mark(&self, title: &str, items: &[String]) -> io::Result<Vec<usize>> {
        discard_typed()?;
        let (mut is_marked, mut selected) = (vec![false; items.len()], 0);
        loop {
            let row = |(item, &is_marked)| format!("[{}] {item}", if is_marked { 'x' } else { ' ' });
            let rows: Vec<_> = items.iter().zip(&is_marked).map(row).collect();
            match self.press(title, &rows, "Space marks, Enter confirms, Ctrl-C cancels", &mut selected)? {
                Some(Key::Enter) => return Ok((0..items.len()).filter(|&index| is_marked[index]).collect()),
                Some(Key::Char(' ')) => is_marked[selected] = !is_marked[selected],
                Some(_) => {}
                None => return Ok(Vec::new()),
            }
        }
    }

    /// Shows a menu until one key is pressed, and moves the selection if the key does that. Returns the key, or `None`
    /// if it cancels the menu.
    fn press(
        &self,
        title: &str,
        items: &[impl AsRef<str>],
        hint: &str,
        selected: &mut usize,
    ) -> io::Result<Option<Key>> {
        let drawn = self.draw(title, items, hint, *selected)?;
        let key = self.term.read_key_raw()?;
        self.term.clear_last_lines(drawn)?;
        *selected = match key {
            Key::CtrlC | Key::Escape | Key::Char('\u{4}') => return Ok(None),
            Key::ArrowUp | Key::Char('k') => selected.saturating_sub(1),
            Key::ArrowDown | Key::Char('j') => (*selected + 1).min(items.len() - 1),
            Key::Home => 0,
            Key::End => items.len() - 1,
            _ => *selected,
        };
        Ok(Some(key))
    }

    /// Returns the number of rows.
    fn draw(&self, title: &str, items: &[impl AsRef<str>], hint: &str, selected: usize) -> io::Result<usize> {
        let start = selected.saturating_sub(MENU_ROWS / 2).min(items.len().saturating_sub(MENU_ROWS));
        self.line(Style::new(), "")?;
        self.line(HEADING, title)?;
        for (index, item) in items.iter().enumerate().skip(start).take(MENU_ROWS) {
            let (style, mark) = if index == selected { (SELECTED, '>') } else { (Style::new(), ' ') };
            self.line(style, &format!("{mark} {}", item.as_ref()))?;
        }
        let place =
            if items.len() > MENU_ROWS { format!(" ({} of {})", selected + 1, items.len()) } else { String::new() };
        self.line(HINT, &format!("Arrows move, {hint}{place}"))?;
        Ok(items.len().min(MENU_ROWS) + 3)
    }

    fn width(&self) -> usize {
        self.term.size().1.into()
    }
}

/// Discards keys that were pressed before the question appeared, so that a stray Enter cannot answer it.
pub(crate) fn discard_typed() -> io::Result<()> {
    Ok(tcflush(io::stdin(), QueueSelector::IFlush)?)
}
