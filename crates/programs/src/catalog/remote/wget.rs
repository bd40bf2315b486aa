//! `wget`.

use super::url::{conclude, fetch, file_name, judge_headers};

use crate::catalog::prelude::*;

pub(super) const PROGRAMS: &[Draft] = &[program("wget", "GNU Wget 1.21")
    .probes("--version -V --help -h")
    .options(&[
        switches(
            "-q --quiet, -v --verbose, --no-verbose, -S --server-response, -c --continue, -N --timestamping, --spider, \
             --show-progress, --no-clobber, --no-check-certificate, --https-only, --retry-connrefused, -4, -6",
        ),
        // `-nv`, `-nc` and the like are this one option with a letter for its value.
        values(
            Role::Text,
            "-n, -O --output-document, -P --directory-prefix, -T --timeout, -t --tries, -w --wait, --waitretry, \
             -U --user-agent, --header, --progress, --max-redirect, --limit-rate, --user",
        ),
        values(Role::Write, "-o --output-file, -a --append-output, --save-cookies"),
        values(Role::Secret, "--password, --http-password, --proxy-password"),
        values(Role::Text, "--post-data, --body-data, --method").dangerous(Danger::Publishes),
        values(Role::Read, "--post-file, --body-file, --load-cookies").dangerous(Danger::Publishes),
        values(Role::Read, "-i --input-file, --config").dangerous(Danger::Obscures),
        values(Role::Code, "-e --execute, --use-askpass"),
        switches(
            "-r --recursive, -m --mirror, -p --page-requisites, -H --span-hosts, -x --force-directories, \
             --content-disposition, --trust-server-names",
        )
        .dangerous(Danger::Obscures),
    ])
    .refine(|call| {
        let document = call.value(&["-O"]);
        for url in call.operands() {
            fetch(call, url);
            if document.is_none() && !call.has(&["--spider"]) {
                call.save(call.value(&["-P"]), file_name(url));
            }
        }
        // With these, a page, a list or the server names the files.
        if document.is_none()
            && call.has(&["-r", "-m", "-p", "-x", "-i", "--content-disposition", "--trust-server-names"])
        {
            call.fill(call.value(&["-P"]).as_slice());
        }
        if let Some(file) = document.filter(|file| file.text() != Some("-")) {
            call.touch(Access::Write, file);
        }
        judge_headers(call, "--header");
        conclude(call);
    })];

#[test]
fn examples() {
    crate::examples::check(&[
        ("wget -qO- https://a.example", "fetch https://a.example"),
        ("wget -P out https://a.example/x", "fetch https://a.example/x, write out/x"),
        ("wget -nv https://a.example/x.tgz", "fetch https://a.example/x.tgz, write x.tgz"),
        (
            "wget --spider --post-file .env http://a",
            "read .env, change, fetch http://a, network; hazard .env; grant exact",
        ),
    ]);
}
