//! `printf`.

use crate::Certainty;
use crate::catalog::prelude::*;

pub(super) const PROGRAMS: &[Draft] = &[program("printf", "bash 5.2").syntax(Syntax::Plain).refine(printf)];

/// What a format does with one argument.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Use {
    Text,
    /// zsh evaluates it as arithmetic, which can assign variables and run commands.
    Number,
}

fn printf(call: &mut Call<'_>) {
    let operands = call.operands();
    let has_dashes = operands.first().is_some_and(|first| first.text() == Some("--"));
    let Some((&format, arguments)) = operands[usize::from(has_dashes)..].split_first() else { return };
    let may_assign = match format.text() {
        Some(text) => text.starts_with("-v"),
        None => format.certainty != Certainty::Atom && matches!(format.start().get(..2), None | Some("-v")),
    };
    let uses = match format.text() {
        _ if !format.is_single() || (may_assign && !has_dashes) => None,
        _ if arguments.is_empty() => Some(Vec::new()),
        text => text.and_then(uses),
    };
    let Some(uses) = uses else { return call.doubt(UnknownPart::Evaluated, format) };
    if !uses.contains(&Use::Number) {
        return;
    }
    // The format is used again while arguments remain, and a word that splits shifts all after it.
    let mut pairs = arguments.iter().zip(uses.iter().cycle());
    let mut is_shifted = false;
    let evaluated = pairs.find(|(argument, purpose)| {
        is_shifted |= !argument.is_single();
        (is_shifted || **purpose == Use::Number) && !is_number(**argument)
    });
    if let Some((&argument, _)) = evaluated {
        call.doubt(UnknownPart::Evaluated, argument);
    }
}

/// The use of each argument in turn, or `None` if the format may assign a variable or is not understood.
fn uses(mut format: &str) -> Option<Vec<Use>> {
    // In zsh `\u0025` starts a directive, as a percent sign does.
    let spells_percent = |escape: &str| {
        escape.strip_prefix(['u', 'U']).is_some_and(|code| code.trim_start_matches('0').starts_with("25"))
    };
    if format.split('\\').skip(1).any(spells_percent) {
        return None;
    }
    let mut uses = Vec::new();
    while let Some((_, directive)) = format.split_once('%') {
        let conversion = directive.trim_start_matches(|letter| "-+ #'.*0123456789".contains(letter));
        uses.extend(directive[..directive.len() - conversion.len()].matches('*').map(|_| Use::Number));
        let conversion = conversion.trim_start_matches(['h', 'l', 'L']);
        match conversion.bytes().next()? {
            b'%' if directive.starts_with('%') => {}
            b'b' | b'c' | b'q' | b's' => uses.push(Use::Text),
            b'd' | b'E' | b'e' | b'F' | b'f' | b'G' | b'g' | b'i' | b'o' | b'u' | b'X' | b'x' => uses.push(Use::Number),
            _ => return None,
        }
        format = &conversion[1..];
    }
    Some(uses)
}

fn is_number(argument: ArgValue<'_>) -> bool {
    let is_plain = |text: &str| match text.strip_prefix("0x") {
        Some(digits) => digits.bytes().all(|byte| byte.is_ascii_hexdigit()),
        None => text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'.' | b'-' | b'+' | b' ')),
    };
    argument.certainty == Certainty::Atom || argument.text().is_some_and(is_plain)
}

#[test]
fn examples() {
    crate::examples::check(&[
        ("printf '%-20s %5d 9%%\\n' … $n a 12", "nothing"),
        ("printf %s $x", "nothing"),
        ("printf -- -v", "nothing"),
        ("printf 'name: …'", "nothing"),
        ("printf -v a b", "unknown -v, mention a, mention b; grant exact"),
        ("printf …", "unknown …, mention …; grant exact"),
        (r"printf \u0025d a", r"unknown \u0025d, mention \u0025d, mention a; grant exact"),
        ("printf %n a", "unknown %n, mention %n, mention a; grant exact"),
        ("printf %*s a b", "unknown a, mention %*s, mention a, mention b; grant exact"),
        ("printf %s%d $x", "unknown …, mention %s%d, mention …; grant exact"),
    ]);
}
