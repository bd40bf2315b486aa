//! Joining the layers into what holds.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::path::Path;
use std::sync::Arc;

use pathscope::{PathPattern, ProtectedPaths, ResolvedPath};
use sha2::{Digest, Sha256};

use super::allowances::{Allowances, TrustReview, confined, declared, writable};
use super::layer::{LayerFile, Slot};
use super::moved;
use crate::store::Saved;
use crate::{
    Anchors, AuditLevel, Document, Layer, ListPosition, Notice, NoticeKind, Rule, RuleAction, RuleSet, RuleSource,
    SettingsProblem, slips,
};

/// What holds, once every layer has had its say.
#[derive(Debug, Clone)]
pub(super) struct Merged {
    pub(super) rules: RuleSet,
    pub(super) declared_commands: RuleSet,
    pub(super) writable_folders: Vec<ResolvedPath>,
    pub(super) open_read: bool,
    pub(super) protected: ProtectedPaths,
    pub(super) audit: AuditLevel,
    pub(super) untrusted: Vec<TrustReview>,
    pub(super) notices: Vec<Notice>,
    pub(super) problems: Vec<SettingsProblem>,
}

/// Takes in the layers: the project's saved file before its settings, since that says what is trusted.
pub(super) struct Merger<'a> {
    home: &'a ResolvedPath,
    main_root: Option<&'a ResolvedPath>,
    trusted: BTreeMap<String, String>,
    /// Held back until it is known that no file is broken.
    allowances: Allowances,
    lifted: Vec<PathPattern>,
    closes_reads: bool,
    merged: Merged,
}

impl Merged {
    pub(super) fn new(protected: ProtectedPaths) -> Self {
        Self {
            rules: RuleSet::new(),
            declared_commands: RuleSet::new(),
            writable_folders: Vec::new(),
            open_read: false,
            protected,
            audit: AuditLevel::default(),
            untrusted: Vec::new(),
            notices: Vec::new(),
            problems: Vec::new(),
        }
    }
}

impl<'a> Merger<'a> {
    pub(super) fn new(home: &'a ResolvedPath, main_root: Option<&'a ResolvedPath>, floor: ProtectedPaths) -> Self {
        Self {
            home,
            main_root,
            trusted: BTreeMap::new(),
            allowances: Allowances::default(),
            lifted: Vec::new(),
            closes_reads: false,
            merged: Merged::new(floor),
        }
    }

    pub(super) fn add_file(&mut self, file: &mut LayerFile) {
        if file.reading.is_link {
            self.merged.protected.add_floor(&file.path);
        }
        let nearby = file.problem_nearby().filter(|problem| !self.merged.problems.contains(problem));
        self.merged.problems.extend(nearby.cloned());
        let path = Arc::clone(&file.path);
        match file.slot {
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
        self.lifted.append(&mut document.unprotected_paths);
        self.merged.audit = document.audit.unwrap_or_default();
        let allowances = self.take_in(document, Slot::Global, &RuleSource { layer: Layer::Global, file, entry: None });
        self.allowances.absorb(allowances);
    }

    pub(super) fn add_rule(&mut self, rule: Rule) {
        self.allowances.rules.push(rule);
    }

    pub(super) fn finish(self) -> Merged {
        let Self { mut merged, allowances, .. } = self;
        let is_sound = merged.problems.is_empty();
        let mut rules = allowances.rules;
        rules.retain(|rule| is_sound || rule.effect != RuleAction::Allow);
        merged.rules = rules.into();
        if is_sound {
            merged.declared_commands = allowances.declared_commands.into();
            merged.writable_folders = allowances.writable_folders;
            merged.writable_folders.sort_unstable();
            merged.writable_folders.dedup();
            merged.open_read = allowances.open_read && !self.closes_reads;
            self.lifted.into_iter().for_each(|what| merged.protected.lift(what));
        }
        merged
    }

    /// What the file says, or else what it last said.
    fn read<T>(&mut self, file: &mut LayerFile, parse: fn(&[u8]) -> Result<T, SettingsProblem>) -> Option<T> {
        let present = file.parse(parse).map_err(|problem| self.merged.problems.push(problem));
        present.ok().flatten().or_else(|| file.parse_earlier(parse))
    }

    fn add_project(&mut self, document: Document, path: Arc<Path>, bytes: Option<&[u8]>) {
        // The folder is on the floor by name, but may be a link.
        path.parent().into_iter().for_each(|folder| self.merged.protected.add_floor(folder));
        let source = RuleSource { layer: Layer::Project, file: Some(Arc::clone(&path)), entry: None };
        if !document.unprotected_paths.is_empty() {
            self.note(&source, "`unprotected_paths` is ignored; only your global settings can set it");
        }
        if document.audit.is_some() {
            self.note(&source, "`audit` is ignored; only your global settings can set it");
        }
        self.closes_reads |= document.open_read == Some(false);
        let allowances = self.take_in(document, Slot::Project, &source);
        let is_broken = self.merged.problems.iter().any(|problem| problem.file == source.file);
        let Some(bytes) = bytes.filter(|_| !is_broken && !allowances.is_empty()) else { return };
        let digest = hex::encode(Sha256::digest(bytes));
        if self.trusted.values().any(|trusted| *trusted == digest) {
            self.allowances.absorb(allowances);
        } else {
            self.merged.notices.push(Notice { file: source.file, kind: NoticeKind::Untrusted });
            self.merged.untrusted.push(TrustReview { file: path, allowances, digest });
        }
    }

    fn add_saved(&mut self, mut saved: Saved, slot: Slot, path: Arc<Path>) {
        if slot == Slot::SavedForProject {
            self.trusted.append(&mut saved.trusted);
        }
        let anchors = slot.anchors(self.home, self.main_root);
        let file = RuleSource { layer: Layer::Saved, file: Some(path), entry: None };
        self.allowances.rules.reserve(saved.rules.len());
        for (index, item) in saved.rules.into_iter().enumerate() {
            let source = RuleSource { entry: Some(ListPosition { list: "rules", index }), ..file.clone() };
            // A rule that needs a project has nothing to say where there is none.
            self.allowances.rules.extend(item.into_rule(RuleAction::Allow, &anchors, source).ok());
        }
    }

    fn add_moved(&mut self, saved: &Saved, path: &Arc<Path>) {
        let from = saved.project.as_deref().unwrap_or("another place");
        let remark = format!("(saved before this project was moved from {from})");
        let source = RuleSource { layer: Layer::Saved, file: Some(Arc::clone(path)), entry: None };
        for rule in moved::restrictions(saved, &Slot::SavedBeforeMove.anchors(self.home, self.main_root)) {
            // A hook shows no notice, but it does show the reason of a rule that stops a request.
            let reason = rule.reason.as_ref().map_or_else(|| remark.clone(), |reason| format!("{reason} {remark}"));
            self.add_rule(Rule { reason: Some(reason), source: source.clone(), ..rule });
        }
        if saved.has_restrictions() {
            self.merged.notices.push(Notice { file: source.file, kind: NoticeKind::Moved(from.into()) });
        }
    }

    /// Takes in the document's restrictions, and returns its allowances.
    fn take_in(&mut self, mut document: Document, slot: Slot, file: &RuleSource) -> Allowances {
        let limit = self.main_root.filter(|_| slot == Slot::Project);
        let anchors = slot.anchors(self.home, self.main_root);
        let at = |list, index| RuleSource { entry: Some(ListPosition { list, index }), ..file.clone() };
        let mut allowances = Allowances { open_read: document.open_read == Some(true), ..Allowances::default() };
        for (ListPosition { list, index }, effect, item) in document.drain_items() {
            if effect != RuleAction::Allow || item.is_restriction() {
                let others = item.other_readings(&anchors).into_iter();
                self.allowances
                    .rules
                    .extend(others.flat_map(|other| other.into_rule(effect, &anchors, at(list, index))));
            }
            let Ok(rule) = item.into_rule(effect, &anchors, at(list, index)) else { continue };
            if rule.effect == RuleAction::Allow {
                allowances.rules.extend(confined(rule, limit, &mut |remark| self.note(&at(list, index), remark)));
            } else {
                self.add_rule(rule);
            }
        }
        for (index, text) in document.declared_commands.iter().enumerate() {
            let source = at("declared_commands", index);
            match declared(text, &anchors, source.clone()) {
                Ok(rule) => allowances.declared_commands.push(rule),
                Err(why) => self.note(&source, format_args!("is ignored: {why}")),
            }
        }
        for (index, path) in document.writable_folders.into_iter().enumerate() {
            let Ok(path) = path.anchored(&anchors) else { continue };
            let protected = self.merged.protected.clone();
            let note = &mut |remark: &str| self.note(&at("writable_folders", index), remark);
            allowances.writable_folders.extend(writable(&path, limit, &protected, note));
        }
        for (index, pattern) in document.blocked_paths.into_iter().enumerate() {
            self.block(pattern, &anchors, &at("blocked_paths", index));
        }
        allowances
    }

    /// Blocks all that `pattern` may mean.
    fn block(&mut self, pattern: PathPattern, anchors: &Anchors<'_>, source: &RuleSource) {
        let others = slips::other_readings(pattern.as_str(), anchors);
        if !others.is_empty() {
            let others = others.join("`, `");
            self.note(source, format_args!("also blocks `{others}`; give each path its own item, with plain spaces"));
        }
        for pattern in [pattern].into_iter().chain(others.iter().flat_map(|text| PathPattern::new(text))) {
            let is_rooted = slips::also_starts_at_project(pattern.as_str().as_ref(), anchors);
            self.merged
                .protected
                .block(if is_rooted { pattern.also_from_project() } else { pattern }, source.to_string());
        }
    }

    fn note(&mut self, source: &RuleSource, remark: impl Display) {
        let text = source.entry.map_or_else(|| remark.to_string(), |entry| format!("{entry} {remark}"));
        self.merged.notices.push(Notice { file: source.file.clone(), kind: NoticeKind::Entry(text) });
    }
}
