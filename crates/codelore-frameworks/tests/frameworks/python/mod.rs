//! The rules for Python.
