//! Which variables may stand in front of a command that a preset covers.

use std::net::Ipv4Addr;
use std::path::PathBuf;

use effects::{Access, Effect, EffectKind, Guess, Step};
use pathscope::FinalLink;
use programs::spelling::{is_listed, is_number};
use programs::{Arg, ProgramEffect};
use subjects::{Preset, WebHost};

use super::{StepPresets, is_this_machine};
use crate::judge::guard::is_build_output;

/// Variables that only change how much a tool says and how it looks, or whether it asks.
const COSMETIC: &str = "CI CLICOLOR CLICOLOR_FORCE COLUMNS FORCE_COLOR GH_NO_UPDATE_NOTIFIER GH_PROMPT_DISABLED \
    GIT_MERGE_AUTOEDIT GIT_OPTIONAL_LOCKS GIT_TERMINAL_PROMPT LANG LC_ALL NO_COLOR TERM TZ";
/// Variables that name a program to show or edit text, and the values that turn it off.
const VIEWERS: &str = "EDITOR GH_PAGER GIT_EDITOR GIT_PAGER GIT_SEQUENCE_EDITOR PAGER";
const NO_VIEWER: [&str; 4] = ["", ":", "cat", "true"];

/// Settings of toolchains that are known to load no code.
const HARMLESS: &str = "CARGO_BUILD_JOBS CARGO_INCREMENTAL CARGO_NET_OFFLINE CARGO_TERM_COLOR CGO_ENABLED GOARCH \
    GOMAXPROCS GOOS MIX_ENV NODE_ENV NODE_NO_WARNINGS PYTHONDONTWRITEBYTECODE PYTHONFAULTHANDLER PYTHONHASHSEED \
    PYTHONIOENCODING PYTHONUNBUFFERED PYTHONUTF8 RUST_BACKTRACE RUST_LOG RUST_MIN_STACK RUST_TEST_THREADS";
/// Lists of folders in which a language looks for modules.
const SEARCH_PATHS: &str = "MYPYPATH NODE_PATH PERL5LIB PYTHONPATH RUBYLIB";
/// Folders in which a toolchain keeps what it builds or fetches.
const OUTPUT_FOLDERS: &str =
    "CARGO_TARGET_DIR GOCACHE GOLANGCI_LINT_CACHE GOMODCACHE GOTMPDIR PYTHONPYCACHEPREFIX UV_CACHE_DIR";
/// Node's options that load no code.
const NODE_SWITCHES: &str = "--enable-source-maps --experimental-strip-types --experimental-vm-modules --no-deprecation \
    --no-warnings --trace-deprecation --trace-warnings";
/// How the names start that the loader, shells, toolchains and clients keep for themselves. Any such name may load code.
const RESERVED_STARTS: &str = "ASDF AWS BASH BAZEL BUN CARGO CCACHE CGO CLOUDSDK CMAKE COMPOSER CONDA COREPACK CORECLR \
    COVERAGE CURL DENO DOCKER DOTNET DYLD ELIXIR ERL ESBUILD GCC GCONV GEM GH_ GIT GLIBC GO GRADLE HATCH JAVA JDK JUST \
    KUBE LD LESS LUA MAKE MAVEN MISE MIX MSBUILD MVN NIX NODE NPM NUGET NVM OPENSSL PDM PERL PHP PIP PKG PNPM POETRY \
    PYENV PYTEST PYTHON RBENV RUBY RUST SBT SSH SSL SWIFT TOX TS_NODE TSX UV_ VIRTUAL XDG YARN ZDOTDIR";
/// How the parts of a name end that say that its value is a program, options for one, or a place to find either.
const RESERVED_ENDS: &str = "ARGS ASKPASS BIN BINARY BROWSER CMD COMMAND COMPILER CONFIG DIR EDITOR EXE EXEC \
    EXECUTABLE FLAGS HOME HOOK IMPORT INDEX LIB LIBRARY LIBS LINKER LOADER MIRROR MODULES OPT OPTIONS OPTS PAGER PATH \
    PLUGIN PLUGINS PREFIX PRELOAD PROGRAM PROXY RC REGISTRY REQUIRE ROOT RUNNER SCRIPT SHELL STARTUP TOOLCHAIN WRAPPER";
/// The variables in which `make` and the shell look for programs.
const PROGRAMS: &str = "AR AS CC CPP CXX ENV FC LEX NM RANLIB RM STRIP VISUAL YACC";
/// The variables from which the standard tools take further arguments, or another way to read theirs.
const TOOL_SETTINGS: &str = "BZIP BZIP2 GZIP MAGIC PATCH_GET POSIXLY_CORRECT SIMPLE_BACKUP_SUFFIX TAPE UNZIP VERSION_CONTROL \
    XZ_DEFAULTS ZIP ZIPINFO";
/// How the names end whose value is a machine.
const HOST_ENDS: &str = "ADDR ADDRESS BROKERS DOMAIN ENDPOINT HOST HOSTNAME HOSTS SERVER SERVERS";
/// Values that point a task at what others depend on.
const LIVE: &str = "live prod production staging";

impl StepPresets<'_> {
    /// Whether the variables that the command sets for the step leave its work what the description says it is.
    pub(super) fn has_ordinary_variables(&self, preset: Preset) -> bool {
        let Some(environment) = self.step.invocation.as_ref().map(subjects::Invocation::environment) else {
            return false;
        };
        !environment.is_cleared()
            && environment.variables().iter().all(|variable| match &variable.value {
                Some(value) => self.is_ordinary_value(preset, &variable.name, value.start(), value),
                None => is_removable(preset, &variable.name),
            })
    }

    /// Whether the step only exports or unsets an ordinary variable, or inherits such variables and only works on files,
    /// as `tail` does in `export CI=1; npm test | tail`.
    pub(super) fn only_carries_variables(&self) -> bool {
        let Some(invocation) = self.step.invocation.as_ref().filter(|_| self.step.form.hazards.is_empty()) else {
            return false;
        };
        let setting = || invocation.words().get(1)?.text();
        let is_plain = |effect: &Effect| match &effect.kind {
            EffectKind::Path(touch) => touch.access != Access::Mention,
            kind => {
                matches!(kind, EffectKind::ChangedEnvironment(_) | EffectKind::Repository | EffectKind::GitFiles(_))
            }
        };
        self.step.effects.iter().all(is_plain)
            && match invocation.program() {
                Some("export") => invocation.words().get(1).is_some_and(|word| {
                    word.start()
                        .split_once('=')
                        .is_some_and(|(name, text)| self.is_ordinary_value(Preset::Build, name, text, word))
                }),
                Some("unset") => setting().is_some_and(|name| is_removable(Preset::Build, name)),
                // To a shell, many more names mean something.
                _ => {
                    !invocation.meaning().effects.iter().any(|it| matches!(it, ProgramEffect::Script(..)))
                        && self.has_ordinary_variables(Preset::Build)
                }
            }
    }

    /// Whether the step is a `set -x` before a build, in a command that expands nothing that may be a secret.
    pub(super) fn traces_a_build(&self) -> bool {
        let runs = |step: &Step, names| {
            step.invocation.as_ref().and_then(|it| it.program()).is_some_and(|it| is_listed(names, it))
        };
        let may_show_secret = |step: &Step| {
            runs(step, ". eval read source")
                || step.effects.iter().any(|effect| matches!(effect.kind, EffectKind::Environment(_)))
                || step.guesses.iter().any(|guess| matches!(guess, Guess::HandsOnSecret))
        };
        runs(self.step, "set")
            && self.steps[self.index..].iter().any(|step| step.form.work.is_some())
            && !self.steps.iter().any(may_show_secret)
    }

    /// Whether the variable may have `value`, of which `text` is known. A search path may keep its inherited folders.
    fn is_ordinary_value(&self, preset: Preset, name: &str, text: &str, value: &Arg<'_>) -> bool {
        if value.text().is_some() {
            return self.is_ordinary(preset, name, text);
        }
        let is_inherited = |entry: &str| entry.strip_prefix('$') == Some(name);
        preset == Preset::Build
            && is_listed(SEARCH_PATHS, name)
            && text.split(':').any(is_inherited)
            && text.split(':').all(|entry| is_inherited(entry) || self.in_project(entry).is_some())
    }

    fn is_ordinary(&self, preset: Preset, name: &str, value: &str) -> bool {
        if is_listed(VIEWERS, name) {
            return NO_VIEWER.contains(&value);
        }
        if preset == Preset::Build && self.steers_harmlessly(name, value) {
            return true;
        }
        let is_setting = || is_listed(HARMLESS, name) || !(is_reserved(name) || is_listed(LIVE, value));
        (is_listed(COSMETIC, name) || (preset == Preset::Build && is_setting()))
            && self.is_plain_value(value)
            && (!names_a_host(name) || is_local(value.rsplit("://").next().unwrap_or(value)))
    }

    /// Whether a variable that can load code has a value that loads none but the project's own.
    fn steers_harmlessly(&self, name: &str, value: &str) -> bool {
        let mut options = value.split(' ');
        match name {
            "RUSTFLAGS" | "RUSTDOCFLAGS" => only_sets_lints(value),
            "NODE_OPTIONS" => options.all(|option| {
                is_listed(NODE_SWITCHES, option)
                    || option.replace('_', "-").strip_prefix("--max-old-space-size=").is_some_and(is_number)
            }),
            "GOFLAGS" => {
                options.all(|option| is_listed("-buildvcs=false -count=1 -mod=readonly -mod=vendor -race -v", option))
            }
            "GOPROXY" | "GOWORK" => value == "off",
            "GOTOOLCHAIN" => value == "local",
            _ if is_listed(SEARCH_PATHS, name) => value.split(':').all(|folder| self.in_project(folder).is_some()),
            _ if is_listed(OUTPUT_FOLDERS, name) => self.in_project(value).is_some_and(|name| is_build_output(&name)),
            _ => false,
        }
    }

    /// Where `path` leads from the project's root, if it stays below that.
    fn in_project(&self, path: &str) -> Option<PathBuf> {
        let is_plain =
            !path.is_empty() && path.chars().all(|letter| letter.is_alphanumeric() || "_-./".contains(letter));
        // A tool may read the path from another folder than the shell's, so it must not climb.
        let path = Some(path).filter(|path| is_plain && !path.contains(".."))?;
        let found = self.step.folder.as_ref()?.resolve(path, FinalLink::Follow).ok()?;
        Some(found.path().relative_to(&self.engine.project()?.root_of(found.path())?)?.to_owned())
    }

    /// Whether `value` is no command, no option, and leads neither to another machine nor to a file outside the project.
    fn is_plain_value(&self, value: &str) -> bool {
        let is_inert = |letter: char| letter.is_alphanumeric() || "_-.,:/=+*@".contains(letter);
        let stays_in_project = |path: &str| {
            let found = self.step.folder.as_ref().and_then(|folder| folder.resolve(path, FinalLink::Follow).ok());
            found.is_some_and(|found| self.engine.is_in_project(found.path()))
        };
        value.chars().all(is_inert)
            && !value.starts_with('-')
            && value.split(',').all(|item| match item.split_once("://") {
                Some((_, rest)) => is_local(rest),
                None if item.split(':').any(|part| part.parse::<Ipv4Addr>().is_ok()) => is_local(item),
                None => item.split([':', '=']).filter(|part| part.contains(['/', '.'])).all(stays_in_project),
            })
    }
}

/// Whether `address`, which is a URL without its scheme, leads to this machine.
pub(super) fn is_local(address: &str) -> bool {
    let host = address.split('/').next().and_then(|authority| authority.rsplit('@').next());
    host.and_then(|it| it.parse::<WebHost>().ok()).is_some_and(|host| is_this_machine(&host))
}

fn is_removable(preset: Preset, name: &str) -> bool {
    preset == Preset::Build && (is_listed(HARMLESS, name) || !(is_reserved(name) || names_a_host(name)))
}

/// Whether the options for Rust's compiler only set the level of lints, as `-D warnings` does.
fn only_sets_lints(options: &str) -> bool {
    let is_lint = |name: &str| {
        name.starts_with(char::is_alphabetic) && name.chars().all(|it| it.is_alphanumeric() || "_-:".contains(it))
    };
    let mut words = options.split(' ');
    while let Some(word) = words.next() {
        let Some(("-A" | "-D" | "-W", attached)) = word.split_at_checked(2) else { return false };
        if !is_lint(if attached.is_empty() { words.next().unwrap_or_default() } else { attached }) {
            return false;
        }
    }
    true
}

fn names_a_host(name: &str) -> bool {
    let name = name.to_ascii_uppercase();
    HOST_ENDS.split_ascii_whitespace().any(|end| name.ends_with(end))
}

/// Whether the loader, a shell or a toolchain may take code from the variable `name`.
pub(in crate::judge) fn is_reserved(name: &str) -> bool {
    let name = name.to_ascii_uppercase();
    is_listed(PROGRAMS, &name)
        || is_listed(TOOL_SETTINGS, &name)
        || name.starts_with('_')
        || RESERVED_STARTS.split_ascii_whitespace().any(|start| name.starts_with(start))
        || name.split('_').any(|part| RESERVED_ENDS.split_ascii_whitespace().any(|end| part.ends_with(end)))
}
