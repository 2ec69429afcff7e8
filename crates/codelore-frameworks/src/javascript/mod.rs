//! The rules for JavaScript and TypeScript.

use crate::rule::Family;
use crate::run::{Idioms, Suppliers};

pub(crate) const FAMILY: Family = Family {
    language: "javascript",
    rules: &[],
    idioms: Idioms::NONE,
    prepare: |_, _| Suppliers::default(),
    unruled: &[],
};
