//! Timing several sides on the same inputs.

use std::hint::black_box;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

/// How many inputs a side takes in one turn: few, so that noise meets all sides alike, but more than one, so that no
/// side always finds the processor's caches full of another's code.
const TURN: usize = 32;

/// A name and the work to time, which includes dropping its result.
pub struct Side<'a, T> {
    name: &'static str,
    work: Box<dyn FnMut(&T) + 'a>,
}

/// How a side did over the inputs.
pub struct Times {
    pub name: &'static str,
    pub p50: Duration,
    pub p99: Duration,
    pub peak_bytes: Option<u32>,
}

impl<'a, T> Side<'a, T> {
    pub fn new<R>(name: &'static str, mut work: impl FnMut(&T) -> R + 'a) -> Self {
        Self { name, work: Box::new(move |input| drop(black_box(work(black_box(input))))) }
    }
}

/// Takes each side's best time for each input. A round goes through all inputs, so no input is timed twice in a row.
pub fn race<T>(inputs: &[T], rounds: u32, mut sides: Vec<Side<'_, T>>) -> Result<Vec<Times>> {
    ensure!(!inputs.is_empty(), "no command of the corpus suits all sides");
    let mut best = vec![vec![Duration::MAX; inputs.len()]; sides.len()];
    // The first side to see an input fetches it from memory for the others, so they take turns at that.
    let mut order: Vec<_> = (0..sides.len()).collect();
    for _ in 0..rounds {
        order.rotate_left(1);
        for (turn, inputs) in inputs.chunks(TURN).enumerate() {
            for &side in &order {
                for (input, best) in inputs.iter().zip(&mut best[side][turn * TURN..]) {
                    let start = Instant::now();
                    (sides[side].work)(input);
                    *best = start.elapsed().min(*best);
                }
            }
        }
    }
    let times = sides.iter().zip(best).map(|(side, mut times)| {
        times.sort_unstable();
        let percentile = |percent: usize| times[(times.len() * percent).div_ceil(100) - 1];
        Times { name: side.name, p50: percentile(50), p99: percentile(99), peak_bytes: None }
    });
    Ok(times.collect())
}

/// The best time of `work`, which is given the number of the round.
pub fn best_of(rounds: u32, mut work: impl FnMut(u32) -> Result<()>) -> Result<Duration> {
    (0..rounds).try_fold(Duration::MAX, |best, round| {
        let start = Instant::now();
        work(round)?;
        Ok(start.elapsed().min(best))
    })
}
