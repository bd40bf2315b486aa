//! The project files that version managers obey.
//!
//! A file that only names releases is harmless: the manager runs the maker's own program. One that holds a path, a
//! source to build or anything else may choose any code.

use std::path::Path;

use programs::Isolation;

/// A kind of file, and how to tell that it names nothing but releases.
pub(super) struct VersionFiles {
    pub(super) isolation: Isolation,
    names_only_releases: fn(&str) -> bool,
}

pub(super) static VERSION_FILES: [VersionFiles; 3] = [
    VersionFiles::new(
        &[
            ".tool-versions",
            ".bun-version",
            ".go-version",
            ".java-version",
            ".node-version",
            ".nvmrc",
            ".python-version",
            ".ruby-version",
            ".sdkmanrc",
            ".terraform-version",
        ],
        |text| lines(text).flat_map(str::split_whitespace).all(is_release),
    ),
    VersionFiles::new(
        &[
            "mise.toml",
            "mise.local.toml",
            ".mise.toml",
            ".mise.local.toml",
            ".rtx.toml",
            "mise/config.toml",
            ".mise/config.toml",
            ".config/mise.toml",
            ".config/mise/config.toml",
        ],
        holds_only_tools_and_tasks,
    ),
    // These may hold further files or plug-ins, or allow a package manager to be fetched from anywhere.
    VersionFiles::new(&["mise/conf.d", ".mise/conf.d", ".config/mise/conf.d", ".prototools", ".corepack.env"], |_| {
        false
    }),
];

/// A longer file is not read, and is taken to be more than a list of versions.
const MAX_FILE: u64 = 64 << 10;

impl VersionFiles {
    const fn new(files: &'static [&'static str], names_only_releases: fn(&str) -> bool) -> Self {
        Self { isolation: Isolation { files, environment: &[] }, names_only_releases }
    }

    /// Whether the file at `path`, which is of this kind, is certain to choose no code of the project's.
    pub(super) fn is_harmless(&self, path: &Path) -> bool {
        read(path).is_some_and(|text| (self.names_only_releases)(&text))
    }
}

/// Whether `file` is a toolchain file of rustup's that names a release, and not a folder.
pub(super) fn is_plain_rust_toolchain(file: &Path) -> bool {
    file.file_stem().is_some_and(|stem| stem == "rust-toolchain")
        && read(file).is_some_and(|text| lines(&text).all(|line| !line.contains("path") && !line.contains(['/', '\\'])))
}

fn read(file: &Path) -> Option<String> {
    file.metadata().ok().filter(|file| file.is_file() && file.len() <= MAX_FILE)?;
    std::fs::read_to_string(file).ok()
}

/// Whether this entry of `PATH` holds a version manager's stand-ins for programs.
pub(super) fn holds_shims(folder: &Path) -> bool {
    folder.ends_with("shims")
}

/// The lines that say something, without their comments.
fn lines(text: &str) -> impl Iterator<Item = &str> {
    // mise renders the whole file as a template first, so a comment that holds one is kept.
    let lines = text.lines().map(|line| match line.split_once('#') {
        Some((before, comment)) if (before.is_empty() || before.ends_with(' ')) && !comment.contains('{') => before,
        _ => line,
    });
    lines.map(str::trim).filter(|line| !line.is_empty())
}

/// Whether `word` is a tool's name or a release, such as `nodejs`, `3.12.1`, `lts/*` or `java=21-tem`.
fn is_release(word: &str) -> bool {
    let word = word.strip_prefix("lts/").unwrap_or(word);
    !word.contains("..") && word.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"*+-.=@_".contains(&byte))
}

/// Tasks run only when asked for. Any other table may set variables, add to `PATH` or run hooks.
fn holds_only_tools_and_tasks(text: &str) -> bool {
    let is_tool = |line: &str| {
        line.split_once('=').is_some_and(|(name, releases)| {
            // With a dot, the name is that of an option, such as `node.path`.
            let is_list = releases.split([' ', '"', '\'', '[', ']', ',']).all(is_release);
            is_release(name.trim())
                && !name.contains('.')
                && is_list
                && !releases.contains(r#"""""#)
                && !releases.contains("'''")
        })
    };
    let mut table = "";
    let is_template = text.contains("{{") || text.contains("{%");
    !is_template
        && lines(text).all(|line| {
            if line.starts_with('[') {
                table = line;
            }
            match table {
                "[tools]" => line == table || is_tool(line),
                _ => table == "[tasks]" || table.starts_with("[tasks."),
            }
        })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_releases_are_harmless() {
        let [list, mise, _] = &VERSION_FILES;
        for (kind, text, is_harmless) in [
            (list, "nodejs 22.1.0 system # for CI\npython 3.12\n", true),
            (list, "lts/*\r\n", true),
            (list, "java=21.0.2-tem", true),
            (list, "nodejs path:./tools", false),
            (list, "nodejs ref:main", false),
            (list, "../../project/tools", false),
            (list, "..", false),
            (list, "# {{ exec(command='./x') }}", false),
            (mise, "[tools]\nnode = \"22\"\npython = ['3.12', '3.11']\n[tasks.test]\nrun = \"./test\"", true),
            (mise, "[tools]\nnode = \"path:./tools\"", false),
            (mise, "[tools]\nnode = { path = \"tools\" }", false),
            (mise, "[tools]\nnode.path = \"tools\"", false),
            (mise, "[tools]\nnode = \"\"\"\n[tasks]\n\"\"\"", false),
            (mise, "[tasks.test]\nrun = \"x\"\n  [env]\n_.path = \"bin\"", false),
            (mise, "env._.path = \"bin\"", false),
        ] {
            assert_eq!((kind.names_only_releases)(text), is_harmless, "{text}");
        }
    }
}
