//! Each shape gets its answer from the library, on a small stack. Its cost is for `cargo xtask limits`.

use authorize::{Engine, Inherited, Locations, Project, Request, ResolvedPath, Run, Settings, Verdict};
use limits::{SHAPES, Shape, Site};

/// Past every limit on depth, and still quick without optimisation.
const SIZE: usize = 16 << 10;
/// What Rust gives a new thread.
const STACK_SIZE: usize = 2 << 20;
const AT_ONCE: usize = 8;

fn surprise(shape: &Shape) -> anyhow::Result<Option<String>> {
    let site = Site::new(&shape.input, SIZE)?;
    let home = ResolvedPath::folder(site.home())?;
    let project = Project::discover(&ResolvedPath::folder(site.project())?, &home);
    let settings = Settings::load(&Locations::new(home), project.as_ref());
    let engine = Engine::new(settings, project, site.project(), Inherited::from_iter([("PATH", "/usr/bin:/bin")]));
    let request = Request::shell(&site.command);
    let judgement = engine.judge(&request, &Run::default());
    engine.suggest(&request, &judgement);
    let (verdict, reason) = (judgement.verdict(), judgement.message());
    let is_expected = shape.outcome.admits(verdict == Verdict::Allow, &reason);
    Ok((!is_expected).then(|| format!("{}: expected {:?}, got {verdict:?}: {reason}", shape.name, shape.outcome)))
}

#[test]
fn every_shape_has_its_outcome() {
    let start = |shape: &'static Shape| {
        let thread = std::thread::Builder::new().name(shape.name.to_owned()).stack_size(STACK_SIZE);
        thread.spawn(|| surprise(shape).unwrap()).unwrap()
    };
    let mut surprises = Vec::new();
    for shapes in SHAPES.chunks(AT_ONCE) {
        let threads: Vec<_> = shapes.iter().map(start).collect();
        surprises.extend(threads.into_iter().filter_map(|thread| thread.join().unwrap()));
    }
    assert!(surprises.is_empty(), "{}", surprises.join("\n"));
}
