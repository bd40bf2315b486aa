//! Comparison of paths by whole components, with or without regard to letter case.

use std::borrow::Cow;
use std::path::Path;

use unicode_normalization::UnicodeNormalization;

use crate::probe;
use crate::raw::{bytes, path_of, split_first};

/// Whether names that differ only in letter case are the same name.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum LetterCase {
    /// Names are compared byte for byte.
    Exact,
    /// Letter case and Unicode form are disregarded.
    Fold,
    /// As `Fold` for a path whose file system disregards case, such as a Windows drive, and else as `Exact`. A path
    /// that is not plain ASCII is always folded.
    OfDisk,
}

impl LetterCase {
    /// What to use for a restriction on this platform.
    pub const NATIVE: Self = if cfg!(target_os = "macos") { Self::Fold } else { Self::OfDisk };

    /// The part of `path` below `base`, which is empty if the two are equal.
    ///
    /// Both must be clean: free of `.`, `..`, and doubled or trailing slashes.
    pub fn relative<'a>(self, base: &Path, path: &'a Path) -> Option<&'a Path> {
        self.below(bytes(base), bytes(path)).map(path_of)
    }

    pub(crate) fn below<'a>(self, base: &[u8], path: &'a [u8]) -> Option<&'a [u8]> {
        match self {
            Self::Exact => after_boundary(base, path.strip_prefix(base)?),
            Self::Fold if base.is_ascii() && path.is_ascii() => below_ascii(base, path),
            Self::Fold => below_folded(base, path),
            Self::OfDisk => self.test(path_of(path), |case| case.below(base, path)),
        }
    }

    /// Runs a comparison of `path` with `Exact` or `Fold`. The disk is asked only if the two disagree.
    pub(crate) fn test<T>(self, path: &Path, compare: impl Fn(Self) -> Option<T>) -> Option<T> {
        match self {
            Self::Exact | Self::Fold => compare(self),
            Self::OfDisk => compare(Self::Exact)
                .or_else(|| compare(Self::Fold).filter(|_| !bytes(path).is_ascii() || probe::folds_case(path))),
        }
    }
}

/// [`LetterCase::below`], disregarding the case of ASCII letters alone.
pub(crate) fn below_ascii<'a>(base: &[u8], path: &'a [u8]) -> Option<&'a [u8]> {
    let (head, rest) = path.split_at_checked(base.len())?;
    after_boundary(base, rest).filter(|_| head.eq_ignore_ascii_case(base))
}

/// Folds text that is not plain ASCII, so that `ſ` and the Kelvin sign compare as `s` and `k`, and an
/// accent compares alike whether or not it is a character of its own.
pub(crate) fn fold_unicode(text: &[u8]) -> Cow<'_, [u8]> {
    if text.is_ascii() {
        return Cow::Borrowed(text);
    }
    let mut folded = Vec::with_capacity(text.len());
    for chunk in text.utf8_chunks() {
        folded.extend(chunk.valid().to_lowercase().to_uppercase().nfc().collect::<String>().bytes());
        folded.extend(chunk.invalid());
    }
    Cow::Owned(folded)
}

fn after_boundary<'a>(base: &[u8], rest: &'a [u8]) -> Option<&'a [u8]> {
    match rest {
        [b'/', below @ ..] => Some(below),
        _ => (rest.is_empty() || base == b"/").then_some(rest),
    }
}

fn below_folded<'a>(base: &[u8], path: &'a [u8]) -> Option<&'a [u8]> {
    let mut names = base.strip_suffix(b"/").unwrap_or(base).split(|&byte| byte == b'/');
    names.try_fold(path, |rest, expected| {
        let (name, rest) = split_first(rest);
        fold_unicode(name).eq_ignore_ascii_case(&fold_unicode(expected)).then_some(rest.unwrap_or_default())
    })
}
