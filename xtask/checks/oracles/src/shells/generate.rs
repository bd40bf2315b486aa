//! Scripts from a seed.

use fastrand::Rng;

use super::grammar::{Only, Production, STRAY_TOKENS, rule};

/// How often one script may name the folder above. Mutations can double that.
pub(super) const MAX_CLIMBS: usize = 2;
/// After this many rules, or at this depth, each rule takes its simplest production.
const MAX_RULES: usize = 70;
const MAX_DEPTH: usize = 14;

/// A script, and how the stubs in it end.
#[derive(Clone, Debug)]
pub struct Script {
    /// Its text.
    pub text: String,
    /// The bits that the stubs take their exit statuses from.
    pub statuses: u16,
    /// Whether it may write files.
    pub writes: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Style {
    Plain,
    Writing,
    Mutated,
}

struct Generator {
    rng: Rng,
    style: Style,
    rules: usize,
    climbs: usize,
    loops: usize,
}

impl Script {
    /// The script that `seed` stands for.
    pub fn generate(seed: u64) -> Self {
        let mut seeds = Rng::with_seed(seed);
        loop {
            let script = Self::draw(seeds.fork());
            if !lays_slash_bare(&script.text) {
                return script;
            }
        }
    }

    fn draw(mut rng: Rng) -> Self {
        let style = [Style::Plain, Style::Plain, Style::Writing, Style::Mutated, Style::Mutated][rng.usize(..5)];
        let mut generator = Generator { rng, style, rules: 0, climbs: 0, loops: 0 };
        let mut tokens = Vec::new();
        generator.expand("script", 0, &mut tokens);
        if style == Style::Mutated {
            (0..generator.rng.usize(1..=2)).for_each(|_| generator.mutate(&mut tokens));
        }
        Self { text: tokens.concat(), statuses: generator.rng.u16(..), writes: style == Style::Writing }
    }
}

impl Generator {
    fn expand(&mut self, name: &str, depth: usize, out: &mut Vec<String>) {
        if name == "quoted" {
            let mut inner = Vec::new();
            self.expand("script", depth, &mut inner);
            return out.push(shellwords::join([inner.concat().as_str()]));
        }
        let template = self.choose(rule(name), depth);
        // The condition of a loop repeats as its body does.
        let repeats = usize::from(template.contains("«body»"));
        self.loops += repeats;
        for (index, piece) in template.split(['«', '»']).enumerate() {
            if index % 2 == 1 {
                self.expand(piece, depth + 1, out);
            } else {
                out.extend(tokens(piece));
            }
        }
        self.loops -= repeats;
    }

    fn choose(&mut self, productions: &'static [Production], depth: usize) -> &'static str {
        self.rules += 1;
        let is_spent = self.rules > MAX_RULES || depth > MAX_DEPTH;
        let open = productions.iter().take(if is_spent { 1 } else { usize::MAX });
        let allowed: Vec<_> = open.filter(|(_, only, _)| self.allows(*only)).collect();
        let mut ticket = self.rng.u32(..allowed.iter().map(|(weight, ..)| weight).sum::<u32>());
        let drawn = allowed.iter().find(|(weight, ..)| ticket.checked_sub(*weight).map(|rest| ticket = rest).is_none());
        let (_, only, templates) = drawn.expect("the ticket is less than the sum of the weights");
        self.climbs += usize::from(*only == Only::Climbing);
        templates[self.rng.usize(..templates.len())]
    }

    fn allows(&self, only: Only) -> bool {
        match only {
            Only::Always => true,
            Only::Writing => self.style == Style::Writing,
            Only::Reading => self.style != Style::Writing,
            Only::Intact => self.style != Style::Mutated,
            Only::Climbing => self.climbs < MAX_CLIMBS && self.loops == 0,
        }
    }

    fn mutate(&mut self, tokens: &mut Vec<String>) {
        let (at, other) = (self.rng.usize(..tokens.len()), self.rng.usize(..tokens.len()));
        let stray = STRAY_TOKENS[self.rng.usize(..STRAY_TOKENS.len())].to_owned();
        match self.rng.u8(..8) {
            0 => tokens[at].clear(),
            1 => tokens.swap(at, other),
            2 => tokens.insert(at, tokens[other].clone()),
            3 => tokens[at] = stray,
            4 => tokens[at] = self.with_continuation(&tokens[at]),
            _ => tokens.insert(at, stray),
        }
    }

    /// Breaks the line inside a token, unless that could lay a `/` bare.
    fn with_continuation(&mut self, token: &str) -> String {
        let places = token.char_indices().map(|(at, _)| at).filter(|_| !token.contains('/') && !token.contains("HOME"));
        let places: Vec<_> = places.collect();
        self.rng.choice(places).map_or(token.to_owned(), |at| [&token[..at], "\\\n", &token[at..]].concat())
    }
}

/// Whether a `/` follows an expansion that may be empty, as when `$a` and `d/` join into `$ad/`.
fn lays_slash_bare(text: &str) -> bool {
    let text = text.replace("\\\n", "").replace("./$d/", "");
    text.split('$').skip(1).any(|after| {
        let rest = after.trim_start_matches(|letter: char| letter.is_alphanumeric() || "_~^=+*?#@!-:".contains(letter));
        rest.starts_with('/') && !after.starts_with("HOME/") && !after.starts_with("PWD/")
    })
}

/// The tokens of a template's text, each space among them.
fn tokens(text: &str) -> impl Iterator<Item = String> {
    let pieces = text.split(' ').flat_map(|token| [" ", token]).skip(1);
    pieces.filter(|token| !token.is_empty()).map(|token| token.replace('·', " "))
}
