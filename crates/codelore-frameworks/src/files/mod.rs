//! The rules for files that are not code: schemas, task files and configuration.

use crate::codebase::Codebase;
use crate::findings::Findings;

/// It runs before the rules for code, which may add to what it finds.
pub(crate) fn read(_codebase: Codebase<'_>, _found: &mut Findings) {}

/// It runs after them, and adds to what they have found.
pub(crate) fn complete(_codebase: Codebase<'_>, _found: &mut Findings) {}
