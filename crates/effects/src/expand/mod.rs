//! From the words of the syntax tree to the words that a program gets.

mod arithmetic;
mod assignment;
mod braces;
mod fields;
mod glob;
mod old_bash;
mod parameter;
mod piece;
mod portable;
mod sketch;
mod tilde;
mod words;

use std::borrow::Cow;
use std::collections::BTreeMap;

use programs::{Arg, Certainty};
use shellwords::{List, Part, PartKind, Span, Word};

use self::piece::{Piece, Pieces, Quoting, UnknownText};
pub(crate) use self::words::Words;
use crate::budget::Budgeted;
use crate::progress::Progress;
use crate::shell::{PipeContents, Shell, VariableValue};
use crate::stale::Assumption;
use crate::touch::PIPE_NAME;
use crate::{Effect, EffectKind, OpaqueConstruct, Sketch, guess};

/// How an [`Expander`] has its caller deal with the commands inside a word, as in `$(date)` or `<(sort a)`.
pub(crate) trait Substitutions {
    /// Adds the steps of `list`, run in a copy of `shell`, and returns what they print.
    fn walk(&mut self, progress: &mut Progress<'_>, list: &List<'_>, shell: &Shell) -> Budgeted<PipeContents>;
}

/// Expands the words of one command, and gathers what the shell does on the way.
pub(crate) struct Expander<'w, 'c> {
    pub(crate) progress: &'w mut Progress<'c>,
    substitutions: &'w mut dyn Substitutions,
    pub(crate) shell: Shell,
    /// Whether the expansion may fail, so that the command never starts. In zsh a glob without matches does that.
    pub(crate) may_fail: bool,
    /// Whether the words are those of a test, such as `[ -d "$DIR" ]`.
    pub(crate) is_test: bool,
    pub(crate) effects: Vec<Effect>,
    /// What is known of the output of each command substitution so far.
    outputs: BTreeMap<Span, Sketch>,
    assumptions: Vec<Assumption>,
}

impl<'w, 'c> Expander<'w, 'c> {
    pub(crate) fn new(progress: &'w mut Progress<'c>, substitutions: &'w mut dyn Substitutions, shell: &Shell) -> Self {
        Self {
            progress,
            substitutions,
            shell: shell.clone(),
            may_fail: false,
            is_test: false,
            effects: Vec::new(),
            outputs: BTreeMap::new(),
            assumptions: Vec::new(),
        }
    }

    /// Expands an argument into any number of words.
    pub(crate) fn fields(&mut self, word: &Word<'_>, out: &mut Words) -> Budgeted<()> {
        let is_inert = |byte| !matches!(byte, b'*' | b'?' | b'[' | b'{' | b'}' | b'~' | b'=' | b'$');
        if let Some(text) = word.plain().filter(|text| text.bytes().all(is_inert)) {
            self.progress.budget.word(text.len())?;
            out.push(Arg::exact(text.to_owned()), word.span);
            return Ok(());
        }
        self.check_argument(word);
        let mut pieces = self.pieces(word, Quoting::Bare)?;
        tilde::doubt_in_argument(&mut pieces);
        let first = out.args.len();
        self.split(&pieces, word.span, out)?;
        if out.args[first..].iter().any(|arg| arg.text().is_none()) {
            let sketch = self.sketch(word);
            self.progress.budget.text(sketch.text().len())?;
            out.sketches.push((word.span, sketch));
        }
        Ok(())
    }

    /// Expands a word that stays one, as in `[[ ]]`, `case` and here-documents.
    pub(crate) fn single(&mut self, word: &Word<'_>) -> Budgeted<VariableValue> {
        let pieces = self.pieces(word, Quoting::Quoted)?;
        self.content(&pieces)
    }

    pub(crate) fn opaque(&mut self, construct: OpaqueConstruct, span: Span) {
        self.effects.push(Effect::opaque(construct, span));
    }

    pub(crate) fn add(&mut self, kind: EffectKind, span: Span) {
        self.effects.push(Effect::of_shell(kind, span));
    }

    /// Ends the expansion and returns its effects. Its assumptions are recorded for the next step that is added.
    pub(crate) fn finish(self) -> Vec<Effect> {
        self.assumptions.into_iter().for_each(|assumption| self.progress.assume(assumption));
        self.effects
    }

    fn pieces<'t>(&mut self, word: &'t Word<'_>, quoting: Quoting) -> Budgeted<Pieces<'t>> {
        let mut pieces = Pieces::new();
        self.parts(&word.parts, quoting, &mut pieces)?;
        self.expand_start(&mut pieces);
        self.may_fail |= pieces.iter().any(|piece| piece.text().is_none());
        Ok(pieces)
    }

    fn parts<'t>(&mut self, parts: &'t [Part<'_>], quoting: Quoting, out: &mut Pieces<'t>) -> Budgeted<()> {
        for (index, part) in parts.iter().enumerate() {
            self.progress.budget.text(own_length(part))?;
            self.check_continuation(part);
            let piece = match &part.kind {
                PartKind::Literal(text) => Piece::Open(self.checked_for_zsh(text, part.span)),
                PartKind::Quoted(text) => Piece::Closed(self.checked_for_zsh(text, part.span).into()),
                PartKind::SingleQuoted(text) => Piece::Closed(Cow::Borrowed(text)),
                PartKind::Escaped(letter) => Piece::Closed(letter.to_string().into()),
                PartKind::AnsiC(bytes) => self.ansi_c(bytes, part.span),
                PartKind::DoubleQuoted(inner) if inner.is_empty() => Piece::Closed("".into()),
                PartKind::DoubleQuoted(inner) => {
                    self.parts(inner, Quoting::Quoted, out)?;
                    continue;
                }
                PartKind::Translated(inner) | PartKind::ExtGlob(_, inner) => {
                    self.parts(inner, Quoting::Quoted, &mut Pieces::new())?;
                    self.opaque(OpaqueConstruct::DiffersInZsh, part.span);
                    Piece::Unknown(UnknownText::Words)
                }
                PartKind::Parameter(parameter) => {
                    self.check_what_follows(parameter, part.span, parts.get(index + 1));
                    self.parameter(parameter, part.span, quoting)?
                }
                PartKind::Command(list) | PartKind::Backticks(list) => {
                    self.check_end_in_old_bash(part.span, quoting)?;
                    let first_inside = self.progress.steps.len();
                    let printed = self.substitutions.walk(self.progress, list, &self.shell)?;
                    let mut output = guess::capture(&mut self.progress.steps[first_inside..]);
                    // A redirection or a further command can add to what a program prints, or replace it.
                    output.has_other_readings |= output.starts_in_temporary()
                        && self.progress.raw(part.span).contains(['<', '>', '|', '&', ';', '\n']);
                    if let PipeContents::Text(text) = &printed {
                        output = Sketch::default();
                        output.push_text(text.trim_end_matches('\n'));
                    }
                    self.outputs.insert(part.span, output);
                    // After other text, as in `-j$(nproc)`, digits neither split the word nor make it vanish.
                    let is_joined = printed == PipeContents::Digits
                        && out.iter().any(|piece| piece.text().is_some_and(|text| !text.is_empty()));
                    self.substituted(printed, if is_joined { Quoting::Quoted } else { quoting })?
                }
                PartKind::Arithmetic(expression) => {
                    Piece::Unknown(UnknownText::Number(self.arithmetic_value(expression, part.span)?))
                }
                PartKind::Process(_, list) => {
                    self.beyond_posix(part.span);
                    self.progress.start_in_background();
                    self.substitutions.walk(self.progress, list, &self.shell)?;
                    // Bash makes no word of an empty one.
                    if list.statements.is_empty() {
                        self.opaque(OpaqueConstruct::DiffersInZsh, part.span);
                    }
                    if parts.len() == 1 { Piece::Closed(PIPE_NAME.into()) } else { Piece::Unknown(UnknownText::Text) }
                }
                PartKind::Assignment(assignment) => {
                    self.assignment_content(assignment)?;
                    Piece::Unknown(UnknownText::Words)
                }
                PartKind::Opaque(_) => {
                    self.progress.unseen_command(&self.shell, part.span);
                    Piece::Unknown(UnknownText::Words)
                }
            };
            out.push(piece);
        }
        Ok(())
    }
}

/// What expanding `part` costs the budget. The commands and parts nested in it are charged separately.
fn own_length(part: &Part<'_>) -> usize {
    const BYTES_PER_PART: usize = 16;
    match part.kind {
        PartKind::DoubleQuoted(_) | PartKind::Command(_) | PartKind::Backticks(_) | PartKind::Process(..) => {
            BYTES_PER_PART
        }
        _ => BYTES_PER_PART + part.span.range().len(),
    }
}

fn unknown_words() -> Arg<'static> {
    Arg::unknown(Certainty::Split)
}
