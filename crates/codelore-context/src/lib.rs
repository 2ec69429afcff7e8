//! What matters in a repository, and how it falls into parts.
//!
//! Everything here is a function of one snapshot. It knows nothing of models or terminals.

pub mod application;
pub mod callers;
pub mod cover;
mod cycles;
pub mod domains;
pub mod families;
pub mod flow;
mod genre;
pub mod impact;
mod importance;
pub mod lookup;
pub mod pack;
pub mod public_api;
mod reach;
pub mod review;
pub mod rules;
pub mod search;
mod selection;
mod significance;
mod usage;
pub mod words;

pub use cycles::{Cycle, CycleKind, cycles, edges_in_load_time_loops, load_time_loops};
pub use importance::importance;
pub use lookup::Entity;
pub use reach::Place;
pub use significance::{Significance, significance};
pub use usage::{Usage, readme_in};
