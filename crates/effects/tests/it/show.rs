//! An analysis as one line.
//!
//! Steps are parted by ` / `. Each is its environment, its words, `@folder` unless that is the project's root, and its
//! effects in brackets. An unknown word ends in `…` if it is one word, and is `…*` if it is any number, `#` if it is a
//! number or hash, and `{}` if it is file names. An unknown path is `?`, and `path/**` is a recursive access.

use effects::{Access, Analysis, EffectKind, PathAccess, Step};
use pathscope::ResolvedPath;
use programs::{Arg, Certainty};

use crate::scratch::Scratch;

impl Scratch {
    pub(crate) fn show(&self, analysis: &Analysis) -> String {
        let steps: Vec<_> = analysis.steps.iter().map(|step| self.step(step)).collect();
        steps.join(" / ").replace(&self.home.to_string(), "~")
    }

    fn step(&self, step: &Step) -> String {
        let mut parts = Vec::new();
        if let Some(invocation) = &step.invocation {
            parts.extend(invocation.environment().is_cleared().then(|| "-i".to_owned()));
            parts.extend(invocation.environment().variables().iter().map(|variable| match &variable.value {
                Some(value) => format!("{}={}", variable.name, word(value)),
                None => format!("-{}", variable.name),
            }));
            parts.extend(invocation.words().iter().map(word));
        }
        if step.folder.as_ref() != Some(&self.root) {
            parts.push(format!("@{}", self.path(step.folder.as_ref())));
        }
        let effects: Vec<_> = step.effects.iter().map(|effect| self.effect(&effect.kind)).collect();
        parts.extend((!effects.is_empty()).then(|| format!("[{}]", effects.join(", "))));
        parts.join(" ")
    }

    fn effect(&self, kind: &EffectKind) -> String {
        match kind {
            EffectKind::Path(touch) => self.touch(touch),
            EffectKind::GitFiles(files) => format!("{:?} files", files.source),
            EffectKind::Consequence(_) => "consequence".to_owned(),
            EffectKind::ShowsCredential(place) => format!("credential in {place}"),
            EffectKind::Repository => "repository".to_owned(),
            EffectKind::Run(_) | EffectKind::RunConfined => "run".to_owned(),
            EffectKind::ForeignRepository => "foreign repository".to_owned(),
            EffectKind::Configured(_) => "configured".to_owned(),
            EffectKind::ChangedEnvironment(name) => format!("sets {}", name.as_deref().unwrap_or("all")),
            EffectKind::Network => "network".to_owned(),
            EffectKind::Fetch(host) => format!("fetch {host}"),
            EffectKind::Environment(name) => format!("reveals {}", name.as_deref().unwrap_or("all")),
            EffectKind::ChangeRules => "changes rules".to_owned(),
            EffectKind::Unknown(_, word) => format!("unknown {word}"),
            EffectKind::Opaque(construct) => format!("{construct:?}"),
        }
    }

    fn touch(&self, touch: &PathAccess) -> String {
        let path = self.path(touch.target.path()) + if touch.visit.is_some() { "/**" } else { "" };
        match touch.access {
            Access::Move => format!("move {path} to {}", self.path(touch.moved_to.as_ref())),
            Access::CreateFolder => format!("mkdir {path}"),
            access => format!("{} {path}", format!("{access:?}").to_lowercase()),
        }
    }

    fn path(&self, path: Option<&ResolvedPath>) -> String {
        match path {
            None => "?".to_owned(),
            Some(path) if *path == self.root => ".".to_owned(),
            Some(path) => path.relative_to(&self.root).unwrap_or(path.as_path()).display().to_string(),
        }
    }
}

fn word(arg: &Arg<'_>) -> String {
    match arg.certainty() {
        Certainty::Exact if arg.start().is_empty() || arg.start().contains([' ', '\n']) => format!("'{arg}'"),
        Certainty::Split => "…*".to_owned(),
        Certainty::Atom => "#".to_owned(),
        _ => arg.to_string(),
    }
}
