//! `gh api`. Every request that may change something holds a hazard, so that `gh api :*` only ever grants reading.

use crate::catalog::prelude::*;
use crate::catalog::remote::url::judge_headers;
use crate::catalog::remote::{query, read_at_file};
use crate::commands_a_bot;

/// The last path parts of the endpoints where a write only adds to a conversation, such as a comment.
const CONVERSATIONS: &str = "comments replies reactions";
/// The GraphQL mutations that only take part in a conversation, and carry no text. Those with text are left out,
/// because their ID does not show which repository would receive it.
const REMARKS: &str = "addReaction resolveReviewThread unresolveReviewThread";

pub(in crate::catalog::remote) const API: Draft = query("api")
    .options(&[
        values(Role::Text, "-f --raw-field, -F --field, -X --method, -H --header, -q --jq, -t --template"),
        switches("--paginate, --slurp, -i --include, --silent, --verbose"),
        values(Role::Text, "--cache, -p --preview"),
        values(Role::Read, "--input").dangerous(Danger::Publishes),
        values(Role::Mention, "--form, --hostname").dangerous(Danger::Publishes),
    ])
    .refine(judge_request);

fn judge_request(call: &mut Call<'_>) {
    for field in call.values(&["-F"]) {
        let value = field.split_once('=').map(|(_, value)| value);
        read_at_file(call, value.unwrap_or(field.obscured()));
    }
    judge_headers(call, "-H");
    let mut last_hazard = None;
    let mut is_remark = true;
    for method in call.values(&["-X"]).into_iter().filter(|&method| !is_method(method, &["GET", "HEAD"])) {
        call.hazard(method.word, if is_method(method, &["DELETE"]) { Danger::Deletes } else { Danger::Publishes });
        is_remark &= is_method(method, &["POST", "PATCH"]);
        last_hazard = Some(method.word);
    }
    let fields = call.values(&["-f", "-F"]);
    for endpoint in call.operands() {
        let write = if endpoint.text() == Some("graphql") {
            let mut documents = fields.iter().filter(|field| field.start().starts_with("query"));
            let write = mutation(&fields);
            is_remark &= write.is_some_and(only_remarks) && documents.nth(1).is_none() && !hides_key(&fields);
            // A grant that names the endpoint covers any remarks, as their documents are seldom written twice alike.
            write.map(|field| if is_remark { endpoint } else { field })
        } else if may_leave_host(endpoint) {
            is_remark = false;
            Some(endpoint)
        } else {
            is_remark &= is_conversation(endpoint);
            // Fields make it a POST, unless a method is named.
            (last_hazard.is_some() || !fields.is_empty() && !call.has(&["-X"])).then_some(endpoint)
        };
        if let Some(write) = write {
            call.hazard(write.word, Danger::Publishes);
            last_hazard = last_hazard.max(Some(write.word));
            if let Some(word) = last_hazard.filter(|_| is_remark && call.meaning.operands.len() == 1) {
                call.pin_through(word);
                call.meaning.form.numbered = Some(endpoint.word).filter(|_| !numbers_its_repository(endpoint));
            }
        }
    }
}

/// The endpoint, if the request does nothing but write a comment on a pull request or an issue.
pub(in crate::catalog::remote) fn commented_endpoint<'a>(call: &Call<'a>) -> Option<ArgValue<'a>> {
    let &[endpoint] = &*call.meaning.operands else { return None };
    let parts: Vec<_> = endpoint.text()?.trim_start_matches('/').split('/').collect();
    let ["repos", _, _, "pulls" | "issues", rest @ ..] = &*parts else { return None };
    let methods = call.values(&["-X"]);
    let is_order = |field: &ArgValue<'_>| field.split_once('=').is_none_or(|(_, text)| commands_a_bot(text.start()));
    let is_expected = |word| word == endpoint.word || methods.iter().any(|method| method.word == word);
    let is_comment = call.meaning.path[0] == "gh"
        && is_conversation(endpoint)
        && rest.iter().all(|part| is_listed(CONVERSATIONS, part) || crate::spelling::is_number(part))
        && methods.iter().all(|&method| is_method(method, &["POST", "PATCH"]))
        && !call.values(&["-f", "-F"]).iter().any(is_order)
        && !call.has(&["-R"]);
    let hazards = &call.meaning.form.hazards;
    (is_comment && !hazards.is_empty() && hazards.iter().all(|hazard| is_expected(hazard.word))).then_some(endpoint)
}

fn hides_key(fields: &[ArgValue<'_>]) -> bool {
    fields.iter().any(|field| field.split_once('=').is_none_or(|(key, _)| key.starts_with("operationName")))
}

fn is_method(method: ArgValue<'_>, names: &[&str]) -> bool {
    method.text().is_some_and(|text| names.iter().any(|name| text.eq_ignore_ascii_case(name)))
}

fn may_leave_host(endpoint: ArgValue<'_>) -> bool {
    let start = endpoint.start();
    let is_foreign = start.contains("://") && !start.starts_with("https://api.github.com/");
    is_foreign || (endpoint.text().is_none() && (!start.contains('/') || start.contains(':') && !start.contains("://")))
}

/// Whether a number picks the repository, as in `repositories/7/issues` or `repos/owner/7`.
fn numbers_its_repository(endpoint: ArgValue<'_>) -> bool {
    let mut parts =
        endpoint.start().trim_start_matches("https://api.github.com").split('/').filter(|it| !it.is_empty());
    let naming_parts = if parts.next() == Some("repos") { 2 } else { 1 };
    parts.take(naming_parts).any(crate::spelling::is_number)
}

fn is_conversation(endpoint: ArgValue<'_>) -> bool {
    let is_number = |part: &&str| part.bytes().all(|byte| byte.is_ascii_digit());
    let last = endpoint
        .text()
        .filter(|text| !text.contains(['?', '#']))
        .and_then(|text| text.split('/').rfind(|part| !is_number(part)));
    last.is_some_and(|part| is_listed(CONVERSATIONS, part))
}

/// The last field that may make the request a mutation.
///
/// A document that opens with a query can only run something else if `operationName` picks it.
fn mutation<'a>(fields: &[ArgValue<'a>]) -> Option<ArgValue<'a>> {
    fields.iter().copied().rfind(|field| match field.split_once('=') {
        Some(("query", document)) => {
            let text = document.start().trim_start();
            let opens_with_query = text.starts_with('{') || text.starts_with("query");
            let is_whole = document.text().is_some() && text.starts_with("fragment");
            text.contains("mutation") || !(opens_with_query || is_whole)
        }
        Some((key, _)) => key.starts_with("operationName") || key.starts_with("query["),
        None => true,
    })
}

/// Whether the field is a known document in which each call is a remark.
fn only_remarks(field: ArgValue<'_>) -> bool {
    let Some(document) = field.strip_prefix("query=").and_then(ArgValue::text) else { return false };
    // Each mutation takes arguments, so its name stands before a bracket. A comment could come between the two.
    let is_remark = |before: &str| {
        let name = before.trim_end().rsplit(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_').next();
        name.is_some_and(|name| is_listed(REMARKS, name))
    };
    let Some((head, body)) = document.split_once('{') else { return false };
    head.trim_start().starts_with("mutation")
        && !document.contains(['#', '@'])
        && body.contains('(')
        && body.split('(').rev().skip(1).all(is_remark)
}

#[test]
fn examples() {
    crate::examples::check(&[
        ("gh api repos/a/b/pulls --paginate", "network; grant gh api :*"),
        ("gh api repos/a/… -X GET -f state=open", "network; grant gh api :*"),
        ("gh api search -X GET -F q=@.env", "network, read .env; grant gh api :*"),
        ("gh api -X DELETE repos/a/b", "network; hazard DELETE repos/a/b; grant exact"),
        ("gh api repos/a/b/hooks -f a=b", "network; hazard repos/a/b/hooks; grant exact"),
        ("gh api https://a.example/x", "network; hazard https://a.example/x; grant exact"),
        ("gh api a/1/comments -f body=x", "network; hazard a/1/comments; grant gh api a/1/comments :*"),
        ("gh api a/comments/1 -X PATCH", "network; hazard PATCH a/comments/1; grant gh api a/comments/1 -X PATCH :*"),
        ("gh api a/comments/1 -X DELETE", "network; hazard DELETE a/comments/1; grant exact"),
        ("gh api graphql -f query={a{b… -f n=1", "network; grant gh api :*"),
        ("gh api graphql -f query={a… -f operationName=b", "network; hazard operationName=b; grant exact"),
        ("gh api graphql -f query=…", "network; hazard query=…; grant exact"),
        ("gh api graphql -F query=@q", "network, read q; hazard query=@q; grant exact"),
        (
            "gh api graphql -f query=mutation($a:ID){addReaction(a:$a)} -f a=1",
            "network; hazard graphql; grant gh api graphql :*",
        ),
        (
            "gh api graphql -f query=mutation($a:ID){deleteRef(a:$a)}",
            "network; hazard query=mutation($a:ID){deleteRef(a:$a)}; grant exact",
        ),
        ("gh api graphql -f=query=x", "network, mention query=x, mention x; hazard -f=query=x; grant exact"),
    ]);
}
