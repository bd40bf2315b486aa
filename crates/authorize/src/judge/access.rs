//! What each kind of path access means to the rules. This is the only place that translates an [`Access`] into the
//! terms of protected paths and of rules on file tools.

use effects::{Access, PathAccess};
use pathscope::{FileAccess, FileKind, ProtectedHit, Protection};
use subjects::FileTool;

use super::Judge;

/// The protections and rules that apply to one access.
pub(super) struct AccessRules {
    /// The protections that it is up against.
    pub(super) protections: &'static [FileAccess],
    /// An ask or deny rule on any one of these tools stops it.
    pub(super) restricted_by: &'static [FileTool],
    /// It is allowed if every one of these tools is, and the first one's rule is given as the reason. If the list is
    /// empty, no rule on a path allows it.
    pub(super) allowed_by: &'static [FileTool],
}

impl Judge<'_> {
    /// The rules for `touch` at the path that it names.
    pub(super) fn access_rules(&self, touch: &PathAccess) -> AccessRules {
        let is_new = touch.target.resolution().is_some_and(|target| target.kind() == FileKind::Missing);
        AccessRules::of(touch.access, self.tool, touch.visit.is_some(), is_new)
    }
}

impl AccessRules {
    /// The table. `tool` is the file tool that makes the access, unless a command does. `is_new` says that nothing is
    /// at the path yet.
    pub(super) fn of(access: Access, tool: Option<FileTool>, is_recursive: bool, is_new: bool) -> Self {
        use FileAccess as On;
        use FileTool::{Create, Delete, Edit, List, Mkdir, Move, Read, Search};
        let row = |protections, restricted_by, allowed_by| Self { protections, restricted_by, allowed_by };
        match access {
            Access::Enter | Access::List => row(&[On::List], &[List], &[List]),
            Access::Read if is_recursive => row(&[On::Read], &[Search], &[Search]),
            Access::Read => row(&[On::Read], &[Read], &[Read]),
            Access::Write if tool == Some(Create) => row(&[On::Write], &[Create], &[Create]),
            Access::Write if tool == Some(Edit) => row(&[On::Write], &[Edit], &[Edit]),
            Access::Write if is_new => row(&[On::Write], &[Create, Edit], &[Create]),
            Access::Write => row(&[On::Write], &[Create, Edit], &[Edit]),
            Access::CreateFolder => row(&[On::Write], &[Mkdir], &[Mkdir]),
            Access::Place if tool == Some(Move) => row(&[On::Write], &[Create, Edit], &[Move]),
            // A tree consists of both folders and files, so both must be allowed.
            Access::Place => row(&[On::Write], &[Create, Edit], &[Mkdir, Create]),
            Access::Delete => row(&[On::Delete], &[Delete], &[Delete]),
            // A move counts as a read too: after `mv .env notes`, anyone may read the secret.
            Access::Move => row(&[On::Delete, On::Read], &[Move, Read], &[Move]),
            Access::Mention => row(&[On::Read, On::Write], &[Read, Edit], &[]),
        }
    }
}

/// Whether `hit` speaks against `access`.
///
/// A file that runs later, such as a git hook, needs its own grant only where code may be put into it. An empty folder
/// and a deleted file do not run, and a program that is merely given a script's name most likely runs or checks it.
pub(super) fn matters(hit: &ProtectedHit, access: Access) -> bool {
    hit.protection() > Protection::OwnGrant
        || !matches!(access, Access::CreateFolder | Access::Delete | Access::Mention)
}
