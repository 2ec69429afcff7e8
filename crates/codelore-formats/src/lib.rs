//! Readers of the files that describe an application without being its code.
//!
//! Each takes a text and gives plain values with their lines. None knows a repository or does I/O.
