//! `hallpass confine`: the launcher that an engine puts in front of a program.

use std::convert::Infallible;
use std::env;
use std::ffi::OsString;
use std::io::{self, Write};
use std::process::{Command, ExitCode};

use authorize::{Engine, ReadLimits, Visible};
use confine::Confinement;

const NAME: &str = "confine";

/// The exit statuses that a shell gives for a program that it cannot run, and for one that it cannot find.
const NOT_RUN: u8 = 126;
const NOT_FOUND: u8 = 127;

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// What the program may read, as an engine wrote it
    limits: String,
    /// The program
    program: OsString,
    /// Its arguments
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    arguments: Vec<OsString>,
}

/// `engine`, with this program as its launcher if the launch test passes here.
pub(super) fn offered_to(engine: Engine) -> Engine {
    engine.with_launcher(|| {
        confine::launch_test().ok()?;
        Some(vec![env::current_exe().ok()?.into_os_string().into_string().ok()?, NAME.to_owned()])
    })
}

impl Args {
    /// Recognises the command without `clap`, which is faster and leaves every word of the program's as it is.
    pub(crate) fn usual() -> Option<Self> {
        let mut words = env::args_os().skip(1);
        words.next().filter(|word| word == NAME)?;
        let limits = words.next()?.into_string().ok().filter(|word| word.starts_with('{'))?;
        Some(Self { limits, program: words.next()?, arguments: words.collect() })
    }

    /// Ends as the program does. It returns only if the program was not run.
    pub(crate) fn run(self) -> ExitCode {
        let Err(error) = self.launch();
        let is_missing = matches!(error.downcast_ref(), Some(confine::Error::Start { source, .. })
            if source.kind() == io::ErrorKind::NotFound);
        _ = writeln!(io::stderr(), "hallpass: {}", Visible(format_args!("{error:#}")));
        ExitCode::from(if is_missing { NOT_FOUND } else { NOT_RUN })
    }

    fn launch(&self) -> anyhow::Result<Infallible> {
        let limits = ReadLimits::from_word(&self.limits)?;
        let paths = limits.paths(self.program.as_ref(), confine::system_paths())?;
        let confinement = Confinement::new().read(paths.read).exclude(paths.exclude);
        Ok(confinement.exec(&self.program, |command| {
            // With `env_clear`, the standard library would start the program by a slower way.
            let hidden = env::vars_os().map(|(name, _)| name).filter(|name| !limits.keeps_variable(name));
            hidden.fold(command.args(&self.arguments), Command::env_remove)
        })?)
    }
}
