//! What the oracles that really run programs share.

pub(crate) mod coverage;
pub(crate) mod generate;
pub(crate) mod grammar;
pub(crate) mod jail;

use std::num::NonZero;
use std::path::Path;
use std::{panic, thread};

use anyhow::Result;
use authorize::{Engine, Inherited};
use grants::{Locations, Settings};
use pathscope::{Project, ResolvedPath};

/// An engine for a run that starts in `cwd`, with the settings that are in the scratch `home` and in the project.
pub(crate) fn open_engine(home: &Path, cwd: &Path, inherited: Inherited) -> Result<Engine> {
    let home = ResolvedPath::folder(home)?;
    let project = Project::discover(&ResolvedPath::folder(cwd)?, &home);
    let settings = Settings::load(&Locations::new(home), project.as_ref());
    Ok(Engine::new(settings, project, cwd, inherited))
}

/// How many threads are worth starting.
pub(crate) fn workers() -> usize {
    thread::available_parallelism().map_or(1, NonZero::get)
}

/// Does `work` on each share in a thread of its own, and gives the results in their order.
pub(crate) fn in_parallel<S: Send, T: Send>(
    shares: impl Iterator<Item = S>,
    work: impl Fn(S) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    thread::scope(|scope| {
        let threads: Vec<_> = shares.map(|share| scope.spawn(|| work(share))).collect();
        threads.into_iter().map(|thread| thread.join().unwrap_or_else(|cause| panic::resume_unwind(cause))).collect()
    })
}
