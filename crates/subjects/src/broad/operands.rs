//! Comparing operands.

use programs::{ArgValue, Certainty};

use super::reading::Reading;
use super::{CERTAIN, MatchCertainty, POSSIBLE, Rule};

impl Rule<'_> {
    /// The match is certain if the request's operands start with the rule's. It is possible if the rule's come later:
    /// `git push main :*` may match `git push origin main`.
    pub(super) fn operands(self, request: Reading<'_>) -> Option<MatchCertainty> {
        let subcommands = &request.path[self.reading.path.len()..];
        let given = subcommands.iter().map(|name| ArgValue::implied(name)).chain(request.operands.iter().copied());
        if self.leads(given.clone()) {
            return CERTAIN;
        }
        let wanted = self.reading.operands.iter().copied();
        // An operand that may be an option's value can stand anywhere in the request, so its order is not compared.
        let floats = |operand: &ArgValue<'_>| operand.start().starts_with('-') || self.reading.may_be_value(*operand);
        let (floating, ordered): (Vec<_>, Vec<_>) = wanted.partition(floats);
        let is_other_subcommand = subcommands
            .first()
            .is_some_and(|name| ordered.first().map_or(self.is_exact(), |first| first.text() != Some(name)));
        let is_possible = !is_other_subcommand
            && floating.iter().all(|&wanted| request.values().any(|value| self.value(wanted, value).is_some()))
            && self.is_subsequence(&ordered, given)
            && (!self.is_bare() || request.operands.iter().all(|&operand| may_be_absent(operand, request)));
        POSSIBLE.filter(|_| is_possible)
    }

    fn leads<'v>(self, given: impl Iterator<Item = ArgValue<'v>>) -> bool {
        let mut given = given.peekable();
        let mut wanted = self.reading.operands.iter().copied().peekable();
        while let Some(operand) = wanted.next() {
            let is = |wanted, value: &ArgValue<'_>| self.value(wanted, *value) == CERTAIN;
            if given.next_if(|value| is(operand, value)).is_none() {
                return false;
            }
            // The shell turns one word with a wildcard into many.
            let next = wanted.peek().copied();
            while self.marks(operand).stars
                && given.next_if(|value| is(operand, value) && !next.is_some_and(|next| is(next, value))).is_some()
            {
            }
        }
        !self.is_exact() || given.next().is_none()
    }

    fn is_subsequence<'v>(self, wanted: &[ArgValue<'_>], mut given: impl Iterator<Item = ArgValue<'v>>) -> bool {
        for &operand in wanted {
            match given.find(|&value| self.value(operand, value).is_some()) {
                Some(value) if value.is_single() => {}
                found => return found.is_some(),
            }
        }
        true
    }

    /// Whether the rule is exact and has no arguments, such as `make`. Only such a rule ignores longer commands. An
    /// exact rule with arguments matches them too, because one more operand does not make `rm -rf /` safe.
    fn is_bare(self) -> bool {
        let Reading { operands, options, .. } = self.reading;
        self.is_exact() && operands.is_empty() && options.iter().all(|given| given.is_global)
    }
}

/// Whether `operand` may turn out to be an option, the value of one, or no word at all.
fn may_be_absent(operand: ArgValue<'_>, request: Reading<'_>) -> bool {
    let may_be_option = operand.certainty == Certainty::Prefix && operand.start().is_empty();
    !operand.is_single() || may_be_option || request.may_be_value(operand)
}
