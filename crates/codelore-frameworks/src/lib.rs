//! Finds what an application serves, stores and reads, by one small rule for each framework.
//!
//! A rule matches resolved paths and the values of arguments, which `run` works out for it. It never
//! looks at lines of text. Each language's folder lists its rules, and `files` has those for
//! schemas, task files and configuration.

mod accesses;
mod application;
mod codebase;
mod entities;
mod files;
mod findings;
mod go;
mod java;
mod javascript;
pub mod listing;
mod python;
mod requests;
mod routers;
mod rule;
mod run;
mod rust;
mod settings;

pub use application::*;
pub use codebase::{Codebase, Purpose};
use rayon::prelude::*;
pub use requests::{is_parameter, segments};

use crate::findings::Findings;
use crate::rule::Family;

const FAMILIES: [&Family; 5] =
    [&go::FAMILY, &java::FAMILY, &javascript::FAMILY, &python::FAMILY, &rust::FAMILY];

pub fn describe(codebase: Codebase<'_>) -> Application {
    let mut in_files = Findings::default();
    files::read(codebase, &mut in_files);
    let in_code: Vec<Findings> =
        FAMILIES.par_iter().map(|family| family.read(codebase, &in_files)).collect();
    in_code.into_iter().fold(in_files, Findings::and).finish(codebase)
}
