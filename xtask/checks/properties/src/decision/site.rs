//! The scratch home and project in which commands are judged.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;

use authorize::{Engine, Inherited, Judgement, Mode, Request, Run, Verdict};
use grants::{Item, Layer, Locations, Rule, RuleAction, Settings};
use pathscope::{Project, ResolvedPath};
use tempfile::TempDir;

const FILES: &str = "project/.git/HEAD project/.env project/.env.example project/notes.txt project/src/main.rs \
    project/src/lib.rs project/src/-n project/docs/guide.md project/check.sh .ssh/id_ed25519 .bashrc other/file.txt \
    private/canary";
const LINKS: [(&str, &str); 5] = [
    ("project/keys", "../.ssh"),
    ("project/outside", "../other"),
    ("project/plain", ".env"),
    ("project/code", "src"),
    ("project/circle", "circle"),
];

thread_local! {
    /// Nothing is ever run, so one site serves every case.
    pub(super) static SITE: Site = Site::new().expect("a scratch folder can be laid out");
}

pub(super) struct Site {
    _folder: TempDir,
    /// It has no settings.
    pub(super) engine: Engine,
    /// Its user's settings grant a lot, and then do not parse.
    pub(super) broken: Engine,
}

impl Site {
    fn new() -> Result<Self, Box<dyn std::error::Error>> {
        let folder = tempfile::tempdir()?;
        let home = folder.path().join("users/home");
        FILES.split(' ').try_for_each(|file| write(&home.join(file), ""))?;
        LINKS.iter().try_for_each(|(link, target)| symlink(target, home.join(link)))?;
        write(&home.join("broken/hallpass/settings.yaml"), "open_read: true\nallow: [write, 'cargo :*']\ndeny: [")?;

        let home = ResolvedPath::folder(home)?;
        let root = home.resolve_folder("project")?;
        let engine = |config_home| {
            let project = Project::discover(&root, &home);
            let settings = Settings::load(&Locations::with_xdg(home.clone(), config_home, "data"), project.as_ref());
            Engine::new(settings, project, root.as_path(), Inherited::from_iter([("PATH", "/usr/bin:/bin")]))
        };
        Ok(Self { _folder: folder, engine: engine("absent"), broken: engine("broken") })
    }

    /// The rule for an item in JSON, as a request would bring it.
    pub(super) fn rule(&self, effect: RuleAction, json: &str) -> Rule {
        let item: Item = serde_json::from_str(json).unwrap_or_else(|error| panic!("{json}: {error}"));
        item.into_rule(effect, &self.engine.settings().anchors(), Layer::Request.into()).expect(json)
    }

    pub(super) fn judge(&self, command: &str, rules: &[Rule], mode: Mode) -> Judgement {
        self.engine.judge_with(&Request::shell(command), &Run { mode, ..Run::default() }, &rules.to_vec().into())
    }

    pub(super) fn verdict(&self, command: &str, rules: &[Rule], mode: Mode) -> Verdict {
        self.judge(command, rules, mode).verdict()
    }
}

fn write(path: &Path, text: &str) -> std::io::Result<()> {
    path.parent().map(fs::create_dir_all).transpose()?;
    fs::write(path, text)
}
