#![doc = include_str!("../README.md")]

mod error;
mod lexer;
mod name;
mod parser;
mod quote;
mod span;
mod tokenizer;
mod tree;
mod visit;

pub use error::{Error, ErrorKind};
pub use name::is_variable_name;
pub use parser::parse;
pub use quote::{join, quote};
pub use span::Span;
pub use tokenizer::{ShellToken, tokenize};
pub use tree::*;
pub use visit::Node;

/// The longest input accepted, in bytes.
pub const MAX_INPUT_LEN: usize = 1 << 20;

/// How deep compound commands, expansions and test expressions may nest in one another.
pub const MAX_DEPTH: usize = 64;
