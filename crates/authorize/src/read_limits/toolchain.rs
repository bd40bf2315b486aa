//! The files outside a project that an interpreter needs: its own installation, and the user's modules.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use effects::{Inherited, Step};
use pathscope::{Resolution, ResolvedPath};

/// Where people's modules and choices of version are. Paths that are not absolute start at home.
const PLACES: &str = ".gem/ruby .local/lib .local/share/gem/ruby .node_modules .python-version .ruby-version \
    .sqliterc .tool-versions perl5 /home/linuxbrew/.linuxbrew/Cellar /home/linuxbrew/.linuxbrew/lib /nix/store \
    /opt/homebrew/Cellar /opt/homebrew/lib /var/lib/gems";

/// The parts of an installation that hold code. Others, such as `etc`, may hold a registry's token.
const PARTS: [&str; 5] = ["bin", "include", "lib", "lib64", "pyvenv.cfg"];
/// How the name of an entry in `lib` starts that shows an interpreter's installation.
const LIBRARIES: [&str; 6] = ["node_modules", "perl", "php", "pypy", "python", "ruby"];

/// What a program needs to read besides the `system`'s folders. `file` is where it was found.
pub(super) fn places(file: Option<&Resolution>, home: &ResolvedPath, system: &[PathBuf]) -> Vec<PathBuf> {
    let mut places: Vec<_> = PLACES.split_whitespace().map(|place| home.as_path().join(place)).collect();
    let is_systems = |file: &&Resolution| file.names().all(|name| system.iter().any(|folder| name.starts_with(folder)));
    if let Some(file) = file.filter(|file| !is_systems(file)) {
        let is_executable = file.path().as_path().metadata().is_ok_and(|it| it.permissions().mode() & 0o111 != 0);
        places.extend(is_executable.then(|| file.path().as_path().to_owned()));
        places.extend(installations(file, home).flat_map(|top| PARTS.map(|part| top.join(part))));
        places.extend(file.names().filter_map(version_manager).map(Path::to_owned));
    }
    places
}

/// The folder of the version manager, such as pyenv, of which `file` is a shim.
fn version_manager(file: &Path) -> Option<&Path> {
    let top = file.parent().filter(|folder| folder.ends_with("shims"))?.parent()?;
    ["installs", "versions"].iter().any(|name| top.join(name).is_dir()).then_some(top)
}

/// The installation that `file` belongs to.
pub(crate) fn installation_of<'f>(file: &'f Resolution, home: &'f ResolvedPath) -> Option<&'f Path> {
    installations(file, home).find(|top| file.path().as_path().starts_with(top))
}

/// Whether `program` is the interpreter itself, or a script that finds it. The shims of mise and Volta are links to
/// those managers, whose settings may hold secrets and stay closed.
pub(crate) fn can_start(program: &str, step: &Step, inherited: &Inherited) -> bool {
    let found = inherited.find_program(program.as_ref(), step.folder.as_ref());
    let name = found.as_ref().and_then(|file| file.path().as_path().file_name());
    name.is_none_or(|name| !["mise", "snap", "volta-shim"].iter().any(|manager| name == *manager))
}

/// The installations that `file` is in under any of its names. A virtual environment's Python has two: the
/// environment, and the installation that it links to.
fn installations<'f>(file: &'f Resolution, home: &'f ResolvedPath) -> impl Iterator<Item = &'f Path> {
    let has_libraries = |top: &Path| {
        let mut names = fs::read_dir(top.join("lib")).into_iter().flatten().flatten().map(|entry| entry.file_name());
        names.any(|name| LIBRARIES.iter().any(|start| name.as_encoded_bytes().starts_with(start.as_bytes())))
    };
    let tops = file.names().filter_map(|name| name.parent().filter(|folder| folder.ends_with("bin"))?.parent());
    tops.filter(move |top| !home.as_path().starts_with(top) && has_libraries(top))
}
