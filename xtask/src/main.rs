//! The checks that need more than `cargo test`, run as `cargo xtask`.

mod agents;
mod bench;
mod ci;
mod docs;
mod examples;
mod fuzz;
mod layers;
mod limits;
mod oracle;
mod package;
mod process;
mod proptest;
mod workspace;

use clap::Parser;

/// Checks and measurements for the Hallpass workspace.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    Agents(agents::Agents),
    Bench(bench::Bench),
    Ci(ci::Ci),
    Docs(docs::Docs),
    Fuzz(fuzz::Fuzz),
    Limits(limits::Limits),
    Oracle(oracle::Oracle),
    Package(package::Package),
    Proptest(proptest::Proptest),
}

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::Agents(task) => task.run(),
        Task::Bench(task) => task.run(),
        Task::Ci(task) => task.run(),
        Task::Docs(task) => task.run(),
        Task::Fuzz(task) => task.run(),
        Task::Limits(task) => task.run(),
        Task::Oracle(task) => task.run(),
        Task::Package(task) => task.run(),
        Task::Proptest(task) => task.run(),
    }
}
