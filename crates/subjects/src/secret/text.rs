//! The names and shapes that mark a secret in any text.

use programs::spelling::is_listed;

use super::options::passwords;

/// As [`holds_secret`](super::holds_secret), for text that is not split into words: a script, a URL, a reason.
pub fn text_holds_secret(text: &str) -> bool {
    let is_name = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '-';
    let mut rest = text;
    while let Some(start) = rest.find(is_name) {
        let (before, from_name) = text.split_at(text.len() - rest.len() + start);
        let (name, after) = from_name.split_at(from_name.find(|c| !is_name(c)).unwrap_or(from_name.len()));
        let is_secret_name = || names_secret(name) || (before.ends_with(['?', '&']) && is_listed(QUERY_SECRETS, name));
        if is_token(name) || has_userinfo(name, after) || (is_given_value(before, name, after) && is_secret_name()) {
            return true;
        }
        rest = after;
    }
    text.contains("PRIVATE KEY-----") || text.split([' ', '=']).any(is_openssl_password) || script_has_password(text)
}

fn is_openssl_password(word: &str) -> bool {
    word.trim_matches(QUOTES).strip_prefix("pass:").is_some_and(|password| !is_placeholder(password))
}

/// Whether `text`, read as commands or as SQL, gives a program a password.
fn script_has_password(text: &str) -> bool {
    if !text.contains(' ') {
        return false;
    }
    let in_command = |command: &str| passwords(command.split_whitespace().map(|it| it.trim_matches(QUOTES))).next();
    let spelled_after = |mark: &str| {
        let mut values = text.split(mark).skip(1).filter_map(|rest| rest.split_whitespace().next());
        values.any(|value| !is_placeholder(value.trim_matches(QUOTES)))
    };
    let is_piped = || ["echo ", "printf ", "<<<"].into_iter().any(spelled_after);
    text.split([';', '|', '&', '(', '`', '\n']).any(|command| in_command(command).is_some())
        || SQL_PASSWORDS.into_iter().any(spelled_after)
        || (PASSWORD_READERS.iter().any(|reader| text.contains(reader)) && is_piped())
}

/// Whether a variable, option or header with this name is likely to carry a secret.
pub fn names_secret(name: &str) -> bool {
    let is_option = name.starts_with("--");
    let name = name.trim_start_matches('-');
    let lower = name.to_ascii_lowercase();
    let (front, last) = lower.rsplit_once(['_', '-']).unwrap_or(("", &lower));
    if name.contains('=') || lower.starts_with("no-") || is_listed(POINTER_PARTS, last) {
        return false;
    }
    let is_variable = !front.is_empty() && !name.contains(char::is_lowercase);
    let key_kind = lower.strip_suffix("key").map(|kind| kind.trim_end_matches(['_', '-']));
    SECRET_PARTS.iter().any(|part| lower.contains(part))
        || last.ends_with("token")
        || matches!(last, "auth" | "cookie" | "bearer")
        || (is_option && last == "pass")
        || matches!(last, "storepass" | "keypass" | "srcstorepass" | "deststorepass" | "sshpass")
        || (is_variable && matches!(last, "key" | "pass" | "pwd" | "pat"))
        || key_kind.is_some_and(|kind| KEY_KINDS.split(' ').any(|known| kind.ends_with(known)))
}

const QUOTES: [char; 3] = ['"', '\'', '\\'];

/// What comes before a password in SQL.
const SQL_PASSWORDS: [&str; 4] = ["IDENTIFIED BY ", "identified by ", "PASSWORD '", "with password '"];

/// What makes a program read a password from its standard input.
const PASSWORD_READERS: [&str; 4] = ["--password-stdin", "--with-token", "sudo -S", "chpasswd"];

/// How the tokens of well-known services start.
const TOKEN_PREFIXES: &str = "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- sk- sk_live_ sk_test_ rk_live_ whsec_ xoxb- \
    xoxp- xoxa- xapp- AKIA ASIA AIza npm_ pypi- hf_ dop_v1_ dckr_pat_ shpat_ eyJ";

const MIN_TOKEN_LEN: usize = 16;

/// How far into a header's value a space may end a scheme such as `Bearer`.
const MAX_SCHEME_LEN: usize = 24;

/// A name that holds one of these anywhere names a secret.
const SECRET_PARTS: [&str; 7] = ["secret", "password", "passwd", "passphrase", "credential", "apikey", "authorization"];

/// A name that ends in one of these, such as `TOKEN_FILE`, only says where a secret is.
const POINTER_PARTS: &str = "file path dir stdin name id arn env helper command url store type";

/// These name a secret only in the query of a URL, as in `?key=x`.
const QUERY_SECRETS: &str = "key sig signature X-Amz-Signature X-Goog-Signature";

/// The words before `key` that make it a secret: `--api-key` is one, and `--sort-key` is not.
const KEY_KINDS: &str = "api access private auth license master signing encryption session app";

pub(super) fn is_separate_value(word: &str) -> bool {
    !word.starts_with('-') && !is_placeholder(word)
}

/// Whether a value cannot be a secret: it is empty, a flag such as `true`, or a reference such as `$TOKEN`.
pub(super) fn is_placeholder(value: &str) -> bool {
    let variable = value.strip_prefix('$');
    matches!(value, "" | "0" | "1" | "true" | "false")
        || variable.is_some_and(|name| name.starts_with(|c: char| c.is_ascii_uppercase() || c == '{' || c == '('))
}

/// Whether the text after `name` gives it a value, as an assignment, an option, a header or a JSON member does.
fn is_given_value(before: &str, name: &str, after: &str) -> bool {
    let rest = after.trim_start_matches(QUOTES);
    let value = match rest.split_at_checked(1) {
        Some(("=", value)) if !value.starts_with([' ', '=']) => value,
        Some((" ", value)) if name.starts_with("--") && is_separate_value(value) => value,
        Some((":", value)) if before.is_empty() || before.ends_with(QUOTES) || before.ends_with("header=") => {
            // Unlike a header, the name of a task such as `token:refresh` has no space in it.
            let is_member = value.bytes().take(MAX_SCHEME_LEN).any(|byte| byte == b' ')
                || rest.len() < after.len()
                || name.contains('-');
            if is_member { value.trim_start_matches(' ') } else { "" }
        }
        _ => "",
    };
    let value = value.trim_start_matches(QUOTES);
    let value = ["Bearer ", "Basic ", "token "].iter().find_map(|scheme| value.strip_prefix(scheme)).unwrap_or(value);
    // Only the start is needed, which keeps the scan of a long text linear.
    let end = value.bytes().take("false ".len()).position(|byte| b" \t\n;&".contains(&byte));
    !is_placeholder(&value[..end.unwrap_or(value.len())])
}

fn is_token(word: &str) -> bool {
    let looks_random = |body: &str| {
        let has = |class: fn(&u8) -> bool| body.as_bytes().iter().any(class);
        let is_mixed = has(u8::is_ascii_digit) && has(u8::is_ascii_lowercase) && has(u8::is_ascii_uppercase);
        body.len() >= MIN_TOKEN_LEN && (is_mixed || body.split(['_', '-']).any(|run| run.len() >= MIN_TOKEN_LEN))
    };
    word.len() > MIN_TOKEN_LEN && TOKEN_PREFIXES.split(' ').filter_map(|it| word.strip_prefix(it)).any(looks_random)
}

/// Whether a URL with this scheme has a password, or on the web a user, which is often a token.
fn has_userinfo(scheme: &str, after: &str) -> bool {
    let authority = after.strip_prefix("://").and_then(|rest| rest.split(['/', '?', '#', ' ']).next());
    authority.and_then(|authority| authority.rsplit_once('@')).is_some_and(|(user, _)| match user.split_once(':') {
        Some((user, "")) => !is_placeholder(user),
        Some((_, password)) => !is_placeholder(password),
        None => scheme.starts_with("http") && !is_placeholder(user),
    })
}
