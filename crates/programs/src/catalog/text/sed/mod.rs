//! `sed`.

mod script;

use self::script::{Deed, deeds};
use crate::catalog::prelude::*;
use crate::{Certainty, GivenOption};

pub(super) const PROGRAMS: &[Draft] = &[program("sed gsed", "GNU sed 4.9, FreeBSD's options")
    .probes("--version --help -V -h")
    .options(&[
        switches(
            "-E -r --regexp-extended, -n --quiet --silent, -s --separate, -u --unbuffered, -z --null-data, --debug, \
             --follow-symlinks, --posix, --sandbox",
        ),
        attached(Role::Text, "-i --in-place"),
        values(Role::Text, "-e --expression, --line-length"),
        values(Role::Read, "-f --file").runs(CodeSource::Files),
    ])
    .never_widened()
    .refine(sed)];

const SCRIPT_OPTIONS: &[&str] = &["-e", "-f"];

fn sed(call: &mut Call<'_>) {
    let mut files = call.operands().into_vec();
    let mut suffixes = call.values(&["-i"]);
    let bsd_backups = read_bare_in_place(call, &mut files, &mut suffixes);
    let scripts = call.values(&["-e"]);
    for script in scripts {
        read_script(call, script);
    }
    if let Some(&first) = files.first() {
        let option = call.given(SCRIPT_OPTIONS).next();
        match option {
            None => read_script(call, files.remove(0)),
            // BSD stops looking for options at the first operand.
            Some(given) if first.word < given.word => misread(call, first),
            Some(_) => {}
        }
        // From there on, it takes their values for files.
        let values =
            call.meaning.options.iter().filter_map(|given| given.value.filter(|value| value.word > given.word));
        files.extend(values.filter(|value| value.word > first.word));
    }
    call.assign(&files, &[Role::Read]);
    if call.has(&["-i"]) {
        call.assign(&files, &[Role::Write]);
    }
    for suffix in suffixes.into_iter().filter(|suffix| suffix.text() != Some("")) {
        // GNU puts the file's name in place of each `*`, and the backup of a link's target beside that target.
        match suffix.text().filter(|text| !text.contains(['*', '/']) && !call.has(&["--follow-symlinks"])) {
            Some(suffix) => back_up(call, &files, suffix),
            None => call.touch(Access::Write, suffix.obscured()),
        }
    }
    if let Some((suffix, first_word)) = bsd_backups {
        // The backups of found files lie among them, in a tree that counts as written already.
        files.retain(|file| file.word >= first_word && !matches!(file.certainty, Certainty::Names(_)));
        back_up(call, &files, suffix);
    }
}

fn back_up<'a>(call: &mut Call<'a>, files: &[ArgValue<'a>], suffix: &'a str) {
    for &file in files {
        call.add(ProgramEffect::Suffixed(Access::Write, file, suffix));
    }
}

/// BSD takes the word after a bare `-i` for the backup's suffix, where GNU takes it for an option, the script or a file.
///
/// If the command is plainly meant for BSD, the word moves from `operands` to `suffixes`. Otherwise this returns the
/// suffix that BSD would use, and the number of the first word that it could take for a file.
fn read_bare_in_place<'a>(
    call: &mut Call<'a>,
    operands: &mut Vec<ArgValue<'a>>,
    suffixes: &mut Vec<ArgValue<'a>>,
) -> Option<(&'a str, usize)> {
    let is_short = |given: &GivenOption<'_>| !call.words[given.word].start().starts_with("--");
    let bare = call.given(&["-i"]).filter(is_short).find(|given| given.value.is_none())?;
    let word = call.word(bare.word + 1)?;
    let suffix = word.text()?;
    let has_script = call.has(SCRIPT_OPTIONS);
    let is_first_operand = operands.first() == Some(&word);
    match (suffix, operands.as_slice()) {
        // Without a file to edit, only GNU can run it.
        ("", [_, _]) if is_first_operand && !has_script => None,
        ("", _) if is_first_operand => {
            operands.remove(0);
            // To GNU the empty word is the script, and BSD's script is one more file to rewrite.
            if let Some(&script) = operands.first().filter(|_| !has_script) {
                call.add(ProgramEffect::IfPresent(Access::Read, script));
                call.add(ProgramEffect::IfPresent(Access::Write, script));
            }
            None
        }
        // No script starts with a dot, but a file may.
        _ if is_first_operand && suffix.starts_with('.') => {
            suffixes.push(if has_script { word } else { operands.remove(0) });
            None
        }
        _ => {
            let mut later = call.words_from(word.word + 1);
            let script = later.find(|word| !word.start().starts_with('-'))?;
            // A word that is a script to GNU as well is read as one anyway.
            let is_gnu_script = call.given(&["-e"]).any(|given| given.value == Some(script))
                || (!has_script && operands.first() == Some(&script));
            if !is_gnu_script {
                misread(call, script);
            }
            // `sed -i s/a/b/ one two` stops at `one`, which is no script, or at the folder `twos`, which is missing.
            let may_run = !suffix.contains('/') || !deeds(script.text()?).contains(&Deed::Unclear);
            let has_script_before = call.given(SCRIPT_OPTIONS).any(|given| given.word < bare.word);
            may_run.then_some((suffix, if has_script_before { script.word } else { script.word + 1 }))
        }
    }
}

fn read_script<'a>(call: &mut Call<'a>, script: ArgValue<'a>) {
    for deed in script.text().map_or(vec![Deed::Unclear], deeds) {
        match deed {
            Deed::Execute | Deed::Unclear => call.apply(Role::Code, script),
            Deed::Read(_) | Deed::Write(_) => use_file(call, script, deed),
        }
    }
}

/// Reports the files that BSD would use, were it to take `word` for the script. It cannot run commands.
fn misread<'a>(call: &mut Call<'a>, word: ArgValue<'a>) {
    for deed in word.text().map(deeds).unwrap_or_default() {
        use_file(call, word, deed);
    }
}

fn use_file<'a>(call: &mut Call<'a>, script: ArgValue<'a>, deed: Deed<'a>) {
    match deed {
        Deed::Read("/dev/stdin") | Deed::Write("/dev/stdout" | "/dev/stderr") | Deed::Execute | Deed::Unclear => {}
        Deed::Read(name) => call.touch(Access::Read, script.piece(name)),
        Deed::Write(name) => call.touch(Access::Write, script.piece(name)),
    }
}

#[test]
fn examples() {
    crate::examples::check(&[
        ("sed -n 10,20p a", "read a"),
        ("sed -e s/a/b/ -e 'w out' a", "write out, read a"),
        ("sed -i s/a/b/ a", "read a, write a"),
        ("sed -i '' /x/d a", "read /x/d if present, write /x/d if present, read a, write a"),
        ("sed -i '' a", "read a, write a"),
        ("sed -i -e /x/d a", "read a, write a, write a-e"),
        ("sed -i -e /x/d $names", "read {}, write {}"),
        ("sed -i -E /x/d a", "read a, write a, write a-E"),
        ("sed -i s/a/b/ src/a src/b", "read src/a, read src/b, write src/a, write src/b"),
        ("sed -i 1d p a", "read p, read a, write p, write a, write a1d"),
        ("sed -i.a -i.b p a", "read a, write a, write a.a, write a.b"),
        ("sed -i '' -e /x/d a", "read a, write a"),
        ("sed -n -i '' p a", "read p if present, write p if present, read a, write a"),
        ("sed -i .bak p a", "read a, write a, write a.bak"),
        ("sed s/a/b/ a -Ei.bak", "read a, write a, write a.bak"),
        ("sed -i../* p a", "read a, write a, write …"),
        ("sed -i p w/x", "write /x, read w/x, write w/x"),
        ("sed wx -e p", "write x, read wx, read p"),
        ("sed '1e id' a", "run inline, read a; hazard 1e id; grant never"),
        ("sed s/a/… a", "run inline, read a; hazard s/a/…; grant never"),
        ("sed -f edits a", "read edits, run, read a; grant exact"),
    ]);
}
