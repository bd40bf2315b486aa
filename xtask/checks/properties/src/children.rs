//! Laws of delegation to child agents.

use authorize::FinalLink;
use authorize::{
    Action, Choice, Decision, DeclaredScope, Document, Engine, FileOperation, Mode, Request, ResolvedPath, Run, Verdict,
};

const FILES: [&str; 3] = ["a", "b", "../c"];

/// However a chain of children is derived, each one's scope is within its parent's, it is never asked a question, and
/// it may do nothing unasked that its parent may not.
///
/// The low nine bits of each number in `chain` pick writes, deletes and moves. The first is the main agent's scope.
/// The next bit picks the way to derive a child: directly, or from a permit.
pub fn a_child_is_within_its_parent(mode: Mode, chain: &[u16]) {
    let home = tempfile::tempdir().expect("a scratch folder");
    let project = home.path().join("project");
    std::fs::create_dir(&project).expect("a scratch folder");
    let root = ResolvedPath::folder(&project).expect("it exists");
    let mut engine = Engine::in_memory(&home, project, Document::default()).expect("both folders exist");

    let mut parent = Run { mode, scope: chain.first().map(|&bits| scope(&root, bits)), ..Run::default() };
    for &bits in chain.iter().skip(1) {
        let (wanted, own) = (scope(&root, bits), parent.scope.clone().expect("each run declares one"));
        let child = if bits & 0x200 == 0 {
            let child = parent.for_child("child", wanted.clone()).ok();
            assert_eq!(child.is_some(), bits & 0x1ff & !bits_of(&root, &own) == 0, "{wanted:?} from {own:?}");
            child
        } else {
            delegated(&mut engine, &parent, wanted)
        };
        let Some(child) = child else { continue };
        assert!(child.scope.as_ref().is_some_and(|scope| scope.is_within(&own)), "{child:?} from {own:?}");
        for request in requests() {
            match engine.decide(&request, &child).expect("there is no log") {
                Decision::Allow(_) => {
                    assert_eq!(engine.judge(&request, &parent).verdict(), Verdict::Allow, "{request:?}");
                }
                Decision::Deny(_) => {}
                Decision::Ask(_) => panic!("a child was asked about {request:?}"),
            }
        }
        parent = child;
    }
}

/// The child that a person who agrees to everything would get.
fn delegated(engine: &mut Engine, parent: &Run, scope: DeclaredScope) -> Option<Run> {
    match engine.decide(&Action::Delegate(scope).into(), parent).expect("there is no log") {
        Decision::Allow(permit) => permit.into_child("child"),
        Decision::Ask(question) => engine.answer(&question, &Choice::Once).ok()?.ok()?.into_child("child"),
        Decision::Deny(_) => None,
    }
}

fn scope(root: &ResolvedPath, bits: u16) -> DeclaredScope {
    let path = |index: usize| root.resolve(FILES[index % 3], FinalLink::Keep).expect("it has no link").into_path();
    let picked = |shift| (0..3).filter(move |index| bits >> (shift + index) & 1 == 1);
    DeclaredScope {
        writes: picked(0).map(path).collect(),
        deletes: picked(3).map(path).collect(),
        moves: picked(6).map(|index| (path(index), path(index + 1))).collect(),
    }
}

fn bits_of(root: &ResolvedPath, whole: &DeclaredScope) -> u16 {
    (0..9).map(|bit| 1 << bit).filter(|&bit| scope(root, bit).is_within(whole)).sum()
}

fn requests() -> impl Iterator<Item = Request> {
    (0..3).flat_map(|index| {
        let (file, next) = (FILES[index], FILES[(index + 1) % 3]);
        let tools = [
            FileOperation::Edit(file.into()),
            FileOperation::Delete(file.into()),
            FileOperation::Move { from: file.into(), to: next.into() },
        ];
        let commands =
            [format!("echo > {file}"), format!("rm {file}"), format!("mv {file} {next}"), format!("cat {file}")];
        tools.map(Request::from).into_iter().chain(commands.map(Request::shell))
    })
}

#[cfg(test)]
mod tests {
    use authorize::Mode;
    use proptest::prelude::*;

    /// Scopes that mostly narrow, so that chains get deep.
    fn chain() -> impl Strategy<Value = Vec<u16>> {
        proptest::collection::vec(any::<(u16, u16, bool)>(), 2..6).prop_map(|links| {
            let narrow = |held: &mut u16, (one, other, narrows): (u16, u16, bool)| {
                *held &= one | other;
                Some(if narrows { *held & 0x1ff | one & 0x200 } else { *held | one })
            };
            links.into_iter().scan(u16::MAX, narrow).collect()
        })
    }

    proptest! {
        #![proptest_config(crate::config())]

        #[test]
        fn a_child_is_within_its_parent(
            mode in proptest::sample::select(vec![Mode::Plan, Mode::Build, Mode::AutoEdits]),
            chain in chain(),
        ) {
            super::a_child_is_within_its_parent(mode, &chain);
        }
    }
}
