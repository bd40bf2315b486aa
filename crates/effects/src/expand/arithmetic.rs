//! Shell arithmetic, which is followed only where it can neither run code nor fail.
//!
//! The shell evaluates a variable that does not hold a number, so `x='a[$(cmd)]'; echo $((x))` runs `cmd`. After an
//! error such as a division by zero, bash skips the rest of the line and runs the next one. The walk does not model
//! that jump.

use shellwords::{Span, Word, is_variable_name};

use super::{Expander, Piece, Quoting, UnknownText};
use crate::budget::Budgeted;
use crate::shell::{Sign, VariableValue};
use crate::{OpaqueConstruct, variables};

/// What an expression does.
#[derive(Default)]
pub(crate) struct Calculation {
    /// The sign of its value, and of all that it assigns.
    pub(crate) sign: Sign,
    pub(crate) assigned: Vec<String>,
}

/// Placeholders for numbers that are not known yet. Text that touches one is neither a valid name nor a number, so an
/// expression such as `a$n` is rejected.
const NATURAL: &str = "\0";
const SIGNED: &str = "\u{1}";

/// Longest first, so that each is read whole.
#[rustfmt::skip]
const OPERATORS: [&str; 39] = [
    "<<=", ">>=", "++", "--", "**", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "+=", "-=", "*=", "/=", "%=", "&=",
    "|=", "^=", "+", "-", "*", "/", "%", "<", ">", "&", "|", "^", "!", "~", "=", "?", ":", ",", "(", ")",
];
/// The operators whose result is not negative if their operands are not. Overflow would take a billion rounds of a
/// loop.
const KEEPING_SIGN: [&str; 14] = ["++", "+=", "+", "/", "%", "=", "<", "<=", ">", ">=", "==", "!=", "(", ")"];

impl Expander<'_, '_> {
    /// Checks `$((expression))`.
    pub(super) fn arithmetic_value(&mut self, expression: &Word<'_>, span: Span) -> Budgeted<Sign> {
        if self.progress.raw(span).starts_with("$[") {
            self.beyond_posix(span);
        }
        let calculation = self.arithmetic(expression, span)?;
        if !calculation.assigned.is_empty() {
            self.opaque(OpaqueConstruct::ShellState, span);
        }
        Ok(calculation.sign)
    }

    pub(crate) fn arithmetic(&mut self, expression: &Word<'_>, span: Span) -> Budgeted<Calculation> {
        // With a line break between the two parentheses, zsh sees a subshell.
        if [")\\\n", "(\\\n", "$\\\n"].iter().any(|split| self.progress.raw(span).contains(split)) {
            self.opaque(OpaqueConstruct::DiffersInZsh, span);
        }
        if self.progress.raw(expression.span).contains('"') {
            self.opaque(OpaqueConstruct::DiffersInOldBash, span);
        }
        let pieces = self.pieces(expression, Quoting::Quoted)?;
        let spell = |piece| match piece {
            &Piece::Unknown(UnknownText::Number(sign)) => Some(if sign == Sign::Natural { NATURAL } else { SIGNED }),
            piece => piece.text(),
        };
        let text: Option<String> = pieces.iter().map(spell).collect();
        let tokens = text.as_deref().and_then(tokens);
        let calculation =
            tokens.and_then(|tokens| ExpressionReader { expander: self, assigned: Vec::new() }.read(&tokens));
        if calculation.is_none() {
            self.opaque(OpaqueConstruct::Arithmetic, span);
        }
        Ok(calculation.unwrap_or_default())
    }
}

fn tokens(mut text: &str) -> Option<Vec<&str>> {
    // If `$n` is negative, `a-$n` becomes `a--1`, in which the shell may see the operator `--`.
    if text.contains("-\u{1}") {
        return None;
    }
    let mut tokens = Vec::new();
    loop {
        text = text.trim_start_matches([' ', '\t', '\n']);
        if text.is_empty() {
            return Some(tokens);
        }
        let ends_operand =
            |letter: char| letter.is_ascii_whitespace() || (letter.is_ascii_punctuation() && letter != '_');
        let length = match text.find(ends_operand).unwrap_or(text.len()) {
            0 => OPERATORS.iter().find(|operator| text.starts_with(**operator))?.len(),
            length => length,
        };
        tokens.push(&text[..length]);
        text = &text[length..];
    }
}

struct ExpressionReader<'r, 'w, 'c> {
    expander: &'r Expander<'w, 'c>,
    assigned: Vec<String>,
}

impl ExpressionReader<'_, '_, '_> {
    /// `expression = [ name assignment ] term { binary term }`, or nothing.
    fn read(mut self, tokens: &[&str]) -> Option<Calculation> {
        let mut rest = match *tokens {
            [] => return Some(Calculation::default()),
            [name, "=", ref rest @ ..] if is_variable_name(name) => rest,
            _ => tokens,
        };
        let (target, operands) = (tokens.first().filter(|_| rest.len() < tokens.len()), rest);
        let mut open = Vec::new();
        loop {
            rest = self.term(rest, &mut open)?;
            let Some((&operator, after)) = rest.split_first() else { break };
            let is_after_first = after.len() + 2 == operands.len();
            self.binary(operator, after, is_after_first.then_some(operands[0]), &mut open)?;
            rest = after;
        }
        let sign = self.sign(operands);
        self.assigned.extend(target.map(|&name| name.to_owned()));
        open.is_empty().then_some(Calculation { sign, assigned: self.assigned })
    }

    /// `term = { "(" | unary } ( step name | name step | operand ) { ")" }`
    fn term<'t>(&mut self, mut rest: &'t [&'t str], open: &mut Vec<char>) -> Option<&'t [&'t str]> {
        while let [prefix @ ("(" | "+" | "-" | "!" | "~"), after @ ..] = rest {
            open.extend((*prefix == "(").then_some('('));
            rest = after;
        }
        rest = match rest {
            ["++" | "--", name, after @ ..] | [name, "++" | "--", after @ ..] => self.change(name).map(|()| after)?,
            [operand, after @ ..] => self.sign_of(operand).map(|_| after)?,
            [] => return None,
        };
        while let [")", after @ ..] = rest {
            open.pop().filter(|opened| *opened == '(')?;
            rest = after;
        }
        Some(rest)
    }

    /// Checks the operator that precedes `after`. `sole` is its left operand, if the expression starts with that.
    fn binary(&mut self, operator: &str, after: &[&str], sole: Option<&str>, open: &mut Vec<char>) -> Option<()> {
        match operator {
            "+" | "-" | "*" | "<<" | ">>" | "<" | "<=" | ">" | ">=" | "==" | "!=" | "&" | "|" | "^" | "&&" | "||"
            | "," => {}
            "+=" | "-=" | "*=" => self.change(sole?)?,
            "/" | "%" | "**" => {
                let right = self.constant(after.first()?).and_then(|text| text.parse::<u32>().ok());
                right.filter(|&right| right > 0 && after.get(1) != Some(&"**"))?;
            }
            "?" => open.push('?'),
            ":" => _ = open.pop().filter(|opened| *opened == '?')?,
            _ => return None,
        }
        Some(())
    }

    fn change(&mut self, name: &str) -> Option<()> {
        self.sign_of(name).filter(|_| is_variable_name(name))?;
        if !self.assigned.iter().any(|known| known == name) {
            self.assigned.push(name.to_owned());
        }
        Some(())
    }

    /// The text of an operand whose value is known.
    fn constant<'t>(&'t self, operand: &'t str) -> Option<&'t str> {
        match self.expander.shell.variable(operand) {
            Some(VariableValue::Text(text)) if !self.assigned.iter().any(|name| name == operand) => Some(text),
            _ => Sign::of(operand).map(|_| operand),
        }
    }

    /// The sign of an operand, if it is a number.
    fn sign_of(&self, operand: &str) -> Option<Sign> {
        match (operand, self.expander.shell.variable(operand)) {
            (SIGNED, _) => Some(Sign::Any),
            (_, Some(content)) => content.sign(),
            _ if operand == NATURAL || (is_variable_name(operand) && variables::is_numeric(operand)) => {
                Some(Sign::Natural)
            }
            _ => Sign::of(operand),
        }
    }

    /// The sign of an expression. With two unknown operands, as in `n + n`, a loop could soon make it overflow.
    fn sign(&self, tokens: &[&str]) -> Sign {
        let mut operands = tokens.iter().filter(|token| !KEEPING_SIGN.contains(token));
        let unknown = operands.clone().filter(|operand| self.constant(operand).is_none()).count();
        let is_natural = unknown <= 1 && operands.all(|operand| self.sign_of(operand) == Some(Sign::Natural));
        if is_natural { Sign::Natural } else { Sign::Any }
    }
}
