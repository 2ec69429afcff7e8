//! From lines to paragraphs and headings.

use std::collections::{BTreeMap, HashMap};

use super::lines::Line;
use crate::markup;

// Distances are in units of the font's size.
/// How much further apart than usual two lines are between paragraphs.
const PARAGRAPH_STEP: f64 = 1.12;
/// How much larger than the body a heading is.
const HEADING_SIZE: f64 = 1.15;
const LONGEST_HEADING: usize = 120;
const BULLETS: [char; 6] = ['•', '◦', '▪', '●', '‣', '\u{f0b7}'];

/// The text, and its first heading.
pub(super) fn markdown(mut pages: Vec<Vec<Line>>) -> (String, Option<String>) {
    let body = commonest(pages.iter().flatten().map(|line| (line.size, line.text.len())));
    drop_running_lines(&mut pages, body);
    let lines = || pages.iter().flatten();
    let steps = pages.iter().flat_map(|page| page.windows(2)).map(|it| (it[0].y - it[1].y).abs());
    let step = commonest(steps.map(|step| (step, 1))).clamp(body, 2.5 * body);
    // Where the text is justified, most of it is in lines of exactly the full width.
    let full =
        commonest(lines().map(|line| (((line.right - line.left) / 20.0).round(), line.text.len())))
            * 20.0;
    let is_heading = |line: &Line| {
        line.size >= HEADING_SIZE * body
            && line.text.len() <= LONGEST_HEADING
            && line.text.contains(char::is_alphabetic)
    };
    let mut sizes: Vec<u64> =
        lines().filter(|it| is_heading(it)).map(|it| it.size.round() as u64).collect();
    sizes.sort_unstable();
    sizes.dedup();

    let (mut text, mut previous) = (String::new(), None::<&Line>);
    for line in lines() {
        let before = previous.replace(line);
        let is_near = before.is_some_and(|it| {
            let is_alike =
                is_heading(it) == is_heading(line) && (it.size - line.size).abs() < 0.15 * body;
            is_alike && (it.y - line.y).abs() <= PARAGRAPH_STEP * step * (line.size / body).max(1.0)
        });
        let was_full =
            before.is_some_and(|it| !is_heading(it) && it.right - it.left >= 0.75 * full);
        let goes_on = line.text.starts_with(char::is_lowercase);
        let item = line.text.strip_prefix(BULLETS).map(|rest| format!("- {}", rest.trim_start()));
        if is_heading(line) && is_near {
            text.extend([" ", &line.text]);
        } else if is_heading(line) {
            let level = sizes.iter().filter(|&&size| size >= line.size.round() as u64).count();
            text.extend(["\n\n", &"#".repeat(level.clamp(1, 4)), " ", &line.text]);
        } else if was_full && item.is_none() && is_wrapped(&text, line, is_near) {
            let stem = text.strip_suffix('-').filter(|stem| stem.ends_with(char::is_alphabetic));
            match stem.map(str::len) {
                Some(length) if goes_on => text.truncate(length),
                Some(_) => {}
                None => text.push(' '),
            }
            text.push_str(&line.text);
        } else {
            text.push_str(if is_near { "\n" } else { "\n\n" });
            text.push_str(&item.unwrap_or_else(|| markup::plain_line(&line.text)));
        }
    }
    let heading = text.lines().take(10).find_map(|line| line.strip_prefix("# ")).map(str::to_owned);
    (text.trim_start().to_owned() + "\n", heading)
}

/// Whether a line continues the full line that ends `text`. A sentence also runs over a page's end.
fn is_wrapped(text: &str, line: &Line, is_near: bool) -> bool {
    let is_unfinished = text.ends_with(|it: char| it.is_alphabetic() || ",-".contains(it));
    let is_row = line.text.contains(". . .") || line.text.contains("....");
    !is_row && (is_near || is_unfinished && line.text.starts_with(char::is_lowercase))
}

/// Takes out page numbers, headers and footers: a line at the edge of a page that is found, but
/// for its digits, at that height on several pages.
fn drop_running_lines(pages: &mut [Vec<Line>], body: f64) {
    let key = |line: &Line| (line.text.replace(char::is_numeric, ""), line.y.round() as i64);
    let edges = |page: &[Line]| {
        let heights = || page.iter().map(|line| line.y);
        [heights().fold(f64::MAX, f64::min), heights().fold(f64::MIN, f64::max)]
    };
    let is_at = |edges: [f64; 2], line: &Line| edges.iter().any(|y| (y - line.y).abs() < 1.0);
    let mut counts: HashMap<(String, i64), usize> = HashMap::new();
    for page in pages.iter() {
        let edges = edges(page);
        page.iter()
            .filter(|it| is_at(edges, it))
            .for_each(|it| *counts.entry(key(it)).or_default() += 1);
    }
    // On a page of a line or two, those are the content.
    for page in pages.iter_mut().filter(|page| page.len() > 2) {
        let edges = edges(page);
        page.retain(|line| {
            !is_at(edges, line) || line.size >= HEADING_SIZE * body || counts[&key(line)] < 3
        });
    }
}

/// The value with the most weight, to a tenth. It is positive.
fn commonest(weighted: impl Iterator<Item = (f64, usize)>) -> f64 {
    let mut weights: BTreeMap<u64, usize> = BTreeMap::new();
    weighted.for_each(|(value, weight)| {
        *weights.entry((value * 10.0).round() as u64).or_default() += weight
    });
    let best = weights.into_iter().rev().max_by_key(|&(_, weight)| weight);
    best.map_or(1.0, |(tenths, _)| tenths.max(1) as f64 / 10.0)
}
