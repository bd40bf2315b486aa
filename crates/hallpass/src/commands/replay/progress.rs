//! A progress bar on the terminal.
//!
//! We draw it ourselves because the usual library needs the C maths library, which every hook call would then load.

use std::io::{self, IsTerminal, Read, Write};

use authorize::Verdict;

use super::report::bar;

/// Tracks how many bytes of all the transcripts have been read.
pub(super) struct Progress {
    done: u64,
    total: u64,
    shown_percent: Option<u64>,
}

struct Counted<'p, R>(R, &'p mut Progress);

impl Progress {
    pub(super) fn new(total: u64) -> Self {
        Self { done: 0, total: if io::stderr().is_terminal() { total } else { 0 }, shown_percent: None }
    }

    /// The same reader, moving the bar as it is read.
    pub(super) fn watch(&mut self, reader: impl Read) -> impl Read {
        Counted(reader, self)
    }

    /// Takes the bar off the screen, until there is more progress.
    pub(super) fn clear(&mut self) -> io::Result<()> {
        self.shown_percent.take().map_or(Ok(()), |_| write!(io::stderr(), "\r{:40}\r", ""))
    }

    fn advance(&mut self, bytes: u64) -> io::Result<()> {
        self.done = self.total.min(self.done + bytes);
        let Some(percent) = (self.done * 100).checked_div(self.total) else { return Ok(()) };
        if self.shown_percent.replace(percent) == Some(percent) {
            return Ok(());
        }
        write!(anstream::stderr(), "\rReplaying {} {percent:3}%", bar(percent, 100, Verdict::Allow))
    }
}

impl<R: Read> Read for Counted<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.0.read(buffer)?;
        self.1.advance(count as u64)?;
        Ok(count)
    }
}
