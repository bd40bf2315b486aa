//! Database shells. Each can run commands and touch files from within its language, so its statements count as code.

use crate::catalog::prelude::*;

const REDIS_READS: &str =
    "ping info get mget exists type ttl keys scan dbsize hget hgetall llen lrange smembers zrange";

pub(super) const PROGRAMS: &[Draft] = &[
    program("psql", UNCOMPARED)
        .classed(ProgramClass::Interpreter)
        .probes("--version -V --help")
        .uses_network()
        .options(&[
            switches(
                "-l --list, -A --no-align, -t --tuples-only, -q --quiet, -x --expanded, -X --no-psqlrc, -w, --csv",
            ),
            values(Role::Text, "-h --host, -p --port, -U --username, -d --dbname, -v --set, -F, -P --pset"),
            values(Role::Read, "-f --file").runs(CodeSource::Files),
            values(Role::Write, "-L --log-file"),
            values(Role::Mention, "-o --output").dangerous(Danger::RunsAnything),
            values(Role::Code, "-c --command"),
        ])
        .operands(&[Role::Text])
        .refine(|call| {
            let has_file = call.value(&["-f"]).is_some_and(|file| file.text() != Some("-"));
            if !has_file && !call.has(&["-l", "-c"]) {
                read_statements(call);
            }
            spell_out(call);
        }),
    program("mysql mariadb", UNCOMPARED)
        .classed(ProgramClass::Interpreter)
        .probes("--version -V --help")
        .uses_network()
        .options(&[
            switches("-N --skip-column-names, -B --batch, -s --silent, -t --table"),
            values(Role::Text, "-h --host, -P --port, -u --user, -D --database"),
            attached(Role::Secret, "-p --password"),
            values(Role::Code, "-e --execute, --init-command"),
        ])
        .operands(&[Role::Text])
        .refine(|call| {
            if !call.has(&["-e"]) {
                read_statements(call);
            }
        }),
    file_shell("sqlite3"),
    file_shell("duckdb"),
    program("redis-cli valkey-cli", UNCOMPARED)
        .syntax(Syntax::WordsFirst)
        .probes("--version -v --help")
        .uses_network()
        .options(&[
            switches("--raw, --no-raw, --json, --tls, -c"),
            values(Role::Text, "-h, -p, -n, -u, --user"),
            values(Role::Secret, "-a --pass"),
            values(Role::Read, "--eval").dangerous(Danger::RunsAnything),
            values(Role::Write, "--rdb"),
        ])
        .operands(&[Role::Text])
        .refine(redis),
];

/// The shell of a database that is one file.
const fn file_shell(name: &'static str) -> Draft {
    const OPTIONS: &[Options] = &[
        switches("-readonly, -header, -noheader, -column, -csv, -json, -line, -list, -table, -box, -batch, -bail"),
        values(Role::Text, "-separator, -nullvalue"),
        values(Role::Read, "-init"),
        values(Role::Code, "-cmd, -c, -s"),
    ];
    program(name, UNCOMPARED)
        .classed(ProgramClass::Interpreter)
        .syntax(Syntax::Words)
        .probes("--version -version --help -help")
        .options(OPTIONS)
        .operands(&[Role::Mention, Role::Code])
        .refine(|call| {
            if call.operands().len() < 2 {
                read_statements(call);
            }
        })
}

/// The statements come from standard input.
fn read_statements(call: &mut Call<'_>) {
    call.run(CodeSource::Inline);
}

/// Suggests only the very words, and nothing if an address among them holds a password.
fn spell_out(call: &mut Call<'_>) {
    let holds_password = |word: ArgValue<'_>| word.start().contains('@') || word.start().contains("password");
    call.widen(if call.words_from(1).any(holds_password) { Widening::Never } else { Widening::Exact });
}

fn redis(call: &mut Call<'_>) {
    spell_out(call);
    let Some(&command) = call.operands().first() else { return read_statements(call) };
    match command.text().map(str::to_ascii_lowercase).as_deref() {
        Some(name) if is_listed(REDIS_READS, name) => call.widen(Widening::Prefix(command.word + 1)),
        Some("eval" | "auth" | "hello" | "acl" | "config") => call.apply(Role::Code, command),
        _ => call.hazard(command.word, Danger::Deletes),
    }
}

#[test]
fn examples() {
    crate::examples::check(&[
        ("psql -d app -c 'select 1'", "run inline, network; hazard select 1; grant never"),
        ("psql app", "network, run inline; grant never"),
        ("psql -f a.sql app", "read a.sql, run, network; grant exact"),
        ("psql -l postgres://a:b@c", "network; grant never"),
        ("mysql -u root app", "network, run inline; grant never"),
        ("sqlite3 a.db .tables", "mention a.db, run inline; hazard .tables; grant never"),
        ("redis-cli -p 1 PING", "network; grant redis-cli -p 1 PING :*"),
        ("redis-cli flushall", "network; hazard flushall; grant exact"),
    ]);
}
