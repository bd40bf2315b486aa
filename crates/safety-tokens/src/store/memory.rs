//! The ledger of a single process.

use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroUsize;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

use super::{Ledger, Record, RedeemError, Unavailable};
use crate::Digest;

#[derive(Default)]
pub(super) struct Memory(Mutex<Records>);

/// B-trees are used because, unlike hash tables, they need no random seed and free their memory as they empty.
#[derive(Default)]
struct Records {
    by_key: BTreeMap<Digest, Record>,
    by_sweep_time: BTreeSet<(SystemTime, Digest)>,
}

impl Memory {
    fn lock(&self) -> MutexGuard<'_, Records> {
        // A poisoned lock is safe to use, because an interrupted update cannot make a used token valid again.
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Ledger for Memory {
    fn insert(&self, key: Digest, record: Record, now: SystemTime, capacity: NonZeroUsize) -> Result<(), Unavailable> {
        let mut records = self.lock();
        while let Some(&(sweep_at, oldest)) = records.by_sweep_time.first()
            && (sweep_at <= now || records.by_key.len() >= capacity.get())
        {
            records.by_sweep_time.pop_first();
            records.by_key.remove(&oldest);
        }
        records.by_sweep_time.insert((record.sweep_at, key));
        records.by_key.insert(key, record);
        Ok(())
    }

    fn take(&self, key: Digest) -> Result<Record, RedeemError> {
        let mut records = self.lock();
        let record = records.by_key.remove(&key).ok_or(RedeemError::Unknown)?;
        records.by_sweep_time.remove(&(record.sweep_at, key));
        Ok(record)
    }
}
