//! Paths that are only partly known, or only guessed. They are judged by what they most likely are.

use std::path::Path;

use effects::{Access, PathAccess, PathTarget, Sketch, UnknownPath};
use grants::GuardKind;
use pathscope::{FileAccess, FileKind, FinalLink, Protection, Resolution, ResolvedPath, abbreviate_home};
use programs::glob::{GlobCase, matches};

use super::lost_work::is_build_output;
use crate::Harm;
use crate::judge::Judge;

/// How many names of a folder are tried against a glob.
const MAX_NAMES: usize = 2000;

impl Judge<'_> {
    /// The harm in an access that the step with this index probably makes.
    pub(super) fn guessed_harm(&self, index: usize, touch: &PathAccess) -> Option<Harm> {
        let protected = touch.target.resolution().and_then(|target| self.protected_harm(touch.access, target));
        protected.or_else(|| self.harm_to_files(index, touch))
    }

    /// The harm in an access to a path of which only `known` is known.
    pub(super) fn partly_known_harm(&self, index: usize, touch: &PathAccess, known: &UnknownPath) -> Option<Harm> {
        let sketch = &known.sketch;
        if sketch.starts_in_temporary() || matches!(touch.access, Access::Enter | Access::List | Access::Mention) {
            return None;
        }
        let text = sketch.text();
        if text.is_empty() {
            // After a `cd` to an unknown folder, the name alone can still tell a secret.
            let target = self.resolve_from(index, &known.text).filter(|_| touch.access == Access::Read)?;
            return self.protected_harm(Access::Read, &target);
        }
        if touch.access == Access::Delete
            && let Some(harm) =
                self.emptied_deletion(index, touch, sketch).or_else(|| self.outside_start(index, touch, &text))
        {
            return Some(harm);
        }
        self.likely_targets(index, &text, sketch.is_glob()).into_iter().find_map(|target| {
            self.protected_harm(touch.access, &target).or_else(|| {
                let touch = PathAccess { target: PathTarget::Resolved(target), ..touch.clone() };
                (!text.contains(Sketch::GAP)).then(|| self.harm_to_files(index, &touch))?
            })
        })
    }

    /// A gap at the start most likely stands for the working folder or for home.
    fn likely_targets(&self, index: usize, text: &str, is_glob: bool) -> Vec<Resolution> {
        let home = self.engine.home().as_path().to_string_lossy();
        let paths = match text.strip_prefix(Sketch::GAP).filter(|rest| rest.starts_with('/')) {
            Some(rest) if rest.starts_with("/.") => vec![format!(".{rest}"), format!("{home}{rest}")],
            Some(rest) => vec![format!(".{rest}")],
            None => vec![text.to_owned()],
        };
        let mut targets = Vec::new();
        for path in &paths {
            let (folder, name) = path.rfind('/').map_or(("./", path.as_str()), |at| path.split_at(at + 1));
            if !(is_glob && name.starts_with('.') && name.contains(['*', '?', '['])) {
                targets.extend(self.resolve_from(index, path));
            } else if let Some(folder) = self.resolve_from(index, folder) {
                let entries = std::fs::read_dir(folder.path()).into_iter().flatten().flatten().take(MAX_NAMES);
                let mut names: Vec<_> = entries.filter_map(|entry| entry.file_name().into_string().ok()).collect();
                names.retain(|entry| matches(name, entry, GlobCase::Sensitive) == Some(true));
                names.sort_unstable();
                targets.extend(names.iter().filter_map(|name| folder.path().resolve(name, FinalLink::Keep).ok()));
            }
        }
        targets
    }

    fn protected_harm(&self, access: Access, target: &Resolution) -> Option<Harm> {
        let check =
            |access| self.protection.check(target, access).filter(|hit| hit.protection() > Protection::OwnGrant);
        let place = |path: &Path| abbreviate_home(path, self.engine.home());
        let is_taken = matches!(access, Access::Read | Access::Move) || target.kind() == FileKind::File;
        if let Some(hit) = is_taken.then(|| check(FileAccess::Read)).flatten() {
            let verb = if access.changes() { "change" } else { "read" };
            let what = format!("that would probably {verb} {}, which holds secrets", place(&hit.path));
            let safe_way = "let the program that needs it load it, and test a variable with `echo ${NAME:+set}`";
            return Some(Harm::new(GuardKind::Secrets, what, safe_way));
        }
        let hit = access.changes().then(|| check(FileAccess::Write))??;
        let what = format!("that would probably change {}, which is protected", place(&hit.path));
        Some(Harm::new(GuardKind::OutsideProject, what, None))
    }

    /// The harm in deleting what the path becomes if its variables are empty, as `"$DIR"/*` becomes `/*`.
    fn emptied_deletion(&self, index: usize, touch: &PathAccess, sketch: &Sketch) -> Option<Harm> {
        let (path, name) = sketch.when_empty().filter(|(path, _)| !path.is_empty() && !self.stops_at_unset(index))?;
        let whole = if sketch.is_glob() { path.trim_end_matches(['*', '.']) } else { &path };
        let target = self.resolve_from(index, whole).filter(|_| whole.starts_with('/'))?;
        let is_root = *target.path() == ResolvedPath::root();
        if !is_root && (name == "TMPDIR" || !sketch.text().starts_with(Sketch::GAP)) {
            return None;
        }
        self.harm_to_files(index, &PathAccess { target: PathTarget::Resolved(target), ..touch.clone() })?;
        let what = format!("that would delete {path} if ${name} is empty");
        Some(Harm::new(
            GuardKind::OutsideProject,
            what,
            "write the variable as `${NAME:?}`, which stops if it is empty",
        ))
    }

    /// Whether an earlier `set -u` ends the command at a variable that is not set.
    fn stops_at_unset(&self, index: usize) -> bool {
        let is_nounset = |word: &str| word == "nounset" || (word.starts_with('-') && word.contains('u'));
        let mut earlier = self.steps[..index].iter().filter_map(|step| step.invocation.as_ref());
        earlier.any(|it| it.program() == Some("set") && it.words().iter().any(|word| is_nounset(word.start())))
    }

    /// The harm in deleting an unknown tree in a folder outside the project, as `rm -rf ~/$name` does.
    fn outside_start(&self, index: usize, touch: &PathAccess, text: &str) -> Option<Harm> {
        let (start, rest) = text.split_at(text.find(Sketch::GAP).filter(|_| touch.visit.is_some())?);
        let folder = self.resolve_from(index, &start[..=start.rfind('/')?])?;
        let entry = folder.path().resolve(Sketch::GAP.to_string(), FinalLink::Keep).ok()?;
        let is_harmless = folder.kind() != FileKind::Folder
            || self.engine.is_in_project(entry.path())
            || self.is_disposable(entry.path())
            || is_build_output(Path::new(programs::spelling::last_component(rest)));
        let folder = abbreviate_home(folder.path().as_path(), self.engine.home());
        let what = format!("that would delete an unknown part of {folder}, which lies outside the project");
        (!is_harmless).then(|| Harm::new(GuardKind::OutsideProject, what, "write the path out in full"))
    }

    fn resolve_from(&self, index: usize, path: &str) -> Option<Resolution> {
        let folder = self.steps[index].folder.as_ref().unwrap_or(self.engine.home());
        folder.resolve(path, FinalLink::Keep).ok()
    }
}
