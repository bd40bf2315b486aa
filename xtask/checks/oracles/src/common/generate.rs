//! Command lines, made from the descriptions of programs.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use fastrand::Rng;
use programs::{Arg, Arity, Description, OptionSpec, ProgramEffect, Role};

use super::grammar::{LISTERS, OPERANDS, READERS, RULES, Rules};
use super::jail::PATH;

/// Never started, even for their version or help: agents, and clients that then turn to a server of their own accord.
pub(crate) const WITHHELD: &str = "claude, codex, gemini, copilot, cursor-agent, opencode, hallpass, docker, docker-compose, gcloud, kubectl, terraform";
/// Past this depth a rule takes its first choice, which never leads back to the rule.
const MAX_DEPTH: usize = 8;

pub(crate) struct Generator {
    /// Each installed program and subcommand.
    pub(crate) targets: Vec<Target>,
    /// The described programs that are not installed.
    pub(crate) missing: BTreeSet<&'static str>,
    /// Indexes into `targets`, each as often as it deserves to be drawn.
    urn: Vec<usize>,
    /// Indexes of the targets that are handed names.
    readers: Vec<usize>,
    /// Indexes of the targets that print names.
    listers: Vec<usize>,
    /// The choices of each rule.
    rules: HashMap<&'static str, Vec<&'static str>>,
}

/// A program or a subcommand.
pub(crate) struct Target {
    /// The usual names of the program and its subcommands.
    pub(crate) description: String,
    /// The program, then each subcommand.
    commands: Vec<&'static Description>,
    /// The installed names of the program.
    names: Vec<&'static str>,
    /// Whether it is described as only reading when it has no option.
    is_reader: bool,
    /// The forms of its operands, if its description does not give their roles.
    operands: Vec<&'static str>,
}

/// Rules that hold for one expansion, each with its choices.
pub(crate) type Local<'a> = [(&'a str, Vec<&'a str>)];

impl Generator {
    /// A generator for the programs that are `wanted`. Its `own` rules take the place of shared ones of the same name.
    pub(crate) fn new(wanted: fn(&str) -> bool, own: &Rules) -> Self {
        let (mut targets, mut missing) = (Vec::new(), BTreeSet::new());
        for program in programs::all().filter(|program| wanted(program.name()) && !is_listed(WITHHELD, program.name()))
        {
            let names: Vec<_> = program.names().filter(|name| is_installed(name)).collect();
            if names.is_empty() {
                missing.insert(program.name());
            } else {
                Target::new(program.name().to_owned(), vec![program], names).spread(&mut targets);
            }
        }
        let urn = targets.iter().enumerate().flat_map(|(index, target)| vec![index; target.weight()]).collect();
        let [readers, listers] = [READERS, LISTERS]
            .map(|list| (0..targets.len()).filter(|&index| is_listed(list, &targets[index].description)).collect());
        let rules = RULES.iter().chain(own).map(|&(name, choices)| (name, parted(choices).collect())).collect();
        Self { targets, missing, urn, readers, listers, rules }
    }

    /// Replaces each `‹name›` in `template`.
    pub(crate) fn expand(&self, template: &str, local: &Local<'_>, rng: &mut Rng) -> String {
        self.expand_at(0, template, local, rng)
    }

    fn expand_at(&self, depth: usize, template: &str, local: &Local<'_>, rng: &mut Rng) -> String {
        let Some((before, (name, after))) =
            template.split_once('‹').and_then(|(before, rest)| Some((before, rest.split_once('›')?)))
        else {
            return template.to_owned();
        };
        let choice = match name {
            "reader" if depth > MAX_DEPTH || rng.bool() => {
                (*pick(rng, &["cat", "wc -l", "grep needle", "sort"])).to_owned()
            }
            "reader" => self.targets[*pick(rng, &self.readers)].template(rng),
            "lister" => self.targets[*pick(rng, &self.listers)].template(rng),
            "command" => self.targets[*pick(rng, &self.urn)].template(rng),
            _ if let Some(description) = name.strip_prefix('@') => self.target(description).template(rng),
            _ if let Some(description) = name.strip_prefix('-') => options(self.target(description).command(), 1, rng),
            _ => {
                let own = local.iter().find(|(own, _)| *own == name);
                let choices = own.map_or_else(|| &self.rules[name], |(_, choices)| choices);
                (*pick(rng, if depth > MAX_DEPTH { &choices[..1] } else { choices })).to_owned()
            }
        };
        let choice = self.expand_at(depth + 1, &choice, local, rng);
        format!("{before}{choice}{}", self.expand_at(depth, after, local, rng))
    }

    fn target(&self, description: &str) -> &Target {
        let target = self.targets.iter().find(|target| target.description == description);
        target.unwrap_or_else(|| panic!("a rule names `{description}`, which is not described or not installed"))
    }
}

impl Target {
    fn new(description: String, commands: Vec<&'static Description>, names: Vec<&'static str>) -> Self {
        let forms = OPERANDS.iter().filter(|(names, _)| is_listed(names, &description));
        let operands = forms.flat_map(|(_, choices)| parted(choices)).collect();
        let target = Self { description, commands, names, is_reader: false, operands };
        Self { is_reader: target.may_only_read(None), ..target }
    }

    pub(crate) fn options(&self) -> impl Iterator<Item = OptionSpec> + use<> {
        self.command().option_specs()
    }

    /// Whether it, or it with this option, is described as running no code, so that it may need no grant.
    pub(crate) fn may_only_read(&self, option: Option<OptionSpec>) -> bool {
        let value = option.filter(|option| !matches!(option.arity(), Arity::Switch | Arity::Attached(_))).map(|_| "1");
        let option = option.map(|option| if option.name() == "-NUM" { "-1" } else { option.name() });
        let words: Vec<_> = self.description.split(' ').chain(option).chain(value).map(Arg::exact).collect();
        !programs::describe(&words).effects.iter().any(|effect| {
            matches!(
                effect,
                ProgramEffect::Run(_) | ProgramEffect::Network | ProgramEffect::Path(programs::Access::Write, _)
            )
        })
    }

    fn command(&self) -> &'static Description {
        self.commands[self.commands.len() - 1]
    }

    /// Adds it and all its subcommands to `targets`.
    fn spread(self, targets: &mut Vec<Self>) {
        for child in self.command().children() {
            let description = format!("{} {}", self.description, child.name());
            Self::new(description, [&*self.commands, &[child]].concat(), self.names.clone()).spread(targets);
        }
        targets.push(self);
    }

    /// The more ways there are to write it, the more often it is drawn.
    fn weight(&self) -> usize {
        let language = 20 * self.operands.len();
        match (self.is_reader, self.commands.len()) {
            (true, _) => 6 + self.options().count().min(60) + language,
            (false, 1) => 4,
            (false, _) => 1,
        }
    }

    /// An invocation, with rules in place of its values.
    fn template(&self, rng: &mut Rng) -> String {
        let mut words = vec![(*pick(rng, &self.names)).to_owned()];
        for pair in self.commands.windows(2) {
            words.extend((rng.u8(..8) == 0).then(|| options(pair[0], 1, rng)));
            words.push((*pick(rng, &pair[1].names().collect::<Vec<_>>())).to_owned());
        }
        let probes: Vec<_> = self.command().probe_words().collect();
        if !probes.is_empty() && (rng.u8(..20) == 0 || !self.is_reader && rng.bool()) {
            words.push((*pick(rng, &probes)).to_owned());
        } else {
            words.push(options(self.command(), *pick(rng, &[0, 1, 1, 1, 2, 2, 3]), rng));
            words.extend((rng.u8(..10) == 0).then(|| "--".to_owned()));
            words.push(self.operands(rng));
            words.extend((rng.u8(..6) == 0).then(|| options(self.command(), 1, rng)));
        }
        words.retain(|word| !word.is_empty());
        words.join(" ")
    }

    fn operands(&self, rng: &mut Rng) -> String {
        if !self.operands.is_empty() {
            return (*pick(rng, &self.operands)).to_owned();
        }
        let roles = self.command().operand_roles();
        let unstated = if self.commands.len() > 1 { Role::Tracked } else { Role::Path(programs::Access::Read) };
        let role = |index| roles.get(index).or(roles.last()).copied().unwrap_or(unstated);
        (0..*pick(rng, &[0, 1, 1, 2, 3])).map(|index| value(role(index))).collect::<Vec<_>>().join(" ")
    }
}

/// Up to `count` options of `command`, in any spelling. Short ones may run together.
fn options(command: &Description, count: usize, rng: &mut Rng) -> String {
    let specs: Vec<_> = command.option_specs().collect();
    let mut text = String::new();
    let mut ends_in_letter = false;
    for _ in 0..count.min(specs.len()) {
        let spec = *pick(rng, &specs);
        let spelling = match *pick(rng, &spec.spellings().collect::<Vec<_>>()) {
            "-NUM" => "-2",
            spelling => spelling,
        };
        let is_short = spelling.len() == 2;
        let gap = *pick(rng, if is_short { &["", "", "", "="] } else { &["="] });
        let values = match spec.arity() {
            Arity::Attached(role) | Arity::One(role) if rng.u8(..3) == 0 => format!("{gap}{}", value(role)),
            Arity::Switch | Arity::Attached(_) => String::new(),
            Arity::One(role) => format!(" {}", value(role)),
            Arity::Two(first, second) => format!(" {} {}", value(first), value(second)),
        };
        if ends_in_letter && is_short && rng.bool() {
            text.push_str(&spelling[1..]);
        } else {
            text.extend([" ", spelling]);
        }
        text.push_str(&values);
        ends_in_letter = is_short && values.is_empty();
    }
    text.trim_start().to_owned()
}

fn value(role: Role) -> &'static str {
    match role {
        Role::Text | Role::Selector | Role::Secret => "‹text›",
        Role::Tracked => "‹tracked›",
        Role::Folder => "‹folder›",
        Role::Code => "./marker",
        Role::Path(_) => "‹path›",
    }
}

/// The choices of a rule.
pub(crate) fn parted(choices: &str) -> impl Iterator<Item = &str> {
    choices.split(" ¦ ")
}

pub(crate) fn pick<'a, T>(rng: &mut Rng, items: &'a [T]) -> &'a T {
    &items[rng.usize(..items.len())]
}

pub(crate) fn is_listed(list: &str, name: &str) -> bool {
    list.split(", ").any(|listed| listed == name)
}

fn is_installed(name: &str) -> bool {
    is_listed("command, builtin, type, :", name) || PATH.split(':').any(|folder| Path::new(folder).join(name).is_file())
}
