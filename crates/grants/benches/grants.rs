//! Matching among few and many rules, loading and saving.

#![expect(clippy::unwrap_used, reason = "a benchmark that cannot be set up should stop")]

use std::fmt::Write;
use std::fs;
use std::hint::black_box;
use std::path::Path;

use criterion::{BenchmarkId, Criterion};
use grants::{Locations, Rule, RuleAction, RuleQuery, RuleSet, Scope, Settings, Timestamp, on_disk};
use pathscope::{Project, ResolvedPath};
use subjects::{Environment, Invocation, ProgramFacts, ProgramFile};

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    matching(&mut criterion);
    files(&mut criterion);
    criterion.final_summary();
}

struct NoPaths;

impl ProgramFacts for NoPaths {
    fn identify(&self, _: &str) -> Option<ProgramFile> {
        None
    }
}

/// All rules for commands share their program and its subcommand.
fn matching(criterion: &mut Criterion) {
    let words = ["npm", "run", "task-7", "--silent"].map(Into::into);
    let command = Invocation::new(Environment::default(), words.to_vec(), &NoPaths);
    let (edit, now) = ("edit".parse().unwrap(), Timestamp::now());
    let (folder, file) = (Path::new("/srv/app"), Path::new("/srv/app/part-7/src/main.rs"));
    let mut group = criterion.benchmark_group("match");
    for count in [100, 100_000] {
        let rules = |number| {
            let script =
                |effect| Rule::new(effect, format!("npm run task-{number} :*").parse().unwrap(), Scope::Global);
            let part = Scope::Folder(folder.join(format!("part-{number}")).into());
            [
                script(RuleAction::Allow),
                script(RuleAction::Deny),
                Rule::new(RuleAction::Allow, "write".parse().unwrap(), part),
            ]
        };
        let set: RuleSet = (0..count).flat_map(rules).collect();
        let lookups: [(_, &dyn Fn() -> bool); 3] = [
            ("allowance", &|| !set.command_allowances(command.environment(), &words, &on_disk, now).is_empty()),
            ("restriction", &|| set.restriction(RuleQuery::Command(&command), Some(folder), now).is_some()),
            ("path", &|| set.allowance(RuleQuery::Tool(&edit), file, now).is_some()),
        ];
        for (name, finds) in lookups {
            group.bench_function(BenchmarkId::new(name, count), |bencher| bencher.iter(|| assert!(black_box(finds)())));
        }
    }
}

fn files(criterion: &mut Criterion) {
    let scratch = tempfile::tempdir().unwrap();
    fs::create_dir_all(scratch.path().join("app")).unwrap();
    let home = ResolvedPath::folder(scratch.path()).unwrap();
    let root = home.resolve_folder("app").unwrap();
    let (project, locations) = (Project::at(root.clone(), &home), Locations::new(home));
    let load = || Settings::load(&locations, project.as_ref());
    let subjects: Vec<_> = (0..1000).map(|number| format!("npm run task-{number} :*")).collect();
    criterion.bench_function("load/no files", |bencher| bencher.iter(load));

    fs::create_dir_all(locations.data_folder()).unwrap();
    fs::write(locations.saved_globally(), serde_json::json!({"version": 1, "rules": subjects}).to_string()).unwrap();
    criterion.bench_function("load/1000 saved", |bencher| bencher.iter(load));

    let (mut settings, mut rule) = (load(), Rule::new(RuleAction::Allow, "make".parse().unwrap(), Scope::Global));
    criterion.bench_function("refresh/1000 saved", |bencher| bencher.iter(|| settings.refresh()));
    criterion.bench_function("save/1000 saved", |bencher| {
        bencher.iter(|| {
            rule.reason = Some(Timestamp::now().to_string());
            settings.try_save(&rule).unwrap();
        });
    });

    fs::remove_file(locations.saved_globally()).unwrap();
    let mut yaml = "allow:\n".to_owned();
    subjects.iter().try_for_each(|subject| writeln!(yaml, "  - {subject}")).unwrap();
    fs::create_dir_all(locations.config_folder()).unwrap();
    fs::write(locations.global_settings(), yaml).unwrap();
    criterion.bench_function("load/1000 in YAML", |bencher| bencher.iter(load));
}
