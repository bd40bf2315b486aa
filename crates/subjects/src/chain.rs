//! Helpers that recognise chains such as `make && ls`, and `sh -c SCRIPT`, in a syntax tree.

use shellwords::{Command, CommandKind, Fd, List, Redirect, RedirectKind, RedirectOp, Span, Statement};

use crate::Operator;
use crate::piece::Piece;

/// The commands of a list that has only the four [operators](Operator) between them, on one line.
pub(crate) struct Chain<'t, 'a> {
    pub(crate) commands: Vec<&'t Command<'a>>,
    pub(crate) operators: Vec<Operator>,
}

impl<'t, 'a> Chain<'t, 'a> {
    pub(crate) fn of(list: &'t List<'a>, source: &str) -> Option<Self> {
        if list.statements.windows(2).any(|pair| ends_line(source, pair[0].span, pair[1].span)) {
            return None;
        }
        let mut chain = Self { commands: Vec::new(), operators: Vec::new() };
        for statement in &list.statements {
            let rest = statement.rest.iter().map(|(connector, pipeline)| (Operator::from(*connector), pipeline));
            for (before, pipeline) in std::iter::once((Operator::Then, &statement.first)).chain(rest) {
                let has_keyword = pipeline.commands.first()?.span.start() != pipeline.span.start();
                if statement.background || has_keyword || pipeline.commands.iter().any(|it| it.pipes_stderr) {
                    return None;
                }
                if !chain.commands.is_empty() {
                    chain.operators.push(before);
                }
                chain.operators.extend(pipeline.commands[1..].iter().map(|_| Operator::Pipe));
                chain.commands.extend(&pipeline.commands);
            }
        }
        (!chain.commands.is_empty()).then_some(chain)
    }
}

/// Whether `list` has the shape of a [`PlainChain`](crate::PlainChain).
pub(crate) fn is_plain_chain(list: &List<'_>, source: &str) -> bool {
    let Some(Chain { commands, operators }) = Chain::of(list, source) else { return false };
    let is_known = |word| Piece::read(word, source).is_some_and(|piece| !piece.marks.stars && !piece.may_glob);
    commands.iter().enumerate().all(|(index, command)| {
        let feeds_pipe = operators.get(index) == Some(&Operator::Pipe);
        matches!(&command.kind, CommandKind::Simple(simple) if simple.assignments.is_empty() && simple.words.iter().all(is_known))
            && command.redirects.iter().all(|redirect| discards_output(redirect, feeds_pipe))
    })
}

/// Whether `redirect` only throws away output that no later stage would have read.
pub(crate) fn discards_output(redirect: &Redirect<'_>, feeds_pipe: bool) -> bool {
    let RedirectKind::File(RedirectOp::Write, target) = &redirect.kind else { return false };
    let is_unread = match redirect.fd {
        Some(Fd::Number(2)) => true,
        None | Some(Fd::Number(1)) => !feeds_pipe,
        Some(_) => false,
    };
    is_unread && target.literal().as_deref() == Some("/dev/null")
}

/// Returns the script if `command` is exactly `sh -c SCRIPT`, with no other words, variables or redirections.
pub(crate) fn script_of(command: &Command<'_>, source: &str) -> Option<String> {
    let CommandKind::Simple(simple) = &command.kind else { return None };
    let [shell, option, script] = &simple.words[..] else { return None };
    let is_bare = simple.assignments.is_empty() && command.redirects.is_empty();
    if !is_bare || shell.plain() != Some("sh") || option.literal().as_deref() != Some("-c") {
        return None;
    }
    Piece::read(script, source).filter(Piece::is_constant).map(|script| script.text)
}

/// Whether a line ends between two statements.
pub(crate) fn ends_line(source: &str, before: Span, after: Span) -> bool {
    has_line_end(&source[before.end()..after.start()])
}

/// Whether a line ends in text between words. In a comment, a backslash does not continue the line.
pub(crate) fn has_line_end(gap: &str) -> bool {
    gap.split_once('#').is_some_and(|(_, comment)| comment.contains('\n'))
        || gap.split("\\\n").any(|run| run.contains('\n'))
}

/// The commands of `list` and of the compound commands in it, but not those of substitutions.
pub(crate) fn commands_in<'t, 'a>(list: &'t List<'a>) -> Vec<&'t Command<'a>> {
    let (mut lists, mut commands) = (vec![list], Vec::new());
    while let Some(list) = lists.pop() {
        for command in list.statements.iter().flat_map(Statement::pipelines).flat_map(|pipeline| &pipeline.commands) {
            commands.push(command);
            match &command.kind {
                CommandKind::Subshell(body) | CommandKind::Group(body) => lists.push(body),
                CommandKind::For(each) | CommandKind::Select(each) => lists.push(&each.body),
                CommandKind::ArithmeticFor(each) => lists.push(&each.body),
                CommandKind::While(it) | CommandKind::Until(it) => lists.extend([&it.condition, &it.body]),
                CommandKind::Case(case) => lists.extend(case.arms.iter().map(|arm| &arm.body)),
                CommandKind::If(choice) => {
                    lists.extend(choice.branches.iter().flat_map(|it| [&it.condition, &it.body]));
                    lists.extend(&choice.otherwise);
                }
                _ => {}
            }
        }
    }
    commands
}
