//! The application's routes and entities as things that can be named and reached.

mod urls;

pub use urls::{RouteName, is_method};
