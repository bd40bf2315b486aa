//! Where a printed secret goes: into a substitution, a file, or the next stage of a pipeline.

use programs::Arg;
use programs::spelling::is_listed;
use shellwords::{Command, Fd, RedirectKind, RedirectOp};

use super::{Guess, SHORT_PREFIX, is_secret_variable};
use crate::sketch::Gap;
use crate::{Secret, Sketch, Step};

/// Programs that print their input, in some form.
const FILTERS: &str = "awk base32 base64 bat cat column cut egrep fgrep fold gawk grep head hexdump jq less more nl od \
    paste rev rg sed sort strings tac tail tee tr uniq xxd yq";
const SENDERS: &str = "curl http https nc ncat netcat socat wget xh";

/// A filter that matches one of these is taken to let a secret through.
const USUAL_SECRETS: &str = "ANTHROPIC_API_KEY AWS_SECRET_ACCESS_KEY AWS_SESSION_TOKEN AZURE_CLIENT_SECRET CREDENTIALS \
    DATABASE_URL DB_PASSWORD GEMINI_API_KEY GH_TOKEN GITHUB_TOKEN GITLAB_TOKEN HF_TOKEN NPM_TOKEN OAUTH_TOKEN \
    OPENAI_API_KEY PGPASSWORD SLACK_TOKEN STRIPE_SECRET_KEY";

/// Parts of the keys under which a listing keeps its secrets.
const HEADINGS: [&str; 4] = ["args", "env", "header", "mcp"];
/// This many lines around a match most likely belong to the same setting.
const MAX_NARROW_CONTEXT: usize = 5;

/// Takes what `steps` print into a substitution, and returns what is known of it.
pub(crate) fn capture(steps: &mut [Step]) -> Sketch {
    let mut output = Sketch::default();
    for guess in steps.iter_mut().flat_map(|step| &mut step.guesses).filter(|guess| is_printed(guess)) {
        if let Guess::Prints(secret, _) = std::mem::replace(guess, Guess::HandsOnSecret) {
            output.push_gap(Gap::Secret(secret));
        }
    }
    match steps {
        _ if !output.is_blank() => output,
        _ if steps.iter().any(|step| programs::downloads(words(step))) => Sketch::of_gap(Gap::Download),
        [only] if is_plain_mktemp(only) => Sketch::of_gap(Gap::Temporary),
        [only] => {
            output.push_text(echoed(only).as_deref().map_or("…", str::trim_end));
            if output.text() == "…" { Sketch::of_gap(Gap::Unknown) } else { output }
        }
        _ => Sketch::of_gap(Gap::Unknown),
    }
}

/// The text that `step` prints, if it is an `echo` or a `printf`.
pub(crate) fn echoed(step: &Step) -> Option<String> {
    let [program, args @ ..] = words(step) else { return None };
    let is_format = |arg: &&Arg<'_>| matches!(arg.text(), Some("-n" | "-e" | "%s" | "%s\\n"));
    matches!(program.text()?, "echo" | "printf").then(|| {
        let texts: Vec<_> = args.iter().skip_while(is_format).map(Arg::to_string).collect();
        texts.join(" ").replace("\\n", "\n")
    })
}

/// Notes that what `steps` print is not shown if `command`, which they belong to, sends its output to a file.
pub(crate) fn redirect(command: &Command<'_>, steps: &mut [Step]) {
    let is_stored = command.redirects.iter().any(|redirect| {
        let RedirectKind::File(operator, target) = &redirect.kind else { return false };
        let is_output = !operator.as_str().starts_with('<') && *operator != RedirectOp::DuplicateOutput;
        is_output
            && matches!(redirect.fd, None | Some(Fd::Number(1)))
            && !matches!(target.plain(), Some("/dev/stdout" | "/dev/stderr" | "/dev/tty"))
    });
    for guess in steps.iter_mut().filter(|_| is_stored).flat_map(|step| &mut step.guesses) {
        if is_printed(guess) {
            *guess = Guess::HandsOnSecret;
        }
    }
}

/// Hands what an `earlier` step of a pipeline prints to the steps of a later `stage`, which is `command`. Returns whether
/// a secret of that step is still being printed.
pub(crate) fn pipe(earlier: &mut Step, stage: &[Step], command: &Command<'_>) -> bool {
    let is_sent = stage.iter().any(|step| sends_input(words(step)));
    for guess in &mut earlier.guesses {
        match guess {
            Guess::Prints(secret, origin) if is_sent => *guess = Guess::Sends(secret.clone(), *origin),
            Guess::Prints(secret, _) if !stage.last().is_some_and(|step| passes_on(words(step), secret)) => {
                *guess = Guess::HandsOnSecret;
            }
            _ => {}
        }
    }
    redirect(command, std::slice::from_mut(earlier));
    earlier.guesses.iter().any(is_printed)
}

/// Whether the program prints `secret` when that is in its input.
pub(super) fn passes_on(words: &[Arg<'_>], secret: &Secret) -> bool {
    let [program, args @ ..] = words else { return false };
    let args: Vec<_> = args.iter().map(Arg::start).collect();
    let joined = args.concat();
    let is_short = |count: &str| count.parse::<usize>().is_ok_and(|count| count <= SHORT_PREFIX);
    let is_list = matches!(secret, Secret::Environment | Secret::Settings(_) | Secret::Listing(_));
    match program.start() {
        "grep" | "egrep" | "fgrep" | "rg" => grep_passes(&args, is_list),
        "cut" | "head" if joined.starts_with("-c") => {
            !is_short(joined[2..].trim_start_matches("1-").trim_start_matches('-'))
        }
        "cut" => !matches!(&*joined, "-d=-f1" | "-f1-d="),
        "awk" | "gawk" => {
            !joined.contains("$1") || joined.contains("$0") || joined.contains("print $2") || !joined.contains("-F=")
        }
        "sed" => {
            !["=.*", "=.\\+", "=.+", "@", "***"].iter().any(|mask| joined.contains(mask))
                && !joined.to_lowercase().contains("redacted")
        }
        "jq" | "yq" => {
            let filter = args.iter().find(|arg| !arg.starts_with('-')).map_or(".", |filter| filter.trim());
            let reaches = filter == "."
                || ["mcp", "projects", "env", "oken", "Key", "assword", "ecret"].iter().any(|key| filter.contains(key));
            !filter.contains("keys")
                && !filter.ends_with("length")
                && (reaches || !matches!(secret, Secret::Settings(_) | Secret::Listing(_)))
        }
        "xargs" | "echo" | "printf" => true,
        "python" | "python3" => args.contains(&"json.tool"),
        name => is_listed(FILTERS, name),
    }
}

/// `is_list` says that the input has many lines, of which only those with a secret's name matter.
fn grep_passes(args: &[&str], is_list: bool) -> bool {
    let has = |letter| args.iter().any(|arg| arg.starts_with('-') && !arg.starts_with("--") && arg.contains(letter));
    if has('c') || has('q') || has('l') || args.contains(&"--count") || args.contains(&"--quiet") {
        return false;
    }
    let patterns = || args.iter().filter(|arg| !arg.starts_with(['-', '/']));
    if has('o') && !patterns().any(|pattern| pattern.contains(".*") || pattern.contains(".+")) {
        return !is_list;
    }
    // A secret stands on the lines after a heading such as `environment:`, and a wide context shows one by chance.
    let is_heading = |pattern: &&str| HEADINGS.iter().any(|heading| pattern.to_ascii_lowercase().contains(heading));
    if context_lines(args).is_some_and(|lines| lines > MAX_NARROW_CONTEXT || patterns().any(is_heading)) {
        return true;
    }
    let may_match_secret = |choice: &str| {
        let choice = choice.to_ascii_uppercase();
        let mut names = choice.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_');
        let is_secret = |name: &str| name.len() > 2 && (is_secret_variable(name) || USUAL_SECRETS.contains(name));
        names.any(is_secret) || choice.is_empty() || matches!(&*choice, "." | "=" | ".*")
    };
    !is_list || patterns().flat_map(|pattern| pattern.split('|')).any(may_match_secret) != has('v')
}

/// How many lines around each match `grep` prints, if it is asked for any.
fn context_lines(args: &[&str]) -> Option<usize> {
    let count = |(index, arg): (usize, &&str)| {
        let name = arg.trim_end_matches(|letter: char| letter.is_ascii_digit());
        let is_context = match name.strip_prefix("--") {
            Some(long) => long.trim_end_matches('=').ends_with("context"),
            None => name.starts_with('-') && (name == "-" || name.ends_with(['A', 'B', 'C'])),
        };
        let value = if name == *arg { args.get(index + 1)? } else { &arg[name.len()..] };
        value.parse().ok().filter(|&lines| is_context && lines > 0)
    };
    args.iter().enumerate().filter_map(count).max()
}

/// Whether the program sends its input as data, and not as a header or as its own settings.
fn sends_input(words: &[Arg<'_>]) -> bool {
    words.first().is_some_and(|program| is_listed(SENDERS, program.start()))
        && !words
            .windows(2)
            .any(|pair| is_listed("-H --header -K --config", pair[0].start()) && matches!(pair[1].start(), "-" | "@-"))
}

fn is_plain_mktemp(step: &Step) -> bool {
    let [program, args @ ..] = words(step) else { return false };
    let has_prefix = args.iter().any(|arg| matches!(arg.text(), Some("-t" | "-dt")));
    let is_plain = |text: &str| match text.strip_prefix("/tmp/") {
        Some(name) => !name.contains('/'),
        None => {
            is_listed("-d --directory -q -t -dt", text) || (has_prefix && !text.starts_with('-') && !text.contains('/'))
        }
    };
    program.text() == Some("mktemp")
        && args.iter().all(|arg| arg.text().is_some_and(is_plain))
        && step.invocation.as_ref().is_some_and(|it| it.environment().variables().iter().all(|it| it.name != "TMPDIR"))
}

fn is_printed(guess: &Guess) -> bool {
    matches!(guess, Guess::Prints(..))
}

fn words(step: &Step) -> &[Arg<'static>] {
    step.invocation.as_ref().map_or(&[], |invocation| invocation.words())
}
