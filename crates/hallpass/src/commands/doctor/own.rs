//! The checks of Hallpass's own settings and data.

use std::io::{self, ErrorKind};
use std::path::Path;

use authorize::JsonLines;
use grants::{Locations, NoticeKind};

use super::Check;
use crate::here::Here;

pub(super) fn check(here: &Here) -> Vec<Check> {
    let mut checks = settings(here);
    let folder = here.abbreviate(here.settings.locations().data_folder());
    checks.push(match try_writing(here.settings.locations()) {
        Ok(()) => Check::Fine(format!("{folder} can be written")),
        Err(error) => Check::problem(
            format!("{folder} cannot be written, so no rule is saved and no call is logged: {error}"),
            "make it a folder that you own and can write, with all that is in it",
        ),
    });
    if !here.settings.global_options().never_confines {
        checks.push(match confine::launch_test() {
            Ok(()) => Check::Fine("inline code can be confined".to_owned()),
            Err(error) => Check::Note(format!("inline code is always asked about, as {error}")),
        });
    }
    checks
}

fn settings(here: &Here) -> Vec<Check> {
    let broken = here.settings.problems().iter().map(|problem| {
        let file = problem.file.as_ref().map(|file| here.abbreviate(file)).unwrap_or_default();
        let line = problem.line.map(|line| format!(":{line}")).unwrap_or_default();
        Check::problem(
            format!("{file}{line} is broken, so nothing is allowed unasked: {}", problem.cause),
            &problem.fix,
        )
    });
    let untrusted = here.settings.untrusted().iter().map(|review| {
        let file = here.abbreviate(&review.file);
        if review.is_lapsed {
            let what = format!("{file} has changed since you trusted it, so what it allows is ignored");
            Check::problem(what, "run `hallpass trust`")
        } else {
            Check::Note(format!("what {file} allows is ignored, until you accept it with `hallpass trust`"))
        }
    });
    let others = here.settings.notices().iter().filter(|notice| notice.kind != NoticeKind::Untrusted);
    let mut checks: Vec<_> = broken.chain(untrusted).chain(others.map(|it| Check::Note(it.to_string()))).collect();
    if checks.is_empty() {
        checks.push(Check::Fine("the settings are sound".to_owned()));
    }
    checks
}

/// Tries the data folder, the folders in it and the log, and leaves them as they are. If the folder is yet to be made,
/// the nearest one above it is tried.
fn try_writing(locations: &Locations) -> io::Result<()> {
    let data = locations.data_folder();
    let exists = |path: &&Path| path.symlink_metadata().is_ok();
    tempfile::tempfile_in(data.ancestors().find(exists).unwrap_or(data))?;
    for inner in data.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()).filter(|it| it.is_dir()) {
        tempfile::tempfile_in(inner)?;
    }
    match grants::open_without_waiting().append(true).open(JsonLines::of_user(locations).path()) {
        Err(error) if error.kind() != ErrorKind::NotFound => Err(error),
        _ => Ok(()),
    }
}
