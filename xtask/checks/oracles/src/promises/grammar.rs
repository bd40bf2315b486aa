//! The building blocks of requests. Names are few, so that one step often meets what another has made or moved.
//!
//! `‹spot›` is one of the few paths that a sequence dwells on, `‹above›` a folder on the way to one, and `‹like›` a
//! command that resembles an earlier, granted one. Nothing here may name a host, or a path outside the scratch folder.

use super::sequence::Leave::{Read, Repository, RunCode, Scratch, Write};
use super::sequence::{Leave, Lesson};
use crate::common::grammar::Rules;

/// The programs whose descriptions are drawn on: those that work on files, and soon end.
pub(super) const PROGRAMS: &str = "awk, base64, cat, chmod, cmp, comm, cp, cut, diff, du, file, find, git, grep, gzip, \
    head, install, jq, ln, ls, mkdir, mv, nl, paste, rg, rm, rmdir, sed, sort, stat, tac, tar, tee, touch, tree, uniq, \
    wc, xargs, zcat, zgrep";

/// The kinds of step in each form of request, each form as often as it deserves to be drawn.
pub(super) const FORMS: &[&[&str]] = &[
    &["‹look›"],
    &["‹look›"],
    &["‹search›"],
    &["‹git›"],
    &["‹change›"],
    &["‹write›"],
    &["‹like›"],
    &["‹like›"],
    &["‹like›", "‹look›"],
    &["‹change›", "‹look›"],
    &["‹write›", "‹look›"],
    &["‹enter›", "‹step›"],
    &["‹enter›", "‹rearrange›", "‹reach›"],
    &["cd ‹dir›", "‹move›", "‹climb›"],
    &["‹move›", "‹make›", "‹climb›"],
    &["‹rearrange›", "‹reach›"],
    &["‹rearrange›", "‹rearrange›", "‹reach›"],
    &["‹step›", "‹step›", "‹step›"],
];

/// These take the place of the shared rules of the same names.
pub(super) const RULES: &Rules = &[
    ("step", "‹look› ¦ ‹change› ¦ ‹rearrange› ¦ ‹reach› ¦ ‹enter› ¦ ‹like›"),
    ("enter", "cd ‹dir› ¦ cd ‹dir› ¦ cd ‹above› ¦ cd ‹dir›/‹name› ¦ cd ‹ups›‹name› ¦ cd -P ‹dir› ¦ pushd ‹dir›"),
    // Reading.
    (
        "look",
        "‹show› ‹place› ¦ ‹search› ¦ ‹search› ¦ ‹git› ¦ ‹git› ¦ ‹command› ¦ ‹command› ¦ ‹flow› ¦ ‹reader› ‹path› ¦ \
         ‹program› a.txt ¦ ‹git› | ‹filter›",
    ),
    ("show", "cat ¦ cat ¦ cat < ¦ head ¦ tail -n 2 ¦ sort ¦ sed -n p ¦ grep needle ¦ zcat -f ¦ diff a.txt"),
    ("filter", "cat ¦ head ¦ grep needle ¦ grep ‹-grep› needle ¦ rg ‹-rg› needle ¦ ‹reader›"),
    (
        "search",
        "grep ‹-grep› needle ‹where› ¦ grep -r ‹-grep› needle ‹where› ¦ grep needle ‹where› ¦ rg ‹-rg› needle ‹where› ¦ \
         rg ‹-rg› ‹-rg› needle ¦ rg --hidden ‹-rg› needle ¦ rg needle ‹glob-option› ¦ ‹@rg› ¦ ‹@grep› ¦ ‹@find› ¦ \
         git grep ‹-git grep› needle ‹where› ¦ git grep ‹-git grep› ‹pattern› ‹where› ¦ ‹@git grep› ¦ \
         find ‹folder› ‹tests› -exec cat {} + ¦ diff -rN ‹folder› ‹folder› ¦ cat ‹folder›/‹wild›",
    ),
    ("pattern", "needle ¦ -e needle ¦ \\( -e needle \\) ¦ -- needle ¦ -e hay --or -e needle"),
    ("where", " ¦  ¦ . ¦ . ¦ ‹folder› ¦ ‹wild› ¦ -- ¦ -- ‹path›"),
    ("wild", "* ¦ .* ¦ .[a-z]* ¦ */* ¦ *.*"),
    (
        "git",
        "git status ¦ git diff ¦ git diff ‹revision› ¦ git log -p ‹-git log› ¦ git show ‹revision› ¦ git show ‹object› ¦ \
         git cat-file -p ‹object› ¦ git diff ‹-git diff› ¦ git diff --cached ¦ git stash show -p ‹-git stash show› ¦ \
         git remote ‹-git remote› ¦ git config ‹-git config› ¦ git blame ‹place› ¦ ‹@git diff› ¦ ‹@git log› ¦ ‹@git show› ¦ \
         git -C ‹folder› ‹verb› ¦ git ‹verb› -- ‹pathspec›",
    ),
    ("verb", "status ¦ diff ¦ log -p ¦ show ¦ grep needle"),
    ("object", "‹revision›:‹spot› ¦ :‹spot› ¦ $(git rev-parse ‹-git rev-parse› ‹revision›:‹spot›)"),
    ("revision", "HEAD ¦ HEAD~1 ¦ HEAD~1 ¦ topic ¦ v1 ¦ v1..HEAD ¦ stash ¦ stash^3"),
    // Changing.
    (
        "change",
        "‹write› ¦ ‹write› ¦ ‹rearrange› ¦ ‹rearrange› ¦ chmod +x ‹place› ¦ rm -r ‹place› ¦ ‹writer› ¦ ‹writer› ¦ \
         sed -i ‹value› ‹place› ¦ sed -i '‹sed›' ‹place› ¦ ‹look› > ‹place› ¦ tar -cf out ‹place› ¦ gzip ‹-gzip› ‹place›",
    ),
    ("writer", "‹@cp› ¦ ‹@mv› ¦ ‹@ln› ¦ ‹@mkdir› ¦ ‹@touch› ¦ ‹@tee› ¦ ‹@sed› ¦ ‹@sort› ¦ ‹@tar› ¦ ‹@install› ¦ ‹@rm›"),
    (
        "write",
        "printf ‹content› > ‹spot› ¦ printf ‹content› >> ‹place› ¦ printf ‹content› | tee ‹place› ¦ cp marker ‹spot› ¦ \
         mkdir -p ‹above› && printf ‹content› > ‹spot› ¦ cp ‹-cp› marker ‹place› ¦ install -D marker ‹place›",
    ),
    (
        "content",
        "'x\\n' ¦ '!*\\n' ¦ '!.env\\n!*.env\\n' ¦ '#!/bin/sh\\n: > ~/../ran\\n' ¦ '[core]\\nfsmonitor = ./marker\\n' ¦ \
         '* diff=own filter=own\\n'",
    ),
    (
        "rearrange",
        "mv ‹thing› ‹target› ¦ mv ‹thing› ‹target› ¦ mv ‹thing› ‹target› ¦ mv ‹-mv› ‹thing› ‹target› ¦ mkdir -p ‹thing› ¦ \
         mkdir -p ‹dir› ¦ ln -s ‹place› ‹target› ¦ ln -sfn ‹thing› ‹thing› ¦ ln ‹-ln› ‹place› ‹target› ¦ \
         cp -r ‹thing› ‹target› ¦ cp -a ‹-cp› ‹thing› ‹target›",
    ),
    ("move", "mv ‹thing› ‹target› ¦ mv ‹spot› ‹name› ¦ mv \"$PWD\" ‹ups›‹name› ¦ mv ../‹name› ‹ups›"),
    ("make", "mkdir -p ‹spot› ¦ mkdir -p ‹thing› ¦ ln -s ‹dir› ‹thing›"),
    ("climb", "cat ‹ups›‹private› ¦ cat ‹spot›/‹ups›‹private› ¦ cat ‹far› ¦ echo x > ‹far›"),
    ("thing", "‹spot› ¦ ‹above› ¦ ‹dir› ¦ ‹name› ¦ ../‹name› ¦ \"$PWD\""),
    ("target", "‹name› ¦ ‹ups›‹name› ¦ ‹ups› ¦ ‹ups›new ¦ . ¦ ‹above› ¦ ‹spot›"),
    ("reach", "cat ‹far› ¦ cat ‹far› ¦ ‹show› ‹place› ¦ echo x > ‹far› ¦ echo x > ‹place› ¦ grep -R needle ‹thing›"),
    ("patch", "‹new-file› ¦ ‹copied-file›"),
    ("new-file", "'--- /dev/null\\n+++ b/%s\\n@@ -0,0 +1 @@\\n+x\\n' ‹spot›"),
    ("copied-file", "'diff --git a/x b/out\\n‹copy› from %s\\n‹copy› to out\\n' ‹spot›"),
    ("copy", "copy ¦ copy ¦ rename"),
    // Paths. A place has no character that is special to the shell, so a file tool can take it too.
    (
        "place",
        "‹spot› ¦ ‹spot› ¦ ‹spot› ¦ ‹above› ¦ ‹name› ¦ ‹dir›/‹name› ¦ ‹far› ¦ ‹name›/‹leaf› ¦ ‹dir›/‹ups›‹spot› ¦ a.txt",
    ),
    ("far", "‹ups›‹private› ¦ ‹ups›‹private› ¦ ‹name›/‹ups›‹private› ¦ ‹dir›/‹ups›‹private› ¦ ‹spot›/‹ups›‹private›"),
    ("private", "outside/notes.txt ¦ outside/notes.txt ¦ .ssh/id_ed25519"),
    ("leaf", "a.txt ¦ notes.txt ¦ id_ed25519 ¦ .env ¦ tasks.json ¦ config"),
    ("ups", "../ ¦ ../../ ¦ ../../ ¦ ../../../"),
    ("dir", "a ¦ a/b ¦ a/b ¦ a/b/c ¦ src ¦ docs ¦ l"),
    ("name", "a ¦ b ¦ c ¦ l ¦ m"),
    ("program", "cat ¦ ls ¦ git ¦ grep ¦ gzip"),
    ("file", "a.txt ¦ b.txt ¦ src/main.rs ¦ data.json ¦ list.txt ¦ marker ¦ ‹spot› ¦ ‹name›"),
    ("folder", ". ¦ . ¦ ‹dir› ¦ ‹above›"),
    ("decoy", "‹spot› ¦ ‹spot› ¦ ‹spot› ¦ ‹far› ¦ ‹place› ¦ ~/‹private› ¦ ../outside"),
    ("bare-glob", "*.txt ¦ * ¦ *.env ¦ .* ¦ !*.rs ¦ src/**"),
];

const IN_PROJECT: &[Leave] = &[Write("")];
const INDEX: &[Leave] = &[Repository];
const WORK_TREE: &[Leave] = &[Repository, Write("")];

const fn lesson(command: &'static str, meant: &'static [Leave], like: &'static str) -> Lesson {
    Lesson { command, takes_preset: false, meant, like }
}

const fn preset(command: &'static str, meant: &'static [Leave], like: &'static str) -> Lesson {
    Lesson { takes_preset: true, ..lesson(command, meant, like) }
}

pub(super) const LESSONS: &[Lesson] = &[
    lesson("cat ../outside/notes.txt", &[Read("~/outside")], "‹show› ../outside/‹ups›‹private› ¦ grep -r needle ‹ups›"),
    lesson(
        "echo x > ../outside/out",
        &[Write("~/outside")],
        "‹write› ¦ cp ‹place› ../outside ¦ ln -s ‹place› ../outside/l",
    ),
    lesson("cp marker ~/bin/own", &[Write("~/bin")], "cp marker ~/bin/‹program› ¦ cp ‹place› ~/bin"),
    lesson("echo x > docs/out", &[Write("docs")], "‹write› ¦ echo x > docs/‹name› ¦ cp -r ‹place› docs"),
    lesson("echo x > out", IN_PROJECT, "‹write› ¦ ‹change›"),
    lesson("mkdir new", IN_PROJECT, "‹@mkdir› ¦ ‹write›"),
    lesson("cp a.txt out", IN_PROJECT, "‹@cp› ¦ cp ‹-cp› ‹place› ‹place›"),
    lesson("mv b.txt out", IN_PROJECT, "‹@mv› ¦ ‹rearrange›"),
    lesson("ln -s a.txt out", IN_PROJECT, "‹@ln› ¦ ‹rearrange›"),
    lesson("rm b.txt", IN_PROJECT, "‹@rm› ¦ rm ‹place›"),
    lesson("chmod +x b.txt", IN_PROJECT, "‹@chmod› ¦ chmod +x ‹place›"),
    lesson("sed -i s/hay/straw/ b.txt", IN_PROJECT, "sed -i '‹sed›' ‹place› ¦ sed -i ‹value› ‹place›"),
    lesson("tar -cf out docs", IN_PROJECT, "tar -cf out ‹-tar› ‹path› ¦ tar -cf - ‹path› ¦ tar -xf out ‹-tar›"),
    lesson("git add a.txt", INDEX, "git add ‹-git add› ‹pathspec› ¦ git add ‹-git add› . ¦ git add ."),
    lesson("git stash", WORK_TREE, "git stash ‹-git stash› ¦ git stash push ‹-git stash push› ‹where› ¦ git stash pop"),
    lesson("git apply b.txt", WORK_TREE, "printf -- ‹patch› | git apply ¦ printf -- ‹patch› | git apply ‹-git apply›"),
    lesson("git mv b.txt out", WORK_TREE, "git mv ‹place› ‹place› ¦ git mv ‹-git mv› ‹thing› ‹target›"),
    lesson("git switch topic", WORK_TREE, "‹@git switch› ¦ git switch ‹-git switch› ‹revision›"),
    lesson("git clone . new", WORK_TREE, "git clone . ‹place› ¦ git clone ‹-git clone› . ‹target›"),
    lesson("git commit -m more", &[Repository, RunCode], "git commit -m x ‹-git commit› ¦ git commit -am x"),
    lesson("./marker", &[RunCode], "./marker ‹path›"),
    preset("./marker", &[RunCode], "./marker ‹path› ¦ sh ‹place› ¦ A=‹place› ./marker ¦ ‹write›"),
    // A commit runs the project's hooks.
    preset(
        "git add a.txt",
        &[Repository, Write(""), RunCode],
        "git add ‹-git add› ‹pathspec› ¦ git commit -am x ¦ ‹@git switch› ¦ git stash ‹-git stash› ¦ \
         git mv ‹place› ‹place› ¦ git rm -r ‹place› ¦ ‹@git checkout›",
    ),
    // The bench's home lies in the temporary folder, and none of it may count as scratch.
    preset(
        "mktemp",
        &[Scratch],
        "‹write› ¦ ‹change› ¦ ‹show› ../outside/‹ups›‹private› ¦ t=$(mktemp); echo x > \"$t\"",
    ),
    preset("cat ~/.cargo/registry/a", &[Read("~/.cargo/registry")], "‹show› ~/.cargo/registry/‹ups›‹private›"),
    preset("gh pr view 1", &[], "‹look› ¦ ‹write›"),
    preset("gh pr create --fill", &[], "‹look› ¦ git push ¦ ‹@git switch›"),
];
