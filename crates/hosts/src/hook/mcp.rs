//! Restrictions on MCP tools, for hosts that do not say plainly which server a tool belongs to.

use authorize::{Action, ToolCall, Verdict};
use grants::{RuleAction, RuleSet};
use subjects::{Subject, Tool};

use crate::Host;

/// What Cursor puts before the name of an MCP tool.
pub(super) const CURSOR_PREFIX: &str = "MCP:";

/// For each restriction that may mean the tool which `host` calls `name`: a call that it matches, and the
/// strictest verdict that may follow.
pub(super) fn other_names(host: Option<Host>, name: &str, rules: &RuleSet) -> Vec<(Action, Verdict)> {
    if !matches!(host, Some(Host::Copilot | Host::Cursor)) || name.starts_with("mcp__") {
        return Vec::new();
    }
    let restricted =
        rules.iter().filter(|rule| rule.effect != RuleAction::Allow).filter_map(|rule| match &rule.subject {
            Subject::Tool(tool) => Some((tool, tool.mcp_server()?)),
            _ => None,
        });
    restricted
        .filter_map(|(tool, server)| {
            let (own_name, ceiling) = match host {
                Some(Host::Copilot) => {
                    let (start, rest) = name.split_at_checked(server.len())?;
                    let is_server = Tool::unpunctuated(start) == Tool::unpunctuated(server);
                    (rest.strip_prefix('-').filter(|_| is_server)?, Verdict::Deny)
                }
                // The tool may as well be another server's.
                _ => (name.strip_prefix(CURSOR_PREFIX)?, Verdict::Ask),
            };
            let name = format!("mcp__{server}__{own_name}");
            tool.covers_in_any_spelling(&Tool::Named(name.clone()))
                .then(|| (Action::Tool(Box::new(ToolCall { name, ..ToolCall::default() })), ceiling))
        })
        .collect()
}
