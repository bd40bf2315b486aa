//! The commands whose output is a password or a token.

use crate::Arg;
use crate::spelling::is_listed;

/// Where the credential is kept that `words` would print, if they print one. The first word is the program's bare name.
pub fn printed_credential(words: &[Arg<'_>]) -> Option<&'static str> {
    let line = Line(words.get(1..)?);
    let (prints, place) = match words[0].text()? {
        "gh" | "glab" => (
            line.runs("auth token")
                || (line.runs("auth status") && line.has("-t --show-token"))
                || line.runs("auth git-credential get")
                || (line.runs("config get") && line.has("token oauth_token")),
            "the forge's login",
        ),
        "gcloud" => (
            line.has("print-access-token print-identity-token print-refresh-token")
                || line.runs("secrets versions access")
                || line.runs("config config-helper"),
            "Google Cloud",
        ),
        "aws" => (aws_prints(line), "AWS"),
        "az" => (
            line.runs_any(&["account get-access-token", "keyvault secret show", "keys list", "credential show"])
                || line.has("show-connection-string"),
            "Azure",
        ),
        "kubectl" | "oc" => (kubectl_prints(line), "the cluster"),
        "security" => (
            (line.has("find-generic-password find-internet-password") && line.has("-w -g -gw -wa -ws -ga -gs"))
                || (line.has("dump-keychain") && line.has("-d")),
            "the keychain",
        ),
        "secret-tool" => (line.has("lookup search"), "the keyring"),
        "keyring" => (line.starts_with("get"), "the keyring"),
        "op" => (
            (line.starts_with("read") || line.runs("document get") || line.has("--reveal --otp"))
                && !line.has("-o --out-file"),
            "1Password",
        ),
        "bw" => (line.runs_any(&["get password", "get item", "get totp", "list items"]), "Bitwarden"),
        "vault" | "bao" => {
            (line.runs_any(&["kv get", "print token", "token create"]) || line.starts_with("read"), "the vault")
        }
        "pass" | "gopass" => {
            let is_entry = line.0.first().is_some_and(|first| first.start().contains('/'));
            ((line.starts_with("show") || is_entry) && !line.has("-c --clip"), "the password store")
        }
        // An empty helper switches off the user's own, so only what the command itself stored can come back.
        "git" if line.has("credential.helper=") => return None,
        "git" => (
            line.runs("credential fill") || (line.any(|word| word.starts_with("credential-")) && line.has("get")),
            "git's credential helper",
        ),
        "npm" | "pnpm" | "yarn" => (
            line.has("get")
                && line.any(|word| {
                    ["_authToken", "_auth", "_password", "AuthToken"].iter().any(|end| word.ends_with(end))
                }),
            "the registry's login",
        ),
        "heroku" => (line.has("auth:token") || line.starts_with("config"), "Heroku"),
        "fly" | "flyctl" => (line.runs_any(&["auth token", "tokens create"]), "Fly.io"),
        "doppler" => (line.runs_any(&["secrets get", "secrets download"]), "Doppler"),
        "sops" => (line.has("-d --decrypt decrypt") && !line.has("-i --in-place --output"), "the encrypted file"),
        "gpg" => (line.has("--export-secret-keys --export-secret-subkeys") && !line.has("-o --output"), "GnuPG"),
        _ => return None,
    };
    (prints && !line.has("--help help")).then_some(place)
}

fn aws_prints(line: Line<'_, '_>) -> bool {
    const ACTIONS: &str = "export-credentials get-secret-value batch-get-secret-value get-login-password \
        get-authorization-token get-session-token assume-role create-access-key get-token --with-decryption";
    line.has(ACTIONS)
        || (line.runs("configure get") && line.any(|key| key.ends_with("secret_access_key") || key.ends_with("_token")))
}

fn kubectl_prints(line: Line<'_, '_>) -> bool {
    let names_secrets = line.any(|word| word.split([',', '/']).any(|kind| is_listed("secret secrets", kind)));
    let is_whole = |word: &str| {
        is_listed("yaml json", word.trim_start_matches("--output").trim_start_matches("-o").trim_start_matches('='))
    };
    (line.has("get") && names_secrets && line.any(|word| is_whole(word) || word.contains(".data")))
        || (line.runs("config view") && line.has("--raw --raw=true --flatten"))
        || line.runs("create token")
        || (line.has("whoami") && line.has("-t --show-token"))
}

/// The words after the program's name. These programs take their global options anywhere, so positions tell little.
#[derive(Clone, Copy)]
struct Line<'w, 'a>(&'w [Arg<'a>]);

impl Line<'_, '_> {
    fn any(self, test: impl Fn(&str) -> bool) -> bool {
        self.0.iter().map(Arg::start).any(test)
    }

    fn has(self, list: &str) -> bool {
        self.any(|word| !word.is_empty() && is_listed(list, word))
    }

    fn starts_with(self, subcommand: &str) -> bool {
        self.0.first().and_then(Arg::text) == Some(subcommand)
    }

    /// Whether the words of `subcommand` stand in a row.
    fn runs(self, subcommand: &str) -> bool {
        self.0.windows(subcommand.split(' ').count()).any(|row| row.iter().map(Arg::start).eq(subcommand.split(' ')))
    }

    fn runs_any(self, subcommands: &[&str]) -> bool {
        subcommands.iter().any(|subcommand| self.runs(subcommand))
    }
}
