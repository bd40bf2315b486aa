//! `git config` and `git -c`. Many settings name a program to run, and some hold a password.

use super::{reader, surely_has};
use crate::catalog::prelude::*;

/// Sections whose settings hold no credential by design.
const PUBLIC_SECTIONS: &str = "user core remote branch init pull push fetch commit tag gpg diff merge rebase status \
    log color alias submodule extensions filter safe rerere advice pager";
/// Settings that neither run anything nor lift a safeguard, whatever their value.
const HARMLESS_KEYS: &str = "color.ui color.diff color.status color.branch color.grep core.quotepath core.abbrev \
    diff.renames diff.renamelimit diff.noprefix diff.mnemonicprefix diff.algorithm log.date log.decorate \
    advice.detachedhead init.defaultbranch merge.conflictstyle user.name user.email";
/// Settings that turn off a program which git would run.
const HARMLESS_SETTINGS: &str = "core.pager=cat core.pager= core.editor=true core.editor=: sequence.editor=true \
    sequence.editor=: core.fsmonitor=false credential.helper= log.showsignature=false gc.auto=0";

/// How the keys start that make up the address of a remote.
const ADDRESS_KEYS: [&str; 2] = ["remote.", "url."];

const OPTIONS: &[Options] = &[
    switches(
        "--get, --get-all, --get-regexp --regexp, --get-urlmatch, -l --list, --local, --worktree, --global, --system, \
         --show-origin, --show-scope, --name-only, -z --null, --bool, --int, --path, --all, --no-includes",
    ),
    values(Role::Text, "--type, --default"),
    values(Role::Read, "-f --file"),
    switches("--add, --replace-all, --unset, --unset-all, --rename-section, --remove-section, -e --edit")
        .dangerous(Danger::ChangesSystem),
];

/// Git stops reading options at the first operand, so `git config a.b --get` sets a value.
pub(super) const CONFIG: Draft = reader("config").syntax(Syntax::Posix).options(OPTIONS).refine(config).subcommands(&[
    reader("get").options(OPTIONS).refine(read),
    reader("list").options(OPTIONS).refine(read),
    reader("set").options(OPTIONS).refine(write),
    reader("unset").options(OPTIONS).refine(write),
    reader("edit, rename-section, remove-section").options(OPTIONS).refine(write),
]);

/// Judges each `-c name=value` before the subcommand.
pub(super) fn judge_overrides(call: &mut Call<'_>) {
    // Git's own options stand in a row before the subcommand, so the first word that is not one of them ends them.
    let mut next = 1;
    for index in 0..call.meaning.options.len() {
        let given = call.meaning.options[index];
        if given.word > next {
            break;
        }
        next = given.value.map_or(given.word, |value| value.word) + 1;
        let Some(setting) = given.value.filter(|_| given.name == "-c") else { continue };
        if is_harmless(setting) {
            call.meaning.form.seen_through.extend(given.word..next);
        } else {
            call.run(CodeSource::Program);
            call.hazard(setting.word, Danger::RunsAnything);
            if may_hold_secret(setting) {
                call.widen(Widening::Never);
            }
        }
    }
}

/// Reports the settings that a subcommand prints, since the address of a remote may hold a password.
pub(super) fn report_shown(call: &mut Call<'_>) {
    let keys: &[&str] = match call.meaning.path.get(1..).unwrap_or_default() {
        ["remote"] if call.has(&["-v"]) => &ADDRESS_KEYS,
        ["remote", "get-url" | "show"] => &ADDRESS_KEYS,
        ["ls-remote"] if call.has(&["--get-url"]) => &ADDRESS_KEYS,
        _ => &[],
    };
    for key in keys {
        call.add(ProgramEffect::GitSettings(ArgValue::implied(key)));
    }
}

fn is_harmless(setting: ArgValue<'_>) -> bool {
    let lowered = setting.start().to_ascii_lowercase();
    lowered.split_once('=').is_some_and(|(key, _)| is_listed(HARMLESS_KEYS, key))
        || setting.is_one_of(HARMLESS_SETTINGS)
}

fn may_hold_secret(key: ArgValue<'_>) -> bool {
    let lowered = key.start().to_ascii_lowercase();
    ["token", "pass", "secret", "header", "insteadof"].iter().any(|word| lowered.contains(word))
}

fn config(call: &mut Call<'_>) {
    let is_lookup = matches!(*call.operands(), [key] if key.is_single());
    if is_lookup || surely_has(call, &["--get", "--get-all", "--get-regexp", "--get-urlmatch", "-l"]) {
        read(call);
    } else {
        write(call);
    }
}

/// The user's own configuration lies outside the project. Only settings that are known to hold no secret can be read
/// without a grant.
fn read(call: &mut Call<'_>) {
    let key = call.operands().first().copied().filter(|_| !call.has(&["--get-regexp", "--get-urlmatch"]));
    if !call.has(&["-f", "--name-only"]) || call.has(&["--get-regexp"]) {
        call.add(ProgramEffect::GitSettings(key.unwrap_or(ArgValue::implied(""))));
    }
    let is_public = |key: &ArgValue<'_>| {
        let section = key.text().and_then(|text| text.trim_start_matches('^').split(['.', '\\']).next());
        let is_exact = !call.has(&["--get-regexp"]) || key.start().starts_with('^') && !key.start().contains('|');
        section.is_some_and(|section| is_listed(PUBLIC_SECTIONS, section)) && is_exact && !may_hold_secret(*key)
    };
    if !call.has(&["--local", "--worktree", "-f"]) && !call.operands().first().is_some_and(is_public) {
        call.run(CodeSource::Program);
        call.hazard(call.command_word, Danger::Escalates);
    }
}

fn write(call: &mut Call<'_>) {
    call.run(CodeSource::Program);
    if let Some(file) = call.value(&["-f"]) {
        call.touch(Access::Write, file);
    }
    let is_local = !call.is_doubtful && !call.has(&["--global", "--system"]);
    match call.operands().first() {
        Some(key) if is_local && key.is_one_of(HARMLESS_KEYS) => {
            call.widen(Widening::Prefix(key.word + 1));
        }
        Some(&key) => {
            call.hazard(key.word, Danger::ChangesSystem);
            if may_hold_secret(key) {
                call.widen(Widening::Never);
            }
        }
        None => call.hazard(call.command_word, Danger::ChangesSystem),
    }
}

#[test]
fn examples() {
    crate::examples::check(&[
        ("git -c color.ui=never log -c", "repository, History files; through -c color.ui=never"),
        (
            "git -C . -c core.pager=x log",
            "repository, change, History files; in .; hazard core.pager=x; through -C .; grant exact",
        ),
        ("git -c http.extraHeader=x log", "repository, change, History files; hazard http.extraHeader=x; grant never"),
        ("git switch -c topic", "repository, change; grant git switch :*"),
        ("git config user.name", "repository, settings user.name*"),
        ("git config --global --get core.editor", "repository, settings core.editor*"),
        ("git config --local --list", "repository, settings *"),
        ("git config --list", "repository, settings *, change; hazard config; grant exact"),
        ("git config get github.token", "repository, settings github.token*, change; hazard get; grant exact"),
        ("git config user.name Ann", "repository, change; grant git config user.name :*"),
        ("git config core.pager --get", "repository, change; hazard core.pager; grant exact"),
        ("git config --unset user.name", "repository, change, settings user.name*; hazard --unset; grant exact"),
    ]);
}
