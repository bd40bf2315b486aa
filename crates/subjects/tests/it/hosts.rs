use programs::{Arg, ArgValue};
use subjects::WebHost;

use crate::check;

fn shown(host: Option<WebHost>) -> String {
    host.map_or_else(String::new, |host| {
        assert_eq!(host.to_string().parse().as_ref(), Ok(&host));
        host.to_string()
    })
}

#[test]
fn each_host_has_one_spelling() {
    let rows = [
        ("Docs.RS.", "docs.rs"),
        ("bücher.example", "xn--bcher-kva.example"),
        ("localhost:3000", "localhost:3000"),
        ("docs.rs:443", "docs.rs"),
        ("https://docs.rs/", "docs.rs"),
        ("2001:DB8:0::1", "[2001:db8::1]"),
        ("[::1]:8080", "[::1]:8080"),
        ("::ffff:192.0.2.1", "192.0.2.1"),
        ("https://docs.rs/serde", ""),
        ("", ""),
        ("*", ""),
        ("*.docs.rs", ""),
        ("a..b", ""),
        ("a:70000", ""),
    ];
    check(&rows, |text| shown(text.parse().ok()));
}

#[test]
fn a_url_gives_a_host_only_where_parsers_agree() {
    let rows = [
        ("HTTPS://Docs.rs/a@b", "docs.rs"),
        ("https://docs.rs?x", "docs.rs"),
        ("http://localhost:8080", "localhost:8080"),
        ("docs.rs/serde", "docs.rs"),
        ("https://bücher.example/", "xn--bcher-kva.example"),
        ("https://docs.rs/…", "docs.rs"),
        ("https://docs.rs…", ""),
        ("https://docs.rs:443…", ""),
        ("https://docs.rs@other.example", ""),
        ("https://docs.rs:1@other.example", ""),
        (r"'https://docs.rs\.other.example'", ""),
        ("https://docs.rs\t.other.example", ""),
        ("https://docs%2ers", ""),
        ("https://{docs.rs,other.example}", ""),
        ("https://docs[1-2].rs", ""),
        ("https://faß.example", ""),
        ("https://docs。rs", ""),
        ("https://a\u{a7dd}.example", ""),
        ("http://0xc0.0.2.1", ""),
        ("http://192.0.2.010", ""),
        ("https:///docs.rs", ""),
        ("https:/docs.rs", ""),
        ("file:///etc/passwd", ""),
        ("ftp.docs.rs", ""),
    ];
    check(&rows, |url| {
        let word = url.strip_suffix('…').map_or(Arg::exact(url.trim_matches('\'')), Arg::prefixed);
        shown(WebHost::from_argument(ArgValue::of(&word, 1)))
    });
    assert_eq!(WebHost::from_url("docs.rs/serde"), None);
}

#[test]
fn names_and_addresses_are_spelled_as_a_url_parser_spells_them() {
    let words = [
        "日本語。ｊｐ",
        "ΒΌΛΟΣ.gr",
        "Ü-ü-ñ.faß.de",
        "пример.рф",
        "0x7f.1",
        "0177.0.0.1",
        "2130706433",
        "0x.0",
        "1.256",
    ];
    let letters = ('\u{80}'..'\u{20000}').chain('\u{e0000}'..'\u{e0200}');
    // The parser may know a later version of Unicode, whose new letters are none to us. A URL with one has no host.
    let letters = letters.filter(|&letter| {
        letter.is_alphanumeric() || matches!(letter, ..'\u{3400}' | '\u{fe00}'..'\u{10000}' | '\u{e0000}'..)
    });
    let names = letters.flat_map(|letter| [format!("a{letter}.example"), format!("{letter}.example")]);
    let mut different = Vec::new();
    for name in names.chain(words.map(str::to_owned)) {
        let Ok(theirs) = url::Host::parse(&name).map(|host| host.to_string()) else { continue };
        // Reading their ASCII form applies our limits on labels to it.
        if name.parse::<WebHost>().ok() != theirs.parse().ok() {
            different.push(name.escape_default().to_string());
        }
    }
    assert_eq!(different, [""; 0]);
    check(&[("1.2.3.256", ""), ("1.2.3.4.5", ""), ("09", ""), ("a.1", ""), ("1.0x1000000", "")], |text| {
        shown(text.parse().ok())
    });
}
