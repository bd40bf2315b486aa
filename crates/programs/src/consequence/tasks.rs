//! Tasks whose recipes we do not read, judged by their names.

use super::{Command, ProgramConsequence, Resource, destroys};
use crate::spelling::is_listed;

const STORES: &str = "db dbs database databases ecto schema tables postgres pg mysql mongo redis prisma volumes";
const EMPTYING: &str = "reset drop wipe purge truncate flush fresh recreate nuke destroy replant";
const RUINING: &str = "destroy nuke";
/// Words that show that only test data or build output is at stake, or that the task only looks.
const HARMLESS: &str = "test tests e2e cache caches build dist deps modules node plan preview check dry help";

pub(super) fn destruction(command: Command<'_>) -> Option<ProgramConsequence<'_>> {
    let count = match command.tool {
        "make" | "gmake" | "just" | "task" | "rake" | "mage" | "invoke" | "inv" | "poe" => usize::MAX,
        "rails" | "mix" => 1,
        "mise" | "deno" | "composer" | "turbo" | "pixi" | "pdm" | "hatch" => 2,
        _ => return None,
    };
    let is_for_tests = command.operands().any(|word| word.text() == Some("RAILS_ENV=test"));
    let mut names = command.operands().filter(|name| !is_for_tests && !name.start().contains(['=', '/'])).take(count);
    names.find_map(|name| {
        // `rails destroy` undoes a generator.
        let resource = named_by(name.start()).filter(|it| *it == Resource::Database || command.tool != "rails")?;
        let is_file = matches!(command.words[name.word - 1].start(), "-C" | "-f" | "-d");
        (!is_file).then(|| destroys(resource, name.word))
    })
}

/// What a task of this name destroys.
pub(super) fn named_by(task: &str) -> Option<Resource> {
    let task = task.to_ascii_lowercase();
    let words = || task.split(['-', '_', ':', '.']);
    let has = |list| words().any(|word| is_listed(list, word));
    let is_joined = words().any(|word| {
        word.strip_suffix("db").or_else(|| word.strip_prefix("db")).is_some_and(|verb| is_listed(EMPTYING, verb))
    });
    if has(HARMLESS) || task.contains(' ') || is_listed("sql py js ts", task.rsplit('.').next()?) {
        None
    } else if is_joined || (has(STORES) && has(EMPTYING)) || task == "db:schema:load" {
        Some(Resource::Database)
    } else {
        has(RUINING).then_some(Resource::Unnamed)
    }
}
