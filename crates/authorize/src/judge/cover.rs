//! Which command grants cover a step, and how far each reaches.

use std::path::Path;

use effects::{Access, Effect, EffectKind, EffectOrigin, Step};
use grants::{Rule, RuleSet, Scope};
use pathscope::ResolvedPath;
use programs::{CodeSource, Danger, Widening, Work};
use smallvec::SmallVec;
use subjects::{CommandPattern, Subject};

use super::Judge;
use super::permit::not_granted;
use crate::{CoverageGap, Mode, Reason};

/// The command grants that match one step.
#[derive(Default)]
pub(super) struct Covers<'a> {
    /// The most specific first.
    found: SmallVec<[Cover<'a>; 2]>,
    /// A grant that matches but for a dangerous word.
    refused: Option<(&'a Rule, Danger)>,
}

struct Cover<'a> {
    rule: &'a Rule,
    is_declared: bool,
    step: &'a Step,
    /// The index of the step's first word that the grant's `:*` stands for.
    first_free: usize,
    /// Whether the grant matched only without the step's seen-through words.
    sees_through: bool,
    /// Whether the grant names the step's standalone switches, wherever they stand.
    names_switches: bool,
}

/// One way to spell a step: by its own words, or by those of a wrapper around it.
#[derive(Clone, Copy)]
struct Spelling<'a> {
    step: &'a Step,
    /// How many of those words come before the covered step's program.
    offset: usize,
    /// Whether the [seen-through](programs::GrantHints::seen_through) words are left out.
    sees_through: bool,
    /// Whether the [standalone switches](programs::StandaloneSwitches) are moved up to the subcommand.
    moves_switches: bool,
}

impl<'a> Spelling<'a> {
    /// Every way to spell a step by the words of `step`, of which `offset` come before its program.
    fn all(step: &'a Step, offset: usize) -> impl Iterator<Item = Self> {
        let choices = |is_possible: bool| std::iter::once(false).chain(is_possible.then_some(true));
        let can_move = offset == 0 && !step.form.standalone.is_empty();
        choices(!step.form.seen_through.is_empty()).flat_map(move |sees_through| {
            choices(can_move).map(move |moves_switches| Self { step, offset, sees_through, moves_switches })
        })
    }

    /// The indices of the words that a grant is compared with, of the `count` that there are.
    fn words(self, count: usize) -> impl Iterator<Item = usize> + Clone {
        let form = &self.step.form;
        let moved = self.moves_switches.then(|| form.standalone.moved_up(count));
        let in_place = 0..if self.moves_switches { 0 } else { count };
        let words = in_place.chain(moved.into_iter().flatten());
        words.filter(move |word| !(self.sees_through && form.seen_through.contains(word)))
    }

    fn is_moved(self, word: usize) -> bool {
        self.moves_switches && self.step.form.standalone.contains(word)
    }
}

impl<'a> Judge<'a> {
    pub(super) fn covers(&self, index: usize) -> Covers<'a> {
        let step = &self.steps[index];
        let declared = (self.run.mode == Mode::AutoEdits).then(|| &self.engine.settings.allowances().declared_commands);
        let sets = self.rules.sets().map(|set| (set, false)).chain(declared.map(|set| (set, true)));
        let around = std::iter::successors(Some((step, 0)), |(inner, offset)| {
            inner.outer.map(|outer| (&self.steps[outer.step], offset + outer.offset))
        });
        let mut covers = Covers::default();
        for (set, is_declared) in sets {
            for spelling in around.clone().flat_map(|(spelled, offset)| Spelling::all(spelled, offset)) {
                self.add_covers(set, is_declared, step, spelling, &mut covers);
            }
        }
        if let Some((rule, invocation)) = self.whole.compound.zip(step.invocation.as_ref())
            && let Subject::Compound(compound) = &rule.subject
        {
            let pinned =
                |stage: &CommandPattern| stage.covers(invocation.environment(), invocation.words(), &grants::on_disk);
            if let Some(first_free) = compound.stages().iter().filter_map(pinned).max() {
                let cover =
                    Cover { rule, is_declared: false, step, first_free, sees_through: false, names_switches: false };
                self.admit(cover, step.start_folder.as_ref(), &mut covers);
            }
        }
        covers.found.sort_by_key(|cover| (std::cmp::Reverse(cover.first_free), cover.is_declared));
        covers
    }

    /// The entry of `read_only` that matches `step`, and leaves to its `:*` no word that is dangerous or says that the
    /// command changes something.
    pub(super) fn read_only_entry(&self, step: &'a Step) -> Option<&'a Rule> {
        let entries = &self.engine.settings.allowances().read_only;
        if entries.is_empty() {
            return None;
        }
        let mut covers = Covers::default();
        for spelling in Spelling::all(step, 0) {
            self.add_covers(entries, true, step, spelling, &mut covers);
        }
        covers.found.iter().find(|cover| !cover.leaves_a_change_unnamed()).map(|cover| cover.rule)
    }

    fn add_covers(
        &self,
        set: &'a RuleSet,
        is_declared: bool,
        step: &'a Step,
        spelling: Spelling<'a>,
        covers: &mut Covers<'a>,
    ) {
        let Some(invocation) = &spelling.step.invocation else { return };
        let shown = spelling.words(invocation.words().len());
        let twin = self.engine.twin_program(&invocation.words()[0]);
        let names = [Some(twin.as_ref().unwrap_or(&invocation.words()[0])), spelling.step.program_path.as_ref()];
        let matches = names.into_iter().flatten().flat_map(|program| {
            let words = shown.clone().map(|word| if word == 0 { program } else { &invocation.words()[word] });
            set.command_allowances(invocation.environment(), words, &grants::on_disk, self.rules.now)
        });
        for found in matches {
            let pinned = shown.clone().take(found.pinned).filter(|&word| !spelling.is_moved(word));
            let pinned_end = pinned.last().map_or(0, |last| last + 1);
            let names_switches =
                spelling.moves_switches && !shown.clone().skip(found.pinned).any(|word| spelling.is_moved(word));
            // What a `:*` stands for is never an inner command.
            let Some(first_free) = pinned_end.checked_sub(spelling.offset).filter(|&pinned| pinned > 0) else {
                continue;
            };
            let sees_through = spelling.sees_through && spelling.offset == 0;
            let cover = Cover { rule: found.rule, is_declared, step, first_free, sees_through, names_switches };
            let folder = if spelling.sees_through { &spelling.step.folder } else { &spelling.step.start_folder };
            self.admit(cover, folder.as_ref(), covers);
        }
    }

    /// Keeps a grant whose words match, if it holds in `folder` and leaves no dangerous word to its `:*`.
    fn admit(&self, cover: Cover<'a>, folder: Option<&ResolvedPath>, covers: &mut Covers<'a>) {
        if self.holds_in(cover.rule, folder) && self.reaches_its_folder(&cover) && self.means_the_same_file(&cover) {
            match cover.step.form.hazards.iter().find(|hazard| !cover.pins(hazard.word)) {
                Some(hazard) => covers.refused = covers.refused.or(Some((cover.rule, hazard.danger))),
                None => covers.found.push(cover),
            }
        }
    }

    fn holds_in(&self, rule: &Rule, folder: Option<&ResolvedPath>) -> bool {
        folder.is_some_and(|folder| rule.scope.contains(folder) || rule.scope.contains(self.engine.rule_path(folder)))
    }

    /// A grant on `source env.sh` means the file in the grant's own folder, and not one of that name wherever `cd` leads.
    /// For a global grant that folder is the project's root.
    fn means_the_same_file(&self, cover: &Cover<'_>) -> bool {
        if !sources_relative_path(cover.step) {
            return true;
        }
        let own = cover.rule.scope.path().or_else(|| Some(self.engine.project()?.main_root().as_path()));
        let is_own = |folder: &ResolvedPath| {
            own.is_some_and(|own| self.engine.rule_path(folder) == own || folder.as_path() == own)
        };
        cover.step.folder.as_ref().is_some_and(is_own)
    }

    /// A folder option that the grant does not spell must not lead out of its scope.
    fn reaches_its_folder(&self, cover: &Cover<'_>) -> bool {
        let is_free_move = |effect: &Effect| {
            matches!(effect.origin, EffectOrigin::Word(word) if !cover.pins(word))
                && effect.touch().is_some_and(|touch| touch.access == Access::Enter)
        };
        !cover.step.effects.iter().any(is_free_move) || self.holds_in(cover.rule, cover.step.folder.as_ref())
    }

    /// Whether the `:*` of a grant may stand for `path`. For a global grant, its folder is the project, or else the one
    /// that the command runs in.
    fn is_within_reach(&self, cover: &Cover<'_>, path: &ResolvedPath) -> bool {
        let is_below_home = |folder: &Path| !self.engine.home().as_path().starts_with(folder);
        match (&cover.rule.scope, &cover.step.folder) {
            (Scope::Global, Some(folder)) if self.engine.is_in_project(folder) => self.engine.is_in_project(path),
            (Scope::Global, Some(folder)) => is_below_home(folder.as_path()) && folder.contains(path),
            (Scope::Global, None) => false,
            _ => self.holds_in(cover.rule, Some(path)),
        }
    }
}

impl Cover<'_> {
    fn pins(&self, word: usize) -> bool {
        let form = &self.step.form;
        (word < self.first_free && !(self.sees_through && form.seen_through.contains(&word)))
            || (self.names_switches && form.standalone.contains(word))
    }

    /// Whether the `:*` stands for a subcommand or a task that is known to change something, as in `git commit` and
    /// `make deploy`.
    fn leaves_a_change_unnamed(&self) -> bool {
        let words = self.step.invocation.as_ref().map_or(&[][..], |it| it.words());
        let verbs_end = if let Widening::Prefix(count) = self.step.form.widening { count } else { words.len() };
        let mut free_verbs = words.iter().take(verbs_end).skip(self.first_free);
        let changes = self.step.effects.iter().any(|it| matches!(it.kind, EffectKind::Run(CodeSource::Program)));
        if changes || matches!(self.step.form.work, Some(Work::Conversation | Work::Comment(_))) {
            free_verbs.next().is_some()
        } else {
            free_verbs.any(|word| programs::names_drastic_work(word.start()))
        }
    }

    fn reaches(&self, effect: &Effect, judge: &Judge<'_>) -> bool {
        reaches(effect, |word| self.pins(word), |path| judge.is_within_reach(self, path))
    }
}

/// Whether `step` has the shell read a file whose name depends on the working folder.
pub(crate) fn sources_relative_path(step: &Step) -> bool {
    matches!(step.invocation.as_ref().map(subjects::Invocation::words), Some([program, file, ..])
        if matches!(program.text(), Some("source" | ".")) && !file.start().starts_with('/'))
}

/// Whether a command grant that matches a step covers one of its effects. `pins` tells the words that the grant spells,
/// and `is_within` the paths that its `:*` may stand for.
pub(crate) fn reaches(
    effect: &Effect,
    pins: impl Fn(usize) -> bool,
    is_within: impl Fn(&ResolvedPath) -> bool,
) -> bool {
    let EffectOrigin::Word(word) = effect.origin else { return false };
    match &effect.kind {
        EffectKind::Path(touch) => touch.target.path().is_some_and(|path| pins(word) || is_within(path)),
        EffectKind::Environment(_) => pins(word),
        EffectKind::Opaque(_) | EffectKind::ChangeRules | EffectKind::ShowsCredential(_) => false,
        EffectKind::Repository
        | EffectKind::GitFiles(_)
        | EffectKind::Consequence(_)
        | EffectKind::RunConfined
        | EffectKind::Run(_)
        | EffectKind::ForeignRepository
        | EffectKind::Configured(_)
        | EffectKind::ChangedEnvironment(_)
        | EffectKind::Network
        | EffectKind::Fetch(_)
        | EffectKind::Unknown(..) => true,
    }
}

impl<'a> Covers<'a> {
    /// Whether one of the grants spells the very word that causes `effect`.
    pub(super) fn spell(&self, origin: EffectOrigin) -> bool {
        let EffectOrigin::Word(word) = origin else { return false };
        // Every grant spells word 0, so what a program does by itself takes a grant that spells all its words.
        let is_whole =
            |cover: &Cover<'_>| cover.step.invocation.as_ref().is_some_and(|it| cover.first_free >= it.words().len());
        self.found.iter().any(|cover| if word == 0 { is_whole(cover) } else { cover.pins(word) })
    }

    pub(super) fn ruling(&self, effect: &Effect, judge: &Judge<'a>) -> Reason {
        let cite = |rule| judge.rules.cite(rule);
        match (self.found.iter().find(|cover| cover.reaches(effect, judge)), self.found.first(), self.refused) {
            (Some(cover), ..) if cover.is_declared => Reason::DeclaredCommand(cite(cover.rule)),
            (Some(cover), ..) => Reason::Granted(cite(cover.rule)),
            (None, Some(cover), _) => Reason::NotCovered(CoverageGap::Beyond(cite(cover.rule))),
            (None, None, Some((rule, danger))) => Reason::NotCovered(CoverageGap::Dangerous(cite(rule), danger)),
            (None, None, None) => not_granted(),
        }
    }
}
