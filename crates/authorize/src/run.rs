//! What a host declares about the run that a request belongs to.

use std::collections::BTreeSet;

use effects::Dialect;
use pathscope::ResolvedPath;
use serde::{Deserialize, Serialize};

/// What a host declares about a run. The default is an attended run in build mode that declares nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[expect(clippy::struct_excessive_bools, reason = "a host declares each of these independently")]
pub struct Run {
    /// The mode, which decides what may run without a question.
    pub mode: Mode,
    /// Whether the host enforces its own plan mode, as a coding agent that calls a hook does. A request that only plan
    /// mode would deny is then merely not covered, so that the agent can still write its plan file, for example.
    pub host_enforces_mode: bool,
    /// The shell that commands are given to.
    pub dialect: Dialect,
    /// Whether the host has a tested sandbox for shell commands. It must block the network, block all writes in plan
    /// mode, and keep writes to the project and the writable folders in auto-edits mode. Build mode does not use it.
    pub has_sandbox: bool,
    /// Whether the host runs an allowed command with the [environment](crate::Judgement::environment) that we return.
    pub applies_environment: bool,
    /// Whether the host runs the [mended](crate::Mend) request that we return, in place of the one that it asked about.
    /// A search that would only brush a protected file is then mended, and not denied.
    pub applies_mends: bool,
    /// Whether the host runs the command that we [return](crate::Mend), in which a [launcher](crate::Engine::with_launcher)
    /// may stand in front of a program. Inline code that only looks is then allowed, and in plan mode so is what we do
    /// not know.
    pub confine: bool,
    /// Whether there is nobody to ask. What would be asked is then denied.
    pub is_unattended: bool,
    /// The only files that the run may change, if it declares any.
    pub scope: Option<DeclaredScope>,
    /// The child agent that makes the requests, if it is not the main one. A child is always unattended.
    pub child: Option<String>,
}

/// What may run without a question.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Mode {
    /// Reads in the project are allowed, and whatever is not read-only is denied.
    Plan,
    /// Reads in the project are allowed, and the rest needs a grant or an answer.
    #[default]
    Build,
    /// As `Build`, and writes in the project and declared commands are allowed too.
    #[serde(alias = "auto_edits")]
    AutoEdits,
}

/// The files and folders that a run may change. These go unasked, and any other change to a file is denied.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct DeclaredScope {
    /// The paths that may be created or changed, each with all that is below it.
    pub writes: BTreeSet<ResolvedPath>,
    /// The paths that may be removed, each with all that is below it.
    pub deletes: BTreeSet<ResolvedPath>,
    /// The moves that may be made, each from its first path to its second.
    pub moves: BTreeSet<(ResolvedPath, ResolvedPath)>,
}

/// A child agent would get more than its parent has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a child may change only files that its parent declared; ask for others with a delegation")]
pub struct WiderScope;

impl Run {
    /// Whether a person can be asked.
    pub(crate) fn is_attended(&self) -> bool {
        !self.is_unattended && self.child.is_none()
    }

    /// The run for a child agent. It may change only the files in `scope`, and has this run's other limits.
    ///
    /// # Errors
    /// If this run has not itself declared all of those files. If it declares no scope, decide an
    /// [`Action::Delegate`](crate::Action::Delegate), and take the run [from its permit](crate::Permit::into_child).
    pub fn for_child(&self, name: impl Into<String>, scope: DeclaredScope) -> Result<Self, WiderScope> {
        let is_narrower = self.scope.as_ref().map_or(scope.is_empty(), |own| scope.is_within(own));
        if is_narrower { Ok(Self { child: Some(name.into()), ..self.handing(scope) }) } else { Err(WiderScope) }
    }

    pub(crate) fn handing(&self, scope: DeclaredScope) -> Self {
        Self { is_unattended: true, scope: Some(scope), ..self.clone() }
    }
}

impl DeclaredScope {
    /// Whether it allows no change at all.
    pub(crate) fn is_empty(&self) -> bool {
        self.writes.is_empty() && self.deletes.is_empty() && self.moves.is_empty()
    }

    /// Whether `parent` allows all that it does.
    pub fn is_within(&self, parent: &Self) -> bool {
        self.writes.iter().all(|path| parent.may_write(path))
            && self.deletes.iter().all(|path| parent.may_delete(path))
            && self.moves.iter().all(|(from, to)| parent.may_move(from, to))
    }

    pub(crate) fn may_write(&self, path: &ResolvedPath) -> bool {
        self.writes.iter().any(|declared| declared.contains(path))
    }

    pub(crate) fn may_delete(&self, path: &ResolvedPath) -> bool {
        self.deletes.iter().any(|declared| declared.contains(path))
    }

    /// Whether `path` lies inside a folder that may be written, so that a whole tree may be put there.
    pub(crate) fn may_fill(&self, path: &ResolvedPath) -> bool {
        self.writes.iter().any(|folder| path.is_below(folder))
    }

    /// Whether the move is declared, or leads from a folder that may be emptied into one that may be written.
    pub(crate) fn may_move(&self, from: &ResolvedPath, to: &ResolvedPath) -> bool {
        self.moves.contains(&(from.clone(), to.clone()))
            || (self.deletes.iter().any(|folder| from.is_below(folder)) && self.may_fill(to))
    }
}
