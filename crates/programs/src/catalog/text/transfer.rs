//! Programs that copy, move and link files.

use super::{DEBIAN, PROBES, links_if};
use crate::catalog::prelude::*;
use crate::{Destination, EntryKinds, FollowedLinks, MatchedPart, NameRule, Selection, Transfer, TreeFilter};

pub(super) const PROGRAMS: &[Draft] = &[
    program("cp gcp", DEBIAN)
        .probes(PROBES)
        .options(&[
            COMMON,
            TARGET,
            switches(
                "-a --archive, -c, -d, -H, -L --dereference, -n --no-clobber, -P --no-dereference, -p, \
                 -r -R --recursive, -X, -x --one-file-system",
            ),
            attached(Role::Text, "--preserve, --reflink"),
            switches("-u --update"),
            values(Role::Text, "--no-preserve, --sparse"),
        ])
        .refine(cp),
    program("mv gmv", DEBIAN)
        .probes(PROBES)
        .options(&[COMMON, TARGET, switches("-n --no-clobber, -u --update")])
        .refine(|call| transfer(call, Transfer::Move)),
    program("ln gln", DEBIAN)
        .probes(PROBES)
        .options(&[COMMON, TARGET, switches("-n -h --no-dereference, -s --symbolic")])
        .refine(|call| {
            let how = if call.has(&["-s"]) { Transfer::SymbolicLink } else { Transfer::HardLink };
            match *call.operands() {
                [from] if from.is_single() && !call.has(&["-t"]) => {
                    call.add(ProgramEffect::Transfer { how, from, to: Destination::Folder(ArgValue::HERE) });
                }
                // The link may replace a link to a folder, rather than go into that folder.
                [from, to] if call.has(&["-n"]) && !call.has(&["-t", "-T"]) => {
                    call.add(ProgramEffect::Transfer { how, from, to: Destination::Path(to) });
                    transfer(call, how);
                }
                _ => transfer(call, how),
            }
        }),
    program("install ginstall", DEBIAN)
        .probes(PROBES)
        .options(&[
            TARGET,
            switches("-C --compare, -c, -d --directory, -p --preserve-timestamps, -v --verbose"),
            // On BSD this takes a value.
            switches("-D").runs(CodeSource::Program),
            values(Role::Text, "-m --mode"),
            values(Role::Text, "-g --group, -o --owner").dangerous(Danger::Escalates),
            values(Role::Code, "--strip-program"),
        ])
        .refine(|call| {
            if let Some(mode) = call.value(&["-m"]) {
                super::write::check_mode(call, mode);
            }
            if call.has(&["-d"]) {
                call.assign(&call.operands(), &[Role::CreateFolder]);
            } else {
                transfer(call, Transfer::Copy);
            }
        }),
    program("rsync", "rsync 3.5")
        .probes(PROBES)
        .runs(CodeSource::Program)
        .never_widened()
        .options(&[
            switches(
                "-a --archive, -c --checksum, -h --human-readable, -i --itemize-changes, -l --links, -n --dry-run, -P, \
                 -p --perms, -q --quiet, -r --recursive, -t --times, -u --update, -v --verbose, -z --compress, \
                 --progress, --stats",
            ),
            values(Role::Text, "--exclude, --include"),
            values(Role::Read, "--exclude-from, --include-from"),
            values(Role::Code, "-e --rsh, --rsync-path"),
            values(Role::Text, "--files-from, -M --remote-option").dangerous(Danger::Obscures),
            switches("-k --copy-dirlinks, -L --copy-links, --copy-unsafe-links, --daemon").dangerous(Danger::Escalates),
            switches(
                "--del, --delete, --delete-after, --delete-before, --delete-delay, --delete-during, --delete-excluded, \
                 --delete-missing-args, --remove-source-files",
            )
            .dangerous(Danger::Deletes),
        ])
        .refine(rsync),
];

const COMMON: Options = switches("-f --force, -i --interactive, -T --no-target-directory, -v --verbose");
const TARGET: Options = values(Role::Text, "-t --target-directory");

fn cp(call: &mut Call<'_>) {
    if !call.has(&["-a", "-r"]) {
        // With these, a link is copied as a link.
        let keeps_links = call.has(&["-d", "-P"]);
        return transfer(call, if keeps_links { Transfer::CopyTree(FollowedLinks::Follow) } else { Transfer::Copy });
    }
    // On BSD `-r`, unlike `-R`, follows links.
    let is_small_r = |word: usize| call.words[word].start().contains('r');
    let follows = call.has(&["-L"]) || call.given(&["-r"]).any(|given| is_small_r(given.word));
    transfer(call, Transfer::CopyTree(links_if(follows)));
}

fn transfer(call: &mut Call<'_>, how: Transfer) {
    let mut sources = call.operands();
    let (target, to) = match (call.value(&["-t"]), sources.last().copied()) {
        (Some(folder), _) => (folder, Destination::Folder(folder)),
        (None, Some(last)) if sources.len() > 1 && last.is_single() => {
            sources.pop();
            (last, if call.has(&["-T"]) { Destination::Path(last) } else { Destination::Either(last) })
        }
        (None, Some(last)) => return call.doubt(UnknownPart::Operand, last),
        (None, None) => return,
    };
    for from in sources {
        // The entries of `folder/.` land in the target itself, and on BSD so do those of `folder/`.
        let spills = matches!(last_component(from.start()), "" | "." | "..") && from.text().is_some();
        if spills && matches!(how, Transfer::CopyTree(_) | Transfer::CopyPart) {
            call.add(ProgramEffect::Transfer { how, from, to: Destination::Path(target) });
        }
        call.add(ProgramEffect::Transfer { how, from, to });
    }
}

fn rsync(call: &mut Call<'_>) {
    let operands = call.operands();
    let remote = operands.iter().find(|operand| operand.text().is_none_or(|text| text.contains(':')));
    if let Some(remote) = remote {
        call.add(ProgramEffect::Network);
        call.hazard(remote.word, Danger::Publishes);
    }
    let links = links_if(call.has(&["-k", "-L", "--copy-unsafe-links"]));
    match (rsync_exclusions(call), operands.split_last()) {
        (Some(rules), Some((last, sources))) if !rules.is_empty() && !sources.is_empty() && last.is_single() => {
            call.visit(Access::Read, sources, TreeFilter { rules, links, ..TreeFilter::default() });
            transfer(call, Transfer::CopyPart);
        }
        _ => transfer(call, Transfer::CopyTree(links)),
    }
}

/// The exclusions that we can follow. `None` if something could overrule them: the first rule that matches decides,
/// and a pattern may itself include (`+ `) or clear the list (`!`).
fn rsync_exclusions<'a>(call: &Call<'a>) -> Option<Vec<NameRule<'a>>> {
    let patterns: Vec<_> = call.values(&["--exclude"]).iter().map(|value| value.text()).collect::<Option<_>>()?;
    let may_be_overruled = call.has(&["--include", "--include-from", "--exclude-from", "--files-from", "-M"])
        || call.is_doubtful
        || patterns.iter().any(|pattern| pattern.starts_with(['+', '-', '!']));
    let top = top_of_transfer(call);
    let rule = |pattern: &'a str| {
        let (name, kinds) =
            pattern.strip_suffix('/').map_or((pattern, EntryKinds::All), |it| (it, EntryKinds::Folders));
        let by_path = |glob| NameRule { part: MatchedPart::Path, ..NameRule::named(Selection::Leave, kinds, glob) };
        match (name.strip_prefix('/'), &top) {
            _ if name.contains(['\\', '[']) => Vec::new(),
            _ if !name.contains('/') => vec![NameRule::named(Selection::Leave, kinds, name)],
            // In a rule on paths our star would match a slash, and rsync's does not.
            _ if name.contains(['*', '?']) => Vec::new(),
            (Some(anchored), Some(top)) => vec![by_path(format!("{top}{anchored}"))],
            (None, Some(top)) => vec![by_path(format!("{top}{name}")), by_path(format!("{top}*/{name}"))],
            (_, None) => Vec::new(),
        }
    };
    (!may_be_overruled).then(|| patterns.into_iter().flat_map(rule).collect())
}

/// How the paths start in the folder that rsync matches its patterns from, if it has one source.
fn top_of_transfer<'a>(call: &Call<'a>) -> Option<&'a str> {
    let [source, _] = *call.meaning.operands else { return None };
    match source.text().filter(|text| !text.contains(['*', '?', '[', '\\']))? {
        "." => Some("./"),
        text if text.ends_with('.') => None,
        text => Some(&text[..text.rfind('/').map_or(0, |slash| slash + 1)]),
    }
}

#[test]
fn examples() {
    crate::examples::check(&[
        ("cp a b c", "Copy a to c, Copy b to c"),
        ("cp -t c a", "Copy a into c"),
        ("cp -R a b", "CopyTree(Skip) a to b"),
        ("cp -r a/ b", "CopyTree(Follow) a/ as b, CopyTree(Follow) a/ to b"),
        ("cp a $names", "unknown {}, mention a, mention {}; grant exact"),
        ("mv -T a b", "Move a as b"),
        ("ln -s ../a", "SymbolicLink ../a into ."),
        ("ln -sfn a b", "SymbolicLink a as b, SymbolicLink a to b"),
        ("install -m 755 a b", "Copy a to b"),
        (
            "rsync -a --exclude=.env --exclude x/y a b",
            "change, read tree a (-.env -x/y -*/x/y), CopyPart a to b; grant exact",
        ),
        ("rsync -a --include=.e* --exclude=.env a b", "change, CopyTree(Skip) a to b; grant exact"),
        ("rsync -a a host:b", "change, network, CopyTree(Skip) a to host:b; hazard host:b; grant exact"),
    ]);
}
