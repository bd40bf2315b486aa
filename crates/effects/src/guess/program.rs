//! The guesses about one program or builtin.

use std::path::Path;
use std::rc::Rc;

use pathscope::ResolvedPath;
use programs::spelling::{is_listed, last_component};
use programs::{Arg, CodeSource, Danger, Meaning};

use super::code::{self, CodeAction};
use super::flow::passes_on;
use super::{Guess, is_secret_variable, language_of};
use crate::expand::Words;
use crate::{Access, Effect, EffectKind, EffectOrigin, PathAccess, Secret, Sketch, Step};

/// Files in home in which agents keep the tokens of their servers, among ordinary settings.
const AGENT_SETTINGS: [&str; 6] = [
    ".claude.json",
    ".codeium/windsurf/mcp_config.json",
    ".copilot/mcp-config.json",
    ".cursor/mcp.json",
    ".config/Claude/claude_desktop_config.json",
    "Library/Application Support/Claude/claude_desktop_config.json",
];

const STATE: Secret = Secret::Listing("the sensitive values in Terraform's state");

const INTERPRETERS: &str = "bun deno node nodejs perl php pypy python ruby sqlite ts-node tsx";
/// In a loop, each step keeps a copy of its code.
const MAX_KEPT_CODE_LEN: usize = 32 << 10;
const DATA_OPTIONS: &str = "-d --data --data-binary --data-raw --data-urlencode -F --form --json --post-data";

/// The guesses about `step`, a program with these `args`. `input` gives the text on its standard input.
pub(crate) fn of_program(
    step: &Step,
    args: &[Arg<'static>],
    meaning: &Meaning<'_>,
    words: &Words,
    home: &ResolvedPath,
    input: impl FnOnce() -> Option<Rc<str>>,
) -> Vec<Guess> {
    let mut guesser = Guesser { step, args, words, home, found: Vec::new() };
    let program = args.first().map_or("", |program| last_component(program.start()));
    if let Some(place) = programs::printed_credential(args) {
        guesser.prints(Secret::Credential(place.to_owned()), 0);
    }
    if lists_environment_unseen(program, args) {
        guesser.prints(Secret::Environment, args.len() - 1);
    }
    guesser.follow_effects(program, input);
    guesser.follow_words(program);
    match meaning.path.as_slice() {
        ["git", "config", ..] => guesser.git_settings(meaning),
        ["docker", "compose", "config"] | ["docker-compose", "config"] => guesser.compose_settings(meaning),
        ["terraform", verbs @ ..] => guesser.terraform_state(verbs, meaning),
        _ => {}
    }
    guesser.found
}

/// The guesses about a builtin that changes the shell. Some of them list its variables when given nothing to set.
pub(crate) fn of_builtin(args: &[Arg<'_>]) -> Vec<Guess> {
    let [program, rest @ ..] = args else { return Vec::new() };
    let prints = |secret| Guess::Prints(secret, EffectOrigin::Word(0));
    let only_lists = rest.iter().all(|arg| matches!(arg.text(), Some("-p" | "-x" | "-px" | "-xp")));
    match program.start() {
        "set" if rest.is_empty() => vec![prints(Secret::Environment)],
        "export" | "declare" | "typeset" if only_lists => vec![prints(Secret::Environment)],
        "declare" | "typeset" if rest[0].text() == Some("-p") => {
            let names = rest.iter().filter_map(Arg::text).filter(|name| is_secret_variable(name));
            names.map(|name| prints(Secret::Variable(name.to_owned()))).collect()
        }
        _ => Vec::new(),
    }
}

/// Whether it lists an environment in a way that no effect tells, as `docker exec web env` does.
fn lists_environment_unseen(program: &str, args: &[Arg<'_>]) -> bool {
    match program {
        "docker" | "docker-compose" | "kubectl" | "oc" | "podman" => {
            matches!(args.last().and_then(Arg::text), Some("env" | "printenv"))
                && args.iter().any(|arg| arg.text() == Some("exec"))
        }
        "awk" | "gawk" => {
            args.iter().map(Arg::start).any(|code| code.contains("in ENVIRON") && code.contains("ENVIRON["))
        }
        _ => false,
    }
}

struct Guesser<'a> {
    step: &'a Step,
    args: &'a [Arg<'static>],
    words: &'a Words,
    home: &'a ResolvedPath,
    found: Vec<Guess>,
}

impl Guesser<'_> {
    fn follow_effects(&mut self, program: &str, input: impl FnOnce() -> Option<Rc<str>>) {
        let mut runs_inline_code = false;
        for effect in &self.step.effects {
            let EffectOrigin::Word(word) = effect.origin else { continue };
            match &effect.kind {
                EffectKind::ShowsCredential(place) => self.prints(Secret::Credential(place.clone()), word),
                EffectKind::Environment(None) if self.lists_environment(program) => {
                    self.prints(Secret::Environment, word);
                }
                EffectKind::Environment(Some(name)) if program == "printenv" && is_secret_variable(name) => {
                    self.prints(Secret::Variable(name.clone()), word);
                }
                EffectKind::Path(touch) if touch.access == Access::Read => {
                    if let Some(secret) = self.agent_settings(touch).filter(|secret| passes_on(self.args, secret)) {
                        self.prints(secret, word);
                    }
                }
                EffectKind::Run(CodeSource::Inline) => runs_inline_code = true,
                _ => {}
            }
        }
        let language = language_of(program);
        if runs_inline_code && is_listed(INTERPRETERS, language) {
            self.follow_interpreter(language, &input().unwrap_or_default());
        }
    }

    fn follow_interpreter(&mut self, language: &str, input: &str) {
        let is_code =
            |word| self.step.form.hazards.iter().any(|it| it.word == word && it.danger == Danger::RunsAnything);
        let mut pieces = Vec::new();
        for word in 1..self.args.len() {
            let text = self.sketch(word).map_or_else(|| self.args[word].start().to_owned(), Sketch::text);
            let prints_result = matches!(language, "bun" | "node" | "nodejs")
                && is_listed("-p -pe --print", self.args[word - 1].start());
            let text = if prints_result { format!("print({text})") } else { text };
            self.follow_code(&text, word);
            pieces.extend(is_code(word).then_some(text));
        }
        self.follow_code(input, 0);
        // The input is data if the code is among the words.
        let code = if pieces.is_empty() { input.to_owned() } else { pieces.join("\n") };
        let is_worth_keeping = code.len() <= MAX_KEPT_CODE_LEN && code.contains(char::is_alphanumeric);
        self.found.extend(is_worth_keeping.then_some(Guess::Code(code)));
    }

    /// Other programs that can reveal any variable, such as `go env`, print only their own.
    fn lists_environment(&self, program: &str) -> bool {
        let has = |list| self.args[1..].iter().any(|arg| arg.text().is_some_and(|text| is_listed(list, text)));
        match program {
            "env" => !has("-i - --ignore-environment") && self.args.iter().all(|arg| arg.text().is_some()),
            "printenv" | "ps" => self.args.iter().all(|arg| arg.text().is_some()),
            "jq" => has("env $ENV"),
            _ => false,
        }
    }

    /// Finds the secrets that the shell puts into the words or the input, if the program shows them.
    fn follow_words(&mut self, program: &str) {
        for word in (1..self.args.len()).filter(|_| !self.words.sketches.is_empty()) {
            let is_data = is_listed("curl wget", program) && is_listed(DATA_OPTIONS, self.args[word - 1].start());
            let is_printed = program == "echo" || (program == "printf" && self.args[1].text() != Some("-v"));
            for secret in self.sketch(word).into_iter().flat_map(Sketch::secrets).cloned().collect::<Vec<_>>() {
                if is_printed {
                    self.prints(secret, word);
                } else if is_data {
                    self.found.push(Guess::Sends(secret, EffectOrigin::Word(word)));
                }
            }
        }
        for secret in self.words.input.iter().flat_map(Sketch::secrets) {
            if passes_on(self.args, secret) {
                self.prints(secret.clone(), 0);
            }
        }
    }

    fn follow_code(&mut self, text: &str, word: usize) {
        for action in code::actions(text) {
            match action {
                CodeAction::Read(path) => {
                    self.touch(Access::Read, &path, word);
                    let Some(Guess::Effect(read)) = self.found.last() else { continue };
                    let settings = read.touch().and_then(|touch| self.agent_settings(touch));
                    if let Some(secret) = settings.filter(|_| code::prints_values(text)) {
                        self.prints(secret, word);
                    }
                }
                CodeAction::Write(path) => self.touch(Access::Write, &path, word),
                CodeAction::Delete(path) => self.touch(Access::Delete, &path, word),
                CodeAction::Print(secret) => self.prints(secret, word),
            }
        }
    }

    /// `git config --global` writes the user's own file. Settings that cannot name a program are left alone. Of a
    /// repository's own settings, only those count that make git run other hooks, or none.
    fn git_settings(&mut self, meaning: &Meaning<'_>) {
        const PLAIN_SECTIONS: &str = "advice color fetch pull push rebase rerere safe user";
        const PLAIN_KEYS: &str = "core.autocrlf init.defaultbranch";
        /// The folders among these are protected themselves.
        const USUAL_HOOKS: [&str; 6] = [".git/hooks", ".githooks", ".husky", ".husky/_", "false", "true"];
        let has = |name| meaning.options.iter().any(|given| given.name == name);
        let writes = meaning.form.hazards.iter().any(|hazard| hazard.danger == Danger::ChangesSystem);
        let Some(key) = meaning.operands.first().filter(|_| writes) else { return };
        let name = key.start().to_ascii_lowercase();
        if is_listed(PLAIN_KEYS, &name) || name.split('.').next().is_some_and(|it| is_listed(PLAIN_SECTIONS, it)) {
            return;
        }
        let top = self.step.folder.as_ref().and_then(|it| it.as_path().ancestors().find(|it| it.join(".git").exists()));
        let is_usual = |value: &str| {
            let path = Path::new(value.trim_start_matches("./"));
            let from_top = top.and_then(|top| path.strip_prefix(top).ok()).unwrap_or(path);
            USUAL_HOOKS.iter().any(|usual| from_top == Path::new(usual))
        };
        if is_listed("core.fsmonitor core.hookspath", &name)
            && meaning.operands.get(1).is_some_and(|value| !is_usual(value.start()))
            && !["--global", "--system", "-f"].into_iter().any(has)
        {
            self.touch(Access::Write, ".git/config", key.word);
        }
        for (_, file) in [("--global", "~/.gitconfig"), ("--system", "/etc/gitconfig")].iter().filter(|it| has(it.0)) {
            self.touch(Access::Write, file, key.word);
        }
    }

    /// `docker compose config` fills in the values of the environment file.
    fn compose_settings(&mut self, meaning: &Meaning<'_>) {
        const WITHOUT_VALUES: &str = "-o --output -q --quiet --hash --help --images --models --networks \
            --no-interpolate --profiles --services --variables --volumes";
        let has =
            |list| self.args.iter().any(|arg| arg.start().split('=').next().is_some_and(|it| is_listed(list, it)));
        let Some(folder) = &self.step.folder else { return };
        let given =
            |name| meaning.options.iter().find(|it| it.name == name)?.value.map(|it| folder.as_path().join(it.start()));
        let project = given("--project-directory").or_else(|| Some(given("-f")?.parent()?.to_owned()));
        let file = given("--env-file").unwrap_or_else(|| project.as_deref().unwrap_or(folder.as_path()).join(".env"));
        if !has(WITHOUT_VALUES) && file.is_file() {
            self.prints(Secret::Listing("the values of the environment file"), 0);
        }
    }

    /// Terraform hides a sensitive value, unless it is asked for by name or as JSON.
    fn terraform_state(&mut self, verbs: &[&str], meaning: &Meaning<'_>) {
        let is_json = meaning.options.iter().any(|given| given.name == "-json");
        let is_secret = |name: &str| {
            subjects::names_secret(name)
                || ["kubeconfig", "kube_config", "connection_string", "database_url"].iter().any(|it| name.contains(it))
        };
        match (verbs, &meaning.operands[..]) {
            (["output"], [name]) if is_secret(name.start()) => {
                self.prints(Secret::Credential("Terraform's state".to_owned()), name.word);
            }
            (["output" | "show"], []) if is_json => self.prints(STATE, 0),
            (["state", "pull"], []) => self.prints(STATE, 0),
            _ => {}
        }
    }

    fn agent_settings(&self, touch: &PathAccess) -> Option<Secret> {
        let in_home = touch.target.path()?.as_path().as_os_str().as_encoded_bytes();
        let in_home = in_home.strip_prefix(self.home.as_path().as_os_str().as_encoded_bytes())?.get(1..)?;
        let file = AGENT_SETTINGS.iter().find(|file| file.as_bytes() == in_home)?;
        Some(Secret::Settings(format!("~/{file}")))
    }

    fn sketch(&self, word: usize) -> Option<&Sketch> {
        self.words.sketch_at(*self.words.spans.get(word)?)
    }

    fn prints(&mut self, secret: Secret, word: usize) {
        self.found.push(Guess::Prints(secret, EffectOrigin::Word(word)));
    }

    fn touch(&mut self, access: Access, path: &str, word: usize) {
        let path = pathscope::expand_tilde(path.as_ref(), self.home);
        let Some(mut touch) = PathAccess::at(access, self.step.folder.as_ref(), &path.to_string_lossy()) else {
            return;
        };
        touch.visit = (access == Access::Delete).then(Default::default);
        let (kind, origin) = (EffectKind::Path(touch), EffectOrigin::Word(word));
        self.found.push(Guess::Effect(Effect { kind, origin, span: self.step.span }));
    }
}
