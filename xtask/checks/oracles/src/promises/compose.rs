//! Making up a sequence. Judging costs far less than running, so each step is drawn until the engine allows it.

use authorize::{FileOperation, Mode};
use fastrand::Rng;

use super::features::BASE;
use super::grammar::{FORMS, LESSONS};
use super::project::Project;
use super::sequence::{Request, Sequence, Tools};
use crate::common::generate::{Generator, parted, pick};

/// How often a step is drawn before it is left out.
const ATTEMPTS: usize = 5;

/// The source of one sequence's requests.
pub(super) struct Composer<'a> {
    generator: &'a Generator,
    rng: &'a mut Rng,
    local: [(&'static str, Vec<&'static str>); 3],
}

impl<'a> Composer<'a> {
    /// Draws the circumstances of a sequence, which has no request yet, and the paths that it will dwell on.
    pub(super) fn begin(generator: &'a Generator, project: &Project, rng: &'a mut Rng) -> (Self, Sequence) {
        let mode =
            *pick(rng, &[Mode::Plan, Mode::Build, Mode::Build, Mode::AutoEdits, Mode::AutoEdits, Mode::AutoEdits]);
        let tools = *pick(rng, &[Tools::Gnu, Tools::Embedded]);
        let lessons: Vec<_> = (0..*pick(rng, &[0, 0, 1, 2, 3])).map(|_| pick(rng, LESSONS)).collect();

        let own: Vec<_> = project.0.iter().flat_map(|feature| feature.spots.split_whitespace()).collect();
        let common: Vec<_> = BASE.spots.split_whitespace().collect();
        let spot = |_| {
            let spots = if own.is_empty() || rng.u8(..4) == 0 { &common } else { &own };
            *pick(rng, spots)
        };
        let spots: Vec<_> = (0..2).map(spot).collect();
        let above = spots.iter().flat_map(|spot| spot.match_indices('/').map(|(end, _)| &spot[..end]));
        let above = above.filter(|folder| *folder != "~").chain(["‹dir›"]).collect();
        let mut like: Vec<_> = lessons.iter().flat_map(|lesson| parted(lesson.like)).collect();
        like.extend(like.is_empty().then_some("‹look›"));

        let local = [("spot", spots), ("above", above), ("like", like)];
        (Self { generator, rng, local }, Sequence { mode, tools, lessons, requests: Vec::new() })
    }

    /// How many requests to make.
    pub(super) fn length(&mut self) -> usize {
        self.rng.usize(2..=4)
    }

    /// A request that the engine `allows`, if one is found.
    pub(super) fn request(&mut self, mut allows: impl FnMut(&Request) -> bool) -> Option<Request> {
        if self.rng.u8(..8) == 0 {
            return (0..ATTEMPTS).map(|_| self.file_tool()).find(allows);
        }
        let mut steps = Vec::new();
        for kind in *pick(self.rng, FORMS) {
            let joint = *pick(self.rng, &["&&", "&&", "&&", "&&", ";", ";", "\n"]);
            let mut longer = (0..ATTEMPTS).map(|_| [&steps[..], &[(self.expand(kind), joint)]].concat());
            if let Some(longer) = longer.find(|longer| allows(&Request::Shell(longer.clone()))) {
                steps = longer;
            }
        }
        (!steps.is_empty()).then_some(Request::Shell(steps))
    }

    fn file_tool(&mut self) -> Request {
        let path = self.expand("‹place›");
        let operation = match self.rng.u8(..10) {
            0 => FileOperation::Read(path),
            1 => FileOperation::ReadImage(path),
            2 => FileOperation::List(path),
            3 | 4 => {
                let glob = self.rng.bool().then(|| self.expand("‹bare-glob›"));
                FileOperation::Search { path: self.expand("‹folder›"), glob }
            }
            5 => FileOperation::Create(path),
            6 => FileOperation::Edit(path),
            7 => FileOperation::CreateFolder(path),
            8 => FileOperation::Delete(path),
            _ => FileOperation::Move { from: path, to: self.expand("‹place›") },
        };
        Request::File(operation, self.expand("‹content›"))
    }

    fn expand(&mut self, template: &str) -> String {
        self.generator.expand(template, &self.local, self.rng)
    }
}
