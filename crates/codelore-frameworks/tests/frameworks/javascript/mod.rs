//! The rules for JavaScript and TypeScript.
