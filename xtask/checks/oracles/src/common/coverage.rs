//! Which descriptions and options a run exercised.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use authorize::Judgement;
use programs::Meaning;

use super::generate::Generator;

/// For each description, how often it ran and with which options.
#[derive(Debug, Default)]
pub(crate) struct Coverage(BTreeMap<String, (usize, BTreeSet<String>)>);

/// The program and options that the engine saw in one step.
#[derive(Debug)]
pub(crate) struct Claim {
    /// The word that names the program.
    pub(crate) program: String,
    /// The usual names of the program and its subcommands.
    pub(crate) description: String,
    pub(crate) options: Vec<String>,
    /// Whether it only asks for a version or for help.
    pub(crate) is_probe: bool,
}

impl Coverage {
    pub(crate) fn record<'a>(&mut self, steps: impl IntoIterator<Item = &'a Claim>) {
        for step in steps.into_iter().filter(|step| !step.description.is_empty()) {
            let (count, options) = self.0.entry(step.description.clone()).or_default();
            *count += 1;
            options.extend(step.options.iter().cloned());
        }
    }

    /// For each option that may need no grant, whether it was used.
    pub(crate) fn options_used(&self, generator: &Generator) -> Vec<bool> {
        let of_targets = generator.targets.iter().flat_map(|target| {
            let used = self.0.get(&target.description);
            let harmless = target.options().filter(|&option| target.may_only_read(Some(option)));
            harmless.map(move |option| used.is_some_and(|(_, used)| used.contains(option.name())))
        });
        of_targets.collect()
    }
}

impl fmt::Display for Coverage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let exercised: Vec<_> = self.0.iter().map(|(name, (count, _))| format!("{name} ({count})")).collect();
        write!(f, "{} descriptions were exercised: {}", exercised.len(), exercised.join(", "))
    }
}

/// What the engine took each step for.
pub(crate) fn claims(judgement: &Judgement) -> Vec<Claim> {
    let invocations = judgement.steps().iter().filter_map(|step| step.invocation.as_ref());
    invocations
        .map(|invocation| {
            let meaning = invocation.meaning();
            Claim {
                program: invocation.program_name().unwrap_or_default().to_owned(),
                description: meaning.path.join(" "),
                options: meaning.options.iter().map(|given| given.name.to_owned()).collect(),
                is_probe: is_probe(&meaning),
            }
        })
        .collect()
}

fn is_probe(meaning: &Meaning<'_>) -> bool {
    let program = meaning.path.first().and_then(|name| programs::lookup(name));
    let command =
        meaning.path.iter().skip(1).fold(program, |parent, name| {
            parent?.children().iter().find(|child| child.names().any(|own| own == *name))
        });
    let is_listed = |word| command.is_some_and(|command| command.probe_words().any(|probe| Some(probe) == word));
    meaning.options.is_empty() && matches!(*meaning.operands, [word] if is_listed(word.text()))
}
