//! Which names can reach each action of a `find` expression.

use super::expression::{Action, Expression};
use crate::{EntryKinds, MatchedPart, NameRule, Selection, TreeFilter};

/// Past this many patterns a set stops being refined, which keeps the work linear.
const MAX_RULES: usize = 32;

/// The files that may reach some point of a `find` expression. The set may be too large, but never too small.
#[derive(Clone, Default)]
pub(super) struct Files<'a> {
    /// Each file matches one of these, if there is such a list.
    one_of: Option<Vec<NameRule<'a>>>,
    /// The name of each entry, be it a file or a folder, matches one of these, if there is such a list.
    names: Option<Vec<NameRule<'a>>>,
    /// No entry matches any of these.
    none_of: Vec<NameRule<'a>>,
}

/// Each action with the files that it gets. An expression without actions prints what it is true for.
pub(super) fn actions<'a>(expression: &Expression<'a>, can_prune: bool) -> Vec<(Action<'a>, Files<'a>)> {
    let mut found = Vec::new();
    let (matched, _) = split(expression, Files::default(), &mut found);
    if found.is_empty() {
        return vec![(Action::Print { ends_with_nul: false }, matched)];
    }
    if let (true, Expression::Any(choices)) = (can_prune, expression) {
        let pruned: Vec<_> = choices.iter().map_while(pruned_folders).flatten().take(MAX_RULES).collect();
        for (_, files) in &mut found {
            files.none_of.extend(pruned.iter().map(|&rule| leave(rule, EntryKinds::Folders)));
        }
    }
    found
}

impl<'a> Files<'a> {
    /// `visit`, narrowed to these files.
    pub(super) fn narrow(self, visit: &TreeFilter<'a>) -> TreeFilter<'a> {
        let unmatched = if self.one_of.is_some() { Selection::Leave } else { Selection::Take };
        TreeFilter {
            rules: self.one_of.into_iter().flatten().chain(self.none_of).collect(),
            unmatched,
            handed_on: self.names,
            ..visit.clone()
        }
    }

    pub(super) fn union(mut self, other: Self) -> Self {
        self.none_of.retain(|rule| other.none_of.contains(rule));
        self.one_of = either(self.one_of, other.one_of);
        self.names = either(self.names, other.names);
        self
    }
}

/// The rules of both lists, unless one is missing or they are too many.
fn either<'a>(ours: Option<Vec<NameRule<'a>>>, theirs: Option<Vec<NameRule<'a>>>) -> Option<Vec<NameRule<'a>>> {
    let (mut ours, mut theirs) = ours.zip(theirs)?;
    theirs.retain(|rule| !ours.contains(rule));
    ours.append(&mut theirs);
    (ours.len() <= MAX_RULES).then_some(ours)
}

/// Parts `files` into those for which the expression may be true, and those for which it may be false.
fn split<'a>(
    expression: &Expression<'a>,
    files: Files<'a>,
    found: &mut Vec<(Action<'a>, Files<'a>)>,
) -> (Files<'a>, Files<'a>) {
    let (mut yes, mut no) = (files.clone(), files);
    match expression {
        Expression::Name(rule) => {
            yes.one_of.get_or_insert_with(|| vec![rule.clone()]);
            if rule.part == MatchedPart::Name {
                yes.names.get_or_insert_with(|| vec![rule.clone()]);
            }
            // If a folder matches a path pattern that ends in a star, everything below it matches too.
            let covers_below = rule.part == MatchedPart::Path && rule.glob.ends_with('*') && !rule.glob.contains('\\');
            if no.none_of.len() < MAX_RULES {
                no.none_of.push(leave(rule, if covers_below { EntryKinds::All } else { EntryKinds::Files }));
            }
        }
        Expression::IsFolder => yes.one_of = Some(Vec::new()),
        Expression::Test | Expression::Prune => {}
        Expression::Action(action) => found.push((*action, yes.clone())),
        Expression::Not(inner) => (no, yes) = split(inner, yes, found),
        Expression::All(terms) => {
            let mut failed: Option<Files<'a>> = None;
            for term in terms {
                let (passed, stopped) = split(term, yes, found);
                yes = passed;
                failed = Some(failed.into_iter().fold(stopped, |all, earlier| earlier.union(all)));
            }
            no = failed.unwrap_or(no);
        }
        Expression::Any(choices) => {
            let mut passed: Option<Files<'a>> = None;
            for choice in choices {
                let (taken, left) = split(choice, no, found);
                no = left;
                passed = Some(passed.into_iter().fold(taken, |all, earlier| earlier.union(all)));
            }
            yes = passed.unwrap_or(yes);
        }
    }
    (yes, no)
}

/// The folders that a choice such as `-type d ( -name a -o -name b ) -prune` is certain to cut off.
fn pruned_folders<'e, 'a>(choice: &'e Expression<'a>) -> Option<Vec<&'e NameRule<'a>>> {
    use Expression::{All, IsFolder, Prune};
    let All(terms) = choice else { return None };
    match terms.as_slice() {
        [names, Prune] | [IsFolder, names, Prune] | [names, IsFolder, Prune] => only_names(names),
        _ => None,
    }
}

fn only_names<'e, 'a>(expression: &'e Expression<'a>) -> Option<Vec<&'e NameRule<'a>>> {
    match expression {
        Expression::Name(rule) => Some(vec![rule]),
        Expression::All(terms) if terms.len() == 1 => only_names(&terms[0]),
        Expression::Any(choices) => Some(choices.iter().map(only_names).collect::<Option<Vec<_>>>()?.concat()),
        _ => None,
    }
}

fn leave<'a>(rule: &NameRule<'a>, target: EntryKinds) -> NameRule<'a> {
    NameRule { selection: Selection::Leave, target, ..rule.clone() }
}
