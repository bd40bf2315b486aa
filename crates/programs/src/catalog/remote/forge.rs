//! The repositories and hosts that `gh` and `glab` are pointed at.

use crate::catalog::prelude::*;
use crate::{Certainty, NamedRepository, commands_a_bot};

/// Subcommands that change no repository, and bring no code into the project's work tree that it would then run.
const READING: &str = "list view status checks diff watch search get trace check download clone read-file read-dir \
    item-list field-list browse preview api";

/// Parts of the endpoints that can give out a secret.
const SECRET_TOPICS: &str = "secret secure_files token variables hooks triggers";

/// The service that a client is made for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Forge {
    GitHub,
    GitLab,
}

/// A grant may read any repository on the usual host, and write to the project's own. It has to spell any other.
pub(super) fn judge_repositories(call: &mut Call<'_>, forge: Forge) {
    let only_reads = call.meaning.path.last().is_some_and(|verb| is_listed(READING, verb));
    state_work(call, only_reads);
    for name in repositories(call, only_reads) {
        // Another host would get the request, and a token with it.
        if forge.may_be_elsewhere(name) {
            call.hazard(name.word, Danger::Publishes);
        } else if !only_reads {
            call.meaning.repositories.push(NamedRepository { name, usual_host: forge.host() });
        }
    }
    // In a cluster with an unknown letter, the value of `-R` is not known.
    let unread = call.given(&["-R"]).find(|given| given.value.is_none());
    if let Some(given) = unread {
        call.hazard(given.word, Danger::Obscures);
    }
}

fn state_work(call: &mut Call<'_>, only_reads: bool) {
    let names_secrets = |word: &ArgValue<'_>| {
        let endpoint = word.start().to_ascii_lowercase();
        let path = endpoint.split('?').next().unwrap_or_default();
        // The names of a repository's files say nothing, and an escape may hide any name.
        let path = path.split("/contents/").next().unwrap_or_default();
        path.replace("%2f", "").contains('%') || SECRET_TOPICS.split(' ').any(|topic| path.contains(topic))
    };
    match call.meaning.path[1..] {
        // These open a browser.
        _ if call.has(&["-w"]) && call.value(&["-w"]).is_none() => {}
        ["browse"] | [.., "download" | "clone"] | ["secret" | "variable" | "config", ..] => {}
        ["api"] if let Some(endpoint) = super::gh::commented_endpoint(call) => call.does(Work::Comment(endpoint.word)),
        ["api"] if call.operands().iter().any(names_secrets) => {}
        ["pr" | "mr", "checkout"] => call.does(Work::LocalHistory),
        // GitLab's client also pushes the branch when it fills in the text.
        ["mr", "create"] if call.has(&["-f"]) => {}
        _ if !only_reads
            && call.meaning.options.iter().filter_map(|given| given.value).any(|it| commands_a_bot(it.start())) => {}
        ["pr" | "mr" | "issue", "create" | "edit" | "update" | "comment" | "note" | "ready" | "review"] => {
            call.does(Work::Conversation);
        }
        _ if only_reads => call.does(Work::RemoteRead),
        _ => {}
    }
    note_printed_numbers(call);
}

/// Notes when `--jq` picks nothing but the numbers of pull requests, issues or runs.
fn note_printed_numbers(call: &mut Call<'_>) {
    let filter = call.value(&["-q"]).and_then(ArgValue::text).map(|filter| filter.replace(' ', ""));
    if !call.has(&["--json"]) || call.has(&["-t", "--template", "-w", "-c", "--log", "--log-failed"]) {
        return;
    }
    match (&*call.meaning.path, filter.as_deref()) {
        (["gh", "pr" | "issue", "list"], Some(".[].number" | ".[]|.number")) => call.prints(KnownOutput::Numbers),
        (["gh", "pr" | "issue", "view"], Some(".number"))
        | (["gh", "pr" | "issue", "list"], Some(".[0].number"))
        | (["gh", "run", "list"], Some(".[0].databaseId")) => call.prints(KnownOutput::Digits),
        _ => {}
    }
}

/// The values of `-R`, and the operands that name a repository or something in one.
fn repositories<'a>(call: &Call<'a>, only_reads: bool) -> Vec<ArgValue<'a>> {
    let stands_for_number = |word: &ArgValue<'_>| {
        let text = word.start();
        let is_open = word.text().is_none() && word.certainty != Certainty::Atom;
        let may_be_url = is_open && !text.starts_with(|letter: char| letter.is_ascii_digit());
        text.contains("://") || (!only_reads && (may_be_url || (text.contains('/') && text.contains(['#', '!']))))
    };
    let mut names = call.values(&["-R"]);
    match call.meaning.path[1..] {
        ["repo", verb] if !verb.starts_with("read-") => names.extend(call.operands().first()),
        ["api" | "search", ..] => {}
        _ => names.extend(call.operands().into_iter().filter(stands_for_number)),
    }
    names
}

impl Forge {
    fn host(self) -> &'static str {
        match self {
            Self::GitHub => "github.com",
            Self::GitLab => "gitlab.com",
        }
    }

    fn may_be_elsewhere(self, name: ArgValue<'_>) -> bool {
        let is_unfinished = name.text().is_none();
        match self.host_in(name.start()) {
            Some(host) => host != self.host() || is_unfinished && !name.start().contains(&format!("{host}/")),
            None => is_unfinished,
        }
    }

    /// The host in `https://host/…`, `git@host:…` or `host/owner/name`.
    fn host_in(self, name: &str) -> Option<&str> {
        let rest = name.split_once("://").map_or(name, |(_, rest)| rest);
        let (first, path) = rest.split_once('/').unwrap_or((rest, ""));
        // On GitLab, three parts may also be a group, a subgroup and a name.
        let has_three_parts = path.contains('/') && (self == Self::GitHub || first.contains('.'));
        let is_host = rest != name || first.contains([':', '@']) || has_three_parts;
        let scp_host = first.strip_prefix("git@").filter(|_| rest == name).and_then(|it| it.split(':').next());
        is_host.then(|| scp_host.unwrap_or(first))
    }
}
