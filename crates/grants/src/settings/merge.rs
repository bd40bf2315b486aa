//! Merging the layers into the settings that are in force.

use std::collections::BTreeMap;
use std::mem::take;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::sync::Arc;

use pathscope::{PathPattern, ProtectedPaths, ResolvedPath};
use sha2::{Digest, Sha256};

use super::entries::{EntryChecker, entry_of, notice};
use super::layer::{LayerFile, Slot};
use super::{Allowances, GlobalOptions, TrustReview, moved};
use crate::store::Saved;
use crate::{
    Anchors, Document, Item, Layer, ListPosition, Locations, Notice, NoticeKind, Rule, RuleAction, RuleSet, RuleSource,
    SettingsProblem, slips,
};

/// The result of merging every layer.
#[derive(Debug, Clone)]
pub(super) struct Merged {
    pub(super) rules: RuleSet,
    pub(super) allowances: Allowances,
    pub(super) options: GlobalOptions,
    pub(super) protected: ProtectedPaths,
    pub(super) untrusted: Vec<TrustReview>,
    pub(super) notices: Vec<Notice>,
    pub(super) problems: Vec<SettingsProblem>,
}

/// Merges the layers one by one. The project's saved file must come before its settings, because the saved file
/// records whether those are trusted.
pub(super) struct Merger<'a> {
    locations: &'a Locations,
    main_root: Option<&'a ResolvedPath>,
    trusted: BTreeMap<String, String>,
    /// The rules are indexed last, when it is known whether a broken file cancels the allow rules.
    rules: Vec<Rule>,
    closes_reads: bool,
    merged: Merged,
}

impl Merged {
    pub(super) fn new(protected: ProtectedPaths) -> Self {
        Self {
            rules: RuleSet::new(),
            allowances: Allowances::default(),
            options: GlobalOptions::default(),
            protected,
            untrusted: Vec::new(),
            notices: Vec::new(),
            problems: Vec::new(),
        }
    }
}

impl<'a> Merger<'a> {
    pub(super) fn new(locations: &'a Locations, main_root: Option<&'a ResolvedPath>, floor: ProtectedPaths) -> Self {
        let (trusted, rules) = (BTreeMap::new(), Vec::new());
        Self { locations, main_root, trusted, rules, closes_reads: false, merged: Merged::new(floor) }
    }

    pub(super) fn add_file(&mut self, file: &mut LayerFile) {
        if file.reading.is_link {
            self.merged.protected.add_floor(&file.path);
        }
        let nearby = file.problem_nearby().filter(|_| file.slot != Slot::MisplacedInHome);
        let nearby = nearby.filter(|problem| !self.merged.problems.contains(problem));
        self.merged.problems.extend(nearby.cloned());
        let path = Arc::clone(&file.path);
        match file.slot {
            Slot::MisplacedInHome => self.report_misplaced(file),
            Slot::Global => {
                if let Some(document) = self.read(file, |bytes| Document::from_yaml(bytes)) {
                    self.add_global(document, Some(path));
                }
            }
            Slot::Project => {
                if let Some(document) = self.read(file, |bytes| Document::from_yaml(bytes)) {
                    self.add_project(document, path, file.bytes());
                }
            }
            Slot::SavedGlobally | Slot::SavedForProject => {
                if let Some(saved) = self.read(file, Saved::parse) {
                    self.add_saved(saved, file.slot, path);
                }
            }
            Slot::SavedBeforeMove => {
                if let Some(saved) = self.read(file, Saved::parse) {
                    self.add_moved(&saved, &path);
                }
            }
        }
    }

    pub(super) fn add_global(&mut self, mut document: Document, file: Option<Arc<Path>>) {
        self.merged.options = GlobalOptions::take_from(&mut document, |_| ());
        self.add_trusted(document, Slot::Global, &RuleSource { layer: Layer::Global, file, entry: None });
    }

    pub(super) fn add_rule(&mut self, rule: Rule) {
        self.rules.push(rule);
    }

    pub(super) fn finish(self) -> Merged {
        let Self { mut merged, mut rules, .. } = self;
        if !merged.problems.is_empty() {
            rules.retain(|rule| rule.effect != RuleAction::Allow);
            merged.allowances = Allowances::default();
            merged.options = merged.options.while_broken();
        }
        merged.rules = rules.into();
        merged.allowances.writable_folders.sort_unstable();
        merged.allowances.writable_folders.dedup();
        merged.allowances.open_read &= !self.closes_reads;
        merged.options.unprotected_paths.iter().for_each(|what| merged.protected.lift(what.clone()));
        merged
    }

    /// Reports settings in `~/.hallpass`, unless a link makes them the same file as the global settings.
    fn report_misplaced(&mut self, file: &LayerFile) {
        let global = self.locations.global_settings();
        let identity = |path: &Path| path.metadata().ok().map(|found| (found.dev(), found.ino()));
        let nearby = file.problem_nearby().and_then(|problem| problem.file.as_ref());
        let found = (!file.is_missing()).then_some(&file.path).into_iter().chain(nearby);
        for path in found.filter(|path| identity(path).is_none_or(|it| Some(it) != identity(&global))) {
            let cause = "settings are not read from here, because the home folder is not a project";
            let fix = format!("move what it says to {}, and remove it", global.display());
            self.merged.problems.push(SettingsProblem::new(cause, fix).in_file(path));
        }
    }

    /// Parses the file. If it is broken, records the problem and returns its last valid contents, if there were any.
    fn read<T>(&mut self, file: &mut LayerFile, parse: fn(&[u8]) -> Result<T, SettingsProblem>) -> Option<T> {
        let present = file.parse(parse).map_err(|problem| self.merged.problems.push(problem));
        present.ok().flatten().or_else(|| file.parse_earlier(parse))
    }

    fn add_project(&mut self, mut document: Document, path: Arc<Path>, bytes: Option<&[u8]>) {
        // Any `.hallpass` is protected by its name. If this one is a link, its target needs the protection too.
        path.parent().into_iter().for_each(|folder| self.merged.protected.add_floor(folder));
        let source = RuleSource { layer: Layer::Project, file: Some(Arc::clone(&path)), entry: None };
        GlobalOptions::take_from(&mut document, |key| {
            let remark = format_args!("`{key}` is ignored; only your global settings can set it");
            self.merged.notices.push(notice(&source, remark));
        });
        self.closes_reads |= document.open_read == Some(false);
        let is_broken = self.merged.problems.iter().any(|problem| problem.file == source.file);
        let digest = bytes.filter(|_| !is_broken).map(|bytes| hex::encode(Sha256::digest(bytes)));
        if self.trusted.values().any(|trusted| Some(trusted) == digest.as_ref()) {
            return self.add_trusted(document, Slot::Project, &source);
        }
        let mut allowances = Allowances::default();
        let rules = self.add_restrictions(document, Slot::Project, &source, &mut allowances);
        if let Some(digest) = digest.filter(|_| !rules.is_empty() || !allowances.is_empty()) {
            self.merged.notices.push(Notice { file: source.file, kind: NoticeKind::Untrusted });
            let is_lapsed = !self.trusted.is_empty();
            self.merged.untrusted.push(TrustReview { file: path, rules, allowances, is_lapsed, digest });
        }
    }

    /// Puts all of a document in force.
    fn add_trusted(&mut self, document: Document, slot: Slot, file: &RuleSource) {
        let mut allowances = take(&mut self.merged.allowances);
        let rules = self.add_restrictions(document, slot, file, &mut allowances);
        self.rules.extend(rules);
        self.merged.allowances = allowances;
    }

    fn add_saved(&mut self, mut saved: Saved, slot: Slot, path: Arc<Path>) {
        if slot == Slot::SavedForProject {
            self.trusted.append(&mut saved.trusted);
        }
        let anchors = slot.anchors(self.locations.home(), self.main_root);
        let file = RuleSource { layer: Layer::Saved, file: Some(path), entry: None };
        self.rules.reserve(saved.rules.len());
        for (index, item) in saved.rules.into_iter().enumerate() {
            let source = entry_of(&file, "rules", index);
            // Outside a project, a rule that needs one is skipped.
            self.rules.extend(item.into_rule(RuleAction::Allow, &anchors, source).ok());
        }
    }

    fn add_moved(&mut self, saved: &Saved, path: &Arc<Path>) {
        let from = saved.project.as_deref().unwrap_or("another place");
        let remark = format!("(saved before this project was moved from {from})");
        let source = RuleSource { layer: Layer::Saved, file: Some(Arc::clone(path)), entry: None };
        for rule in moved::restrictions(saved, &Slot::SavedBeforeMove.anchors(self.locations.home(), self.main_root)) {
            // A hook shows no notice, but it does show the reason of a rule that stops a request.
            let reason = rule.reason.as_ref().map_or_else(|| remark.clone(), |reason| format!("{reason} {remark}"));
            self.add_rule(Rule { reason: Some(reason), source: source.clone(), ..rule });
        }
        if saved.has_restrictions() {
            self.merged.notices.push(Notice { file: source.file, kind: NoticeKind::Moved(from.into()) });
        }
    }

    /// Puts a document's restrictions in force. What it allows is left to the caller: the allow rules are returned, and
    /// the other keys are added to `allowances`.
    fn add_restrictions(
        &mut self,
        mut document: Document,
        slot: Slot,
        file: &RuleSource,
        allowances: &mut Allowances,
    ) -> Vec<Rule> {
        let anchors = slot.anchors(self.locations.home(), self.main_root);
        let mut checker = EntryChecker {
            file,
            anchors: &anchors,
            limit: self.main_root.filter(|_| slot == Slot::Project),
            protected: &self.merged.protected,
            notices: &mut self.merged.notices,
        };
        let mut allow_rules = Vec::new();
        for (ListPosition { list, index }, effect, item) in document.drain_items() {
            let into_rule = |item: Item| item.into_rule(effect, &anchors, entry_of(file, list, index)).ok();
            if effect == RuleAction::Allow && !item.is_restriction() {
                allow_rules.extend(checker.allow_rule(item, &entry_of(file, list, index)));
            } else {
                self.rules.extend(item.other_readings(&anchors).into_iter().chain([item]).filter_map(into_rule));
            }
        }
        allowances.add(&document, &mut checker);
        for (index, pattern) in document.blocked_paths.into_iter().enumerate() {
            self.block(pattern, &anchors, &entry_of(file, "blocked_paths", index));
        }
        allow_rules
    }

    /// Blocks `pattern`, and every other path that its writer may have meant.
    fn block(&mut self, pattern: PathPattern, anchors: &Anchors<'_>, source: &RuleSource) {
        let others = slips::other_readings(pattern.as_str(), anchors);
        if !others.is_empty() {
            let others = others.join("`, `");
            let fix = "give each path its own item, with plain spaces and `/` between folders";
            self.merged.notices.push(notice(source, format_args!("also blocks `{others}`; {fix}")));
        }
        for pattern in [pattern].into_iter().chain(others.iter().flat_map(|text| PathPattern::new(text))) {
            let is_rooted = slips::also_starts_at_project(pattern.as_str().as_ref(), anchors);
            self.merged
                .protected
                .block(if is_rooted { pattern.also_from_project() } else { pattern }, source.to_string());
        }
    }
}
