//! A walk that checks every span of a syntax tree.

use shellwords::{
    AssignedValue, Assignment, Branch, Command, CommandKind, Condition, ConditionKind, List, ParameterOp, Part,
    PartKind, Redirect, RedirectKind, Span, Word,
};

/// The part of the input that holds the nodes to check.
#[derive(Clone, Copy)]
pub(super) struct Within<'a> {
    input: &'a str,
    span: Span,
}

impl<'a> Within<'a> {
    pub(super) fn all_of(input: &'a str) -> Self {
        Self { input, span: Span::new(0, input.len()) }
    }

    pub(super) fn list(self, list: &List<'_>) {
        let list_span = self.enter(list.span);
        assert!(list.statements.is_sorted_by(|a, b| a.span.end() < b.span.start()));
        for statement in &list.statements {
            for pipeline in statement.pipelines() {
                let inside = list_span.enter(statement.span).enter(pipeline.span);
                pipeline.commands.iter().for_each(|command| inside.command(command));
            }
        }
    }

    fn enter(self, span: Span) -> Self {
        let inside = self.span.start() <= span.start() && span.end() <= self.span.end();
        let input = self.input;
        assert!(inside && input.get(span.range()).is_some(), "{span:?} in {:?} of {input:?}", self.span);
        Self { span, ..self }
    }

    fn command(self, command: &Command<'_>) {
        let inside = self.enter(command.span);
        inside.command_kind(&command.kind);
        command.redirects.iter().for_each(|redirect| inside.redirect(redirect));
    }

    fn command_kind(self, kind: &CommandKind<'_>) {
        match kind {
            CommandKind::Simple(simple) => {
                simple.assignments.iter().for_each(|assignment| self.assignment(assignment));
                self.words(&simple.words);
            }
            CommandKind::Subshell(list) | CommandKind::Group(list) => self.list(list),
            CommandKind::If(choice) => {
                choice.branches.iter().for_each(|branch| self.branch(branch));
                choice.otherwise.iter().for_each(|list| self.list(list));
            }
            CommandKind::While(branch) | CommandKind::Until(branch) => self.branch(branch),
            CommandKind::For(each) | CommandKind::Select(each) => {
                self.words(each.words.iter().flatten().chain([&each.variable]));
                self.list(&each.body);
            }
            CommandKind::ArithmeticFor(count) => {
                self.words([&count.init, &count.test, &count.step]);
                self.list(&count.body);
            }
            CommandKind::Case(case) => {
                self.words([&case.subject]);
                for arm in &case.arms {
                    self.enter(arm.span).words(&arm.patterns);
                    self.enter(arm.span).list(&arm.body);
                }
            }
            CommandKind::Test(condition) => self.condition(condition),
            CommandKind::Arithmetic(expression) => self.words([expression]),
            CommandKind::Function(function) => {
                self.words([&function.name]);
                self.command(&function.body);
            }
            CommandKind::Coproc(coproc) => {
                self.words(&coproc.name);
                self.command(&coproc.body);
            }
        }
    }

    fn branch(self, branch: &Branch<'_>) {
        self.list(&branch.condition);
        self.list(&branch.body);
    }

    fn redirect(self, redirect: &Redirect<'_>) {
        let inside = self.enter(redirect.span);
        match &redirect.kind {
            RedirectKind::File(_, word) | RedirectKind::HereString(word) => inside.words([word]),
            RedirectKind::HereDoc(doc) => {
                let after = Span::new(redirect.span.end(), self.input.len());
                Self { span: after, ..self }.words([&doc.body]);
            }
        }
    }

    fn condition(self, condition: &Condition<'_>) {
        let inside = self.enter(condition.span);
        match &condition.kind {
            ConditionKind::Or(all) | ConditionKind::And(all) => {
                for condition in all {
                    inside.condition(condition);
                }
            }
            ConditionKind::Not(inner) | ConditionKind::Group(inner) => inside.condition(inner),
            ConditionKind::Word(operand) | ConditionKind::Unary { operand, .. } => {
                inside.words([operand]);
            }
            ConditionKind::Binary { left, right, .. } => inside.words([left, right]),
        }
    }

    fn assignment(self, assignment: &Assignment<'_>) {
        let inside = self.enter(assignment.span);
        inside.words(&assignment.subscript);
        match &assignment.value {
            AssignedValue::Scalar(word) => inside.words([word]),
            AssignedValue::Array(elements) => {
                for element in elements {
                    let words = element.subscript.iter().chain([&element.value]);
                    inside.enter(element.span).words(words);
                }
            }
        }
    }

    fn words<'w>(self, words: impl IntoIterator<Item = &'w Word<'w>>) {
        for word in words {
            self.enter(word.span).parts(&word.parts);
        }
    }

    fn parts(self, parts: &[Part<'_>]) {
        assert!(parts.is_sorted_by(|a, b| a.span.end() <= b.span.start()), "{parts:?}");
        for part in parts {
            self.enter(part.span).part_kind(&part.kind);
        }
    }

    fn part_kind(self, kind: &PartKind<'_>) {
        match kind {
            PartKind::Literal(text) | PartKind::Quoted(text) | PartKind::SingleQuoted(text) => {
                let mut raw = self.input[self.span.range()].chars();
                assert!(text.chars().all(|c| raw.any(|r| r == c)), "{text:?} in {:?}", self.input);
            }
            PartKind::Escaped(_) | PartKind::AnsiC(_) | PartKind::Opaque(_) => {}
            PartKind::DoubleQuoted(parts) | PartKind::Translated(parts) | PartKind::ExtGlob(_, parts) => {
                self.parts(parts);
            }
            PartKind::Parameter(parameter) => {
                self.words(&parameter.subscript);
                self.words(parameter.operation.iter().flat_map(ParameterOp::operands));
            }
            PartKind::Command(list) | PartKind::Backticks(list) | PartKind::Process(_, list) => {
                self.list(list);
            }
            PartKind::Arithmetic(expression) => self.words([&**expression]),
            PartKind::Assignment(assignment) => self.assignment(assignment),
        }
    }
}
