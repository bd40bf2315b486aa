//! Loading an environment file, which is harmless unless the command goes on to print what it loaded.

use effects::{Effect, EffectKind, EffectOrigin, OpaqueConstruct, Step};
use pathscope::{PathCategory, ProtectedHit};
use programs::Arg;
use programs::spelling::is_listed;

use super::{program, words};
use crate::judge::Judge;

/// The programs that may prepare the lines in `export $(grep -v '^#' .env | xargs)`.
const FILTERS: [&str; 8] = ["cat", "cut", "echo", "egrep", "grep", "sed", "tr", "xargs"];
/// The last parts of the names of variables that hold plain settings, such as `PORT` and `NODE_ENV`.
const PLAIN_SETTINGS: &str = "DEBUG DIR ENV ENVIRONMENT HOST HOSTNAME LEVEL MODE MODEL NAME PATH PORT REGION VERSION";

impl Judge<'_> {
    /// Whether all that the step prints goes to `export $(…)` or to `env $(…) program`.
    pub(super) fn is_exported(&self, step: &Step, hit: &ProtectedHit) -> bool {
        let lies_in = |inner: &Step, outer: &Step| {
            outer.span.start() < inner.span.start() && inner.span.range().end < outer.span.range().end
        };
        let Some(loader) = self.steps.iter().find(|outer| loads_variables(outer) && lies_in(step, outer)) else {
            return false;
        };
        let text = self.whole.text[loader.span.range()].replace("2>/dev/null", "");
        let others = self.steps.iter().filter(|it| !lies_in(it, loader) && !std::ptr::eq(*it, loader));
        hit.entry.category() == PathCategory::EnvFiles
            && text.trim_start_matches(program(loader)).trim_start().trim_start_matches('"').starts_with("$(")
            && (program(loader) == "export" || text.matches(['(', '`']).count() == 1)
            && !text.trim_end_matches("2>&1").contains('>')
            && !text.contains("/dev/")
            && self.steps.iter().filter(|it| lies_in(it, loader)).all(is_quiet_filter)
            && !self.may_print_variables(others)
    }

    /// Whether `steps` may show variables that another step has loaded, other than plain settings.
    pub(super) fn may_print_variables<'s>(&self, mut steps: impl Iterator<Item = &'s Step> + Clone) -> bool {
        let echoes_unknown = |step: &Step| {
            matches!(program(step), "echo" | "printf") && words(step).iter().any(|word| word.text().is_none())
        };
        // In `x=$STRIPE; echo $x`, it is the assignment that takes the value. Any command may be a call of a function.
        let is_function = |effect: &Effect| matches!(effect.kind, EffectKind::Opaque(OpaqueConstruct::Function));
        let has_function = steps.clone().flat_map(|step| &step.effects).any(is_function);
        let copies = |step: &Step| {
            (has_function || matches!(program(step), "" | "declare" | "export" | "local" | "read" | "set"))
                && step.effects.iter().any(|effect| self.reveals_value(effect))
        };
        (steps.clone().any(echoes_unknown) && steps.clone().any(copies)) || steps.any(|it| self.prints_variables(it))
    }

    fn prints_variables(&self, step: &Step) -> bool {
        let arguments = words(step).get(1..).unwrap_or_default();
        let traces = |word: &Arg<'_>| match word.start().strip_prefix('-') {
            Some(letters) => !letters.starts_with('-') && letters.contains(['x', 'v']),
            None => matches!(word.start(), "xtrace" | "verbose"),
        };
        let evaluates = |effect: &Effect| matches!(effect.kind, EffectKind::Opaque(OpaqueConstruct::Evaluation));
        let mut effects = step.effects.iter();
        match program(step) {
            "set" => arguments.is_empty() || arguments.iter().any(traces),
            "bash" | "sh" | "zsh" => arguments.iter().any(traces),
            "declare" | "export" | "typeset" => arguments.iter().all(|word| word.start().starts_with('-')),
            "cat" | "echo" | "printf" | "tee" => effects.any(|effect| self.reveals_value(effect) || evaluates(effect)),
            _ => effects.any(|effect| self.reveals_value(effect) && effect.origin != EffectOrigin::Shell),
        }
    }

    /// Whether `effect` takes the value of a variable that may be a secret. `${NAME:+set}` and `${#NAME}` do not.
    fn reveals_value(&self, effect: &Effect) -> bool {
        let EffectKind::Environment(name) = &effect.kind else { return false };
        let Some(name) = name else { return true };
        let inside = self.whole.text.get(effect.span.range()).and_then(|text| text.strip_prefix("${"));
        let only_tests = inside.is_some_and(|inside| match inside.strip_prefix(name.as_str()) {
            Some(rest) => rest.trim_start_matches(':').starts_with('+'),
            None => inside.starts_with('#'),
        });
        !only_tests && !is_listed(PLAIN_SETTINGS, name.rsplit('_').next().unwrap_or(name))
    }
}

/// Whether the step is an `export`, or an `env` that starts a program which is not there to print variables.
fn loads_variables(step: &Step) -> bool {
    let is_quiet = |word: &Arg<'_>| word.text().is_some_and(|text| !is_listed("-c -e -p env printenv", text));
    match (program(step), words(step)) {
        ("export", _) => true,
        ("env", [_, _, started, rest @ ..]) => {
            is_quiet(started)
                && !started.start().starts_with('-')
                && !started.start().contains('=')
                && rest.iter().all(is_quiet)
        }
        _ => false,
    }
}

fn is_quiet_filter(step: &Step) -> bool {
    let is_verbose = |word: &Arg<'_>| word.start().starts_with('-') && word.start().contains(['t', 'p', 'v']);
    let changes = step.effects.iter().filter_map(Effect::touch).any(|touch| touch.access.changes());
    let runs_code = step.effects.iter().any(|effect| matches!(effect.kind, EffectKind::Run(_)));
    let echoes = program(step) == "xargs" && words(step).iter().any(is_verbose);
    FILTERS.contains(&program(step)) && !(changes || runs_code || echoes)
}
