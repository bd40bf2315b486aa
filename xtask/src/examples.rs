//! Checks the examples and plug-ins in other languages, against the binary and the pinned packages.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use serde_json::Value;

use crate::process::{cargo, output, root, run};

/// The agents' plug-ins, from the TypeScript example's folder. They are checked with its tools.
const PLUG_INS: &str =
    "../../../crates/hosts/src/agents/claude/register.js ../../../crates/hosts/src/agents/opencode/hallpass.js";

/// Installs each example's packages, then lints, type-checks and tests it.
pub(crate) fn check() -> Result<()> {
    let binary = build()?;
    let binaries = binary.parent().context("the binary is in no folder")?;
    let inherited = std::env::var_os("PATH").unwrap_or_default();
    let path = std::env::join_paths([binaries.to_owned()].into_iter().chain(std::env::split_paths(&inherited)))?;
    let run_in = |example: &str, program: &OsStr, arguments: &str| {
        let folder = root().join("docs/examples").join(example);
        run(Command::new(program).args(arguments.split(' ')).current_dir(folder).env("PATH", &path))
    };

    let environment = binaries.join("python-example");
    run(Command::new("python3").args(["-m", "venv"]).arg(&environment))?;
    let python = environment.join("bin/python");
    for module in ["pip install --quiet -r requirements.txt", "ruff format --check", "ruff check", "mypy .", "pytest"] {
        run_in("python", python.as_ref(), &format!("-m {module}"))?;
    }
    run_in("typescript", "npm".as_ref(), "ci --ignore-scripts --no-audit --no-fund")?;
    run_in("typescript", "npm".as_ref(), "test")?;
    let types =
        "tsc --ignoreConfig --allowJs --checkJs --strict --noEmit --skipLibCheck --module preserve --types node";
    [types, "biome check --config-path=."]
        .iter()
        .try_for_each(|checker| run_in("typescript", "npx".as_ref(), &format!("{checker} {PLUG_INS}")))
}

/// Builds the binary, and gives its path.
fn build() -> Result<PathBuf> {
    let messages = output(&mut cargo(["build", "--package=hallpass", "--message-format=json-render-diagnostics"]))?;
    let executable = |line| Some(Path::new(serde_json::from_str::<Value>(line).ok()?["executable"].as_str()?).into());
    messages.lines().find_map(executable).context("cargo named no binary")
}
