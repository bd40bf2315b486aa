//! `[[ ]]`.

use shellwords::{Condition, ConditionKind, Word};

use crate::budget::Budgeted;
use crate::expand::Expander;
use crate::shell::VariableValue;
use crate::{Access, EffectKind, OpaqueConstruct, PathAccess};

impl Expander<'_, '_> {
    pub(super) fn test(&mut self, condition: &Condition<'_>) -> Budgeted<()> {
        self.beyond_posix(condition.span);
        match &condition.kind {
            ConditionKind::And(all) | ConditionKind::Or(all) => all.iter().try_for_each(|one| self.test(one)),
            ConditionKind::Not(inner) | ConditionKind::Group(inner) => self.test(inner),
            ConditionKind::Word(word) => self.single(word).map(drop),
            ConditionKind::Unary { operator, operand } => self.operand(operator, operand),
            ConditionKind::Binary { left, operator, right } => {
                self.operand(operator, left)?;
                self.operand(operator, right)
            }
        }
    }

    fn operand(&mut self, operator: &str, word: &Word<'_>) -> Budgeted<()> {
        let content = self.single(word)?;
        match (operator, &content) {
            ("-n" | "-z" | "=" | "==" | "!=" | "<" | ">" | "=~", _) => {}
            ("-eq" | "-ne" | "-lt" | "-le" | "-gt" | "-ge" | "-t", _) => {
                if content.sign().is_none() {
                    self.opaque(OpaqueConstruct::Arithmetic, word.span);
                }
            }
            ("-v" | "-R" | "-o", _) => self.opaque(OpaqueConstruct::Evaluation, word.span),
            (_, VariableValue::Text(path)) => {
                if let Some(touch) = PathAccess::at(Access::List, self.shell.folder(), path) {
                    self.add(EffectKind::Path(touch), word.span);
                }
            }
            (_, &VariableValue::Name(names)) => {
                for access in self.progress.accesses_to(names, Access::List, self.shell.folder(), false)? {
                    self.add(EffectKind::Path(access), word.span);
                }
            }
            _ => self.add(EffectKind::Path(PathAccess::unknown(Access::List, "…")), word.span),
        }
        Ok(())
    }
}
