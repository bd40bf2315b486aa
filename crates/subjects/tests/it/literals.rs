use subjects::Literal;

use crate::check;

fn canonical(text: &str) -> String {
    text.parse::<Literal>().unwrap_or_else(|error| panic!("{text}: {error}")).to_string()
}

#[test]
fn spacing_and_quoting_are_normalised() {
    let rows = [
        ("  a   \"b\" c\\ d 'e'f  ", "a b 'c d' ef"),
        (">a >b\\c= d", ">a >'bc=' d"),
        ("a&&b||c|d|&e;f&g &", "a && b || c | d |& e; f & g &"),
        ("A=\"x\" a > 'f' 2>&1", "A=x a >f 2>&1"),
        ("a \\\n b; \\\n c &&\n d", "a b; c && d"),
        ("a # it's \\\n\n b\n", "a\nb"),
        ("a \"$x\" '$x' $x *.c '*.c' ~ '~'", "a \"$x\" '$x' $x *.c '*.c' ~ '~'"),
        ("a #&\\\n", "a #&\\\n"),
        (" cat <<E\n a  b\nE\n", "cat <<E\n a  b\nE"),
    ];
    check(&rows, canonical);
}

#[test]
fn commands_that_run_differently_stay_apart() {
    for (one, other) in [
        ("'time' x", "time x"),
        ("a\n\ntime b=c\nd $b", "a\ntime b=c\nd $b"),
        ("export A==ls", "export 'A==ls'"),
        ("p a[", "p 'a['"),
        (" -e; p", "-e; p"),
        (">f time x", "time x >f"),
        ("a\nb", "a b"),
        ("alias b=c\nb", "alias b=c; b"),
        ("\\ls", "ls"),
        ("'A=b' c", "A=b c"),
        ("'export' A=$x", "export A=$x"),
        ("a '#' b", "a # b"),
        ("a #\nb", "a # b"),
        ("a 2 >f", "a 2>f"),
        ("a {b,c}", "a '{b,c}'"),
        ("a b?", "a 'b?'"),
        ("a =b", "a '=b'"),
        ("a b=~", "a 'b=~'"),
        ("A=~ a", "A='~' a"),
        ("A=b:=c a", "A='b:=c' a"),
        ("a |\\\n| b", "a || b"),
        ("a $'b'", "a b"),
        ("a\r", "a"),
        ("cat <<E\na  b\nE", "cat <<E\na b\nE"),
        ("cat <<E\n$a\nE", "cat <<'E'\n$a\nE"),
        ("cat <<E\na\nE ", "cat <<E\na\nE"),
        ("\necho $LINENO", "echo $LINENO"),
    ] {
        assert_ne!(canonical(one), canonical(other));
    }
}

#[test]
fn the_hash_is_sha_256_of_the_canonical_text() {
    let hash = subjects::ArgumentHash::of(" abc ".parse::<Literal>().expect("it is a command").as_str());
    assert_eq!(hash.to_string(), "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
}
