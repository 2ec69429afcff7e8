//! The rules for Rust.

use crate::rule::Family;
use crate::run::{Idioms, Suppliers};

pub(crate) const FAMILY: Family = Family {
    language: "rust",
    rules: &[],
    idioms: Idioms::NONE,
    prepare: |_, _| Suppliers::default(),
    unruled: &[],
};
