//! What is done to any text: decoding it, folding its accents, reading it if it is a notebook,
//! counting its tokens and masking its secrets.
//!
//! This crate knows nothing of repositories.

mod decode;
pub mod fold;
pub mod notebook;
pub mod secrets;
pub mod tokens;
pub mod tool_output;
pub mod words;

pub use decode::{NOT_TEXT, decode};
