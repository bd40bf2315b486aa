//! Programs that create, change and remove files.

use super::{DEBIAN, PROBES};
use crate::TreeFilter;
use crate::catalog::prelude::*;

pub(super) const PROGRAMS: &[Draft] = &[
    remover("rm grm")
        .options(&[switches(
            "-d --dir, -f --force, -I, -i, -r -R --recursive, -v --verbose, -x --one-file-system, --preserve-root",
        )])
        .refine(|call| {
            let recursion = call.given(&["-r"]).next();
            if let Some(given) = recursion {
                call.hazard(given.word, Danger::Deletes);
            }
            change(call, Access::Delete, &call.operands(), recursion.is_some());
        }),
    remover("rmdir").options(&[switches("-p --parents, -v --verbose, --ignore-fail-on-non-empty")]).refine(rmdir),
    remover("unlink").operands(&[Role::Delete]),
    remover("shred")
        .dangerous(Danger::Deletes)
        .options(&[switches("-f --force, -u, -v --verbose, -z --zero"), values(Role::Text, "-n --iterations")])
        .operands(&[Role::Write])
        .refine(|call| call.assign(&call.operands(), &[Role::Delete])),
    writer("mkdir")
        .options(&[switches("-p --parents, -v --verbose"), values(Role::Text, "-m --mode")])
        .operands(&[Role::CreateFolder]),
    writer("touch").options(&[
        switches("-a, -c --no-create, -f, -m"),
        values(Role::Text, "-d --date, -t"),
        values(Role::List, "-r --reference"),
    ]),
    writer("tee").options(&[switches("-a --append, -i --ignore-interrupts, -p")]),
    writer("truncate").never_widened().options(&[
        switches("-c --no-create"),
        values(Role::Text, "-s --size"),
        values(Role::List, "-r --reference"),
    ]),
    program("dd", DEBIAN).syntax(Syntax::Plain).probes(PROBES).never_widened().refine(dd),
    program("chmod", DEBIAN)
        .probes(PROBES)
        // The last three are modes.
        .options(&[ATTRIBUTES, switches("-r, -w, -x")])
        .refine(|call| {
            let operands = call.operands();
            let mut files = operands.as_slice();
            if !call.has(&["-r", "-w", "-x"])
                && let Some(&mode) = files.split_off_first()
            {
                check_mode(call, mode);
            }
            change(call, Access::Write, files, call.has(&["-R"]));
        }),
    owner_changer("chown"),
    owner_changer("chgrp"),
    // It picks a random name, so no grant on a path can cover the write.
    program("mktemp", DEBIAN)
        .probes(PROBES)
        .runs(CodeSource::Program)
        .options(&[
            switches("-d --directory, -q --quiet, -t, -u --dry-run"),
            attached(Role::Mention, "--tmpdir"),
            values(Role::Mention, "-p"),
            values(Role::Text, "--suffix"),
        ])
        .operands(&[Role::Mention])
        .refine(|call| {
            // Without `-t`, a template is a path like any other.
            let is_there = |name: &str| match name.strip_prefix("/tmp/") {
                Some(name) => !name.contains('/'),
                None => call.has(&["-t"]) && !name.contains('/'),
            };
            if !call.has(&["-p", "--tmpdir"]) && call.operands().iter().all(|name| name.text().is_some_and(is_there)) {
                call.does(Work::Temporary);
            }
        }),
    // The patch itself names the files that are changed.
    program("patch", "GNU patch 2.7")
        .probes(PROBES)
        .runs(CodeSource::Program)
        .never_widened()
        .options(&[
            switches(
                "-b --backup, -f --force, -l --ignore-whitespace, -N --forward, -R --reverse, -s --silent --quiet, \
                 -t --batch, -u --unified, --dry-run, --no-backup-if-mismatch, --verbose",
            ),
            values(Role::Text, "-F --fuzz, -p --strip"),
            values(Role::Folder, "-d --directory"),
            values(Role::Read, "-i --input"),
            values(Role::Write, "-o --output, -r --reject-file"),
        ])
        .operands(&[Role::Write, Role::Read])
        .refine(|call| {
            let files: Vec<_> = call.values(&["-i"]).into_iter().chain(call.operands().get(1).copied()).collect();
            call.apply_patches(&files, "-p", None);
        }),
];

const ATTRIBUTES: Options = switches("-c --changes, -f --silent --quiet, -R --recursive, -v --verbose");

const fn writer(name: &'static str) -> Draft {
    program(name, DEBIAN).syntax(Syntax::GnuOrBsd).probes(PROBES).operands(&[Role::Write])
}

const fn remover(names: &'static str) -> Draft {
    program(names, DEBIAN).classed(ProgramClass::Destructive).probes(PROBES).never_widened()
}

const fn owner_changer(name: &'static str) -> Draft {
    program(name, DEBIAN).probes(PROBES).runs(CodeSource::Program).never_widened().options(&[ATTRIBUTES]).refine(
        |call| {
            let files = super::take_pattern(call, &[]);
            change(call, Access::Write, &files, call.has(&["-R"]));
        },
    )
}

/// A mode that may set the user or group ID is more than a write.
pub(super) fn check_mode<'a>(call: &mut Call<'a>, mode: ArgValue<'a>) {
    let is_plain = |mode: &str| match u32::from_str_radix(mode, 8) {
        Ok(bits) => bits <= 0o777,
        Err(_) => mode.chars().all(|letter| "ugoa+-=rwxX,".contains(letter)),
    };
    if !mode.is_single() {
        call.doubt(UnknownPart::Value, mode);
    } else if !mode.text().is_some_and(is_plain) {
        call.run(CodeSource::Program);
        call.hazard(mode.word, Danger::Escalates);
    }
}

fn change<'a>(call: &mut Call<'a>, access: Access, paths: &[ArgValue<'a>], is_recursive: bool) {
    if is_recursive && !paths.is_empty() {
        call.add(ProgramEffect::Tree(
            access,
            Box::new(crate::TreeVisit { roots: paths.to_vec(), filter: TreeFilter::default() }),
        ));
    } else {
        for &path in paths {
            call.touch(access, path);
        }
    }
}

fn rmdir(call: &mut Call<'_>) {
    for folder in call.operands() {
        call.touch(Access::Delete, folder);
        let path = folder.start().trim_end_matches('/');
        match folder.text() {
            _ if !call.has(&["-p"]) => {}
            Some(_) if path.matches('/').count() < 64 => {
                let parents = path.rmatch_indices('/').map(|(at, _)| &path[..at]).filter(|parent| !parent.is_empty());
                parents.for_each(|parent| call.touch(Access::Delete, folder.piece(parent)));
            }
            _ => call.touch(Access::Delete, folder.obscured()),
        }
    }
}

fn dd(call: &mut Call<'_>) {
    for operand in call.operands() {
        match operand.split_once('=').filter(|_| operand.is_single()) {
            Some(("if", path)) => call.touch(Access::Read, path),
            Some(("of", path)) => call.touch(Access::Write, path),
            Some(("bs" | "conv" | "count" | "ibs" | "iflag" | "obs" | "oflag" | "seek" | "skip" | "status", _)) => {}
            _ => call.doubt(UnknownPart::Operand, operand),
        }
    }
}

#[test]
fn examples() {
    crate::examples::check(&[
        ("rm -f a b", "delete a, delete b"),
        ("rm -fR a", "delete tree a; hazard -fR"),
        ("rm -rf $names", "delete tree {}; hazard -rf"),
        ("rmdir -p a/b/", "delete a/b/, delete a"),
        ("mkdir -p a/b", "mkdir a/b"),
        ("touch a -r ../b", "write ../b, list ../b, write a"),
        ("tee -a a", "write a"),
        ("dd if=a of=b bs=1", "read a, write b"),
        ("chmod +x a", "write a"),
        ("chmod -x a b", "write a, write b"),
        ("chmod -R u+s a", "change, write tree a; hazard u+s; grant exact"),
        ("mktemp -d", "change; grant mktemp :*"),
        ("patch -p1 -i fix", "read fix, change, patch fix; grant exact"),
    ]);
}
