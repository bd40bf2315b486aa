//! The scripts of `package.json`.

use std::collections::HashMap;
use std::fs;

use pathscope::ResolvedPath;
use programs::{Arg, ArgValue, CodeSource, Resource, UnknownPart};
use serde::Deserialize;
use subjects::Environment;

use super::Walker;
use super::consequence::{Caused, quoted};
use crate::shell::{Shell, WorkingFolder};
use crate::{Consequence, EffectKind, PackageScript, Step};

const MAX_MANIFEST_LEN: u64 = 1 << 20;

#[derive(Deserialize)]
struct Manifest {
    #[serde(default)]
    scripts: HashMap<String, serde_json::Value>,
}

impl Walker<'_, '_> {
    /// The script `name` of the package around `folder`, with those that run before and after it. It gets the `words`
    /// after its name.
    ///
    /// `by_name` is what its name says that it destroys. That counts for a database if the script does not show what it
    /// does.
    pub(super) fn package_script(
        &mut self,
        folder: Option<&ResolvedPath>,
        name: ArgValue<'_>,
        words: &[Arg<'_>],
        by_name: Option<Resource>,
    ) -> Vec<Caused> {
        let arguments: Vec<_> = words[name.word + 1..].iter().filter(|it| it.text() != Some("--")).cloned().collect();
        let mut found = Vec::new();
        if let Some((name, (root, manifest))) = name.text().zip(folder.and_then(nearest_manifest))
            && manifest.scripts.contains_key(name)
        {
            let shell = Shell::new(Some(WorkingFolder { real: root.clone(), logical: None }), Environment::default());
            for (prefix, arguments) in [("pre", &[][..]), ("", &arguments), ("post", &[])] {
                let script = (root.clone(), format!("{prefix}{name}"));
                let text = manifest.scripts.get(&script.1).and_then(serde_json::Value::as_str);
                if let Some(text) = text.filter(|_| !self.progress.running_scripts.contains(&script)) {
                    self.progress.running_scripts.push(script.clone());
                    let steps = self.aside(&format!("{text} {}", quoted(arguments)), &shell);
                    self.progress.running_scripts.pop();
                    found.push(PackageScript { name: script.1, steps });
                }
            }
        }
        let is_unseen = found.is_empty() || found.iter().flat_map(|script| &script.steps).any(runs_unseen_code);
        let guessed = by_name.filter(|resource| is_unseen && *resource == Resource::Database);
        let guessed = guessed.map(|resource| Consequence::Destroys(resource, None));
        found.into_iter().map(Consequence::Script).chain(guessed).map(|it| (it, Some(name.word))).collect()
    }
}

/// The `package.json` in `folder` or above it, and the folder that holds it.
fn nearest_manifest(folder: &ResolvedPath) -> Option<(ResolvedPath, Manifest)> {
    let (root, file, metadata) =
        std::iter::successors(Some(folder.clone()), ResolvedPath::parent).find_map(|root| {
            let file = root.as_path().join("package.json");
            file.metadata().ok().map(|metadata| (root, file, metadata))
        })?;
    let bytes = (metadata.is_file() && metadata.len() <= MAX_MANIFEST_LEN).then(|| fs::read(file).ok())??;
    Some((root, serde_json::from_slice(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes)).ok()?))
}

fn runs_unseen_code(step: &Step) -> bool {
    step.effects.iter().any(|effect| {
        matches!(effect.kind, EffectKind::Run(CodeSource::Files) | EffectKind::Unknown(UnknownPart::Program, _))
    })
}
