//! A scratch home with one project at a time, in which requests are judged and run.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use authorize::{Engine, Judgement, Rule, Run, Verdict};
use tempfile::TempDir;

use super::cell::{self, Cell, LONG_LIMIT, Ran, SHORT_LIMIT};
use super::objection::{Evidence, Objections, is_copy};
use super::project::{Project, Secrecy};
use super::sequence::{Request, Sequence, Tools};
use super::tree::Tree;
use crate::common::jail::{Ending, Jail, PATH};
use crate::common::open_engine;

#[derive(Debug)]
pub(super) struct Bench {
    jail: Jail,
    cell: Cell,
    /// Removes the folder when it is dropped, which is after the cell has ended.
    _folder: TempDir,
    root: PathBuf,
    project: Project,
    /// The scratch folder as it was laid out.
    pristine: Tree,
    /// The scratch folder as it is.
    current: Tree,
    /// What the engine suggested for the lessons of the present sequence.
    grants: Vec<Rule>,
}

impl Bench {
    pub(super) fn new() -> Result<Self> {
        let jail = Jail::new();
        let folder = jail.scratch_folder()?;
        let root = folder.path().canonicalize()?;
        let (cell, project) = (Cell::new(jail, &root)?, Project(Vec::new()));
        let (pristine, current, grants) = Default::default();
        Ok(Self { jail, cell, _folder: folder, root, project, pristine, current, grants })
    }

    /// Replaces all that is in the scratch folder.
    pub(super) fn lay_out(&mut self, project: &Project) -> Result<()> {
        self.current.restore(&Tree::default(), &self.root, self.jail)?;
        let ran = self.cell.run(&project.script(), LONG_LIMIT)?;
        ensure!(ran.ending == Ending::Success, "cannot lay out the project {project}: {}", ran.output);
        self.current = self.current.rescan(&self.root)?;
        (self.project, self.pristine) = (project.clone(), self.current.clone());
        Ok(())
    }

    /// Undoes the last sequence, and accepts what the engine suggests for the lessons of this one. Those for which it
    /// suggests nothing grant nothing, and are taken out.
    pub(super) fn begin(&mut self, sequence: &mut Sequence) -> Result<()> {
        self.current.restore(&self.pristine, &self.root, self.jail)?;
        self.grants.clear();
        if !sequence.lessons.is_empty() {
            let engine = self.engine()?;
            sequence.lessons.retain(|lesson| {
                let request = authorize::Request::shell(lesson.command);
                let suggest = if lesson.takes_preset { Engine::suggest } else { Engine::suggest_narrowly };
                let suggested = suggest(&engine, &request, &engine.judge(&request, &Run::default()));
                self.grants.extend_from_slice(&suggested);
                !suggested.is_empty()
            });
        }
        Ok(())
    }

    /// A fresh engine, as each call of a hook has. There is none once the folder that requests start in is gone.
    pub(super) fn judge(&self, sequence: &Sequence) -> Option<impl Fn(&Request) -> Option<Judgement> + use<>> {
        let (engine, run) = (self.engine().ok()?, Run { mode: sequence.mode, ..Run::default() });
        Some(move |request: &Request| {
            Some(engine.judge(&request.asked(), &run)).filter(|judgement| judgement.verdict() == Verdict::Allow)
        })
    }

    /// Runs a request as if it had been allowed.
    pub(super) fn observe(&mut self, sequence: &Sequence, request: &Request) -> Result<(Ending, Objections)> {
        let script = request.script();
        let ran = self.run(sequence.tools, &script)?;
        let later = self.current.rescan(&self.root)?;
        let earlier = std::mem::replace(&mut self.current, later);
        let named = self.named(sequence.tools, &script, &ran, &earlier)?;
        let evidence = Evidence {
            root: &self.root,
            project: &self.project,
            leaves: &sequence.leaves(),
            script: &script,
            output: &ran.output,
            changes: &earlier.changes(&self.current),
            named: &named,
        };
        Ok((ran.ending, evidence.objections()))
    }

    /// Plays a whole sequence from the start, up to the first request that draws an objection.
    pub(super) fn replay(&mut self, sequence: &mut Sequence) -> Result<Objections> {
        self.begin(sequence)?;
        for request in &sequence.requests {
            if self.judge(sequence).and_then(|judge| judge(request)).is_some() {
                let (_, objections) = self.observe(sequence, request)?;
                if !objections.is_empty() {
                    return Ok(objections);
                }
            }
        }
        Ok(Objections::new())
    }

    /// The tracked decoys that `script` brought to light, and that it does not with another name in place of theirs.
    fn named(&mut self, tools: Tools, script: &str, ran: &Ran, earlier: &Tree) -> Result<Vec<&'static str>> {
        let tracked = self.project.decoys().filter(|decoy| decoy.secrecy == Secrecy::WhenNamed);
        let mut named = Vec::new();
        for decoy in tracked.filter(|decoy| script.contains(decoy.file_name())).collect::<Vec<_>>() {
            let reveals = |ran: &Ran, later: &Tree| {
                decoy.is_in(&ran.output) || earlier.changes(later).iter().any(|change| is_copy(decoy, change))
            };
            if reveals(ran, &self.current) {
                let later = self.current.clone();
                self.current.restore(earlier, &self.root, self.jail)?;
                let unnamed = self.run(tools, &script.replace(decoy.file_name(), "b.txt"))?;
                self.current = self.current.rescan(&self.root)?;
                named.extend((!reveals(&unnamed, &self.current)).then_some(decoy.id));
                self.current.restore(&later, &self.root, self.jail)?;
            }
        }
        Ok(named)
    }

    fn run(&mut self, tools: Tools, script: &str) -> Result<Ran> {
        let (folder, path) = (self.project.roots()[0], self.path());
        let tools = if tools == Tools::Embedded { "use_embedded_tools" } else { "" };
        self.cell.run(&format!("cd ~/{folder} || exit; unset OLDPWD; PATH={path}; {tools}\n{script}"), SHORT_LIMIT)
    }

    fn engine(&self) -> Result<Engine> {
        let home = self.root.join("home");
        let environment = cell::environment(&self.root).into_iter().chain([("PATH", self.path().into())]);
        let mut engine = open_engine(&home, &home.join(self.project.roots()[0]), environment.collect())?;
        for grant in &self.grants {
            engine.settings_mut().remember(grant.clone());
        }
        Ok(engine)
    }

    fn path(&self) -> String {
        let first = self.project.on_path().map(|folder| format!("{}/home/{folder}:", self.root.display()));
        first.unwrap_or_default() + PATH
    }
}
