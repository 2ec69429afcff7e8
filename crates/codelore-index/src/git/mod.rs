//! What git knows of a tree. Only [`changes`] runs the program; the rest reads its files.

mod changes;
mod checkout;
mod operation;
mod tracked;

pub use changes::{Error, changes};
pub(crate) use checkout::Checkout;
pub use operation::{Operation, operation_in_progress};
pub(crate) use tracked::{Tracked, declared_submodules};
