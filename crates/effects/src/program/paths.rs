//! The paths that a program's words name.

use std::path::Path;
use std::sync::Arc;

use pathscope::{FileKind, FinalLink, ResolvedPath};
use programs::{ArgValue, Certainty, NamesId, TreeFilter, TreeVisit};

use super::StepBuilder;
use crate::budget::Budgeted;
use crate::stale::Assumption;
use crate::{Access, EffectKind, EffectOrigin, PathAccess, PathTarget, Traversal};

impl StepBuilder<'_, '_, '_> {
    pub(super) fn tree(&mut self, access: Access, tree: &TreeVisit<'_>) -> Budgeted<()> {
        let roots = tree.roots.iter().filter(|_| tree.filter.ignores.is_some()).filter_map(|root| root.text());
        for root in roots {
            if let Some(PathTarget::Resolved(root)) = PathTarget::resolve(self.folder.as_ref(), root, FinalLink::Follow)
            {
                self.progress.assume(Assumption::SameIgnores(root.into_path()));
            }
        }
        let filter = Arc::new(tree.filter.clone().into_owned());
        tree.roots.iter().try_for_each(|&root| self.touch(access, root, Some(&filter)))
    }

    /// Adds the read of what lies below each root that is a folder.
    pub(super) fn search_folders(&mut self, tree: &TreeVisit<'_>) -> Budgeted<()> {
        let is_folder =
            |touch: &PathAccess| touch.target.resolution().is_some_and(|found| found.kind() == FileKind::Folder);
        // Each operand has been resolved as a file to read, and most often none is a folder.
        let to_folders = self.effects.iter().filter(|effect| effect.touch().is_some_and(is_folder));
        let words: Vec<_> = to_folders.map(|effect| effect.origin).collect();
        for &root in &tree.roots {
            let folders = match root.certainty {
                Certainty::Names(names) => self.progress.folders_among(names)?,
                Certainty::Exact if root.word == 0 || words.contains(&EffectOrigin::Word(root.word)) => {
                    vec![root.start().to_owned()]
                }
                _ => continue,
            };
            let roots = folders.iter().map(|folder| root.piece(folder)).collect();
            self.tree(Access::Read, &TreeVisit { roots, filter: tree.filter.clone() })?;
        }
        Ok(())
    }

    /// Adds the access to `value` if a file may be there.
    pub(super) fn touch_if_present(&mut self, access: Access, value: ArgValue<'_>) -> Budgeted<()> {
        let Some((folder, text)) = self.folder.as_ref().zip(value.text()) else {
            return self.touch(access, value, None);
        };
        match folder.resolve(text, FinalLink::Follow) {
            Ok(found) if matches!(found.kind(), FileKind::Missing | FileKind::Folder) => {
                self.progress.assume(Assumption::SameNames(found.into_path()));
            }
            Err(_) if !folder.as_path().join(text).exists() && !text.contains("..") => {}
            _ => self.touch(access, value, None)?,
        }
        Ok(())
    }

    /// Adds the access to the path `value`, and with a `filter` to what lies below it.
    pub(super) fn touch(
        &mut self,
        access: Access,
        value: ArgValue<'_>,
        filter: Option<&Arc<TreeFilter<'static>>>,
    ) -> Budgeted<()> {
        self.spend_on_path()?;
        match (value.text(), value.certainty) {
            (Some(text), _) if access == Access::Place => self.place(text, value.word),
            (Some(text), _) => {
                if access == Access::Mention {
                    self.mention_parts(text, value.word)?;
                }
                let visit = filter.map(|filter| Arc::new(Traversal::new(filter, text)));
                self.touch_text(access, text, value.word, visit);
            }
            (None, Certainty::Names(names)) => self.touch_names(access, names, value.word, filter.is_some())?,
            (None, _) => {
                let visit = filter.filter(|_| access == Access::Delete).map(|it| Arc::new(Traversal::new(it, "")));
                self.add(EffectKind::Path(PathAccess { visit, ..PathAccess::unknown(access, value) }), value.word);
            }
        }
        Ok(())
    }

    pub(super) fn touch_text(&mut self, access: Access, text: &str, word: usize, visit: Option<Arc<Traversal>>) {
        if let Some(touch) = PathAccess::at(access, self.folder.as_ref(), text) {
            self.add(EffectKind::Path(PathAccess { visit, ..touch }), word);
        }
    }

    pub(super) fn touch_suffixed(&mut self, access: Access, path: ArgValue<'_>, suffix: &str) -> Budgeted<()> {
        let whole = path.text().map(|text| format!("{text}{suffix}"));
        self.touch(access, whole.as_deref().map_or(path.obscured(), |whole| path.piece(whole)), None)
    }

    /// Adds the paths that a program may find inside `text`, although the shell sees none: after `~/` or `file:`, and
    /// in a list such as `a,.env`.
    ///
    /// In a list only hidden names and paths in home count, because most words with a colon are addresses or task
    /// names.
    fn mention_parts(&mut self, text: &str, word: usize) -> Budgeted<()> {
        let home = self.progress.context.home.as_path();
        for part in text.split([',', ':', ';', '=']) {
            let path = match part.strip_prefix("~/").or_else(|| part.strip_prefix("$HOME/")) {
                Some(rest) => home.join(rest),
                None if part == text => continue,
                None if part.starts_with('.') || Path::new(part).starts_with(home) => part.into(),
                None => continue,
            };
            self.progress.budget.word(part.len())?;
            self.touch_text(Access::Mention, &path.to_string_lossy(), word, None);
        }
        let url = text.strip_prefix("file://localhost").or_else(|| text.strip_prefix("file:"));
        if let Some(path) = url.filter(|path| path.starts_with('/')) {
            self.touch_text(Access::Mention, path, word, None);
        }
        Ok(())
    }

    /// Adds the read of what git has stored under a name. Git follows no link there. In `rev:path`, the path starts at
    /// the top of the work tree.
    pub(super) fn tracked(&mut self, name: ArgValue<'_>) -> Budgeted<()> {
        let (Some(text), word) = (name.text(), name.word) else {
            return if name.certainty == Certainty::Atom {
                self.spend_on_path()
            } else {
                self.touch(Access::Read, name, None)
            };
        };
        self.spend_on_path()?;
        let is_after_revision = self.words[word].start().strip_suffix(text).is_some_and(|before| before.ends_with(':'));
        let top = if is_after_revision && !text.starts_with("./") && !text.starts_with("../") {
            self.work_tree()
        } else {
            None
        };
        if let Some(target) = PathTarget::resolve(top.as_ref().or(self.folder.as_ref()), text, FinalLink::Keep) {
            self.add(EffectKind::Path(PathAccess::new(Access::Read, target)), word);
        }
        Ok(())
    }

    fn spend_on_path(&mut self) -> Budgeted<()> {
        self.progress.budget.word(0)?;
        self.progress.budget.folder(self.folder.as_ref().map(ResolvedPath::as_path))
    }

    /// Adds the access to each file that the names could be.
    fn touch_names(&mut self, access: Access, names: NamesId, word: usize, descends: bool) -> Budgeted<()> {
        for access in self.progress.accesses_to(names, access, self.folder.as_ref(), descends)? {
            self.add(EffectKind::Path(access), word);
        }
        Ok(())
    }
}
