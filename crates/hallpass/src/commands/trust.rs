//! `hallpass trust`.

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::ensure;
use authorize::Visible;
use grants::{NoticeKind, Rule, TrustReview};

use crate::confirm::agrees;
use crate::here::Here;
use crate::rule::show;
use crate::text::{HEADING, warn};

#[derive(Debug, clap::Args)]
#[command(after_help = "\
Trust is given to the file's present content. After any change, its allowances wait for trust again.
Its restrictions hold with or without trust.

Examples:
  hallpass trust             review, then confirm
  hallpass trust --revoke")]
pub(crate) struct Args {
    /// Confirm without being asked
    #[arg(long, short)]
    yes: bool,
    /// Withdraw the trust in this project's settings
    #[arg(long, conflicts_with = "yes")]
    revoke: bool,
}

impl Args {
    pub(super) fn run(self) -> anyhow::Result<ExitCode> {
        let mut here = Here::load()?;
        let mut out = anstream::stdout();
        ensure!(here.project.is_some(), "this folder is in no project; go to one");
        if self.revoke {
            let outcome = if here.settings.distrust()? { "Trust withdrawn." } else { "Nothing was trusted." };
            writeln!(out, "{outcome}")?;
            return Ok(ExitCode::SUCCESS);
        }
        here.ensure_sound()?;
        here.settings.notices().iter().filter(|notice| notice.kind != NoticeKind::Untrusted).try_for_each(warn)?;
        let reviews = here.settings.untrusted().to_vec();
        if reviews.is_empty() {
            writeln!(out, "Nothing awaits trust.")?;
        }
        for review in reviews {
            describe(&mut out, &review, &here)?;
            if !agrees("Trust this content?", self.yes)? {
                return Ok(ExitCode::FAILURE);
            }
            here.settings.trust(&review)?;
            writeln!(out, "Trusted, until the file changes.")?;
        }
        Ok(ExitCode::SUCCESS)
    }
}

fn describe(out: &mut impl Write, review: &TrustReview, here: &Here) -> io::Result<()> {
    let line = |rule: &Rule| show::line_with_danger(rule, here);
    let mut lines: Vec<_> = review.rules.iter().map(line).collect();
    lines.extend(review.allowances.describe(line, |path| here.abbreviate(path)));
    writeln!(out, "{HEADING}{} would:{HEADING:#}", Visible(here.abbreviate(&review.file)))?;
    lines.iter().try_for_each(|line| writeln!(out, "  {}", Visible(line)))
}
