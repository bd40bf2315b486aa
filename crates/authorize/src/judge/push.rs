//! What the repository says of where a `git push` goes, and which earlier steps may change that.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;

use effects::{EffectKind, Step};
use pathscope::{Project, ResolvedPath, WorkTree};
use programs::{ArgValue, Meaning};
use subjects::PushFacts;

/// After more changes of branch than this, any branch may be checked out.
const MAX_SWITCHES: usize = 8;

/// The names that mark a branch as one that several people work on.
const SHARED_BRANCHES: [&str; 7] = ["main", "master", "develop", "trunk", "production", "staging", "release"];

/// The facts for the pushes among some steps. Nothing is read until one asks.
pub(super) struct Pushes<'a> {
    steps: &'a [Step],
    /// The user's home, unless the steps may run on another machine.
    home: Option<&'a ResolvedPath>,
    /// The facts as they are before the command runs, by folder.
    on_disk: RefCell<HashMap<&'a ResolvedPath, Option<PushFacts>>>,
    /// The steps that may change them, by their index.
    switches: OnceCell<Vec<(usize, Switch)>>,
}

/// What a step may do to where a later push goes.
enum Switch {
    /// It may check out the branch of this name.
    To(String),
    /// It may check out any branch, or change the settings.
    Unknown,
}

impl<'a> Pushes<'a> {
    pub(super) fn new(steps: &'a [Step], home: Option<&'a ResolvedPath>) -> Self {
        Self { steps, home, on_disk: RefCell::default(), switches: OnceCell::new() }
    }

    /// The facts by the time that the step with this index runs, if they are known.
    pub(super) fn facts(&self, index: usize) -> Option<PushFacts> {
        let step = &self.steps[index];
        let variables = step.invocation.as_ref()?.environment().variables();
        let is_redirected = variables.iter().any(|it| {
            ["GIT_DIR", "GIT_COMMON_DIR", "GIT_CONFIG", "HOME"].iter().any(|start| it.name.starts_with(start))
        });
        let folder = step.folder.as_ref().filter(|_| !is_redirected)?;
        let mut facts = self.on_disk.borrow_mut().entry(folder).or_insert_with(|| self.read(folder)).clone()?;
        let all = || self.steps.iter().enumerate().filter_map(|(index, step)| Some((index, switch(step)?))).collect();
        for (_, switch) in self.switches.get_or_init(all).iter().take_while(|(earlier, _)| *earlier < index) {
            // The step may fail, so the branches before it still count.
            match switch {
                Switch::To(branch) if facts.branches.len() <= MAX_SWITCHES => facts.branches.push(branch.clone()),
                Switch::To(_) | Switch::Unknown => return None,
            }
        }
        Some(facts)
    }

    /// A branch that others depend on among those that the step with this index pushes to, as a message calls it.
    /// `refspec` is the index of the word that names the branches, if one does.
    pub(super) fn shared_branch(&self, index: usize, refspec: Option<usize>) -> Option<String> {
        let step = &self.steps[index];
        let invocation = step.invocation.as_ref()?;
        let mut facts = self.facts(index);
        if let Some((facts, folder)) = facts.as_mut().zip(step.folder.as_ref()) {
            // An earlier checkout most likely succeeds, unless what it names is a file.
            let switched = facts.branches.iter().rposition(|name| !folder.as_path().join(name).exists());
            facts.branches = vec![facts.branches.swap_remove(switched.unwrap_or(0))];
        }
        let meaning = invocation.meaning();
        let refspec = refspec.map(|word| ArgValue::of(&invocation.words()[word], word));
        let remote = meaning.operands.first().and_then(|remote| remote.text()).unwrap_or("origin");
        let default = || self.work_tree(step.folder.as_ref()?)?.default_branch(remote);
        let is_shared = |name: &str| has_shared_name(name) || default().is_some_and(|default| default == name);
        PushFacts::pushed_branches(facts.as_ref(), &meaning, refspec).into_iter().find_map(|branch| match branch {
            Some(name) => is_shared(name).then(|| name.to_owned()),
            None => Some("whichever branch this reaches".to_owned()),
        })
    }

    fn work_tree(&self, folder: &ResolvedPath) -> Option<WorkTree> {
        Project::at(folder.clone(), self.home?)?.work_tree_at(folder)
    }

    fn read(&self, folder: &ResolvedPath) -> Option<PushFacts> {
        let work_tree = self.work_tree(folder)?;
        let settings = work_tree.config().settings().map(|(key, value)| (key.to_owned(), value.to_owned())).collect();
        Some(PushFacts { branches: vec![work_tree.branch()?], settings })
    }
}

/// Whether a branch's name marks it as one that several people work on.
pub(super) fn has_shared_name(branch: &str) -> bool {
    SHARED_BRANCHES.contains(&branch) || branch.starts_with("release/")
}

fn switch(step: &Step) -> Option<Switch> {
    let changes = step.effects.iter().any(|effect| matches!(effect.kind, EffectKind::Run(_) | EffectKind::Unknown(..)));
    let meaning = step.invocation.as_ref().filter(|_| changes)?.meaning();
    match meaning.path[..] {
        ["git", "checkout" | "switch"] => checked_out(&meaning),
        ["git", "rebase"] if meaning.operands.len() < 2 => None,
        ["git", "branch"] if !meaning.options.iter().any(|given| matches!(given.name, "-m" | "-M" | "-u")) => None,
        ["git", "bisect" | "branch" | "config" | "rebase" | "symbolic-ref", ..]
        | ["git", "stash", "branch"]
        | ["gh", "co"]
        | ["gh" | "glab", _, "checkout"] => Some(Switch::Unknown),
        _ => None,
    }
}

fn checked_out(meaning: &Meaning<'_>) -> Option<Switch> {
    let own = || meaning.options.iter().filter(|given| !given.is_global);
    let created =
        own().find(|given| matches!(given.name, "-b" | "-B" | "-c" | "-C" | "--orphan")).and_then(|given| given.value);
    let name = created.or(meaning.operands.first().copied())?;
    // `-` and `@{-1}` are earlier branches, and `--track origin/main` makes up a name.
    let is_made_up = created.is_none() && own().any(|given| matches!(given.name, "-t" | "--track"));
    let name = ArgValue::text(name).filter(|name| *name != "-" && !name.starts_with('@') && !is_made_up);
    Some(name.map_or(Switch::Unknown, |name| Switch::To(name.to_owned())))
}
