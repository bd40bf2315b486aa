//! Deserialisers that forgive empty rows and letter case, and report an error on the line of the faulty value.

use std::fmt;

use pathscope::PathPattern;
use serde::de::{self, DeserializeOwned, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use crate::item::Permission;
use crate::{CheckedRestriction, Item, TypingError};

/// Each pattern with a wildcard is compiled as it is read.
const MAX_PATTERNS: usize = 10_000;

/// Reads text with `parse`. It runs while the text is being visited, so that its error gets the text's own line.
pub(crate) fn parsed<'de, D: Deserializer<'de>, T, E: fmt::Display>(
    deserializer: D,
    parse: fn(&str) -> Result<T, E>,
) -> Result<T, D::Error> {
    struct Text<T, E>(fn(&str) -> Result<T, E>);

    impl<T, E: fmt::Display> Visitor<'_> for Text<T, E> {
        type Value = T;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("text; put it in quotes")
        }

        fn visit_str<Error: de::Error>(self, text: &str) -> Result<T, Error> {
            self.0(text).map_err(Error::custom)
        }
    }

    deserializer.deserialize_str(Text(parse))
}

/// A list that may be left empty, or have empty rows.
pub(crate) fn list<'de, D: Deserializer<'de>, T: Deserialize<'de>>(deserializer: D) -> Result<Vec<T>, D::Error> {
    Ok(Option::<Vec<Option<T>>>::deserialize(deserializer)?.into_iter().flatten().flatten().collect())
}

/// A [`list`] of restrictions.
pub(crate) fn restrictions<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Item>, D::Error> {
    Ok(list(deserializer)?.into_iter().map(|CheckedRestriction(item)| item).collect())
}

/// A [`list`] of items that name their own effect.
pub(crate) fn permissions<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Item>, D::Error> {
    Ok(list(deserializer)?.into_iter().map(|Permission(item)| item).collect())
}

/// The name of a variant, in any letter case.
pub(crate) fn any_case<'de, D: Deserializer<'de>, T: DeserializeOwned>(deserializer: D) -> Result<Option<T>, D::Error> {
    struct Name<T>(T);

    impl<'de, T: DeserializeOwned> Deserialize<'de> for Name<T> {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            parsed(deserializer, variant).map(Self)
        }
    }

    Ok(Option::deserialize(deserializer)?.map(|Name(value)| value))
}

pub(crate) fn variant<T: DeserializeOwned>(name: &str) -> Result<T, de::value::Error> {
    T::deserialize(de::value::StringDeserializer::new(name.trim().to_lowercase()))
}

/// A [`list`] of patterns. If they are `BLOCKED` paths, one with a typing error is refused.
pub(crate) fn patterns<'de, const BLOCKED: bool, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Vec<PathPattern>, D::Error> {
    struct Row<const BLOCKED: bool>(PathPattern);
    struct Rows<const BLOCKED: bool>;

    impl<'de, const BLOCKED: bool> Deserialize<'de> for Row<BLOCKED> {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            let parse = |text: &str| {
                if BLOCKED {
                    TypingError::check_path(text).map_err(with_fix)?;
                }
                PathPattern::new(text).map_err(with_fix)
            };
            parsed(deserializer, parse).map(Self)
        }
    }

    impl<'de, const BLOCKED: bool> Visitor<'de> for Rows<BLOCKED> {
        type Value = Vec<PathPattern>;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("a sequence")
        }

        fn visit_unit<E: de::Error>(self) -> Result<Self::Value, E> {
            Ok(Vec::new())
        }

        fn visit_seq<A: SeqAccess<'de>>(self, mut rows: A) -> Result<Self::Value, A::Error> {
            let mut patterns = Vec::new();
            while let Some(row) = rows.next_element::<Option<Row<BLOCKED>>>()? {
                patterns.extend(row.map(|Row(pattern)| pattern));
                if patterns.len() > MAX_PATTERNS {
                    return Err(de::Error::custom(format_args!(
                        "there are over {MAX_PATTERNS} patterns, which is the limit; use wildcards"
                    )));
                }
            }
            Ok(patterns)
        }
    }

    deserializer.deserialize_any(Rows::<BLOCKED>)
}

/// Appends a general fix to a message that is not yet of the form `cause; fix`.
pub(crate) fn with_fix(cause: impl fmt::Display) -> String {
    let cause = cause.to_string();
    if cause.contains("; ") { cause } else { cause + "; correct the entry, or remove it" }
}
