//! Spreading questions to the file system over threads.

use std::num::NonZeroUsize;
use std::sync::Mutex;
use std::thread;

use rustix::process::{Resource, getrlimit};

/// When the answers are not in memory, a thread mostly waits for the disk. So even a small machine gains from this many.
const MIN_THREADS: usize = 16;

/// What `work` makes of each `size` of the `items`, in their order. One chunk alone starts no thread.
pub(crate) fn map_chunks<T: Sync, R: Default + Send>(
    items: &[T],
    size: usize,
    work: impl Fn(&[T]) -> R + Sync,
) -> Vec<R> {
    let mut results: Vec<R> = items.chunks(size).map(|_| R::default()).collect();
    let threads = if results.len() > 1 { results.len().min(most_threads()) } else { 1 };
    let jobs = Mutex::new(items.chunks(size).zip(&mut results));
    let next_job = || jobs.lock().expect("taking a job does not panic").next();
    let do_jobs = || std::iter::from_fn(next_job).for_each(|(chunk, result)| *result = work(chunk));
    thread::scope(|scope| {
        for _ in 1..threads {
            // The other threads do the share of one that cannot start.
            _ = thread::Builder::new().spawn_scoped(scope, do_jobs);
        }
        do_jobs();
    });
    results
}

fn most_threads() -> usize {
    // The C library reserves 64 MiB of addresses for each thread. Under a cap, that would leave none for the work.
    if getrlimit(Resource::As).current.is_some() {
        return 1;
    }
    thread::available_parallelism().map_or(1, NonZeroUsize::get).max(MIN_THREADS)
}
