//! Which entries a recursive program takes.

use std::borrow::Cow;

use crate::glob::{self, GlobCase};
use crate::spelling::last_component;

/// Which entries below a folder a program visits. Where that is uncertain, the filter selects more, so that no
/// protected file is overlooked.
///
/// The default takes everything and follows no link.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[expect(clippy::struct_excessive_bools, reason = "each is a habit that a program may have whatever the others")]
pub struct TreeFilter<'a> {
    /// Rules on names. The last one that matches decides.
    pub rules: Vec<NameRule<'a>>,
    /// What becomes of a file that no rule matches.
    pub unmatched: Selection,
    /// Whether names that start with a dot are passed over, unless a rule takes them.
    pub skips_hidden: bool,
    /// The ignore files whose entries are passed over, unless a rule takes them.
    pub ignores: Option<IgnoreRules>,
    /// Whether the program may disregard some ignore files. Their `!` lines then still select entries, but their other
    /// lines are not relied on to skip any.
    pub takes_ignored: bool,
    /// Whether only files that git tracks are taken.
    pub tracked_only: bool,
    /// Which links are followed.
    pub links: FollowedLinks,
    /// How many levels below the root are visited.
    pub max_depth: Option<usize>,
    /// Whether each name that the program hands on starts with its root, even if that is `.`.
    pub spells_root: bool,
    /// Whether the names that it hands on come from git's index, and so may be missing from disk.
    pub names_from_index: bool,
    /// Whether the names are those of tracked files, from the top of the work tree. Below the top they may name any file.
    pub names_from_top: bool,
    /// Whether the program may also hand on other words, such as `..` or a name with a mark after it.
    pub hands_on_others: bool,
    /// If this is known, the name of every entry that the program hands on, folders included, matches one of these.
    pub handed_on: Option<Vec<NameRule<'a>>>,
    /// The options that make the program skip an entry. A denial uses them to advise a narrower command.
    pub avoid: Option<SkipOptions>,
}

/// A glob that takes or leaves entries.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NameRule<'a> {
    /// The pattern, as [`glob::matches`] reads it.
    pub glob: Cow<'a, str>,
    /// What a match means.
    pub selection: Selection,
    /// Which entries it is tried on.
    pub target: EntryKinds,
    /// Which part of an entry's path it is tried on.
    pub part: MatchedPart,
    /// Whether letter case counts.
    pub case: GlobCase,
}

/// Whether an entry is visited.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Selection {
    /// It is.
    #[default]
    Take,
    /// It is not, and neither is anything below it.
    Leave,
}

/// The entries that a rule applies to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EntryKinds {
    /// Everything but folders.
    Files,
    /// Folders.
    Folders,
    /// Both.
    All,
}

/// The part of a path that a rule looks at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MatchedPart {
    /// The last component.
    Name,
    /// The path as the program spells it, from the root as given. A `*` also matches `/`.
    Path,
}

/// Whose ignore files a visit obeys.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IgnoreRules {
    /// Those of `rg`.
    Ripgrep,
    /// Those of `fd`.
    Fd,
    /// The `.gitignore` files that ugrep finds from the root down. Their `!` lines overrule the rules that leave entries.
    Ugrep,
}

/// Which symbolic links a visit follows, besides its roots.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum FollowedLinks {
    /// None.
    #[default]
    Skip,
    /// Those that lead to files other than binary ones.
    FollowToText,
    /// Those that lead to files.
    FollowToFiles,
    /// All.
    Follow,
}

/// The words that make a program pass over an entry. `{}` stands for the entry's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SkipOptions {
    /// For a file.
    pub file: &'static [&'static str],
    /// For a folder.
    pub folder: &'static [&'static str],
    /// Better advice than to skip entries, if the visit is most likely an accident.
    pub instead: Option<&'static str>,
}

impl<'a> NameRule<'a> {
    /// A case-sensitive rule on the last component.
    pub fn named(selection: Selection, target: EntryKinds, glob: impl Into<Cow<'a, str>>) -> Self {
        Self { glob: glob.into(), selection, target, part: MatchedPart::Name, case: GlobCase::Sensitive }
    }

    fn matches(&self, path: &str, is_folder: bool) -> bool {
        let other_kind = if is_folder { EntryKinds::Files } else { EntryKinds::Folders };
        if self.target == other_kind {
            return false;
        }
        let text = match self.part {
            MatchedPart::Name => last_component(path),
            MatchedPart::Path => path,
        };
        // If we cannot evaluate a pattern, assume the worse case: an including rule matches, and an excluding rule does
        // not.
        glob::matches(&self.glob, text, self.case).unwrap_or(self.selection == Selection::Take)
    }
}

impl TreeFilter<'_> {
    /// What the last matching rule says of the entry that the program spells as `path`.
    pub fn ruling(&self, path: &str, is_folder: bool) -> Option<Selection> {
        self.rules.iter().rev().find(|rule| rule.matches(path, is_folder)).map(|rule| rule.selection)
    }

    /// Whether the program may take this file, or enter this folder. Ignore files and git's index are not consulted.
    pub fn admits(&self, path: &str, is_folder: bool) -> bool {
        match self.ruling(path, is_folder) {
            Some(selection) => selection == Selection::Take,
            None if self.skips_hidden && last_component(path).starts_with('.') => false,
            None => is_folder || self.unmatched == Selection::Take,
        }
    }

    /// The same filter, no longer borrowing.
    pub fn into_owned(self) -> TreeFilter<'static> {
        let own = |rule: NameRule<'_>| NameRule { glob: Cow::Owned(rule.glob.into_owned()), ..rule };
        let handed_on = self.handed_on.map(|rules| rules.into_iter().map(own).collect());
        TreeFilter { rules: self.rules.into_iter().map(own).collect(), handed_on, ..self }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_matching_rule_decides_and_beats_hiding() {
        let filter = TreeFilter {
            rules: vec![
                NameRule::named(Selection::Take, EntryKinds::Files, "*env"),
                NameRule::named(Selection::Leave, EntryKinds::Files, "old*"),
            ],
            unmatched: Selection::Leave,
            skips_hidden: true,
            ..TreeFilter::default()
        };
        assert!(filter.admits("./.env", false));
        assert!(!filter.admits("./old.env", false));
        assert!(!filter.admits("./main.rs", false));
        assert!(filter.admits("./old", true));
        assert!(!filter.admits("./.git", true));
    }

    #[test]
    fn an_unreadable_pattern_selects_more() {
        let with = |selection, unmatched| TreeFilter {
            rules: vec![NameRule::named(selection, EntryKinds::All, "[[=e=]]")],
            unmatched,
            ..TreeFilter::default()
        };
        assert!(with(Selection::Take, Selection::Leave).admits("x", false));
        assert!(with(Selection::Leave, Selection::Take).admits("e", false));
    }
}
