//! What an agent's file tool would do, as an analysis with a single step.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use pathscope::expand_tilde;
use programs::spelling::last_component;
use programs::{IgnoreRules, NameRule, Selection, SkipOptions, TreeFilter};
use serde::{Deserialize, Serialize};
use shellwords::Span;

use crate::touch::final_link;
use crate::{
    Access, Analysis, Context, Effect, EffectKind, EffectOrigin, NameBudget, PathAccess, PathTarget, Step, Traversal,
};

/// What a file tool is asked to do. A relative path starts in the working folder, and `~` is home.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum FileOperation {
    /// Reads a file.
    Read(String),
    /// Shows an image to the model.
    ReadImage(String),
    /// Lists a folder.
    List(String),
    /// Looks for names below a folder.
    Glob(String),
    /// Lists a folder and all below it.
    Tree(String),
    /// Counts the files below a folder.
    FileCount(String),
    /// Searches the contents of a file, or of the files below a folder.
    Search {
        /// The file or folder.
        path: String,
        /// The glob that limits the files, in the manner of `rg --glob`. One that starts with `!` leaves files out.
        glob: Option<String>,
    },
    /// Writes a whole file.
    Create(String),
    /// Changes part of a file.
    Edit(String),
    /// Creates a folder.
    CreateFolder(String),
    /// Removes a file or folder.
    Delete(String),
    /// Moves a file or folder.
    Move {
        /// What is moved.
        from: String,
        /// Its new path.
        to: String,
    },
}

impl FileOperation {
    /// Works out what it would do.
    pub fn analyse(&self, context: &Context<'_>) -> Analysis {
        let touch = |access: Access, path: &str| {
            let resolved = context.cwd.resolve(expand_tilde(Path::new(path), context.home), final_link(access));
            PathAccess::new(access, resolved.map_or_else(|_| PathTarget::unknown(path), PathTarget::Resolved))
        };
        let touches = match self {
            Self::Read(path) | Self::ReadImage(path) => vec![touch(Access::Read, path)],
            Self::List(path) | Self::Glob(path) | Self::Tree(path) | Self::FileCount(path) => {
                vec![touch(Access::List, path)]
            }
            Self::Search { path, glob } => {
                vec![PathAccess { visit: Some(Arc::new(search(glob.as_deref()))), ..touch(Access::Read, path) }]
            }
            Self::Create(path) | Self::Edit(path) => vec![touch(Access::Write, path)],
            Self::CreateFolder(path) => vec![touch(Access::CreateFolder, path)],
            Self::Delete(path) => vec![touch(Access::Delete, path)],
            Self::Move { from, to } => {
                let to = touch(Access::Place, to);
                vec![PathAccess { moved_to: to.target.path().cloned(), ..touch(Access::Move, from) }, to]
            }
        };
        Analysis::of_touches(touches, context)
    }
}

impl Analysis {
    /// What a tool may do to `paths` that it only seems to be given. One that no file can be at is left out.
    pub fn of_guesses(paths: impl IntoIterator<Item = (Access, PathBuf)>, context: &Context<'_>) -> Self {
        let touches = paths.into_iter().filter_map(|(access, path)| {
            let target = context.cwd.resolve(path, final_link(access)).ok()?;
            Some(PathAccess::new(access, PathTarget::Resolved(target)))
        });
        Self::of_touches(touches.collect(), context)
    }

    fn of_touches(touches: Vec<PathAccess>, context: &Context<'_>) -> Self {
        let effect =
            |touch| Effect { kind: EffectKind::Path(touch), origin: EffectOrigin::Word(0), span: Span::default() };
        let step = Step {
            start_folder: Some(context.cwd.clone()),
            folder: Some(context.cwd.clone()),
            effects: touches.into_iter().map(effect).collect(),
            ..Step::default()
        };
        Self {
            steps: vec![step],
            exhausted: None,
            names: NameBudget::default(),
            settings_home: context.settings_home().cloned(),
            outline: None,
            is_provisional: false,
        }
    }
}

/// Agents' search tools are built on ripgrep: they look into hidden files, and pass over ignored ones.
fn search(glob: Option<&str>) -> Traversal {
    Traversal { filter: Arc::new(search_filter(glob)), ..Traversal::default() }
}

fn search_filter(glob: Option<&str>) -> TreeFilter<'static> {
    let avoid = SkipOptions { file: &["!{}"], folder: &["!{}"], instead: None };
    let mut filter = TreeFilter { avoid: Some(avoid), ignores: Some(IgnoreRules::Ripgrep), ..TreeFilter::default() };
    let Some(glob) = glob else { return filter };
    let (selection, glob) = glob.strip_prefix('!').map_or((Selection::Take, glob), |rest| (Selection::Leave, rest));
    let name = last_component(glob);
    let is_list = glob.contains(' ') || (glob.contains(',') && !glob.contains('{'));
    match (selection, alternatives(name).filter(|_| !is_list)) {
        (Selection::Take, Some(names)) => {
            filter.unmatched = Selection::Leave;
            let rule = |name| NameRule::named(Selection::Take, programs::EntryKinds::Files, name);
            filter.rules = names.into_iter().map(rule).collect();
        }
        (Selection::Leave, Some(names)) if glob.strip_prefix("**/").unwrap_or(glob) == name => {
            let rule = |name| NameRule::named(Selection::Leave, programs::EntryKinds::All, name);
            filter.rules = names.into_iter().map(rule).collect();
        }
        // In ripgrep a glob overrides the ignore files, so one that we do not understand may select any file.
        _ => filter.ignores = None,
    }
    filter
}

/// The globs that `*.{ts,tsx}` stands for, if it has at most one group.
fn alternatives(glob: &str) -> Option<Vec<String>> {
    let Some((before, rest)) = glob.split_once('{') else {
        return (!glob.is_empty() && !glob.contains('}')).then(|| vec![glob.to_owned()]);
    };
    let (group, after) = rest.split_once('}')?;
    let is_simple = ![before, group, after].iter().any(|part| part.contains(['{', '}', '\\', '[']));
    is_simple.then(|| group.split(',').map(|choice| [before, choice, after].concat()).collect())
}
