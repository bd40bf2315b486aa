//! Comparing options.

use programs::{ArgValue, GivenOption};

use super::reading::Reading;
use super::{CERTAIN, MatchCertainty, POSSIBLE, Rule};

/// A longer word after one dash is more likely a name than a cluster of letters.
const MAX_CLUSTER_LEN: usize = 4;

impl Rule<'_> {
    /// Whether the request has each of the rule's options, and for an exact rule no others.
    pub(super) fn options(self, request: Reading<'_>) -> Option<MatchCertainty> {
        let found = significant(self.reading).map(|wanted| self.option(wanted, request)).min().unwrap_or(CERTAIN);
        let is_further =
            |given: &GivenOption<'_>| !given.is_global && has(self.reading, given, request, |_| CERTAIN) != CERTAIN;
        let may_have_more = || significant(request).any(is_further) || request.may_gain_option;
        if found == CERTAIN && self.is_exact() && may_have_more() { POSSIBLE } else { found }
    }

    fn option(self, wanted: &GivenOption<'_>, request: Reading<'_>) -> Option<MatchCertainty> {
        let value = |given: &GivenOption<'_>| match (wanted.value, given.value) {
            (None, _) => CERTAIN,
            (Some(wanted), Some(value)) => self.value(wanted, value),
            (Some(_), None) if given.is_guess => POSSIBLE,
            (Some(wanted), None) => self.value(wanted, request.word(given.word + 1)?).min(POSSIBLE),
        };
        let found = has(request, wanted, self.reading, value);
        match wanted.value {
            // A global option such as `--no-pager` does not make it another command. One with a value, such as `-C
            // /prod`, may say where the command acts, so without it the match is only possible.
            None if wanted.is_global => CERTAIN,
            Some(_) if wanted.is_global => found.max(POSSIBLE),
            _ => found.or_else(|| POSSIBLE.filter(|_| request.may_gain_option || self.is_implied(wanted, request))),
        }
    }

    /// Whether an operand does what the option does, as `+main` forces a push just like `--force`.
    fn is_implied(self, wanted: &GivenOption<'_>, request: Reading<'_>) -> bool {
        let is_marked = |word: ArgValue<'_>| word.start().starts_with(['+', ':']);
        self.reading.hazards.iter().filter(|own| own.word == wanted.word).any(|own| {
            let mut hazards = request.hazards.iter();
            hazards.any(|hazard| hazard.danger == own.danger && request.word(hazard.word).is_some_and(is_marked))
        })
    }
}

fn significant(reading: Reading<'_>) -> impl Iterator<Item = &GivenOption<'_>> {
    reading.options.iter().filter(|given| !given.is_guess && given.name != "--")
}

/// Whether `reading` has the option `wanted`, which comes from the command `origin`. `value` compares their values.
fn has(
    reading: Reading<'_>,
    wanted: &GivenOption<'_>,
    origin: Reading<'_>,
    value: impl Fn(&GivenOption<'_>) -> Option<MatchCertainty>,
) -> Option<MatchCertainty> {
    let options = || reading.options.iter();
    let by_name = options().filter(|given| given.name == wanted.name);
    let found = by_name.map(|given| value(given).min(if given.is_guess { POSSIBLE } else { CERTAIN })).max().flatten();
    if found == CERTAIN || !origin.is_unknown(wanted) {
        return found;
    }
    let by_looks = options().map(|given| {
        let spelling = reading.spelling(given);
        let is_cut_short =
            |short: &str, full: &str| short.len() > 2 && short.starts_with("--") && full.starts_with(short);
        let is_meant =
            |guess: &GivenOption<'_>| guess.is_guess && guess.word == wanted.word && guess.name == given.name;
        if spelling == wanted.name && !given.is_guess {
            value(given)
        } else if is_cut_short(spelling, wanted.name)
            || (wanted.name.starts_with("--") && origin.options.iter().any(is_meant))
        {
            value(given).min(POSSIBLE)
        } else {
            None
        }
    });
    found.max(by_looks.max().flatten()).max(has_letters(reading, wanted))
}

/// Compares clusters of unknown short options letter by letter, so that `-ab` matches `-b -a`.
fn has_letters(reading: Reading<'_>, wanted: &GivenOption<'_>) -> Option<MatchCertainty> {
    let trust = |cluster: &str| if cluster.len() <= MAX_CLUSTER_LEN { CERTAIN } else { POSSIBLE };
    let clusters = || reading.options.iter().filter_map(cluster);
    let letter = |letter| clusters().filter(|cluster| cluster.contains(letter)).map(trust).max().flatten();
    let wanted = cluster(wanted).filter(|letters| letters.bytes().all(|byte| byte.is_ascii_alphanumeric()))?;
    wanted.chars().map(letter).min().flatten().min(trust(wanted))
}

fn cluster<'a>(given: &GivenOption<'a>) -> Option<&'a str> {
    given.name.strip_prefix('-').filter(|letters| !letters.starts_with('-') && given.value.is_none())
}
