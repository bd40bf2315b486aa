//! `xargs`.

use super::wrappers::{wrap, wrapper};
use crate::catalog::prelude::*;
use crate::{FedWords, FeedSource, InnerCommand, Separator};

pub(super) const PROGRAMS: &[Draft] = &[wrapper("xargs gxargs")
    .checked_against("GNU findutils 4.9, macOS's synopsis")
    .options(&[
        switches("-0 --null, -r --no-run-if-empty, -t --verbose, -x --exit, --show-limits"),
        attached(Role::Text, "-i --replace"),
        values(Role::Text, "-d --delimiter, -I, -L, -n --max-args, -P --max-procs, -s --max-chars"),
        values(Role::Read, "-a --arg-file"),
    ])
    .refine(xargs)];

fn xargs(call: &mut Call<'_>) {
    let replacing = call.given(&["-I", "-i"]).next_back();
    let marker =
        replacing.and_then(|given| given.value.map_or(Some("{}"), ArgValue::text)).filter(|text| !text.is_empty());
    if let Some(given) = replacing {
        // On GNU a later limit on the number of words turns replacement off.
        let is_one = |value: Option<ArgValue<'_>>| value.and_then(ArgValue::text) == Some("1");
        let is_cancelled = call
            .given(&["-L", "-n"])
            .any(|limit| limit.word > given.word && !(limit.name == "-n" && is_one(limit.value)));
        if let Some(option) = call.word(given.word).filter(|_| marker.is_none() || is_cancelled) {
            call.doubt(UnknownPart::Option, option);
        }
    }
    // Quotes and leading blanks keep their meaning under `-I`, so its input is not plain lines either.
    let source = match call.given(&["-0", "-d"]).next_back().map(|given| given.value.map(ArgValue::text)) {
        _ if call.has(&["-a"]) => FeedSource::Unknown,
        None => FeedSource::Input(Separator::Blank),
        Some(None) => FeedSource::Input(Separator::Nul),
        Some(Some(Some("\n" | "\\n"))) => FeedSource::Input(Separator::Line),
        Some(Some(_)) => FeedSource::Unknown,
    };
    wrap(call, InnerCommand { feed: Some(FedWords { source, marker }), ..InnerCommand::default() });
}

#[test]
fn examples() {
    crate::examples::check(&[
        ("xargs", "nothing"),
        ("xargs -n1 grep -l x", "inner [grep -l x] with Blank input at the end"),
        ("xargs -0 -I % cat %", "inner [cat %] with Nul input at %"),
        ("xargs -d \\n cat", "inner [cat] with Line input at the end"),
        ("xargs -d , cat", "inner [cat] with anything at the end"),
        ("xargs -a list cat", "read list, inner [cat] with anything at the end"),
        ("xargs -i -L1 cat", "unknown -i, inner [cat] with Blank input at {}; hazard -i; grant exact"),
    ]);
}
