//! Commands, their spellings, and rules.

use authorize::Mode;
use grants::{Rule, RuleAction};

use super::site::Site;
use crate::recipe::Recipe;

/// `PATH` and `TEXT` stand for words, and `-a+b` for `-ab` or `-a -b`.
const COMMANDS: &str = "ls, ls -l+a PATH, cat PATH, cat PATH PATH, head -n 3 PATH, wc -l+c PATH, grep -r+n TEXT PATH, \
    grep -i+v TEXT, rg TEXT PATH, sort -r+u -o PATH PATH, sed -n 1p PATH, sed -i s/a/b/ PATH, find PATH -name TEXT, \
    find PATH -delete, find PATH -exec cat {} +, echo TEXT, echo TEXT > PATH, cat < PATH, tee -a PATH, touch PATH, \
    mkdir -p+v PATH, rm PATH, rm -r+f PATH, rm -f+r+v PATH, cp PATH PATH, cp -R+p PATH PATH, mv PATH PATH, \
    ln -s+f PATH PATH, chmod -R+v 644 PATH, tar -c+z -f PATH PATH, cd PATH, cd src, name=src, export MODE=fast, \
    printenv TEXT, git status -s+b, git log --oneline PATH, git diff PATH, git -C PATH status, git add PATH, \
    git -C PATH add PATH, git commit -a+q -m TEXT, git push origin TEXT, git push -u+f origin main, git reset PATH, \
    git clean -n+d, git -c color.ui=never log, gh pr view 1, gh repo view, gh api repos/a/b, cargo test TEXT, \
    cargo build --manifest-path PATH, npm run lint, npm install TEXT, npx tsc PATH, pnpm exec vitest, \
    mise exec -- cargo test, uv run pytest -x+q PATH, python3 PATH, python3 -m pytest PATH, python3 -c pass, \
    node PATH, bash PATH, bash -c ls, ./check.sh PATH, make, make install, curl -s+S https://example.com/a, \
    curl -o PATH https://example.org, tool PATH TEXT, hallpass allow TEXT";
const PATHS: &str = "notes.txt src src/main.rs docs . new.txt new/file code/lib.rs src/*.rs src/* * {src,docs} \
    .env .env.example .e* plain keys keys/id_ed25519 ~/.ssh outside outside/file.txt ../other/file.txt ~/other ~ .. \
    $HOME/.bashrc src/../notes.txt .git/config circle /dev/null $name \"$name\" $(pwd) ../other/new";
const TEXTS: &str = "word main a.b 1 src -x $name $(pwd) $((1+2)) *.rs";
const WRAPPERS: &str = "timeout 5, nice, env, command, LC_ALL=C, MODE=fast, env MODE=fast, sudo, xargs, time";
/// `LIST` stands for further commands.
const COMPOUNDS: &str = "( LIST ), { LIST ; }, if LIST ; then LIST ; fi, while LIST ; do LIST ; done, \
    for name in PATH PATH ; do LIST ; done, echo $( LIST ), { LIST ; } > PATH";
/// These mean something else when quoted. `name` follows `for`.
const KEYWORDS: [&str; 11] = ["name", "export", "if", "then", "fi", "while", "for", "in", "do", "done", "time"];

/// A grant matches whole words, so none of these spells an option that could be clustered.
const ALLOWANCES: &[&str] = &[
    r#""cargo test :*""#,
    r#""preset:build""#,
    r#""preset:git""#,
    r#""preset:remote-read""#,
    r#""preset:pull-requests""#,
    r#""preset:scratch""#,
    r#""preset:references""#,
    r#""git add :*""#,
    r#""git commit :*""#,
    r#""git push :*""#,
    r#""rm :*""#,
    r#""cp :*""#,
    r#""tool :*""#,
    r#""npm run lint""#,
    r#""npx tsc :*""#,
    r#""python3 :*""#,
    r#""MODE=fast make""#,
    r#""./check.sh :*""#,
    r#""write""#,
    r#"{"subject": "read*", "path_scope": "~/other"}"#,
    r#"{"subject": "web_fetch", "host_scope": "example.com"}"#,
];
const RESTRICTIONS: &[&str] = &[
    r#""rm -rf :*""#,
    r#""git push --force :*""#,
    r#""git :*""#,
    r#""npm :*""#,
    r#""cat notes.txt""#,
    r#""ls -la :*""#,
    r#""grep -r :*""#,
    r#""tool src :*""#,
    r#""make""#,
    r#""web_fetch""#,
    r#"{"subject": "write", "path_scope": "docs"}"#,
    r#"{"subject": "read*", "path_scope": "src"}"#,
];

/// Chain and literal rules, each with a command that it is about. Chance alone would seldom bring the two together.
const SEQUENCES: &[(&str, &str)] = &[
    (r#""cat :* | head :*""#, "cat PATH | head -n 3"),
    (r#""mkdir :* && touch :*""#, "mkdir -p+v PATH && touch PATH"),
    (r#""ls :* || touch :*""#, "ls PATH || touch PATH"),
    (r#""sh -c 'ls :*; make'""#, "ls -l+a ; make"),
    (r#""make > new.txt""#, "make > new.txt"),
    (r#""ls src | wc -l""#, "ls src | wc -l"),
    (r#""echo $(pwd)""#, "echo $(pwd)"),
    (r#""( ls ; make )""#, "( ls ; make )"),
];

/// Words and operators, which can be spelt in many ways.
#[derive(Default)]
pub(super) struct Script(Vec<&'static str>);

impl Script {
    pub(super) fn new(recipe: &mut Recipe<'_>) -> Self {
        let mut script = Self::default();
        script.add_list(recipe, 2);
        script
    }

    /// A command, and a chain or literal restriction that is about it.
    pub(super) fn with_its_restriction(site: &Site, recipe: &mut Recipe<'_>) -> (Self, Rule) {
        let (subject, template) = recipe.pick(SEQUENCES);
        let mut script = Self::default();
        script.add_template(template, recipe, 0);
        (script, site.rule(recipe.pick(&[RuleAction::Deny, RuleAction::Ask]), subject))
    }

    pub(super) fn plainly(&self) -> String {
        self.spelt(&mut Recipe(&[]))
    }

    /// One of the spellings that mean the same to a shell.
    pub(super) fn spelt(&self, recipe: &mut Recipe<'_>) -> String {
        let mut text = String::new();
        for &token in &self.0 {
            let words: Vec<String> = match token {
                ";" => vec![recipe.pick(&[";", "\n", ";\n\n", "# it's `rm` $(x\n"]).to_owned()],
                "&&" | "||" | "|" => vec![token.to_owned() + recipe.pick(&["", "\n", " # \"\n"])],
                _ if token.starts_with('-') && recipe.below(2) == 1 => {
                    token.replace('+', " -").split(' ').map(|option| quoted(option, recipe)).collect()
                }
                _ if token.starts_with('-') => vec![quoted(&token.replace('+', ""), recipe)],
                _ => vec![quoted(token, recipe)],
            };
            for word in words {
                text += &word;
                text += recipe.pick(&[" ", "  ", "\t", " \\\n"]);
            }
        }
        text + recipe.pick(&["", "\n", "# ; rm x"])
    }

    fn add_list(&mut self, recipe: &mut Recipe<'_>, depth: usize) {
        self.add_command(recipe, depth);
        for _ in 0..recipe.pick(&[0, 0, 0, 1, 1, 2]) {
            self.0.push(recipe.pick(&[";", "&&", "&&", "||", "|", "&"]));
            self.add_command(recipe, depth);
        }
    }

    fn add_command(&mut self, recipe: &mut Recipe<'_>, depth: usize) {
        let template = match recipe.below(8) {
            7 if depth > 0 => one_of(COMPOUNDS, ", ", recipe),
            6 => {
                self.0.extend(one_of(WRAPPERS, ", ", recipe).split(' '));
                one_of(COMMANDS, ", ", recipe)
            }
            _ => one_of(COMMANDS, ", ", recipe),
        };
        self.add_template(template, recipe, depth);
    }

    fn add_template(&mut self, template: &'static str, recipe: &mut Recipe<'_>, depth: usize) {
        for token in template.split(' ') {
            match token {
                "LIST" => self.add_list(recipe, depth - 1),
                "PATH" => self.0.push(one_of(PATHS, " ", recipe)),
                "TEXT" => self.0.push(one_of(TEXTS, " ", recipe)),
                _ => self.0.push(token),
            }
        }
    }
}

pub(super) fn mode(recipe: &mut Recipe<'_>) -> Mode {
    recipe.pick(&[Mode::Build, Mode::Build, Mode::AutoEdits, Mode::Plan])
}

pub(super) fn rules(site: &Site, recipe: &mut Recipe<'_>) -> Vec<Rule> {
    let count = recipe.below(10);
    let rule = |_| match recipe.below(4) {
        3 => restriction(site, recipe),
        _ => site.rule(RuleAction::Allow, recipe.pick(ALLOWANCES)),
    };
    (0..count).map(rule).collect()
}

pub(super) fn restriction(site: &Site, recipe: &mut Recipe<'_>) -> Rule {
    let subject = if recipe.below(4) == 3 { recipe.pick(SEQUENCES).0 } else { recipe.pick(RESTRICTIONS) };
    site.rule(recipe.pick(&[RuleAction::Deny, RuleAction::Ask]), subject)
}

fn one_of(list: &'static str, separator: &str, recipe: &mut Recipe<'_>) -> &'static str {
    recipe.pick(&list.split(separator).collect::<Vec<_>>())
}

/// `word` in some quoting, unless that would change what it means.
fn quoted(word: &str, recipe: &mut Recipe<'_>) -> String {
    let is_text = word.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"./_-:".contains(&byte));
    if !is_text || KEYWORDS.contains(&word) {
        return word.to_owned();
    }
    let (start, end) = word.split_at(recipe.below(word.len()));
    match recipe.below(8) {
        0 | 1 => word.to_owned(),
        2 => format!("'{word}'"),
        3 => format!("\"{word}\""),
        4 => format!("{start}\\{end}"),
        5 => format!("'{start}'\"{end}\"''"),
        6 => format!("{start}$'{end}'"),
        _ => format!("{start}\\\n{end}"),
    }
}
