//! What is loaded once for all sessions that started in one folder.

use std::collections::HashMap;

use authorize::{Engine, Inherited, Judgement, Request, TreeCache};
use grants::{Locations, Settings};
use pathscope::{Project, ResolvedPath};

use super::prompts::{AgentMode, Prompt, Prompting};
use crate::Host;

#[derive(Debug)]
pub(super) struct Site {
    start: ResolvedPath,
    pub(super) engine: Engine,
    agents: HashMap<Host, Box<dyn Prompting>>,
}

impl Site {
    pub(super) fn open(start: &ResolvedPath, locations: &Locations, inherited: &Inherited) -> Self {
        let project = Project::discover(start, locations.home());
        let settings = Settings::load(locations, project.as_ref());
        let engine = Engine::new(settings, project, start.as_path(), inherited.clone());
        Self { start: start.clone(), engine, agents: HashMap::new() }
    }

    /// What the agent does by itself. A call from no known agent is taken to need a prompt.
    pub(super) fn prompt(
        &mut self,
        host: Option<Host>,
        mode: AgentMode,
        trees: &TreeCache,
        request: &Request,
        judgement: &Judgement,
    ) -> Prompt {
        let Some(host) = host else { return Prompt::Avoidable };
        let Some(load) = host.agent().transcripts.as_ref().and_then(|format| format.prompting) else {
            return Prompt::None;
        };
        let agent = self.agents.entry(host).or_insert_with(|| load(&self.engine, &self.start));
        agent.prompt(mode, &self.engine, trees, request, judgement)
    }
}
