//! `hallpass check --batch`: one line of JSON in, one out.

use std::io::{self, BufRead, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use authorize::{Action, Engine, FileOperation, Judgement, Mode, Request, Run, ToolCall};
use grants::{CheckedRestriction, Item, Layer, Rule, RuleAction, RuleSet};
use serde::Deserialize;
use subjects::{Capability, FileTool, Tool, WebHost};

use super::json::Answer;

/// The longest line that we accept. It fits the longest command with every byte escaped, plus its rules.
const MAX_LINE_LEN: u64 = 32 << 20;

/// One request. Unknown keys are refused, because ignoring a misspelt `deny` would drop a restriction.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Line {
    id: Option<serde_json::Value>,
    command: Option<String>,
    tool: Option<String>,
    path: Option<String>,
    /// Where `move` puts `path`.
    to: Option<String>,
    url: Option<String>,
    cwd: Option<PathBuf>,
    mode: Option<Mode>,
    /// Whether the caller will run the answer's `command` in place of its own.
    confine: Option<bool>,
    allow: Option<Vec<Item>>,
    ask: Option<Vec<CheckedRestriction>>,
    deny: Option<Vec<CheckedRestriction>>,
}

pub(super) fn serve(mut engine: Engine, cwd: &Path, mode: Mode) -> io::Result<()> {
    let (mut input, mut output) = (io::stdin().lock(), BufWriter::new(io::stdout().lock()));
    let mut line = Vec::new();
    while input.by_ref().take(MAX_LINE_LEN + 1).read_until(b'\n', &mut line)? > 0 {
        if line.len() as u64 > MAX_LINE_LEN && !line.ends_with(b"\n") {
            input.skip_until(b'\n')?;
        }
        let mut request = read(&line);
        let id = request.as_mut().ok().and_then(|request| request.id.take());
        let judged = request.and_then(|request| request.judge(&mut engine, cwd, mode));
        let answer = match &judged {
            Ok((judgement, suggested)) => Answer::new(&engine, judgement, suggested),
            Err(error) => Answer::refusal(format!("bad request: {error:#}")),
        };
        serde_json::to_writer(&mut output, &answer.with_id(id))?;
        output.write_all(b"\n")?;
        output.flush()?;
        line.clear();
    }
    Ok(())
}

fn read(line: &[u8]) -> anyhow::Result<Line> {
    ensure!(line.len() as u64 <= MAX_LINE_LEN, "the line is longer than the limit of {} MiB", MAX_LINE_LEN >> 20);
    let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line);
    ensure!(line.trim_ascii_start().starts_with(b"{"), "each line must be one JSON object, in UTF-8");
    Ok(serde_json::from_slice(line)?)
}

impl Line {
    /// The judgement, and the grants to suggest.
    fn judge(mut self, engine: &mut Engine, cwd: &Path, mode: Mode) -> anyhow::Result<(Judgement, Vec<Rule>)> {
        engine.start_in(self.cwd.as_ref().map_or(cwd.to_owned(), |own| cwd.join(own)))?;
        engine.settings_mut().refresh();
        let rules = self.rules(engine)?;
        let run = Run { mode: self.mode.unwrap_or(mode), confine: self.confine == Some(true), ..Run::default() };
        let request = Request::from(self.action()?);
        let judgement = engine.judge_with(&request, &run, &rules);
        let suggested = engine.suggest(&request, &judgement);
        Ok((judgement, suggested))
    }

    fn rules(&mut self, engine: &Engine) -> anyhow::Result<RuleSet> {
        let anchors = engine.settings().anchors();
        let mut items: Vec<_> = self.allow.take().into_iter().flatten().map(|item| (RuleAction::Allow, item)).collect();
        for (effect, list) in [(RuleAction::Ask, self.ask.take()), (RuleAction::Deny, self.deny.take())] {
            for CheckedRestriction(item) in list.into_iter().flatten() {
                items.extend(item.other_readings(&anchors).into_iter().chain([item]).map(|item| (effect, item)));
            }
        }
        Ok(items
            .into_iter()
            .map(|(effect, item)| item.into_rule(effect, &anchors, Layer::Request.into()))
            .collect::<Result<_, _>>()?)
    }

    fn action(self) -> anyhow::Result<Action> {
        let name = match (self.command, self.tool) {
            (Some(command), None) if self.path.is_none() && self.url.is_none() => return Ok(Action::Shell(command)),
            (None, Some(name)) => name,
            _ => bail!("a request has either `command`, or `tool` with its `path` or `url`"),
        };
        let file = |tool| {
            let path = self.path.clone().with_context(|| format!("the tool `{name}` needs a `path`"))?;
            anyhow::Ok(Action::File(match tool {
                FileTool::Read => FileOperation::Read(path),
                FileTool::ReadImage => FileOperation::ReadImage(path),
                FileTool::List => FileOperation::List(path),
                FileTool::Glob => FileOperation::Glob(path),
                FileTool::Tree => FileOperation::Tree(path),
                FileTool::FileCount => FileOperation::FileCount(path),
                FileTool::Search => FileOperation::Search { path, glob: None },
                FileTool::Create => FileOperation::Create(path),
                FileTool::Edit => FileOperation::Edit(path),
                FileTool::Mkdir => FileOperation::CreateFolder(path),
                FileTool::Delete => FileOperation::Delete(path),
                FileTool::Move => {
                    FileOperation::Move { from: path, to: self.to.clone().context("the tool `move` needs a `to`")? }
                }
            }))
        };
        match name.parse()? {
            Tool::File(tool) => file(tool),
            Tool::Capability(Capability::Write) => file(FileTool::Create),
            Tool::WebFetch => Ok(Action::WebFetch(self.url.context("the tool `web_fetch` needs a `url`")?)),
            Tool::WebSearch => Ok(Action::WebSearch(self.url.as_deref().and_then(WebHost::from_url))),
            Tool::Named(name) if self.path.is_none() && self.url.is_none() => {
                Ok(Action::Tool(Box::new(ToolCall { name, ..ToolCall::default() })))
            }
            _ => bail!(
                "`{name}` is not one of the tools read, list, search, create, edit, mkdir, delete, move, web_fetch and web_search"
            ),
        }
    }
}
