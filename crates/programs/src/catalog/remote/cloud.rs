//! `aws`, `gcloud` and `az`. They have thousands of subcommands, so each is judged by its verb.

use crate::catalog::prelude::*;

const READING: &str =
    "describe list ls show get head read tail filter lookup search scan query validate wait status info version help";
const DELETING: &str = "delete rm rb remove terminate destroy purge deregister";
const RUNNING: &str = "ssh exec execute invoke";
const CHANGING: &str = "create update set add put deploy start stop restart reset submit import export cp mv sync \
    enable disable apply patch call publish run upload attach detach scale resize cancel install";
/// A subcommand with one of these in its name deals in credentials.
const SENSITIVE: &[&str] = &[
    "secret",
    "token",
    "password",
    "credential",
    "key",
    "login",
    "parameter",
    "configure",
    "connection-string",
    "appsettings",
];

pub(super) const PROGRAMS: &[Draft] = &[
    program("aws", UNCOMPARED)
        .probes("--version help")
        .uses_network()
        .options(&[
            values(Role::Text, "--profile, --region, --output, --query, --color, --max-items, --cli-read-timeout"),
            switches("--no-cli-pager, --no-paginate, --no-sign-request, --recursive, --human-readable"),
            values(Role::Text, "--endpoint-url").dangerous(Danger::Publishes),
            switches("--no-verify-ssl, --debug, --with-decryption").dangerous(Danger::Escalates),
        ])
        .operands(&[Role::Mention])
        .refine(aws),
    program("gcloud", UNCOMPARED)
        .probes("--version --help -h")
        .uses_network()
        .options(&[
            values(Role::Text, "--project, --region, --zone, --format, --filter, --limit, --verbosity"),
            switches("-q --quiet"),
            values(Role::Mention, "--account, --impersonate-service-account, --access-token-file, --flags-file")
                .dangerous(Danger::Escalates),
            switches("--log-http").dangerous(Danger::Escalates),
        ])
        .operands(&[Role::Mention])
        .refine(judge_first_verb),
    program("az", UNCOMPARED)
        .probes("--version --help -h")
        .uses_network()
        .options(&[
            values(Role::Text, "--subscription, -g --resource-group, -n --name, -o --output, --query"),
            switches("--only-show-errors, --verbose"),
            switches("--debug").dangerous(Danger::Escalates),
        ])
        .operands(&[Role::Mention])
        .refine(judge_first_verb),
];

fn aws(call: &mut Call<'_>) {
    // Any value may be `file://path`, which stands for the file's contents.
    for word in call.words_from(1) {
        let value = word.split_once('=').map_or(word, |(_, value)| value);
        if let Some(file) = value.strip_prefix("file://").or(value.strip_prefix("fileb://")) {
            call.touch(Access::Read, if file.start().contains(['~', '$']) { file.obscured() } else { file });
        }
    }
    judge(call, 1);
}

/// These programs take groups of subcommands, then a verb, then the names of resources.
fn judge_first_verb(call: &mut Call<'_>) {
    let operands = call.operands();
    let is_verb =
        |word: &ArgValue<'_>| [READING, DELETING, RUNNING, CHANGING].iter().any(|verbs| starts_with(*word, verbs));
    // The first word is a group even where it sounds like a verb, as `run` and `deploy` do.
    let position = operands.iter().skip(1).position(is_verb).map_or(operands.len().saturating_sub(1), |at| at + 1);
    judge(call, position);
    // What sounded like a verb may have been a group, as in `application-type version delete`.
    let acts = |word: &&ArgValue<'_>| [DELETING, RUNNING, CHANGING].iter().any(|verbs| is_listed(verbs, word.start()));
    for verb in operands.iter().skip(position + 1).filter(acts) {
        call.hazard(verb.word, Danger::Publishes);
    }
}

/// Only a subcommand that reads is widened. `position` is that of its verb among the operands.
fn judge(call: &mut Call<'_>, position: usize) {
    let operands = call.operands();
    let Some(&verb) = operands.get(position) else { return call.widen(Widening::Exact) };
    let is_sensitive = |word: &ArgValue<'_>| SENSITIVE.iter().any(|part| word.start().contains(part));
    if operands[..=position].iter().any(is_sensitive) {
        call.hazard(verb.word, Danger::Escalates);
        call.widen(Widening::Never);
    } else if starts_with(verb, DELETING) {
        call.hazard(verb.word, Danger::Deletes);
    } else if starts_with(verb, RUNNING) {
        call.hazard(verb.word, Danger::RunsAnything);
        call.meaning.may_hide_command = true;
    } else if starts_with(verb, READING) {
        call.widen(Widening::Prefix(verb.word + 1));
    } else {
        call.hazard(verb.word, Danger::Publishes);
    }
}

/// Whether the part of `word` before any hyphen is one of `verbs`.
fn starts_with(word: ArgValue<'_>, verbs: &str) -> bool {
    word.text().and_then(|text| text.split('-').next()).is_some_and(|verb| is_listed(verbs, verb))
}

#[test]
fn examples() {
    crate::examples::check(&[
        ("aws s3 ls --region x", "network, mention s3, mention ls; grant aws s3 ls :*"),
        ("aws s3 rm x", "network, mention s3, mention rm, mention x; hazard rm; grant exact"),
        (
            "aws ecr get-login-password",
            "network, mention ecr, mention get-login-password; hazard get-login-password; grant never",
        ),
        ("gcloud run jobs list", "network, mention run, mention jobs, mention list; grant gcloud run jobs list :*"),
        ("az vm delete list", "network, mention vm, mention delete, mention list; hazard delete; grant exact"),
        ("az sf version delete", "network, mention sf, mention version, mention delete; hazard delete; grant exact"),
    ]);
}
