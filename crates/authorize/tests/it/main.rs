//! The engine, used as a host uses it.

#![cfg(test)]

mod answers;
mod arguments;
mod audit;
mod children;
mod denials;
mod groups;
mod hosting;
mod modes;
mod order;
mod restrictions;
mod spans;
mod summaries;
mod tokens;
mod turn;
mod world;
