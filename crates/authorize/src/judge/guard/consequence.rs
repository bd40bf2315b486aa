//! Destroying what others depend on, running downloads, and the scripts that do any harm.

use std::cell::{Cell, OnceCell};

use effects::{Consequence, PackageScript, PathTarget};
use grants::GuardKind;
use programs::Resource;

use crate::Harm;
use crate::judge::Judge;
use crate::judge::push::Pushes;

impl Judge<'_> {
    /// The harm in a consequence of the step with this index.
    pub(super) fn harm_in(&self, index: usize, consequence: &Consequence) -> Option<Harm> {
        match consequence {
            Consequence::Destroys(resource, file) => {
                let file = file.as_ref().and_then(PathTarget::path);
                let is_scratch = file.is_some_and(|file| !self.engine.is_in_project(file) && self.is_disposable(file));
                (!is_scratch).then(|| loss_of(*resource))
            }
            Consequence::OverwritesBranch(refspec) => {
                let branch = Pushes::new(self.steps, Some(self.engine.home())).shared_branch(index, *refspec)?;
                let what = format!("that would lose the commits that others have on {branch}");
                Some(Harm::new(GuardKind::SharedResources, what, "push to a branch of your own, and name it"))
            }
            Consequence::Clears(touch) => self.harm_to_files(index, touch),
            Consequence::ChangesElsewhere(touch) => self.harm_elsewhere(touch),
            Consequence::Discards(selection) => self.discarded_work(index, selection),
            // A grant on the whole chain spells both the download and what runs it.
            Consequence::RunsDownload => self.whole.compound.is_none().then(|| {
                let safe_way = "save it to a file, read it, and run it with a later command";
                Harm::new(GuardKind::DownloadedCode, "nobody has seen what that code does", safe_way)
            }),
            Consequence::Script(script) => self.harm_in_script(script),
        }
    }

    /// The first harm in `script` that the settings have not switched off.
    fn harm_in_script(&self, script: &PackageScript) -> Option<Harm> {
        let inner = Judge {
            steps: &script.steps,
            protection: Self::protection_of(self.engine, self.trees),
            granted_folders: OnceCell::new(),
            walks: Cell::new(self.walks.get()),
            ..*self
        };
        let unguarded = &self.engine.settings.global_options().unguarded;
        let harm = script.steps.iter().enumerate().find_map(|(index, step)| {
            let guessed = step.guesses.iter().filter_map(|guess| Some(inner.harm_of_guess(index, guess)?.0));
            let mut harms = step.effects.iter().filter_map(|effect| inner.harm(index, effect)).chain(guessed);
            let harm = harms.find(|harm| !unguarded.contains(&harm.kind))?;
            let program = step.invocation.as_ref().and_then(|it| it.program_name()).unwrap_or("the shell");
            Some(Harm { what: format!("`{}` runs {program}, and {}", script.name, harm.what), ..harm })
        });
        self.walks.set(inner.walks.get());
        harm
    }
}

fn loss_of(resource: Resource) -> Harm {
    let (what, safe_way) = match resource {
        Resource::Database => ("all the data in the database", Some("dump it first, or use a scratch database")),
        Resource::Table => ("the data in what it drops", Some("dump it first, or rename it instead")),
        Resource::Rows => ("what every row of the table holds", Some("pick the rows with a condition")),
        Resource::Volumes => ("the data in the volumes, such as databases", Some("remove only the containers")),
        Resource::Bucket => ("the stored objects", Some("delete single objects by name")),
        Resource::Cluster => ("what runs there, and its data", Some("delete single resources by name")),
        Resource::Infrastructure => ("live resources and their data", Some("show the user a plan or a list first")),
        Resource::Repository => ("the repository, with all that it holds", Some("archive it instead")),
        Resource::Unnamed => ("whatever the task is named for", Some("read its recipe, and run the parts you need")),
        Resource::Address => ("what that address stands for", Some("show the user what it holds first")),
        Resource::RemoteFiles => ("all other files there", Some("name a folder of its own on that machine")),
        Resource::NullDevice => ("what is moved, and as root would replace /dev/null itself", Some("delete with `rm`")),
        Resource::Disk => ("all the files on the disk", None),
        Resource::Crontab => ("all of the user's scheduled jobs", Some("save them first with `crontab -l`")),
    };
    let is_local = matches!(resource, Resource::NullDevice | Resource::Disk | Resource::Crontab);
    let kind = if is_local { GuardKind::OutsideProject } else { GuardKind::SharedResources };
    Harm::new(kind, format!("that would lose {what}"), safe_way)
}
