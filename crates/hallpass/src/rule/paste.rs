//! `hallpass allow` commands for a person to paste into bash or zsh.

use std::path::Path;

use authorize::{Engine, Judgement};
use grants::{Rule, Scope, WrittenPath, is_invisible};
use pathscope::ResolvedPath;
use subjects::{Capability, Subject, Tool};

/// The commands that save exactly the rules that were suggested for `judgement`, or none if one cannot be spelled.
///
/// They hold no invisible character, and must be printed as they are.
pub(crate) fn saving_commands(suggested: &[Rule], engine: &Engine, judgement: &Judgement) -> Vec<String> {
    let (home, cwd) = (engine.settings().locations().home(), judgement.cwd());
    suggested.iter().map(|rule| saving_command(rule, home, cwd)).collect::<Option<_>>().unwrap_or_default()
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

/// The path from the working folder or from home, unless no saved file could hold it.
fn path_word(path: &Path, home: &ResolvedPath, cwd: Option<&ResolvedPath>) -> Option<String> {
    let whole = path.to_str().filter(|text| text.parse::<WrittenPath>().is_ok())?;
    let below = |folder: &ResolvedPath| path.strip_prefix(folder).ok()?.to_str();
    Some(match (cwd.filter(|cwd| !cwd.contains(home)).and_then(below), below(home)) {
        (Some(""), _) => ".".to_owned(),
        // It would read as home, or as an option.
        (Some(rest), _) if rest.starts_with(['~', '$', '-']) => word(&format!("./{rest}")),
        (Some(rest), _) => word(rest),
        (None, Some(rest)) => format!("~/{}", word(rest)),
        (None, None) => word(whole),
    })
}

/// One word of the shell. A terminal would act on an invisible character or lose it, so that is spelled in `$'…'`.
fn word(text: &str) -> String {
    if !text.contains(is_invisible) {
        return shellwords::quote(text).into_owned();
    }
    let spell = |letter: char| match letter {
        '\t' | '\n' | '\r' | '\\' => letter.escape_default().to_string(),
        // Bytes mean the same in every locale and version. History expansion looks for `!`, and miscounts `\'`.
        _ if is_invisible(letter) || matches!(letter, '\'' | '!') => {
            letter.to_string().bytes().map(|byte| format!("\\{byte:03o}")).collect::<Vec<_>>().concat()
        }
        _ => letter.to_string(),
    };
    format!("$'{}'", text.chars().map(spell).collect::<String>())
}
