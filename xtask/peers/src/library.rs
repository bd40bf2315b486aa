//! Races within one process. Whatever a side can set up once is set up outside the timing.

use std::env;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use authorize::{Engine, Request, Run, Scope, Verdict};
use grants::{Rule, RuleAction, RuleSet, Timestamp, on_disk};
use programs::Arg;
use rippy_cli::analyzer::Analyzer;
use rippy_cli::config::Config;
use rippy_cli::verdict::Decision;
use safe_chains::pathctx::PathCtx;
use shellwords::tokenize;
use subjects::{Environment, Invocation, ProgramFacts, ProgramFile};

use crate::home::localize;
use crate::race::{Side, race};
use crate::table::{Comparison, Target};
use crate::{Setup, rules};

pub fn decision(setup: &Setup) -> Result<Comparison> {
    let home = env::home_dir().context("HOME is not set")?;
    let project = home.join("project");
    env::set_current_dir(&project)?;
    let (engine, run) = (Engine::open(&project)?, Run::default());
    let judge = |command: &str| engine.judge(&Request::shell(command), &run);
    let mut rippy = Analyzer::new(Config::load(&project, None)?, false, project.clone(), false)?;
    let folder = project.to_str().map(String::from);
    let context = || PathCtx { cwd: folder.clone(), root: folder.clone(), session_id: None };
    ensure!(judge("cat README.md").verdict() == Verdict::Allow, "Hallpass does not allow a plain read");
    ensure!(rippy.analyze("cat README.md")?.decision == Decision::Allow, "rippy does not allow a plain read");

    let commands: Vec<_> = setup.commands.iter().map(|command| localize(command, &home)).collect();
    let sides = vec![
        Side::new("Hallpass", |command: &String| judge(command)),
        Side::new("rippy", |command: &String| rippy.analyze(command)),
        Side::new("safe-chains", |command: &String| safe_chains::command_verdict_in(command, context())),
    ];
    let sides = race(&commands, setup.options.rounds, sides)?;
    Ok(Comparison { work: "Decision in process", target: Target::MedianAndTail(5.0, 10.0), sides })
}

/// Giving up is quick, so only commands that the first two sides both accept are timed, here and in [`split`].
pub fn parse(setup: &Setup) -> Result<Comparison> {
    let commands = setup.commands.iter().map(String::as_str);
    let commands: Vec<_> =
        commands.filter(|command| shellwords::parse(command).is_ok() && rable::parse(command, false).is_ok()).collect();
    let brush = brush_parser::ParserOptions::default();
    let mut tree_sitter = tree_sitter::Parser::new();
    tree_sitter.set_language(&tree_sitter_bash::LANGUAGE.into())?;
    let sides = vec![
        Side::new("Hallpass", |&command: &&str| shellwords::parse(command)),
        Side::new("rable", |command: &&str| rable::parse(command, false)),
        Side::new("brush-parser", |command: &&str| {
            brush_parser::Parser::new(command.as_bytes(), &brush).parse_program()
        }),
        Side::new("tree-sitter-bash", |command: &&str| tree_sitter.parse(command, None)),
    ];
    let sides = race(&commands, setup.options.rounds, sides)?;
    Ok(Comparison { work: "Full parse", target: Target::Median(5.0), sides })
}

pub fn split(setup: &Setup) -> Result<Comparison> {
    let commands = setup.commands.iter().map(String::as_str);
    let commands: Vec<_> =
        commands.filter(|command| tokenize(command).is_ok() && shlex::split(command).is_some()).collect();
    let sides = vec![
        Side::new("Hallpass", |&command: &&str| tokenize(command)),
        Side::new("shlex", |command: &&str| shlex::split(command)),
    ];
    let sides = race(&commands, setup.options.rounds, sides)?;
    Ok(Comparison { work: "Word splitting", target: Target::Median(3.0), sides })
}

/// Times the look-up alone, as the rest of a decision would hide its growth. Every other input matches a rule.
pub fn matching(setup: &Setup) -> Result<Comparison> {
    const FEW: usize = 100;
    let texts = setup.commands.iter().enumerate();
    let texts: Vec<_> = texts.flat_map(|(place, command)| [command.clone(), rules::prefix(place % FEW)]).collect();
    let commands: Vec<_> = texts.iter().filter_map(|text| invocation(text)).collect();
    let (folder, now) = (Path::new("/srv/app"), Timestamp::now());
    let mut sides = Vec::new();
    for (name, count) in [("among 100,000 rules", 100_000), ("among 100 rules", FEW)] {
        let effect = |number| if number % 4 == 0 { RuleAction::Deny } else { RuleAction::Allow };
        let rule =
            |number| Ok(Rule::new(effect(number), format!("{} :*", rules::prefix(number)).parse()?, Scope::Global));
        let set: RuleSet = (0..count).map(rule).collect::<Result<_>>()?;
        let matches = move |command: &Invocation| {
            let is_restricted = set.restriction(grants::RuleQuery::Command(command), Some(folder), now).is_some();
            !set.command_allowances(command.environment(), command.words(), &on_disk, now).is_empty() || is_restricted
        };
        ensure!(
            2 * commands.iter().filter(|command| matches(command)).count() >= commands.len(),
            "the rules do not match"
        );
        sides.push(Side::new(name, matches));
    }
    let sides = race(&commands, setup.options.rounds, sides)?;
    Ok(Comparison { work: "Matching", target: Target::Median(0.5), sides })
}

/// The words at the start of `text`, up to any operator, as one command.
fn invocation(text: &str) -> Option<Invocation<'_>> {
    struct NoFiles;
    impl ProgramFacts for NoFiles {
        fn identify(&self, _: &str) -> Option<ProgramFile> {
            None
        }
    }
    let tokens = tokenize(text.split(['|', '&', ';', '<', '>', '\n']).next()?).ok()?;
    let words: Vec<_> = tokens.into_iter().map(|token| Arg::exact(token.value)).collect();
    (!words.is_empty()).then(|| Invocation::new(Environment::default(), words, &NoFiles))
}
