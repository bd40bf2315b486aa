//! The crate, used as a host uses it.

#![cfg(test)]

mod files;
mod items;
mod layers;
mod lines;
mod matching;
mod misplaced;
mod moved;
mod reload;
mod slips;
mod store;
mod world;
