//! What cannot be followed is reported, and everyday commands are not.

use effects::{EffectKind, OpaqueConstruct};

use crate::scratch::{Scratch, report};

/// Each command has `expected` among its opaque constructs, or with `None` has no such thing.
fn check(scratch: &Scratch, expected: Option<OpaqueConstruct>, commands: &[&str]) {
    report(commands.iter().filter_map(|command| {
        let effects = scratch.analyse(command).steps.into_iter().flat_map(|step| step.effects);
        let found: Vec<_> = effects
            .filter_map(|effect| if let EffectKind::Opaque(construct) = effect.kind { Some(construct) } else { None })
            .collect();
        let is_right = expected.map_or(found.is_empty(), |expected| found.contains(&expected));
        (!is_right).then(|| format!("{command:?} has {found:?}, not {expected:?}"))
    }));
}

#[test]
#[rustfmt::skip]
fn evaluation() {
    check(&Scratch::new(), Some(OpaqueConstruct::Evaluation), &[
        "eval ls", "printf -v a b", "echo ${a@P}", "echo ${!a}", "[[ -v a ]]", "test -v 'a[0]'", "bash -c 'ls ('",
        "a='$(ls)'; echo >&$a", "a='cd src'; $a", "command \"$(date)\" src", "$(wc -l < a.md) cd src",
    ]);
}

#[test]
#[rustfmt::skip]
fn arithmetic_that_may_run_code() {
    check(&Scratch::new(), Some(OpaqueConstruct::Arithmetic), &[
        "echo $((a))", "a='b[$(ls)]'; ((a))", "echo $(($(date)))", "[[ $(date) -gt 1 ]]", "a[b]=1", "echo ${a[b]}",
        "echo ${a:b}",
        // Zsh has made the variable an integer.
        "((i = 1)); i='a[$(ls)]'", "for ((i = 0; i < 1; i++)); do read i; done", "((i = 1)); i=a ls",
        "((i = 1)); export i=a", "((i = 1)); for i in a; do ls; done",
    ]);
}

/// Bash would skip the rest of the line, and run the next in a state that no path through the script leads to.
#[test]
#[rustfmt::skip]
fn arithmetic_that_may_fail() {
    check(&Scratch::new(), Some(OpaqueConstruct::Arithmetic), &[
        "a=.env; echo $((1 / 0)); a=a.md\ncat $a", "echo $((1 % $?))", "echo $((1 +))", "echo $((1 2))", "echo $((08))",
        "a=08; echo $((a))", "echo $((2 ** -1))", "echo $((1 / 2 ** 64))", "echo $((1 ? 2))", "echo $((1++))",
        "n=1; echo $((n--, 1 / n))", "a=x; echo ${a:1:-2}", "a=x; echo ${a[-9]}",
    ]);
}

#[test]
#[rustfmt::skip]
fn the_state_of_the_shell() {
    check(&Scratch::new(), Some(OpaqueConstruct::ShellState), &[
        "PATH=(a b)",
        "shopt -s dotglob", "set -f", "alias ls=rm", "trap ls EXIT", "exec 3> a", "IFS=/", "declare -i a", "path=.",
        "echo ${a:=b}", "n=1; echo $((n++))", "cd -P src", "cd -- -", "command cd src", "noglob cd src", "a=b cd src",
        "TOKEN=a read TOKEN", "MATCH=a.md", "DIRSTACKSIZE='a[$(ls)]'", "env CDPATH=/ sh -c 'cd etc'", "cat 0> a",
    ]);
    check(&Scratch::new(), Some(OpaqueConstruct::Function), &["ls() { true; }", "function ls { true; }"]);
}

#[test]
#[rustfmt::skip]
fn what_zsh_reads_differently() {
    check(&Scratch::new(), Some(OpaqueConstruct::DiffersInZsh), &[
        "echo $a[1]", "echo $a:h", "echo $=a", "echo $é", "echo **/a", "echo *//f", "echo [a/b]", "echo {,a}",
        "echo {01..3}", "n=3; echo {1..${n}}", "e=; echo {1.${e}.3}", "echo a}", "{ls}", "echo >! a", "cat <1-2",
        "echo 12> a", "echo $'\\0'", "echo $\"a\"", "echo ${a:-*(e:ls:)}", "echo ${a^^}", "true &! cd src && ls",
        "echo $((1)\\\n)", "a=b echo > $a", "echo {a} > b",
        "echo $~/", "a=b; c=${a:-{1..3}}", "true &!a=b ls", "echo {$,}HOME", "07= ls", "echo <() a",
        "a=b; echo \"$\\\n{a}\"",
    ]);
}

#[test]
#[rustfmt::skip]
fn what_dash_reads_differently() {
    let commands = [
        "echo &> a", "echo {a,b}", "echo $'a'", "[[ a ]]", "((1))", "cat <<< a", "cat <(ls)", "ls |& cat", "a=(b)",
        "a+=b", "echo [^a]", "echo ${HOME/a/b}", "time ls", "pushd src", "a=b :", "echo $RANDOM",
    ];
    check(&Scratch::new().under_sh(), Some(OpaqueConstruct::DiffersInDash), &commands);
    check(&Scratch::new(), None, &commands);
    check(&Scratch::new(), Some(OpaqueConstruct::DiffersInDash), &["sh -c 'ls &> a'"]);
}

#[test]
#[rustfmt::skip]
fn what_the_bash_of_macos_reads_differently() {
    check(&Scratch::new(), Some(OpaqueConstruct::DiffersInOldBash), &["echo $((\"1\"))"]);
    let on_macos = cfg!(target_os = "macos").then_some(OpaqueConstruct::DiffersInOldBash);
    check(&Scratch::new(), on_macos, &["echo \"$(cat <<'E'\n1) `ls`\nE\n)\"", "echo \"$(cat <<'E'\n'\nE\n)\" ')`ls`'"]);
}

#[test]
#[rustfmt::skip]
fn uncertain_globs() {
    check(&Scratch::new(), Some(OpaqueConstruct::Glob), &[
        "echo .*", "cp *.md", "cd -; echo *", "echo [a-c].md", "echo .[D-F]nv", "echo [+-z]*", "cat > new < n*",
    ]);
}

#[test]
#[rustfmt::skip]
fn everyday_commands() {
    check(&Scratch::new(), None, &[
        "cd src && cargo test 2>&1 | tail -20",
        "git commit -m \"$(cat <<'EOF'\nIt's $5 (or so)\nEOF\n)\"",
        "git diff $(git merge-base main HEAD)..HEAD; git show $(git rev-parse HEAD)~1",
        "for f in src/*.rs; do echo \"== $f\"; head -5 \"$f\"; done",
        "n=0; while IFS= read -r line; do n=$((n + 1)); printf '%d %s\\n' $n \"$line\"; done < a.md",
        "start=$SECONDS; echo $(((SECONDS - start) / 60)) $((2 ** 10)) $((start > 1 ? 1 : 0))",
        "for ((i = 0; i < 9; i += 2)); do ((i % 4 == 0)) && echo $i; done",
        "cd src && npm run dev > /dev/null 2>&1 &\nsleep 1; kill $!",
        "make; echo \"exit: $? ${PIPESTATUS[0]}\"; exit $?",
        "grep -E 'a$|^b' \\\n  \"c$\" src/{lib,main}.rs [0-9]* \"${HOME:0:5}\"",
        "git commit -m \"$(cat <<'EOF'\nUse `a` (not `b`)\n\n1) Then c\nEOF\n)\"",
        "cd -; scripts/check.sh",
        "set -euo pipefail; export PATH=\"$HOME/bin:$PATH\"; time make",
    ]);
}
