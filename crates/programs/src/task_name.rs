//! What the name of a task or script says that it does.

use crate::spelling::{is_listed, last_component};

/// Parts of names that say that something is published, deployed or destroyed.
const DRASTIC_STEMS: &str = "clean delete deploy destroy downgrade ghpages install liquibase migrate migration \
    migrator nuke promote provision prune publish purge push release remove rimraf rollback rollout teardown truncate \
    upload wipe";
/// Words that say so too, but are also parts of harmless ones, as `reset` is of `preset`.
const DRASTIC_WORDS: &str = "apply dbdrop dbreset drop dropdb kill killall reset resetdb";
/// Words that only may say so. They keep a task out of a preset, but a grant's `:*` may stand for them.
const DOUBTFUL_WORDS: &str = "add bump del down erase flush fresh jib netlify np pub rm seed ship shx submit surge tag trash update upgrade vercel";
/// Words that say that secrets are shown or replaced, as by `credentials:show` and `key:generate`.
const SECRET_WORDS: &str = "credential credentials decrypt key keys secret secrets";
/// Places that others depend on. To build for one is harmless.
const LIVE_WORDS: &str = "live prod production staging";
/// First words of names that only build or check.
const CHECKING_WORDS: &str = "assemble bench build check compile lint runtests spec test tests typecheck";
/// What is built or checked, when it comes right after such a word and ends the name: `assembleRelease`.
const CHECKED_THINGS: &str = "migration migrations release";
/// Verbs that only edit the project's own files when one of the [`EDITED_THINGS`] stands next to them: `apply_patch.py`.
const EDITING_VERBS: &str = "add apply update";
const EDITED_THINGS: &str = "fmt format golden goldens patch readme snapshot snapshots spotless test tests";
/// Whole names that hold a drastic stem, and only write or list files.
const HARMLESS_NAMES: &str = "makemigrations showmigrations";

/// Whether the name of a task, or the last name in a path, may say that it publishes, deploys, destroys or shows a
/// secret.
pub fn names_drastic_work(path: &str) -> bool {
    let name = last_component(path);
    let words = telling_words(name);
    let has = |list| words.iter().any(|word| is_listed(list, word));
    let first = words.first().map_or("", String::as_str);
    // A file such as `test_delete.py` is named for what it tests.
    if first == "test" && name.contains('.') {
        return false;
    }
    let folder = path.rsplit('/').nth(1).map(str::to_ascii_lowercase);
    are_drastic(&words)
        || folder.is_some_and(|folder| is_listed("deploy publish", &folder))
        || has(DOUBTFUL_WORDS)
        || has(SECRET_WORDS)
        || words == ["config", "show"]
        || (has(LIVE_WORDS) && !is_listed("assemble build compile", first))
}

/// Whether the name of a task plainly says that it publishes or destroys, so that a grant has to spell it.
pub(crate) fn sounds_drastic(name: &str) -> bool {
    are_drastic(&telling_words(name))
}

/// Whether `word` is by itself a verb that publishes or destroys.
pub(crate) fn is_drastic_verb(word: &str) -> bool {
    is_listed(DRASTIC_STEMS, word) || is_listed(DRASTIC_WORDS, word)
}

/// Whether the last name in `path` is that of a task that only builds or checks.
pub(crate) fn only_checks(path: &str) -> bool {
    match &*words_of(last_component(path)) {
        [run, tests, ..] if run == "run" => is_listed("test tests", tests),
        words => words.first().is_some_and(|first| is_listed(CHECKING_WORDS, first)),
    }
}

/// The words of `db:resetAll` or `db_reset-all`, in lower case.
pub(crate) fn words_of(name: &str) -> Vec<String> {
    let mut words = vec![String::new()];
    let mut follows_lower_case = false;
    for letter in name.chars() {
        if !letter.is_ascii_alphabetic() || (letter.is_ascii_uppercase() && follows_lower_case) {
            words.push(String::new());
        }
        if let Some(word) = words.last_mut().filter(|_| letter.is_ascii_alphabetic()) {
            word.push(letter.to_ascii_lowercase());
        }
        follows_lower_case = letter.is_ascii_lowercase();
    }
    words.retain(|word| !word.is_empty());
    words
}

fn are_drastic(words: &[String]) -> bool {
    let holds = |word: &str, stem: &[u8]| word.as_bytes().windows(stem.len()).any(|part| part == stem);
    let mut stems = DRASTIC_STEMS.as_bytes().split(|&byte| byte == b' ');
    let has_stem = stems.any(|stem| words.iter().any(|word| holds(word, stem)));
    // A stem may be written as two words, as in `rollBack` and `gh-pages`.
    has_stem
        || words.iter().any(|word| is_listed(DRASTIC_WORDS, word))
        || words.windows(2).any(|pair| is_listed(DRASTIC_STEMS, &pair.concat()))
}

/// The words of `name`, without those that their neighbours make harmless.
fn telling_words(name: &str) -> Vec<String> {
    let mut words = words_of(name);
    let is_edit = |verb: &str, thing: &str| is_listed(EDITING_VERBS, verb) && is_listed(EDITED_THINGS, thing);
    let of_stem = name.split_once('.').map(|(stem, _)| words_of(stem));
    let harmless = match of_stem.as_deref().unwrap_or(&words) {
        [only] if is_listed(HARMLESS_NAMES, only) => Some(0),
        [verb, thing] if is_edit(verb, thing) => Some(0),
        [thing, verb] if is_edit(verb, thing) => Some(1),
        [verb, thing] if is_listed(CHECKING_WORDS, verb) && is_listed(CHECKED_THINGS, thing) => Some(1),
        // Gradle puts the module first.
        all @ [.., verb, thing] if verb == "assemble" && thing == "release" => Some(all.len() - 1),
        _ => None,
    };
    if let Some(index) = harmless {
        words.remove(index);
    }
    words
}

#[test]
fn a_name_is_drastic_by_its_words() {
    let drastic = "deploy:web predeploy db:resetAll RESET ship bin/release.sh start:prod rollBack gh-pages apply.sh \
        apply_migrations.py migration:run build-and-release update_db.py apply_patch_to_prod.sh";
    for name in drastic.split(' ') {
        assert!(names_drastic_work(name), "{name}");
    }
    let harmless = "lint gpu_shaders presets dropdown build:prod test_delete.py target/release/app skills apply_patch.py \
        spotlessApply :app:assembleRelease test:migrations makemigrations update-snapshots";
    for name in harmless.split(' ') {
        assert!(!names_drastic_work(name), "{name}");
    }
}
