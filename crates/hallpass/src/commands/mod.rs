//! The subcommands. Each has a module with its `Args` and their `run`.

mod add;
mod check;
mod completions;
mod confine;
mod dialog;
mod doctor;
mod hook;
mod import;
mod log;
mod presets;
mod replay;
mod review;
mod revoke;
mod rules;
mod run;
mod serve;
mod setup;
mod trust;

use std::process::ExitCode;

use clap::Subcommand;
use grants::RuleAction;

pub(crate) use self::confine::Args as Launcher;
pub(crate) use self::hook::Args as Hook;

#[derive(Debug, Subcommand)]
pub(crate) enum Command {
    /// Save a rule that lets a command or a tool run unasked
    #[command(after_help = add::ALLOW_EXAMPLES)]
    Allow(add::Args),
    /// Save a rule that asks each time, even if another rule allows
    #[command(after_help = add::ASK_EXAMPLES)]
    Ask(add::Args),
    Check(check::Args),
    /// Print the script that completes these commands in a shell
    Completions(completions::Args),
    /// Run a program so that it can only read. Hallpass puts this in front of inline code
    #[command(hide = true)]
    Confine(Launcher),
    /// Save a rule that refuses a command or a tool, however it is spelled
    #[command(after_help = add::DENY_EXAMPLES)]
    Deny(add::Args),
    /// Put Hallpass's question to a person, for a plug-in that `setup` installs
    #[command(hide = true)]
    Dialog(dialog::Args),
    Doctor(doctor::Args),
    /// Answer a coding agent's question about one tool call
    Hook(Hook),
    /// Copy the permission rules that you already gave your coding agents
    Import(import::Args),
    Log(log::Args),
    /// Judge your agents' past calls, and suggest the grants that would save the most prompts
    Replay(replay::Args),
    Review(review::Args),
    /// Remove a saved rule
    Revoke(revoke::Args),
    /// List the rules that hold here, each with its source
    Rules(rules::Args),
    Run(run::Args),
    Serve(serve::Args),
    /// Add the hook to your coding agents, or remove it
    Setup(setup::Args),
    /// Review what this project's settings would allow, and accept it
    Trust(trust::Args),
}

impl Command {
    pub(crate) fn run(self) -> anyhow::Result<ExitCode> {
        match self {
            Self::Allow(args) => args.run(RuleAction::Allow),
            Self::Ask(args) => args.run(RuleAction::Ask),
            Self::Check(args) => args.run(),
            Self::Completions(args) => args.run(),
            Self::Confine(args) => Ok(args.run()),
            Self::Deny(args) => args.run(RuleAction::Deny),
            Self::Dialog(args) => args.run(),
            Self::Doctor(args) => args.run(),
            Self::Hook(args) => args.run(),
            Self::Import(args) => args.run(),
            Self::Log(args) => args.run(),
            Self::Replay(args) => args.run(),
            Self::Review(args) => args.run(),
            Self::Revoke(args) => args.run(),
            Self::Rules(args) => args.run(),
            Self::Run(args) => args.run(),
            Self::Serve(args) => args.run(),
            Self::Setup(args) => args.run(),
            Self::Trust(args) => args.run(),
        }
    }
}
