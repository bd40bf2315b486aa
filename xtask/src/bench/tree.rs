//! A scratch home whose project is a repository of 1.1 million names.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Result, ensure};

use crate::process::run;

const STEMS: [&str; 5] = ["index", "request_handler", "Button", "util", "user-service"];
const EXTENSIONS: [&str; 4] = ["rs", "ts", "json", "md"];
const MODULES: usize = 50_000;
/// Those in `node_modules`, which git ignores.
const IGNORED_MODULES: usize = 2_300;

pub(super) struct Tree {
    home: PathBuf,
}

impl Tree {
    /// Builds the tree in `home`, unless an earlier run has left it there.
    pub(super) fn at(home: &Path) -> Result<Self> {
        fs::create_dir_all(home)?;
        let tree = Self { home: home.canonicalize()? };
        let finished = tree.home.join("finished");
        if !finished.exists() {
            ensure!(
                fs::read_dir(home)?.next().is_none(),
                "{} is not empty, and holds no finished tree",
                home.display()
            );
            tree.build()?;
            File::create(finished)?;
        }
        Ok(tree)
    }

    pub(super) fn project(&self) -> PathBuf {
        self.home.join("project")
    }

    /// Writes a file, whose `name` starts in home.
    pub(super) fn write(&self, name: &str, text: &str) -> Result<PathBuf> {
        let file = self.home.join(name);
        fs::create_dir_all(file.parent().unwrap_or(&file))?;
        fs::write(&file, text)?;
        Ok(file)
    }

    /// A call of `program` in the project, by the owner of this home.
    pub(super) fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.project()).stdin(Stdio::null()).env_clear();
        command.env("PATH", "/usr/local/bin:/usr/bin:/bin").env("HOME", &self.home);
        command
    }

    /// A million files are committed and unchanged, so every check has to look at all of them. The one secret is an
    /// ignored `.env`.
    fn build(&self) -> Result<()> {
        for module in 0..MODULES {
            self.fill(&format!("pkg-{}/area-{}/mod-{}", module / 500, module / 20 % 25, module % 20))?;
        }
        for module in 0..IGNORED_MODULES {
            self.fill(&format!("node_modules/lib-{module}"))?;
        }
        self.write("project/.gitignore", "node_modules/\n/target\n*.log\n.env\n")?;
        self.write("project/.env", "TOKEN=none\n")?;
        self.write(".gitconfig", "[user]\nname = bench\nemail = bench@example.com\n[gc]\nauto = 0\n")?;
        for words in ["init --quiet", "add .", "commit --quiet --message=start"] {
            run(self.command("git").args(words.split(' ')))?;
        }
        Ok(())
    }

    fn fill(&self, folder: &str) -> Result<()> {
        let folder = self.project().join(folder);
        fs::create_dir_all(&folder)?;
        for stem in STEMS {
            for extension in EXTENSIONS {
                File::create(folder.join(stem).with_extension(extension))?;
            }
        }
        Ok(())
    }
}
