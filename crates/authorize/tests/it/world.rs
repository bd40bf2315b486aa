//! A scratch home with a project in it, and short ways to ask an engine about it. No command is ever run.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use authorize::RuleAction;
use authorize::{
    Choice, Decision, DeclaredScope, Denial, Engine, Extent, FileOperation, Grant, Locations, Mode, Outcome, Permit,
    Project, Question, Record, Request, ResolvedPath, Rule, Run, Scope, Settings,
};
use tempfile::TempDir;

pub(crate) struct World {
    _folder: TempDir,
    pub(crate) home: PathBuf,
    /// `~/project`
    pub(crate) root: PathBuf,
    pub(crate) engine: Engine,
    pub(crate) run: Run,
    records: Arc<Mutex<Vec<Record>>>,
}

impl World {
    /// A world whose global settings are `settings`.
    pub(crate) fn new(settings: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let home = folder.path().canonicalize().unwrap().join("home");
        let files =
            ["project/src/a.rs", "project/src/b.rs", "project/build/out", "project/.env", "project/.git/config"];
        for file in files.into_iter().chain([".ssh/id_rsa", "notes/todo", "cache/old"]) {
            write(&home.join(file), "");
        }
        write(&home.join("project/.git/HEAD"), "ref: refs/heads/main\n");
        for folder in ["objects", "refs"] {
            fs::create_dir(home.join("project/.git").join(folder)).unwrap();
        }
        write(&home.join(".config/hallpass/settings.yaml"), settings);
        let records = Arc::<Mutex<Vec<Record>>>::default();
        let shared = Arc::clone(&records);
        let engine = open(&home).with_sink(move |record: &Record| {
            shared.lock().unwrap().push(record.clone());
            Ok(())
        });
        Self { _folder: folder, root: home.join("project"), home, engine, run: Run::default(), records }
    }

    pub(crate) fn in_mode(self, mode: Mode) -> Self {
        Self { run: Run { mode, ..self.run }, ..self }
    }

    /// The engine of a later process, with its own log.
    pub(crate) fn reopened(&self) -> Engine {
        open(&self.home)
    }

    /// Writes a file. Here and below, a relative path starts at the project's root.
    pub(crate) fn write(&self, path: &str, contents: &str) {
        write(&self.root.join(path), contents);
    }

    pub(crate) fn set(&self, settings: &str) {
        self.write("../.config/hallpass/settings.yaml", settings);
    }

    pub(crate) fn link(&self, name: &str, target: &str) {
        _ = fs::remove_file(self.root.join(name));
        std::os::unix::fs::symlink(target, self.root.join(name)).unwrap();
    }

    /// Makes every save fail, even for root, and leaves the settings sound.
    pub(crate) fn block_saving(&self) {
        let locations = self.engine.settings().locations();
        for file in [locations.saved_globally(), locations.saved_for(&self.path("."))] {
            fs::create_dir_all(file.with_added_extension("lock")).unwrap();
        }
    }

    pub(crate) fn path(&self, path: &str) -> ResolvedPath {
        ResolvedPath::root().resolve(self.root.join(path), authorize::FinalLink::Keep).unwrap().into_path()
    }

    pub(crate) fn writes(&self, paths: &[&str]) -> DeclaredScope {
        DeclaredScope { writes: paths.iter().map(|path| self.path(path)).collect(), ..DeclaredScope::default() }
    }

    pub(crate) fn records(&self) -> Vec<Record> {
        self.records.lock().unwrap().clone()
    }

    pub(crate) fn decide(&mut self, text: &str) -> Decision {
        self.engine.decide(&request(text), &self.run).unwrap()
    }

    /// `allow`, `ask`, `force` for a forced ask, or `deny`.
    pub(crate) fn verdict(&mut self, text: &str) -> &'static str {
        verdict(&self.decide(text))
    }

    #[track_caller]
    pub(crate) fn check(&mut self, cases: &[(&str, &str)]) {
        for &(text, expected) in cases {
            let actual = self.verdict(text);
            assert_eq!(actual, expected, "{text}: {}", self.engine.judge(&request(text), &self.run).message());
        }
    }

    #[track_caller]
    pub(crate) fn question(&mut self, text: &str) -> Question {
        question(self.decide(text))
    }

    #[track_caller]
    pub(crate) fn permit(&mut self, text: &str) -> Permit {
        outcome(self.decide(text)).unwrap()
    }

    #[track_caller]
    pub(crate) fn denial(&mut self, text: &str) -> Denial {
        outcome(self.decide(text)).unwrap_err()
    }

    #[track_caller]
    pub(crate) fn reply(&mut self, text: &str, choice: &Choice) -> Outcome {
        let question = self.question(text);
        self.engine.answer(&question, choice).unwrap()
    }

    #[track_caller]
    pub(crate) fn allow(&mut self, text: &str, choice: &Choice) {
        drop(self.reply(text, choice).unwrap());
    }
}

/// A shell command, or after `@` a tool with its arguments.
pub(crate) fn request(text: &str) -> Request {
    use authorize::{Action, ToolCall};
    let Some(call) = text.strip_prefix('@') else { return Request::shell(text) };
    match call.split(' ').collect::<Vec<_>>()[..] {
        ["read", path] => FileOperation::Read(path.into()).into(),
        ["list", path] => FileOperation::List(path.into()).into(),
        ["read_image", path] => FileOperation::ReadImage(path.into()).into(),
        ["glob", path] => FileOperation::Glob(path.into()).into(),
        ["tree", path] => FileOperation::Tree(path.into()).into(),
        ["file_count", path] => FileOperation::FileCount(path.into()).into(),
        ["search", path] => FileOperation::Search { path: path.into(), glob: None }.into(),
        ["search", path, glob] => FileOperation::Search { path: path.into(), glob: Some(glob.into()) }.into(),
        ["create", path] => FileOperation::Create(path.into()).into(),
        ["edit", path] => FileOperation::Edit(path.into()).into(),
        ["mkdir", path] => FileOperation::CreateFolder(path.into()).into(),
        ["delete", path] => FileOperation::Delete(path.into()).into(),
        ["move", from, to] => FileOperation::Move { from: from.into(), to: to.into() }.into(),
        ["fetch", url] => Action::WebFetch(url.into()).into(),
        ["web_search"] => Action::WebSearch(None).into(),
        [name, arguments] => {
            ToolCall { name: name.into(), arguments: serde_json::from_str(arguments).unwrap(), ..ToolCall::default() }
                .into()
        }
        _ => panic!("no such tool: {call}"),
    }
}

pub(crate) fn verdict(decision: &Decision) -> &'static str {
    match decision {
        Decision::Allow(_) => "allow",
        Decision::Ask(question) if question.is_forced() => "force",
        Decision::Ask(_) => "ask",
        Decision::Deny(_) => "deny",
    }
}

#[track_caller]
pub(crate) fn question(decision: Decision) -> Question {
    match decision {
        Decision::Ask(question) => question,
        other => panic!("not asked: {other:?}"),
    }
}

#[track_caller]
pub(crate) fn outcome(decision: Decision) -> Outcome {
    match decision {
        Decision::Allow(permit) => Ok(permit),
        Decision::Deny(denial) => Err(denial),
        Decision::Ask(question) => panic!("asked: {:?}", question.summaries()),
    }
}

/// A grant of the person's own subjects.
pub(crate) fn own(extent: Extent, subjects: &[&str], is_confirmed: bool) -> Choice {
    let rules = subjects.iter().map(|subject| Rule::new(RuleAction::Allow, subject.parse().unwrap(), Scope::Global));
    Choice::Grant(Grant { extent, rules: Some(rules.collect()), is_confirmed })
}

fn open(home: &Path) -> Engine {
    let home = ResolvedPath::folder(home).unwrap();
    let root = home.resolve_folder("project").unwrap();
    let project = Project::discover(&root, &home);
    let settings = Settings::load(&Locations::new(home), project.as_ref());
    Engine::new(settings, project, root.as_path(), [("PATH", "/usr/bin:/bin")].into_iter().collect())
}

fn write(path: &Path, contents: &str) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, contents).unwrap();
}
