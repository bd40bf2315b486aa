//! The builder for descriptions: start with `program` or `subcommand`, then chain one call for each fact.

use super::{Options, Pin, ProgramClass, Refinement, Role, Syntax, Traits};
use crate::{CodeSource, Danger, Isolation, Work};

/// A description as the catalog writes it.
#[derive(Clone, Copy)]
pub(crate) struct Draft {
    pub(crate) names: &'static str,
    pub(super) manual: &'static str,
    pub(super) probes: &'static str,
    pub(super) options: &'static [Options],
    pub(super) operands: &'static [Role],
    pub(super) subcommands: &'static [Draft],
    pub(super) isolation: Option<&'static Isolation>,
    pub(super) refine: Option<Refinement>,
    pub(super) throughout: Option<Refinement>,
    pub(super) traits: Traits,
}

/// Starts the description of a program, which was checked against `manual`.
pub(crate) const fn program(names: &'static str, manual: &'static str) -> Draft {
    subcommand(names).checked_against(manual).syntax(Syntax::Gnu)
}

/// Starts the description of a subcommand. As it stands it does nothing, and takes no option or operand.
///
/// Spaces separate aliases, and commas separate subcommands that share one description: `"remove rm, prune"`.
pub(crate) const fn subcommand(names: &'static str) -> Draft {
    Draft {
        names,
        manual: "",
        probes: "",
        options: &[],
        operands: &[],
        subcommands: &[],
        isolation: None,
        refine: None,
        throughout: None,
        traits: Traits {
            class: ProgramClass::Ordinary,
            syntax: None,
            runs: None,
            uses_network: false,
            danger: None,
            work: None,
            pin: Pin::Operands(0),
        },
    }
}

impl Draft {
    pub(crate) const fn checked_against(self, manual: &'static str) -> Self {
        Self { manual, ..self }
    }

    pub(crate) const fn classed(self, class: ProgramClass) -> Self {
        Self { traits: Traits { class, ..self.traits }, ..self }
    }

    pub(crate) const fn syntax(self, syntax: Syntax) -> Self {
        Self { traits: Traits { syntax: Some(syntax), ..self.traits }, ..self }
    }

    pub(crate) const fn options(self, options: &'static [Options]) -> Self {
        Self { options, ..self }
    }

    /// The last role repeats. With subcommands, these apply when the first operand names none of them.
    pub(crate) const fn operands(self, operands: &'static [Role]) -> Self {
        Self { operands, ..self }
    }

    pub(crate) const fn subcommands(self, subcommands: &'static [Draft]) -> Self {
        Self { subcommands, ..self }
    }

    /// Words that only print a version or help when they follow this command's name and end the line. A
    /// subcommand's count only if the program's own help is a probe.
    pub(crate) const fn probes(self, probes: &'static str) -> Self {
        Self { probes, ..self }
    }

    /// Declares that project files can choose the code that it runs. That also holds for its subcommands and for
    /// `--version`.
    pub(crate) const fn configured_by(self, isolation: &'static Isolation) -> Self {
        Self { isolation: Some(isolation), ..self }
    }

    pub(crate) const fn runs(self, code: CodeSource) -> Self {
        Self { traits: Traits { runs: Some(code), ..self.traits }, ..self }
    }

    pub(crate) const fn uses_network(self) -> Self {
        Self { traits: Traits { uses_network: true, ..self.traits }, ..self }
    }

    /// States its kind of work, which presets go by. Its subcommands state their own.
    pub(crate) const fn does(self, work: Work) -> Self {
        Self { traits: Traits { work: Some(work), ..self.traits }, ..self }
    }

    /// Takes back the kind of work of the description that it was made from.
    pub(crate) const fn does_more(self) -> Self {
        Self { traits: Traits { work: None, ..self.traits }, ..self }
    }

    /// A grant has to name it, and none wider than the exact command is suggested.
    pub(crate) const fn dangerous(self, danger: Danger) -> Self {
        Self { traits: Traits { danger: Some(danger), ..self.traits }, ..self }
    }

    /// A suggested grant spells out this many operands, as `npm run lint :*` does one.
    pub(crate) const fn pins_operands(self, count: usize) -> Self {
        Self { traits: Traits { pin: Pin::Operands(count), ..self.traits }, ..self }
    }

    /// No grant wider than the exact command is suggested.
    pub(crate) const fn never_widened(self) -> Self {
        Self { traits: Traits { pin: Pin::Exact, ..self.traits }, ..self }
    }

    /// Code for what the tables cannot say. If no operand roles are declared, it has to account for every operand.
    pub(crate) const fn refine(self, refine: Refinement) -> Self {
        Self { refine: Some(refine), ..self }
    }

    /// Code that runs last, for the program and for each of its subcommands.
    pub(crate) const fn throughout(self, throughout: Refinement) -> Self {
        Self { throughout: Some(throughout), ..self }
    }
}
