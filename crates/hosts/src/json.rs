//! A JSON object whose values are parsed only when they are asked for.
//!
//! Each agent can then read its own fields, and large values that nobody needs, such as a file's contents, cost little.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;

use serde::de::{Error, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

#[derive(Default)]
pub(crate) struct Object<'a>(BTreeMap<Cow<'a, str>, &'a RawValue>);

/// A string that is borrowed unless it has escapes.
#[derive(Deserialize)]
pub(crate) struct Text<'a>(#[serde(borrow)] pub(crate) Cow<'a, str>);

impl<'a> Object<'a> {
    /// The unparsed value of `key`. A `null` counts as absent.
    pub(crate) fn raw(&self, key: &str) -> Option<&'a RawValue> {
        self.0.get(key).copied().filter(|value| value.get() != "null")
    }

    pub(crate) fn has(&self, key: &str) -> bool {
        self.raw(key).is_some()
    }

    pub(crate) fn get<T: Deserialize<'a>>(&self, key: &str) -> serde_json::Result<Option<T>> {
        self.raw(key).map(parse).transpose()
    }
}

pub(crate) fn parse<'a, T: Deserialize<'a>>(json: &'a RawValue) -> serde_json::Result<T> {
    serde_json::from_str(json.get())
}

impl<'a> Deserialize<'a> for Object<'a> {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self::default())
    }
}

impl<'a> Visitor<'a> for Object<'a> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    /// Refuses a key that appears twice, because the agent might use the other value than we do.
    fn visit_map<M: MapAccess<'a>>(mut self, mut map: M) -> Result<Self, M::Error> {
        while let Some((Text(key), value)) = map.next_entry()? {
            if self.0.insert(key, value).is_some() {
                return Err(M::Error::custom("a key appears twice"));
            }
        }
        Ok(self)
    }
}
