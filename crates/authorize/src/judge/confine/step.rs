//! What one step does once it is confined.

use std::io::Read;
use std::path::Path;

use effects::{Access, Effect, EffectKind, EffectOrigin, PathAccess, Step};
use pathscope::{FileKind, Resolution};
use programs::{CodeSource, Danger};
use subjects::Variable;

use crate::Engine;
use crate::judge::presets::is_reserved;
use crate::read_limits::{is_always_kept, is_history, toolchain};

/// How the names of variables start that only an interpreter reads.
const INTERPRETER_VARIABLES: [&str; 6] = ["DJANGO_", "NODE_", "PERL", "PYTHON", "RUBY", "VIRTUAL_ENV"];

pub(super) fn is_inline_code(effect: &Effect) -> bool {
    matches!(effect.kind, EffectKind::Run(CodeSource::Inline))
}

/// `step` with the launcher in front of its program. `None` if it plainly needs more than confinement leaves it.
/// `takes_any_code` says that it need not be inline code that seems only to look.
pub(super) fn confined(engine: &Engine, step: &Step, takes_any_code: bool) -> Option<Step> {
    // The launcher gets these variables too, before anything is confined.
    let leaves_launcher_alone = |name: &str| {
        name == "PATH" || !is_reserved(name) || INTERPRETER_VARIABLES.iter().any(|start| name.starts_with(start))
    };
    // The launcher passes on only what is known to be set. Anything else could be the inherited value.
    let is_passed_on = |variable: &Variable<'_>| {
        variable.value.as_ref().is_none_or(|value| value.text().is_some()) || is_always_kept(&variable.name)
    };
    let invocation = step.invocation.as_ref()?;
    let is_startable = takes_any_code || toolchain::can_start(invocation.program()?, step, &engine.inherited);
    let mut variables = invocation.environment().variables().iter();
    if !is_startable || !variables.all(|it| leaves_launcher_alone(&it.name) && is_passed_on(it)) {
        return None;
    }
    // A wrapper runs unconfined, and a changed `PATH` may even choose it. So the variables are then judged as always.
    let is_wrapped = step.outer.is_some();
    rewritten(engine, step, takes_any_code, |effect| match effect.kind {
        EffectKind::ChangedEnvironment(_) => !is_wrapped,
        _ => effect.origin != EffectOrigin::Shell,
    })
}

/// `step`, when the whole shell that runs it is confined.
pub(super) fn in_confined_shell(engine: &Engine, step: &Step) -> Option<Step> {
    rewritten(engine, step, true, |_| true)
}

/// Puts reads in place of the effects that we cannot see into, as far as they are `held` by confinement.
fn rewritten(engine: &Engine, step: &Step, takes_any_code: bool, held: impl Fn(&Effect) -> bool) -> Option<Step> {
    let has_seen_code = step.guesses.iter().any(|guess| matches!(guess, effects::Guess::Code(_)));
    let looked_at = if has_seen_code || !takes_any_code { step.paths_looked_at(engine.home())? } else { Vec::new() };
    if step.form.hazards.iter().any(|hazard| !matches!(hazard.danger, Danger::RunsAnything | Danger::Obscures)) {
        return None;
    }
    let mut effects = vec![Effect { kind: EffectKind::RunConfined, origin: EffectOrigin::Word(0), span: step.span }];
    // No word of the command names these paths, so as with a redirection, no grant on the command may cover them.
    let read = |touch| Effect { kind: EffectKind::Path(touch), origin: EffectOrigin::Shell, span: step.span };
    let mut reads: Vec<_> = looked_at.into_iter().map(read).collect();
    for effect in &step.effects {
        match &effect.kind {
            _ if !held(effect) => effects.push(effect.clone()),
            EffectKind::Path(touch)
                if matches!(touch.access, Access::Mention | Access::Read) && touch.visit.is_none() =>
            {
                let is_the_program = effect.origin == EffectOrigin::Word(0)
                    && touch
                        .target
                        .resolution()
                        .is_some_and(|file| toolchain::installation_of(file, engine.home()).is_some());
                let kind = EffectKind::Path(PathAccess { access: Access::Read, ..touch.clone() });
                reads.extend((!is_the_program).then(|| Effect { kind, ..effect.clone() }));
            }
            EffectKind::Path(touch) if !touch.access.changes() => effects.push(effect.clone()),
            // That is how an option is described that pastes text into the code, such as `perl -M`.
            EffectKind::Run(CodeSource::Program) if has_seen_code => {}
            EffectKind::Run(CodeSource::Inline | CodeSource::Files)
            | EffectKind::Configured(_)
            | EffectKind::ChangedEnvironment(_)
            | EffectKind::Unknown(..)
            | EffectKind::Opaque(_)
            | EffectKind::RunConfined => {}
            EffectKind::Path(_)
            | EffectKind::Run(CodeSource::Program)
            | EffectKind::Repository
            | EffectKind::GitFiles(_)
            | EffectKind::ShowsCredential(_)
            | EffectKind::ForeignRepository
            | EffectKind::Network
            | EffectKind::Fetch(_)
            | EffectKind::Environment(_)
            | EffectKind::Consequence(_)
            | EffectKind::ChangeRules => return None,
        }
    }
    let mut seen = std::collections::BTreeSet::new();
    for read in reads {
        // Wherever an unknown path leads, the kernel decides on it.
        let Some(target) = read.touch()?.target.resolution() else { continue };
        if is_out_of_reach(engine, target) {
            return None;
        }
        if seen.insert(target.path().clone()) {
            effects.push(read);
        }
    }
    Some(Step { effects, ..step.clone() })
}

/// Whether no grant could let confined code read `target`.
fn is_out_of_reach(engine: &Engine, target: &Resolution) -> bool {
    let path = target.path();
    let holds_project = engine.project().is_some_and(|project| project.root().is_below(path));
    holds_project
        || path.contains(engine.home())
        || ["/dev", "/proc", "/sys"].iter().any(|folder| path.as_path().starts_with(folder))
        || path.as_path().ancestors().any(is_history)
        || (target.kind() == FileKind::File && needs_side_files(path.as_path()))
}

/// Whether `file` is an `SQLite` database in WAL mode that lacks the two files which a reader would have to create.
fn needs_side_files(file: &Path) -> bool {
    let mut header = [0; 19];
    let is_in_wal_mode = std::fs::File::open(file).and_then(|mut file| file.read_exact(&mut header)).is_ok()
        && matches!(header.strip_prefix(b"SQLite format 3\0"), Some([_, _, 2]));
    let has = |ending: &str| {
        let mut name = file.as_os_str().to_owned();
        name.push(ending);
        Path::new(&name).exists()
    };
    is_in_wal_mode && !(has("-wal") && has("-shm"))
}
