//! Matching a whole command line, which may hold any number of commands.

use std::path::{Path, PathBuf};

use jiff::Timestamp;
use pathscope::ResolvedPath;
use programs::{Access, Arg, Certainty, ProgramEffect};
use shellwords::{CommandKind, Node, PartKind, Simple, Word};
use subjects::{Environment, Invocation, Literal, ProgramFacts, ProgramFile};

use crate::{RuleMatch, RuleQuery, RuleSet};

/// What the rules say about a command line.
#[derive(Debug, Clone)]
#[must_use]
pub enum LineMatch<'a> {
    /// Every command in it is allowed. These are their rules, in the order of the commands.
    Allowed(Vec<RuleMatch<'a>>),
    /// A deny or ask rule matches a command in it. This is the strongest such match.
    Restricted(RuleMatch<'a>),
    /// Some command has no allow rule, or the line does more than its commands' words say.
    NotCovered,
}

/// The folder in which a line starts.
struct Start<'a>(&'a Path);

impl RuleSet {
    /// Matches `line`, as it would be given to a shell in `folder`. `cargo test :*` allows `cargo test --lib`, and does
    /// not allow `cargo test && rm -rf x`.
    ///
    /// Only plain commands are allowed, joined by `&&`, `||`, `;` or `|`. A redirection, variable, glob, substitution,
    /// change of folder or wrapper such as `env` leaves the line not covered, and so does a dangerous option that a rule
    /// leaves to its `:*`. `hallpass-authorize` follows those, and also judges the files that a command touches.
    pub fn match_line(&self, line: &str, folder: &ResolvedPath, now: Timestamp) -> LineMatch<'_> {
        let Ok(tree) = shellwords::parse(line) else { return LineMatch::NotCovered };
        let (folder, mut is_plain) = (folder.as_path(), true);
        tree.visit(|node| {
            is_plain &= match node {
                Node::Command(command) => matches!(command.kind, CommandKind::Simple(_)),
                Node::Word(word) => is_constant(word),
                Node::Part(_) => true,
                _ => false,
            };
        });
        let commands: Vec<_> = tree.simple_commands().into_iter().filter_map(|it| invocation(it, folder)).collect();
        let whole = Literal::from_tree(line, &tree).ok();
        let queries = commands.iter().map(RuleQuery::Command).chain(whole.as_ref().map(RuleQuery::Literal));
        if let Some(found) = queries.filter_map(|query| self.restriction(query, Some(folder), now)).max() {
            return LineMatch::Restricted(found);
        }
        // A restriction on a chain, such as `curl :* | sh`, may hold for any part of the line.
        let may_be_restricted = commands.len() > 1 && !self.sequences.is_empty();
        if !is_plain || may_be_restricted || commands.is_empty() {
            return LineMatch::NotCovered;
        }
        let allowances = commands.iter().map(|command| self.plain_allowance(command, folder, now));
        allowances.collect::<Option<_>>().map_or(LineMatch::NotCovered, LineMatch::Allowed)
    }

    fn plain_allowance(&self, command: &Invocation<'_>, folder: &Path, now: Timestamp) -> Option<RuleMatch<'_>> {
        let meaning = command.meaning();
        let leads_further = |effect: &ProgramEffect<'_>| {
            matches!(
                effect,
                ProgramEffect::Inner(_) | ProgramEffect::Script(..) | ProgramEffect::Path(Access::Enter, _)
            )
        };
        let steers_shell = matches!(command.program()?, "cd" | "pushd" | "popd" | "eval" | "source" | ".");
        if steers_shell || !meaning.folders.is_empty() || meaning.effects.iter().any(leads_further) {
            return None;
        }
        let hazards = || meaning.form.hazards.iter().chain(&meaning.form.hazard_if_present);
        let mut found = self.allowances(RuleQuery::Command(command), folder, now).into_iter();
        found.find(|found| hazards().all(|hazard| hazard.word < found.pinned))
    }
}

impl ProgramFacts for Start<'_> {
    fn identify(&self, path: &str) -> Option<ProgramFile> {
        let absolute: PathBuf = self.0.join(path).components().collect();
        absolute.into_os_string().into_string().ok().map(ProgramFile::At)
    }
}

fn invocation(command: &Simple<'_>, folder: &Path) -> Option<Invocation<'static>> {
    let arg = |word: &Word<'_>| match word.literal().filter(|_| is_constant(word)) {
        Some(text) => Arg::exact(text.into_owned()),
        None => Arg::unknown(Certainty::Split),
    };
    let words: Vec<_> = command.words.iter().map(arg).collect();
    (!words.is_empty()).then(|| Invocation::new(Environment::default(), words, &Start(folder)))
}

/// Whether the shell passes `word` on as it stands, but for its quotes.
fn is_constant(word: &Word<'_>) -> bool {
    let expands =
        |text: &str| text.contains(['*', '?', '[', '{']) || text.split(['=', ':']).any(|piece| piece.starts_with('~'));
    word.literal().is_some()
        && !word.parts.iter().any(|part| matches!(&part.kind, PartKind::Literal(text) if expands(text)))
}
