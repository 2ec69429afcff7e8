//! Commands with their flags and their text, a module for each family.

pub(crate) mod answers;
pub(crate) mod application;
pub(crate) mod compile;
pub(crate) mod documents;
pub(crate) mod serve;
pub(crate) mod spec;
