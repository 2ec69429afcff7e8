//! Secrets whose name stands above many of them: in a table, an `INSERT` or a Kubernetes secret.

use std::ops::Range;

use super::named::Name;
use super::names::Strength;
use super::randomness::is_key;
use super::scan::{QUOTES, first_line, head, last_line, range_in};
use super::values::{is_mixed, is_no_name, is_secret};

const LONGEST_HEADER: usize = 200;

/// The cells below a name that heads a column of Markdown, of CSV or of an `INSERT`.
pub(super) fn column<'a>(name: Name<'a>, secrets: &mut Vec<&'a str>) {
    let (left, right) =
        (last_line(name.before, LONGEST_HEADER), first_line(name.after, LONGEST_HEADER));
    let below =
        name.after[right.len()..].trim_start_matches('\r').strip_prefix('\n').unwrap_or_default();
    let is_rule = |line: &str| {
        line.contains("--") && line.contains('|') && line.chars().all(|mark| "|-: ".contains(mark))
    };
    let is_header = |separator| {
        let mut cells = left.split(separator).chain(right.split(separator));
        let is_whole_cell =
            right.split(separator).next().is_some_and(|rest| rest.trim_matches(QUOTES).is_empty());
        left.len() == name.before.len()
            && is_whole_cell
            && (left.contains(separator) || right.contains(separator))
            && cells.all(|cell| cell.len() < 30 && !cell.contains(['(', '=', ':', '{', '#']))
    };
    let mut add = |row: &'a str, separator: char, column: usize| {
        let cell = row.split(separator).nth(column).map(|cell| cell.trim().trim_matches(QUOTES));
        let is_value = |cell: &&str| is_key(cell) || is_mixed(cell) && is_no_name(cell);
        secrets.extend(cell.filter(is_value).filter(|cell| is_secret(cell, name.strength)));
    };
    if is_rule(first_line(below, 2 * LONGEST_HEADER)) {
        let rows = below.lines().skip(1).take_while(|row| row.contains('|') && !is_rule(row));
        rows.for_each(|row| add(row, '|', left.matches('|').count()));
    } else if let Some(separator) = [',', ';', '\t'].into_iter().find(|&mark| is_header(mark)) {
        let rows = below.lines().take_while(|row| row.contains(separator));
        rows.for_each(|row| add(row, separator, left.matches(separator).count()));
    } else if let Some((table, columns)) = left.rsplit_once('(')
        && (table.contains("INSERT INTO") || table.contains("insert into"))
        && let Some(end) = right.find(')')
    {
        let rest = &name.after[end + 1..];
        let Some(start) = head(rest, 40).find('(') else { return };
        let mut rest = &rest[start + 1..];
        while let Some(end) = [
            head(rest, 1000).find("),"),
            head(rest, 1000).find(");"),
            first_line(rest, 1000).rfind(')'),
        ]
        .into_iter()
        .flatten()
        .min()
        {
            let row = first_line(rest, end);
            add(row, ',', columns.matches(',').count());
            let next = rest[end + 1..]
                .strip_prefix(',')
                .and_then(|next| next.trim_start().strip_prefix('('));
            let Some(next) =
                next.filter(|_| !row.contains('(') || !row.to_lowercase().contains("insert into"))
            else {
                break;
            };
            rest = next;
        }
    }
}

/// All the data of a Kubernetes secret, whatever each item is named.
pub(super) fn find(text: &str, secrets: &mut Vec<Range<usize>>) {
    let mut covered = 0;
    for at in memchr::memmem::find_iter(text.as_bytes(), "kind: Secret") {
        let is_alone = first_line(&text[at..], 20).trim_end() == "kind: Secret";
        if at < covered || !is_alone || !last_line(&text[..at], 1).is_empty() {
            continue;
        }
        let start = text[covered..at].rfind("\n---").map_or(covered, |rule| covered + rule);
        covered = text[at..].find("\n---").map_or(text.len(), |rule| at + rule);
        let mut is_data = false;
        for line in text[start..covered].lines().filter(|line| !line.trim().is_empty()) {
            if !line.starts_with([' ', '#']) {
                is_data = ["data:", "stringData:"].contains(&line.trim_end());
            } else if let Some((_, value)) = line.split_once(": ").filter(|_| is_data) {
                let value = value.split(" #").next().unwrap_or(value).trim().trim_matches(QUOTES);
                secrets.extend(is_secret(value, Strength::Password).then(|| range_in(text, value)));
            }
        }
    }
}
