//! Redirections, in the form in which restrictions compare them.

use programs::Arg;
use shellwords::{Fd, Redirect, RedirectKind, RedirectOp};

use crate::literal::word_spelling;

/// One stream of a command, and where it is led.
#[derive(Clone, Debug)]
pub(crate) struct Redirection {
    /// `None` if the shell picks it, as for `{name}>file`.
    pub(crate) descriptor: Option<u32>,
    pub(crate) flow: Flow,
    /// The word after the operator, or the body of a here-document.
    pub(crate) spelling: String,
    /// The file that the word stands for.
    pub(crate) target: Option<Arg<'static>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Flow {
    Read,
    Write,
    Append,
    /// It goes where another descriptor does.
    Duplicate,
    /// It is fed text that is part of the command.
    Text,
}

impl Redirection {
    /// Reads one redirection. `&> log` gives two, so that it equals `> log 2>&1`.
    pub(crate) fn read(
        redirect: &Redirect<'_>,
        source: &str,
        target: Option<Arg<'static>>,
    ) -> impl Iterator<Item = Self> {
        use RedirectOp::{
            Append, AppendBoth, Clobber, DuplicateInput, DuplicateOutput, Read, ReadWrite, Write, WriteBoth,
        };
        let spelling = match &redirect.kind {
            RedirectKind::File(_, word) | RedirectKind::HereString(word) => word_spelling(word, source),
            RedirectKind::HereDoc(document) => source[document.body.span.range()].trim().to_owned(),
        };
        let names_descriptor = spelling.bytes().all(|byte| byte.is_ascii_digit() || byte == b'-');
        let (usual, flow, takes_errors) = match &redirect.kind {
            RedirectKind::HereString(_) | RedirectKind::HereDoc(_) => (0, Flow::Text, false),
            RedirectKind::File(operator, _) => match operator {
                Read | ReadWrite => (0, Flow::Read, false),
                DuplicateInput => (0, Flow::Duplicate, false),
                DuplicateOutput if names_descriptor => (1, Flow::Duplicate, false),
                Write | Clobber => (1, Flow::Write, false),
                Append => (1, Flow::Append, false),
                WriteBoth | DuplicateOutput => (1, Flow::Write, true),
                AppendBoth => (1, Flow::Append, true),
            },
        };
        let descriptor = match &redirect.fd {
            None => Some(usual),
            Some(Fd::Number(number)) => Some(*number),
            Some(_) => None,
        };
        let errors = || Self { descriptor: Some(2), flow: Flow::Duplicate, spelling: "1".to_owned(), target: None };
        [Self { descriptor, flow, spelling, target }].into_iter().chain(takes_errors.then(errors))
    }
}
