//! Commands that only make installed tools available: `eval "$(mise activate bash)"` and `export PATH=/opt/bin:$PATH`.
//!
//! Like `source`, each is a step that a grant has to spell in full. The commands after it are judged as if the shell had
//! started that way.

use std::ops::Range;
use std::path::Path;

use pathscope::{FinalLink, ResolvedPath};
use programs::{Arg, CodeSource, Danger, Hazard};
use shellwords::{PartKind, Simple, Span, Word};

use super::{Outcome, Walker};
use crate::budget::Budgeted;
use crate::expand::Expander;
use crate::program::Launch;
use crate::shell::{Shell, VariableValue};
use crate::{Access, Effect, EffectKind, EffectOrigin};

/// How a grant spells the folders that `PATH` already had.
pub(super) const INHERITED_PATH: &str = "$PATH";

/// What stands for those folders while a value is expanded. No variable can hold it.
const PLACEHOLDER: &str = "\0";

/// Where tools are installed, besides the home folder.
const TOOL_FOLDERS: [&str; 9] =
    ["/Applications", "/Library", "/bin", "/home/linuxbrew", "/nix", "/opt", "/sbin", "/snap", "/usr"];

impl Walker<'_, '_> {
    /// If `simple` evaluates just the output of one command that sets up a shell, returns that command. `expansion` holds the
    /// steps of the substitutions in `simple`.
    pub(super) fn evaluated_setup(
        &self,
        simple: &Simple<'_>,
        launch: &Launch,
        expansion: &Range<usize>,
    ) -> Option<String> {
        let ([program, code], [step]) = (&*simple.words, &self.progress.steps[expansion.clone()]) else { return None };
        if program.plain() != Some("eval") || !simple.assignments.is_empty() || launch.words.args.len() != 2 {
            return None;
        }
        let text = self.progress.raw(sole_substitution(code)?).strip_prefix("$(")?.strip_suffix(')')?.trim();
        // Another command or a redirection could add to the output. Error messages quote the project's files, for example.
        let is_alone = !text.trim_end_matches("2>/dev/null").contains([';', '&', '|', '<', '>', '(', '`', '\n']);
        let words = step.invocation.as_ref()?.words();
        let quoted = || words.iter().map(|word| shellwords::quote(word.start())).collect::<Vec<_>>().join(" ");
        (is_alone && programs::prints_shell_setup(words)).then(quoted)
    }

    /// Adds the step of an `eval` of what `command` prints.
    pub(super) fn evaluate_setup(&mut self, command: &str, launch: Launch, shell: &Shell) -> Outcome {
        let Launch { mut effects, words, span, .. } = launch;
        // Without quotes the output may be read as globs. It is about to run as code, which can do more than that.
        effects.retain(|effect| {
            effect.span != words.spans[1] || effect.touch().is_none_or(|it| it.access != Access::List)
        });
        effects.push(Effect {
            kind: EffectKind::Run(CodeSource::Files),
            origin: EffectOrigin::Word(1),
            span: words.spans[1],
        });
        self.setup_step(shell, span, ["eval".into(), Arg::exact(format!("$({command})"))], effects);
        Outcome::either(shell.with_unknown_variables())
    }

    /// Adds a step if `word`, an argument of `export`, only adds folders of installed tools to the inherited `PATH`. Returns
    /// whether it does. The word is expanded in the state `before` the command, and assigned in the state `now`.
    pub(super) fn extend_search_path(&mut self, word: &Word<'_>, before: &Shell, now: &Shell) -> Budgeted<bool> {
        let Some(assignment) = word.assignment().filter(|it| it.name == "PATH" && it.subscript.is_none()) else {
            return Ok(false);
        };
        let is_inherited = |shell: &Shell| {
            shell.variable("PATH").is_none_or(|value| *value == VariableValue::Inherited)
                && shell.exported("PATH").is_none()
                && !shell.environment().is_cleared()
        };
        // The word is expanded again if it does not qualify, so it must hold no command, whose steps would be added twice.
        let is_simple = !self.progress.raw(word.span).contains(['(', '`', '\'', '\0']);
        if !(is_simple && is_inherited(before) && is_inherited(now)) {
            return Ok(false);
        }
        let mut marked = before.clone();
        marked.set("PATH", VariableValue::Text(PLACEHOLDER.into()))?;
        let mut expander = Expander::new(self.progress, self.jumps, &marked);
        let VariableValue::Text(value) = expander.assignment_content(assignment)? else { return Ok(false) };
        let is_extension = expander.finish().is_empty()
            && value.split(':').any(|entry| entry == PLACEHOLDER)
            && value.split(':').all(|entry| entry == PLACEHOLDER || self.holds_installed_tools(entry));
        if is_extension {
            let setting = Arg::exact(format!("PATH={}", value.replace(PLACEHOLDER, INHERITED_PATH)));
            let kind = EffectKind::ChangedEnvironment(Some("PATH".to_owned()));
            let effect = Effect { kind, origin: EffectOrigin::Word(1), span: word.span };
            self.setup_step(now, word.span, ["export".into(), setting], vec![effect]);
        }
        Ok(is_extension)
    }

    /// The project and the temporary folders do not count. An agent writes there freely, and could put its own `ls` there.
    fn holds_installed_tools(&self, folder: &str) -> bool {
        let context = self.progress.context;
        let is_installed = |path: &ResolvedPath| {
            !context.is_in_project(path)
                && (context.home.contains(path) || TOOL_FOLDERS.iter().any(|top| path.as_path().starts_with(top)))
        };
        folder.starts_with('/')
            && !folder.contains(['$', '\0'])
            && ResolvedPath::root()
                .resolve(Path::new(folder), FinalLink::Follow)
                .is_ok_and(|it| is_installed(it.path()))
    }

    fn setup_step(&mut self, shell: &Shell, span: Span, words: [Arg<'static>; 2], effects: Vec<Effect>) {
        let index = self.progress.steps.len();
        self.progress.builtin_step(shell, span, words.into(), effects);
        self.progress.steps[index].form.hazards.push(Hazard { word: 1, danger: Danger::RunsAnything });
    }
}

/// The span of the command substitution that is all of `word`, in double quotes or not.
fn sole_substitution(word: &Word<'_>) -> Option<Span> {
    let [outer] = &*word.parts else { return None };
    let part = match &outer.kind {
        PartKind::DoubleQuoted(inner) if inner.len() == 1 => &inner[0],
        _ => outer,
    };
    matches!(part.kind, PartKind::Command(_)).then_some(part.span)
}
