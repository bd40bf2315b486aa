//! What a word that names a file is for, where most programs agree on that.

use crate::Arg;

/// A reason to name a file to a program, other than to have it shown or changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// The program loads variables from it, as after `--env-file`.
    Environment,
    /// The program proves who it is with it, as after `--kubeconfig`.
    Credentials,
    /// The program passes over it, as after `--exclude`.
    Exclusion,
}

/// The [`Purpose`] of a word, and how far the words around it bear that out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StatedPurpose {
    /// What the word is for.
    pub purpose: Purpose,
    /// Whether the option may be no option at all, because it follows `--` or another option that may take a value.
    pub may_be_operand: bool,
}

/// The programs, their options, and what the value of those is for. No program means any.
#[rustfmt::skip]
const OPTIONS: &[(&[&str], &[&str], Purpose)] = &[
    (&[], &["--env-file", "--env-file-if-exists", "--envfile", "--dotenv", "--dotenv-path"], Purpose::Environment),
    (&["dotenv", "dotenv-cli", "dotenvx", "env-cmd", "godotenv"], &["-e", "-f", "--file"], Purpose::Environment),
    (&["just"], &["-E"], Purpose::Environment),
    (&["foreman", "honcho"], &["-e", "--env"], Purpose::Environment),
    (&[], &[
        "--client-certificate", "--client-key", "--identity-file", "--key-file", "--kubeconfig", "--netrc-file",
        "--private-key", "--tlscert", "--tlskey", "--vault-password-file",
    ], Purpose::Credentials),
    (&["curl"], &["-E", "--cert", "--key"], Purpose::Credentials),
    (&["mysql", "mysqldump", "mariadb"], &["--defaults-extra-file", "--defaults-file"], Purpose::Credentials),
    (&["scp", "sftp", "ssh"], &["-F"], Purpose::Credentials),
    (&["ssh-copy-id"], &["-i"], Purpose::Credentials),
    (&[], &[
        "--exclude", "--exclude-dir", "--exclude-dirs", "--exclude-path", "--exclude-pattern", "--extend-exclude",
        "--ignore", "--ignore-dir", "--ignore-glob", "--ignore-pattern", "--omit", "--skip", "--skip-dir", "--skip-dirs",
    ], Purpose::Exclusion),
];

/// The programs that print what they load if they are given one of these words.
const PRINTING: &[(&[&str], &[&str])] = &[
    (&["dotenv", "dotenv-cli", "dotenvx"], &["-p", "--debug", "decrypt", "get", "list"]),
    (&["docker", "docker-compose", "podman", "podman-compose"], &["config", "convert", "env", "printenv"]),
    (&["kubectl", "oc"], &["--flatten", "--raw"]),
];

impl StatedPurpose {
    /// What the word with this index is for. Index 0 stands for a file that the program picks by itself.
    pub fn of(words: &[Arg<'_>], index: usize) -> Option<Self> {
        let program = crate::spelling::last_component(words.first()?.text()?);
        let has_any = |wanted: &[&str]| words.iter().any(|word| wanted.contains(&word.start()));
        if PRINTING.iter().any(|(programs, printing)| programs.contains(&program) && has_any(printing)) {
            return None;
        }
        let plainly = |purpose| Some(Self { purpose, may_be_operand: false });
        match (program, index) {
            ("source" | ".", 1) | ("dotenv" | "dotenv-cli", 0) => return plainly(Purpose::Environment),
            ("ssh-add", _) => return plainly(Purpose::Credentials),
            _ => {}
        }
        let attached = words.get(index)?.start().split_once('=').filter(|(name, _)| name.starts_with("--"));
        let (name, at) = match attached {
            Some((name, _)) => (name, index),
            None => (words[index.checked_sub(1)?].text()?, index - 1),
        };
        let &(.., purpose) = OPTIONS.iter().find(|(programs, options, _)| {
            options.contains(&name) && (programs.is_empty() || programs.contains(&program))
        })?;
        let may_end_options = |word: &Arg<'_>| word.text().is_none_or(|text| text == "--");
        let may_take_value = |word: &Arg<'_>| word.start().starts_with('-') && !word.start().contains('=');
        let before = &words[..at];
        let may_be_operand =
            attached.is_none() && (before.iter().any(may_end_options) || before.last().is_some_and(may_take_value));
        Some(Self { purpose, may_be_operand })
    }
}
