//! The rules for Java.

use crate::rule::Family;
use crate::run::{Idioms, Suppliers};

pub(crate) const FAMILY: Family = Family {
    language: "java",
    rules: &[],
    idioms: Idioms::NONE,
    prepare: |_, _| Suppliers::default(),
    unruled: &[],
};
