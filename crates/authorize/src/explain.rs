//! Findings in words. All text that comes from a request is made [`Visible`].

use std::path::Path;

use effects::{Access, Consequence, Effect, EffectKind, PathAccess, PathTarget, Step};
use grants::{Rule, Scope};
use pathscope::{PathCategory, ProtectedHit, abbreviate_home};
use programs::{CodeSource, GitAction, GitSource, UnknownPart};

use crate::{CoverageGap, Finding, Judgement, Reason, Visible};

/// How many characters of a command or a word a message repeats.
const EXCERPT_LEN: usize = 80;

impl Judgement {
    /// One line that says why the verdict is what it is.
    pub fn message(&self) -> String {
        match self.deciding() {
            None => "it has no effect on files, programs or the network".to_owned(),
            Some(Finding { reason: Reason::ReadOnly, .. }) => "it only reads in the project".to_owned(),
            Some(finding) => self.message_for(finding),
        }
    }

    /// One line that names the command and effect that `finding` is about, and gives the reason for its verdict.
    pub fn message_for(&self, finding: &Finding) -> String {
        let command = finding.step.and_then(|step| command_line(&self.steps[step]));
        let command = command.map(|command| format!("`{}`", excerpt(&command)));
        let why = self.why(&finding.reason);
        match (command, self.effect_of(finding)) {
            (command, Some(effect)) => {
                format!("{} {}: {why}", command.as_deref().unwrap_or("it"), self.describe(effect))
            }
            (Some(command), None) => format!("{command}: {why}"),
            (None, None) => why,
        }
    }

    /// What `effect` does, as the end of a sentence that starts with the command: "reads src/main.rs".
    pub fn describe(&self, effect: &Effect) -> String {
        let text = match &effect.kind {
            EffectKind::Path(touch) => self.describe_touch(touch),
            EffectKind::Repository => "reads the repository".to_owned(),
            EffectKind::GitFiles(files) if files.action == GitAction::Discard => "discards changes or files".to_owned(),
            EffectKind::GitFiles(files) if files.action == GitAction::Stash => "moves changes into a stash".to_owned(),
            EffectKind::GitFiles(files)
                if matches!(files.source, GitSource::Untracked | GitSource::UntrackedOrIgnored) =>
            {
                "takes in untracked files".to_owned()
            }
            EffectKind::GitFiles(_) => "shows the contents of tracked files".to_owned(),
            EffectKind::ShowsCredential(place) => format!("shows a password or token from {}", excerpt(place)),
            EffectKind::Run(CodeSource::Files) => "runs code from files".to_owned(),
            EffectKind::Run(CodeSource::Inline) => "runs code that comes with the command".to_owned(),
            EffectKind::Run(CodeSource::Program) => "makes changes".to_owned(),
            EffectKind::RunConfined => "runs confined".to_owned(),
            EffectKind::ForeignRepository => {
                "uses the configuration of a repository that is not the project's own".to_owned()
            }
            EffectKind::Configured(_) => "may take code from the project's files".to_owned(),
            EffectKind::ChangedEnvironment(Some(name)) => format!("has {} changed in its environment", excerpt(name)),
            EffectKind::ChangedEnvironment(None) => "has an emptied environment".to_owned(),
            EffectKind::Network => "uses the network".to_owned(),
            EffectKind::Fetch(host) => format!("fetches from {host}"),
            EffectKind::Environment(Some(name)) => format!("reveals ${}, which may be a secret", excerpt(name)),
            EffectKind::Environment(None) => "reveals the environment, which may hold secrets".to_owned(),
            EffectKind::Consequence(consequence) => describe_consequence(consequence),
            EffectKind::ChangeRules => "changes Hallpass's rules".to_owned(),
            EffectKind::Unknown(UnknownPart::Program, _) => "is a program that Hallpass does not know".to_owned(),
            EffectKind::Unknown(UnknownPart::Subcommand, word) => {
                format!("has the unknown subcommand {}", excerpt(word))
            }
            EffectKind::Unknown(UnknownPart::Option, word) => format!("has the unknown option {}", excerpt(word)),
            EffectKind::Unknown(UnknownPart::Operand, word) => {
                format!("has an argument that is not understood, {}", excerpt(word))
            }
            EffectKind::Unknown(UnknownPart::TooLarge, _) => {
                "has more parts than the limit that Hallpass analyses".to_owned()
            }
            EffectKind::Unknown(UnknownPart::Value | UnknownPart::Evaluated, _) => {
                "has a word that is not known until it runs".to_owned()
            }
            EffectKind::Opaque(construct) => construct.to_string(),
        };
        Visible(text).to_string()
    }

    /// `reason` in words. For a denial, the text also says what the agent can do instead.
    pub fn why(&self, reason: &Reason) -> String {
        let text = match reason {
            Reason::ReadOnly => "read-only".to_owned(),
            Reason::OpenRead => "the settings open reads outside the project".to_owned(),
            Reason::Isolated => "the host's environment makes it ignore the project's files".to_owned(),
            Reason::AutoEdit => "auto-edits mode allows that".to_owned(),
            Reason::DeclaredCommand(rule) => format!("the project declares {}", quoted(rule)),
            Reason::DeclaredRead(rule) => format!("the settings count {} as a read", quoted(rule)),
            Reason::DeclaredScope => "the run declared that".to_owned(),
            Reason::Confined => "the sandbox confines it".to_owned(),
            Reason::Launched => "it can only read".to_owned(),
            Reason::Granted(rule) => format!("granted by {}", quoted(rule)),
            Reason::NotCovered(gap) => self.why_not(gap),
            Reason::Guarded(harm) => {
                harm.safe_way.map_or_else(|| harm.what.clone(), |way| format!("{}; {way}", harm.what))
            }
            Reason::Protected(hit) => self.why_protected(hit),
            Reason::Brushes { hit, advice } => {
                format!("that would take in the protected {}; try again with {advice}", self.short(&hit.path))
            }
            Reason::ChangesRules => "only the user may do that; ask them to run it".to_owned(),
            Reason::Restricted(rule) if rule.effect == grants::RuleAction::Deny => {
                let advice = rule.reason.as_deref().unwrap_or("find another way, or ask the user to change the rule");
                format!("denied by the rule {}; {advice}", quoted(rule))
            }
            Reason::Restricted(rule) => format!("the rule {} asks each time{}", quoted(rule), remark(rule)),
            Reason::MaybeRestricted(rule) => {
                let place = match (&rule.host, &rule.scope) {
                    (Some(host), _) => format!(" on {host}"),
                    (None, scope @ Scope::Folder(_)) => {
                        scope.path().map(|path| format!(" on {}", self.short(path))).unwrap_or_default()
                    }
                    (None, _) => String::new(),
                };
                format!("it might match the {} rule {}{place}{}", rule.effect, quoted(rule), remark(rule))
            }
            Reason::OutsideScope => {
                "that is outside the scope declared for this run; keep to the declared files".to_owned()
            }
            Reason::PlanMode => {
                "plan mode allows only reading; put this in the plan, or ask to leave plan mode".to_owned()
            }
            Reason::Exceptional(authority) => format!("{authority} is asked each time, even in the sandbox"),
            Reason::FreshConfirmation => "this needs a fresh confirmation each time".to_owned(),
            Reason::Unpreviewed => "the tool may destroy data and gave no preview, so it is asked each time".to_owned(),
            Reason::Unparsed(error) if error.kind == shellwords::ErrorKind::TooLong => {
                format!("{}; put the text in a file instead", error.kind)
            }
            Reason::Unparsed(error) => format!("the command does not parse: {error}"),
            Reason::Exhausted(limit) => format!("the command cannot be followed to its end: {limit}"),
            Reason::Malformed(cause) | Reason::Unjudgeable(cause) => cause.clone(),
            Reason::BrokenSettings(problem) => format!("nothing runs unasked while the settings are broken: {problem}"),
        };
        Visible(text).to_string()
    }

    /// A short form of `path`: relative to the working folder if it lies there, else starting with `~`, else absolute.
    pub fn short(&self, path: &Path) -> String {
        let cwd = self.cwd.as_ref().filter(|cwd| !cwd.contains(&self.home));
        let text = match cwd.and_then(|cwd| path.strip_prefix(cwd).ok()).map(Path::to_string_lossy) {
            Some(rest) if rest.is_empty() => ".".to_owned(),
            // Without `./`, this name would look like the home folder or an option.
            Some(rest) if rest.starts_with(['~', '-']) => format!("./{rest}"),
            Some(rest) => rest.into_owned(),
            None => abbreviate_home(path, &self.home),
        };
        Visible(text).to_string()
    }

    fn describe_touch(&self, touch: &PathAccess) -> String {
        let verb = match touch.access {
            Access::Enter => "enters",
            Access::List => "lists",
            Access::Read => "reads",
            Access::Write => "writes",
            Access::CreateFolder => "makes a folder at",
            Access::Place => "puts files or a link at",
            Access::Delete => "deletes",
            Access::Move => "moves",
            Access::Mention => "may touch",
        };
        match &touch.target {
            PathTarget::Resolved(found) if touch.visit.is_some() && found.kind() == pathscope::FileKind::Folder => {
                format!("{verb} files under {}", self.short(found.path().as_path()))
            }
            PathTarget::Resolved(found) => format!("{verb} {}", self.short(found.path().as_path())),
            PathTarget::Unknown(path) if path.text == "…" => format!("{verb} a path that is not known until it runs"),
            PathTarget::Unknown(path) => format!("{verb} {}, which may lead anywhere", excerpt(&path.text)),
        }
    }

    fn why_not(&self, gap: &CoverageGap) -> String {
        match gap {
            CoverageGap::NoGrant => "no grant covers that".to_owned(),
            CoverageGap::NeedsSpelling => "no grant names that protected file".to_owned(),
            CoverageGap::HostPlanMode => "it is not read-only, so the agent's own plan mode decides".to_owned(),
            CoverageGap::Dangerous(rule, danger) => {
                format!("{} does not cover a form that {}", quoted(rule), danger.describe())
            }
            CoverageGap::Beyond(rule) => format!("{} does not reach that far", quoted(rule)),
            CoverageGap::NeedsOwnGrant(hit) => self.why_protected(hit),
            CoverageGap::UnseenHistory => {
                "an old commit may hold a blocked or denied file, and no grant covers that".to_owned()
            }
            CoverageGap::Escape(link, target) => {
                format!("the link {} leads out of the project, to {}", self.short(link), self.short(target.as_path()))
            }
        }
    }

    fn why_protected(&self, hit: &ProtectedHit) -> String {
        let path = self.short(&hit.path);
        match hit.entry.category() {
            PathCategory::Blocked => format!(
                "{path} is blocked by `{}` in {}; do without it, or ask the user",
                hit.entry.pattern(),
                hit.entry.source().unwrap_or("the settings")
            ),
            PathCategory::Floor => format!("{path} holds Hallpass's own rules; ask the user to change them"),
            PathCategory::Credentials => {
                format!("{path} holds credentials; do without them, or ask the user to run this")
            }
            PathCategory::EnvFiles | PathCategory::KeyFiles => {
                format!("{path} may hold secrets, so it is asked each time")
            }
            PathCategory::VersionControl => {
                format!("{path} controls what version control does, so it is asked each time")
            }
            PathCategory::StartUp => format!("{path} runs later, so it is asked each time"),
            PathCategory::RunsLater => {
                format!("an agent, editor or build tool runs {path} later, so it needs a grant of its own")
            }
            PathCategory::Programs => format!("{path} is on PATH, so it needs a grant of its own"),
            PathCategory::AgentSettings => format!("{path} configures an agent, so it is asked each time"),
        }
    }

    /// The words of the step with this index, quoted as for a shell. `…` stands for what is not known.
    pub fn command_line(&self, step: usize) -> Option<String> {
        command_line(self.steps.get(step)?).map(|line| Visible(line).to_string())
    }
}

fn command_line(step: &Step) -> Option<String> {
    let word = |arg: &programs::Arg<'_>| {
        arg.text().map_or_else(|| arg.to_string(), |text| shellwords::quote(text).into_owned())
    };
    let words = step.unexpanded.as_deref().or(step.invocation.as_ref())?.words();
    Some(words.iter().map(word).collect::<Vec<_>>().join(" "))
}

fn excerpt(text: &str) -> String {
    let cut = text.char_indices().nth(EXCERPT_LEN).map(|(end, _)| format!("{}…", &text[..end]));
    Visible(cut.as_deref().unwrap_or(text)).to_string()
}

fn quoted(rule: &Rule) -> String {
    format!("`{}`", excerpt(&rule.subject.to_string()))
}

fn remark(rule: &Rule) -> String {
    rule.reason.as_ref().map(|reason| format!(" ({reason})")).unwrap_or_default()
}

fn describe_consequence(consequence: &Consequence) -> String {
    match consequence {
        Consequence::Destroys(..) => "destroys data".to_owned(),
        Consequence::OverwritesBranch(_) => "overwrites or deletes a remote branch".to_owned(),
        Consequence::Clears(_) => "deletes what a folder holds".to_owned(),
        Consequence::ChangesElsewhere(_) => "changes files on another machine".to_owned(),
        Consequence::Discards(_) => "discards changes or files".to_owned(),
        Consequence::RunsDownload => "runs what was just downloaded".to_owned(),
        Consequence::Script(script) => format!("runs the script {} of package.json", excerpt(&script.name)),
    }
}
