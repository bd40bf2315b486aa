//! Chains of simple commands.

use std::fmt;

use programs::ProgramClass;
use shellwords::{Connector, List};

use crate::chain::Chain;
use crate::names::{is_builtin, is_wrapper};
use crate::piece::quote_always;
use crate::{CommandPattern, PatternTail, SubjectError};

/// A chain of commands in which at least one stage has a wildcard.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Compound {
    is_wrapped: bool,
    stages: Vec<CommandPattern>,
    operators: Vec<Operator>,
}

/// What stands between two stages.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operator {
    /// `&&`
    And,
    /// `||`
    Or,
    /// `;`
    Then,
    /// `|`
    Pipe,
}

impl Compound {
    /// Joins `stages` by `operators`, inside `sh -c` if `is_wrapped`.
    pub(crate) fn new(
        is_wrapped: bool,
        stages: Vec<CommandPattern>,
        operators: Vec<Operator>,
    ) -> Result<Self, SubjectError> {
        let is_chain = stages.len() == operators.len() + 1 && (is_wrapped || !operators.is_empty());
        if !is_chain || stages.iter().all(|stage| *stage.tail() == PatternTail::Exact) {
            return Err(SubjectError::CompoundShape);
        }
        Ok(Self { is_wrapped, stages, operators })
    }

    /// Checks that the chain is safe to allow. Any chain may be denied: `curl :* | sh` is a good deny rule, but as a
    /// grant it would allow any code. A chain that fails this check covers no command.
    ///
    /// # Errors
    /// If a stage is a wrapper or builtin, has a glob, changes its environment or names a destructive program.
    pub fn check_as_grant(&self) -> Result<(), SubjectError> {
        for stage in &self.stages {
            let name = stage.program_name();
            if programs::lookup(name).is_some_and(|program| program.class() == ProgramClass::Destructive) {
                return Err(SubjectError::DestructiveStage(name.to_owned()));
            }
            let has_glob = (0..stage.words().len()).any(|word| stage.marks(word).stars);
            if has_glob || is_wrapper(name) || is_builtin(name) || !stage.environment().is_inherited() {
                return Err(SubjectError::WildcardInLiteral);
            }
        }
        Ok(())
    }

    /// Whether the chain stands inside `sh -c`.
    pub(crate) fn is_wrapped(&self) -> bool {
        self.is_wrapped
    }

    /// The stages, in order.
    pub fn stages(&self) -> &[CommandPattern] {
        &self.stages
    }

    /// The operators between them.
    pub(crate) fn operators(&self) -> &[Operator] {
        &self.operators
    }

    pub(crate) fn anchored(self, home: &str, folder: &str) -> Self {
        Self { stages: self.stages.into_iter().map(|stage| stage.anchored(home, folder)).collect(), ..self }
    }

    pub(crate) fn read(tree: &List<'_>, source: &str, is_wrapped: bool) -> Result<Self, SubjectError> {
        let chain = Chain::of(tree, source).ok_or(SubjectError::WildcardInLiteral)?;
        let stage =
            |command| CommandPattern::from_command(command, source).unwrap_or(Err(SubjectError::WildcardInLiteral));
        Self::new(is_wrapped, chain.commands.into_iter().map(stage).collect::<Result<_, _>>()?, chain.operators)
    }
}

impl fmt::Display for Compound {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut chain = self.stages[0].to_string();
        for (operator, stage) in self.operators.iter().zip(&self.stages[1..]) {
            let space = if *operator == Operator::Then { "" } else { " " };
            chain.extend([space, operator.as_str(), " ", &stage.to_string()]);
        }
        if self.is_wrapped { write!(f, "sh -c {}", quote_always(&chain)) } else { f.write_str(&chain) }
    }
}

impl From<Connector> for Operator {
    fn from(connector: Connector) -> Self {
        match connector {
            Connector::And => Self::And,
            Connector::Or => Self::Or,
        }
    }
}

impl Operator {
    /// The operator as it is written.
    fn as_str(self) -> &'static str {
        match self {
            Self::And => "&&",
            Self::Or => "||",
            Self::Then => ";",
            Self::Pipe => "|",
        }
    }
}
