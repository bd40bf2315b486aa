//! `cargo xtask ci`

use std::io::{self, Write};
use std::time::Instant;

use anyhow::{Context, Result, ensure};

use crate::agents::Agents;
use crate::docs::Docs;
use crate::fuzz::Fuzz;
use crate::limits::Limits;
use crate::oracle::Oracle;
use crate::package::Package;
use crate::process::{cargo, run};
use crate::proptest::Proptest;
use crate::workspace::Workspace;
use crate::{examples, layers};

/// The programs that the steps start.
const TOOLS: &[&str] = &[
    "bash",
    "dash",
    "zsh",
    "git",
    "redis-server",
    "strace",
    "unshare",
    "setpriv",
    "mount",
    "python3",
    "node",
    "perl",
    "sqlite3",
    "rg",
    "ugrep",
    "bfs",
    "c++",
    "npm",
    "ip",
    "tmux",
    "make",
    "rustfmt",
    "cargo-clippy",
];

type Step = (&'static str, fn(&Ci) -> Result<()>);

/// The quickest to fail come first.
const STEPS: &[Step] = &[
    ("format", |_| {
        cargo_does("fmt --all --check")?;
        cargo_does("fmt --check --manifest-path=fuzz/Cargo.toml")?;
        cargo_does("fmt --check --manifest-path=xtask/peers/Cargo.toml")
    }),
    ("layers", |_| Workspace::read()?.published.iter().try_for_each(layers::check)),
    ("test", |_| cargo_does("test --workspace")),
    ("redis", |_| cargo_does("test --package=hallpass-safety-tokens --features=redis")),
    ("example", |_| cargo_does("run --package=hallpass-authorize --example=agent")),
    ("docs", |_| Docs { check: true }.run()),
    ("languages", |_| examples::check()),
    ("clippy", |_| cargo_does("clippy --workspace --all-targets --all-features -- --deny=warnings")),
    ("rustdoc", |_| {
        run(cargo("doc --workspace --all-features --no-deps".split(' ')).env("RUSTDOCFLAGS", "--deny=warnings"))
    }),
    // Built together, a crate could rely on a feature that only its neighbour asks for.
    ("alone", |_| {
        Workspace::read()?.published.iter().try_for_each(|one| run(&mut cargo(["build", "--package", &one.name])))?;
        cargo_does("clippy --package=hallpass-authorize --no-default-features -- --deny=warnings")
    }),
    ("package", |_| Package { allow_dirty: true }.run()),
    ("proptest", |ci| Proptest { cases: ci.amount(1_000, 100_000), seed: ci.seed().map(u64::from) }.run()),
    ("oracle", |ci| {
        Oracle { arguments: vec!["options".to_owned()] }
            .run()
            .and(ci.oracle("shells", ci.amount(3_000, 100_000)))
            .and(ci.oracle("kernel", ci.amount(500, 10_000)))
            .and(ci.oracle("promises", ci.amount(4_000, 50_000)))
            .and(Oracle { arguments: vec!["confined".to_owned()] }.run())
    }),
    ("agents", |_| Agents::default().run()),
    ("limits", |_| Limits::default().run()),
    ("fuzz", |ci| Fuzz { target: None, seconds: ci.amount(3, 180), seed: ci.seed().unwrap_or(0) }.run()),
];

/// Run every check that a change must pass. `.ci/run` first installs what they need.
#[derive(clap::Args)]
pub(crate) struct Ci {
    /// Only these steps [default: all]
    #[arg(value_parser = STEPS.iter().map(|(name, _)| *name).collect::<Vec<_>>())]
    steps: Vec<String>,
    /// Run the random checks at length, with fresh seeds
    #[arg(long)]
    deep: bool,
}

impl Ci {
    pub(crate) fn run(&self) -> Result<()> {
        if self.steps.is_empty() {
            let missing: Vec<_> = TOOLS.iter().copied().filter(|tool| !is_installed(tool)).collect();
            ensure!(missing.is_empty(), "not installed: {}; on Debian, `.ci/run` installs them", missing.join(", "));
        }
        let is_chosen = |name: &str| self.steps.is_empty() || self.steps.iter().any(|step| step == name);
        for (name, step) in STEPS.iter().filter(|(name, _)| is_chosen(name)) {
            writeln!(io::stderr(), "==> {name}")?;
            let start = Instant::now();
            step(self).with_context(|| format!("to repeat this step: cargo xtask ci {name}"))?;
            writeln!(io::stderr(), "<== {name} passed in {:.0?}", start.elapsed())?;
        }
        Ok(())
    }

    fn amount(&self, short: u32, deep: u32) -> u32 {
        if self.deep { deep } else { short }
    }

    fn seed(&self) -> Option<u32> {
        (!self.deep).then_some(1)
    }

    fn oracle(&self, name: &str, cases: u32) -> Result<()> {
        let mut arguments = vec![name.to_owned(), format!("--cases={cases}")];
        arguments.extend(self.seed().map(|seed| format!("--seed={seed}")));
        Oracle { arguments }.run()
    }
}

fn cargo_does(line: &str) -> Result<()> {
    run(&mut cargo(line.split(' ')))
}

fn is_installed(tool: &str) -> bool {
    let path = std::env::var_os("PATH").unwrap_or_default();
    std::env::split_paths(&path).any(|folder| folder.join(tool).is_file())
}
