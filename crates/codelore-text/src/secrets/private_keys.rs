//! The lines of base 64 below the header of a private key, however code quotes and joins them.

use std::ops::Range;

use super::randomness::{is_hex, looks_random};
use super::scan::{first_line, head, last_line, range_in, split_run};

/// Room for fields such as `DEK-Info` between the header and the key.
const LONGEST_PREAMBLE: usize = 200;
/// Room for what joins two lines, such as `\n");` and an indented `key.append("`.
const LONGEST_JOINT: usize = 80;
const SHORTEST_LINE: usize = 24;

pub(super) fn find(text: &str, secrets: &mut Vec<Range<usize>>) {
    for at in memchr::memmem::find_iter(text.as_bytes(), "PRIVATE KEY") {
        if last_line(&text[..at], 30).contains("BEGIN ") {
            let rest = &text[at + "PRIVATE KEY".len()..];
            let rest = rest.strip_prefix(" BLOCK").unwrap_or(rest);
            if first_line(rest, 4).contains("--") {
                add_lines(text, rest.trim_start_matches([' ', '-']), secrets);
            }
        }
    }
}

fn add_lines(text: &str, mut rest: &str, secrets: &mut Vec<Range<usize>>) {
    let is_base64 = |letter: char| letter.is_ascii_alphanumeric() || "+/=".contains(letter);
    let (mut lines, mut short_lines) = (Vec::<Range<usize>>::new(), Vec::new());
    let mut reach = range_in(text, rest).start + LONGEST_PREAMBLE;
    while !rest.is_empty() && !rest.starts_with("----") && range_in(text, rest).start <= reach {
        let (run, after) = split_run(rest, is_base64);
        if run.is_empty() {
            let is_escape = ["\\n", "\\r", "\\t"].iter().any(|escape| rest.starts_with(escape));
            rest = &rest[if is_escape { 2 } else { rest.ceil_char_boundary(1) }..];
            continue;
        }
        let range = range_in(text, run);
        // A key may be mostly zeros, so after its first line the length is enough.
        let is_line = if lines.is_empty() {
            looks_random(head(run, 64)) && !is_hex(run)
        } else {
            run.len() >= 60 || looks_random(run)
        };
        if run.len() >= SHORTEST_LINE && is_line {
            reach = range.end + LONGEST_JOINT;
            short_lines.clear();
            lines.push(range);
        } else if run.len() >= 4 && !after.starts_with(['(', '.', ' ']) || after.starts_with(" --")
        {
            short_lines.push(range);
        }
        rest = after;
    }
    if !lines.is_empty() && rest.starts_with("----") {
        lines.extend(short_lines);
    }
    // A key on one line of JSON gets one mask.
    lines.dedup_by(|later, earlier| {
        let is_same_line =
            text[earlier.end..later.start].bytes().all(|byte| b"\\nr ".contains(&byte));
        if is_same_line {
            earlier.end = later.end;
        }
        is_same_line
    });
    secrets.extend(lines);
}
