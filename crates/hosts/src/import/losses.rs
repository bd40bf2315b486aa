//! The restrictions that an import loses, indexed so that each allow rule need not be held against all of them.

use std::collections::BTreeMap;
use std::mem::discriminant;
use std::ops::Bound::{Included, Unbounded};

use grants::{Rule, RuleAction};
use subjects::{PatternTail, Subject};

use super::entry::{Affected, Entry, words_of};

/// A restriction that is not imported in full.
pub(super) struct Loss {
    pub(super) effect: RuleAction,
    pub(super) text: String,
}

/// The losses of one agent. Each index holds positions in `all`.
#[derive(Default)]
pub(super) struct Losses {
    all: Vec<Loss>,
    /// By how the restricted commands start.
    commands: BTreeMap<String, usize>,
    tools: Vec<(Affected, usize)>,
    /// The first loss of each other kind.
    kinds: Vec<(Affected, usize)>,
}

impl Losses {
    pub(super) fn add(&mut self, entry: &Entry) {
        for affected in entry.lost_limits() {
            let position = self.all.len();
            self.all.push(Loss { effect: entry.effect, text: entry.shown() });
            match affected {
                Affected::Commands(start) => _ = self.commands.entry(plain(&start)).or_insert(position),
                Affected::Tool(_) => self.tools.push((affected, position)),
                _ if self.kinds.iter().any(|(known, _)| discriminant(known) == discriminant(&affected)) => {}
                _ => self.kinds.push((affected, position)),
            }
        }
    }

    /// The first loss that limits one of these allow rules.
    pub(super) fn limiting(&self, allowances: &[Rule]) -> Option<&Loss> {
        allowances.iter().filter_map(|rule| self.first_limiting(rule)).min().map(|position| &self.all[position])
    }

    fn first_limiting(&self, allowance: &Rule) -> Option<usize> {
        let first = |list: &[(Affected, usize)]| list.iter().find(|(it, _)| it.meets(allowance)).map(|&(_, at)| at);
        let particular = if let Subject::Command(pattern) = &allowance.subject {
            let command = words_of(pattern);
            let wider = (0..=command.len()).filter_map(|end| self.commands.get(command.get(..end)?));
            let is_open = *pattern.tail() != PatternTail::Exact;
            let later = self.commands.range::<str, _>((Included(&*command), Unbounded));
            let narrower = later.take_while(|(start, _)| is_open && start.starts_with(&command)).map(|(_, at)| at);
            wider.chain(narrower).min().copied()
        } else {
            first(&self.tools)
        };
        particular.into_iter().chain(first(&self.kinds)).min()
    }
}

/// The start of a command without quotes and the path to its program, which make no difference to what runs.
fn plain(start: &str) -> String {
    let start = start.replace(['"', '\'', '\\'], "");
    let (program, rest) = start.split_at(start.find(' ').unwrap_or(start.len()));
    [program.rsplit('/').next().unwrap_or(program), rest].concat()
}
