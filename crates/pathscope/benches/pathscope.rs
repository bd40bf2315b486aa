//! Resolution, project discovery, protected-path checks and walks, on a scratch home.

use std::fs;
use std::hint::black_box;
use std::ops::ControlFlow;

use criterion::Criterion;
use pathscope::{FileAccess, FinalLink, IgnoreFiles, PathPattern, Project, ProtectedPaths, ResolvedPath, Walk};

const PATHS: [&str; 5] = ["README.md", "src/main.rs", "a/b/c.rs", "a/b/c/d.rs", "a/b/c/d/e/f/g.rs"];
const OTHER_FILES: &str = "app/.git/HEAD app/.env .ssh/id .config/gh/hosts.yml .cargo/env .bashrc .gitconfig";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let scratch = tempfile::tempdir()?;
    let small = PATHS.iter().map(|path| format!("app/{path}"));
    let large = (0..20_000).map(|n| format!("large/module{}/file{n}.rs", n / 20));
    for file in small.chain(large).chain(OTHER_FILES.split(' ').map(String::from)) {
        let path = scratch.path().join(file);
        fs::create_dir_all(path.parent().ok_or("no parent")?)?;
        fs::write(path, "")?;
    }
    fs::write(scratch.path().join("app/.gitignore"), "/target\n*.log\n.env\n")?;

    let home = ResolvedPath::folder(scratch.path())?;
    let app = home.resolve_folder("app")?;
    let project = Project::discover(&app, &home).ok_or("no project")?;
    let set = ProtectedPaths::new(home.clone());
    let mut c = Criterion::default().configure_from_args();

    for path in PATHS {
        c.bench_function(&format!("resolve/{path}"), |b| b.iter(|| app.resolve(black_box(path), FinalLink::Follow)));
    }
    c.bench_function("project/discover", |b| b.iter(|| Project::discover(&app, &home)));
    c.bench_function("project/repository", |b| b.iter(|| project.repository_at(&app)));
    c.bench_function("set/new", |b| b.iter(|| ProtectedPaths::new(home.clone())));
    for pattern in ["secrets/**", "*.pem"] {
        c.bench_function(&format!("pattern/{pattern}"), |b| b.iter(|| PathPattern::new(black_box(pattern))));
    }

    let file = app.resolve("src/main.rs", FinalLink::Follow)?;
    for size in ["small", "crowded"] {
        for access in [FileAccess::List, FileAccess::Read, FileAccess::Write] {
            let first = || set.snapshot(Some(&project)).check(&file, access);
            c.bench_function(&format!("check/{size}-home/{access:?}"), |b| b.iter(first));
        }
        (0..40).try_for_each(|n| fs::create_dir_all(scratch.path().join(format!("folder{n}"))))?;
    }

    let snapshot = set.snapshot(Some(&project));
    c.bench_function("check/again", |b| b.iter(|| snapshot.check(&file, FileAccess::Read)));
    for name in ["app", "large"] {
        let root = home.resolve(name, FinalLink::Follow)?;
        let grep = Walk::new(&root);
        let rg = grep.skip_hidden(true).ignore_files(Some(IgnoreFiles::Ripgrep));
        c.bench_function(&format!("visit/{name}"), |b| b.iter(|| grep.visit(|_| ControlFlow::Continue(()))));
        c.bench_function(&format!("scan/grep/{name}"), |b| b.iter(|| snapshot.scan(&grep, FileAccess::Read)));
        c.bench_function(&format!("scan/rg/{name}"), |b| b.iter(|| snapshot.scan(&rg, FileAccess::Read)));
    }
    c.final_summary();
    Ok(())
}
