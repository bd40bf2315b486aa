//! Network hosts, normalised so that `Docs.RS.` and `docs.rs:443` are the same host.

mod address;
mod international;

use std::fmt;
use std::net::Ipv6Addr;
use std::str::FromStr;

use programs::{ArgValue, Certainty};
use serde::{Deserialize, Serialize};

use crate::SubjectError;

/// A host name in lower-case ASCII, or an IP address in standard form, with its port unless that is the default.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(try_from = "String", into = "String")]
pub struct WebHost {
    name: String,
    port: Option<u16>,
}

/// A rule on a host does not say `http` or `https`, so a host without a port stands for the usual ports of both.
const DEFAULT_PORTS: [u16; 2] = [80, 443];
const MAX_NAME_LEN: usize = 253;
const MAX_LABEL_LEN: usize = 63;

impl WebHost {
    /// The host of an `http` or `https` URL, unless two URL parsers could disagree about it.
    pub fn from_url(url: &str) -> Option<Self> {
        Self::from_url_start(url, true)
    }

    /// The host that a program such as `curl` contacts when it is given `url`, which may lack its scheme.
    ///
    /// A partly known word, such as `"https://docs.rs/$page"`, has a host if the known part holds the whole host and
    /// port.
    pub fn from_argument(url: ArgValue<'_>) -> Option<Self> {
        let is_whole = match url.certainty {
            Certainty::Exact => true,
            Certainty::Prefix | Certainty::Atom => false,
            Certainty::Split | Certainty::Names(_) => return None,
        };
        Self::from_url_start(url.start(), is_whole).or_else(|| {
            // Without a scheme, curl guesses the protocol from the name: it reaches `ftp.example.com` by FTP.
            let label = url.start().split('.').next()?;
            let is_other =
                ["ftp", "dict", "ldap", "imap", "smtp", "pop3"].iter().any(|it| it.eq_ignore_ascii_case(label));
            Self::after_scheme(url.start(), is_whole).filter(|_| !is_other)
        })
    }

    /// The name or address. An IPv6 address stands in brackets.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The port, unless it is the default one.
    pub fn port(&self) -> Option<u16> {
        self.port
    }

    fn from_url_start(url: &str, is_whole: bool) -> Option<Self> {
        let (scheme, rest) = url.split_once("://")?;
        let is_web = ["http", "https"].iter().any(|known| known.eq_ignore_ascii_case(scheme));
        if is_web { Self::after_scheme(rest, is_whole) } else { None }
    }

    fn after_scheme(rest: &str, is_whole: bool) -> Option<Self> {
        let authority = match rest.find(['/', '?', '#']) {
            Some(end) => &rest[..end],
            None if is_whole => rest,
            None => return None,
        };
        let host = Self::from_authority(authority)?;
        // URL parsers disagree on some non-ASCII letters, and on addresses such as `0177.1`. The host is trusted only
        // if it was written in its standard form, as otherwise the program might contact another one.
        let is_unambiguous = if authority.is_ascii() {
            authority.starts_with('[') || authority.to_ascii_lowercase().starts_with(&host.name)
        } else {
            international::is_unambiguous(split_port(authority)?.0)
        };
        is_unambiguous.then_some(host)
    }

    fn from_authority(authority: &str) -> Option<Self> {
        let (name, port) = split_port(authority)?;
        if name.contains('%') {
            return None;
        }
        let name = if let Some(address) = name.strip_prefix('[') {
            let address: Ipv6Addr = address.strip_suffix(']')?.parse().ok()?;
            address.to_ipv4_mapped().map_or_else(|| format!("[{address}]"), |it| it.to_string())
        } else {
            let name = checked_domain(international::to_ascii(name)?)?;
            if address::is_meant(&name) { address::parse(&name)?.to_string() } else { name }
        };
        Some(Self { name, port: port.filter(|port| !DEFAULT_PORTS.contains(port)) })
    }
}

impl TryFrom<String> for WebHost {
    type Error = SubjectError;

    fn try_from(text: String) -> Result<Self, SubjectError> {
        text.parse()
    }
}

impl From<WebHost> for String {
    fn from(host: WebHost) -> Self {
        host.to_string()
    }
}

impl FromStr for WebHost {
    type Err = SubjectError;

    /// Reads `name`, `name:port`, a bare IPv6 address, or a URL with no path.
    fn from_str(text: &str) -> Result<Self, SubjectError> {
        let text = text.trim();
        let host = match text.split_once("://") {
            Some((_, rest)) => Self::from_url(text).filter(|_| !rest.trim_end_matches('/').contains(['/', '?', '#'])),
            None => Self::from_authority(text).or_else(|| Self::from_authority(&format!("[{text}]"))),
        };
        host.ok_or_else(|| SubjectError::Host(text.to_owned()))
    }
}

impl fmt::Display for WebHost {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)?;
        self.port.map_or(Ok(()), |port| write!(f, ":{port}"))
    }
}

fn split_port(authority: &str) -> Option<(&str, Option<u16>)> {
    match authority.rsplit_once(':') {
        Some((name, port)) if !authority.ends_with(']') => {
            port.bytes().all(|byte| byte.is_ascii_digit()).then_some((name, Some(port.parse().ok()?)))
        }
        _ => Some((authority, None)),
    }
}

fn checked_domain(mut domain: String) -> Option<String> {
    if domain.ends_with('.') {
        domain.pop();
    }
    let is_label = |label: &str| {
        (1..=MAX_LABEL_LEN).contains(&label.len())
            && !label.starts_with('-')
            && label.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
    };
    (domain.len() <= MAX_NAME_LEN && domain.split('.').all(is_label)).then_some(domain)
}
