//! The text of a Seatbelt profile.

use std::io::{self, ErrorKind};
use std::path::Path;

use crate::Error;
use crate::paths::{HARMLESS_DEVICES, Readable};

/// What is not named is refused: the network, sockets, Mach services, IPC and changes to a terminal.
const BASE: &str = r#"(version 1)
(deny default)
(deny process-info*)
(allow process-fork)
(allow signal (target same-sandbox))
(allow process-info* (target same-sandbox))
(allow sysctl-read (sysctl-name-prefix "hw.") (sysctl-name-prefix "kern.os") (sysctl-name-prefix "machdep.cpu."))
(allow sysctl-read (sysctl-name "kern.argmax" "kern.hostname" "kern.maxfilesperproc" "kern.usrstack64" "kern.version"))
(allow file-read-metadata)
(allow file-read-data (literal "/"))
"#;

const READ: &str = "file-read-data file-read-xattr file-map-executable process-exec";

/// Of the rules that match, the last one decides.
pub(super) fn text(readable: &Readable, temp: &Path) -> Result<String, Error> {
    let mut rules = vec![BASE.to_owned()];
    for path in &readable.listed {
        rules.push(format!("(allow {READ} (subpath {}))\n", quoted(path)?));
    }
    for path in &readable.excluded {
        rules.push(format!("(deny {READ} (subpath {}))\n", quoted(path)?));
    }
    rules.extend(HARMLESS_DEVICES.map(|device| format!("(allow file-read-data (literal \"{device}\"))\n")));
    rules.push("(allow file-write-data (literal \"/dev/null\"))\n".to_owned());
    rules.push(
        "(allow file-read-data file-write-data (literal \"/dev/fd/0\" \"/dev/fd/1\" \"/dev/fd/2\"))\n".to_owned(),
    );
    rules.push(format!("(allow {READ} file-write* (subpath {}))\n", quoted(temp)?));
    // A link or a clone in the temporary folder would give another file a name that may be read and written.
    rules.push("(deny file-link file-clone)\n".to_owned());
    Ok(rules.concat())
}

/// A path as a string of the profile's language. One that cannot be written exactly is an error.
fn quoted(path: &Path) -> Result<String, Error> {
    let Some(text) = path.to_str().filter(|text| !text.contains(char::is_control)) else {
        return Err(Error::path(path, io::Error::new(ErrorKind::InvalidInput, "it is not printable text")));
    };
    Ok(format!("\"{}\"", text.replace('\\', r"\\").replace('"', r#"\""#)))
}

#[cfg(test)]
mod tests {
    use std::ffi::OsStr;
    use std::os::unix::ffi::OsStrExt;

    use super::*;

    #[test]
    fn exclusions_follow_the_list_and_only_the_temporary_folder_is_writable() {
        let readable = Readable { listed: vec!["/app".into()], excluded: vec!["/app/.env".into()] };
        let expected = r#"(allow file-read-data file-read-xattr file-map-executable process-exec (subpath "/app"))
(deny file-read-data file-read-xattr file-map-executable process-exec (subpath "/app/.env"))
(allow file-read-data (literal "/dev/null"))
(allow file-read-data (literal "/dev/zero"))
(allow file-read-data (literal "/dev/random"))
(allow file-read-data (literal "/dev/urandom"))
(allow file-write-data (literal "/dev/null"))
(allow file-read-data file-write-data (literal "/dev/fd/0" "/dev/fd/1" "/dev/fd/2"))
(allow file-read-data file-read-xattr file-map-executable process-exec file-write* (subpath "/t"))
(deny file-link file-clone)
"#;
        let text = text(&readable, Path::new("/t")).unwrap();
        assert!(text.starts_with("(version 1)\n(deny default)\n"));
        assert_eq!(text.strip_prefix(BASE), Some(expected));
    }

    #[test]
    fn a_path_stays_text() {
        for (path, expected) in [
            (r#"/a")) (allow default) ;"#, r#""/a\")) (allow default) ;""#),
            (r"/a\", r#""/a\\""#),
            (r#"/a\""#, r#""/a\\\"""#),
            ("/é .*#|", "\"/é .*#|\""),
        ] {
            assert_eq!(quoted(Path::new(path)).unwrap(), expected);
        }
    }

    #[test]
    fn a_path_that_cannot_be_written_is_an_error() {
        for path in [&b"/a\nb"[..], b"/a\xff"] {
            assert!(matches!(quoted(Path::new(OsStr::from_bytes(path))), Err(Error::Path { .. })));
        }
    }
}
