//! Small pieces of Markdown and markup that several converters need.

use crate::Error;

/// Browsers flatten what lies deeper than 512 elements.
const MOST_DEPTH: usize = 512;

pub(crate) fn one_line(text: &str) -> String {
    let words = text.split(|it: char| it.is_whitespace() || it.is_control());
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

/// The most columns that Word allows.
pub(crate) const MOST_COLUMNS: usize = 63;

/// A code block that holds any text.
pub(crate) fn fenced(language: &str, code: &str) -> String {
    let longest_run = code.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run.max(2) + 1);
    format!("{fence}{language}\n{}\n{fence}\n", code.trim_end_matches('\n'))
}

/// A plain line that must not open a heading, a quotation or a code block. Nothing else is
/// escaped, since the text is for searching and quoting.
pub(crate) fn plain_line(line: &str) -> String {
    let is_markup = line.trim_start_matches('#').starts_with(' ') && line.starts_with('#')
        || ["```", "~~~", ">", "<!--"].iter().any(|start| line.starts_with(start));
    if is_markup { format!("\\{line}") } else { line.to_owned() }
}

/// A table whose first row is its header.
pub(crate) fn table(rows: &[Vec<String>]) -> String {
    let row = |cells: &[String], width: usize| {
        let cell = |index: usize| one_line(cells.get(index).map_or("", String::as_str));
        let cells: Vec<String> = (0..width).map(|index| cell(index).replace('|', "\\|")).collect();
        format!("| {} |", cells.join(" | "))
    };
    let width = rows.iter().map(Vec::len).max().unwrap_or(0);
    let Some((header, body)) = rows.split_first().filter(|_| width > 0) else {
        return String::new();
    };
    let head = [row(header, width), format!("|{}", " --- |".repeat(width))];
    let body = body.iter().map(|cells| row(cells, cells.len().max(1)));
    head.into_iter().chain(body).collect::<Vec<_>>().join("\n")
}

/// What comes before a cell of a table that is itself in a cell, and so has to fit on one line.
pub(crate) fn inner_separator(row: usize, column: usize) -> &'static str {
    match (row, column) {
        (0, 0) => "",
        (_, 0) => "; ",
        _ => ", ",
    }
}

/// The `title` of the front matter, or else the first top heading outside code. In plain text,
/// where `#` may start a comment, only a heading at the very start counts.
pub(crate) fn title(text: &str, is_markdown: bool) -> Option<String> {
    let lines: Vec<&str> = text.lines().take(500).map(str::trim_end).collect();
    let marker = lines.first().filter(|line| ["---", "+++"].contains(line));
    let end = marker.and_then(|marker| lines[1..].iter().position(|line| line == marker));
    let (front, body) = lines.split_at(end.map_or(0, |end| end + 2));
    let declared = front.iter().find_map(|line| {
        let value = line.strip_prefix("title")?.trim_start().strip_prefix([':', '='])?;
        Some(value.trim().trim_matches(['"', '\''])).filter(|it| !["", "|", ">", ">-"].contains(it))
    });
    let mut is_in_code = false;
    let prose = body.iter().enumerate().filter(|(_, line)| {
        is_in_code ^= line.starts_with("```") || line.starts_with("~~~");
        !is_in_code && line.contains(char::is_alphanumeric)
    });
    let heading = prose.take(if is_markdown { usize::MAX } else { 1 }).find_map(|(index, line)| {
        let next = body.get(index + 1).filter(|next| next.len() >= 3);
        let is_underlined = next.is_some_and(|next| next.bytes().all(|byte| byte == b'='));
        line.strip_prefix("# ").or(is_underlined.then_some(*line))
    });
    declared.or(heading).map(str::to_owned)
}

/// Refuses markup that nests too deep, before a parser recurses or goes quadratic on it. Elements
/// for which `is_flat` holds need no end tag, and do not count.
pub(crate) fn check_nesting(markup: &str, is_flat: impl Fn(&str) -> bool) -> Result<(), Error> {
    let mut open: Vec<&str> = Vec::new();
    for tag in markup.split('<').skip(1).filter_map(|rest| Some(rest.split_once('>')?.0)) {
        let name = tag.trim_start_matches('/').split(char::is_whitespace).next().unwrap_or(tag);
        if tag.starts_with('/') {
            let start = open.iter().rposition(|it| it.eq_ignore_ascii_case(name));
            open.truncate(start.unwrap_or(open.len()));
        } else if open.last().is_some_and(|it| it.eq_ignore_ascii_case("script")) {
            // Here `<` is an operator.
        } else if name.starts_with(char::is_alphabetic) && !tag.ends_with('/') && !is_flat(name) {
            open.push(name);
            check_depth(open.len())?;
        }
    }
    Ok(())
}

pub(crate) fn check_depth(depth: usize) -> Result<(), Error> {
    if depth > MOST_DEPTH { Err(Error::TooDeep(MOST_DEPTH)) } else { Ok(()) }
}
