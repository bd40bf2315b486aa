//! What the clients of the web have in common, and `http`.

use super::read_at_file;
use crate::catalog::prelude::*;

/// Any item or piped input turns the request into an upload, so none counts as a plain fetch.
pub(super) const PROGRAMS: &[Draft] = &[program("http https xh xhs", UNCOMPARED)
    .probes("--version --help")
    .uses_network()
    .never_widened()
    .options(&[
        switches("-j --json, -f --form, -h --headers, -b --body, -v --verbose, -F --follow, -I --ignore-stdin"),
        values(Role::Text, "-p --print, --timeout, --pretty, -A --auth-type"),
        values(Role::Write, "-o --output"),
        values(Role::Secret, "-a --auth"),
        values(Role::Mention, "--raw, --proxy, --session, --cert, --cert-key").dangerous(Danger::Publishes),
    ])
    .refine(|call| {
        let operands = call.operands();
        for &item in &operands {
            if let Some((_, file)) = item.split_once('@').filter(|(before, _)| !before.contains("://")) {
                call.touch(Access::Read, before_parameters(file));
            }
            if is_credential(item) {
                call.widen(Widening::Never);
            }
        }
        if let [_, more, ..] = *operands {
            call.hazard(more.word, Danger::Publishes);
        }
    })];

/// Reports a request for `url`. Only a web address whose host every client reads alike is a fetch.
pub(super) fn fetch<'a>(call: &mut Call<'a>, url: ArgValue<'a>) {
    let rest = url.strip_prefix("https://").or(url.strip_prefix("http://"));
    if rest.is_some_and(has_plain_host) || is_local_port(url) {
        return call.add(ProgramEffect::Fetch(url));
    }
    call.hazard(url.word, Danger::Obscures);
    let text = url.start();
    if text.get(..5).is_some_and(|scheme| scheme.eq_ignore_ascii_case("file:")) {
        let path = url.strip_prefix("file://").filter(|path| path.start().starts_with('/'));
        call.touch(Access::Read, path.filter(|_| !text.contains(['%', '{', '[', '?', '#'])).unwrap_or(url.obscured()));
    } else if text.contains('@') {
        call.widen(Widening::Never);
    }
}

/// The last step for an HTTP client. A command that does more than fetch a URL needs a grant of its exact words.
pub(super) fn conclude(call: &mut Call<'_>) {
    if call.is_doubtful || !call.meaning.form.hazards.is_empty() {
        call.add(ProgramEffect::Network);
    }
    call.widen(Widening::Exact);
}

/// Judges each header that `option` adds.
pub(super) fn judge_headers(call: &mut Call<'_>, option: &str) {
    for header in call.values(&[option]) {
        let name = header.split_once(':').map(|(name, _)| name.trim().to_ascii_lowercase());
        let redirects = name.is_none_or(|name| name == "host" || name.contains("method"));
        if read_at_file(call, header) || redirects || header.start().contains(['\r', '\n']) {
            call.hazard(header.word, Danger::Publishes);
        }
        if is_credential(header) {
            call.widen(Widening::Never);
        }
    }
}

/// The file that a download of `url` is saved as, when it is named after the URL.
pub(super) fn file_name(url: ArgValue<'_>) -> ArgValue<'_> {
    let path = url.text().and_then(|text| text.split_once("://")?.1.split_once('/')).map(|(_, path)| path);
    let name = path.filter(|path| !path.contains(['?', '#', '%', '{', '[', '\\'])).map(last_component);
    name.filter(|name| !matches!(*name, "" | "." | "..")).map_or(url.obscured(), |name| url.piece(name))
}

/// The file of `file;type=text/plain`.
pub(super) fn before_parameters(file: ArgValue<'_>) -> ArgValue<'_> {
    file.split_once(';').map_or(file, |(path, _)| file.piece(path))
}

fn has_plain_host(rest: ArgValue<'_>) -> bool {
    let end = rest.start().find(['/', '?', '#']);
    let Some(authority) = end.map(|end| &rest.start()[..end]).or(rest.text()) else { return false };
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'-' | b'_' | b':');
    !authority.is_empty() && authority.strip_prefix("[::1]").unwrap_or(authority).bytes().all(is_plain)
}

/// Without a scheme clients guess the protocol, and agree that `localhost:3000` means HTTP.
pub(super) fn is_local_port(url: ArgValue<'_>) -> bool {
    let port = url.strip_prefix("localhost:").or(url.strip_prefix("127.0.0.1:"));
    let is_number = |port: ArgValue<'_>| port.start().split('/').next().is_some_and(|text| text.parse::<u16>().is_ok());
    port.is_some_and(is_number) && has_plain_host(url)
}

fn is_credential(header: ArgValue<'_>) -> bool {
    let name = header.start().split([':', '=']).next().unwrap_or_default().to_ascii_lowercase();
    ["auth", "cookie", "token", "key", "secret", "password"].iter().any(|word| name.contains(word))
}

#[test]
fn examples() {
    crate::examples::check(&[
        ("http a.example", "network; grant exact"),
        ("http a.example f@.env", "network, read .env; hazard f@.env; grant exact"),
        ("http a.example Authorization:x", "network; hazard Authorization:x; grant never"),
    ]);
}
