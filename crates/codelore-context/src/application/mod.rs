//! The application's routes and tables as things that can be named, and that a walk can reach.

pub mod deployables;
pub(crate) mod lines;
mod loads;
mod names;
mod reached;
pub mod trace;
mod urls;
mod wiring;

pub use names::{entity_at_line, entity_of_route, entity_of_table, tables_named};
pub use reached::{ReachedEntity, Touch};
pub use urls::{RouteName, is_method};
pub use wiring::Wiring;
