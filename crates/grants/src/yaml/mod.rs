//! Reading and writing YAML. No other module uses the YAML library.

mod folds;
mod limits;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::SettingsProblem;
use crate::file::{MEBIBYTE, too_large};

/// The most bytes that a settings file may have, as written and with its aliases expanded.
pub(crate) const LIMIT: usize = 16 * MEBIBYTE;

/// Reads a mapping. A file with nothing but comments gives the default.
pub(crate) fn read<T: DeserializeOwned + Default>(bytes: &[u8]) -> Result<T, SettingsProblem> {
    if bytes.len() > LIMIT {
        return Err(too_large(LIMIT));
    }
    let (text, is_malformed) = crate::file::decode(bytes);
    if is_malformed {
        let line = text.lines().position(|line| line.contains(char::REPLACEMENT_CHARACTER)).map(|index| index + 1);
        return Err(SettingsProblem { line, ..SettingsProblem::new("it is not UTF-8 text", "save it as UTF-8") });
    }
    limits::check(&text)?;
    folds::check(&text)?;
    serde_yaml::from_str(&text).map(Option::unwrap_or_default).map_err(explain)
}

pub(crate) fn write(value: &impl Serialize) -> Result<String, SettingsProblem> {
    serde_yaml::to_string(value).map_err(explain)
}

#[expect(clippy::needless_pass_by_value, reason = "it is handed to `map_err`")]
fn explain(error: serde_yaml::Error) -> SettingsProblem {
    const FIXES: &[(&str, &str)] = &[
        ("scanning an alias", "put text that starts with `*` in quotes"),
        ("unknown anchor", "put text that starts with `*` in quotes"),
        ("repetition limit", "write the entries out, without aliases"),
        ("cannot start any token", "indent with spaces, and quote text that starts with a symbol"),
        ("unknown escape", "use single quotes around text with a backslash"),
        ("duplicate field", "join the two into one"),
        ("expected a sequence", "write a list, as in `[\"first\", \"second\"]`"),
        ("expected a boolean", "write `true` or `false`"),
        ("unknown variant", "use one of those"),
        ("missing field", "add it"),
        ("more than one document", "remove the `---` between them"),
    ];
    let message = error.to_string();
    // In a cloned project this file may be a link to a secret. If it is not a mapping, the error must not quote its
    // text.
    if message.starts_with("invalid type") {
        return SettingsProblem {
            line: Some(1),
            ..SettingsProblem::new("it holds no keys", "start with a key such as `allow:`")
        };
    }
    let known = FIXES.iter().find(|(cause, _)| message.contains(cause)).map(|&(_, fix)| fix.to_owned());
    let fix = respelling(&message).or(known).unwrap_or_else(|| "check the indentation and the quotes there".into());
    match error.location() {
        Some(at) => SettingsProblem::parsing(&message, at.line(), at.column(), &fix),
        None => SettingsProblem::new(message, fix),
    }
}

/// The fix for serde's "unknown field `a`, expected one of `b`, `c`".
fn respelling(message: &str) -> Option<String> {
    let (typed, expected) = message.split_once("unknown field `")?.1.rsplit_once("`, expected ")?;
    if typed.contains(' ') {
        return Some("put text that holds `: ` in quotes".into());
    }
    let typed: String = typed.to_lowercase().chars().take(64).collect();
    let scored = expected.split('`').skip(1).step_by(2).map(|key| (strsim::jaro_winkler(&typed, key), key));
    let nearest = scored.filter(|&(score, _)| score > 0.8).max_by(|a, b| a.0.total_cmp(&b.0));
    Some(nearest.map_or_else(|| "remove it".into(), |(_, key)| format!("did you mean `{key}`?")))
}
