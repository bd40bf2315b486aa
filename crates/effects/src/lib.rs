#![doc = include_str!("../README.md")]

mod budget;
mod context;
mod effect;
mod expand;
mod file_tool;
mod git_selection;
mod program;
mod shell;
mod stale;
mod step;
mod touch;
mod variables;
mod visit;
mod walk;

pub use budget::{Limit, NameBudget};
pub use context::{Context, Inherited};
pub use effect::{Construct, Effect, EffectKind, Origin};
pub use file_tool::FileOperation;
pub use git_selection::GitSelection;
pub use programs::Dialect;
pub use step::{Analysis, Outer, Step};
pub use touch::{Access, Target, Touch};
pub use visit::Visit;

/// Finds every command in `text`, and works out what each would do.
///
/// # Errors
/// If `text` does not parse.
pub fn analyse(text: &str, context: &Context<'_>) -> Result<Analysis, shellwords::Error> {
    let script = shellwords::parse(text)?;
    Ok(walk::Walker::new(context, text).analyse(&script))
}
