//! The grants that are about a whole command rather than one of its steps.

use effects::{Analysis, Context, EffectOrigin, Step};
use grants::{Rule, RuleQuery};
use shellwords::List;
use subjects::{Literal, PatternTail, Subject};

use super::rules::Rules;

#[derive(Default)]
pub(super) struct Whole<'a> {
    /// The command as it was written.
    pub(super) text: &'a str,
    /// The grant that spells out the very command, and so covers all that it does.
    pub(super) literal: Option<&'a Rule>,
    /// The grant whose stages each cover one step.
    pub(super) compound: Option<&'a Rule>,
}

impl<'a> Whole<'a> {
    /// `tree` and `analysis` are those of `text`.
    pub(super) fn new(
        text: &'a str,
        tree: &List<'_>,
        analysis: &Analysis,
        context: &Context<'_>,
        rules: Rules<'a>,
    ) -> Self {
        let steps = &analysis.steps;
        // A literal grant also covers what the analysis cannot work out, such as the value of `$file`. So it is matched
        // by its canonical text and not by the steps.
        let by_text = || {
            let literal = rules.has_whole_commands().then(|| Literal::from_tree(text, tree))?.ok()?;
            rules.allowance(RuleQuery::Literal(&literal), context.cwd)
        };
        let literal = spelled_out(text, steps, context, rules).or_else(by_text);
        let chain = analysis
            .outline
            .as_ref()
            .and_then(|outline| outline.plain_chain(|step| steps.get(step)?.invocation.as_ref()));
        Self {
            text,
            literal: literal.filter(|rule| !runs_a_file(steps) || rules.is_anchored_at(rule, context.cwd)),
            compound: chain.and_then(|chain| rules.allowance(RuleQuery::Compound(&chain), context.cwd)),
        }
    }
}

/// Whether a program is named by a path, or a file is sourced. The same text may then run another file in each folder, so a literal holds in
/// its own folder and not below.
pub(crate) fn runs_a_file(steps: &[Step]) -> bool {
    steps.iter().filter_map(|step| step.invocation.as_ref()?.program()).any(|program| program.contains('/'))
        || steps.iter().any(super::sources_relative_path)
}

/// Finds an exact grant that is the whole command, such as `bash -c 'make all'`. Like a literal, it covers everything
/// inside.
fn spelled_out<'a>(text: &str, steps: &[Step], context: &Context<'_>, rules: Rules<'a>) -> Option<&'a Rule> {
    let [first, _, ..] = steps else { return None };
    let is_whole = first.span.range().len() == text.trim().len()
        && first.effects.iter().all(|effect| effect.origin != EffectOrigin::Shell);
    let invocation = first.invocation.as_ref().filter(|_| is_whole)?;
    let is_exact =
        |rule: &&Rule| matches!(&rule.subject, Subject::Command(pattern) if *pattern.tail() == PatternTail::Exact);
    rules.allowance(RuleQuery::Command(invocation), context.cwd).filter(is_exact)
}
