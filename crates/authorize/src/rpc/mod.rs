//! The engine over JSON-RPC 2.0, as `hallpass serve` offers it. It does no I/O, so a host can put it behind its own
//! transport. Whoever can reach it can save grants, so agents must not.

mod calls;
mod message;
mod replies;
mod server;
mod unique;

pub use self::message::audit_notification;
#[cfg(feature = "schema")]
pub use self::message::schema;
pub use self::server::Server;
