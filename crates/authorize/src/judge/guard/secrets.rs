//! Showing a secret to the agent, or sending it away.

use effects::Secret;
use grants::GuardKind;

use crate::Harm;

/// The harm in doing `verb`, such as "print", to `secret`.
pub(super) fn exposure(verb: &str, secret: &Secret) -> Harm {
    const TEST_IT: &str = "test whether a variable is set with `echo ${NAME:+set}`, or hand it straight to its program";
    let (what, safe_way) = match secret {
        Secret::Environment => (
            "the environment, with any tokens in it".to_owned(),
            "list only the names with `env | cut -d= -f1`, or test one with `echo ${NAME:+set}`",
        ),
        Secret::Variable(name) => (format!("the secret in ${name}"), TEST_IT),
        Secret::Credential(place) => (
            format!("a password or token from {place}"),
            "hand it straight to the program that needs it, as in `NAME=$(…) program`",
        ),
        Secret::Listing(what) => {
            ((*what).to_owned(), "pick out the part that you need, or send the output to /dev/null to test it")
        }
        Secret::Settings(path) => {
            (format!("the tokens in {path}"), "list only the names, as with `jq '.mcpServers | keys'`")
        }
    };
    Harm::new(GuardKind::Secrets, format!("that would {verb} {what}"), safe_way)
}
