//! Finding a restriction that YAML has folded into the one before it.
//!
//! In YAML, a line that is indented further than unquoted text continues that text, even if it starts with a dash. Two
//! rules then become one, such as `git push - make`. The joined text could also be a real name such as `OneDrive -
//! Work`, so this module checks the source lines and not the parsed value.

use crate::SettingsProblem;

const RESTRICTING_KEYS: [&str; 4] = ["deny", "ask", "permissions", "blocked_paths"];
/// Programs that write YAML wrap lines of about 80 columns. A line this long may have been wrapped.
const WRAPPED_LEN: usize = 60;

/// A value that is continued by any following line that is indented by more than `column`.
struct Value {
    column: usize,
    /// Whether it has no quotes, brackets or block mark, which would show that several lines are meant.
    is_plain: bool,
    /// Whether it is a list's item, on a line too short to have been wrapped.
    is_short_item: bool,
}

pub(super) fn check(text: &str) -> Result<(), SettingsProblem> {
    let (mut list, mut open) = ("", None::<Value>);
    for (index, line) in text.lines().enumerate() {
        let content = line.trim_ascii_start();
        if content.is_empty() || content.starts_with('#') {
            continue;
        }
        let Some(value) = open.as_ref().filter(|value| line.len() - content.len() > value.column) else {
            if let Some((key, _)) = content.split_once(':').filter(|_| !content.starts_with('-')) {
                let key = key.trim_matches(['"', '\'', ' ']);
                list = if line == content || RESTRICTING_KEYS.contains(&key) { key } else { list };
            }
            open = Value::on(line);
            continue;
        };
        let is_item = content.strip_prefix('-').is_some_and(|rest| rest.starts_with(char::is_whitespace));
        let is_option = content.starts_with('-') && list != "blocked_paths";
        // A misplaced key is the parser's to report.
        let lacks_dash = value.is_short_item && !is_option && !content.contains(": ");
        if RESTRICTING_KEYS.contains(&list) && value.is_plain && (is_item || lacks_dash) {
            let cause = format!("{list}: this line is read as the end of the line before it");
            let fix = "start it with `- ` right under the dash above, or join the two lines";
            return Err(SettingsProblem { line: Some(index + 1), ..SettingsProblem::new(cause, fix) });
        }
    }
    Ok(())
}

impl Value {
    /// The value that starts on `line`, after any dash and key.
    fn on(line: &str) -> Option<Self> {
        let content = line.trim_ascii();
        let column_of = |rest: &str| line.trim_ascii_end().len() - rest.len();
        let item = content.strip_prefix("- ").map(str::trim_ascii_start);
        let node = item.unwrap_or(content);
        let is_key = |key: &str| key.bytes().all(|byte| byte.is_ascii_lowercase() || b"_\"'".contains(&byte));
        let keyed =
            node.split_once(':').filter(|(key, rest)| is_key(key) && (rest.is_empty() || rest.starts_with(' ')));
        let (column, text) = match keyed {
            Some((_, text)) => (column_of(node), text.trim_ascii_start()),
            None => (column_of(content), item?),
        };
        // An anchor names the value, and is no part of it.
        let text = if text.starts_with('&') { text.split_once(' ')?.1 } else { text };
        (!text.is_empty() && !text.starts_with('#')).then(|| Self {
            column,
            is_plain: !text.starts_with(['"', '\'', '[', '{', '|', '>']),
            is_short_item: keyed.is_none() && line.len() < WRAPPED_LEN,
        })
    }
}
