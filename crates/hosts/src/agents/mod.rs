//! The list of agents. Everything that is particular to one agent is in its folder here.
//!
//! To add an agent, write a module with an [`AGENT`](Agent) and give it a line in the list below. The hook, `setup`,
//! `import`, `replay` and the command line's help all go by that list.

mod claude;
mod codex;
mod copilot;
mod cursor;
mod gemini;
mod opencode;

use crate::hook::Protocol;
use crate::import::RulesFormat;
use crate::replay::TranscriptFormat;
use crate::setup::Setup;

/// Declares [`Host`], with one variant for each agent.
macro_rules! hosts {
    ($($variant:ident: $title:literal => $agent:path,)*) => {
        /// A coding agent that can run Hallpass as its hook.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Host {
            $(#[doc = $title] $variant,)*
        }

        impl Host {
            /// Every agent.
            pub const ALL: [Self; [$($title),*].len()] = [$(Self::$variant),*];

            /// The name that people know it by.
            pub(crate) fn title(self) -> &'static str {
                match self { $(Self::$variant => $title,)* }
            }

            pub(crate) fn agent(self) -> &'static Agent {
                match self { $(Self::$variant => &$agent,)* }
            }
        }
    };
}

hosts! {
    Claude: "Claude Code" => claude::AGENT,
    Codex: "Codex" => codex::AGENT,
    Copilot: "Copilot CLI" => copilot::AGENT,
    Cursor: "Cursor" => cursor::AGENT,
    Gemini: "Gemini CLI" => gemini::AGENT,
    Opencode: "opencode" => opencode::AGENT,
}

/// Everything that Hallpass knows about one agent.
pub(crate) struct Agent {
    /// Its name on our command line.
    pub(crate) name: &'static str,
    /// The programs whose presence on `PATH` shows that it is installed.
    pub(crate) programs: &'static [&'static str],
    /// The folder of its settings, below home and below a project's root.
    pub(crate) folder: &'static str,
    /// The environment variable that moves that folder out of home.
    pub(crate) folder_variable: Option<&'static str>,
    pub(crate) protocol: &'static dyn Protocol,
    pub(crate) setup: Setup,
    /// How to import its permission rules, if we can.
    pub(crate) rules: Option<RulesFormat>,
    /// How to read its transcripts, if we can.
    pub(crate) transcripts: Option<TranscriptFormat>,
}
