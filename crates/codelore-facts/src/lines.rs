//! From bytes to lines.

use crate::Span;

/// Where the lines of a text start. Only `\n` ends a line.
#[derive(Clone, Debug)]
pub struct LineIndex {
    starts: Vec<u32>,
}

impl LineIndex {
    pub fn new(text: &str) -> LineIndex {
        let later = memchr::memchr_iter(b'\n', text.as_bytes()).map(|end| end + 1);
        let starts = std::iter::once(0).chain(later).filter(|&start| start < text.len());
        LineIndex { starts: starts.map(|start| start as u32).collect() }
    }

    /// The line, from 1, that holds the byte at `offset`.
    pub fn line_of(&self, offset: u32) -> u32 {
        self.starts.partition_point(|&start| start <= offset).max(1) as u32
    }

    /// The first and the last line of a span.
    pub fn lines_of(&self, span: Span) -> [u32; 2] {
        [span.start, span.end.saturating_sub(1).max(span.start)].map(|offset| self.line_of(offset))
    }

    pub fn line_count(&self) -> u32 {
        self.starts.len() as u32
    }
}
