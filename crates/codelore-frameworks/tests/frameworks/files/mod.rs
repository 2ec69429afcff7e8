//! The rules for schemas, task files and configuration.
