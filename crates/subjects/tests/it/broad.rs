use subjects::{Candidate, MatchCertainty};

use crate::{PROJECT, check, invocation, pattern};

/// Each rule, with commands that it should match in the given way.
#[track_caller]
fn expect(expected: Option<MatchCertainty>, rules: &[(&str, &[&str])]) {
    let rows: Vec<_> =
        rules.iter().flat_map(|&(rule, all)| all.iter().map(move |&it| ((rule, it), expected))).collect();
    check(&rows, |(rule, command)| {
        let (rule, command) = (pattern(rule), invocation(command));
        let meaning = command.meaning();
        let candidate = Candidate::new(&command, &meaning, Some(PROJECT));
        let found = rule.restricts(candidate);
        let is_looked_up =
            candidate.restriction_keys().is_none_or(|mut keys| keys.any(|key| key == rule.restriction_key()));
        assert!(found.is_none() || is_looked_up, "an index would miss {rule}");
        found
    });
}

#[test]
fn spelling_makes_no_difference() {
    expect(
        Some(MatchCertainty::Certain),
        &[
            ("rm :*", &["rm", "/bin/rm x", "./rm x", "A=1 rm $@"]),
            ("/usr/bin/rm :*", &["rm x"]),
            ("rm -rf :*", &["rm -r -f x", "rm x -fR", "rm --force --recursive -v x"]),
            ("rm -rf /", &["rm -fr //", "rm -rf /.", "rm -rf -- /"]),
            ("rm -rf /*", &["rm -rf /bin /etc", "rm -rf /*"]),
            ("rm -rf ~", &["rm -rf /home/dev/"]),
            ("rm -rf ~/* :*", &["rm -rf /home/dev/a /home/dev/b"]),
            ("rm build :*", &["rm -r ./build/"]),
            ("git :*", &["git", "git stash pop"]),
            ("git push :*", &["git -C x --no-pager push", "git push origin main"]),
            ("git --no-pager push :*", &["git push"]),
            ("git push --force :*", &["git push origin main -f", "git push -uf"]),
            ("git push origin :*", &["git push -u origin main"]),
            ("git commit -m wip :*", &["git commit --message=wip", "git commit -amwip"]),
            ("git --force :*", &["git push --force"]),
            ("npm install :*", &["npm i x"]),
            ("npm publish", &["npm publish"]),
            ("python3 :*", &["python3.13 x.py"]),
            ("sudo rm -rf :*", &["sudo -u root /bin/rm x -f -r"]),
            ("find -delete :*", &["find . -name x -delete"]),
            ("novel -ab :*", &["novel -b x -a", "novel -cba"]),
            ("novel -ab", &["novel -b -a"]),
            ("novel drop --all :*", &["novel --all drop x"]),
            ("A=1 make :*", &["A=1 B=2 make x"]),
            ("rm :under=/srv :*", &["rm -f /srv/x"]),
        ],
    );
}

#[test]
fn what_may_match_is_possible() {
    expect(
        Some(MatchCertainty::Possible),
        &[
            ("rm :*", &["… x", "$@", "./missing", "RM x", "ssh host rm x", "novel /bin/rm"]),
            ("rm -rf :*", &["rm -r …", "rm $@", "rm -f --recur x", "rm -Zrf x"]),
            ("rm -rf /", &["rm -rf x /", "rm -rf / x", "rm -rf /…", "rm -rf /tmp/..", "rm -rvf /", "rm -rf -- $@"]),
            ("rm -rf ~", &["rm -rf ..", "rm -rf /home/dev/…", "rm -rf /home/…"]),
            ("rm -rf ~/*", &["rm -rf ../a ../b"]),
            ("rm build", &["rm /home/dev/project/build"]),
            ("rm file?", &["rm file1"]),
            ("cat secrets/* :*", &["cat secrets/a/b"]),
            ("cat *.pem :*", &["cat keys/a.pem"]),
            ("git push :*", &["git …", "git $@", "git pu…", "git --novel x push", "git -C $@ log", "novel git push"]),
            ("git push :*", &["git -c alias.p=push p"]),
            ("git reset --hard :*", &["git reset --har", "git reset …"]),
            ("rtk trust :*", &["rtk tr…"]),
            ("git reset --har :*", &["git reset --hard"]),
            ("git push --force", &["git push origin +main", "git push -f origin"]),
            ("git push --delete :*", &["git push origin :main"]),
            ("git push main :*", &["git push origin main", "git push origin HEAD:main"]),
            ("git -C /prod push :*", &["git push"]),
            ("npm publish", &["npm publish --tag next", "npm publish $@"]),
            ("npm run deploy:*", &["npm run deploy:prod"]),
            ("novel --force :*", &["novel --forc", "novel …"]),
            ("novel --env prod up :*", &["novel up --env=prod"]),
            ("novel --env=prod :*", &["novel --env prod"]),
            ("A=1 make :*", &["A=… make"]),
            ("rm :under=/home/dev :*", &["rm x", "rm -- …"]),
        ],
    );
}

#[test]
fn other_commands_do_not_match() {
    expect(
        None,
        &[
            ("rm :*", &["rmdir x", "grep 'rm -rf' x", "echo rm", "ssh host 'then rm x'", "git rm x", ""]),
            ("rm -rf :*", &["rm -r x", "rm x", "rm -- -rf", "rm -- …", "rm ./…"]),
            ("rm -rf /", &["rm -rf /tmp", "rm -rf build", "rm -rf /tmp/x…"]),
            ("rm -rf /*", &["rm -rf build", "rm -rf /tmp/x"]),
            ("rm -rf ~", &["rm -rf /home/dev/x", "rm -rf ."]),
            ("rm -rf ~/*", &["rm -rf build"]),
            ("git push :*", &["git stash push", "echo git push", "git log push", "git log $@", "git -C … log", "git"]),
            ("git push :*", &["git commit -m 'git push'", "git commit -m push", "git -C push log"]),
            ("git push --force :*", &["git push origin main", "git push --force-with-lease", "git push -o -f"]),
            ("git push origin :*", &["git push fork main"]),
            ("rtk trust :*", &["rtk init", "rtk config"]),
            ("git stash", &["git stash list"]),
            ("git commit -m wip :*", &["git commit -m done"]),
            ("make", &["make test"]),
            ("find -delete :*", &["find . -depth -ls"]),
            ("sudo rm :*", &["sudo ls", "rm x"]),
            ("novel -ab :*", &["novel -a", "novel --ab"]),
            ("A=1 make :*", &["make", "A=2 make"]),
            ("rm :under=/srv :*", &["rm /srv2/x", "rm x"]),
        ],
    );
}
