//! Readers of the files that describe an application without being its code.
//!
//! Each takes a text and gives plain values with their lines. None knows a repository or does I/O.

pub mod gradle;
pub mod pairs;
pub mod prisma;
pub mod proto;
pub mod recipes;
pub mod shell;
pub mod sql;
mod tokens;
pub mod tree;

/// Why a part of a file could not be read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    pub line: u32,
    pub message: String,
}

impl Problem {
    fn new(line: u32, message: impl Into<String>) -> Problem {
        Problem { line, message: message.into() }
    }
}

/// What could be read of a file, and why the rest could not.
#[derive(Debug, Default)]
pub struct Parsed<T> {
    pub value: T,
    pub problems: Vec<Problem>,
}

/// The lines of a text with their numbers. One that ends in a backslash goes on in the next.
fn continued_lines(text: &str, is_comment: fn(&str) -> bool) -> Vec<(u32, String)> {
    let (mut lines, mut goes_on) = (Vec::<(u32, String)>::new(), false);
    for (number, line) in (1..).zip(text.lines()) {
        let backslashes = line.len() - line.trim_end_matches('\\').len();
        let is_open = backslashes % 2 == 1 && (goes_on || !is_comment(line.trim_start()));
        let part = &line[..line.len() - usize::from(is_open)];
        match lines.last_mut().filter(|_| goes_on) {
            Some((_, start)) => start.push_str(part.trim_start()),
            None => lines.push((number, part.to_owned())),
        }
        goes_on = is_open;
    }
    lines
}
