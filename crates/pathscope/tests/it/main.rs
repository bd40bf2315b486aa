//! Tests of the public interface, on trees in a scratch folder.
#![cfg(test)]

mod large;
mod project;
mod protect;
mod resolve;
mod tree;
mod walk;
