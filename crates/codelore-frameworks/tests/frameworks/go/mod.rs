//! The rules for Go.
