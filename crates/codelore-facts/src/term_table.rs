//! How a file's terms are stored: those of its interface apart from those of its bodies.

use std::fmt;
use std::sync::OnceLock;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::term::{Reference, Term, TermIndex};

/// A term comes after the terms that it is made of. The positions in a table of bodies go on where
/// those of the interface end.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct TermTable {
    pub(crate) terms: Vec<Term>,
    /// The entries of all lists.
    pub(crate) listed: Vec<TermIndex>,
    /// The texts of all literals.
    pub(crate) texts: String,
}

/// What no other file can depend on.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Bodies {
    pub(crate) table: TermTable,
    pub(crate) references: Vec<Reference>,
}

/// A value that is decoded when it is first read, since most commands link nothing.
#[derive(Clone, Default)]
pub(crate) struct Lazy<T> {
    bytes: Box<[u8]>,
    value: OnceLock<T>,
}

impl<T: DeserializeOwned + Default> Lazy<T> {
    pub(crate) fn new(value: T) -> Lazy<T> {
        Lazy { bytes: Box::default(), value: OnceLock::from(value) }
    }

    pub(crate) fn get(&self) -> &T {
        self.value.get_or_init(|| postcard::from_bytes(&self.bytes).unwrap_or_default())
    }
}

impl<T: DeserializeOwned + Default + PartialEq> PartialEq for Lazy<T> {
    fn eq(&self, other: &Lazy<T>) -> bool {
        self.get() == other.get()
    }
}

impl<T: DeserializeOwned + Default + fmt::Debug> fmt::Debug for Lazy<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.get().fmt(formatter)
    }
}

impl<T: Serialize> Serialize for Lazy<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.value.get().filter(|_| self.bytes.is_empty()).map(postcard::to_stdvec) {
            Some(bytes) => serializer.serialize_bytes(&bytes.map_err(serde::ser::Error::custom)?),
            None => serializer.serialize_bytes(&self.bytes),
        }
    }
}

impl<'de, T> Deserialize<'de> for Lazy<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Lazy<T>, D::Error> {
        Ok(Lazy { bytes: <&[u8]>::deserialize(deserializer)?.into(), value: OnceLock::new() })
    }
}
