//! The binary, run as a user runs it.

#![cfg(test)]

mod check;
mod confine;
mod decisions;
mod doctor;
mod entries;
mod formats;
mod hook;
mod import;
mod log;
mod paste;
mod pipes;
mod prompts;
mod replay;
mod restrictions;
mod review;
mod rules;
mod run;
mod scratch;
mod serve;
mod setup;
mod store;
mod terminal;
mod usage;
