//! Finding, in one pass over a path, which of many patterns could match it.
//!
//! Whatever a pattern matches holds certain fragments of text: a match of `keys/*.pem` holds `/keys/` and `.pem/`, once
//! a slash is put at each end of it. Letter case is disregarded, so a fragment is a hint and never a match.

use aho_corasick::{AhoCorasick, AhoCorasickKind};

use crate::case::fold_unicode;

/// Patterns with more choices in braces than this give no fragments.
const MAX_CHOICES: usize = 64;

/// A search for many fragments at once.
#[derive(Debug, Clone)]
pub(super) struct Fragments(AhoCorasick);

impl Fragments {
    /// `None` if they are too many.
    pub(super) fn new(fragments: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Option<Self> {
        let mut builder = AhoCorasick::builder();
        builder.ascii_case_insensitive(true).kind(Some(AhoCorasickKind::DFA)).build(fragments).ok().map(Self)
    }

    /// Whether some fragment is in `names`, one or several. `scratch` is room to work in.
    pub(super) fn any_in(&self, names: &[u8], scratch: &mut Vec<u8>) -> bool {
        spell(names, scratch);
        self.0.is_match(&scratch[..])
    }

    /// The number of each fragment that is in `names`.
    pub(super) fn all_in(&self, names: &[u8]) -> Vec<usize> {
        let mut text = Vec::with_capacity(names.len() + 2);
        spell(names, &mut text);
        self.0.find_overlapping_iter(&text).map(|found| found.pattern().as_usize()).collect()
    }
}

/// Writes `names` between slashes, and after them their folded form if that may differ.
fn spell(names: &[u8], text: &mut Vec<u8>) {
    text.clear();
    text.push(b'/');
    text.extend_from_slice(names);
    text.push(b'/');
    if !names.is_ascii() {
        text.extend_from_slice(&fold_unicode(names));
        text.push(b'/');
    }
}

/// The fragment for a name with no wildcard, as it is written and folded.
pub(super) fn of_name(name: &[u8]) -> Vec<Vec<u8>> {
    let mut forms: Vec<_> = [name, &fold_unicode(name)].map(|name| [b"/", name, b"/"].concat()).into();
    forms.dedup();
    forms
}

/// For each choice that `glob` offers, the longest fragment of each of its names. A name of wildcards alone has an
/// empty one. `None` if the glob has a form that is not looked into, as one in which a wildcard may match a slash.
pub(super) fn of_glob(glob: &str) -> Option<Vec<Vec<Vec<u8>>>> {
    let longest = |name: &str| {
        let name = format!("/{name}/");
        let longest = name.split(['*', '?']).max_by_key(|part| part.len()).filter(|part| *part != "/");
        longest.unwrap_or_default().as_bytes().to_vec()
    };
    let plain = without_classes(glob).filter(|glob| !glob.contains('\\'))?;
    Some(choices(&plain)?.iter().map(|choice| choice.split('/').map(longest).collect()).collect())
}

/// `glob` with a `?` for each class of letters and digits. `None` if it has another class.
fn without_classes(glob: &str) -> Option<String> {
    let mut parts = glob.split('[');
    let start = parts.next()?.to_owned();
    parts.try_fold(start, |plain, part| {
        let (class, rest) = part.split_once(']')?;
        let is_word =
            |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        class.split('-').all(is_word).then(|| format!("{plain}?{rest}"))
    })
}

/// The globs that `*.{pem,key}` stands for. `None` if braces nest or span folders.
fn choices(glob: &str) -> Option<Vec<String>> {
    let Some((before, rest)) = glob.split_once('{') else {
        return (!glob.contains('}')).then(|| vec![glob.to_owned()]);
    };
    let (group, after) =
        rest.split_once('}').filter(|(group, _)| !group.contains(['{', '/']) && !group.contains("**"))?;
    let endings = choices(after).filter(|endings| endings.len() * group.split(',').count() <= MAX_CHOICES)?;
    Some(group.split(',').flat_map(|choice| endings.iter().map(move |end| [before, choice, end].concat())).collect())
}
