//! Temporary files, build output, and the sources that an agent looks things up in.

use std::os::unix::fs::MetadataExt;
use std::path::Path;

use effects::{Access, Effect, EffectKind, EffectOrigin, PathAccess, PathTarget};
use pathscope::{FileKind, FinalLink, Resolution, ResolvedPath};
use programs::{CodeSource, UnknownPart, Work};
use subjects::Preset;

use super::StepPresets;
use crate::judge::guard::is_build_output;

/// A `*` stands for any one name. The last two are where macOS points `$TMPDIR`.
const TEMPORARY_FOLDERS: [&str; 6] =
    ["/tmp", "/var/tmp", "/private/tmp", "/private/var/tmp", "/var/folders/*/*/T", "/private/var/folders/*/*/T"];

/// Folders that hold published code, or an agent's instructions. Those that are not absolute start at home.
const REFERENCES: &str = "\
    .agents/skills .claude/plans .claude/plugins/cache .claude/skills .codex/plugins/cache .codex/skills \
    .copilot/skills .cursor/plans .cursor/skills .gemini/skills \
    .asdf/installs .bun/install/cache .cargo/git/checkouts .cargo/registry .gem/ruby .gradle/caches/modules-2 \
    .local/lib/*/site-packages .local/share/mise/installs .local/share/uv/python .m2/repository .nuget/packages \
    .nvm/versions/node/*/include .nvm/versions/node/*/lib .pub-cache/git .pub-cache/hosted .pyenv/versions \
    .rbenv/versions .rustup/toolchains .sdkman/candidates go/pkg/mod \
    /Library/Developer/CommandLineTools /opt/homebrew/Cellar /usr/include /usr/lib/go /usr/lib/jvm \
    /usr/lib/node_modules /usr/lib/python3 /usr/lib/rustlib /usr/local/go /usr/local/include \
    /usr/local/lib/*/dist-packages /usr/local/lib/*/site-packages /usr/local/lib/node_modules /usr/share/doc";

impl StepPresets<'_> {
    pub(super) fn preset_of_path(&self, effect: &Effect, touch: &PathAccess) -> Option<Preset> {
        // A file that code is given may be run, and neither preset allows that.
        if !matches!(touch.access, Access::Write | Access::CreateFolder) && self.may_run_its_files() {
            return None;
        }
        let Some(target) = touch.target.resolution() else {
            return self.uses_temporary(effect, touch).then_some(Preset::Scratch);
        };
        match touch.access {
            Access::Mention => None,
            Access::Delete if self.is_ignored_output(target) => Some(Preset::Scratch),
            _ if self.is_scratch(touch) => Some(Preset::Scratch),
            access => (!access.changes() && self.is_reference(target.path())).then_some(Preset::References),
        }
    }

    /// Whether `touch` reaches only the user's own files in the temporary folder, and no project or home there.
    pub(super) fn is_scratch(&self, touch: &PathAccess) -> bool {
        let Some(path) = touch.target.path() else { return false };
        let Some(depth) = TEMPORARY_FOLDERS.iter().find_map(|folder| depth_below(folder, path.as_path())) else {
            return false;
        };
        if depth == 0 {
            return matches!(touch.access, Access::Enter | Access::List) && touch.visit.is_none();
        }
        let home = self.engine.home();
        let roots = self.engine.project().into_iter().flat_map(|project| [project.root(), project.main_root()]);
        let Ok(user) = home.as_path().metadata().map(|home| home.uid()) else { return false };
        let is_users = |path: &Path| match path.symlink_metadata() {
            // A second name may be that of a file which lies elsewhere.
            Ok(found) if found.is_file() => found.uid() == user && found.nlink() == 1,
            Ok(found) if found.is_dir() => found.uid() == user && path.join(".git").symlink_metadata().is_err(),
            Ok(found) => found.uid() == user && found.is_symlink(),
            Err(error) => error.kind() == std::io::ErrorKind::NotFound,
        };
        !roots.chain([home]).any(|kept| kept.contains(path) || path.contains(kept))
            && path.as_path().ancestors().take(depth).all(is_users)
    }

    /// Whether `effect` comes from a word that `mktemp` printed, and which the program does nothing with but delete.
    pub(super) fn removes_temporary(&self, effect: &Effect) -> bool {
        let of_word = self.step.effects.iter().filter(|other| other.origin == effect.origin);
        let touches = of_word.filter_map(Effect::touch);
        touches.clone().any(|touch| touch.access == Access::Delete)
            && touches.clone().all(|it| is_fresh(it) && matches!(it.access, Access::Delete | Access::Mention))
            && !self.has(|kind| matches!(kind, EffectKind::Run(_) | EffectKind::Network))
    }

    /// Whether `touch` reaches the very file that `mktemp` made. Most programs may also derive other paths from such a
    /// word, as `gzip` and `unzip` do, so only these uses count.
    fn uses_temporary(&self, effect: &Effect, touch: &PathAccess) -> bool {
        let takes_message =
            matches!(self.step.form.work, Some(Work::Conversation | Work::Comment(_) | Work::LocalRewrite));
        is_fresh(touch)
            && (effect.origin == EffectOrigin::Shell
                || (touch.access == Access::Read && takes_message)
                || self.removes_temporary(effect))
    }

    fn may_run_its_files(&self) -> bool {
        *self.runs_code.get_or_init(|| {
            self.has(|kind| match kind {
                EffectKind::Run(code) => *code != CodeSource::Program,
                EffectKind::Unknown(part, _) => matches!(part, UnknownPart::Program | UnknownPart::Subcommand),
                kind => matches!(kind, EffectKind::Opaque(_)),
            })
        })
    }

    fn is_ignored_output(&self, target: &Resolution) -> bool {
        // A pattern such as `dist/` matches only a folder, so for one that is not there yet we ask about a file in it.
        let inside =
            || target.path().resolve("file", FinalLink::Keep).ok().filter(|_| target.kind() == FileKind::Missing);
        let around = self.engine.project().zip(target.path().parent());
        around.and_then(|(project, folder)| project.work_tree_at(&folder)).is_some_and(|work_tree| {
            self.engine.is_in_project(target.path())
                && target.path().relative_to(work_tree.top()).is_some_and(is_build_output)
                && (work_tree.ignores_all_of(target) || inside().is_some_and(|file| work_tree.ignores_all_of(&file)))
        })
    }

    fn is_reference(&self, path: &ResolvedPath) -> bool {
        let name = path.relative_to(self.engine.home()).unwrap_or(path.as_path());
        REFERENCES.split_ascii_whitespace().any(|folder| depth_below(folder, name).is_some())
    }
}

fn is_fresh(touch: &PathAccess) -> bool {
    matches!(&touch.target, PathTarget::Unknown(path) if path.sketch.is_fresh_temporary())
}

/// How many names `path` has after those of `folder`, if it starts with them.
fn depth_below(folder: &str, path: &Path) -> Option<usize> {
    let mut names = path.iter();
    let is_below = Path::new(folder).iter().all(|wanted| names.next().is_some_and(|it| wanted == "*" || it == wanted));
    is_below.then(|| names.count())
}
