//! The names of repositories on GitHub, GitLab and the like.

use crate::ArgValue;

/// A repository that a command names, and would change or take code from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NamedRepository<'a> {
    /// `owner/name`, perhaps after a host, or the URL of the repository or of something in it.
    pub name: ArgValue<'a>,
    /// The host that is meant if the name has none.
    pub usual_host: &'static str,
}

impl<'a> NamedRepository<'a> {
    /// The one that an endpoint of GitHub's API such as `repos/owner/name/issues` belongs to.
    pub fn in_endpoint(endpoint: ArgValue<'a>) -> Option<Self> {
        let rest = endpoint.text()?.trim_start_matches('/').strip_prefix("repos/")?;
        let (end, _) = rest.match_indices('/').nth(1)?;
        Some(Self { name: endpoint.piece(&rest[..end]), usual_host: "github.com" })
    }

    /// Whether it is the one that git reaches at `url`.
    pub fn is_at(&self, url: &str) -> bool {
        let (Some(name), Some(remote)) = (self.name.text(), address(url)) else { return false };
        let Some(named) = address(name) else {
            let name = name.to_ascii_lowercase();
            return remote == name || remote == format!("{}/{name}", self.usual_host);
        };
        // On GitLab, a longer path may be another repository in a subgroup. So it counts as this repository only if it
        // leads to a page such as an issue.
        let is_page = |rest: &str| ["/pull/", "/issues/", "/discussions/", "/-/"].iter().any(|it| rest.starts_with(it));
        named.strip_prefix(&remote).is_some_and(|rest| rest.is_empty() || (is_page(rest) && !rest.contains("..")))
    }
}

/// The `host/owner/name` of `https://host/owner/name.git` or `git@host:owner/name`, in lower case.
fn address(url: &str) -> Option<String> {
    let (authority, path) = url.split_once("://").map_or(url.split_once(':'), |(_, rest)| rest.split_once('/'))?;
    let host = authority.rsplit('@').next().filter(|_| !authority.contains(['/', '\\', '?', '#']))?;
    let path = path.trim_matches('/');
    Some(format!("{host}/{}", path.strip_suffix(".git").unwrap_or(path)).to_ascii_lowercase())
}

#[test]
fn only_the_same_host_owner_and_name_are_the_same_repository() {
    for remote in ["https://github.com/a/b.git", "git@github.com:a/b", "ssh://git@github.com/A/b.git/"] {
        let is_at = |name| NamedRepository { name: ArgValue::implied(name), usual_host: "github.com" }.is_at(remote);
        for name in ["a/b", "A/B", "github.com/a/b", "https://github.com/a/b/pull/1", "git@github.com:a/b.git"] {
            assert!(is_at(name), "{name} {remote}");
        }
        for name in ["a/bc", "c/b", "c.example/a/b", "https://github.com/a/b/c", "https://c.example#@github.com/a/b"] {
            assert!(!is_at(name), "{name} {remote}");
        }
    }
}
