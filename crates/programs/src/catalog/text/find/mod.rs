//! `find`.

mod expression;
mod reach;

use self::expression::{Action, Parser};
use self::reach::Files;
use super::{depth, links_if, prints_names};
use crate::catalog::prelude::*;
use crate::{Certainty, FedWords, FeedSource, GivenOption, InnerCommand, TreeFilter, TreeVisit};

pub(super) const PROGRAMS: &[Draft] = &[program("find gfind", "GNU findutils 4.9, FreeBSD's primaries")
    .syntax(Syntax::Plain)
    .probes("--version --help -version -help -V -h")
    .refine(find)];

/// The limit on the number of roots multiplied by the number of actions, which bounds the work.
const MAX_VISITS: usize = 4096;

fn find(call: &mut Call<'_>) {
    let words = call.operands();
    let is_leading = |word: &&ArgValue<'_>| word.is_one_of("-E -H -L -P -s -x");
    let (leading, rest) = words.split_at(words.iter().take_while(is_leading).count());
    let (roots, rest) = rest.split_at(rest.iter().take_while(|word| is_root(**word)).count());
    let mut parser = Parser::new(rest);
    let parsed = parser.parse();

    let given = |word: &ArgValue<'_>| (word.word, call.words[word.word].start());
    let leading = leading.iter().map(given);
    let leading =
        leading.map(|(word, name)| GivenOption { name, value: None, word, is_global: false, is_guess: false });
    call.meaning.options = leading.chain(parser.primaries).collect();
    call.meaning.operands = roots.into();
    for (access, path) in parser.paths {
        call.touch(access, path);
    }
    let visit = TreeFilter {
        links: links_if(call.has(&["-L", "-follow"])),
        max_depth: depth(call, "-maxdepth"),
        spells_root: true,
        ..TreeFilter::default()
    };
    call.visit(Access::List, roots, visit.clone());
    match parsed {
        Ok(expression) => {
            let can_prune = !call.has(&["-depth", "-d", "-delete", "-mindepth"]);
            act(call, roots, &visit, reach::actions(&expression, can_prune));
        }
        Err(word) => give_up(call, UnknownPart::Option, word),
    }
}

fn is_root(word: ArgValue<'_>) -> bool {
    match word.certainty {
        Certainty::Exact => !word.start().starts_with('-') && !matches!(word.start(), "!" | "("),
        Certainty::Prefix => !word.start().is_empty() && !word.start().starts_with(['-', '!', '(']),
        Certainty::Atom | Certainty::Names(_) => true,
        Certainty::Split => false,
    }
}

fn act<'a>(call: &mut Call<'a>, roots: &[ArgValue<'a>], visit: &TreeFilter<'a>, actions: Vec<(Action<'a>, Files<'a>)>) {
    // A file named `!` among the roots would turn the first test around.
    let trusts_tests = roots.iter().all(|root| root.is_single());
    let narrow = |files: Files<'a>| if trusts_tests { files.narrow(visit) } else { visit.clone() };
    // Each action gets its own copy of the roots.
    if actions.len() * roots.len() > MAX_VISITS {
        return give_up(call, UnknownPart::TooLarge, roots[0]);
    }
    if let [(Action::Print { ends_with_nul }, _), ..] = *actions
        && actions
            .iter()
            .all(|(action, _)| matches!(action, Action::Print { ends_with_nul: same } if *same == ends_with_nul))
        && let Some(files) = actions.iter().map(|(_, files)| files.clone()).reduce(Files::union)
    {
        return prints_names(call, roots, narrow(files), ends_with_nul);
    }
    for (action, files) in actions {
        match action {
            Action::Print { .. } | Action::Report => {}
            Action::Delete(word) => {
                call.hazard(word.word, Danger::Deletes);
                call.visit(Access::Delete, roots, narrow(files));
            }
            Action::Execute { first, end, in_own_folder } => {
                let source = FeedSource::Found(TreeVisit { roots: or_here(roots).collect(), filter: narrow(files) });
                call.add(ProgramEffect::Inner(Box::new(InnerCommand {
                    words: first.word..end,
                    in_unknown_folder: in_own_folder,
                    feed: Some(FedWords { source, marker: Some("{}") }),
                    ..InnerCommand::default()
                })));
            }
        }
    }
}

/// Whatever the expression holds besides `word` may delete or run anything.
fn give_up<'a>(call: &mut Call<'a>, doubt: UnknownPart, word: ArgValue<'a>) {
    call.obscure(doubt, word);
    call.meaning.may_hide_command = true;
    call.meaning.operands = call.words_from(1).collect();
}

#[test]
fn examples() {
    crate::examples::check(&[
        ("find", "list tree .; prints Line names ."),
        ("find -L a b -maxdepth 2 -ls", "list tree a b (follow depth 2)"),
        ("find a -name *.rs -type f -print0", "list tree a; prints Nul names a (+*.rs only)"),
        ("find a -name *.rs -o -name *.go", "list tree a; prints Line names a (+*.rs +*.go only)"),
        ("find a -name *.rs -o -empty", "list tree a; prints Line names a"),
        ("find a ! ( -name b -o -name c )", "list tree a; prints Line names a (-b -c)"),
        ("find a ! ( -name b -empty )", "list tree a; prints Line names a"),
        ("find a -print -name b", "list tree a; prints Line names a"),
        ("find a -name b -prune -o -name c -print", "list tree a; prints Line names a (+c -b only)"),
        ("find a -name -delete", "list tree a; prints Line names a (+-delete only)"),
        ("find a -name b -delete", "list tree a, delete tree a (+b only); hazard -delete"),
        ("find a -name b -o -exec cat {} +", "list tree a, inner [cat {}] with a (-b) at {}"),
        ("find a -exec echo + ; -fprint b", "write b, list tree a, inner [echo +] with a at {}"),
        ("find a -newer ../b -ls", "list ../b, list tree a"),
        ("find …", "list tree ., unknown …, mention …; hazard …; grant exact"),
        ("find -exec a … ;", "list tree ., unknown …, mention a, mention …, mention ;; hazard …; grant exact"),
    ]);
}
