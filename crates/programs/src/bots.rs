//! Comments that are orders to a forge or to a bot that watches it.

use crate::spelling::is_listed;

/// Bots that take orders, and whose names do not end in `bot`.
const BOTS: &str = "atlantis bors bulldozer digger homu kodiak kodiakhq mergify mergifyio renovate terrateam trunk-io";
/// What bots are told to do.
const ORDERS: &str = "apply approve automerge backport cancel close delegate delegate+ deploy dequeue destroy import land \
    lock merge noop plan promote publish queue r+ r- rebase recreate release requeue retry revert rollback ship shipit \
    squash state try unlock";

/// Whether `text` holds an order, such as GitLab's `/merge`, `@dependabot merge`, `bors r+` or `.deploy`.
pub fn commands_a_bot(text: &str) -> bool {
    text.to_ascii_lowercase().lines().any(|line| {
        let words: Vec<_> = line.split_whitespace().map(|word| word.trim_end_matches([':', ',', '.', '!'])).collect();
        let second = words.get(1).copied().unwrap_or_default();
        let opens_with_order = words.first().is_some_and(|first| match first.split_at_checked(1) {
            Some(("/", verb)) => !verb.is_empty() && !verb.contains(['/', '.', '*']),
            Some(("." | "!", verb)) => is_order(verb),
            Some(("@", name)) => is_bot(name) || is_order(second),
            _ => is_listed(BOTS, first) && is_order(second),
        });
        // Some bots answer to their name anywhere in a line.
        opens_with_order
            || words.windows(2).any(|pair| pair[0].strip_prefix('@').is_some_and(is_bot) && is_order(pair[1]))
    })
}

fn is_bot(name: &str) -> bool {
    name.trim_end_matches(']').ends_with("bot") || is_listed(BOTS, name)
}

/// An order may carry a value, as `r=name` does.
fn is_order(word: &str) -> bool {
    word.starts_with("r=") || word.split('=').next().is_some_and(|verb| !verb.is_empty() && is_listed(ORDERS, verb))
}
