//! Redirections.

use pathscope::ResolvedPath;
use programs::{Arg, Certainty};
use shellwords::{Command, Fd, HereDocEnd, Redirect, RedirectKind, RedirectOp, Word};

use super::PipeContents;
use crate::budget::Budgeted;
use crate::expand::{Expander, Words};
use crate::shell::{VariableValue, is_integer};
use crate::{Access, EffectKind, OpaqueConstruct, PathAccess, Sketch};

/// Where a command's standard streams lead, once its redirections are made.
pub(crate) struct RedirectedStreams {
    pub(super) input: PipeContents,
    /// What is known of a here-document or here-string that is not known in full.
    pub(super) sketch: Option<Sketch>,
    /// Whether its input is that of the commands around it.
    pub(super) inherits_input: bool,
    /// Whether its standard output, and nothing else, goes on to the pipe or substitution.
    pub(super) prints_plainly: bool,
}

impl Expander<'_, '_> {
    /// Makes the redirections of `command`. `piped` is what the stage before it prints.
    pub(super) fn redirect(
        &mut self,
        command: &Command<'_>,
        piped: Option<PipeContents>,
    ) -> Budgeted<RedirectedStreams> {
        let (mut input, mut sketch) = (piped, None);
        let mut prints_plainly = !command.pipes_stderr;
        if command.pipes_stderr {
            self.beyond_posix(command.span);
        }
        for redirect in &command.redirects {
            let fd = self.descriptor(redirect);
            let mut target = None;
            let stream = match &redirect.kind {
                RedirectKind::File(operator, word) => {
                    target = self.file(*operator, fd, word, command.redirects.len())?;
                    let is_silenced = fd == 2 && word.plain() == Some("/dev/null");
                    prints_plainly &= fd == 0 || is_silenced;
                    self.may_fail |= !is_silenced;
                    PipeContents::Unknown
                }
                RedirectKind::HereString(word) => {
                    self.beyond_posix(redirect.span);
                    if let VariableValue::Text(text) = self.assigned(word)? {
                        PipeContents::Text(format!("{text}\n").into())
                    } else {
                        sketch = Some(self.sketch(word));
                        PipeContents::Unknown
                    }
                }
                RedirectKind::HereDoc(document) => {
                    match document.end {
                        HereDocEnd::Delimiter => {}
                        HereDocEnd::Parenthesis => self.opaque(OpaqueConstruct::DiffersInZsh, redirect.span),
                        HereDocEnd::EndOfInput => self.opaque(OpaqueConstruct::Unterminated, redirect.span),
                    }
                    if let VariableValue::Text(text) = self.single(&document.body)? {
                        PipeContents::Text(text)
                    } else {
                        sketch = Some(self.sketch(&document.body));
                        PipeContents::Unknown
                    }
                }
            };
            self.progress.note(|outline, source| outline.redirect(redirect, source, target));
            if fd == 0 {
                // Zsh joins all the inputs, and bash takes the last.
                input = Some(if input.is_some() { PipeContents::Unknown } else { stream });
            }
        }
        Ok(RedirectedStreams {
            inherits_input: input.is_none(),
            input: input.unwrap_or_default(),
            sketch,
            prints_plainly,
        })
    }

    fn descriptor(&mut self, redirect: &Redirect<'_>) -> u32 {
        match (&redirect.fd, &redirect.kind) {
            (Some(Fd::Number(fd)), _) if self.progress.raw(redirect.span)[1..].starts_with(['<', '>']) => *fd,
            // Zsh and dash read any other descriptor, such as the `10` of `10>file`, as an argument.
            (Some(_), _) => {
                self.opaque(OpaqueConstruct::DiffersInZsh, redirect.span);
                u32::MAX
            }
            (None, RedirectKind::File(operator, _)) => u32::from(!operator.as_str().starts_with('<')),
            (None, _) => 0,
        }
    }

    /// Returns the file that `word` expands to.
    fn file(
        &mut self,
        operator: RedirectOp,
        fd: u32,
        word: &Word<'_>,
        redirects: usize,
    ) -> Budgeted<Option<Arg<'static>>> {
        let mut words = Words::default();
        self.fields(word, &mut words)?;
        if matches!(operator, RedirectOp::WriteBoth | RedirectOp::AppendBoth) || !words.globs.is_empty() {
            self.beyond_posix(word.span);
        }
        if is_other_syntax_in_zsh(self.progress.raw(word.span), operator) {
            self.opaque(OpaqueConstruct::DiffersInZsh, word.span);
        }
        // A glob may match a file that an earlier redirection of the same command creates.
        if redirects > 1 && !words.globs.is_empty() {
            self.opaque(OpaqueConstruct::Glob, word.span);
        }
        let first = self.effects.len();
        for target in &words.args {
            self.progress.budget.folder(self.shell.folder().map(ResolvedPath::as_path))?;
            self.progress.note_redirection(operator, target);
            if let (RedirectOp::Read, 0, Certainty::Names(names)) = (operator, fd, target.certainty()) {
                for access in self.progress.accesses_to(names, Access::Read, self.shell.folder(), false)? {
                    self.add(EffectKind::Path(access), word.span);
                }
            } else {
                self.target(operator, fd, word, target);
            }
        }
        words.explain_paths(&mut self.effects[first..]);
        Ok(words.args.pop())
    }

    fn target(&mut self, operator: RedirectOp, fd: u32, word: &Word<'_>, target: &Arg<'_>) {
        let text = target.text();
        let is_descriptor = text.is_some_and(|text| is_integer(text.trim_end_matches('-')) || text == "-");
        let accesses: &[Access] = match operator {
            RedirectOp::DuplicateInput | RedirectOp::DuplicateOutput if is_descriptor => &[],
            RedirectOp::Read | RedirectOp::DuplicateInput => &[Access::Read],
            RedirectOp::ReadWrite => &[Access::Read, Access::Write],
            _ => &[Access::Write],
        };
        // Reading `/dev/stdin` and writing `/dev/stdout` count as harmless. After `1<file`, that write would reach the
        // file.
        let keeps_direction = match (fd, accesses) {
            (0..=2, []) => text == Some("-") || (fd != 0 && matches!(text, Some("1" | "2"))),
            (0, _) => accesses.contains(&Access::Read),
            (1 | 2, _) => accesses.contains(&Access::Write),
            _ => true,
        };
        if !keeps_direction {
            self.opaque(OpaqueConstruct::ShellState, word.span);
        }
        // Bash expands the target of `>&` a second time.
        if operator == RedirectOp::DuplicateOutput && !is_descriptor && (text.is_none() || word.plain() != text) {
            self.opaque(OpaqueConstruct::Evaluation, word.span);
        }
        if text.is_some_and(|text| text.starts_with("/dev/tcp/") || text.starts_with("/dev/udp/")) {
            self.add(EffectKind::Network, word.span);
        }
        for &access in accesses {
            let touch = match text {
                Some(text) => PathAccess::at(access, self.shell.folder(), text),
                None => Some(PathAccess::unknown(access, target)),
            };
            if let Some(touch) = touch {
                self.add(EffectKind::Path(touch), word.span);
            }
        }
    }
}

/// Zsh reads `>!` as an operator, and `<1-5>` as a glob for numbers.
fn is_other_syntax_in_zsh(target: &str, operator: RedirectOp) -> bool {
    let is_range = target.contains('-') && target.bytes().all(|byte| byte.is_ascii_digit() || byte == b'-');
    target.starts_with('!') || (operator == RedirectOp::Read && is_range)
}
