//! Whether inline code seems only to look at things, and at which.
//!
//! This proves nothing. It only saves a try under confinement that would plainly fail, or give a wrong answer because
//! something is hidden from the code.

use pathscope::{FileKind, ResolvedPath};
use programs::Arg;
use programs::spelling::{is_listed, last_component};
use subjects::Invocation;

use super::code::{self, CodeAction};
use super::tokens::Token::{self, Mark, Name, Text};
use super::{Guess, language_of};
use crate::{Access, PathAccess, Sketch, Step, variables};

/// The interpreters that are known to work under confinement.
const LANGUAGES: &str = "node nodejs perl php python ruby sqlite";
/// The languages in which backticks, `exec` and a bare `rename` reach the system.
const SHELL_LIKE: &str = "perl php ruby";

/// Names that change a file, start or inspect a process, connect, or load secrets, wherever they stand.
const ACTING: &str = "appendFile appendFileSync chmod chmodSync chown copyFile copyFileSync copyfile copytree cpSync \
    createWriteStream dotenv dotenv_values extractall file_put_contents FileUtils imwrite load_dotenv makedirs mkdir \
    mkdirSync mkdtemp mkdtempSync mkstemp renameSync rmSync rmdir rmdirSync rmtree savefig symlink symlink_to \
    symlinkSync tempfile Tempfile to_excel to_parquet truncateSync unlink unlinkSync utime write_bytes write_text \
    writeFile writeFileSync \
    execFile execFileSync execSync execv execvp killpg multiprocessing Open3 passthru popen Popen proc_open \
    ProcessPoolExecutor psutil qx shell_exec spawnSync subprocess \
    cpus expandvars homedir memoryUsage networkInterfaces \
    boto3 create_connection createConnection createServer curl_init fsockopen ftplib HTTPConnection HTTPSConnection \
    open_connection smtplib urlopen urlretrieve WebSocket";
/// Modules that are there to start processes, connect or load secrets, by the text with which they are loaded.
const ACTING_MODULES: &str = "axios child_process dgram dns dotenv dotenv/config http https net net/http open-uri open3 \
    pg playwright puppeteer socket tls ws";
/// Functions that act only if they belong to the module before the dot.
const ACTING_MEMBERS: &str = "Dir.home Path.home os.fork os.kill os.link os.remove os.rename os.replace os.system os.truncate shutil.copy \
    shutil.copy2 shutil.move fs.cp fs.rename fs.rm process.kill File.delete File.rename File.write IO.write \
    socket.socket socket.gethostbyname";
const CLIENTS: &str = "aiohttp httpx requests";
const CLIENT_CALLS: &str = "AsyncClient Client ClientSession Session delete get head patch post put request";
const SHELL_LIKE_ACTING: &str = "copy exec fork kill link make_path mkpath move remove_tree rename spawn sysopen \
    system truncate Copy Path HTTP LWP Net Socket TCPSocket";

const SQL_CHANGES: &str = "alter analyze create delete drop insert reindex update vacuum writefile";
const SQLITE_COMMANDS: &str = "archive backup clone excel import load once output restore save shell system";

/// No more strings than this are looked up as paths.
const MAX_STRINGS: usize = 256;
const MAX_PATH_LEN: usize = 1024;

impl Step {
    /// The step's folder and the paths that its inline code probably reads, if it shows no sign of writing, connecting, starting a
    /// program or needing a variable that may be a secret. `None` also for code that cannot be seen.
    pub fn paths_looked_at(&self, home: &ResolvedPath) -> Option<Vec<PathAccess>> {
        let invocation = self.invocation.as_ref()?;
        let language = language_of(last_component(invocation.words().first()?.start()));
        let code =
            self.guesses.iter().find_map(|guess| if let Guess::Code(code) = guess { Some(code) } else { None })?;
        let without_comments =
            || code.lines().map(|line| line.split("-- ").next().unwrap_or(line)).collect::<Vec<_>>().join("\n");
        let code = &if language == "sqlite" { without_comments() } else { code.clone() };
        let tokens = super::tokens::tokens(code);
        let uses_sqlite = language != "sqlite" && code.contains("sqlite");
        let actions = code::actions(code);
        let acts = !is_listed(LANGUAGES, language)
            || words_act(language, invocation)
            || (is_listed(SHELL_LIKE, language) && code.contains('`'))
            || actions.iter().any(|action| !matches!(action, CodeAction::Read(_)))
            || (0..tokens.len()).any(|at| {
                let rest = &tokens[at..tokens.len().min(at + code::MAX_EXPRESSION_LEN)];
                token_acts(language, &tokens[..at], rest, invocation)
            })
            || (uses_sqlite && strings(&tokens).any(is_sql_change))
            || (!uses_sqlite && tokens.windows(2).any(|pair| matches!(pair, [Name("connect" | "listen"), Mark('(')])));
        if acts {
            return None;
        }
        let read = |path: &str| {
            let path = pathscope::expand_tilde(path.as_ref(), home);
            PathAccess::at(Access::Read, self.folder.as_ref(), &path.to_string_lossy())
        };
        let opened = actions.iter().filter_map(|action| match action {
            CodeAction::Read(path) if !path.contains([Sketch::GAP, '{', '$']) => read(path),
            _ => None,
        });
        let named = strings(&tokens).take(MAX_STRINGS).filter_map(|text| named_path(text, read));
        Some(read(".").into_iter().chain(opened).chain(named).collect())
    }
}

/// Whether the command's words ask for more than a look, as `perl -i` does.
fn words_act(language: &str, invocation: &Invocation<'_>) -> bool {
    let edits_in_place = || invocation.meaning().options.iter().any(|given| given.name == "-i");
    // Django's shell is there to reach a database, and a confined program inherits no pipe but its standard streams.
    let needs_more = |word: &str| {
        word.ends_with("manage.py")
            || word.starts_with("/dev/fd/")
            || word
                .strip_prefix("-M")
                .is_some_and(|module| module.split("::").any(|part| is_listed(SHELL_LIKE_ACTING, part)))
    };
    (is_listed(SHELL_LIKE, language) && edits_in_place()) || invocation.words().iter().map(Arg::start).any(needs_more)
}

/// Whether the first token of `rest` is a sign of more than looking.
fn token_acts(language: &str, before: &[Token<'_>], rest: &[Token<'_>], invocation: &Invocation<'_>) -> bool {
    let owner = if let [.., Name(owner), Mark('.')] = before { Some(*owner) } else { None };
    let is_member = before.last() == Some(&Mark('.'));
    let is_in_pattern = matches!(before.last(), Some(Mark('/' | '^' | '\\'))) || matches!(rest, [_, Mark('/'), ..]);
    match *rest {
        [Name(name), ref after @ ..] if language == "sqlite" => {
            let name = name.to_ascii_lowercase();
            is_listed(if is_member { SQLITE_COMMANDS } else { SQL_CHANGES }, &name)
                || (name == "replace" && after.first() != Some(&Mark('(')))
        }
        [Name("environ" | "getenv" | "ENV"), ref after @ ..] => needs_hidden_variable(after, invocation),
        [Name("env"), ref after @ ..] if owner == Some("process") => needs_hidden_variable(after, invocation),
        [Name("env"), Mark('}'), ..]
        | [Name("cwd"), Mark('('), Mark(')'), Mark('.'), Name("parent" | "parents"), ..] => true,
        [Name("fetch"), Mark('('), ..] => !is_member,
        [Name("open" | "fopen" | "openSync" | "ZipFile"), ref after @ ..] => {
            code::opens_to_write(&code::arguments(after))
        }
        [Name("save" | "to_csv" | "touch"), Mark('('), ref after @ ..] => {
            matches!(after, [Text(_), ..]) || rest[0] == Name("touch")
        }
        [Name(name), ..] => {
            let is_acting_member = |owner| {
                ACTING_MEMBERS.split_whitespace().any(|member| member.split_once('.') == Some((owner, name)))
                    || (is_listed(CLIENTS, owner) && is_listed(CLIENT_CALLS, name))
            };
            is_listed(ACTING, name)
                || owner.is_some_and(is_acting_member)
                || (is_listed(SHELL_LIKE, language) && !is_in_pattern && is_listed(SHELL_LIKE_ACTING, name))
        }
        [Text(module), ..] => {
            matches!(before, [.., Name("require" | "import" | "from")] | [.., Name("require" | "import"), Mark('(')])
                && is_listed(ACTING_MODULES, module.trim_start_matches("node:"))
        }
        _ => false,
    }
}

/// Whether what follows a name for the environment may read a variable that confinement takes away.
fn needs_hidden_variable(after: &[Token<'_>], invocation: &Invocation<'_>) -> bool {
    match *after {
        [Mark('.'), Name("setdefault"), ..] | [Mark('['), Text(_), Mark(']'), Mark('='), Text(_), ..] => false,
        [Mark('.'), Name("get" | "fetch"), Mark('('), Text(name), ..]
        | [Mark('[' | '('), Text(name), ..]
        | [Mark('{'), Text(name) | Name(name), ..]
        | [Mark('.'), Name(name), ..] => {
            !variables::is_well_known(name) && invocation.environment().variables().iter().all(|set| set.name != name)
        }
        _ => true,
    }
}

fn is_sql_change(text: &str) -> bool {
    let mut words = text.split_whitespace().map(str::to_ascii_lowercase);
    words.next().is_some_and(|first| is_listed(SQL_CHANGES, &first))
        && words.take(4).any(|word| is_listed("from index into set table trigger view", &word))
}

fn strings<'a>(tokens: &[Token<'a>]) -> impl Iterator<Item = &'a str> {
    tokens.iter().filter_map(|token| if let Text(text) = token { Some(*text) } else { None })
}

/// The path that a string probably stands for: a file that exists, or a place in a folder that does.
fn named_path(text: &str, read: impl Fn(&str) -> Option<PathAccess>) -> Option<PathAccess> {
    let is_above = matches!(text.split('/').next(), Some(".." | "~"));
    if text.len() > MAX_PATH_LEN || text.contains('\n') || !(text.contains(char::is_alphanumeric) || is_above) {
        return None;
    }
    let exists = |touch: &PathAccess| touch.target.resolution().is_some_and(|found| found.kind() != FileKind::Missing);
    let whole = read(text)?;
    if exists(&whole) {
        return Some(whole);
    }
    let pattern_start = text.find(['*', '?', '[', '{', '$', '%', Sketch::GAP]);
    let (folder, _) = text[..pattern_start.unwrap_or(text.len())].rsplit_once('/')?;
    let folder = read(folder).filter(|found| !folder.is_empty() && exists(found))?;
    // A file that is missing now may be made by an earlier step.
    Some(if pattern_start.is_some() { folder } else { whole })
}
