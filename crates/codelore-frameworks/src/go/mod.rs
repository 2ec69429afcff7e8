//! The rules for Go.

use crate::rule::Family;
use crate::run::{Idioms, Suppliers};

pub(crate) const FAMILY: Family = Family {
    language: "go",
    rules: &[],
    idioms: Idioms::NONE,
    prepare: |_, _| Suppliers::default(),
    unruled: &[],
};
