//! Chains of direct stages, and the compounds that cover them.

use shellwords::Redirect;

use super::{RouteFacts, Stage};
use crate::chain::{Chain, discards_output, script_of};
use crate::names::is_wrapper;
use crate::{CommandPattern, Compound, Operator, PathFacts, PlainChain, SubjectError};

/// A command that is only direct stages joined by `&&`, `||`, `;` and `|`, perhaps inside one `sh -c`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SimpleCompound {
    is_wrapped: bool,
    stages: Vec<Stage>,
    operators: Vec<Operator>,
}

impl SimpleCompound {
    /// Takes `command` apart, if a host could run its stages itself.
    pub fn recognise(command: &str, facts: &impl RouteFacts) -> Option<Self> {
        Self::read(command, false, facts, |_, _| false)
    }

    /// As [`recognise`](Self::recognise), but passes over output that is sent to `/dev/null`.
    ///
    /// The result is for making a grant. Running its stages would lose those redirections.
    pub fn recognise_for_grant(command: &str, facts: &impl RouteFacts) -> Option<Self> {
        Self::read(command, false, facts, discards_output)
    }

    /// Whether the chain stands inside `sh -c`.
    pub fn is_wrapped(&self) -> bool {
        self.is_wrapped
    }

    /// The stages, in order.
    pub fn stages(&self) -> &[Stage] {
        &self.stages
    }

    /// The operators between them.
    pub fn operators(&self) -> &[Operator] {
        &self.operators
    }

    /// Its stages and operators, as a grant sees them.
    pub fn as_chain(&self) -> PlainChain<'_> {
        let stages = self.stages.iter().map(|stage| &stage.invocation).collect();
        PlainChain { is_wrapped: self.is_wrapped, stages, operators: self.operators.clone() }
    }

    /// The compound of this shape that has one of `patterns` for each stage.
    ///
    /// # Errors
    /// If a pattern does not cover its stage, or [`Compound::check_as_grant`] refuses them. A [`Literal`](crate::Literal) is then
    /// the only subject for the whole command.
    pub fn generalise(&self, patterns: Vec<CommandPattern>, paths: &impl PathFacts) -> Result<Compound, SubjectError> {
        for (pattern, Stage { invocation, .. }) in patterns.iter().zip(&self.stages) {
            if pattern.covers(invocation.environment(), invocation.words(), paths).is_none() {
                return Err(SubjectError::UncoveredStage(pattern.to_string()));
            }
        }
        let compound = Compound::new(self.is_wrapped, patterns, self.operators.clone())?;
        compound.check_as_grant().map(|()| compound)
    }

    fn read(
        source: &str,
        is_wrapped: bool,
        facts: &impl RouteFacts,
        is_ignored: fn(&Redirect<'_>, bool) -> bool,
    ) -> Option<Self> {
        let tree = shellwords::parse(source).ok()?;
        let Chain { commands, operators } = Chain::of(&tree, source)?;
        if let ([only], false) = (&commands[..], is_wrapped) {
            return Self::read(&script_of(only, source)?, true, facts, is_ignored);
        }
        let stages = commands.iter().enumerate().map(|(index, command)| {
            let feeds_pipe = operators.get(index) == Some(&Operator::Pipe);
            if !command.redirects.iter().all(|redirect| is_ignored(redirect, feeds_pipe)) {
                return None;
            }
            Stage::read(command, source, false, facts).ok().filter(|Stage { invocation, .. }| {
                invocation.environment().is_inherited() && !invocation.program_name().is_some_and(is_wrapper)
            })
        });
        Some(Self { is_wrapped, stages: stages.collect::<Option<_>>()?, operators })
    }
}
