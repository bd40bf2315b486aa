//! Dates as people type them.

use std::ops::Range;

use anyhow::Context;
use jiff::civil::{Date, DateTime};
use jiff::{Span, Timestamp, ToSpan, ZonedDateTime};

const HINT: &str = "write a date such as 2026-12-01, \"1 Dec\", yesterday or monday, or a time ago such as 7d";
/// `%B` takes a month's whole name, and `%b` its first three letters.
const NAMED_MONTHS: [&str; 4] = ["%d %B %Y", "%d %b %Y", "%B %d %Y", "%b %d %Y"];

/// The time that `text` names: a whole day in the local time zone, or else a single instant.
pub(super) fn parse(text: &str) -> anyhow::Result<Range<Timestamp>> {
    period(text.trim(), &ZonedDateTime::now()).context(HINT)
}

fn period(text: &str, now: &ZonedDateTime) -> Option<Range<Timestamp>> {
    let local = |time: DateTime| now.time_zone().to_timestamp(time).ok();
    let words = text.to_lowercase().replace([',', '/', '.'], " ").split_whitespace().collect::<Vec<_>>().join(" ");
    if let Some(day) = day(&words, now.date()) {
        return Some(local(day.into())?..local(day.tomorrow().ok()?.into())?);
    }
    let ago = || {
        let text = text.to_lowercase();
        let span: Span = text
            .strip_prefix("last ")
            .map_or(text.clone(), |rest| {
                if rest.starts_with(char::is_numeric) { rest.to_owned() } else { format!("1 {rest}") }
            })
            .parse()
            .ok()?;
        Some(now.checked_sub(span.abs()).ok()?.timestamp())
    };
    let instant = text.parse().ok().or_else(|| local(text.parse().ok()?)).or_else(ago)?;
    Some(instant..instant)
}

/// A weekday, or a date without a year, is the latest such day up to `today`. A date in numbers must start with its
/// year, since `1/12/2026` means different days to different people.
fn day(words: &str, today: Date) -> Option<Date> {
    let named = |text: &str| {
        NAMED_MONTHS.iter().find_map(|format| Date::strptime(format, text).ok()).filter(|it| it.year() > 999)
    };
    let without_year = || {
        [0, 1].into_iter().filter_map(|back| named(&format!("{words} {}", today.year() - back))).find(|&it| it <= today)
    };
    let weekday = || {
        let (name, skipped) = words.strip_prefix("last ").map_or((words, 0), |name| (name, 1));
        let is_named =
            |day: &Date| ["%A", "%a"].iter().any(|it| day.strftime(it).to_string().eq_ignore_ascii_case(name));
        today.series((-1).days()).skip(skipped).take(7).find(is_named)
    };
    let numbers = || Date::strptime("%Y %m %d", words.replace('-', " ")).ok().filter(|it| it.year() > 999);
    match words {
        "today" => Some(today),
        "yesterday" => today.yesterday().ok(),
        _ => numbers().or_else(|| named(words)).or_else(without_year).or_else(weekday),
    }
}

#[test]
fn dates_are_read_as_people_type_them() {
    let zone = jiff::tz::TimeZone::fixed(jiff::tz::offset(2));
    let now = jiff::civil::date(2027, 1, 2).at(12, 0, 0, 0).to_zoned_datetime(zone).unwrap();
    let start = |text| period(text, &now).map(|it| it.start.to_string());
    for text in ["2026-12-28", "2026/12/28", "20261228", "28 Dec", "December 28, 2026", "Monday", "last mon"] {
        assert_eq!(start(text).as_deref(), Some("2026-12-27T22:00:00Z"), "{text}");
    }
    for text in ["7d", "1 week ago", "last week", "last 7 days", "2026-12-26 12:00", "2026-12-26T10:00:00Z"] {
        assert_eq!(start(text).as_deref(), Some("2026-12-26T10:00:00Z"), "{text}");
    }
    assert_eq!(period("yesterday", &now).unwrap().end, period("today", &now).unwrap().start);
    for text in ["", "7", "1/12/2026", "1/12/26", "2026-02-30", "soon"] {
        assert_eq!(start(text), None, "{text}");
    }
}
