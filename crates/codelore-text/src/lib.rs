//! What is done to any text: decoding it, counting its tokens and masking its secrets.
//!
//! This crate knows nothing of repositories.

mod decode;
pub mod secrets;
pub mod tokens;

pub use decode::decode;
