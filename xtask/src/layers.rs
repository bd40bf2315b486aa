//! The order in which the crates may depend on each other.

use anyhow::{Context, Result, bail};

use crate::workspace::Package;

/// Each crate, with those that it may use directly. It may also use whatever those may.
const LAYERS: &[(&str, &[&str])] = &[
    ("shellwords", &[]),
    ("pathscope", &[]),
    ("safety-tokens", &[]),
    ("programs", &[]),
    ("confine", &[]),
    ("subjects", &["shellwords", "programs"]),
    ("effects", &["subjects", "pathscope"]),
    ("grants", &["subjects", "pathscope"]),
    ("authorize", &["effects", "grants", "safety-tokens"]),
    ("hosts", &["authorize"]),
    ("hallpass", &["hosts", "confine"]),
];

/// Fails if `package` has no place in the order, or needs a crate that is not below it.
pub(crate) fn check(package: &Package) -> Result<()> {
    let name = short(&package.name);
    below(name).with_context(|| format!("`{name}` has no place in {}", file!()))?;
    match package.needs.iter().find(|needed| !may_use(name, short(needed))) {
        Some(needed) => bail!("`{name}` must not depend on `{needed}`; see {}", file!()),
        None => Ok(()),
    }
}

fn may_use(upper: &str, lower: &str) -> bool {
    below(upper).is_some_and(|below| below.iter().any(|&next| next == lower || may_use(next, lower)))
}

fn below(name: &str) -> Option<&'static [&'static str]> {
    LAYERS.iter().find(|(own, _)| *own == name).map(|&(_, below)| below)
}

fn short(package: &str) -> &str {
    package.strip_prefix("hallpass-").unwrap_or(package)
}

#[test]
fn only_what_lies_below_may_be_used() {
    for (name, needed, is_allowed) in [
        ("hallpass-effects", "hallpass-shellwords", true),
        ("hallpass", "hallpass-programs", true),
        ("hallpass-effects", "hallpass-grants", false),
        ("hallpass-programs", "hallpass-shellwords", false),
        ("hallpass", "hallpass-properties", false),
        ("hallpass-novel", "hallpass-programs", false),
    ] {
        let package = Package { name: name.to_owned(), needs: vec![needed.to_owned()] };
        assert_eq!(check(&package).is_ok(), is_allowed, "{name} on {needed}");
    }
}
