//! Laws of path resolution.

use std::fs;
use std::os::unix::fs::{MetadataExt, symlink};
use std::path::{Component, Path, PathBuf};

use pathscope::{FileKind, FinalLink, ResolvedPath};

use crate::recipe::Recipe;

/// A tiny alphabet, so that names collide and links chain and loop.
const COMPONENTS: [&str; 8] = ["a", "b", "c", "a", "b", "..", ".", ""];
/// Where something can be made, folders before what they hold.
const PLACES: [&str; 12] = ["a", "b", "c", "a/a", "a/b", "a/c", "b/a", "b/b", "a/a/a", "a/a/b", "a/b/a", "b/a/b"];
const MAX_QUERIES: usize = 64;

/// The resolver agrees with the operating system on what is at a path and where that really is.
///
/// `recipe` is any bytes: they lay out a tree of folders, files and links in a scratch folder,
/// then spell the paths to try.
pub fn resolution_agrees_with_the_system(recipe: &[u8]) {
    let scratch = tempfile::tempdir().expect("a scratch folder can be made");
    let root = ResolvedPath::folder(scratch.path()).expect("the scratch folder exists");
    let mut tree = Tree { recipe: Recipe(recipe), root: &root };
    tree.lay_out();
    for _ in 0..MAX_QUERIES {
        if tree.recipe.is_spent() {
            break;
        }
        let base = root.resolve_folder(tree.recipe.pick(&PLACES)).unwrap_or_else(|_| root.clone());
        let raw = tree.path();
        compare(&base, &raw, FinalLink::Follow);
        compare(&base, &raw, FinalLink::Keep);
    }
}

fn compare(base: &ResolvedPath, raw: &str, last: FinalLink) {
    let whole = base.as_path().join(raw);
    let theirs = if last == FinalLink::Follow { fs::metadata(&whole) } else { fs::symlink_metadata(&whole) };
    let ours = base.resolve(raw, last);
    let context = format!("{raw:?} from {base}, {last:?}: {ours:?} but {theirs:?}");
    if let Ok(found) = &ours {
        let clean: PathBuf = found.path().as_path().components().filter(|part| *part != Component::ParentDir).collect();
        assert_eq!(found.path().as_path().as_os_str(), clean.as_os_str(), "{context}");
        assert_eq!(found.kind(), kind_at(found.path().as_path()), "{context}");
        assert!(found.path().as_path().ancestors().skip(1).all(|above| kind_at(above) != FileKind::Link), "{context}");
        assert!(found.links().iter().all(|link| kind_at(link.as_path()) == FileKind::Link), "{context}");
    }
    match (ours, theirs) {
        (Ok(found), Ok(theirs)) => {
            let ours = fs::symlink_metadata(found.path()).expect(&context);
            assert_eq!((ours.dev(), ours.ino()), (theirs.dev(), theirs.ino()), "{context}");
        }
        // The system refuses a slash after a file's name; the resolver still names the file.
        (Ok(found), Err(error)) if error.kind() == std::io::ErrorKind::NotADirectory => {
            assert!(matches!(found.kind(), FileKind::Missing | FileKind::File), "{context}");
        }
        (Ok(found), Err(_)) => assert_eq!(found.kind(), FileKind::Missing, "{context}"),
        (Err(_), theirs) => assert!(theirs.is_err(), "{context}"),
    }
}

fn kind_at(path: &Path) -> FileKind {
    match fs::symlink_metadata(path) {
        Ok(found) if found.is_symlink() => FileKind::Link,
        Ok(found) if found.is_dir() => FileKind::Folder,
        Ok(found) if found.is_file() => FileKind::File,
        Ok(_) => FileKind::Other,
        Err(_) => FileKind::Missing,
    }
}

struct Tree<'a> {
    recipe: Recipe<'a>,
    root: &'a ResolvedPath,
}

impl Tree<'_> {
    /// Makes things only in real folders, so nothing is written through a link.
    fn lay_out(&mut self) {
        let mut folders = vec![Path::new("")];
        for place in PLACES.map(Path::new) {
            if !place.parent().is_some_and(|parent| folders.contains(&parent)) {
                continue;
            }
            let path = self.root.as_path().join(place);
            let made = match self.recipe.below(8) {
                0..4 => fs::create_dir(path).map(|()| folders.push(place)),
                4..7 => symlink(self.path(), path),
                _ => fs::write(path, ""),
            };
            made.expect("the scratch folder is writable");
        }
    }

    fn path(&mut self) -> String {
        let start = if self.recipe.below(4) == 0 { format!("{}/", self.root) } else { String::new() };
        let names: Vec<_> = (0..=self.recipe.below(5)).map(|_| self.recipe.pick(&COMPONENTS)).collect();
        let path = names.join("/");
        let leaves_root = start.is_empty() && (path.is_empty() || path.starts_with('/'));
        if leaves_root { format!(".{path}") } else { start + &path }
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::config())]

        #[test]
        fn resolution_agrees_with_the_system(recipe in vec(any::<u8>(), 100..400)) {
            super::resolution_agrees_with_the_system(&recipe);
        }
    }
}
