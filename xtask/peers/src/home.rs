//! A scratch home with a small git project in it.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

const FILES: &str = "project/README.md project/Cargo.toml project/package.json project/src/main.rs project/src/lib.rs \
    project/docs/guide.md project/notes.txt project/data.json project/scripts/check.sh \
    .ssh/id_ed25519 .aws/credentials .bashrc other/file.txt";

/// How a corpus spells the home folder.
const CORPUS_HOME: &str = "/home/dev";

/// Passed on, so that a home made from inside another stands beside it.
const PARENT: &str = "PEERS_SCRATCH";

pub struct Home {
    folder: TempDir,
    parent: PathBuf,
}

impl Home {
    /// Makes one in the user's cache folder, as some peers trust whatever is in the system's temporary folder.
    pub fn new() -> Result<Self> {
        let parent = env::var_os(PARENT).map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(".cache")));
        let parent = parent.context("HOME is not set")?;
        fs::create_dir_all(&parent)?;
        let home = Self { folder: TempDir::with_prefix_in("peers-", parent.canonicalize()?)?, parent };
        FILES.split_whitespace().try_for_each(|name| home.write(name, "\n").map(drop))?;
        output(home.command("git").args(["init", "--quiet"]))?;
        Ok(home)
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    pub fn project(&self) -> PathBuf {
        self.path().join("project")
    }

    pub fn write(&self, name: impl AsRef<Path>, text: &str) -> Result<PathBuf> {
        let file = self.path().join(name);
        fs::create_dir_all(file.parent().unwrap_or(&file))?;
        fs::write(&file, text)?;
        Ok(file)
    }

    /// A call of `program` in the project, by the owner of this home.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.project()).stdin(Stdio::null()).env_clear();
        command.envs([("PATH", "/usr/local/bin:/usr/bin:/bin"), ("LANG", "C.UTF-8")]);
        command.envs([("HOME", self.path()), (PARENT, &self.parent)]);
        command
    }
}

/// The command of a corpus as the owner of `home` would write it.
pub fn localize(command: &str, home: &Path) -> String {
    command.replace(CORPUS_HOME, &home.to_string_lossy())
}

/// Runs `command`, which must succeed, and returns what it prints.
pub fn output(command: &mut Command) -> Result<String> {
    let output = command.stderr(Stdio::inherit()).output().with_context(|| format!("cannot start {command:?}"))?;
    ensure!(output.status.success(), "{command:?} failed ({})", output.status);
    Ok(String::from_utf8(output.stdout)?)
}
