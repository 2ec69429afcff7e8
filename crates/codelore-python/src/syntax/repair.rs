//! Keeps a mistake from spoiling the rest of a file.
//!
//! The parser recovers well inside a line, but a merge conflict, an open bracket or an open
//! triple quote changes how all later lines are read. These are mended by overwriting bytes with
//! spaces, so that every offset stays true.

use std::ops::Range;

/// No expression starts a line with one of these, so a bracket that is open there was left open.
const STATEMENT_STARTS: &[&str] =
    &["def ", "async def ", "class ", "import ", "return ", "raise ", "try:", "while ", "with "];
/// Each may cost a look at all the rest of the file.
const MOST_BROKEN_STATEMENTS: usize = 16;

pub(super) fn mend(source: &str) -> String {
    let mut text = source.as_bytes().to_vec();
    remove_conflict_markers(&mut text);
    close_triple_quote(&mut text);
    let broken = statements(&text).filter(|it| !it.open_brackets.is_empty());
    for statement in broken.collect::<Vec<_>>() {
        join_lines(&mut text, &statement);
    }
    into_string(text)
}

/// The text with a `0` in the place of each unwanted statement, and where the first one was.
pub(super) fn without_statements(source: &str, is_unwanted: fn(&str) -> bool) -> (String, usize) {
    let mut text = source.as_bytes().to_vec();
    let mut first = None;
    for Statement { start, end, .. } in statements(source.as_bytes()) {
        if source.get(start..end).is_some_and(is_unwanted) {
            let code = start + indent(&text[start..end]);
            text[code..end].fill(b' ');
            text[code] = b'0';
            first.get_or_insert(code);
        }
    }
    (into_string(text), first.unwrap_or(0))
}

fn statements(text: &[u8]) -> impl Iterator<Item = Statement> {
    let mut broken_count = 0;
    std::iter::successors(Some(Statement::at(text, 0)), move |last| {
        broken_count += usize::from(!last.open_brackets.is_empty());
        let goes_on = last.end < text.len() && broken_count < MOST_BROKEN_STATEMENTS;
        goes_on.then(|| Statement::at(text, last.end + 1))
    })
}

/// A logical line.
struct Statement {
    start: usize,
    /// The offset of the line end that ends it, or of the end of the text.
    end: usize,
    open_brackets: Vec<usize>,
    comments: Vec<Range<usize>>,
}

impl Statement {
    fn at(text: &[u8], start: usize) -> Statement {
        let mut statement =
            Statement { start, end: start, open_brackets: vec![], comments: vec![] };
        let own_indent = indent(&text[start..]);
        // Where it ends if its brackets never close: before the first line that does not hang.
        let mut early_end = None;
        while let Some(&byte) = text.get(statement.end) {
            let here = statement.end;
            statement.end += 1;
            match byte {
                b'\\' => statement.end = text.len().min(here + 2),
                b'"' | b'\'' => statement.end = string_end(text, here).unwrap_or(text.len()),
                b'#' => {
                    statement.end = line_end(text, here);
                    statement.comments.push(here..statement.end);
                }
                b'(' | b'[' | b'{' => statement.open_brackets.push(here),
                b')' | b']' | b'}' => {
                    statement.open_brackets.pop_if(|open| is_pair(text[*open], byte));
                }
                b'\n' => {
                    let next = &text[here + 1..];
                    let (depth, code) = (indent(next), &next[indent(next)..]);
                    let hangs =
                        depth > own_indent || code.first().is_some_and(|it| b"\n#)]}".contains(it));
                    if !hangs || text[..here].ends_with(b":") {
                        early_end.get_or_insert(here);
                    }
                    if statement.open_brackets.is_empty() {
                        statement.end = here;
                        return statement;
                    } else if STATEMENT_STARTS.iter().any(|it| code.starts_with(it.as_bytes())) {
                        statement.end = here;
                        break;
                    }
                }
                _ => {}
            }
        }
        if !statement.open_brackets.is_empty() {
            statement.end = early_end.unwrap_or(statement.end);
        }
        statement
    }
}

/// Puts a statement on one line, without the brackets that it leaves open.
fn join_lines(text: &mut [u8], statement: &Statement) {
    let brackets = statement.open_brackets.iter().map(|&open| open..open + 1);
    for range in brackets.chain(statement.comments.iter().cloned()) {
        if range.end <= statement.end {
            text[range].fill(b' ');
        }
    }
    for byte in text[statement.start..statement.end].iter_mut().filter(|byte| **byte == b'\n') {
        *byte = b' ';
    }
}

fn remove_conflict_markers(text: &mut [u8]) {
    for line in text.split_mut(|&byte| byte == b'\n') {
        let is_marker = b"<=>|".iter().any(|&mark| line.starts_with(&[mark; 7]));
        if is_marker && line.get(7).is_none_or(|&after| after == b' ') {
            line.fill(b' ');
        }
    }
}

/// If a triple quote is never closed, ends the one at fault with its line. That is the first whose
/// closing quote looks like the start of a docstring, as each later string is then inside out.
fn close_triple_quote(text: &mut [u8]) {
    let (mut offset, mut suspect) = (0, None);
    while let Some(&byte) = text.get(offset) {
        offset = match byte {
            b'#' => line_end(text, offset),
            b'"' | b'\'' => {
                let Some(end) = string_end(text, offset) else {
                    let start = suspect.unwrap_or(offset);
                    let end = line_end(text, start);
                    return text[start + 2..end].fill(b' ');
                };
                if text[offset..].starts_with(&[byte; 3])
                    && (text.get(end).is_some_and(u8::is_ascii_alphabetic)
                        || text[offset..end - 3].trim_ascii_end().ends_with(b":"))
                {
                    suspect.get_or_insert(offset);
                }
                end
            }
            _ => offset + 1,
        };
    }
}

/// Where the string at `start` ends. One with a single quote ends with its line at the latest.
fn string_end(text: &[u8], start: usize) -> Option<usize> {
    let is_triple = text[start..].starts_with(&[text[start]; 3]);
    let quote = &text[start..start + if is_triple { 3 } else { 1 }];
    let mut end = start + quote.len();
    while let Some(&byte) = text.get(end) {
        match byte {
            b'\n' if !is_triple => return Some(end),
            _ if text[end..].starts_with(quote) => return Some(end + quote.len()),
            _ => end += if byte == b'\\' { 2 } else { 1 },
        }
    }
    (!is_triple).then_some(text.len())
}

fn is_pair(opener: u8, closer: u8) -> bool {
    matches!([opener, closer], [b'(', b')'] | [b'[', b']'] | [b'{', b'}'])
}

fn line_end(text: &[u8], offset: usize) -> usize {
    memchr::memchr(b'\n', &text[offset..]).map_or(text.len(), |length| offset + length)
}

fn indent(line: &[u8]) -> usize {
    line.iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count()
}

/// Only whole characters are overwritten, so the text is still UTF-8.
fn into_string(text: Vec<u8>) -> String {
    String::from_utf8(text).unwrap_or_default()
}
