//! The arguments that say what a rule is about, and where.

use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use grants::{Rule, RuleAction, Scope, TypingError};
use pathscope::{FinalLink, expand_tilde};
use subjects::{Capability, Subject, Tool, WebHost};

use super::entry;
use crate::here::Here;

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "What and where")]
pub(crate) struct Selector {
    /// A command, in quotes. End it with ` :*` to cover any further arguments. Or an entry in JSON
    #[arg(value_name = "SUBJECT", conflicts_with_all = ["read", "write", "tool"])]
    words: Vec<String>,
    /// Reading and listing a file or folder
    #[arg(long, value_name = "PATH", conflicts_with_all = ["write", "tool", "host", "within"])]
    read: Option<PathBuf>,
    /// Creating and changing a file, or what is in a folder
    #[arg(long, value_name = "PATH", conflicts_with_all = ["tool", "host", "within"])]
    write: Option<PathBuf>,
    /// A tool, such as `delete` or `mcp__docs__search`, or all of a server's: `mcp__docs__*`
    #[arg(long, value_name = "NAME")]
    tool: Option<Tool>,
    /// Fetching from a host, such as `docs.rs`
    #[arg(long)]
    host: Option<WebHost>,
    /// Only in this folder and below it
    #[arg(long = "in", value_name = "FOLDER")]
    within: Option<PathBuf>,
    /// For all projects, not only this one
    #[arg(long)]
    pub(crate) global: bool,
}

impl Selector {
    pub(crate) fn is_blank(&self) -> bool {
        self.words.is_empty() && self.tool.is_none() && self.host.is_none() && self.path().is_none()
    }

    pub(crate) fn path(&self) -> Option<&Path> {
        [&self.read, &self.write, &self.within].into_iter().find_map(Option::as_deref)
    }

    pub(crate) fn rule(&self, effect: RuleAction, here: &Here) -> anyhow::Result<Rule> {
        if let Some(text) = self.entry() {
            ensure!(self.host.is_none() && self.within.is_none(), "an entry names its own host and folder");
            return entry::rule(text, effect, self.global, here);
        }
        let folder = here.in_main_root(here.folder.as_path());
        let subject = self.subject()?.anchored(&here.home().to_string(), &folder.to_string_lossy());
        let is_web = matches!(subject, Subject::Tool(Tool::WebFetch | Tool::WebSearch));
        ensure!(is_web || self.host.is_none(), "only `web_fetch` and `web_search` have a host; leave out --host");
        Ok(Rule { host: self.host.clone(), ..Rule::new(effect, subject, self.scope(effect, here)?) })
    }

    /// Refuses a restriction with a likely typing slip, such as a curly quote, since it would silently match nothing. A
    /// path that exists is accepted as it is.
    pub(crate) fn check_for_slips(&self) -> anyhow::Result<()> {
        for text in self.words.iter().filter(|text| !entry::is_entry(text)) {
            TypingError::check_subject(text).with_context(|| format!("`{text}` is not saved"))?;
        }
        if let Some(path) = self.path().filter(|path| !path.exists()) {
            TypingError::check_path(&path.to_string_lossy())
                .with_context(|| format!("`{}` is not saved", path.display()))?;
        }
        Ok(())
    }

    /// The subject, if it is an entry in JSON.
    pub(crate) fn entry(&self) -> Option<&str> {
        self.words.first().filter(|text| self.words.len() == 1 && entry::is_entry(text)).map(String::as_str)
    }

    fn subject(&self) -> anyhow::Result<Subject> {
        Ok(Subject::Tool(match (&self.words[..], &self.tool) {
            ([text], _) => return Ok(text.parse()?),
            ([_, _, ..], _) => bail!("the command is one argument; write '{}'", self.words.join(" ")),
            ([], Some(tool)) => tool.clone(),
            _ if self.read.is_some() => Tool::Capability(Capability::Read),
            _ if self.write.is_some() => Tool::Capability(Capability::WriteTree),
            _ if self.host.is_some() => Tool::WebFetch,
            _ => bail!("name a command such as 'cargo test :*', or give --read, --write, --tool or --host"),
        }))
    }

    fn scope(&self, effect: RuleAction, here: &Here) -> anyhow::Result<Scope> {
        let root = here.project.as_ref().filter(|_| !self.global).map(|project| project.main_root().clone());
        ensure!(self.global || root.is_some(), "this folder is in no project; go to one, or add --global");
        let Some(path) = self.path() else { return Ok(root.map_or(Scope::Global, Scope::Project)) };
        let found = here.folder.resolve(expand_tilde(path, here.home()), FinalLink::Follow);
        let found = found.with_context(|| format!("cannot tell where {} is", path.display()))?;
        // If the path is a link, an allow rule stores where it leads today, so that changing the link cannot widen the
        // rule. A restriction stores the link's name, so that it holds wherever the link leads later.
        let name = found.names().nth(1).filter(|_| effect != RuleAction::Allow).unwrap_or(found.path().as_path());
        // Paths are usually stored under the main checkout. A restriction on another worktree keeps its own path,
        // because the main checkout's would not cover it for a call that is made from elsewhere.
        let is_here = here.project.as_ref().is_some_and(|project| name.starts_with(project.root()));
        let name = if effect == RuleAction::Allow || is_here { here.in_main_root(name) } else { name.into() };
        Ok(Scope::Folder(name.into_owned().into()))
    }
}
