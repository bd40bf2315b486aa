//! What inline code plainly does: the files that it reads, writes or deletes, and the secrets that it prints.

use std::collections::HashMap;

use programs::spelling::is_listed;

use super::is_secret_variable;
use super::tokens::Token::{self, Mark, Name, Text};
use crate::{Secret, Sketch};

/// Functions that read the file which their first argument names.
const READERS: &str = "binread copy copy2 copyFileSync copyfile createReadStream file file_get_contents foreach open \
    read read_file readFile readFileSync readfile readlines readTextFile readTextFileSync slurp";
/// Methods that read the path which they are called on.
const PATH_READERS: &str = "open read_bytes read_text";
const WRITERS: &str =
    "appendFile appendFileSync createWriteStream file_put_contents writeFile writeFileSync writeTextFile";
const PATH_WRITERS: &str = "write_bytes write_text";
const FILE_DELETERS: &str = "rmSync unlink unlinkSync";
const TREE_DELETERS: &str = "remove_dir remove_entry remove_tree removeSync rimraf rimrafSync rm_r rm_rf rmtree";
/// These delete a tree only if they are told `recursive`.
const DELETERS: &str = "remove rm rmdir rmdirSync rmSync";
const SPAWNERS: &str = "call check_output exec execSync getoutput popen Popen run spawnSync system";
const PRINTERS: &str = "dir log p pp pprint print print_r printf puts say table var_dump";

/// No more tokens than this are looked at for one call, so that the work stays linear.
pub(super) const MAX_EXPRESSION_LEN: usize = 64;
const MAX_PATH_LEN: usize = 1024;
const MAX_ACTIONS: usize = 256;

pub(super) enum CodeAction {
    Read(String),
    Write(String),
    Delete(String),
    Print(Secret),
}

/// The paths that the code has put into variables so far.
type Paths<'a> = HashMap<&'a str, String>;

pub(super) fn actions(code: &str) -> Vec<CodeAction> {
    let tokens = super::tokens::tokens(code);
    let (mut found, mut paths) = (Vec::new(), Paths::new());
    for (at, token) in tokens.iter().enumerate() {
        let Name(name) = *token else { continue };
        let before = &tokens[at.saturating_sub(MAX_EXPRESSION_LEN)..at];
        let after = &tokens[at + 1..tokens.len().min(at + MAX_EXPRESSION_LEN)];
        let args = arguments(after);
        let first = || path_of(args.first()?, &paths);
        let is_known = |path: &String| !path.contains(Sketch::GAP);
        if let [Mark('='), value @ ..] = after {
            let path = path_of(up_to(value, &[';', ',']), &paths).unwrap_or_else(|| Sketch::GAP.to_string());
            paths.insert(name, path);
        } else if deletes(name, before, after) {
            found.extend(first().filter(is_known).map(CodeAction::Delete));
        } else if is_listed(WRITERS, name) {
            found.extend(first().filter(is_known).map(CodeAction::Write));
        } else if is_listed(PATH_WRITERS, name) || (name == "open" && opens_to_write(&args)) {
            found.extend(
                named_paths(name, before, &args, &paths).into_iter().take(1).filter(is_known).map(CodeAction::Write),
            );
        } else if name == "dotenv_values" && after.first() == Some(&Mark('(')) && is_printed(before) {
            found.push(CodeAction::Read(first().unwrap_or_else(|| ".env".to_owned())));
        } else if is_listed(SPAWNERS, name) {
            found.extend(args.first().into_iter().flat_map(|command| spawned(command)));
        } else if (is_listed(READERS, name) || is_listed(PATH_READERS, name)) && !opens_to_write(&args) {
            found.extend(named_paths(name, before, &args, &paths).into_iter().map(CodeAction::Read));
        } else {
            found.extend(printed_variables(name, before, after).map(CodeAction::Print));
        }
        if found.len() >= MAX_ACTIONS {
            break;
        }
    }
    found
}

/// Whether `code` prints something, and more than the names in what it has read.
pub(super) fn prints_values(code: &str) -> bool {
    let tokens = super::tokens::tokens(code);
    let has = |list| tokens.iter().any(|token| matches!(token, Name(name) if is_listed(list, name)));
    has(PRINTERS) && !has("keys len length list sorted")
}

fn deletes(name: &str, before: &[Token<'_>], after: &[Token<'_>]) -> bool {
    is_listed(TREE_DELETERS, name)
        || is_listed(FILE_DELETERS, name)
        || (is_listed(DELETERS, name)
            && (after.contains(&Name("recursive")) || before.ends_with(&[Name("os"), Mark('.')])))
}

pub(super) fn opens_to_write(args: &[&[Token<'_>]]) -> bool {
    let is_write = |token: &Token<'_>| matches!(token, Text(mode) if mode.starts_with('>') || is_listed("a a+ ab at r+ r+b rb+ w w+ w+b w:gz wb wb+ wt x xb", mode));
    args.iter().any(|arg| arg.iter().any(is_write))
}

/// The paths that the call of `name` may act on, the likeliest first.
fn named_paths(name: &str, before: &[Token<'_>], args: &[&[Token<'_>]], paths: &Paths<'_>) -> Vec<String> {
    let is_method = is_listed(PATH_READERS, name) || is_listed(PATH_WRITERS, name);
    let receiver = before.strip_suffix(&[Mark('.')]).filter(|_| is_method).map(receiver);
    let count = match name {
        // Perl's `open` takes a handle and a mode before the path.
        "open" => 3,
        _ => usize::from(!is_listed(PATH_WRITERS, name)),
    };
    receiver.into_iter().chain(args.iter().take(count).copied()).filter_map(|tokens| path_of(tokens, paths)).collect()
}

fn is_output_call(token: &Token<'_>) -> bool {
    matches!(token, Name(name) if is_listed(PRINTERS, name))
}

/// Whether the value that comes after these tokens is printed as it is.
fn is_printed(before: &[Token<'_>]) -> bool {
    let is_wrapper = |token: &&Token<'_>| {
        matches!(
            token,
            Mark('(' | '.' | '%' | '\\') | Name("dict" | "str" | "json" | "dumps" | "JSON" | "stringify" | "Dumper")
        )
    };
    // A label may come first, as in `print("key:", value)`.
    let before = if let [rest @ .., Text(_), Mark(',' | '+')] = before { rest } else { before };
    before.iter().rev().find(|token| !is_wrapper(token)).is_some_and(is_output_call)
}

/// What a command does that the code starts, as in `os.system("cat .env")`.
fn spawned(command: &[Token<'_>]) -> Vec<CodeAction> {
    let texts = command.iter().filter_map(|token| if let Text(text) = token { Some(*text) } else { None });
    let words = texts.flat_map(str::split_whitespace).take_while(|word| !word.starts_with(['|', '&', ';', '>']));
    let words: Vec<_> = words.collect();
    let paths = words.iter().skip(1).filter(|word| !word.starts_with('-')).map(|word| word.replace("$HOME", "~"));
    match words.as_slice() {
        ["cat" | "head" | "tail" | "base64", ..] => paths.map(CodeAction::Read).collect(),
        ["rm", "-r" | "-rf" | "-fr", ..] => paths.map(CodeAction::Delete).collect(),
        _ => Vec::new(),
    }
}

/// What is shown if `name` is the environment, in a statement that prints it.
fn printed_variables(name: &str, before: &[Token<'_>], after: &[Token<'_>]) -> Option<Secret> {
    let before = match (name, before) {
        ("environ" | "getenv", [rest @ .., Name("os"), Mark('.')])
        | ("env", [rest @ .., Name("process" | "Bun"), Mark('.')]) => rest,
        ("ENV" | "environ" | "getenv", _) => before,
        _ => return None,
    };
    let is_printed = is_printed(before);
    // A loop that tests the names picks some variables, and we cannot tell which.
    let is_loop_printed = || {
        let statement = before.rsplit(|token| *token == Mark(';')).next().unwrap_or_default();
        let mut around = statement.iter().chain(after.iter().take(20));
        around.clone().any(is_output_call)
            && !around.any(|token| matches!(token, Name("if" | "filter" | "select" | "grep")))
    };
    let variable = |name: &str| (is_printed && is_secret_variable(name)).then(|| Secret::Variable(name.to_owned()));
    match after {
        [Mark('.'), Name("items" | "values" | "each"), ..] => is_loop_printed().then_some(Secret::Environment),
        [Mark('.'), Name("copy" | "inspect" | "to_a" | "to_h"), ..] | [] | [Mark(')' | ';' | ','), ..]
            if is_printed =>
        {
            Some(Secret::Environment)
        }
        [Mark('[' | '{' | '('), Text(name) | Name(name), _, rest @ ..]
        | [Mark('.'), Name("get"), Mark('('), Text(name), _, rest @ ..]
        | [Mark('.'), Name(name), rest @ ..]
            if matches!(rest, [] | [Mark(')' | ';'), ..]) =>
        {
            variable(name)
        }
        _ if matches!(before, [.., Name("entries"), Mark('(')] | [.., Name("keys"), Mark('%')]) => {
            is_loop_printed().then_some(Secret::Environment)
        }
        _ => None,
    }
}

/// The path that an expression builds from strings, home and variables. Each other value in it is a gap.
fn path_of(tokens: &[Token<'_>], paths: &Paths<'_>) -> Option<String> {
    let mut parts = Vec::new();
    for (at, token) in tokens.iter().enumerate() {
        let is_value = !matches!(tokens.get(at + 1), Some(Mark('(' | '[' | '{' | '.')));
        parts.push(match *token {
            Name("home" | "homedir" | "HOME") | Text("HOME") => "~",
            Text("os" | "path" | "node:os" | "node:path") if at > 1 && tokens[at - 2] == Name("require") => continue,
            Text(text) => text.trim_start_matches(['<', ' ']),
            Name("mkdtemp" | "mkdtempSync" | "gettempdir" | "tmpdir") => return None,
            Name(name) if is_value => paths.get(name).map_or("…", String::as_str),
            Name(name) if paths.contains_key(name) && tokens.get(at + 1) == Some(&Mark('.')) => &paths[name],
            Name(_) | Mark(_) => continue,
        });
    }
    let mut path = parts.join("/");
    for home in ["$ENV{HOME}", "${process.env.HOME}", "${os.homedir()}", "#{Dir.home}", "{Path.home()}", "{home}"] {
        path = path.replace(home, "~");
    }
    (!path.is_empty() && path.len() <= MAX_PATH_LEN && !path.contains('\n')).then_some(path)
}

/// The arguments of the call whose name stands before `after`. Perl and Ruby need no brackets around them.
pub(super) fn arguments<'t, 'a>(after: &'t [Token<'a>]) -> Vec<&'t [Token<'a>]> {
    let mut rest = match after {
        [Mark('('), inside @ ..] => up_to(inside, &[]),
        [Text(_) | Name(_), ..] => up_to(after, &[';']),
        _ => &[],
    };
    let mut args = Vec::new();
    while !rest.is_empty() {
        let arg = up_to(rest, &[',']);
        args.push(arg);
        rest = rest.get(arg.len() + 1..).unwrap_or_default();
    }
    args
}

/// The tokens before the first of `ends` outside brackets, or before a closing bracket that none of them opened.
fn up_to<'t, 'a>(tokens: &'t [Token<'a>], ends: &[char]) -> &'t [Token<'a>] {
    let mut depth = 0;
    let end = tokens.iter().position(|token| {
        depth += nesting(*token);
        depth < 0 || (depth == 0 && matches!(token, Mark(mark) if ends.contains(mark)))
    });
    &tokens[..end.unwrap_or(tokens.len())]
}

/// The expression at the end of `tokens`, on which a method is called.
fn receiver<'t, 'a>(tokens: &'t [Token<'a>]) -> &'t [Token<'a>] {
    let mut depth = 0;
    let start = (0..tokens.len()).rfind(|&at| {
        depth -= nesting(tokens[at]);
        let is_keyword = matches!(tokens[at], Name("in" | "with" | "return"));
        depth < 0 || (depth == 0 && (is_keyword || matches!(tokens[at], Mark(mark) if !".(".contains(mark))))
    });
    &tokens[start.map_or(0, |at| at + 1)..]
}

fn nesting(token: Token<'_>) -> i32 {
    match token {
        Mark('(' | '[' | '{') => 1,
        Mark(')' | ']' | '}') => -1,
        _ => 0,
    }
}
