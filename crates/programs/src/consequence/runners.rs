//! Commands that run a script of `package.json`, or hand a command to a container or another machine.

use super::{Command, ProgramConsequence, tasks};
use crate::{ArgValue, Meaning, ProgramEffect};

pub(super) fn consequences<'a>(command: Command<'a>, meaning: &Meaning<'a>) -> Vec<ProgramConsequence<'a>> {
    let operand = |index: usize| meaning.operands.get(index).copied();
    let script = |name: ArgValue<'a>, may_be_program| ProgramConsequence::PackageScript {
        name,
        may_be_program,
        by_name: tasks::named_by(name.start()).filter(|_| !command.is_rehearsal()),
    };
    let is_followed = || meaning.effects.iter().any(|effect| matches!(effect, ProgramEffect::Inner(_)));
    let found = match meaning.path[..] {
        ["npm" | "pnpm", "run"] => operand(0).map(|name| script(name, false)),
        ["npm" | "pnpm", name @ ("test" | "start")] => {
            let word = command.operands().find(|word| !command.may_be_value(*word) || word.text() == Some(name));
            word.map(|word| script(word.piece(name), false))
        }
        ["pnpm" | "yarn" | "bun"] | ["yarn" | "bun", "run"] => operand(0).map(|name| script(name, !is_followed())),
        ["yarn", "workspace"] => operand(1).map(|name| script(name, !is_followed())),
        ["npm", "exec"] if !is_followed() => operand(0).map(|program| ProgramConsequence::Delegates(program.word)),
        ["ssh"] => Some(ProgramConsequence::DelegatesText(operand(1).map_or(command.words.len(), |it| it.word))),
        ["docker" | "docker-compose", .., "exec" | "run"] => {
            operand(1).map(|program| ProgramConsequence::Delegates(program.word))
        }
        _ if matches!(command.tool, "run-s" | "run-p" | "npm-run-all") => {
            return command.operands().map(|name| script(name, false)).collect();
        }
        _ => wrapped(command).filter(|_| !is_followed()),
    };
    Vec::from_iter(found)
}

/// The command inside a wrapper whose description does not follow it.
fn wrapped(command: Command<'_>) -> Option<ProgramConsequence<'_>> {
    let after = |word: ArgValue<'_>| ProgramConsequence::Delegates(word.word + 1);
    let dashes = || command.arguments().find(|word| word.text() == Some("--"));
    let first = || command.operands().find(|word| !command.may_be_value(*word));
    match command.tool {
        "kubectl" | "oc" | "aws-vault" | "doppler" | "op" | "infisical" | "dotenvx" => dashes().map(after),
        "dotenv" | "cross-env" | "env-cmd" => {
            dashes().map(after).or_else(|| first().map(|program| ProgramConsequence::Delegates(program.word)))
        }
        "heroku" | "railway" | "pipenv" | "pixi" | "pdm" | "conda" | "foreman" => {
            let run = first().filter(|verb| verb.text() == Some("run"))?;
            let program = command.operands().find(|word| word.word > run.word && !command.may_be_value(*word));
            dashes().map(after).or(program.map(|program| ProgramConsequence::Delegates(program.word)))
        }
        _ => None,
    }
}
