//! The rules for Rust.
