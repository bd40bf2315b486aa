//! Which file a program's name stands for.

use pathscope::{FinalLink, ResolvedPath};
use programs::spelling::last_component;
use subjects::{ProgramFacts, ProgramFile, RouteFacts};

use crate::{Context, PathTarget};

pub(crate) struct Locator<'a> {
    context: &'a Context<'a>,
    folder: Option<&'a ResolvedPath>,
}

impl<'a> Locator<'a> {
    pub(crate) fn new(context: &'a Context<'a>, folder: Option<&'a ResolvedPath>) -> Self {
        Self { context, folder }
    }

    pub(crate) fn on_path(&self, name: &str) -> Option<ResolvedPath> {
        self.context.inherited.find_program(name.as_ref(), self.folder).map(pathscope::Resolution::into_path)
    }
}

impl Context<'_> {
    /// What [routing](subjects::Routing) needs to know of this place.
    pub fn route_facts(&self) -> impl RouteFacts {
        Locator::new(self, Some(self.cwd))
    }
}

impl RouteFacts for Locator<'_> {
    fn home(&self) -> &str {
        self.context.home.as_path().to_str().unwrap_or("~")
    }

    fn look_up(&self, name: &str) -> Option<String> {
        self.on_path(name)?.as_path().to_str().map(str::to_owned)
    }
}

impl ProgramFacts for Locator<'_> {
    fn identify(&self, path: &str) -> Option<ProgramFile> {
        let named = PathTarget::resolve(self.folder, path, FinalLink::Keep)?;
        let named = named.resolution()?;
        let name = last_component(path);
        // A link in the project can be changed at any time, so a path through one never counts as the program on
        // `PATH`.
        let is_outside = !named.links().iter().chain([named.path()]).any(|part| self.context.is_in_project(part));
        let is_on_path = is_outside
            && PathTarget::resolve(self.folder, path, FinalLink::Follow)?
                .path()
                .is_some_and(|file| !self.context.is_in_project(file) && self.on_path(name).as_ref() == Some(file));
        Some(if is_on_path {
            ProgramFile::OnPath
        } else {
            ProgramFile::At(named.path().as_path().to_str()?.to_owned())
        })
    }
}
