//! Requests that are judged by their tool's name: the web, other tools, and delegation.

use std::collections::BTreeSet;

use effects::{FileOperation, PathAccess};
use grants::RuleQuery;
use pathscope::ResolvedPath;
use subjects::{FileTool, Tool, WebHost};

use super::Judge;
use super::permit::not_granted;
use super::rules::Rules;
use crate::request::Confirmation;
use crate::{Action, AmbiguousMcpName, DeclaredScope, Engine, Mode, Reason, Run};

pub(crate) fn file_tool(operation: &FileOperation) -> FileTool {
    match operation {
        FileOperation::Read(_) => FileTool::Read,
        FileOperation::ReadImage(_) => FileTool::ReadImage,
        FileOperation::List(_) => FileTool::List,
        FileOperation::Glob(_) => FileTool::Glob,
        FileOperation::Tree(_) => FileTool::Tree,
        FileOperation::FileCount(_) => FileTool::FileCount,
        FileOperation::Search { .. } => FileTool::Search,
        FileOperation::Create(_) => FileTool::Create,
        FileOperation::Edit(_) => FileTool::Edit,
        FileOperation::CreateFolder(_) => FileTool::Mkdir,
        FileOperation::Delete(_) => FileTool::Delete,
        FileOperation::Move { .. } => FileTool::Move,
    }
}

impl Judge<'_> {
    /// The file tool, if it is a special way to list or to read. Rules on `list` or `read` hold for it too.
    fn special_tool(&self) -> Option<FileTool> {
        self.tool
            .filter(|tool| matches!(tool, FileTool::Glob | FileTool::Tree | FileTool::FileCount | FileTool::ReadImage))
    }

    /// The grant that names such a tool, for its work at `path`.
    pub(super) fn special_tool_grant(&self, path: &ResolvedPath) -> Option<Reason> {
        let rule = self.rules.allowance(RuleQuery::Tool(&Tool::File(self.special_tool()?)), path)?;
        Some(self.rules.granted(rule))
    }

    /// The restriction that names such a tool, at the path of `touch` or somewhere below it.
    pub(super) fn special_tool_restriction(&self, touch: &PathAccess) -> Option<Reason> {
        let (tool, target) = (self.special_tool()?, touch.target.resolution());
        self.rules.path_restriction(tool, target).or_else(|| self.rules.restriction_naming_below(tool, target?.path()))
    }
}

impl Action {
    /// The tool and host that rules know it by, unless it is judged by its effects or has no usable name.
    pub(crate) fn tool(&self) -> Option<(Tool, Option<WebHost>)> {
        match self {
            Self::Shell(_) | Self::File(_) => None,
            Self::WebFetch(url) => Some((Tool::WebFetch, Some(WebHost::from_url(url)?))),
            Self::WebSearch(host) => Some((Tool::WebSearch, host.clone())),
            // A server may call its tool `read`, and that must not make it the file tool.
            Self::Tool(call) => {
                call.name.parse().ok().filter(|tool| matches!(tool, Tool::Named(_))).map(|tool| (tool, None))
            }
            Self::Delegate(_) => Some((Tool::Named("delegate".to_owned()), None)),
        }
    }
}

pub(super) fn judge(engine: &Engine, action: &Action, run: &Run, cwd: &ResolvedPath, rules: Rules<'_>) -> Vec<Reason> {
    let mut reasons = judge_by_name(engine, action, run, cwd, rules);
    if let Action::Tool(call) = action {
        reasons.extend(call.mcp_name.iter().flat_map(|name| mcp_restrictions(name, cwd, rules)));
        reasons.extend((call.confirmation() == Confirmation::Person).then_some(Reason::Unpreviewed));
    }
    reasons
}

/// The restrictions on MCP tools that `name` may stand for. It is tried with each server that a restriction names.
fn mcp_restrictions(name: &AmbiguousMcpName, cwd: &ResolvedPath, rules: Rules<'_>) -> Vec<Reason> {
    let restrictions = rules.sets().flat_map(|set| set.iter()).filter(|rule| rule.effect != grants::RuleAction::Allow);
    let servers = restrictions.filter_map(|rule| match &rule.subject {
        subjects::Subject::Tool(tool) => tool.mcp_server(),
        _ => None,
    });
    let on_server = |server: &str| {
        let restriction =
            |tool: &str| rules.restriction(RuleQuery::Tool(&Tool::Named(format!("mcp__{server}__{tool}"))), Some(cwd));
        match name {
            AmbiguousMcpName::Hyphenated(name) => {
                let (start, rest) = name.split_at_checked(server.len())?;
                restriction(rest.strip_prefix('-').filter(|_| Tool::unpunctuated(start) == Tool::unpunctuated(server))?)
            }
            AmbiguousMcpName::WithoutServer(tool) => restriction(tool).map(|reason| match reason {
                Reason::Restricted(rule) => Reason::MaybeRestricted(rule),
                reason => reason,
            }),
        }
    };
    servers.collect::<BTreeSet<_>>().into_iter().filter_map(on_server).collect()
}

fn judge_by_name(engine: &Engine, action: &Action, run: &Run, cwd: &ResolvedPath, rules: Rules<'_>) -> Vec<Reason> {
    let Some((tool, host)) = action.tool() else { return unnamed(action, run, cwd, rules) };
    let is_web = matches!(tool, Tool::WebFetch | Tool::WebSearch);
    let request = if is_web { RuleQuery::Web(&tool, host.as_ref()) } else { RuleQuery::Tool(&tool) };
    let ruling = match action {
        Action::Tool(call) if call.is_read_only => Reason::ReadOnly,
        // Such a child may change no file, and may run only what its parent could run unasked.
        Action::Delegate(scope) if scope.is_empty() => Reason::ReadOnly,
        Action::Tool(_) | Action::Delegate(_) if run.mode == Mode::Plan => Reason::PlanMode,
        Action::Delegate(scope) if run.scope.as_ref().is_some_and(|own| !scope.is_within(own)) => Reason::OutsideScope,
        Action::Delegate(_) if run.child.is_some() && run.scope.is_some() => Reason::DeclaredScope,
        // The child's changes go unasked, so a grant to delegate must not stand for more than auto-edits mode does.
        Action::Delegate(scope) if run.scope.is_none() && !only_edits_project(engine, scope) => {
            Reason::FreshConfirmation
        }
        Action::WebFetch(_) if host.as_ref().is_some_and(|host| host.port().is_some()) => Reason::FreshConfirmation,
        _ => rules.allowance(request, cwd).map_or_else(not_granted, |rule| rules.granted(rule)),
    };
    rules.restriction(request, Some(cwd)).into_iter().chain([ruling]).collect()
}

fn only_edits_project(engine: &Engine, scope: &DeclaredScope) -> bool {
    let moved = scope.moves.iter().flat_map(|(from, to)| [from, to]);
    scope.deletes.is_empty() && scope.writes.iter().chain(moved).all(|path| engine.is_in_project(path))
}

fn unnamed(action: &Action, run: &Run, cwd: &ResolvedPath, rules: Rules<'_>) -> Vec<Reason> {
    if matches!(action, Action::WebFetch(_)) {
        let unclear = Reason::Malformed("the URL has no clear http or https host".to_owned());
        return rules
            .restriction(RuleQuery::Web(&Tool::WebFetch, None), Some(cwd))
            .into_iter()
            .chain([unclear])
            .collect();
    }
    let unclear = Reason::Malformed("the tool's name is empty, reserved or not a plain name".to_owned());
    [unclear].into_iter().chain((run.mode == Mode::Plan).then_some(Reason::PlanMode)).collect()
}
