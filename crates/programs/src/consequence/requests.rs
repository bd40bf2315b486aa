//! Web requests that delete something on another machine.

use super::code::{is_on_this_machine, split_authority};
use super::{Command, ProgramConsequence, Resource, destroys};
use crate::{ArgValue, Meaning};

/// How the names of a developer's own servers end.
const DEVELOPMENT_NAMES: [&str; 3] = [".localhost", ".test", ".docker.internal"];

pub(super) fn destruction<'a>(command: Command<'a>, meaning: &Meaning<'a>) -> Option<ProgramConsequence<'a>> {
    let values = |name| meaning.options.iter().filter(move |given| given.name == name).filter_map(|given| given.value);
    let is_delete = |method: &ArgValue<'_>| method.start().eq_ignore_ascii_case("delete");
    let (method, url) = match command.tool {
        "curl" | "wget" => (
            values("-X").chain(values("--method")).find(is_delete)?,
            meaning.operands.iter().copied().chain(values("--url")).find(is_elsewhere)?,
        ),
        "http" | "https" | "xh" | "xhs" => {
            let mut rest = command.operands().skip_while(|word| !is_delete(word));
            (rest.next()?, rest.next().filter(is_elsewhere)?)
        }
        _ => return None,
    };
    Some(destroys(Resource::Address, method.word.max(url.word)))
}

/// A host that is not known, as in `"$API/users/1"`, is most often a server under test.
fn is_elsewhere(url: &ArgValue<'_>) -> bool {
    let (authority, _) = split_authority(url.start());
    let host = authority.rsplit('@').next().unwrap_or_default();
    let name = host.split(':').next().unwrap_or_default();
    !name.is_empty() && !is_on_this_machine(host) && !DEVELOPMENT_NAMES.iter().any(|end| name.ends_with(end))
}
