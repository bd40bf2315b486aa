//! `cargo xtask docs`

use std::fs;

use anyhow::{Context, Result, ensure};

use crate::process::{cargo, output, root};

const PAGE: &str = "docs/programs.md";
const MARKER: &str = "<!-- `cargo xtask docs` writes the rest of this page. -->\n";

/// Write the list of programs in `docs/programs.md`, and the JSON Schemas in `docs/schemas`.
#[derive(clap::Args)]
pub(crate) struct Docs {
    /// Change nothing, and fail if a file is stale
    #[arg(long)]
    pub(crate) check: bool,
}

impl Docs {
    pub(crate) fn run(&self) -> Result<()> {
        let page = fs::read_to_string(root().join(PAGE)).with_context(|| format!("cannot read {PAGE}"))?;
        let (prose, _) = page.split_once(MARKER).with_context(|| format!("{PAGE} lacks the line {MARKER}"))?;
        let list = output(&mut cargo(["run", "--quiet", "--package=hallpass-programs", "--example=list"]))?;
        self.update(PAGE, &format!("{prose}{MARKER}\n{list}"))?;
        for name in ["serve", "settings"] {
            let example = ["run", "--quiet", "--package=hallpass-authorize", "--features=schema", "--example=schema"];
            self.update(&format!("docs/schemas/{name}.json"), &output(cargo(example).arg(name))?)?;
        }
        Ok(())
    }

    fn update(&self, file: &str, fresh: &str) -> Result<()> {
        let path = root().join(file);
        if !fs::read_to_string(&path).is_ok_and(|held| held == fresh) {
            ensure!(!self.check, "{file} is stale; run `cargo xtask docs`");
            fs::write(path, fresh).with_context(|| format!("cannot write {file}"))?;
        }
        Ok(())
    }
}
