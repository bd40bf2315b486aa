//! What is known of a shell's state at one point of a script.

mod content;
mod pipe;

use std::collections::BTreeMap;
use std::path::Path;
use std::rc::Rc;

use pathscope::ResolvedPath;
use programs::Arg;
use smallvec::SmallVec;
use subjects::{Environment, Variable};

pub(crate) use self::content::{Sign, VariableValue, is_integer};
pub(crate) use self::pipe::PipeContents;
use crate::Sketch;
use crate::budget::{Budget, Budgeted, ExceededLimit, MAX_VARIABLES};

/// One state that the shell may be in. Clones share it until one of them changes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Shell(Rc<State>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct State {
    place: Option<WorkingFolder>,
    /// Where `cd -` leads.
    previous: Option<WorkingFolder>,
    /// The variables that the script has set. Any other is inherited.
    variables: BTreeMap<Rc<str>, VariableValue>,
    /// What is known of the variables whose values are unknown.
    sketches: BTreeMap<Rc<str>, Rc<Sketch>>,
    environment: Environment<'static>,
}

/// A working folder.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct WorkingFolder {
    pub(crate) real: ResolvedPath,
    /// What `$PWD` holds, if the shell came here through a link.
    pub(crate) logical: Option<Rc<Path>>,
}

/// Every state that the shell may be in. Past a handful, they are merged into one that knows less.
#[derive(Clone, Debug, Default)]
pub(crate) struct ShellStates(SmallVec<[Shell; 2]>);

const MAX_STATES: usize = 8;

impl WorkingFolder {
    pub(crate) fn new(real: ResolvedPath, logical: &Path) -> Self {
        Self { logical: (logical.as_os_str() != real.as_path().as_os_str()).then(|| logical.into()), real }
    }

    pub(crate) fn logical(&self) -> &Path {
        self.logical.as_deref().unwrap_or(self.real.as_path())
    }
}

impl Shell {
    /// A shell that has just started in `place`, with these changes to the inherited environment.
    pub(crate) fn new(place: Option<WorkingFolder>, environment: Environment<'static>) -> Self {
        let content = |value: &Option<Arg<'_>>| value.as_ref().map_or(VariableValue::Unknown, VariableValue::from);
        let changed = environment.variables().iter();
        let mut variables: BTreeMap<_, _> =
            changed.map(|variable| (Rc::from(&*variable.name), content(&variable.value))).collect();
        if environment.is_cleared() {
            variables.entry("HOME".into()).or_insert(VariableValue::Unknown);
        }
        Self(Rc::new(State { place, previous: None, variables, sketches: BTreeMap::new(), environment }))
    }

    pub(crate) fn place(&self) -> Option<&WorkingFolder> {
        self.0.place.as_ref()
    }

    pub(crate) fn folder(&self) -> Option<&ResolvedPath> {
        self.place().map(|place| &place.real)
    }

    pub(crate) fn previous_place(&self) -> Option<&WorkingFolder> {
        self.0.previous.as_ref()
    }

    pub(crate) fn environment(&self) -> &Environment<'static> {
        &self.0.environment
    }

    pub(crate) fn variable(&self, name: &str) -> Option<&VariableValue> {
        self.0.variables.get(name)
    }

    /// How the script has changed `name` in the environment, if it has.
    pub(crate) fn exported(&self, name: &str) -> Option<&Variable<'static>> {
        self.environment().variables().iter().find(|variable| variable.name == name)
    }

    /// Charges `budget` for the work that each command does with this state: copying it, comparing it and recording its
    /// folder.
    pub(crate) fn charge(&self, budget: &mut Budget) -> Budgeted<()> {
        // A copy shares the text of each variable, and a comparison reads it quickly.
        let weight = |(name, content): (&Rc<str>, &VariableValue)| match content {
            VariableValue::Text(text) => size_of::<usize>() + (name.len() + text.len()) / 64,
            _ => size_of::<usize>() + name.len() / 64,
        };
        budget.text(self.0.variables.iter().map(weight).sum())?;
        budget.environment(self.environment())?;
        budget.folder(self.folder().map(ResolvedPath::as_path))?;
        budget.folder(self.place().and_then(|place| place.logical.as_deref()))
    }

    pub(crate) fn moved_to(&self, place: Option<WorkingFolder>) -> Self {
        // A move to an unknown folder may consist of several moves, so `cd -` is unknown after it too.
        let previous = self.0.place.clone().filter(|_| place.is_some());
        Self(Rc::new(State { place, previous, ..State::clone(&self.0) }))
    }

    pub(crate) fn set(&mut self, name: &str, content: VariableValue) -> Budgeted<()> {
        let State { variables, sketches, .. } = Rc::make_mut(&mut self.0);
        sketches.remove(name);
        variables.insert(name.into(), content);
        if variables.len() > MAX_VARIABLES { Err(ExceededLimit::Variables) } else { Ok(()) }
    }

    pub(crate) fn sketch(&self, name: &str) -> Option<&Sketch> {
        self.0.sketches.get(name).map(Rc::as_ref)
    }

    /// Records what is known of the value that `name` has just been [set](Self::set) to.
    pub(crate) fn set_sketch(&mut self, name: &str, sketch: Option<Sketch>) {
        if let Some(sketch) = sketch {
            Rc::make_mut(&mut self.0).sketches.insert(name.into(), Rc::new(sketch));
        }
    }

    pub(crate) fn export(&mut self, name: &str, value: Option<Arg<'static>>) {
        Rc::make_mut(&mut self.0).environment.set(name.to_owned(), value);
    }

    /// The state after code that may have set any variable.
    pub(crate) fn with_unknown_variables(&self) -> Self {
        let mut shell = self.clone();
        Rc::make_mut(&mut shell.0).variables.values_mut().for_each(|content| *content = VariableValue::Inherited);
        Rc::make_mut(&mut shell.0).sketches.clear();
        shell
    }

    /// One state that stands for both.
    pub(crate) fn merged(&self, other: &Self) -> Self {
        if self == other {
            return self.clone();
        }
        let (ours, theirs) = (&*self.0, &*other.0);
        let variables = ours.variables.keys().chain(theirs.variables.keys()).map(|name| {
            let both = ours.variables.get(name).zip(theirs.variables.get(name));
            (name.clone(), both.map_or(VariableValue::Inherited, |(ours, theirs)| ours.merged(theirs)))
        });
        let mut environment = ours.environment.clone();
        let (a, b) = (ours.environment.variables(), theirs.environment.variables());
        for variable in a.iter().chain(b).filter(|variable| !(a.contains(variable) && b.contains(variable))) {
            environment.set(variable.name.clone(), Some(Arg::prefixed("")));
        }
        let place = ours.place.clone().filter(|_| ours.place == theirs.place);
        let previous = ours.previous.clone().filter(|_| ours.previous == theirs.previous);
        let mut sketches = ours.sketches.clone();
        sketches.retain(|name, sketch| theirs.sketches.get(name) == Some(sketch));
        Self(Rc::new(State { place, previous, variables: variables.collect(), sketches, environment }))
    }
}

impl ShellStates {
    pub(crate) fn add(&mut self, shell: Shell) {
        if !self.0.contains(&shell) {
            self.0.push(shell);
        }
        if self.0.len() > MAX_STATES {
            self.0 = self.merged().into_iter().collect();
        }
    }

    pub(crate) fn with(mut self, more: &Self) -> Self {
        self.extend(more.iter().cloned());
        self
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &Shell> {
        self.0.iter()
    }

    /// One state that stands for all.
    pub(crate) fn merged(&self) -> Option<Shell> {
        self.iter().cloned().reduce(|all, shell| all.merged(&shell))
    }
}

impl From<Shell> for ShellStates {
    fn from(shell: Shell) -> Self {
        let mut shells = SmallVec::new();
        shells.push(shell);
        Self(shells)
    }
}

impl Extend<Shell> for ShellStates {
    fn extend<I: IntoIterator<Item = Shell>>(&mut self, shells: I) {
        shells.into_iter().for_each(|shell| self.add(shell));
    }
}
