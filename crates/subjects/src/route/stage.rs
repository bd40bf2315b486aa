//! One command that a host can start itself.

use programs::Arg;
use programs::spelling::last_component;
use shellwords::{Command, CommandKind, PartKind, Simple, Span};

use super::{LiteralReason, RouteFacts};
use crate::names::{is_builtin, is_wrapper};
use crate::pattern::{assigned, env_prefix};
use crate::piece::Piece;
use crate::{Environment, Invocation};

/// A command whose words and environment are all known.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stage {
    /// What to start, with home expanded.
    pub invocation: Invocation<'static>,
    /// For `command -v NAME` and `type NAME`, the answer to give. There is no program to start.
    pub lookup: Option<String>,
    /// The stage's position in the command, or in the script if the command is `sh -c SCRIPT`.
    pub span: Span,
}

impl Stage {
    /// Reads `command`, whose redirections the caller has dealt with. `is_alone` says that it is the only stage.
    pub(super) fn read(
        command: &Command<'_>,
        source: &str,
        is_alone: bool,
        facts: &impl RouteFacts,
    ) -> Result<Self, LiteralReason> {
        let simple = match &command.kind {
            CommandKind::Simple(simple) => simple,
            CommandKind::Subshell(_) => return Err(LiteralReason::Subshell),
            _ => return Err(LiteralReason::Keyword),
        };
        let (environment, words) = environment_and_words(simple, source, facts)?;
        let texts: Vec<_> = words.iter().map(String::as_str).collect();
        let program = *texts.first().filter(|program| !is_builtin(program)).ok_or(LiteralReason::Builtin)?;
        let mut lookup = None;
        match texts[..] {
            _ if !is_wrapper(last_component(program)) => {}
            _ if !environment.is_inherited() => return Err(LiteralReason::Wrapper),
            ["command", "-v", name] | ["type", name] if !name.starts_with('-') && !name.contains('/') => {
                lookup = Some(facts.look_up(name).ok_or(LiteralReason::Wrapper)?);
            }
            _ if is_plain_shell_use(&texts, is_alone) => {}
            _ => return Err(LiteralReason::Wrapper),
        }
        let invocation = Invocation::new(environment, words.into_iter().map(Arg::exact).collect(), facts);
        invocation.program().filter(|program| !program.is_empty()).ok_or(LiteralReason::UnknownProgram)?;
        Ok(Self { invocation, lookup, span: command.span })
    }

    pub(super) fn shifted(self, offset: usize) -> Self {
        Self { span: Span::new(self.span.start() + offset, self.span.end() + offset), ..self }
    }
}

/// The word as the program gets it, unless that depends on the names of files.
pub(super) fn expanded(piece: Piece, facts: &impl RouteFacts) -> Option<String> {
    if piece.marks.stars || piece.may_glob {
        return None;
    }
    Some(if piece.marks.home { [facts.home(), &piece.text[1..]].concat() } else { piece.text })
}

fn environment_and_words(
    simple: &Simple<'_>,
    source: &str,
    facts: &impl RouteFacts,
) -> Result<(Environment<'static>, Vec<String>), LiteralReason> {
    if simple.words.iter().flat_map(|word| &word.parts).any(|part| matches!(part.kind, PartKind::Process(..))) {
        return Err(LiteralReason::ProcessSubstitution);
    }
    let mut environment = assigned(simple, source).ok_or(LiteralReason::Expansion)?;
    let pieces = simple.words.iter().map(|word| Piece::read(word, source));
    let mut pieces = pieces.collect::<Option<Vec<_>>>().ok_or(LiteralReason::Expansion)?;
    if environment.is_inherited()
        && let Some((changed, count)) = env_prefix(&pieces)
        && is_found_alike(&pieces[count].text, &changed)
    {
        environment = changed;
        pieces.drain(..count);
    }
    let words = pieces.into_iter().map(|piece| expanded(piece, facts)).collect::<Option<_>>();
    Ok((environment, words.ok_or(LiteralReason::Expansion)?))
}

/// Whether a host that searches the `PATH` of `environment` for `program` finds what `env` would.
fn is_found_alike(program: &str, environment: &Environment<'_>) -> bool {
    let path = environment.variables().iter().find(|variable| variable.name == "PATH").and_then(|it| it.value.as_ref());
    let is_absolute = path.is_some_and(|path| path.start().split(':').all(|folder| folder.starts_with('/')));
    !program.contains(['/', '='])
        && !program.starts_with('-')
        && !is_wrapper(program)
        && (is_absolute || !environment.changes_path())
}

/// Whether a shell only checks a file's syntax, or runs a script file as the whole command.
fn is_plain_shell_use(words: &[&str], is_alone: bool) -> bool {
    let is_file = |word: &str| !word.is_empty() && !word.starts_with(['-', '+']);
    match words {
        ["bash" | "sh", "-n", file, ..]
        | ["bash", "-o", "noexec", file, ..]
        | ["bash", "-O", "extglob", "-n", file, ..] => is_file(file),
        ["bash" | "sh", script, ..] => is_alone && is_file(script),
        _ => false,
    }
}
