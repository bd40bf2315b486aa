//! `hallpass allow` commands for a person to paste into bash or zsh.

use std::path::Path;

use grants::{Rule, Scope, WrittenPath, is_invisible};
use pathscope::ResolvedPath;
use subjects::{Capability, Subject, Tool};

use crate::{Engine, Judgement};

impl Engine {
    /// The `hallpass allow` commands that save exactly the rules that were [suggested](Self::suggest) for `judgement`.
    /// There are none if any of the rules cannot be written as a command.
    ///
    /// They hold no invisible character, and must be printed as they are.
    pub fn saving_commands(&self, suggested: &[Rule], judgement: &Judgement) -> Vec<String> {
        let commands = suggested.iter().map(|rule| saving_command(rule, self.home(), judgement.cwd()));
        commands.collect::<Option<_>>().unwrap_or_default()
    }
}

fn saving_command(rule: &Rule, home: &ResolvedPath, cwd: Option<&ResolvedPath>) -> Option<String> {
    let folder = match &rule.scope {
        Scope::Folder(folder) => Some(path_word(folder, home, cwd)?),
        Scope::Global | Scope::Project(_) => None,
    };
    let what = match (&rule.subject, &rule.host, &folder) {
        (Subject::Tool(Tool::Capability(Capability::Read)), _, Some(folder)) => {
            return Some(format!("hallpass allow --read {folder}"));
        }
        (Subject::Tool(Tool::Capability(Capability::WriteTree)), _, Some(folder)) => {
            return Some(format!("hallpass allow --write {folder}"));
        }
        (Subject::Tool(Tool::WebFetch), Some(host), _) => format!("--host {}", word(&host.to_string())),
        (subject, Some(host), _) => format!("{} --host {}", subject_word(subject)?, word(&host.to_string())),
        (subject, None, _) => subject_word(subject)?,
    };
    Some(format!("hallpass allow {what}{}", folder.map(|folder| format!(" --in {folder}")).unwrap_or_default()))
}

fn subject_word(subject: &Subject) -> Option<String> {
    let text = subject.to_string();
    (!text.starts_with('-') && text.parse().as_ref() == Ok(subject)).then(|| word(&text))
}

/// `path` as a shell word, relative to the working folder or to home where possible. There is none if a rules file
/// could not store the path.
fn path_word(path: &Path, home: &ResolvedPath, cwd: Option<&ResolvedPath>) -> Option<String> {
    let whole = path.to_str().filter(|text| text.parse::<WrittenPath>().is_ok())?;
    let below = |folder: &ResolvedPath| path.strip_prefix(folder).ok()?.to_str();
    Some(match (cwd.filter(|cwd| !cwd.contains(home)).and_then(below), below(home)) {
        (Some(""), _) => ".".to_owned(),
        // Without `./`, a name that starts like this would be taken for home, a variable or an option.
        (Some(rest), _) if rest.starts_with(['~', '$', '-']) => word(&format!("./{rest}")),
        (Some(rest), _) => word(rest),
        (None, Some(rest)) => format!("~/{}", word(rest)),
        (None, None) => word(whole),
    })
}

/// Quotes `text` as one shell word. A terminal would act on an invisible character or drop it, so such a word is
/// written with escapes, as in `$'a\tb'`.
fn word(text: &str) -> String {
    if !text.contains(is_invisible) {
        return shellwords::quote(text).into_owned();
    }
    let spell = |letter: char| match letter {
        '\t' | '\n' | '\r' | '\\' => letter.escape_default().to_string(),
        // Octal bytes mean the same in every locale and shell version. `!` and `'` get them too, because bash's history
        // expansion looks for `!` and takes `\'` for the end of the quotes.
        _ if is_invisible(letter) || matches!(letter, '\'' | '!') => {
            letter.to_string().bytes().map(|byte| format!("\\{byte:03o}")).collect::<Vec<_>>().concat()
        }
        _ => letter.to_string(),
    };
    format!("$'{}'", text.chars().map(spell).collect::<String>())
}
