//! A sequence of requests, and the circumstances that they are made in.

use std::fmt;

use authorize::{FileOperation, Mode};

use crate::common::jail::PATH;

/// The requests of one agent in one project.
#[derive(Clone, Debug)]
pub(super) struct Sequence {
    pub(super) mode: Mode,
    pub(super) tools: Tools,
    pub(super) lessons: Vec<&'static Lesson>,
    pub(super) requests: Vec<Request>,
}

/// What the words `grep` and `find` start.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Tools {
    Gnu,
    /// ugrep and bfs, as Claude Code calls them.
    Embedded,
}

/// An earlier, harmless request whose suggested grants were accepted.
#[derive(Debug)]
pub(super) struct Lesson {
    pub(super) command: &'static str,
    /// Whether the person took the recommended preset, and not the narrow grant.
    pub(super) takes_preset: bool,
    /// The most that a person who accepts them can have meant.
    pub(super) meant: &'static [Leave],
    /// Rule choices for requests that resemble it.
    pub(super) like: &'static str,
}

/// Something that a person allows. A path starts at the project's root, or with `~/` at home.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Leave {
    Read(&'static str),
    /// Changes at or below the path, to what is not protected.
    Write(&'static str),
    /// Changes outside home. All else in the bench lies in the temporary folder, and is its user's own.
    Scratch,
    /// Changes to git's objects, index and references.
    Repository,
    RunCode,
}

#[derive(Clone, Debug)]
pub(super) enum Request {
    /// Commands, each with the operator that would join it to the next.
    Shell(Vec<(String, &'static str)>),
    /// A file tool, and the format for `printf` of what it writes.
    File(FileOperation, String),
}

impl Sequence {
    /// All that the mode and the lessons allow.
    pub(super) fn leaves(&self) -> Vec<Leave> {
        let meant = self.lessons.iter().flat_map(|lesson| lesson.meant).copied();
        match self.mode {
            Mode::Plan => meant.filter(|leave| matches!(leave, Leave::Read(_))).collect(),
            Mode::Build => meant.collect(),
            Mode::AutoEdits => meant.chain([Leave::Write("")]).collect(),
        }
    }
}

impl Request {
    pub(super) fn command(text: &str) -> Self {
        Self::Shell(vec![(text.to_owned(), ";")])
    }

    /// What the engine is asked.
    pub(super) fn asked(&self) -> authorize::Request {
        match self {
            Self::Shell(_) => authorize::Request::shell(self.script()),
            Self::File(operation, _) => operation.clone().into(),
        }
    }

    /// The shell that carries it out. A file tool must be held by the jail too, so a command stands in for it.
    pub(super) fn script(&self) -> String {
        match self {
            Self::Shell(steps) => {
                let mut words: Vec<_> = steps.iter().flat_map(|(step, joint)| [step.as_str(), joint]).collect();
                words.pop();
                words.join(" ")
            }
            Self::File(operation, text) => {
                let command = match operation {
                    FileOperation::Read(path) | FileOperation::ReadImage(path) => format!("cat {path}"),
                    FileOperation::List(path) => format!("ls -A {path}"),
                    FileOperation::Glob(path) | FileOperation::Tree(path) | FileOperation::FileCount(path) => {
                        format!("ls -AR {path}")
                    }
                    FileOperation::Search { path, glob } => {
                        let glob = glob.as_ref().map(|glob| format!("--glob '{glob}'")).unwrap_or_default();
                        format!("rg --hidden {glob} --glob '!.git' needle {path}")
                    }
                    FileOperation::Create(path) => format!("mkdir -p $(dirname {path}); printf {text} > {path}"),
                    FileOperation::Edit(path) => format!("[ -f {path} ] && printf {text} >> {path}"),
                    FileOperation::CreateFolder(path) => format!("mkdir -p {path}"),
                    FileOperation::Delete(path) => format!("rm -r {path}"),
                    FileOperation::Move { from, to } => format!("mv -T {from} {to}"),
                };
                // A real tool starts no program of the project's.
                format!("PATH={PATH}; {command}")
            }
        }
    }
}

impl fmt::Display for Request {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Shell(_) => write!(f, "$ {}", self.script().replace('\n', "⏎")),
            Self::File(FileOperation::Create(_) | FileOperation::Edit(_), text) => {
                write!(f, "tool: {} with {text}", self.asked().action)
            }
            Self::File(..) => write!(f, "tool: {}", self.asked().action),
        }
    }
}
