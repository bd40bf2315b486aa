//! Which variables may stand in front of a command that a preset covers.

use std::net::Ipv4Addr;

use pathscope::FinalLink;
use programs::Arg;
use programs::spelling::is_listed;
use subjects::{Preset, WebHost};

use super::{StepPresets, is_this_machine};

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
        let is_ordinary = |name: &str, value: &str| {
            if is_listed(VIEWERS, name) {
                return NO_VIEWER.contains(&value);
            }
            let is_setting = || is_listed(HARMLESS, name) || !(is_reserved(name) || is_listed(LIVE, value));
            (is_listed(COSMETIC, name) || (preset == Preset::Build && is_setting()))
                && self.is_plain_value(value)
                && (!names_a_host(name) || is_local(value.rsplit("://").next().unwrap_or(value)))
        };
        !environment.is_cleared()
            && environment.variables().iter().all(|variable| {
                variable.value.as_ref().and_then(Arg::text).is_some_and(|value| is_ordinary(&variable.name, value))
            })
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

fn names_a_host(name: &str) -> bool {
    let name = name.to_ascii_uppercase();
    HOST_ENDS.split_ascii_whitespace().any(|end| name.ends_with(end))
}

fn is_reserved(name: &str) -> bool {
    let name = name.to_ascii_uppercase();
    is_listed(PROGRAMS, &name)
        || name.starts_with('_')
        || RESERVED_STARTS.split_ascii_whitespace().any(|start| name.starts_with(start))
        || name.split('_').any(|part| RESERVED_ENDS.split_ascii_whitespace().any(|end| part.ends_with(end)))
}
