//! Programs that read documents and the attributes of files.

use super::{DEBIAN, PROBES};
use crate::catalog::prelude::*;

pub(super) const PROGRAMS: &[Draft] = &[
    poppler("pdfinfo").options(&[
        PAGES,
        PASSWORDS,
        switches("-box, -custom, -dests, -isodates, -js, -meta, -rawdates, -struct, -struct-text, -url"),
    ]),
    poppler("pdffonts").options(&[PAGES, PASSWORDS, switches("-subst")]),
    poppler("pdftotext")
        .options(&[
            PAGES,
            PASSWORDS,
            switches("-bbox, -bbox-layout, -cropbox, -htmlmeta, -layout, -nodiag, -nopgbrk, -q, -raw, -tsv"),
            values(Role::Text, "-colspacing, -enc, -eol, -fixed, -H, -r, -W, -x, -y"),
        ])
        .operands(&[])
        .refine(pdftotext),
    program("getfacl", "acl 2.3")
        .probes(PROBES)
        .options(&[switches("-a --access, -c --omit-header, -d --default, -n --numeric, -p --absolute-names")])
        .operands(&[Role::List])
        .refine(|call| {
            // After `-` it takes the names from its input.
            let dashes: Vec<_> = call.operands().into_iter().filter(|name| name.text() == Some("-")).collect();
            call.assign(&dashes, &[]);
        }),
    program("lsattr", DEBIAN).options(&[switches("-a, -d, -l")]).operands(&[Role::List]).refine(|call| {
        if !call.operands().iter().any(|name| name.is_single()) {
            call.touch(Access::List, ArgValue::HERE);
        }
    }),
    program("mountpoint", DEBIAN).probes(PROBES).options(&[switches("-q --quiet")]).operands(&[Role::List]),
    program("mdls", UNCOMPARED)
        .syntax(Syntax::WordsFirst)
        .options(&[switches("-raw"), values(Role::Text, "-name")])
        .operands(&[Role::Read]),
];

const PAGES: Options = values(Role::Text, "-f, -l");
const PASSWORDS: Options = values(Role::Secret, "-opw, -upw");

const fn poppler(name: &'static str) -> Draft {
    let described = program(name, "Poppler 22.12").syntax(Syntax::Words).probes("-v -h --help");
    described.operands(&[Role::Read]).refine(doubt_special_words)
}

/// Poppler takes `--layout` and `-f=1` for files, and a file with `://` for a URL.
fn doubt_special_words(call: &mut Call<'_>) {
    let is_special = |word: &ArgValue<'_>| {
        let text = word.start();
        text.starts_with("--") || (text.starts_with('-') && text.contains('=')) || text.contains("://")
    };
    if let Some(word) = call.words_from(1).find(is_special) {
        call.doubt(UnknownPart::Operand, word);
    }
}

fn pdftotext(call: &mut Call<'_>) {
    doubt_special_words(call);
    match *call.operands() {
        [input, output] if output.text() == Some("-") && input.is_single() => call.apply(Role::Read, input),
        // The output goes beside the input, under a name of the program's making.
        [input] => {
            call.apply(Role::Read, input);
            call.run(CodeSource::Program);
        }
        ref operands => call.assign(operands, &[Role::Read, Role::Write]),
    }
}

#[test]
fn examples() {
    crate::examples::check(&[
        ("pdfinfo -f 2 a.pdf", "read a.pdf"),
        ("pdftotext -layout a.pdf -", "read a.pdf"),
        ("pdftotext a.pdf b", "read a.pdf, write b"),
        ("pdftotext a.pdf", "read a.pdf, change; grant pdftotext :*"),
        ("getfacl -", "list -, unknown -; grant exact"),
        ("lsattr", "list ."),
    ]);
}
