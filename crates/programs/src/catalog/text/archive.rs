//! Programs that compress and pack files.

use super::{DEBIAN, PROBES, links_if, reader};
use crate::catalog::prelude::*;
use crate::{EntryKinds, GivenOption, MatchedPart, NameRule, Selection, TreeFilter, TreeVisit};

pub(super) const PROGRAMS: &[Draft] = &[
    reader("zcat gzcat bzcat xzcat zstdcat")
        .options(&[switches("-f --force, -q --quiet")])
        .refine(|call| read_compressed(call, &call.operands())),
    compressor("gzip"),
    compressor("gunzip"),
    compressor("bzip2"),
    compressor("bunzip2"),
    compressor("xz"),
    compressor("unxz"),
    compressor("zstd"),
    compressor("unzstd"),
    program("tar gtar bsdtar", "GNU tar 1.34")
        .probes(PROBES)
        .never_widened()
        .options(&[
            switches(
                "-a --auto-compress, -c --create, -h --dereference, -J --xz, -j --bzip2, -O --to-stdout, -p, \
                 -t --list, -v --verbose, -x --extract, -z --gzip, --no-same-owner, --wildcards, --zstd",
            ),
            switches(
                "--exclude-backups, --exclude-caches, --exclude-vcs, --exclude-vcs-ignores, --ignore-failed-read, \
                 --no-xattrs, --numeric-owner, --one-file-system",
            ),
            values(Role::Text, "-C --directory, -f --file, --exclude, --strip-components"),
            values(
                Role::Code,
                "-F --info-script --new-volume-script, -I --use-compress-program, --checkpoint-action, --rmt-command, \
                 --rsh-command, --to-command",
            ),
            values(Role::Read, "-T --files-from").dangerous(Danger::Obscures),
            switches("-P --absolute-names").dangerous(Danger::Escalates),
            switches("--recursive-unlink, --remove-files").dangerous(Danger::Deletes),
        ])
        .refine(tar),
    program("zip", "Info-ZIP 3.0")
        .runs(CodeSource::Program)
        .never_widened()
        .options(&[
            switches("-NUM, -j --junk-paths, -q --quiet, -r --recurse-paths, -u --update, -v --verbose, -X, -y"),
            switches("-x --exclude"),
            values(Role::Secret, "-P --password"),
            switches("-m --move").dangerous(Danger::Deletes),
            switches("-@ --names-stdin").dangerous(Danger::Obscures),
            switches("-T --test, --unzip-command").dangerous(Danger::RunsAnything),
        ])
        .refine(zip),
    program("unzip", "Info-ZIP 6.0")
        .syntax(Syntax::Posix)
        .never_widened()
        .options(&[switches("-j, -l, -n, -o, -p, -q, -t, -v"), values(Role::Text, "-d"), values(Role::Secret, "-P")])
        .refine(unzip),
    archiver("7z 7za 7zr 7zz").refine(|call| {
        if call
            .operands()
            .first()
            .is_some_and(|verb| verb.start().eq_ignore_ascii_case("x") || verb.start().eq_ignore_ascii_case("e"))
        {
            let folders = call.words_from(1).filter_map(|word| word.strip_prefix("-o"));
            // A star stands for the archive's name.
            let folders: Vec<_> = folders.map(|it| if it.start().contains('*') { it.obscured() } else { it }).collect();
            unpack(call, &folders);
        }
    }),
    archiver("unrar rar").refine(|call| {
        if let [verb, ref rest @ ..] = *call.operands()
            && verb.is_one_of("x e")
        {
            unpack(call, rest.last().filter(|last| last.start().ends_with('/')).copied().as_slice());
        }
    }),
    archiver("jar").refine(|call| {
        let extracts = |mode: &str| mode == "--extract" || (!mode.starts_with("--") && mode.contains('x'));
        if call.operands().first().is_some_and(|mode| extracts(mode.start())) {
            unpack(call, &[]);
        }
    }),
    // The names in the archive, or those on standard input, may be absolute.
    archiver("cpio pax").refine(|call| unpack(call, &[ArgValue::HERE.obscured()])),
    program("zipinfo", "Info-ZIP 6.0")
        .syntax(Syntax::Posix)
        .options(&[switches("-1, -2, -h, -l, -m, -s, -t, -v")])
        .refine(|call| call.operands().into_iter().take(1).for_each(|archive| read_zip(call, archive))),
];

/// A program of which we know only where it unpacks.
const fn archiver(names: &'static str) -> Draft {
    program(names, UNCOMPARED)
        .syntax(Syntax::Plain)
        .runs(CodeSource::Program)
        .never_widened()
        .operands(&[Role::Mention])
}

const fn compressor(name: &'static str) -> Draft {
    const OPTIONS: &[Options] = &[switches(
        "-NUM, -c --stdout, -d --decompress, -f --force, -k --keep, -l --list, -q --quiet, -t --test, -v --verbose",
    )];
    program(name, DEBIAN).probes(PROBES).options(OPTIONS).operands(&[Role::Read]).refine(|call| {
        read_compressed(call, &call.operands());
        // A later `-d` cancels `-l` and `-t`.
        let only_looks = call.has(&["-c"]) || (call.has(&["-l", "-t"]) && !call.has(&["-d"]));
        for file in call.operands().into_iter().filter(|file| !only_looks && file.text() != Some("-")) {
            call.touch(Access::Write, file.obscured());
            if !call.has(&["-k"]) {
                call.touch(Access::Delete, file);
            }
        }
    })
}

/// Where there is no such file, a decompressor tries the name with its own suffixes.
pub(super) fn read_compressed<'a>(call: &mut Call<'a>, files: &[ArgValue<'a>]) {
    let suffixes: &[_] = match call.words[0].start().rsplit('/').next() {
        Some("bzgrep") => &[".bz2"],
        Some("gzip") if !call.has(&["-d", "-l", "-t"]) => &[],
        Some("gzip" | "gunzip" | "gzcat" | "zcat" | "zegrep" | "zfgrep" | "zgrep") => &[".gz", ".z", "-z", ".Z"],
        _ => &[],
    };
    for &file in files {
        read_with_suffixes(call, file, suffixes);
    }
}

fn read_with_suffixes<'a>(call: &mut Call<'a>, file: ArgValue<'a>, suffixes: &[&'static str]) {
    if file.text().is_some_and(|name| name != "-" && !suffixes.iter().any(|suffix| name.ends_with(suffix))) {
        call.meaning.effects.extend(suffixes.iter().map(|suffix| ProgramEffect::Suffixed(Access::Read, file, suffix)));
    }
}

fn tar(call: &mut Call<'_>) {
    read_bundle(call);
    let members = call.operands();
    let creates = call.has(&["-c"]);
    let archives = call.values(&["-f"]);
    for archive in archives.into_iter().filter(|archive| archive.text() != Some("-")) {
        // GNU reaches `host:path` through a remote shell.
        if archive.text().is_none_or(|path| path.contains(':')) {
            call.add(ProgramEffect::Network);
        }
        call.touch(if creates { Access::Write } else { Access::Read }, archive);
    }
    if creates {
        read_members(call, &members);
    } else if call.has(&["-x"]) && !call.has(&["-O"]) {
        let mut folders = call.values(&["-C"]);
        // Each further `-C` starts from the one before it, and the members before the first stay here.
        folders.iter_mut().skip(1).for_each(|folder| *folder = folder.obscured());
        if members.first().zip(folders.first()).is_some_and(|(member, folder)| member.word < folder.word) {
            folders.push(ArgValue::HERE);
        }
        unpack(call, &folders);
    }
}

fn read_members<'a>(call: &mut Call<'a>, members: &[ArgValue<'a>]) {
    /// More changes of folder than this are not followed, which keeps the work linear.
    const MAX_FOLDERS: usize = 16;
    let mut folders = call.values(&["-C"]);
    // BSD copies the entries of `@archive`.
    let copied = members.iter().find(|member| member.start().starts_with('@'));
    if let Some(&word) = copied.or(folders.get(MAX_FOLDERS)) {
        call.doubt(UnknownPart::Operand, word);
    }
    folders.truncate(MAX_FOLDERS);
    let filter = TreeFilter {
        rules: tar_exclusions(call, members),
        links: links_if(call.has(&["-h"])),
        ..TreeFilter::default()
    };
    // Each `-C` moves the members after it, and starts from the one before it.
    let moves = |member: &ArgValue<'_>| folders.partition_point(|folder| folder.word < member.word);
    let groups = members.chunk_by(|one, next| moves(one) == moves(next)).map(|group| (moves(&group[0]), group));
    for (count, group) in groups.chain(members.is_empty().then_some((folders.len(), members))) {
        if count == 0 {
            call.visit(Access::Read, group, filter.clone());
        } else {
            let tree = TreeVisit { roots: or_here(group).collect(), filter: filter.clone() };
            call.add(ProgramEffect::TreeFrom(folders[..count].to_vec(), Box::new(tree)));
        }
    }
}

/// GNU applies an exclusion only to the members after it, and an option that we do not know may anchor it.
fn tar_exclusions<'a>(call: &Call<'a>, members: &[ArgValue<'a>]) -> Vec<NameRule<'a>> {
    let holds = |given: &GivenOption<'_>| !call.is_doubtful && members.iter().all(|member| given.word < member.word);
    let patterns = call.given(&["--exclude"]).filter(holds).filter_map(|given| given.value?.text());
    let rule = |pattern: &'a str| NameRule {
        part: if pattern.contains('/') { MatchedPart::Path } else { MatchedPart::Name },
        ..NameRule::named(Selection::Leave, EntryKinds::All, pattern)
    };
    let repositories = call.given(&["--exclude-vcs"]).filter(holds).take(1).flat_map(|_| [".git", ".hg", ".svn"]);
    patterns.filter(|pattern| !pattern.contains(['[', '\\'])).chain(repositories).map(rule).collect()
}

/// Turns a first word without a dash, such as `czf`, into the options that it stands for.
fn read_bundle(call: &mut Call<'_>) {
    const LETTERS: [&str; 12] = ["-a", "-c", "-f", "-h", "-J", "-j", "-O", "-p", "-t", "-v", "-x", "-z"];
    let Some(bundle) = call.meaning.operands.first().copied().filter(|first| first.word == 1) else { return };
    call.meaning.operands.remove(0);
    let mut is_clear = bundle.text().is_some();
    for letter in bundle.start().chars() {
        let Some(name) = LETTERS.into_iter().find(|name| name.ends_with(letter)) else {
            is_clear = false;
            continue;
        };
        let has_value =
            name == "-f" && call.meaning.operands.first().is_some_and(|next| next.word == 2 && next.is_single());
        is_clear &= has_value || name != "-f";
        let value = has_value.then(|| call.meaning.operands.remove(0));
        call.meaning.options.push(GivenOption { name, value, word: 1, is_global: false, is_guess: false });
    }
    if !is_clear {
        call.obscure(UnknownPart::Option, bundle);
    }
}

fn zip(call: &mut Call<'_>) {
    let operands = call.operands();
    let Some((&archive, rest)) = operands.split_first() else { return };
    let (mut files, mut patterns) = (Vec::new(), Vec::new());
    // The words after `-x` are its patterns, up to the next option or a lone `@`.
    let mut list_goes_on_at = None;
    for &word in rest {
        let is_listed = list_goes_on_at == Some(word.word) || call.given(&["-x"]).any(|it| it.word + 1 == word.word);
        let pattern = word.text().filter(|text| is_listed && !text.starts_with('@'));
        list_goes_on_at = pattern.map(|_| word.word + 1);
        match pattern {
            Some(pattern) => patterns.push(pattern),
            None => files.push(word),
        }
    }
    if call.given(&["-x"]).any(|given| given.word < archive.word) {
        call.obscure(UnknownPart::Operand, archive);
    }
    call.touch(Access::Write, archive);
    let is_tidy = |file: &ArgValue<'_>| {
        !file.start().contains("/./") && !file.start().contains("//") && !file.start().ends_with("/.")
    };
    let is_followed = !call.is_doubtful && !call.has(&["-j"]) && files.iter().all(is_tidy);
    patterns.retain(|pattern| is_followed && !pattern.contains(['[', '\\']));
    let rules = patterns.into_iter().flat_map(zip_exclusion).collect();
    call.visit(
        Access::Read,
        &files,
        TreeFilter { rules, links: links_if(!call.has(&["-y"])), ..TreeFilter::default() },
    );
}

/// A pattern is tried on the whole path, without a leading `./`. It keeps zip out of a folder only if it matches all in it.
fn zip_exclusion(pattern: &str) -> Vec<NameRule<'static>> {
    let pattern = pattern.strip_prefix("./").unwrap_or(pattern);
    let folder = pattern.strip_suffix("/*").map(|folder| (folder, EntryKinds::Folders));
    let spellings = [(pattern, EntryKinds::Files)].into_iter().chain(folder).flat_map(|(glob, kinds)| {
        // A wildcard at the start must not match the `./`, which zip does not see. Only `*name` cannot gain by that.
        let is_plain = glob.strip_prefix('*').is_some_and(|name| !name.contains(['*', '?', '/']));
        let bare = (is_plain || !glob.starts_with(['*', '?', '.', '/'])).then(|| glob.to_owned());
        bare.into_iter().chain([format!("./{glob}")]).map(move |glob| (glob, kinds))
    });
    let rule = |(glob, kinds)| NameRule { part: MatchedPart::Path, ..NameRule::named(Selection::Leave, kinds, glob) };
    spellings.map(rule).collect()
}

fn unzip(call: &mut Call<'_>) {
    let operands = call.operands();
    let Some((&archive, members)) = operands.split_first() else { return };
    read_zip(call, archive);
    // Here `--` does not end the options: it negates the next one.
    if !call.has(&["-l", "-p", "-t", "-v"]) {
        let after_d = members.windows(2).filter(|pair| pair[0].text() == Some("-d")).map(|pair| pair[1]);
        let attached = members.iter().filter_map(|word| word.strip_prefix("-d")).filter(|path| path.text() != Some(""));
        let folders: Vec<_> = call.value(&["-d"]).into_iter().chain(after_d).chain(attached).collect();
        unpack(call, &folders);
    } else if call.operands_before_dashes.is_some() {
        call.doubt(UnknownPart::Option, archive);
    }
}

/// Info-ZIP expands wildcards in the archive's name itself, and tries it with a suffix.
fn read_zip<'a>(call: &mut Call<'a>, archive: ArgValue<'a>) {
    call.touch(Access::Read, if archive.start().contains(['*', '?', '[']) { archive.obscured() } else { archive });
    read_with_suffixes(call, archive, &[".zip", ".ZIP"]);
}

/// The archive chooses the names that are written, so this is more than a write that a path grant could cover.
fn unpack<'a>(call: &mut Call<'a>, folders: &[ArgValue<'a>]) {
    call.run(CodeSource::Program);
    call.fill(folders);
}

#[test]
fn examples() {
    crate::examples::check(&[
        ("gzip -dc a.gz", "read a.gz"),
        ("zcat a", "read a, read a.gz, read a.z, read a-z, read a.Z"),
        ("unzip -p a", "read a, read a.zip, read a.ZIP"),
        ("gzip a", "read a, write …, delete a"),
        ("tar -tzf a.tgz", "read a.tgz"),
        ("tar tf a.tar member", "read a.tar"),
        ("tar czf a.tgz src", "write a.tgz, read tree src"),
        ("tar -czf a.tgz --exclude=.env src --exclude=late", "write a.tgz, read tree src (-.env)"),
        ("zip -r a.zip . -x .env -q b", "change, write a.zip, read tree . b (-./.env follow); grant exact"),
        ("tar cf a.tar b -C c d -C e f", "write a.tar, read tree b, in c read tree d, in c e read tree f"),
        ("tar xf a.tar -C out", "read a.tar, change, place out; grant exact"),
        ("tar tf host:a", "network, read host:a; grant exact"),
        ("tar tIf x a", "unknown tIf, read x, mention tIf, mention x, mention a; hazard tIf; grant exact"),
        ("unzip -l a.zip", "read a.zip"),
        ("unzip -q a.zip -d out", "read a.zip, change, place out; grant exact"),
        ("zip -r a.zip src", "change, write a.zip, read tree src (follow); grant exact"),
    ]);
}
