//! The ledger that replicas share, on Redis or Valkey.
//!
//! Each record is a hash that the server deletes when its token expires. One sorted set lists the
//! records by the time they are due to be swept: it enforces the cap, and remembers expired tokens.

use std::fmt;
use std::num::NonZeroUsize;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use redis::{Client, Connection, FromRedisValue, RedisError, RedisResult};

use super::{Ledger, Record, RedeemError, Unavailable};
use crate::Digest;

/// A Redis or Valkey server, for [`TokenStore::with_redis`](crate::TokenStore::with_redis).
///
/// ```
/// use safety_tokens::{RedisServer, TokenStore};
///
/// let server = RedisServer::new("redis://127.0.0.1:6379")?.with_namespace("billing");
/// let store = TokenStore::new().with_redis(server);
/// # Ok::<(), safety_tokens::InvalidRedisUrl>(())
/// ```
pub struct RedisServer {
    client: Client,
    namespace: String,
    timeout: Duration,
    idle: Mutex<Vec<Connection>>,
}

impl RedisServer {
    /// How long connecting, sending and receiving may each take, unless [set](Self::with_timeout).
    const DEFAULT_TIMEOUT: Duration = Duration::from_secs(2);

    /// Names a server, as `redis://[user:password@]host[:port][/database]` or
    /// `redis+unix:///path`. Connections are made when needed, and kept for reuse.
    ///
    /// # Errors
    ///
    /// If `url` is not such an address.
    pub fn new(url: &str) -> Result<Self, InvalidRedisUrl> {
        Ok(Self {
            client: Client::open(url).map_err(InvalidRedisUrl)?,
            namespace: "safety-tokens".to_owned(),
            timeout: Self::DEFAULT_TIMEOUT,
            idle: Mutex::default(),
        })
    }

    /// Sets the prefix of every key, `safety-tokens` by default. Stores share their tokens and
    /// their cap with those of the same namespace only.
    pub fn with_namespace(self, namespace: impl Into<String>) -> Self {
        Self { namespace: namespace.into(), ..self }
    }

    /// Sets how long connecting, sending and receiving may each take. Zero means the default of 2 seconds.
    pub fn with_timeout(self, timeout: Duration) -> Self {
        Self { timeout: if timeout.is_zero() { Self::DEFAULT_TIMEOUT } else { timeout }, ..self }
    }

    /// Starts a call of `script`, whose keys are the sorted set and the record for `key`.
    fn script(&self, script: &str, key: Digest) -> redis::Cmd {
        let prefix = format_args!("{}:v1", self.namespace);
        let mut call = redis::cmd("EVAL");
        call.arg(script).arg(2).arg(format!("{prefix}:index")).arg(format!("{prefix}:{key}"));
        call
    }

    fn run<T: FromRedisValue>(&self, call: &redis::Cmd) -> RedisResult<T> {
        let idle = self.idle().pop();
        match idle.map(|connection| self.run_on(connection, call)) {
            // Servers close idle connections. Running a script twice can lose a token, but cannot
            // spend one twice.
            Some(Err(error)) if error.is_connection_dropped() => self.run_on(self.connect()?, call),
            Some(result) => result,
            None => self.run_on(self.connect()?, call),
        }
    }

    fn run_on<T: FromRedisValue>(&self, mut connection: Connection, call: &redis::Cmd) -> RedisResult<T> {
        // A connection that failed is not kept: its late reply would answer the next call.
        let reply = call.query(&mut connection)?;
        self.idle().push(connection);
        Ok(reply)
    }

    fn connect(&self) -> RedisResult<Connection> {
        let connection = self.client.get_connection_with_timeout(self.timeout)?;
        connection.set_read_timeout(Some(self.timeout))?;
        connection.set_write_timeout(Some(self.timeout))?;
        Ok(connection)
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Connection>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl fmt::Debug for RedisServer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // The rest of the connection's details may hold a password.
        f.debug_struct("RedisServer")
            .field("address", &format_args!("{}", self.client.get_connection_info().addr()))
            .field("namespace", &self.namespace)
            .field("timeout", &self.timeout)
            .finish_non_exhaustive()
    }
}

/// The text given to [`RedisServer::new`] is not a server's address.
#[derive(Debug, thiserror::Error)]
#[error("not a usable Redis address; expected redis://[user:password@]host[:port][/database]")]
pub struct InvalidRedisUrl(#[source] RedisError);

impl Ledger for RedisServer {
    fn insert(&self, key: Digest, record: Record, now: SystemTime, capacity: NonZeroUsize) -> Result<(), Unavailable> {
        let mut call = self.script(include_str!("insert.lua"), key);
        call.arg(&record.payload_hash.0[..]).arg(capacity.get());
        for time in [now, record.expires_at, record.sweep_at] {
            call.arg(time.duration_since(UNIX_EPOCH).map_err(unavailable)?.as_micros());
        }
        self.run(&call).map_err(unavailable)
    }

    fn take(&self, key: Digest) -> Result<Record, RedeemError> {
        let call = self.script(include_str!("take.lua"), key);
        let time = |micros| UNIX_EPOCH + Duration::from_micros(micros);
        match self.run(&call).map_err(unavailable)? {
            (Some(sweep_at), Some(expires_at), Some(payload_hash)) => Ok(Record {
                payload_hash: Digest(payload_hash),
                expires_at: time(expires_at),
                sweep_at: time(sweep_at),
            }),
            (Some(_), ..) => Err(RedeemError::Expired),
            (None, ..) => Err(RedeemError::Unknown),
        }
    }
}

fn unavailable(cause: impl std::error::Error + Send + Sync + 'static) -> Unavailable {
    Unavailable(Box::new(cause))
}
