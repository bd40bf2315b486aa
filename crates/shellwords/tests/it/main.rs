//! Tests of the public interface. Those that say what bash does also ask bash.

mod arguments;
mod bash;
mod errors;
mod limits;
mod outline;
mod trees;
mod visit;
