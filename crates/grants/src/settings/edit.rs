//! Changing what Hallpass has saved. The files that people write are never touched.

use std::collections::HashMap;
use std::sync::Arc;

use pathscope::ResolvedPath;
use serde::Serialize;

use super::layer::{LayerFile, Slot};
use super::{Settings, TrustReview, moved};
use crate::store::Saved;
use crate::{Anchors, Item, Layer, Rule, RuleAction, RuleSource, SaveError, Scope};

/// What became of a rule that was to be saved.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[must_use = "the user should be told if the rule was not saved"]
pub struct KeptRule {
    /// The rule as it now holds.
    pub rule: Rule,
    /// Why it is held only in memory, if it is.
    pub error: Option<SaveError>,
}

impl Settings {
    /// Saves a rule. If that fails, the rule is kept in memory, [narrowed](Rule::degraded) to the request's `folder`.
    pub fn save(&mut self, rule: Rule, folder: &ResolvedPath) -> KeptRule {
        self.keep_in(self.slot_of(&rule), rule, folder)
    }

    /// As [`save`](Self::save), but to the file for all projects, even if the rule is about one folder.
    pub fn save_globally(&mut self, rule: Rule, folder: &ResolvedPath) -> KeptRule {
        self.keep_in(Slot::SavedGlobally, rule, folder)
    }

    /// Saves a rule, in place of any [duplicate](Rule::identity) of it.
    ///
    /// It goes to the project's file, unless it is global or there is no project.
    ///
    /// # Errors
    /// If the file cannot be read, understood or replaced. It is then left as it was.
    pub fn try_save(&mut self, rule: &Rule) -> Result<(), SaveError> {
        self.save_in(self.slot_of(rule), rule)
    }

    /// As [`try_save`](Self::try_save), but to the file for all projects, even if the rule is about one folder.
    ///
    /// # Errors
    /// As there, or if the rule's scope is a project.
    pub fn try_save_globally(&mut self, rule: &Rule) -> Result<(), SaveError> {
        self.save_in(Slot::SavedGlobally, rule)
    }

    /// As [`try_save`](Self::try_save) for each of `rules`, in a time that does not grow with the square of their number.
    ///
    /// Those that `is_for_all_projects` picks are [saved globally](Self::try_save_globally).
    ///
    /// Each file takes its restrictions in one step, and then its allow rules in one step. So a failure never leaves
    /// an allow rule without the restrictions that came with it.
    ///
    /// # Errors
    /// As there.
    pub fn try_save_all(
        &mut self,
        rules: &[Rule],
        is_for_all_projects: impl Fn(&Rule) -> bool,
    ) -> Result<(), SaveError> {
        for allows in [false, true] {
            for slot in [Slot::SavedGlobally, Slot::SavedForProject] {
                let is_due = |rule: &&Rule| {
                    let own = if is_for_all_projects(rule) { Slot::SavedGlobally } else { self.slot_of(rule) };
                    (rule.effect == RuleAction::Allow) == allows && own == slot
                };
                let due: Vec<_> = rules.iter().filter(is_due).collect();
                if !due.is_empty() {
                    self.save_all_in(slot, &due)?;
                }
            }
        }
        Ok(())
    }

    /// Adds a rule that holds until these settings are dropped.
    pub fn remember(&mut self, rule: Rule) {
        let rule = Rule { source: Layer::Session.into(), ..rule };
        if self.problems().is_empty() || rule.effect != RuleAction::Allow {
            self.merged.rules.insert(rule.clone());
        }
        self.session.push(rule);
    }

    /// Removes a rule and its duplicates, and returns whether there was one. If the rule's source names a saved file,
    /// it is removed from that file. Otherwise it is removed from memory and from the file that it would be saved to.
    ///
    /// # Errors
    /// As [`try_save`](Self::try_save).
    pub fn revoke(&mut self, rule: &Rule) -> Result<bool, SaveError> {
        let was_in_memory = self.session.extract_if(.., |held| held.identity() == rule.identity()).count() > 0;
        if was_in_memory {
            self.merge();
        }
        let named = self.files().iter().find(|file| rule.source.file.as_ref() == Some(&file.path));
        let slot = match named.map(|file| file.slot) {
            Some(Slot::SavedBeforeMove) => Slot::SavedForProject,
            slot => slot.unwrap_or(self.slot_of(rule)),
        };
        let is_saved = |held: &Rule| held.source.layer == Layer::Saved && held.identity() == rule.identity();
        let only_elsewhere = matches!(slot, Slot::Global | Slot::Project)
            || self.files().is_empty()
            || (was_in_memory && !self.rules().iter().any(is_saved));
        if only_elsewhere {
            return Ok(was_in_memory);
        }
        let was_saved = self.edit(slot, |saved, anchors| remove(saved, &Item::from_rule(rule, anchors), anchors))?;
        if was_saved {
            self.mark_revoked(rule);
        }
        Ok(was_saved)
    }

    /// Trusts the exact content that `review` was made from. Earlier trust in the same file is replaced.
    ///
    /// # Errors
    /// As [`try_save`](Self::try_save).
    pub fn trust(&mut self, review: &TrustReview) -> Result<(), SaveError> {
        let (file, digest) = (review.file.display().to_string(), review.digest.clone());
        self.edit(Slot::SavedForProject, |saved, _| _ = saved.trusted.insert(file.clone(), digest.clone()))
    }

    /// Withdraws all trust in the project's files. Returns whether there was any.
    ///
    /// # Errors
    /// As [`try_save`](Self::try_save).
    pub fn distrust(&mut self) -> Result<bool, SaveError> {
        self.edit(Slot::SavedForProject, |saved, _| !std::mem::take(&mut saved.trusted).is_empty())
    }

    fn keep_in(&mut self, slot: Slot, mut rule: Rule, folder: &ResolvedPath) -> KeptRule {
        match self.save_in(slot, &rule) {
            Ok(()) => {
                let file = self.saved_file(slot).ok().map(|file| Arc::clone(&file.path));
                rule.source = RuleSource { layer: Layer::Saved, file, entry: None };
                KeptRule { rule, error: None }
            }
            Err(error) => {
                let rule = rule.degraded(folder);
                self.remember(rule.clone());
                KeptRule { rule, error: Some(error) }
            }
        }
    }

    fn save_in(&mut self, slot: Slot, rule: &Rule) -> Result<(), SaveError> {
        self.save_all_in(slot, &[rule])
    }

    fn save_all_in(&mut self, slot: Slot, rules: &[&Rule]) -> Result<(), SaveError> {
        let own_root = self.main_root.as_ref().filter(|_| slot == Slot::SavedForProject);
        if rules.iter().any(|rule| matches!(&rule.scope, Scope::Project(root) if Some(root) != own_root)) {
            return Err(SaveError::no_store("the rule belongs in its own project's file"));
        }
        self.edit(slot, |saved, anchors| put(saved, rules.iter().copied(), anchors))
    }

    fn slot_of(&self, rule: &Rule) -> Slot {
        if rule.scope == Scope::Global || self.main_root.is_none() {
            Slot::SavedGlobally
        } else {
            Slot::SavedForProject
        }
    }

    fn saved_file(&self, slot: Slot) -> Result<&LayerFile, SaveError> {
        self.file(slot).ok_or_else(|| {
            SaveError::no_store(if self.files().is_empty() {
                "the settings are in memory"
            } else {
                "there is no project"
            })
        })
    }

    fn edit<T>(&mut self, slot: Slot, mut edit: impl FnMut(&mut Saved, &Anchors<'_>) -> T) -> Result<T, SaveError> {
        let root = self.main_root.as_ref().filter(|_| slot == Slot::SavedForProject);
        let anchors = slot.anchors(self.locations.home(), self.main_root.as_ref());
        let before_move = root.and_then(|_| self.saved_before_move());
        let outcome = self.saved_file(slot)?.update(|saved| {
            saved.project = root.map(ToString::to_string);
            if let Some(earlier) = &before_move {
                put(saved, &moved::restrictions(earlier, &anchors), &anchors);
            }
            edit(saved, &anchors)
        })?;
        if before_move.is_some() {
            self.finish_move();
        }
        self.reread(|file| file.slot == slot);
        self.merge();
        self.bookmark();
        Ok(outcome)
    }
}

/// Adds `rules`, each in place of its first duplicate. Further duplicates are removed.
fn put<'r>(saved: &mut Saved, rules: impl IntoIterator<Item = &'r Rule>, anchors: &Anchors<'_>) {
    let first_new = saved.rules.len();
    saved.rules.extend(rules.into_iter().map(|rule| Item::from_rule(rule, anchors)));
    let read: Vec<_> = saved.rules.iter().map(|item| read(item, anchors)).collect();
    let identities = || read.iter().map(|rule| rule.as_ref().map(Rule::identity));
    let new = identities().zip(&saved.rules).skip(first_new);
    let mut unplaced: HashMap<_, _> =
        new.filter_map(|(identity, item)| Some((identity?, Some(item.clone())))).collect();
    let placed = identities().zip(saved.rules.drain(..)).filter_map(|(identity, item)| {
        identity.and_then(|identity| unplaced.get_mut(&identity)).map_or(Some(item), Option::take)
    });
    saved.rules = placed.collect();
}

/// Removes every duplicate of `item`, and returns whether there was one.
fn remove(saved: &mut Saved, item: &Item, anchors: &Anchors<'_>) -> bool {
    let Some(unwanted) = read(item, anchors) else { return false };
    let is_duplicate = |item: &mut Item| read(item, anchors).is_some_and(|rule| rule.identity() == unwanted.identity());
    saved.rules.extract_if(.., is_duplicate).count() > 0
}

fn read(item: &Item, anchors: &Anchors<'_>) -> Option<Rule> {
    item.clone().into_rule(RuleAction::Allow, anchors, Layer::Saved.into()).ok()
}
