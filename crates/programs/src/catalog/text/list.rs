//! Programs that show names and metadata.

use super::{DEBIAN, PROBES, depth, links_if};
use crate::catalog::prelude::*;
use crate::{NamesStart, PrintedNames, Separator, TreeFilter, TreeVisit};

pub(super) const PROGRAMS: &[Draft] = &[
    program("ls gls", "GNU coreutils 9.1, macOS's synopsis")
        .syntax(Syntax::GnuOrBsd)
        .probes(PROBES)
        .options(&[
            // `-I`, `-T` and `-w` take a value on GNU only; `ls` makes up for that.
            switches(
                "-1, -@, -A --almost-all, -a --all, -B --ignore-backups, -b --escape, -C, -c, -d --directory, -e, \
                 -F, -f, -G, -g, -H --dereference-command-line, -h --human-readable, -I, -i --inode, \
                 -k --kibibytes, -L --dereference, -l, -m, -N --literal, -n --numeric-uid-gid, -O, -o, -P, -p, \
                 -Q --quote-name, -q --hide-control-chars, -R --recursive, -r --reverse, -S, -s --size, -T, -t, -U, \
                 -u, -v, -w, -X, -x, -Z --context, --author, --dereference-command-line-symlink-to-dir, --dired, \
                 --file-type, --full-time, --group-directories-first, --no-group, --show-control-chars, --si, \
                 --zero",
            ),
            attached(Role::Text, "--color, --classify, --hyperlink"),
            values(
                Role::Text,
                "--block-size, --format, --hide, --ignore, --indicator-style, --quoting-style, --sort, --tabsize, \
                 --time, --time-style, --width",
            ),
        ])
        .operands(&[Role::List])
        .refine(ls),
    program("eza exa lsd", "the exa of Debian 12")
        .probes(PROBES)
        .options(&[
            switches(
                "-1 --oneline, -A --almost-all, -a --all, -D --only-dirs, -d, -F, -f --only-files, -G --grid, \
                 -g --group, -h --header, -i --inode, -l --long, -R --recurse --recursive, -r --reverse, -T --tree, \
                 --git-ignore, --group-directories-first, --no-permissions, --no-time, --no-user",
            ),
            attached(Role::Text, "--color --colour, --icons"),
            values(Role::Text, "-I --ignore-glob, --level --depth, --sort, --time-style"),
            attached(Role::Text, "-L, -s"),
        ])
        .refine(|call| {
            // `-L` and `-s` take a value in one program only, so what looks like a path may be none.
            let mut roots = call.operands();
            roots.extend(call.has(&["-L", "-s"]).then_some(ArgValue::HERE));
            call.visit(Access::List, &roots, TreeFilter::default());
        }),
    program("tree", "tree 2.1")
        .probes(PROBES)
        .options(&[
            switches(
                "-A, -a, -C, -c, -D, -d, -F, -f, -g, -h, -i, -J, -l, -N, -n, -p, -Q, -q, -r, -S, -s, -t, -U, -u, \
                 -v, -X, -x, --device, --dirsfirst, --du, --filesfirst, --gitignore, --ignore-case, --inodes, \
                 --matchdirs, --metafirst, --nolinks, --noreport, --prune, --si",
            ),
            values(Role::Text, "-I, -L, -P, --charset, --filelimit, --sort, --timefmt"),
            values(Role::Write, "-o"),
        ])
        .refine(tree),
    program("du gdu", "GNU coreutils 9.1, FreeBSD's options")
        .syntax(Syntax::GnuOrBsd)
        .probes(PROBES)
        .options(&[
            switches(
                "-0 --null, -A --apparent-size, -a --all, -b --bytes, -c --total, -D --dereference-args, -g, -H, \
                 -h --human-readable, -k, -L --dereference, -l --count-links, -m, -P --no-dereference, \
                 -S --separate-dirs, -s --summarize, -x --one-file-system, --inodes, --si",
            ),
            attached(Role::Text, "--time"),
            values(Role::Text, "-B --block-size, -d --max-depth, -I, -t --threshold, --exclude, --time-style"),
            values(Role::Read, "-X --exclude-from"),
        ])
        .refine(|call| {
            let filter = TreeFilter { links: links_if(call.has(&["-L"])), ..TreeFilter::default() };
            call.visit(Access::List, &call.operands(), filter);
        }),
    program("df", DEBIAN)
        .probes(PROBES)
        .options(&[
            switches(
                "-a --all, -g, -H --si, -h --human-readable, -i --inodes, -k, -l --local, -m, -P --portability, \
                 -T --print-type, -v, --no-sync, --sync, --total",
            ),
            attached(Role::Text, "-t, --output"),
            values(Role::Text, "-B --block-size, -x --exclude-type, --type"),
        ])
        .operands(&[Role::List]),
    program("stat gstat", "GNU coreutils 9.1, macOS's synopsis")
        .probes(PROBES)
        .options(&[
            switches("-F, -L --dereference, -l, -n, -q, -r, -s, -x, --file-system, --terse"),
            // On GNU these two are switches, and the format after them would be a path.
            attached(Role::Text, "-f, -t"),
            values(Role::Text, "-c --format, --cached, --printf"),
        ])
        .operands(&[Role::List]),
    program("realpath grealpath", DEBIAN)
        .probes(PROBES)
        .options(&[
            switches(
                "-e --canonicalize-existing, -L --logical, -m --canonicalize-missing, -P --physical, -q --quiet, \
                 -s --strip --no-symlinks, -z --zero",
            ),
            values(Role::List, "--relative-base, --relative-to"),
        ])
        .operands(&[Role::List]),
    program("readlink greadlink", DEBIAN)
        .probes(PROBES)
        .options(&[switches(
            "-e --canonicalize-existing, -f --canonicalize, -m --canonicalize-missing, -n --no-newline, -q --quiet, \
             -s --silent, -v --verbose, -z --zero",
        )])
        .operands(&[Role::List]),
];

fn ls(call: &mut Call<'_>) {
    // If GNU takes `--` or a long option for the value, the next word is not what we took it for.
    let taken = call
        .given(&["-I", "-T", "-w"])
        .find_map(|given| call.word(given.word + 1).filter(|word| word.start().starts_with("--")));
    if let Some(word) = taken {
        call.doubt(UnknownPart::Option, word);
    }
    let operands = call.operands();
    let may_lack_operands = call.has(&["-I", "-T", "-w"]) || !operands.iter().any(|operand| operand.is_single());
    if call.has(&["-R"]) {
        let roots: Vec<_> = operands.into_iter().chain(may_lack_operands.then_some(ArgValue::HERE)).collect();
        call.visit(Access::List, &roots, TreeFilter { links: links_if(call.has(&["-L"])), ..TreeFilter::default() });
    } else if may_lack_operands {
        call.touch(Access::List, ArgValue::HERE);
    }
    print_listed_names(call);
}

fn print_listed_names(call: &mut Call<'_>) {
    const EXACT: [&str; 8] = ["-1", "-A", "-c", "-d", "-r", "-S", "-t", "-u"];
    /// These add `..`, mark the names, or mean something else on BSD.
    const INEXACT: [&str; 12] =
        ["-a", "-F", "-f", "-H", "-h", "-L", "-p", "-U", "-v", "-X", "--color", "--group-directories-first"];
    let operands = &call.meaning.operands;
    // BSD takes an option after an operand for one more operand.
    let is_late = |given: &crate::GivenOption<'_>| operands.first().is_some_and(|first| first.word < given.word);
    let options = &call.meaning.options;
    if !options.iter().all(|given| EXACT.contains(&given.name) || INEXACT.contains(&given.name)) {
        return;
    }
    let plain =
        TreeFilter { hands_on_others: call.has(&INEXACT) || options.iter().any(is_late), ..TreeFilter::default() };
    let (start, filter) = if call.has(&["-d"]) {
        (NamesStart::Here, TreeFilter { max_depth: Some(0), spells_root: true, ..plain })
    } else {
        (NamesStart::Root, TreeFilter { max_depth: Some(1), skips_hidden: !call.has(&["-A", "-a", "-f"]), ..plain })
    };
    let tree = TreeVisit { roots: or_here(operands).collect(), filter };
    call.prints(KnownOutput::Names(Box::new(PrintedNames { tree, separator: Separator::Line, start })));
}

fn tree(call: &mut Call<'_>) {
    // In a cluster, `tree` takes each value from the next word and reads on: `-Lo 1 out` writes a file.
    let is_clustered = |given: &crate::GivenOption<'_>| {
        given.value.is_some_and(|value| value.word == given.word && !value.start().bytes().all(|b| b.is_ascii_digit()))
    };
    let clustered = call.given(&["-I", "-L", "-P", "-o"]).find(is_clustered);
    if let Some(word) = clustered.and_then(|given| call.word(given.word)) {
        call.doubt(UnknownPart::Option, word);
    }
    let filter = TreeFilter {
        skips_hidden: !call.has(&["-a"]),
        links: links_if(call.has(&["-l"])),
        max_depth: depth(call, "-L").filter(|_| !call.has(&["--du"])),
        ..TreeFilter::default()
    };
    call.visit(Access::List, &call.operands(), filter);
}

#[test]
fn examples() {
    crate::examples::check(&[
        ("ls -la", "list ."),
        ("ls -la .env src", "list .env, list src"),
        ("ls -t src", "list src; prints entries of src (unhidden depth 1)"),
        ("ls -d a b", "list a, list b; prints Line names a b (depth 0)"),
        ("ls -a", "list .; prints entries of . (depth 1)"),
        ("ls src -d", "list src; prints Line names src (depth 0)"),
        ("ls -I src", "list src, list ."),
        ("ls -I --hide a", "unknown --hide, list ., mention a; grant exact"),
        ("ls -RL src", "list src, list tree src (follow)"),
        ("tree -L 2 -I target src", "list tree src (unhidden depth 2)"),
        ("tree -o out", "write out, list tree . (unhidden)"),
        ("tree -Io x out", "unknown -Io, list tree x out (unhidden), mention x, mention out; grant exact"),
        ("du -sh", "list tree ."),
        ("stat -f %z a", "list %z, list a"),
        ("realpath --relative-to=.. a", "list .., list a"),
    ]);
}
