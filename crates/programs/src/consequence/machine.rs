//! What git and the system's own tools overwrite.

use super::{Command, ProgramConsequence, Resource, destroys};
use crate::spelling::last_component;
use crate::{ArgValue, Meaning};

pub(super) fn consequences<'a>(command: Command<'a>, meaning: &Meaning<'a>) -> Vec<ProgramConsequence<'a>> {
    let option = |names: &[&str]| meaning.options.iter().find(|it| names.contains(&it.name)).map(|it| it.word);
    match meaning.path[..] {
        ["git", "push"] if option(&["-n"]).is_none() => {
            overwritten_branches(meaning, option(&["-f", "--force-with-lease", "-d", "--mirror", "--prune"]))
        }
        ["git", "worktree", "remove"] if option(&["-f"]).is_some() => {
            meaning.operands.iter().copied().map(ProgramConsequence::RemovesWorkTree).collect()
        }
        ["rsync"] if option(&["-n"]).is_none() && command.arguments().any(|it| it.start().starts_with("--del")) => {
            mirrored_folders(meaning)
        }
        ["mv"] => {
            let null = meaning.operands.last().filter(|to| to.text() == Some("/dev/null") && option(&["-n"]).is_none());
            Vec::from_iter(null.map(|to| destroys(Resource::NullDevice, to.word)))
        }
        ["crontab"] => {
            let removes = |word: &ArgValue<'_>| matches!(word.text(), Some("-r" | "-ri" | "-ir"));
            command.arguments().filter(removes).map(|word| destroys(Resource::Crontab, word.word)).collect()
        }
        _ if matches!(command.tool, "rimraf" | "premove" | "del-cli") => {
            command.operands().map(|folder| ProgramConsequence::Clears { folder, inner: None }).collect()
        }
        _ => Vec::from_iter(erased_disk(command).map(|disk| destroys(Resource::Disk, disk.word))),
    }
}

/// `forced` is the index of the option that applies to every refspec.
fn overwritten_branches<'a>(meaning: &Meaning<'a>, forced: Option<usize>) -> Vec<ProgramConsequence<'a>> {
    let overwrites = |refspec: &ArgValue<'_>| {
        let text = refspec.start();
        let own = (text.starts_with(['+', ':']) && refspec.text() != Some(":")).then_some(refspec.word);
        let word = own.or(forced)?;
        Some(ProgramConsequence::OverwritesBranch { refspec: Some(refspec.word), word })
    };
    match meaning.operands.get(1..).unwrap_or_default() {
        [] => Vec::from_iter(forced.map(|word| ProgramConsequence::OverwritesBranch { refspec: None, word })),
        refspecs => refspecs.iter().filter_map(overwrites).collect(),
    }
}

fn mirrored_folders<'a>(meaning: &Meaning<'a>) -> Vec<ProgramConsequence<'a>> {
    let Some((&folder, sources)) = meaning.operands.split_last() else { return Vec::new() };
    // With a final slash, the source's contents go into the destination itself.
    let inner = |source: &ArgValue<'a>| source.text().map(last_component).filter(|name| !matches!(*name, "" | "."));
    let remote = folder.text().and_then(|text| text.split_once(':')).filter(|(host, _)| !host.contains('/'));
    let is_everything = remote.is_some_and(|(_, path)| matches!(path.trim_end_matches('/'), "" | "." | "~"));
    let clear = |source| match inner(source) {
        None if is_everything => destroys(Resource::RemoteFiles, folder.word),
        inner => ProgramConsequence::Clears { folder, inner },
    };
    sources.iter().map(clear).collect()
}

/// The word that names the disk which the command formats, wipes or partitions. An image file is no disk.
fn erased_disk(command: Command<'_>) -> Option<ArgValue<'_>> {
    let has = |options| command.option(options).is_some();
    let has_verb = |verbs: &[&str]| {
        command.operands().any(|word| verbs.iter().any(|verb| word.start().to_ascii_lowercase().starts_with(verb)))
    };
    let erases = match command.tool {
        "diskutil" => {
            let verbs = ["erase", "zerodisk", "randomdisk", "secureerase", "partitiondisk", "reformat", "delete"];
            return has_verb(&verbs).then(|| command.operands().last())?;
        }
        "mkswap" | "blkdiscard" | "cfdisk" | "mkdosfs" | "mkntfs" => true,
        "wipefs" => has("-a|--all|-af|-fa|-o|--offset") && !has("-n|--no-act"),
        "fdisk" | "sfdisk" | "gdisk" => !has("-l|--list|-lu|-x|-d|--dump|-J|--json|-s"),
        "sgdisk" => has("-Z|--zap-all|-z|--zap|-o|--clear|-d|--delete"),
        "parted" => has_verb(&["mklabel", "mktable", "rm"]),
        "cryptsetup" => has_verb(&["luksformat", "erase", "lukserase"]),
        tool => (tool.starts_with("mkfs") || tool.starts_with("newfs") || tool == "mke2fs") && !has("-n"),
    };
    erases.then(|| command.operands().find(|word| word.start().starts_with("/dev/")))?
}
