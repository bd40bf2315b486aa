#![doc = include_str!("../README.md")]

// `walk` follows the control flow, `program` turns a description into effects, `expand` turns syntax into words, and
// `progress` holds what has been found so far. Each of these four uses only the ones that are named after it.
mod budget;
mod consequence;
mod context;
mod effect;
mod expand;
mod file_tool;
mod git_selection;
mod guess;
mod locate;
mod program;
mod progress;
mod shell;
mod sketch;
mod stale;
mod step;
mod touch;
mod variables;
mod visit;
mod walk;

pub use budget::{ExceededLimit, NameBudget};
pub use consequence::{Consequence, PackageScript};
pub use context::{Context, Inherited};
pub use effect::{Effect, EffectKind, EffectOrigin, OpaqueConstruct};
pub use file_tool::FileOperation;
pub use git_selection::GitSelection;
pub use guess::Guess;
pub use programs::{Access, Dialect};
pub use sketch::{Secret, Sketch};
pub use step::{Analysis, AnalysisOptions, OuterStep, Step};
pub use touch::{PathAccess, PathTarget, UnknownPath};
pub use visit::{Traversal, WalkContext};

/// Finds every command in `text`, and works out what each would do.
///
/// # Errors
/// If `text` does not parse.
pub fn analyse(text: &str, context: &Context<'_>) -> Result<Analysis, shellwords::Error> {
    Ok(analyse_parsed(
        text,
        &shellwords::parse(text)?,
        context,
        AnalysisOptions { lists_folders: true, outlines: false },
        &pathscope::FileCache::default(),
    ))
}

/// As [`analyse`], for a caller that has the syntax `tree` of `text`, chooses the `options`, and keeps what is read
/// of the `files` for the rest of its decision.
pub fn analyse_parsed(
    text: &str,
    tree: &shellwords::List<'_>,
    context: &Context<'_>,
    options: AnalysisOptions,
    files: &pathscope::FileCache,
) -> Analysis {
    let mut progress = progress::Progress::new(context, text, options, files);
    let exhausted = progress.budget.admit(tree, text.len()).and_then(|()| walk::walk(tree, &mut progress)).err();
    progress.finish(exhausted)
}
