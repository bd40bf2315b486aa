//! Some shells in a scratch folder, and the comparisons that they can make.

use std::fmt;

use anyhow::{Context as _, Result};
use effects::{Analysis, Context, Inherited};
use pathscope::Project;

use super::compare::unaccounted;
use super::scratch::Scratch;
use super::session::{Observation, Session};
use super::{Script, Shell, Way};

/// How often two scripts are run before a difference counts, since background jobs race.
const ATTEMPTS: usize = 5;

/// Running shells, with a scratch folder of their own.
#[derive(Debug)]
pub struct Bench {
    sessions: Vec<Session>,
    scratch: Scratch,
    project: Option<Project>,
    inherited: Inherited,
}

/// The result of one comparison.
#[derive(Debug)]
pub enum Verdict {
    /// All is accounted for, among it this many commands and written files.
    Agreed(usize, usize),
    /// The shell did something else.
    Disagreed(Disagreement),
}

/// Something that a shell did and that we did not foresee.
#[derive(Debug)]
pub struct Disagreement {
    /// The shell.
    pub shell: Shell,
    /// The script.
    pub text: String,
    /// What happened.
    pub surprise: String,
}

impl Bench {
    /// Starts `shells`.
    ///
    /// # Errors
    /// If one of them, or a wrapper that the scripts use, is not installed.
    pub fn new(shells: &[Shell]) -> Result<Self> {
        let scratch = Scratch::new(shells)?;
        let sessions = shells.iter().map(|&shell| Session::start(shell, &scratch)).collect::<Result<_>>()?;
        let project = Project::at(scratch.project.clone(), &scratch.home);
        Ok(Self { sessions, project, inherited: scratch.environment().into_iter().collect(), scratch })
    }

    /// What Hallpass makes of `text` in the scratch folder, if it parses.
    pub fn analyse(&self, text: &str, shell: Shell) -> Option<Analysis> {
        let context = Context {
            home: &self.scratch.home,
            project: self.project.as_ref(),
            cwd: &self.scratch.project,
            cwd_as_given: self.scratch.project.as_path(),
            inherited: &self.inherited,
            dialect: shell.dialect(),
        };
        effects::analyse(text, &context).ok()
    }

    /// Runs `script`, and looks in `analysis` for all that it did.
    ///
    /// # Errors
    /// If the shell does not finish it.
    pub fn check(&mut self, script: &Script, analysis: &Analysis, shell: Shell, way: Way) -> Result<Verdict> {
        let seen = self.run(script, shell, way)?;
        Ok(match unaccounted(analysis, &seen, &self.scratch) {
            None => Verdict::Agreed(seen.records.len(), seen.written.len()),
            Some(surprise) => self.disagreement(script, shell, &format!("by {way:?}, {surprise}")),
        })
    }

    /// Runs `script` and another spelling of it, which must do the same.
    ///
    /// # Errors
    /// If the shell does not finish them.
    pub fn check_alike(&mut self, script: &Script, spelling: &str, shell: Shell) -> Result<Verdict> {
        let respelled = Script { text: spelling.to_owned(), ..script.clone() };
        let (mut ours, mut theirs) = (Vec::new(), Vec::new());
        for _ in 0..ATTEMPTS {
            ours.push(self.run(script, shell, Way::Eval)?);
            theirs.push(self.run(&respelled, shell, Way::Eval)?);
            if let Some(seen) = ours.iter().find(|seen| theirs.contains(seen)) {
                return Ok(Verdict::Agreed(seen.records.len(), seen.written.len()));
            }
        }
        Ok(self.disagreement(script, shell, &format!("did {:?}, but as {spelling:?} did {:?}", ours[0], theirs[0])))
    }

    fn run(&mut self, script: &Script, shell: Shell, way: Way) -> Result<Observation> {
        let session = self.sessions.iter_mut().find(|session| session.shell == shell);
        session.with_context(|| format!("{shell:?} was not started"))?.run(script, way, &self.scratch)
    }

    fn disagreement(&self, script: &Script, shell: Shell, surprise: &str) -> Verdict {
        let base = self.scratch.project.parent().map(|base| base.to_string()).unwrap_or_default();
        Verdict::Disagreed(Disagreement { shell, text: script.text.clone(), surprise: surprise.replace(&base, "…") })
    }
}

impl fmt::Display for Disagreement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}\n    {:?} {}", self.text, self.shell, self.surprise)
    }
}
