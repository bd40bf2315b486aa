//! Whether a file holds a key or a token, for files whose name leaves that open.

use std::path::Path;

use crate::probe;

/// What would make a file with a doubtful name a secret.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Telltale {
    /// Nothing more than its name.
    Name,
    /// A private key. Certificates and public keys go by the same names.
    PrivateKey,
    /// Any text but a certificate or a public key, since a bare key has no marker.
    BareKey,
    /// A private key, or a setting that holds a password or a token.
    Credential,
}

const MAX_FILE: u64 = 4 << 20;

/// How the name of a setting ends if its value is a secret, in lower case and without punctuation.
const SECRET_ENDINGS: [&str; 15] = [
    "accesskey",
    "apikey",
    "auth",
    "authident",
    "authorization",
    "clientkeydata",
    "extraheader",
    "passphrase",
    "passwd",
    "password",
    "privatekey",
    "secret",
    "secretkey",
    "secretkeybase",
    "token",
];

/// How the tokens of the large forges start, whatever the setting is called.
const TOKEN_PREFIXES: [&str; 4] = ["ghp_", "gho_", "github_pat_", "glpat-"];

/// A user name of this length in a web address is a token.
const MIN_TOKEN_LEN: usize = 20;

impl Telltale {
    /// Whether the file at `path` shows this sign of a secret. One that is too large to look through does.
    pub(super) fn is_in(self, path: &Path) -> bool {
        if self == Self::Name {
            return true;
        }
        let Some(bytes) = probe::read(path, MAX_FILE) else {
            return path.metadata().is_ok_and(|file| file.is_file() && file.len() > MAX_FILE);
        };
        let text = String::from_utf8_lossy(&bytes);
        let is_private_key = text.contains("PRIVATE KEY") || text.contains("AGE-SECRET-KEY-");
        is_private_key
            || match self {
                Self::Name | Self::PrivateKey => false,
                Self::BareKey => !text.trim().is_empty() && !text.contains("-----BEGIN ") && !text.starts_with("PK"),
                Self::Credential => {
                    TOKEN_PREFIXES.iter().any(|prefix| text.contains(prefix))
                        || text.split(['\n', ',']).any(sets_credential)
                }
            }
    }
}

/// Whether the setting `name` gives away a password or a token if its `value` is shown.
///
/// ```
/// use pathscope::is_credential;
///
/// assert!(is_credential("remote.origin.url", "https://dev:hunter2@example.com/x.git"));
/// assert!(is_credential("_authToken", "abc123"));
/// assert!(!is_credential("_authToken", "${NPM_TOKEN}"));
/// ```
pub fn is_credential(name: &str, value: &str) -> bool {
    let plain_name: String = name.chars().filter(char::is_ascii_alphanumeric).collect();
    let has_secret_name = SECRET_ENDINGS.iter().any(|ending| plain_name.to_ascii_lowercase().ends_with(ending));
    (has_secret_name && is_literal(value)) || [name, value].into_iter().any(has_password_in_url)
}

/// Reads a line of an INI, YAML, TOML or JSON file.
fn sets_credential(line: &str) -> bool {
    line.match_indices(['=', ':']).take(8).any(|(at, _)| is_credential(&line[..at], &line[at + 1..]))
        || has_password_in_url(line)
}

/// Whether `value` is the thing itself, and not a switch, a blank or a pointer to a variable.
fn is_literal(value: &str) -> bool {
    let value = value.trim_matches(|letter: char| letter.is_whitespace() || "\"'}".contains(letter));
    !value.starts_with(['$', '<', '{', '%']) && !matches!(value, "" | "true" | "false" | "null")
}

fn has_password_in_url(text: &str) -> bool {
    text.split("://").skip(1).any(|rest| {
        let authority = rest.split(['/', ' ', '"']).next().unwrap_or(rest);
        authority.rsplit_once('@').is_some_and(|(user, _)| match user.split_once(':') {
            Some((name, password)) => is_literal(password) || name.len() >= MIN_TOKEN_LEN,
            None => is_literal(user) && user.len() >= MIN_TOKEN_LEN,
        })
    })
}

#[test]
fn settings_that_hold_a_credential() {
    for line in [
        "//example.com/:_authToken=abc",
        "  \"client_secret\": \"abc\"",
        "db_password = \"abc\"",
        "\turl = https://0123456789abcdefghij@example.com/x",
        "[url \"https://me:abc@example.com/\"]",
    ] {
        assert!(sets_credential(line), "{line}");
    }
    for line in [
        "//example.com/:_authToken=${NPM_TOKEN}",
        "always-auth=true",
        "password:",
        "\"token_uri\": \"https://example.com/token\"",
        "url = ssh://git@example.com:22/x",
        "url = https://me:$TOKEN@example.com/x",
    ] {
        assert!(!sets_credential(line), "{line}");
    }
}
