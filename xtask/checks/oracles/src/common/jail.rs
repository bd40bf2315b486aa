//! Starting a program as an unprivileged user, with no network and no other process in sight.

use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};
use tempfile::TempDir;

/// Where programs are looked for. What a user has installed under their home is left alone.
pub(crate) const PATH: &str = "/usr/local/bin:/usr/bin:/bin";
/// The user and group `nobody`.
const NOBODY: u32 = 65534;

/// A way to shed privileges.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Jail {
    /// Root makes the namespaces, and then becomes `nobody`.
    Root,
    /// Anyone else needs a user namespace to make the others in.
    User,
}

/// How a command ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    Success,
    Failure,
    Stopped,
}

impl Jail {
    pub(crate) fn new() -> Self {
        if rustix::process::geteuid().is_root() { Self::Root } else { Self::User }
    }

    /// Fails unless this process is unprivileged, and has no route to anywhere.
    pub(crate) fn ensure_inside() -> Result<()> {
        let routes = std::fs::read_to_string("/proc/self/net/route")?;
        ensure!(routes.lines().count() <= 1 && !rustix::process::geteuid().is_root(), "this runs only in the jail");
        Ok(())
    }

    /// Gives `path` to the user that commands run as.
    pub(crate) fn hand_over(self, path: &Path) -> Result<()> {
        if let Self::Root = self {
            std::os::unix::fs::lchown(path, Some(NOBODY), Some(NOBODY))?;
        }
        Ok(())
    }

    /// Starts a program as the user that commands run as, outside the jail.
    pub(crate) fn as_user(self, program: &str) -> Command {
        let mut command = Command::new(program);
        if let Self::Root = self {
            command.uid(NOBODY).gid(NOBODY);
        }
        command
    }

    /// Makes a folder that belongs to the user that commands run as.
    pub(crate) fn scratch_folder(self) -> Result<TempDir> {
        let folder = tempfile::Builder::new().prefix("hallpass-oracle.").tempdir_in("/tmp")?;
        self.hand_over(folder.path())?;
        Ok(folder)
    }

    /// The start of a command line whose further words run in the jail, and end when the command is killed.
    ///
    /// With `only_writable`, all other files are read-only, and the folders where services keep sockets are empty.
    pub(crate) fn enclose(self, only_writable: Option<&Path>) -> Command {
        self.enclose_after(&[], only_writable)
    }

    /// As [`enclose`](Self::enclose), with loopback switched on, so that processes in the jail can reach each other.
    pub(crate) fn enclose_with_loopback(self, only_writable: &Path) -> Command {
        self.enclose_after(&["sh", "-c", r#"ip link set lo up && exec "$@""#, "sh"], Some(only_writable))
    }

    /// `preparation` is a command that runs in the new namespaces, before the privileges are shed.
    fn enclose_after(self, preparation: &[&str], only_writable: Option<&Path>) -> Command {
        let mut command = Command::new("unshare");
        command.args(["--net", "--pid", "--ipc", "--uts", "--kill-child", "--mount-proc"]);
        if let Self::User = self {
            command.args(["--map-current-user", "--keep-caps"]);
        }
        command.args(preparation);
        if let Some(folder) = only_writable {
            command.args(["bash", "-c", include_str!("seal.sh")]).arg(folder);
        }
        command.args(["setpriv", "--inh-caps=-all", "--ambient-caps=-all", "--no-new-privs", "--pdeathsig=KILL"]);
        if let Self::Root = self {
            command.args([format!("--reuid={NOBODY}"), format!("--regid={NOBODY}")]).arg("--clear-groups");
        }
        // Without a terminal, no pager or prompt can reach the user.
        command.arg("setsid");
        command
    }
}
