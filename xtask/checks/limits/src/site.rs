//! A scratch home with a project in it.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use tempfile::TempDir;

use crate::{Input, unfold};

/// A folder counts as having this size for each name in it, which makes the largest hold about 50,000.
const BYTES_PER_NAME: usize = 20;

/// A scratch home with a project in it, and a command to judge there.
#[derive(Debug)]
pub struct Site {
    home: TempDir,
    /// The command.
    pub command: String,
}

impl Site {
    /// Lays out `input` at about `size` bytes.
    ///
    /// # Errors
    /// If the scratch files cannot be written.
    pub fn new(input: &Input, size: usize) -> Result<Self> {
        let mut laid_out = Self { home: tempfile::tempdir()?, command: "ls".to_owned() };
        for file in [".git/HEAD", ".env", "a", "b", "src/a.rs", "src/b.rs", "src/deep/c.rs"] {
            write(&laid_out.project().join(file), "")?;
        }
        write(&laid_out.home().join(".ssh/id_ed25519"), "")?;
        // Two ways back to the same folder double a glob's matches at each level.
        for link in ["src/deep/x", "src/deep/y"] {
            std::os::unix::fs::symlink(".", laid_out.project().join(link))?;
        }
        match input {
            Input::Command(template) => laid_out.command = unfold(template, size),
            Input::Made(make) => laid_out.command = make(size),
            Input::Settings(template) => {
                write(&laid_out.home().join(".config/hallpass/settings.yaml"), &unfold(template, size))?;
            }
            Input::Folder(command) => {
                let folder = laid_out.project().join("many");
                fs::create_dir(&folder)?;
                (0..size / BYTES_PER_NAME).try_for_each(|count| fs::write(folder.join(format!("{count}.txt")), ""))?;
                (*command).clone_into(&mut laid_out.command);
            }
        }
        Ok(laid_out)
    }

    /// The home.
    pub fn home(&self) -> &Path {
        self.home.path()
    }

    /// The project's root.
    pub fn project(&self) -> PathBuf {
        self.home().join("project")
    }
}

fn write(path: &Path, text: &str) -> Result<()> {
    path.parent().map(fs::create_dir_all).transpose()?;
    Ok(fs::write(path, text)?)
}
