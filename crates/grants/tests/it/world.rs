//! A scratch home with a project in it.

use std::fs;
use std::path::{Path, PathBuf};

use grants::{Locations, Rule, RuleAction, RuleQuery, Scope, Settings, Timestamp};
use pathscope::{Project, ResolvedPath};
use programs::{Arg, Certainty};
use subjects::{Environment, Invocation, ProgramFacts, ProgramFile, RouteFacts, SimpleCompound};
use tempfile::TempDir;

pub(crate) const GLOBAL: &str = ".config/hallpass/settings.yaml";
pub(crate) const PROJECT: &str = "app/.hallpass/settings.yaml";

pub(crate) struct World {
    _folder: TempDir,
    pub(crate) home: ResolvedPath,
    /// `~/app`
    pub(crate) root: ResolvedPath,
    pub(crate) locations: Locations,
}

impl World {
    pub(crate) fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        fs::create_dir_all(folder.path().join("home/app/.git")).unwrap();
        let home = ResolvedPath::folder(folder.path().join("home")).unwrap();
        let root = home.resolve_folder("app").unwrap();
        Self { _folder: folder, locations: Locations::new(home.clone()), home, root }
    }

    /// A relative path starts at home, here and below.
    pub(crate) fn path(&self, path: impl AsRef<Path>) -> PathBuf {
        self.home.as_path().join(path)
    }

    /// Makes the folders above `path`.
    pub(crate) fn prepare(&self, path: impl AsRef<Path>) -> PathBuf {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        path
    }

    pub(crate) fn write(&self, path: impl AsRef<Path>, contents: impl AsRef<[u8]>) {
        fs::write(self.prepare(path), contents).unwrap();
    }

    pub(crate) fn link(&self, link: impl AsRef<Path>, target: impl AsRef<Path>) {
        _ = fs::remove_file(self.path(&link));
        std::os::unix::fs::symlink(self.path(target), self.prepare(link)).unwrap();
    }

    pub(crate) fn saved(&self) -> PathBuf {
        self.locations.saved_for(&self.root)
    }

    pub(crate) fn load(&self) -> Settings {
        self.load_in("app")
    }

    pub(crate) fn load_in(&self, folder: &str) -> Settings {
        let project = Project::discover(&self.home.resolve_folder(folder).unwrap(), &self.home);
        Settings::load(&self.locations, project.as_ref())
    }

    pub(crate) fn load_trusted(&self) -> Settings {
        let mut settings = self.load();
        settings.trust(&settings.untrusted()[0].clone()).unwrap();
        settings
    }

    pub(crate) fn allow(&self, subject: &str) -> Rule {
        Rule::new(RuleAction::Allow, subject.parse().unwrap(), Scope::Project(self.root.clone()))
    }

    /// What the rules say of a command in the project's root.
    pub(crate) fn effect(&self, settings: &Settings, words: &str) -> Option<RuleAction> {
        effect_at(settings, RuleQuery::Command(&command(words)), self.root.as_path())
    }
}

pub(crate) fn effect_at(settings: &Settings, request: RuleQuery<'_>, path: &Path) -> Option<RuleAction> {
    let (rules, now) = (settings.rules(), Timestamp::now());
    rules.restriction(request, Some(path), now).max(rules.allowance(request, path, now)).map(|found| found.effect())
}

/// Words split at spaces. `$` is a word that is not known, and `A=b` before the program an assignment.
pub(crate) fn command(text: &str) -> Invocation<'_> {
    let mut words = text.split(' ').peekable();
    let mut environment = Environment::default();
    while let Some((name, value)) = words.next_if(|word| word.contains('=')).and_then(|word| word.split_once('=')) {
        environment.set(name, Some(value.into()));
    }
    let words = words.map(|word| if word == "$" { Arg::unknown(Certainty::Split) } else { word.into() });
    Invocation::new(environment, words.collect(), &AsWritten)
}

pub(crate) fn chain(text: &str) -> SimpleCompound {
    SimpleCompound::recognise(text, &AsWritten).unwrap()
}

struct AsWritten;

impl ProgramFacts for AsWritten {
    fn identify(&self, path: &str) -> Option<ProgramFile> {
        Some(ProgramFile::At(path.to_owned()))
    }
}

impl RouteFacts for AsWritten {
    fn home(&self) -> &'static str {
        "/home/dev"
    }

    fn look_up(&self, name: &str) -> Option<String> {
        Some(format!("/bin/{name}"))
    }
}

/// Checks that there is one message for each of `parts`, and that it holds that part.
#[track_caller]
pub(crate) fn assert_says(messages: &[impl ToString], parts: &[&str]) {
    let messages: Vec<_> = messages.iter().map(ToString::to_string).collect();
    let fits = messages.len() == parts.len() && messages.iter().zip(parts).all(|(text, part)| text.contains(part));
    assert!(fits, "expected {parts:#?}, found {messages:#?}");
}
