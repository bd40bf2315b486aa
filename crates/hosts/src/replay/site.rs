//! What is loaded once for all sessions that started in one folder.

use std::collections::HashMap;
use std::sync::Arc;

use authorize::{Action, Engine, Inherited, Judgement, Request, Run};
use effects::EffectKind;
use grants::{Locations, Settings};
use pathscope::{Project, ResolvedPath};

use super::prompts::{AgentMode, Prompt, Prompting};
use crate::Host;

const MOST_SEARCHES: usize = 64;

#[derive(Debug)]
pub(super) struct Site {
    start: ResolvedPath,
    pub(super) engine: Engine,
    agents: HashMap<Host, Box<dyn Prompting>>,
    /// The judgements that took a walk through a folder. A search tool's request does not hold the text that is sought,
    /// so most of a project's searches are the same request.
    searches: HashMap<(Action, ResolvedPath, bool), Arc<Judgement>>,
}

impl Site {
    pub(super) fn open(start: &ResolvedPath, locations: &Locations, inherited: &Inherited) -> Self {
        let project = Project::discover(start, locations.home());
        let settings = Settings::load(locations, project.as_ref());
        let engine = Engine::new(settings, project, start.as_path(), inherited.clone());
        Self { start: start.clone(), engine, agents: HashMap::new(), searches: HashMap::new() }
    }

    pub(super) fn judge(
        &mut self,
        action: Action,
        cwd: &ResolvedPath,
        applies_mends: bool,
    ) -> (Arc<Judgement>, Request) {
        let request = Request::from(action.clone()).in_folder(cwd.as_path());
        let key = (action, cwd.clone(), applies_mends);
        if let Some(judgement) = self.searches.get(&key) {
            return (Arc::clone(judgement), request);
        }
        let judgement = Arc::new(self.engine.judge(&request, &Run { applies_mends, ..Run::default() }));
        let mut effects = judgement.steps().iter().flat_map(|step| &step.effects);
        if effects.any(|effect| matches!(&effect.kind, EffectKind::Path(touch) if touch.visit.is_some())) {
            if self.searches.len() >= MOST_SEARCHES {
                // A search that is still wanted costs one more walk.
                self.searches.clear();
            }
            self.searches.insert(key, Arc::clone(&judgement));
        }
        (judgement, request)
    }

    /// What the agent does by itself. A call from no known agent is taken to need a prompt.
    pub(super) fn prompt(
        &mut self,
        host: Option<Host>,
        mode: AgentMode,
        request: &Request,
        judgement: &Judgement,
    ) -> Prompt {
        let Some(host) = host else { return Prompt::Avoidable };
        let Some(load) = host.agent().transcripts.as_ref().and_then(|format| format.prompting) else {
            return Prompt::None;
        };
        let agent = self.agents.entry(host).or_insert_with(|| load(&self.engine, &self.start));
        agent.prompt(mode, &self.engine, request, judgement)
    }
}
