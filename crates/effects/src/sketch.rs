//! What is known of a word that is not known in full.

/// The literal pieces of a word, and what fills each gap between them.
///
/// It is the likeliest reading and not the only one: `${DIR:-out}` is drawn as `out`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Sketch {
    pieces: Vec<SketchPiece>,
    pub(crate) has_wildcard: bool,
    /// Whether something else may stand in place of a piece, as the `x` of `${file:-x}` may.
    pub(crate) has_other_readings: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum SketchPiece {
    Text(String),
    Gap(Gap),
}

/// What fills a gap in a [`Sketch`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Gap {
    /// An inherited variable with this name, which may be empty.
    Inherited(String),
    /// The new file or folder that a plain `mktemp` made.
    Temporary,
    Secret(Secret),
    /// What came from another machine.
    Download,
    Unknown,
}

/// A password or a token, or something that holds some.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Secret {
    /// All the variables of the environment.
    Environment,
    /// The variable with this name.
    Variable(String),
    /// A credential that a program keeps. The text says where, for use in a message.
    Credential(String),
    /// The settings file of an agent, in which its servers' tokens are kept. The text is its path.
    Settings(String),
    /// A long listing with secrets among its values. The text says which, for use in a message.
    Listing(&'static str),
}

/// A sketch stops growing here, so that `a=$a$a` cannot double it again and again.
const MAX_PIECES: usize = 64;
const MAX_TEXT_LEN: usize = 1 << 14;

impl Sketch {
    /// What [`Self::text`] puts in a gap.
    pub const GAP: char = '…';

    /// The word, with [`Self::GAP`] in each gap.
    pub fn text(&self) -> String {
        self.filled(|_| Some("…")).unwrap_or_default()
    }

    /// The word if its variables are empty, and the first one's name. `None` if it has a gap of another kind, or none.
    pub fn when_empty(&self) -> Option<(String, &str)> {
        let Gap::Inherited(name) = self.gaps().next()? else { return None };
        Some((self.filled(|gap| matches!(gap, Gap::Inherited(_)).then_some(""))?, name))
    }

    /// Whether the shell reads it as a glob.
    pub fn is_glob(&self) -> bool {
        self.has_wildcard
    }

    /// Whether the word is certain to be the very file or folder that a plain `mktemp` made, or else empty.
    ///
    /// A path inside such a folder does not count: if `mktemp` fails it prints nothing, and `"$folder/x"` is `/x`.
    pub fn is_fresh_temporary(&self) -> bool {
        !self.has_other_readings && self.pieces == [SketchPiece::Gap(Gap::Temporary)]
    }

    /// Whether it starts with what a plain `mktemp` made, whatever follows.
    pub fn starts_in_temporary(&self) -> bool {
        self.pieces.first() == Some(&SketchPiece::Gap(Gap::Temporary))
    }

    pub(crate) fn of_gap(gap: Gap) -> Self {
        Self { pieces: vec![SketchPiece::Gap(gap)], ..Self::default() }
    }

    /// `text` with a gap in place of each `marker`.
    pub(crate) fn around(text: &str, marker: &str) -> Self {
        let mut sketch = Self::default();
        for (index, piece) in text.split(marker).enumerate() {
            if index > 0 {
                sketch.push_gap(Gap::Unknown);
            }
            sketch.push_text(piece);
        }
        sketch
    }

    pub(crate) fn is_blank(&self) -> bool {
        self.pieces.iter().all(|piece| *piece == SketchPiece::Gap(Gap::Unknown))
    }

    pub(crate) fn secrets(&self) -> impl Iterator<Item = &Secret> {
        self.gaps().filter_map(|gap| if let Gap::Secret(secret) = gap { Some(secret) } else { None })
    }

    pub(crate) fn holds_download(&self) -> bool {
        self.gaps().any(|gap| *gap == Gap::Download)
    }

    pub(crate) fn push_text(&mut self, text: &str) {
        let is_full = self.pieces.len() >= MAX_PIECES;
        match self.pieces.last_mut() {
            _ if text.is_empty() => {}
            Some(SketchPiece::Text(last)) if last.len() + text.len() <= MAX_TEXT_LEN => last.push_str(text),
            Some(SketchPiece::Text(_)) => self.push_gap(Gap::Unknown),
            _ if is_full || text.len() > MAX_TEXT_LEN => self.push_gap(Gap::Unknown),
            _ => self.pieces.push(SketchPiece::Text(text.to_owned())),
        }
    }

    pub(crate) fn push_gap(&mut self, gap: Gap) {
        if self.pieces.len() <= MAX_PIECES {
            self.pieces.push(SketchPiece::Gap(gap));
        }
    }

    pub(crate) fn append(&mut self, other: &Self) {
        self.has_wildcard |= other.has_wildcard;
        self.has_other_readings |= other.has_other_readings;
        for piece in &other.pieces {
            match piece {
                SketchPiece::Text(text) => self.push_text(text),
                SketchPiece::Gap(gap) => self.push_gap(gap.clone()),
            }
        }
    }

    /// The value in a word such as `--file=$name` or `of=$name`, and else the whole word.
    pub(crate) fn value(&self) -> Self {
        let mut value = self.clone();
        if let Some(SketchPiece::Text(start)) = value.pieces.first_mut()
            && let Some(at) = start.find('=').filter(|&at| !start[..at].contains('/'))
        {
            start.drain(..=at);
        }
        value
    }

    fn gaps(&self) -> impl Iterator<Item = &Gap> {
        self.pieces.iter().filter_map(|piece| if let SketchPiece::Gap(gap) = piece { Some(gap) } else { None })
    }

    fn filled(&self, fill: impl Fn(&Gap) -> Option<&'static str>) -> Option<String> {
        let texts = self.pieces.iter().map(|piece| match piece {
            SketchPiece::Text(text) => Some(text.as_str()),
            SketchPiece::Gap(gap) => fill(gap),
        });
        texts.collect()
    }
}
