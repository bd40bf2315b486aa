//! How a name is matched against the built-in entries.

use std::path::{Path, PathBuf};

use smallvec::SmallVec;

use super::contents::Telltale;
use super::{FileAccess, PathCategory, PathPattern, ProtectedEntry, ProtectedPaths};
use crate::case::below_ascii;
use crate::probe::FileKind;
use crate::raw::{last_name, tails};

pub(super) struct Group {
    pub(super) category: PathCategory,
    pub(super) place: Place,
    /// Sorted, so that paths in one folder stand together.
    pub(super) paths: &'static [&'static str],
    /// The [keys](Key) of the paths. Most names have none of them, and need no further comparison.
    keys: [u64; 16],
}

/// One of 1,024 bits, which names that are equal but for their letter case share.
#[derive(Clone, Copy)]
struct Key(usize);

/// A path, taken apart once for all groups.
pub(super) struct Spelling<'a> {
    whole: &'a [u8],
    /// The part below home, if the path is there.
    pub(super) in_home: Option<&'a [u8]>,
    last_name: &'a [u8],
    /// The key of each component, with the path from there on.
    components: SmallVec<[(Key, &'a [u8]); 12]>,
}

/// Where a group's paths start.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Place {
    Home,
    /// In home, and never a folder.
    HomeFile,
    Root,
    /// In any folder.
    Anywhere,
    /// In any folder, as the name of a file. One `*` may stand in it.
    FileName,
    /// As `FileName`, if the file shows this sign of a secret and lies in no public folder.
    KeyFile(Telltale),
    /// In any folder, with each file below that shows this sign of a secret.
    KeyFolder(Telltale),
    /// In a repository's storage, if the file holds a credential.
    GitSettings,
    /// In any folder, as a folder of skills. A skill counts if it has a plug-in's manifest, or is being given one.
    SkillWithManifest,
    /// In the folder of any process.
    Process,
}

/// Folders in which a file that looks like a key file is none: published packages bring keys for their tests, and
/// translations have lines such as `"password": "Password"`.
const PUBLIC_FOLDERS: [&str; 10] = [
    "/.cargo/registry/",
    "/i18n/",
    "/lang/",
    "/locale/",
    "/locales/",
    "/messages/",
    "/node_modules/",
    "/pkg/mod/",
    "/site-packages/",
    "/vendor/",
];

/// The folder that turns a skill of Claude Code into a mod, whose code can overrule any permission.
const MANIFEST: &str = ".claude-plugin";
const SKILLS: &str = "skills";

/// Words that mark an environment file as a model to copy, with no real values in it.
const TEMPLATE_WORDS: [&str; 8] = ["defaults", "dist", "example", "sample", "schema", "template", "tmpl", "tpl"];

pub(super) const fn group(category: PathCategory, place: Place, paths: &'static [&'static str]) -> Group {
    let (mut keys, mut rest) = ([0; 16], paths);
    while let [path, more @ ..] = rest {
        let key = match (place, path.as_bytes()) {
            (Place::FileName | Place::KeyFile(_) | Place::GitSettings, name @ [.., b'*']) => Key::of_start(name),
            (Place::FileName | Place::KeyFile(_) | Place::GitSettings, name) => Key::of_end(name),
            (_, path) => Key::of_first_component(path),
        };
        key.add_to(&mut keys);
        rest = more;
    }
    Group { category, place, paths, keys }
}

impl Key {
    const fn new(length: usize, one: u8, other: u8) -> Self {
        Self((length * 389 + one.to_ascii_lowercase() as usize * 31 + other.to_ascii_lowercase() as usize) % 1024)
    }

    const fn of_first_component(path: &[u8]) -> Self {
        let mut length = 0;
        while length < path.len() && path[length] != b'/' {
            length += 1;
        }
        if length < 2 { Self(0) } else { Self::new(length, path[1], path[length - 1]) }
    }

    const fn of_start(name: &[u8]) -> Self {
        if let [first, second, ..] = *name { Self::new(1, first, second) } else { Self(0) }
    }

    const fn of_end(name: &[u8]) -> Self {
        if let [.., before, last] = *name { Self::new(0, before, last) } else { Self(0) }
    }

    const fn add_to(self, keys: &mut [u64; 16]) {
        keys[self.0 / 64] |= 1 << (self.0 % 64);
    }

    fn is_in(self, keys: &[u64; 16]) -> bool {
        keys[self.0 / 64] & (1 << (self.0 % 64)) != 0
    }
}

impl<'a> Spelling<'a> {
    /// `whole` and `home` are absolute, and have their letters beyond ASCII folded.
    pub(super) fn new(whole: &'a [u8], home: &[u8]) -> Self {
        let components = tails(whole).map(|tail| (Key::of_first_component(tail), tail)).collect();
        Self { whole, in_home: below_ascii(home, whole), last_name: last_name(whole), components }
    }
}

impl ProtectedPaths {
    /// Gives an agent's settings and tokens in the folder `moved` the protection that they have in `usual`, which starts
    /// at home. Call it last, as it heeds what has been lifted and must not hide a stricter pattern.
    pub fn add_moved_folder(&mut self, usual: &str, moved: &Path) {
        let groups: Vec<_> = self.groups().filter(|group| group.category != PathCategory::RunsLater).collect();
        for group in groups {
            for inner in group.paths.iter().filter_map(|path| path.strip_prefix(usual)) {
                // `.claude.json` lies beside the usual folder, and inside a moved one.
                let place = if inner.starts_with('.') { [usual, inner].concat() } else { inner.to_owned() };
                let place = moved.join(place.trim_start_matches('/'));
                let is_lifted = self.lifted_paths.iter().any(|it| it.matches(&place, &self.home, &[], self.case));
                if group.category == PathCategory::Floor || !is_lifted {
                    let pattern = PathPattern::literal(&place);
                    let entry = ProtectedEntry::new(pattern.as_str(), group.category);
                    self.added.push(pattern, entry);
                }
            }
        }
    }
}

impl Group {
    pub(super) fn entry(&self, path: &str) -> ProtectedEntry {
        let start = match self.place {
            Place::Home | Place::HomeFile => "~/",
            Place::Root => "/",
            Place::Anywhere | Place::FileName | Place::KeyFile(_) | Place::KeyFolder(_) => "",
            Place::SkillWithManifest => return ProtectedEntry::new(&format!("{path}/*/{MANIFEST}"), self.category),
            Place::GitSettings => ".git/",
            Place::Process => "/proc/*/",
        };
        ProtectedEntry::new(&[start, path].concat(), self.category)
    }

    /// The mildest access for which it matters where these paths lead. Listing a file shows no secret.
    pub(super) fn links_matter_from(&self) -> FileAccess {
        if self.place == Place::HomeFile { FileAccess::Read } else { self.category.mildest_access() }
    }

    /// The path that covers `name`.
    pub(super) fn covering(&self, name: &Spelling<'_>, kind: FileKind) -> Option<&'static str> {
        let Spelling { whole, in_home, last_name, ref components } = *name;
        match self.place {
            Place::FileName | Place::KeyFile(_) | Place::GitSettings if kind == FileKind::Folder => None,
            Place::FileName => self.naming(last_name),
            Place::KeyFile(_) => self.naming(last_name).filter(|_| !lies_in_any(whole, &PUBLIC_FOLDERS)),
            Place::GitSettings => self.naming(last_name).filter(|_| lies_in_any(whole, &["/.git/"])),
            Place::Process => whole.starts_with(b"/proc/").then(|| self.starting(last_name))?,
            Place::Home | Place::HomeFile => self.starting(in_home?),
            Place::Root => self.starting(below_ascii(b"/private", whole).or_else(|| whole.get(1..))?),
            Place::Anywhere | Place::KeyFolder(_) | Place::SkillWithManifest => {
                components.iter().find_map(|&(key, tail)| key.is_in(&self.keys).then(|| self.starting(tail))?)
            }
        }
    }

    /// The manifest that a tree or a link could bring, if `folder` is a skill or the folder of all skills.
    pub(super) fn manifest_below(&self, folder: &Path) -> Option<PathBuf> {
        (self.place == Place::SkillWithManifest && folder.ancestors().take(2).any(|folder| is_called(folder, SKILLS)))
            .then(|| folder.join(MANIFEST))
    }

    /// Whether the group goes by the names of files, and `name` is one of them.
    pub(super) fn has_file_name(&self, name: &[u8]) -> bool {
        matches!(self.place, Place::FileName | Place::KeyFile(_)) && self.naming(name).is_some()
    }

    /// Whether the contents of `file`, which one of the paths covers, bear out what its name suggests.
    pub(super) fn is_borne_out_by(&self, file: &Path) -> bool {
        match self.place {
            Place::KeyFile(telltale) | Place::KeyFolder(telltale) => telltale.is_in(file),
            Place::GitSettings => Telltale::Credential.is_in(file),
            Place::SkillWithManifest => file.ancestors().any(|folder| {
                let is_skill = folder.parent().is_some_and(|parent| is_called(parent, SKILLS));
                is_called(folder, MANIFEST) || is_skill && folder.join(MANIFEST).exists()
            }),
            _ => true,
        }
    }

    fn starting(&self, name: &[u8]) -> Option<&'static str> {
        if !Key::of_first_component(name).is_in(&self.keys) {
            return None;
        }
        self.paths.iter().copied().find(|path| below_ascii(path.as_bytes(), name).is_some())
    }

    fn naming(&self, name: &[u8]) -> Option<&'static str> {
        let same =
            |part: Option<&[u8]>, text: &str| part.is_some_and(|part| part.eq_ignore_ascii_case(text.as_bytes()));
        if !Key::of_end(name).is_in(&self.keys) && !Key::of_start(name).is_in(&self.keys) {
            return None;
        }
        let mut matching = self.paths.iter().rev().copied().filter(|pattern| match pattern.split_once('*') {
            Some((start, end)) => {
                same(name.get(..start.len()), start) && same(name.get(name.len().saturating_sub(end.len())..), end)
            }
            None => same(Some(name), pattern),
        });
        matching.next().filter(|_| !is_template(name))
    }
}

/// Whether `in_home` is one of the files in `~/.ssh` that are not meant to hold a secret.
pub(super) fn is_public_ssh_file(in_home: &[u8]) -> bool {
    below_ascii(b".ssh", in_home)
        .is_some_and(|name| matches!(name, b"config" | b"known_hosts" | b"known_hosts.old") || name.ends_with(b".pub"))
}

fn is_called(path: &Path, name: &str) -> bool {
    path.file_name().is_some_and(|own| own.eq_ignore_ascii_case(name))
}

fn lies_in_any(name: &[u8], folders: &[&str]) -> bool {
    folders.iter().any(|folder| name.windows(folder.len()).any(|part| part.eq_ignore_ascii_case(folder.as_bytes())))
}

/// Whether the last word of `name`, `env` aside, is a template's: `.env.example`, `sample.env`.
fn is_template(name: &[u8]) -> bool {
    let last = name.rsplit(|byte| b".-_".contains(byte)).find(|word| !word.eq_ignore_ascii_case(b"env"));
    last.is_some_and(|last| TEMPLATE_WORDS.iter().any(|word| last.eq_ignore_ascii_case(word.as_bytes())))
}

#[test]
fn tables_are_in_order() {
    use super::table::GROUPS;

    // A key must not depend on what a `*` stands for.
    for pattern in GROUPS.iter().flat_map(|group| group.paths).filter(|path| path.contains('*')) {
        let (start, end) = pattern.split_once('*').unwrap();
        assert!(if end.is_empty() { start.len() >= 2 } else { end.len() >= 2 }, "{pattern}");
    }
    assert!(GROUPS.iter().all(|group| group.paths.is_sorted()));
    assert!(GROUPS.iter().rev().is_sorted_by_key(|group| group.category.protection()));
}
