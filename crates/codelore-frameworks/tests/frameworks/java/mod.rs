//! The rules for Java.
