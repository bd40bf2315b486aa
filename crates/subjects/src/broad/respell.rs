//! Other ways to write a command, so that a rule on `vercel` also stops `npx vercel@latest`.

use programs::spelling::{is_listed, last_component};
use programs::{Arg, Meaning};

use super::push::{self, PushFacts};
use super::reading::Reading;
use super::{Candidate, MatchCertainty, kubectl, started};
use crate::{CommandPattern, Invocation};

/// Commands that do the same, each as its program and subcommands under their usual names. An alias of a single name,
/// such as `npm i`, is part of its program's description.
const ALIASES: &[[&[&str]; 2]] = &[
    [&["docker-compose"], &["docker", "compose"]],
    [&["docker", "build"], &["docker", "buildx", "build"]],
    [&["docker", "images"], &["docker", "image", "ls"]],
    [&["docker", "ps"], &["docker", "container", "ls"]],
    [&["docker", "rmi"], &["docker", "image", "rm"]],
    [&["gh", "co"], &["gh", "pr", "checkout"]],
    [&["bunx"], &["bun", "x"]],
    [&["npx"], &["npm", "exec"]],
    [&["pnpx"], &["pnpm", "dlx"]],
    [&["uvx"], &["uv", "tool", "run"]],
    [&["npm", "start"], &["npm", "run", "start"]],
    [&["npm", "test"], &["npm", "run", "test"]],
];
/// The subcommands that Docker has both by themselves and in a group, as `docker rm` and `docker container rm`.
const DOCKER_GROUPS: [(&str, &str); 2] =
    [("container", "cp exec kill logs restart rm run start stop"), ("image", "build pull push")];

/// A command that does what another does.
#[derive(Clone, Debug)]
pub struct Respelling {
    /// The command. Only restrictions may be matched against it.
    pub invocation: Invocation<'static>,
    /// How sure it is that the two are the same.
    pub certainty: MatchCertainty,
    /// Whether it is one of a full set of spellings, so that respelling it again would find nothing new.
    is_final: bool,
}

/// The words of a [`Respelling`], with its certainty.
pub(super) type Reworded = (Vec<Arg<'static>>, MatchCertainty);

impl Invocation<'_> {
    /// Other ways to write this command, given its `meaning`: without a version, without the interpreter before a
    /// script, under an alias, with another name for a Kubernetes resource, and for `git push` with the implied remote
    /// and branch.
    ///
    /// `push_facts` is called only for `git push`, and gives `None` if nothing is known of the repository.
    pub fn respellings(&self, meaning: &Meaning<'_>, push_facts: impl Fn() -> Option<PushFacts>) -> Vec<Respelling> {
        /// A respelling is respelled in turn: `busybox sh x.sh` gives `sh x.sh`, then `./x.sh`. Aliases go round in a
        /// circle, so the rounds are limited.
        const ROUNDS: usize = 3;
        let mut found = self.respelled(meaning, MatchCertainty::Certain, &push_facts);
        let mut done = 0;
        for _ in 1..ROUNDS {
            let further =
                |one: &Respelling| one.invocation.respelled(&one.invocation.meaning(), one.certainty, &push_facts);
            let further: Vec<_> = found[done..].iter().filter(|one| !one.is_final).flat_map(further).collect();
            done = found.len();
            found.extend(further.into_iter().filter(|one| one.invocation.words() != self.words()));
        }
        found
    }

    fn respelled(
        &self,
        meaning: &Meaning<'_>,
        at_most: MatchCertainty,
        push_facts: &impl Fn() -> Option<PushFacts>,
    ) -> Vec<Respelling> {
        let Some(program) = self.program_name() else { return Vec::new() };
        let words = self.words();
        let mut found: Vec<Reworded> = Vec::new();
        found.extend(without_versions(words, meaning));
        let reading = Reading::new(words, meaning);
        found.extend(
            started::commands(program, words, meaning).into_iter().map(|words| (words, MatchCertainty::Certain)),
        );
        add_aliases(reading, &mut found);
        let first_final = found.len();
        if push::is_push(meaning) {
            found.extend(push::spelled_out(words, meaning, push_facts().as_ref()));
        }
        found.extend(kubectl::spellings(reading).into_iter().map(|words| (words, MatchCertainty::Certain)));
        let respelling = |(index, (words, certainty)): (usize, Reworded)| Respelling {
            is_final: index >= first_final,
            invocation: self.with_words(words),
            certainty: certainty.min(at_most),
        };
        found.into_iter().enumerate().map(respelling).collect()
    }
}

impl Respelling {
    /// Whether `pattern`, as a deny or ask rule, is about it when it runs in `folder`.
    pub fn is_restricted_by(&self, pattern: &CommandPattern, folder: Option<&str>) -> Option<MatchCertainty> {
        pattern
            .restricts(Candidate::new(&self.invocation, &self.invocation.meaning(), folder))
            .min(Some(self.certainty))
    }
}

/// A package without its version: `vercel@latest`, `@scope/name@1`, `black==24.1`.
pub(super) fn package_name(word: &str) -> Option<&str> {
    let name = last_component(word);
    let version = name.find(['@', '=', '<', '>', '~', '[']).filter(|&at| at > 0)?;
    Some(&word[..word.len() - name.len() + version])
}

/// A program without the version in its name, as in `ruby3.2` and `gcc-13`.
fn program_stem(word: &str) -> Option<(&str, MatchCertainty)> {
    let stem = word.trim_end_matches(|letter: char| letter.is_ascii_digit() || letter == '.');
    let is_numbered = word[stem.len()..].starts_with(|letter: char| letter.is_ascii_digit());
    let stem = stem.strip_suffix('-').unwrap_or(stem);
    let is_described = |word| programs::lookup(last_component(word)).is_some();
    if !is_numbered || last_component(stem).is_empty() || is_described(word) {
        return None;
    }
    // The number may be just a part of the name, as in `ec2`.
    let is_version = is_described(stem) || word[stem.len()..].contains('.');
    Some((stem, if is_version { MatchCertainty::Certain } else { MatchCertainty::Possible }))
}

/// The command with no version on its program, on the program that it runs, or on the packages that it installs.
fn without_versions(words: &[Arg<'_>], meaning: &Meaning<'_>) -> Option<Reworded> {
    let programs = [0].into_iter().chain(crate::invocation::inner_start(meaning, words.len()));
    let installs = meaning.path[..].last().is_some_and(|last| meaning.path.len() > 1 && is_listed("add install", last));
    let packages = meaning.operands.iter().filter(|_| installs).map(|operand| operand.word);
    let mut found: Option<Reworded> = None;
    for (index, is_program) in programs.map(|index| (index, true)).chain(packages.map(|index| (index, false))) {
        let word = &words[index];
        // As in `pnpm dlx npm:vercel`, which names the registry.
        let in_registry = ["npm:", "jsr:"].iter().find_map(|it| word.start().strip_prefix(it)).filter(|_| is_program);
        let package = package_name(in_registry.unwrap_or(word.start()))
            .or(in_registry)
            .map(|name| (name, MatchCertainty::Certain));
        if let Some((name, certainty)) = package.or_else(|| program_stem(word.text().filter(|_| is_program)?)) {
            let (words, least) = found.get_or_insert_with(|| (owned(words).collect(), MatchCertainty::Certain));
            words[index] = Arg::exact(name.to_owned());
            *least = certainty.min(*least);
        }
    }
    found
}

fn add_aliases(reading: Reading<'_>, found: &mut Vec<Reworded>) {
    let mut add = |one: &[&'static str], other: &[&'static str]| {
        found.extend(renamed(reading, one, other).into_iter().chain(renamed(reading, other, one)));
    };
    for [one, other] in ALIASES {
        add(one, other);
    }
    if reading.path.first() == Some(&"docker") {
        for (group, names) in DOCKER_GROUPS {
            names.split(' ').for_each(|name| add(&["docker", name], &["docker", group, name]));
        }
    }
}

/// The command with the names `to` in place of `from`, if it starts with those. Options among them are dropped.
fn renamed(reading: Reading<'_>, from: &[&str], to: &[&'static str]) -> Option<Reworded> {
    let (last, leading) = from.split_last()?;
    let word = match reading.path.strip_prefix(leading)? {
        [name, ..] if name != last => return None,
        [_, ..] if leading.is_empty() => 0,
        [_, ..] => reading.subcommand_word(leading.len()),
        [] if leading.is_empty() => return None,
        // The last name may be an operand, as the task in `npm run test` is.
        [] => reading.operands.first().filter(|first| first.text() == Some(last))?.word,
    };
    let rest = owned(reading.words.get(word + 1..)?);
    Some((to.iter().map(|&name| Arg::exact(name)).chain(rest).collect(), MatchCertainty::Certain))
}

pub(super) fn owned<'w>(words: &'w [Arg<'w>]) -> impl Iterator<Item = Arg<'static>> + 'w {
    words.iter().cloned().map(Arg::into_owned)
}
