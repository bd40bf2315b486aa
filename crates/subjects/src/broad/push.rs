//! Works out the remote and the branches of a `git push` that leaves them out, following `git-push(1)`.

use programs::{Arg, ArgValue, Meaning};

use super::MatchCertainty;
use super::respell::{Reworded, owned};

/// A push of more refspecs than this counts as one that may reach any branch.
const MAX_REFSPECS: usize = 16;

/// What is known of the repository in which `git push` runs.
#[derive(Clone, Debug, Default)]
pub struct PushFacts {
    /// The branches that may be checked out when the push runs. Empty means that it may be any branch.
    pub branches: Vec<String>,
    /// Git's settings, the strongest last. Keys are written as in `remote.origin.push`.
    pub settings: Vec<(String, String)>,
}

/// The name of a remote or branch, or `None` if it is unknown, and how sure it is that the push goes there.
type Guess<'a> = (Option<&'a str>, MatchCertainty);

const ANY: Guess<'static> = (None, MatchCertainty::Possible);

pub(super) fn is_push(meaning: &Meaning<'_>) -> bool {
    meaning.path[..] == ["git", "push"]
}

/// One `git push -- REMOTE BRANCH`, with the same options, for each branch that the command may change on a remote.
pub(super) fn spelled_out(words: &[Arg<'_>], meaning: &Meaning<'_>, facts: Option<&PushFacts>) -> Vec<Reworded> {
    let option = |name: &str| meaning.options.iter().find(|given| given.name == name);
    // A global option with a value, such as `--git-dir` or `-c`, picks another repository or changes its settings. The
    // facts then no longer apply.
    let facts = facts.filter(|_| {
        meaning.options.iter().all(|given| !given.is_global || given.value.is_none() || given.name == "-C")
    });
    let refspecs = meaning.operands.get(1..).unwrap_or_default();
    let remotes = match meaning.operands.first().copied().or_else(|| option("--repo")?.value) {
        Some(remote) => vec![(remote.text(), MatchCertainty::Certain)],
        None => for_each_branch(facts, |facts, branch| vec![Some(facts.remote(branch))]),
    };
    let mut is_kept = vec![true; words.len()];
    let dashes = meaning.options.iter().filter(|given| given.name == "--").map(|given| given.word);
    meaning.operands.iter().map(|operand| operand.word).chain(dashes).for_each(|word| is_kept[word] = false);
    let options: Vec<_> = owned(words)
        .zip(is_kept)
        .filter(|(word, is_kept)| *is_kept && word.text() != Some("--"))
        .map(|(word, _)| word)
        .collect();

    let mut found = Vec::new();
    for (remote, is_that_remote) in remotes {
        let mut add = |implied: Option<&'static str>, branches: Vec<Guess<'_>>| {
            for (branch, is_that_branch) in branches {
                let name =
                    |name: Option<&str>| name.map_or_else(|| Arg::prefixed(""), |name| Arg::exact(name.to_owned()));
                let rest = implied.into_iter().chain(["--"]).map(Arg::exact).chain([name(remote), name(branch)]);
                // An unknown branch already makes the match uncertain for rules that name a branch. For other rules it
                // must not lower the certainty.
                let certainty = if branch.is_some() { is_that_branch.min(is_that_remote) } else { is_that_remote };
                found.push((options.iter().cloned().chain(rest).collect(), certainty));
            }
        };
        match refspecs {
            _ if refspecs.len() > MAX_REFSPECS || option("--all").or(option("--mirror")).is_some() => {
                add(None, vec![ANY]);
            }
            [] if option("--tags").is_some() => {}
            [] => add(None, for_each_branch(facts, |facts, branch| facts.destinations(branch, remote))),
            _ => refspecs.iter().for_each(|&refspec| add(implied_option(refspec), destinations(refspec, facts))),
        }
    }
    found
}

fn implied_option(refspec: ArgValue<'_>) -> Option<&'static str> {
    match refspec.start().as_bytes() {
        [b'+', ..] => Some("--force"),
        [b':', _, ..] => Some("--delete"),
        _ => None,
    }
}

/// The branches that `refspec` may change.
fn destinations<'a>(refspec: ArgValue<'a>, facts: Option<&'a PushFacts>) -> Vec<Guess<'a>> {
    // A word that is not known is matched as it stands, by what is known of its start.
    let Some(text) = refspec.text() else { return Vec::new() };
    let text = text.trim_start_matches('+');
    match text.rsplit(':').next().unwrap_or(text) {
        "HEAD" | "@" => for_each_branch(facts, |_, branch| vec![Some(branch)]),
        name if name.is_empty() || name.contains('*') => vec![ANY],
        name => vec![(Some(branch_name(name)), MatchCertainty::Certain)],
    }
}

fn branch_name(reference: &str) -> &str {
    reference.strip_prefix("refs/heads/").or_else(|| reference.strip_prefix("heads/")).unwrap_or(reference)
}

/// Applies `names` to each branch that may be checked out. The result is certain only if all give the same single name.
fn for_each_branch<'a>(
    facts: Option<&'a PushFacts>,
    names: impl Fn(&'a PushFacts, &'a str) -> Vec<Option<&'a str>>,
) -> Vec<Guess<'a>> {
    let Some(facts) = facts.filter(|facts| !facts.branches.is_empty()) else { return vec![ANY] };
    let mut names: Vec<_> = facts.branches.iter().flat_map(|branch| names(facts, branch)).collect();
    names.dedup();
    let certainty = if names.len() == 1 { MatchCertainty::Certain } else { MatchCertainty::Possible };
    names.into_iter().map(|name| (name, certainty)).collect()
}

impl PushFacts {
    /// The remote branches that a `git push` changes because of `refspec`, or without one by git's own choice. `None`
    /// stands for a branch that is not known.
    pub fn pushed_branches<'a>(
        facts: Option<&'a Self>,
        meaning: &Meaning<'a>,
        refspec: Option<ArgValue<'a>>,
    ) -> Vec<Option<&'a str>> {
        let has = |name: &str| meaning.options.iter().any(|given| given.name == name);
        let remote = meaning.operands.first().and_then(|remote| remote.text());
        let guesses = match refspec {
            _ if has("--all") || has("--mirror") => vec![ANY],
            Some(refspec) if refspec.text().is_none() => vec![ANY],
            Some(refspec) => destinations(refspec, facts),
            None if has("--tags") => Vec::new(),
            None => for_each_branch(facts, |facts, branch| facts.destinations(branch, remote)),
        };
        guesses.into_iter().map(|(branch, _)| branch).collect()
    }

    fn setting(&self, key: &str) -> Option<&str> {
        self.settings.iter().rfind(|(own, _)| own.eq_ignore_ascii_case(key)).map(|(_, value)| value.as_str())
    }

    fn remote(&self, branch: &str) -> &str {
        let keys =
            [format!("branch.{branch}.pushremote"), "remote.pushdefault".to_owned(), format!("branch.{branch}.remote")];
        keys.iter().find_map(|key| self.setting(key)).unwrap_or("origin")
    }

    /// Where a push with no refspec may go while `branch` is checked out.
    fn destinations<'a>(&'a self, branch: &'a str, remote: Option<&str>) -> Vec<Option<&'a str>> {
        let has_own_refspecs =
            |remote| ["push", "mirror"].iter().any(|key| self.setting(&format!("remote.{remote}.{key}")).is_some());
        let upstream = self.setting(&format!("branch.{branch}.merge")).map_or(branch, branch_name);
        match self.setting("push.default") {
            _ if remote.is_some_and(has_own_refspecs) => vec![None],
            Some("upstream" | "tracking") => vec![Some(upstream)],
            None | Some("simple" | "current" | "nothing") => vec![Some(branch)],
            Some(_) => vec![None],
        }
    }
}
