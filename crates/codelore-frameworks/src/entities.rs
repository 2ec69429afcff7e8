//! Makes one entity of a model and of the table that stores it.

use crate::application::Entity;
use crate::codebase::Codebase;
use crate::findings::{Findings, sorted};

pub(crate) fn merge(_codebase: Codebase<'_>, found: &mut Findings) -> Vec<Entity> {
    let mut entities = std::mem::take(&mut found.entities);
    for entity in &mut entities {
        entity.accesses = sorted(std::mem::take(&mut entity.accesses));
    }
    entities
}
