//! The main calls, on usual and on large commands.

use std::hint::black_box;
use std::path::Path;

use criterion::Criterion;
use programs::Arg;
use subjects::{
    Candidate, CommandPattern, Environment, Invocation, Ladder, Literal, ProgramFacts, ProgramFile, Subject,
};

struct NoFiles;

impl ProgramFacts for NoFiles {
    fn identify(&self, _: &str) -> Option<ProgramFile> {
        None
    }
}

fn parsing(criterion: &mut Criterion) {
    for (name, text) in [("plain", "cargo test :*"), ("quoted", "A=b git commit -m 'a b' :*")] {
        criterion.bench_function(&format!("parse/{name}"), |b| b.iter(|| black_box(text).parse::<Subject>()));
    }
    for count in [1, 10_000] {
        let text = "cargo  test \"a b\" 2>&1 | tail -n 5; ".repeat(count);
        criterion.bench_function(&format!("literal/{count}"), |b| b.iter(|| black_box(&text).parse::<Literal>()));
    }
}

fn matching(criterion: &mut Criterion) {
    let no_files = |_: &Path| None;
    let [grant, rule] =
        ["git push :*", "git push --force :*"].map(|text| text.parse::<CommandPattern>().expect("it is valid"));
    for count in [1, 10_000] {
        let text = format!("git push origin{} -f", " main".repeat(count));
        let push = Invocation::new(Environment::default(), text.split(' ').map(Arg::exact).collect(), &NoFiles);
        let meaning = push.meaning();
        let mut bench = |name: &str, call: &dyn Fn() -> bool| {
            criterion.bench_function(&format!("{name}/{count}"), |b| b.iter(call));
        };
        bench("covers", &|| black_box(&grant).covers(push.environment(), push.words(), &no_files).is_some());
        bench("restricts", &|| black_box(&rule).restricts(Candidate::new(&push, &meaning, None)).is_some());
        bench("holds_secret", &|| black_box(&push).holds_secret());
        bench("ladder", &|| Ladder::new(black_box(&push), Path::new("/home/dev"), &no_files).rungs().is_empty());
    }
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    parsing(&mut criterion);
    matching(&mut criterion);
    criterion.final_summary();
}
