//! `jq`, and the two programs named `yq`.

use crate::catalog::prelude::*;

pub(super) const PROGRAMS: &[Draft] = &[
    program("jq", "jq 1.6")
        .probes("--version --help -V -h")
        .options(&[
            switches(
                "-a --ascii-output, -C --color-output, -c --compact-output, -e --exit-status, -j --join-output, \
                 -M --monochrome-output, -n --null-input, -R --raw-input, -r --raw-output, -S --sort-keys, \
                 -s --slurp, --args --jsonargs, --raw-output0, --seq, --stream, --tab, --unbuffered",
            ),
            switches("-f --from-file").runs(CodeSource::Files),
            values(Role::Text, "--indent"),
            VARIABLES,
            pairs(Role::Text, Role::Read, "--argfile, --rawfile, --slurpfile"),
        ])
        .never_widened()
        .refine(jq),
    program("yq", "the Python yq of Debian 12")
        .probes("--version --help -V -h")
        .options(&[
            switches(
                "-C --colors, -c, -e --exit-status, -i --inplace --in-place, -j, -M --no-colors, -N --no-doc, \
                 -n --null-input, -P --prettyPrint, -r --unwrapScalar --raw-output, -S, -Y --yaml-roundtrip, \
                 -y --yaml-output",
            ),
            values(Role::Text, "-I --indent, -o --output-format, -p --input-format"),
            VARIABLES,
        ])
        .never_widened()
        .refine(yq),
];

const VARIABLES: Options = pairs(Role::Text, Role::Text, "--arg, --argjson");

fn jq(call: &mut Call<'_>) {
    let operands = call.operands();
    let mut files = operands.as_slice();
    if !call.has(&["-f"])
        && let Some(&filter) = files.split_off_first()
    {
        let names = filter.text().map(free_names);
        let has = |wanted: &[&str]| names.as_ref().is_none_or(|names| names.iter().any(|name| wanted.contains(name)));
        if has(&["import", "include", "modulemeta"]) {
            call.apply(Role::Code, filter);
        }
        if has(&["env", "ENV"]) {
            call.add(ProgramEffect::Environment(None));
        }
    }
    let first_argument = call.given(&["--args"]).next().map_or(usize::MAX, |given| given.word);
    call.assign(&files[..files.partition_point(|file| file.word < first_argument)], &[Role::Read]);
}

/// The names in a filter that are neither fields nor text in a string.
pub(in crate::catalog) fn free_names(filter: &str) -> Vec<&str> {
    let mut names = Vec::new();
    // For each open parenthesis, whether it began an interpolation.
    let mut open = Vec::new();
    let mut in_string = false;
    // Versions differ on where a comment ends, so after one nothing counts as a string.
    let mut trusts_quotes = true;
    let mut at = 0;
    while let Some(&byte) = filter.as_bytes().get(at) {
        let start = at;
        at += 1;
        match byte {
            b'"' => in_string = trusts_quotes && !in_string,
            b'\\' if in_string => {
                if filter.as_bytes().get(at) == Some(&b'(') {
                    open.push(true);
                    in_string = false;
                }
                at += 1;
            }
            _ if in_string => {}
            b'#' => trusts_quotes = false,
            b'(' => open.push(false),
            b')' => in_string = open.pop() == Some(true) && trusts_quotes,
            b'a'..=b'z' | b'A'..=b'Z' | b'_' => {
                at = filter.len() - filter[at..].trim_start_matches(is_in_name).len();
                names.extend((!is_field(&filter[..start])).then(|| &filter[start..at]));
            }
            _ => {}
        }
    }
    names
}

fn yq(call: &mut Call<'_>) {
    let operands = call.operands();
    let is_verb = |word: &ArgValue<'_>| matches!(word.text(), Some("e" | "eval" | "ea" | "eval-all"));
    let operands = &operands[usize::from(operands.first().is_some_and(is_verb))..];
    let Some((&first, files)) = operands.split_first() else { return };
    // The Go program takes a first operand that names a file for input, or by its extension for an expression.
    let text = first.text().filter(|text| text.rsplit('.').next() != Some("yq"));
    if text.is_none_or(|text| may_call(text, &["load", "eval", "system", "import", "include", "modulemeta"])) {
        call.apply(Role::Code, first);
    }
    if text.is_some_and(|text| may_call(text, &["env", "ENV"])) {
        call.add(ProgramEffect::Environment(None));
    }
    call.assign(operands, &[Role::Read]);
    if call.has(&["-i"]) {
        call.assign(if files.is_empty() { operands } else { files }, &[Role::Write]);
        if !files.is_empty() && !first.start().contains(['=', '(', '|']) {
            call.apply(Role::Write, first);
        }
    }
}

/// Whether an operator with one of these stems may occur. The Go program needs no gap between operators.
fn may_call(expression: &str, stems: &[&str]) -> bool {
    let mut at = 0;
    expression.split_inclusive(|letter| !is_in_name(letter)).any(|word| {
        let is_key = is_field(&expression[..at]) && !word.ends_with('(');
        at += word.len();
        !is_key && stems.iter().any(|stem| word.contains(stem))
    })
}

fn is_field(before: &str) -> bool {
    before.ends_with('.') && !before.ends_with("..")
}

fn is_in_name(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_'
}

#[test]
fn examples() {
    crate::examples::check(&[
        ("jq -r .env.include a", "read a"),
        ("jq 'select(.a == \"env\")'", "nothing"),
        ("jq -n env", "environment"),
        ("jq -n '\"\\(\"\\($ENV)\")\"'", "environment"),
        ("jq -n '#\"\nenv'", "environment"),
        ("jq --arg a … --rawfile s .env $s", "read .env"),
        ("jq . a --args /b", "read a"),
        ("jq 'import \"a\" as $a; 1'", "run inline; hazard import \"a\" as $a; 1; grant never"),
        ("yq e .jobs.env a", "read .jobs.env, read a"),
        ("yq -i .a=1 b", "read .a=1, read b, write b"),
        ("yq -n strenv(KEY)", "environment, read strenv(KEY)"),
        ("yq -n load(\"a\")", "run inline, read load(\"a\"); hazard load(\"a\"); grant never"),
    ]);
}
