//! Finding out how Hallpass is set up in an agent. Nothing is changed.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::edit::{our_words, value_of};
use super::{HookSettings, OwnFile, PROGRAM_LINE, SettingsEdit, SetupError, read};
use crate::Host;
use crate::host::on_path;
use crate::text::BYTE_ORDER_MARK;

/// The files in an agent's folder of a project that can switch off the user's hooks.
const PROJECT_SETTINGS: [&str; 2] = ["settings.json", "settings.local.json"];

/// What an agent's files say about Hallpass.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Installation {
    /// The file that holds the hook, or should.
    pub file: PathBuf,
    /// The different ways in which the agent starts Hallpass. There are none if it is not set up.
    pub commands: Vec<HookCommand>,
    /// The files that lack a part of what `setup` writes, or have it from another release.
    pub incomplete: Vec<PathBuf>,
    /// The files that say `disableAllHooks`.
    pub disabling: Vec<PathBuf>,
    /// Whether the agent skips a new or changed hook in silence, until the user has trusted it.
    pub needs_trust: bool,
}

/// A command that starts the hook.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HookCommand {
    /// The binary. A bare name is looked up on this process's `PATH`.
    pub program: PathBuf,
    /// Its arguments.
    pub arguments: Vec<String>,
}

impl Installation {
    /// Reads the files of `host` for the user whose home is `home`, and in the project at `root`.
    ///
    /// # Errors
    /// If one of the user's files cannot be read or understood.
    pub fn inspect(host: Host, home: &Path, root: Option<&Path>) -> Result<Self, SetupError> {
        let (agent, folder) = (host.agent(), host.folder(home));
        let own = agent.setup.files.iter().map(|own| own.path);
        let first = agent.setup.hooks.iter().map(|hooks| hooks.file).chain(own).next().unwrap_or_default();
        let needs_trust = agent.protocol.skips_untrusted_hooks();
        let mut found = Self { file: folder.join(first), needs_trust, ..Self::default() };
        if let Some(hooks) = &agent.setup.hooks {
            found.read_hooks(hooks)?;
        }
        for own in agent.setup.files {
            found.read_glue(host, folder.join(own.path), own)?;
        }
        let in_project = root.into_iter().flat_map(|root| PROJECT_SETTINGS.map(|it| root.join(agent.folder).join(it)));
        let disables = |file: &PathBuf| SettingsEdit::open(file.clone()).is_ok_and(|(_, it)| it.disables_hooks());
        found.disabling.extend(in_project.filter(disables));
        Ok(found)
    }

    fn read_hooks(&mut self, settings: &HookSettings) -> Result<(), SetupError> {
        let (_, document) = SettingsEdit::open(self.file.clone())?;
        self.disabling.extend(document.disables_hooks().then(|| self.file.clone()));
        let held: Value = serde_json::from_str(document.text().trim_start_matches(BYTE_ORDER_MARK))
            .map_err(|error| SetupError::new(&self.file, &error))?;
        let mut is_complete = true;
        for (event, wanted) in (settings.entries)("") {
            let wanted = value_of(wanted).unwrap_or_default();
            let mut is_covered = false;
            for entry in held["hooks"][event].as_array().into_iter().flatten() {
                let matcher = &entry["matcher"];
                let hooks = entry["hooks"].as_array().map_or(std::slice::from_ref(entry), Vec::as_slice);
                for words in hooks.iter().filter_map(our_words) {
                    is_covered |= matcher.is_null() || *matcher == "" || *matcher == wanted["matcher"];
                    self.add_command(&words[0], words[1..].to_vec());
                }
            }
            is_complete &= is_covered;
        }
        self.incomplete.extend((!is_complete).then(|| self.file.clone()));
        Ok(())
    }

    fn read_glue(&mut self, host: Host, file: PathBuf, own: &OwnFile) -> Result<(), SetupError> {
        let text = read(&file)?.unwrap_or_default();
        let start = PROGRAM_LINE.split('"').next().unwrap_or_default();
        let line = text.lines().find(|line| line.starts_with(start)).unwrap_or(PROGRAM_LINE);
        if text.contains(line)
            && let Ok(program) = serde_json::from_str::<String>(line[start.len()..].trim_end_matches(';'))
        {
            self.add_command(&program, vec!["hook".to_owned(), host.name().to_owned()]);
        }
        self.incomplete.extend((text != own.text.replace(PROGRAM_LINE, line)).then_some(file));
        Ok(())
    }

    fn add_command(&mut self, program: &str, arguments: Vec<String>) {
        let listed = (!program.contains('/')).then(|| on_path(program)).flatten();
        let command = HookCommand { program: listed.unwrap_or_else(|| program.into()), arguments };
        if !self.commands.contains(&command) {
            self.commands.push(command);
        }
    }
}
