//! Issuing and redeeming tokens. The rules are here; a [`Ledger`] only keeps the records.

mod memory;
#[cfg(feature = "redis")]
pub(crate) mod redis;

use std::error::Error;
use std::num::NonZeroUsize;
use std::time::{Duration, SystemTime};
use std::{fmt, io};

use crate::{AuditSuffix, Digest, Payload, Token};

/// Issues single-use tokens and redeems them. Threads share it by reference.
///
/// It stores only the digests of tokens. An expired token is remembered for one more lifetime, so that a late caller is
/// told that it expired. After that it is removed.
pub struct TokenStore {
    ledger: Box<dyn Ledger>,
    clock: Box<dyn Fn() -> SystemTime + Send + Sync>,
    lifetime: Duration,
    capacity: NonZeroUsize,
}

impl TokenStore {
    /// How long a token is good for, unless [set](Self::with_lifetime).
    pub const DEFAULT_LIFETIME: Duration = Duration::from_mins(5);
    /// The longest that a token can be good for: 365 days.
    pub const MAX_LIFETIME: Duration = Duration::from_hours(365 * 24);
    /// How many tokens are kept, unless [set](Self::with_capacity).
    pub const DEFAULT_CAPACITY: NonZeroUsize = NonZeroUsize::new(10_000).unwrap();

    /// An empty store in this process's memory. Making one takes no system call.
    pub fn new() -> Self {
        Self {
            ledger: Box::new(memory::Memory::default()),
            clock: Box::new(SystemTime::now),
            lifetime: Self::DEFAULT_LIFETIME,
            capacity: Self::DEFAULT_CAPACITY,
        }
    }

    /// Sets how long tokens are good for, up to [`Self::MAX_LIFETIME`]. Zero means the default.
    pub fn with_lifetime(self, lifetime: Duration) -> Self {
        let lifetime = if lifetime.is_zero() { Self::DEFAULT_LIFETIME } else { lifetime };
        Self { lifetime: lifetime.min(Self::MAX_LIFETIME), ..self }
    }

    /// Sets how many tokens are kept. A full store drops its oldest token to make room, so that a
    /// flood of dry runs cannot keep new ones out.
    pub fn with_capacity(self, capacity: NonZeroUsize) -> Self {
        Self { capacity, ..self }
    }

    /// Reads the time from `clock` instead of the system.
    pub fn with_clock(self, clock: impl Fn() -> SystemTime + Send + Sync + 'static) -> Self {
        Self { clock: Box::new(clock), ..self }
    }

    /// Keeps tokens on `server`, where any replica can redeem them. Calls then block on the
    /// network, so asynchronous code should make them on a thread that may block.
    #[cfg(feature = "redis")]
    pub fn with_redis(self, server: redis::RedisServer) -> Self {
        Self { ledger: Box::new(server), ..self }
    }

    /// Issues a token that confirms `payload` once.
    ///
    /// # Errors
    ///
    /// If the system gives no random bytes, or the store's server does not answer.
    pub fn issue(&self, payload: &Payload<'_>) -> Result<Issued, IssueError> {
        let token = Token::generate().map_err(|cause| IssueError::Random(io::Error::other(cause)))?;
        let key = token.digest();
        let now = (self.clock)();
        let expires_at = now + self.lifetime;
        let payload_hash = payload.digest();
        let record = Record { payload_hash, expires_at, sweep_at: expires_at + self.lifetime };
        self.ledger.insert(key, record, now, self.capacity)?;
        tracing::info!(
            token = %AuditSuffix::of(key),
            tool = payload.tool,
            payload = %payload_hash,
            "token issued",
        );
        Ok(Issued { token, expires_at, payload_hash })
    }

    /// Uses up `token` to confirm `payload`. If several callers present the same token, at most one succeeds. A
    /// mismatch also uses it up, so that nobody can try payloads until one fits.
    ///
    /// # Errors
    ///
    /// If the call must not run. The message tells the caller what to do next.
    pub fn redeem(&self, token: &Token, payload: &Payload<'_>) -> Result<Confirmed, RedeemError> {
        let key = token.digest();
        let (audit_suffix, payload_hash) = (AuditSuffix::of(key), payload.digest());
        let outcome = self.spend(key, payload_hash);
        let refusal = outcome.as_ref().err().map(|error| error as &dyn Error);
        tracing::info!(
            token = %audit_suffix,
            tool = payload.tool,
            payload = %payload_hash,
            refusal,
            "token {}",
            if outcome.is_ok() { "redeemed" } else { "refused" },
        );
        outcome.map(|_| Confirmed { audit_suffix, payload_hash })
    }

    /// Checks that `token` confirms `payload`, and keeps it good for at least `time` from now without using it up. Call
    /// this before asking a person, so that a bad token disturbs nobody and a slow answer still counts.
    ///
    /// # Errors
    ///
    /// As [`redeem`](Self::redeem). A token that is refused is used up.
    pub fn extend(&self, token: &Token, payload: &Payload<'_>, time: Duration) -> Result<(), RedeemError> {
        let key = token.digest();
        let record = self.spend(key, payload.digest()).inspect_err(|refusal| {
            let (token, refusal) = (AuditSuffix::of(key), refusal as &dyn Error);
            tracing::info!(%token, tool = payload.tool, payload = %payload.digest(), refusal, "token refused");
        })?;
        let now = (self.clock)();
        let expires_at = record.expires_at.max(now + time.min(Self::MAX_LIFETIME));
        let record = Record { expires_at, sweep_at: expires_at + self.lifetime, ..record };
        Ok(self.ledger.insert(key, record, now, self.capacity)?)
    }

    fn spend(&self, key: Digest, payload_hash: Digest) -> Result<Record, RedeemError> {
        let record = self.ledger.take(key)?;
        // The clock is read last, so that a wait for the ledger cannot stretch the lifetime.
        if (self.clock)() >= record.expires_at {
            Err(RedeemError::Expired)
        } else if record.payload_hash != payload_hash {
            Err(RedeemError::Mismatch)
        } else {
            Ok(record)
        }
    }
}

impl Default for TokenStore {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for TokenStore {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TokenStore")
            .field("lifetime", &self.lifetime)
            .field("capacity", &self.capacity)
            .finish_non_exhaustive()
    }
}

/// A new token, with what an audit trail needs.
#[derive(Clone, Debug)]
#[must_use]
#[non_exhaustive]
pub struct Issued {
    /// For the reply to the dry run.
    pub token: Token,
    /// The first instant at which the token is too late.
    pub expires_at: SystemTime,
    /// The [digest](Payload::digest) of the payload that the token confirms.
    pub payload_hash: Digest,
}

/// Proof that a token was spent on a payload. Only [`TokenStore::redeem`] makes one, and it cannot
/// be cloned: a function that takes it by value runs once for each token.
#[derive(Debug)]
#[must_use = "pass the proof to the code that carries out the call"]
pub struct Confirmed {
    audit_suffix: AuditSuffix,
    payload_hash: Digest,
}

impl Confirmed {
    /// Whether this is the proof for `payload`.
    #[must_use]
    pub fn covers(&self, payload: &Payload<'_>) -> bool {
        self.payload_hash == payload.digest()
    }

    /// Names the token that was spent.
    pub fn audit_suffix(&self) -> AuditSuffix {
        self.audit_suffix
    }

    /// The same hash as [`Issued::payload_hash`].
    pub fn payload_hash(&self) -> Digest {
        self.payload_hash
    }
}

/// Why no token was issued.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum IssueError {
    /// The operating system gave no random bytes.
    #[error("no confirmation token could be generated; repeat the dry run later")]
    Random(#[source] io::Error),
    /// The store's server did not answer.
    #[error(transparent)]
    Unavailable(#[from] Unavailable),
}

/// Why a call must not run. Each message is written for the caller, and says what to do next.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RedeemError {
    /// The token was never issued, was already used, expired long ago, or was dropped from a full store.
    #[error(
        "the confirmation token is unknown or already used; check whether the call has run, \
         and if not, repeat the dry run for a new token"
    )]
    Unknown,
    /// The token's lifetime is over.
    #[error("the confirmation token has expired; repeat the dry run and confirm it promptly")]
    Expired,
    /// The token was issued for another payload.
    #[error(
        "the call or its preview has changed since the dry run, so the confirmation token is \
         void; repeat the dry run, review it, and confirm with the same arguments"
    )]
    Mismatch,
    /// The store's server did not answer. The token may or may not be spent.
    #[error(transparent)]
    Unavailable(#[from] Unavailable),
}

/// The store's server could not be used. The cause is the error's source, and is kept out of the
/// message because callers read that.
#[derive(Debug, thiserror::Error)]
#[error("the token store is unavailable, so the call has not run; repeat the dry run later")]
pub struct Unavailable(#[source] Box<dyn Error + Send + Sync>);

/// Where records are kept, each under its token's digest. Both operations are atomic.
trait Ledger: Send + Sync {
    /// Removes the records that are due for removal at `now`, then the soonest due until there is room, and adds this
    /// one.
    fn insert(&self, key: Digest, record: Record, now: SystemTime, capacity: NonZeroUsize) -> Result<(), Unavailable>;

    /// Removes a record and returns it.
    fn take(&self, key: Digest) -> Result<Record, RedeemError>;
}

#[derive(Clone, Copy)]
struct Record {
    payload_hash: Digest,
    expires_at: SystemTime,
    sweep_at: SystemTime,
}
