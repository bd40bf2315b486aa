//! The statements that database shells are given.

use super::{Command, ProgramConsequence, Resource, sql};
use crate::{ArgValue, Meaning};

/// Tells what some text destroys, given whether all of it is known.
type Language = fn(&str, bool) -> Option<Resource>;

pub(super) fn destruction<'a>(
    command: Command<'a>,
    meaning: &Meaning<'a>,
    input: Option<&str>,
) -> Option<ProgramConsequence<'a>> {
    let mut file = None;
    let language: Language = match command.tool {
        "sqlite3" | "duckdb" => {
            file = Some(*meaning.operands.first().filter(|file| !file.start().contains(":memory:"))?);
            sql::destroyed_by
        }
        "psql" | "pgcli" | "mysql" | "mariadb" | "mycli" | "clickhouse" | "clickhouse-client" | "cockroach"
        | "cqlsh" | "sqlcmd" | "snowsql" | "trino" | "usql" | "bq" | "turso" | "wrangler" | "heroku" | "prisma"
        | "supabase" => sql::destroyed_by,
        "mongosh" | "mongo" => destroyed_by_mongo,
        "redis-cli" | "valkey-cli" => {
            let flushes = |line: &str| line.trim().to_ascii_lowercase().starts_with("flush");
            let resource = input?.lines().any(flushes).then_some(Resource::Database)?;
            return Some(ProgramConsequence::Destroys { resource, word: None, file });
        }
        _ => return None,
    };
    let of_word =
        |word: ArgValue<'_>| Some((language(without_option(word.start()), word.text().is_some())?, word.word));
    let given = command.arguments().find_map(of_word).map(|(resource, word)| (resource, Some(word)));
    let (resource, word) = given.or_else(|| Some((language(input?, true)?, None)))?;
    Some(ProgramConsequence::Destroys { resource, word, file })
}

/// The statement in `--command=…` or `-e…`, or else the whole word.
fn without_option(word: &str) -> &str {
    match word.split_once('=') {
        Some((name, value)) if name.starts_with("--") && !name.contains(char::is_whitespace) => value,
        _ => ["-c", "-e", "-q"].iter().find_map(|option| word.strip_prefix(option)).unwrap_or(word),
    }
}

fn destroyed_by_mongo(script: &str, _is_whole: bool) -> Option<Resource> {
    const CALLS: [(&str, Resource); 6] = [
        (".dropDatabase(", Resource::Database),
        (".drop()", Resource::Table),
        (".deleteMany({})", Resource::Rows),
        (".deleteMany()", Resource::Rows),
        (".remove({})", Resource::Rows),
        (".updateMany({},", Resource::Rows),
    ];
    // Every other piece between quotes is a string.
    let code: String = script.split(['"', '\'']).step_by(2).flat_map(str::split_whitespace).collect();
    CALLS.iter().find(|(call, _)| code.contains(call)).map(|&(_, resource)| resource)
}
