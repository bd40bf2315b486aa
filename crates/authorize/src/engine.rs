//! The engine, which holds the settings, project and working folder that requests are judged against.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, OnceLock};

use effects::Inherited;
use grants::{Document, Locations, LocationsError, Notice, Rule, RuleSet, Scope, Settings, Storage};
use pathscope::{FinalLink, Project, ResolveError, ResolvedPath};
use programs::Arg;
use safety_tokens::TokenStore;

use crate::decide::{Turn, first_notices};
use crate::{JsonLines, Judgement, Request, Run, Sink, TreeCache, judge, suggest};

/// Judges the requests of one user's agents in one project.
#[derive(Debug)]
pub struct Engine {
    pub(crate) settings: Settings,
    pub(crate) project: Option<Project>,
    pub(crate) cwd: PathBuf,
    pub(crate) inherited: Inherited,
    pub(crate) sink: Option<Box<dyn Sink>>,
    pub(crate) tokens: OnceLock<Arc<TokenStore>>,
    pub(crate) turn: Turn,
    pub(crate) notices: Vec<Notice>,
    pub(crate) launcher: Option<LazyLock<Option<Vec<String>>, FindLauncher>>,
}

type FindLauncher = Box<dyn FnOnce() -> Option<Vec<String>> + Send>;

/// Why an engine cannot be opened.
#[derive(Debug, thiserror::Error)]
pub enum OpenError {
    /// The user's home is not known.
    #[error(transparent)]
    Home(#[from] LocationsError),
    /// The working folder cannot be used.
    #[error("cannot use the working folder: {0}")]
    Folder(#[from] ResolveError),
}

impl Engine {
    /// An engine for a run that starts in `cwd`, which is absolute. The project is the one around that folder, and the
    /// settings and environment are those of this process's user.
    ///
    /// # Errors
    /// If home or `cwd` is not an existing folder. A broken settings file is no error: it makes every request ask.
    pub fn open(cwd: impl Into<PathBuf>) -> Result<Self, OpenError> {
        Self::open_with(&Locations::from_env()?, cwd)
    }

    /// As [`open`](Self::open), with the settings at `locations`, such as those [of a host's own
    /// product](Locations::for_product).
    ///
    /// # Errors
    /// If `cwd` is not an existing folder.
    pub fn open_with(locations: &Locations, cwd: impl Into<PathBuf>) -> Result<Self, OpenError> {
        let cwd = cwd.into();
        let project = locations.project_around(&ResolvedPath::folder(&cwd)?);
        let settings = Settings::load(locations, project.as_ref());
        Ok(Self::new(settings, project, cwd, Inherited::from_process()))
    }

    /// An engine with `settings` that were made for `project`, whose shell inherits `inherited`.
    pub fn new(settings: Settings, project: Option<Project>, cwd: impl Into<PathBuf>, inherited: Inherited) -> Self {
        let sink = settings.is_on_disk().then(|| Box::new(JsonLines::of_user(settings.locations())) as _);
        let (tokens, turn, notices) = (OnceLock::new(), Turn::default(), first_notices(&settings));
        Self { settings, project, cwd: cwd.into(), inherited, sink, tokens, turn, notices, launcher: None }
    }

    /// An engine whose settings are `document` alone. It reads no settings file, saves none, and keeps no log.
    ///
    /// # Errors
    /// If `home` or `cwd`, which are absolute, is not an existing folder.
    pub fn in_memory(home: impl AsRef<Path>, cwd: impl Into<PathBuf>, document: Document) -> Result<Self, OpenError> {
        let (home, cwd) = (ResolvedPath::folder(home).map_err(LocationsError::BadHome)?, cwd.into());
        let project = Project::discover(&ResolvedPath::folder(&cwd)?, &home);
        let settings = Settings::in_memory(home, project.as_ref(), document);
        Ok(Self::new(settings, project, cwd, Inherited::from_process()))
    }

    /// The same engine, with the host's own store of confirmation tokens, which several engines may share.
    pub fn with_tokens(self, tokens: impl Into<Arc<TokenStore>>) -> Self {
        Self { tokens: tokens.into().into(), ..self }
    }

    /// The same engine, with saved rules and trust in the host's own `storage`.
    pub fn with_storage(self, storage: Arc<dyn Storage>) -> Self {
        let settings = self.settings.with_storage(storage, self.project.as_ref());
        Self { notices: first_notices(&settings), settings, ..self }
    }

    /// The same engine, which can [confine](Run::confine) a step by putting a launcher in front of its program.
    ///
    /// `find` is called once, when there first is something to confine. It returns the launcher's words, the first an
    /// absolute path outside the project, or `None` if confinement does not work here. The launcher then gets one word
    /// of [`ReadLimits`](crate::ReadLimits), followed by the program and its arguments. `hallpass confine` is one.
    pub fn with_launcher(self, find: impl FnOnce() -> Option<Vec<String>> + Send + 'static) -> Self {
        Self { launcher: Some(LazyLock::new(Box::new(find))), ..self }
    }

    /// Starts a new run in `cwd`. If that is in another project, its settings are loaded. Session grants are kept, and
    /// hold where they did before.
    ///
    /// # Errors
    /// If `cwd` is not an existing folder.
    pub fn start_in(&mut self, cwd: impl Into<PathBuf>) -> Result<(), OpenError> {
        let cwd = cwd.into();
        let project = self.settings.locations().project_around(&ResolvedPath::folder(&cwd)?);
        if project != self.project {
            self.settings = self.settings.for_project(project.as_ref());
            self.notices = first_notices(&self.settings);
        }
        (self.project, self.cwd) = (project, cwd);
        self.turn.reset();
        Ok(())
    }

    /// Judges a request, and changes nothing. The turn's answers, tokens and the audit log play no part.
    pub fn judge(&self, request: &Request, run: &Run) -> Judgement {
        judge::judge(self, request, run, None, &TreeCache::default())
    }

    /// As [`judge`](Self::judge), with further rules that hold for this request alone.
    pub fn judge_with(&self, request: &Request, run: &Run, rules: &RuleSet) -> Judgement {
        judge::judge(self, request, run, Some(rules), &TreeCache::default())
    }

    /// As [`judge_with`](Self::judge_with), going by the files as `trees` first saw them.
    ///
    /// It is for reports on many past requests. Never run a request on its word: a secret or a link may have appeared
    /// since.
    pub fn judge_cached(&self, request: &Request, run: &Run, rules: Option<&RuleSet>, trees: &TreeCache) -> Judgement {
        judge::judge(self, request, run, rules, trees)
    }

    /// Suggests allow rules that together would let the judged request run: a preset where one fits, and narrow rules
    /// for the rest.
    ///
    /// The list is empty unless the verdict is [`NotCovered`](crate::Verdict::NotCovered). It is also empty if a rule
    /// would have to store a secret or inline code, or cover the whole home folder.
    pub fn suggest(&self, request: &Request, judgement: &Judgement) -> Vec<Rule> {
        suggest::suggest(self, request, judgement, suggest::Breadth::Presets)
    }

    /// As [`suggest`](Self::suggest), with narrow rules in place of presets.
    pub fn suggest_narrowly(&self, request: &Request, judgement: &Judgement) -> Vec<Rule> {
        suggest::suggest(self, request, judgement, suggest::Breadth::Narrow)
    }

    /// The settings.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The settings, for saving, revoking and reloading.
    pub fn settings_mut(&mut self) -> &mut Settings {
        &mut self.settings
    }

    /// The project, unless the run started in home or above it.
    pub fn project(&self) -> Option<&Project> {
        self.project.as_ref()
    }

    pub(crate) fn tokens(&self) -> &TokenStore {
        self.tokens.get_or_init(Arc::default)
    }

    pub(crate) fn launcher(&self) -> Option<&[String]> {
        self.launcher.as_ref()?.as_deref()
    }

    pub(crate) fn home(&self) -> &ResolvedPath {
        self.settings.locations().home()
    }

    pub(crate) fn is_in_project(&self, path: &ResolvedPath) -> bool {
        self.project().is_some_and(|project| project.contains(path))
    }

    /// For a script in a git worktree, its path in the main checkout, which is the path that rules use.
    pub(crate) fn twin_program(&self, program: &Arg<'_>) -> Option<Arg<'static>> {
        let path = program.text().filter(|path| path.starts_with('/'))?;
        let file = ResolvedPath::root().resolve(path, FinalLink::Keep).ok()?;
        match self.rule_path(file.path()) {
            Cow::Owned(twin) => Some(Arg::exact(twin.into_os_string().into_string().ok()?)),
            Cow::Borrowed(_) => None,
        }
    }

    /// The path that rules use for `path`. Worktrees share their rules, so a path in one is mapped to the main
    /// checkout.
    pub(crate) fn rule_path<'p>(&self, path: &'p ResolvedPath) -> Cow<'p, Path> {
        self.project().map_or(path.as_path().into(), |project| project.in_main_root(path.as_path()))
    }

    /// The scope of a rule for `path` and all below it, in every worktree.
    pub(crate) fn folder_scope(&self, path: &ResolvedPath) -> Scope {
        Scope::Folder(self.rule_path(path).into_owned().into())
    }
}
