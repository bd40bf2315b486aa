//! Visiting everything in a syntax tree, however deeply it is nested.

use crate::{
    AssignedValue, Assignment, Command, CommandKind, Condition, ConditionKind, List, ParameterOp, Part, PartKind,
    Redirect, RedirectKind, Simple, Statement, Word,
};

/// What [`List::visit`] meets.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Node<'t, 'a> {
    /// A command, simple or compound.
    Command(&'t Command<'a>),
    /// An assignment, before a command or as an argument of `declare` and its kin.
    Assignment(&'t Assignment<'a>),
    /// A redirection.
    Redirect(&'t Redirect<'a>),
    /// A word, such as an argument, a pattern or the body of a here-document.
    Word(&'t Word<'a>),
    /// A part of a word. A [`PartKind::Opaque`] may run commands that the tree does not show.
    Part(&'t Part<'a>),
}

struct Walker<F>(F);

impl<'a> List<'a> {
    /// Calls `visitor` with every node, each before those inside it. That includes the commands in substitutions,
    /// here-documents and the bodies of functions.
    pub fn visit<'t>(&'t self, visitor: impl FnMut(Node<'t, 'a>)) {
        Walker(visitor).list(self);
    }

    /// Every simple command that [`visit`](Self::visit) meets.
    pub fn simple_commands(&self) -> Vec<&Simple<'a>> {
        let mut found = Vec::new();
        self.visit(|node| {
            if let Node::Command(Command { kind: CommandKind::Simple(simple), .. }) = node {
                found.push(simple);
            }
        });
        found
    }
}

impl<'t, 'a: 't, F: FnMut(Node<'t, 'a>)> Walker<F> {
    fn list(&mut self, list: &'t List<'a>) {
        for pipeline in list.statements.iter().flat_map(Statement::pipelines) {
            pipeline.commands.iter().for_each(|command| self.command(command));
        }
    }

    fn lists(&mut self, lists: impl IntoIterator<Item = &'t List<'a>>) {
        lists.into_iter().for_each(|list| self.list(list));
    }

    fn command(&mut self, command: &'t Command<'a>) {
        self.0(Node::Command(command));
        match &command.kind {
            CommandKind::Simple(simple) => {
                simple.assignments.iter().for_each(|assignment| self.assignment(assignment));
                self.words(&simple.words);
            }
            CommandKind::Subshell(body) | CommandKind::Group(body) => self.list(body),
            CommandKind::If(choice) => {
                self.lists(choice.branches.iter().flat_map(|branch| [&branch.condition, &branch.body]));
                self.lists(&choice.otherwise);
            }
            CommandKind::While(branch) | CommandKind::Until(branch) => self.lists([&branch.condition, &branch.body]),
            CommandKind::For(each) | CommandKind::Select(each) => {
                self.words([&each.variable].into_iter().chain(each.words.iter().flatten()));
                self.list(&each.body);
            }
            CommandKind::ArithmeticFor(each) => {
                self.words([&each.init, &each.test, &each.step]);
                self.list(&each.body);
            }
            CommandKind::Case(case) => {
                self.word(&case.subject);
                for arm in &case.arms {
                    self.words(&arm.patterns);
                    self.list(&arm.body);
                }
            }
            CommandKind::Test(condition) => self.condition(condition),
            CommandKind::Arithmetic(expression) => self.word(expression),
            CommandKind::Function(function) => {
                self.word(&function.name);
                self.command(&function.body);
            }
            CommandKind::Coproc(coproc) => {
                self.words(&coproc.name);
                self.command(&coproc.body);
            }
        }
        for redirect in &command.redirects {
            self.0(Node::Redirect(redirect));
            match &redirect.kind {
                RedirectKind::File(_, word) | RedirectKind::HereString(word) => self.word(word),
                RedirectKind::HereDoc(document) => self.word(&document.body),
            }
        }
    }

    fn condition(&mut self, condition: &'t Condition<'a>) {
        match &condition.kind {
            ConditionKind::Or(terms) | ConditionKind::And(terms) => terms.iter().for_each(|term| self.condition(term)),
            ConditionKind::Not(inner) | ConditionKind::Group(inner) => self.condition(inner),
            ConditionKind::Word(operand) | ConditionKind::Unary { operand, .. } => self.word(operand),
            ConditionKind::Binary { left, right, .. } => self.words([left, right]),
        }
    }

    fn assignment(&mut self, assignment: &'t Assignment<'a>) {
        self.0(Node::Assignment(assignment));
        self.words(&assignment.subscript);
        match &assignment.value {
            AssignedValue::Scalar(value) => self.word(value),
            AssignedValue::Array(elements) => {
                self.words(elements.iter().flat_map(|element| element.subscript.iter().chain([&element.value])));
            }
        }
    }

    fn words(&mut self, words: impl IntoIterator<Item = &'t Word<'a>>) {
        words.into_iter().for_each(|word| self.word(word));
    }

    fn word(&mut self, word: &'t Word<'a>) {
        self.0(Node::Word(word));
        self.parts(&word.parts);
    }

    fn parts(&mut self, parts: &'t [Part<'a>]) {
        for part in parts {
            self.0(Node::Part(part));
            match &part.kind {
                PartKind::DoubleQuoted(inner) | PartKind::Translated(inner) | PartKind::ExtGlob(_, inner) => {
                    self.parts(inner);
                }
                PartKind::Parameter(parameter) => {
                    self.words(&parameter.subscript);
                    self.words(parameter.operation.iter().flat_map(ParameterOp::operands));
                }
                PartKind::Command(list) | PartKind::Backticks(list) | PartKind::Process(_, list) => self.list(list),
                PartKind::Arithmetic(expression) => self.word(expression),
                PartKind::Assignment(assignment) => self.assignment(assignment),
                PartKind::Literal(_)
                | PartKind::Quoted(_)
                | PartKind::Escaped(_)
                | PartKind::SingleQuoted(_)
                | PartKind::AnsiC(_)
                | PartKind::Opaque(_) => {}
            }
        }
    }
}
