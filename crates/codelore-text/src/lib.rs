//! What is done to any text: decoding it, reading a notebook, counting tokens and masking secrets.
//!
//! This crate knows nothing of repositories.

mod decode;
pub mod notebook;
pub mod secrets;
pub mod tokens;

pub use decode::decode;
