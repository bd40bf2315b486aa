//! Programs that compare or count whole folders.

use super::{PROBES, links_if, reader};
use crate::catalog::prelude::*;
use crate::{EntryKinds, NameRule, Selection, SkipOptions, TreeFilter};

pub(super) const PROGRAMS: &[Draft] = &[
    program("diff", "GNU diffutils 3.8, FreeBSD's options")
        .probes("--version --help -v")
        .options(&[
            switches(
                "-NUM, -a --text, -B --ignore-blank-lines, -b --ignore-space-change, -c, -d --minimal, \
                 -E --ignore-tab-expansion, -e --ed, -i --ignore-case, -N --new-file, -n --rcs, \
                 -p --show-c-function, -q --brief, -r --recursive, -s --report-identical-files, -T --initial-tab, \
                 -t --expand-tabs, -u, -w --ignore-all-space, -y --side-by-side, -Z --ignore-trailing-space, \
                 --left-column, --no-dereference, --no-ignore-file-name-case, --normal, --speed-large-files, \
                 --strip-trailing-cr, --suppress-blank-empty, --suppress-common-lines, --unidirectional-new-file",
            ),
            attached(Role::Text, "--color, --context, --unified"),
            values(
                Role::Text,
                "-C, -D --ifdef, -F --show-function-line, -I --ignore-matching-lines, -L --label, \
                 -S --starting-file, -U, -W --width, -x --exclude, --changed-group-format, --horizon-lines, \
                 --line-format, --new-group-format, --new-line-format, --old-group-format, --old-line-format, \
                 --palette, --tabsize, --unchanged-group-format, --unchanged-line-format",
            ),
            values(Role::Read, "-X --exclude-from, --from-file, --to-file"),
        ])
        .refine(diff),
    reader("cmp").options(&[
        switches("-b --print-bytes, -l --verbose, -s --quiet --silent"),
        values(Role::Text, "-i --ignore-initial, -n --bytes"),
    ]),
    program("tokei", UNCOMPARED)
        .probes(PROBES)
        .options(&[
            switches("-C --compact, -f --files, --hidden, --no-ignore"),
            values(Role::Text, "-e --exclude, -o --output, -s --sort, -t --type --types"),
        ])
        .refine(|call| {
            // `--exclude` takes several values, so the operands may not be paths.
            let mut roots = call.operands();
            roots.extend(call.has(&["-e"]).then_some(ArgValue::HERE));
            call.visit(
                Access::Read,
                &roots,
                TreeFilter { skips_hidden: !call.has(&["--hidden"]), ..TreeFilter::default() },
            );
        }),
    program("cloc", "cloc 1.96")
        .syntax(Syntax::Words)
        .probes(PROBES)
        .options(&[
            switches("--by-file, --csv, --json, --md, --quiet, --yaml"),
            values(Role::Text, "--exclude-dir, --exclude-ext, --exclude-lang, --include-ext, --include-lang"),
        ])
        .refine(|call| {
            // It hands the names of archives to a shell, and asks git about a name that is no file.
            call.run(CodeSource::Program);
            call.visit(Access::Read, &call.operands(), TreeFilter::default());
        }),
];

/// Even without `-r`, the files directly inside a folder are compared.
fn diff(call: &mut Call<'_>) {
    let mut roots = call.operands();
    roots.extend(call.given(&["--from-file", "--to-file"]).filter_map(|given| given.value));
    roots.retain(|root| root.text() != Some("-"));
    let excluded = call.given(&["-x"]).filter_map(|given| given.value?.text());
    let filter = TreeFilter {
        rules: excluded.map(|glob| NameRule::named(Selection::Leave, EntryKinds::All, glob)).collect(),
        links: links_if(!call.has(&["--no-dereference"])),
        max_depth: (!call.has(&["-r"])).then_some(1),
        avoid: Some(SkipOptions { file: &["--exclude={}"], folder: &["--exclude={}"], instead: None }),
        ..TreeFilter::default()
    };
    if !roots.is_empty() {
        call.visit(Access::Read, &roots, filter);
    }
}

#[test]
fn examples() {
    crate::examples::check(&[
        ("diff -u a -", "read tree a (follow depth 1)"),
        ("diff -rq a b --exclude=.env", "read tree a b (-.env follow)"),
        ("diff --from-file=.env a", "read .env, read tree a .env (follow depth 1)"),
        ("cmp -s a b", "read a, read b"),
        ("tokei", "read tree . (unhidden)"),
    ]);
}
