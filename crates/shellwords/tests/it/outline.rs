//! A short notation for trees, in which each word stands in `‹›` unless it is plain.

use shellwords::{
    AssignedValue, Assignment, Branch, Command, CommandKind, Condition, ConditionKind, Fd, For, List, Parameter,
    ParameterOp, Part, PartKind, Pipeline, Redirect, RedirectKind, Word,
};

pub(crate) fn list(list: &List<'_>) -> String {
    each(&list.statements, "; ", |statement| {
        let rest = each(&statement.rest, "", |(op, next)| format!(" {op:?} {}", pipeline(next)));
        format!("{}{rest}{}", pipeline(&statement.first), mark(statement.background, " &"))
    })
}

fn each<T>(items: impl IntoIterator<Item = T>, between: &str, show: impl Fn(T) -> String) -> String {
    items.into_iter().map(show).collect::<Vec<_>>().join(between)
}

fn mark(present: bool, text: &str) -> &str {
    if present { text } else { "" }
}

fn pipeline(pipeline: &Pipeline<'_>) -> String {
    let time = each(pipeline.time, "", |time| format!("Time{time:?} "));
    format!("{}{time}{}", mark(pipeline.negated, "Not "), each(&pipeline.commands, " | ", command))
}

fn command(command: &Command<'_>) -> String {
    let redirects = each(&command.redirects, "", redirect);
    format!("{}{redirects}{}", kind(&command.kind), mark(command.pipes_stderr, " +stderr"))
}

fn kind(kind: &CommandKind<'_>) -> String {
    let branch = |b: &Branch<'_>| format!("{} -> {}", list(&b.condition), list(&b.body));
    let over = |f: &For<'_>| {
        let items = each(&f.words, "", |items| format!(" in {}", words(items)));
        format!("{}{items} -> {}", word(&f.variable), list(&f.body))
    };
    match kind {
        CommandKind::Simple(s) => each(&s.assignments, "", |a| assignment(a) + " ") + &words(&s.words),
        CommandKind::Subshell(body) => format!("Subshell({})", list(body)),
        CommandKind::Group(body) => format!("Group({})", list(body)),
        CommandKind::If(i) => {
            let otherwise = each(&i.otherwise, "", |body| format!(", {}", list(body)));
            format!("If({}{otherwise})", each(&i.branches, ", ", branch))
        }
        CommandKind::While(b) => format!("While({})", branch(b)),
        CommandKind::Until(b) => format!("Until({})", branch(b)),
        CommandKind::For(f) => format!("For({})", over(f)),
        CommandKind::Select(f) => format!("Select({})", over(f)),
        CommandKind::ArithmeticFor(f) => {
            format!("For({} -> {})", each([&f.init, &f.test, &f.step], " ", word), list(&f.body))
        }
        CommandKind::Case(case) => {
            let arms = each(&case.arms, "", |arm| {
                format!(", {} -> {} {:?}", words(&arm.patterns), list(&arm.body), arm.terminator)
            });
            format!("Case({}{arms})", word(&case.subject))
        }
        CommandKind::Test(test) => format!("Test({})", condition(test)),
        CommandKind::Arithmetic(expression) => format!("Math({})", parts(&expression.parts)),
        CommandKind::Function(f) => format!("Function({} -> {})", word(&f.name), command(&f.body)),
        CommandKind::Coproc(c) => {
            format!("Coproc({} -> {})", each(&c.name, "", word), command(&c.body))
        }
    }
}

fn condition(test: &Condition<'_>) -> String {
    match &test.kind {
        ConditionKind::Or(all) => format!("Or({})", each(all, ", ", condition)),
        ConditionKind::And(all) => format!("And({})", each(all, ", ", condition)),
        ConditionKind::Not(inner) => format!("Not({})", condition(inner)),
        ConditionKind::Group(inner) => format!("({})", condition(inner)),
        ConditionKind::Word(operand) => word(operand),
        ConditionKind::Unary { operator, operand } => format!("{operator} {}", word(operand)),
        ConditionKind::Binary { left, operator, right } => each([left, right], operator, word),
    }
}

fn redirect(redirect: &Redirect<'_>) -> String {
    let fd = each(&redirect.fd, "", |fd| match fd {
        Fd::Number(number) => number.to_string(),
        Fd::Variable(name) => format!("{{{name}}}"),
    });
    match &redirect.kind {
        RedirectKind::File(op, target) => format!(" [{fd}{}{}]", op.as_str(), word(target)),
        RedirectKind::HereString(text) => format!(" [{fd}<<<{}]", word(text)),
        RedirectKind::HereDoc(doc) => {
            let (dash, quote) = (mark(doc.strip_tabs, "-"), mark(doc.quoted, "'"));
            format!(" [{fd}<<{dash}{quote}{} {} {:?}]", doc.delimiter, word(&doc.body), doc.end)
        }
    }
}

fn assignment(assignment: &Assignment<'_>) -> String {
    let value = match &assignment.value {
        AssignedValue::Scalar(value) => word(value),
        AssignedValue::Array(elements) => each(elements, ",", |element| {
            let (key, plus) = (subscript(element.subscript.as_ref()), mark(element.append, "+"));
            format!("{key}{plus}{}", word(&element.value))
        }),
    };
    let (key, plus) = (subscript(assignment.subscript.as_ref()), mark(assignment.append, "+"));
    format!("Set({}{key}{plus} {value})", assignment.name)
}

fn subscript(subscript: Option<&Word<'_>>) -> String {
    each(subscript, "", |key| format!("[{}]", word(key)))
}

fn words(words: &[Word<'_>]) -> String {
    each(words, " ", word)
}

fn word(word: &Word<'_>) -> String {
    let bare = word.plain().filter(|text| !text.contains(' '));
    bare.map_or_else(|| format!("‹{}›", parts(&word.parts)), String::from)
}

fn parts(all: &[Part<'_>]) -> String {
    each(all, "·", |part| match &part.kind {
        PartKind::Literal(text) => text.to_string(),
        PartKind::Quoted(text) => format!("~{text}"),
        PartKind::Escaped(c) => format!("\\{c}"),
        PartKind::SingleQuoted(text) => format!("'{text}'"),
        PartKind::AnsiC(bytes) => format!("{bytes:x?}"),
        PartKind::DoubleQuoted(inner) => format!("\"{}\"", parts(inner)),
        PartKind::Translated(inner) => format!("Translated({})", parts(inner)),
        PartKind::Parameter(inner) => parameter(inner),
        PartKind::Command(body) => format!("Run({})", list(body)),
        PartKind::Backticks(body) => format!("Ticks({})", list(body)),
        PartKind::Arithmetic(expression) => format!("Math({})", parts(&expression.parts)),
        PartKind::Process(direction, body) => format!("{direction:?}({})", list(body)),
        PartKind::ExtGlob(operator, inner) => format!("Glob{operator}({})", parts(inner)),
        PartKind::Assignment(inner) => assignment(inner),
        PartKind::Opaque(what) => format!("Opaque{what:?}"),
    })
}

fn parameter(parameter: &Parameter<'_>) -> String {
    let operation = each(&parameter.operation, "", |operation| {
        let name = match operation {
            ParameterOp::Fallback { kind, colon, .. } => format!("{}{kind:?}", mark(*colon, ":")),
            ParameterOp::Pattern(op, _) => format!("{op:?}"),
            ParameterOp::Replace { kind, .. } => format!("{kind:?}"),
            ParameterOp::Substring { .. } => "Substring".into(),
            other => format!("{other:?}"),
        };
        format!("({name}{})", each(operation.operands(), "", |w| format!(" {}", word(w))))
    });
    let key = subscript(parameter.subscript.as_ref());
    format!("${}{}{key}{operation}", mark(parameter.indirect, "!"), parameter.name)
}
