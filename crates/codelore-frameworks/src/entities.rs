//! Makes one entity of a model and of the table that stores it.

use crate::application::{Access, Entity, Place};
use crate::codebase::Codebase;
use crate::findings::sorted;

pub(crate) fn merge(
    _codebase: Codebase<'_>,
    mut entities: Vec<Entity>,
    _accesses: &[(String, Access)],
    _statements: &[(String, Place)],
) -> Vec<Entity> {
    for entity in &mut entities {
        entity.accesses = sorted(std::mem::take(&mut entity.accesses));
    }
    entities
}
