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
