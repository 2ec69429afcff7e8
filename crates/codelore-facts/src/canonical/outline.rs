//! A file without the bodies of its functions, which no signature's hash depends on.

use crate::facts::{Facts, Span};
use crate::scanner::Syntax;

/// Everything else keeps its place. A body that defines something stays.
pub(crate) fn outline(source: &str, facts: &Facts, syntax: &Syntax) -> String {
    let mut starts: Vec<u32> =
        facts.definitions.iter().map(|definition| definition.span.start).collect();
    starts.sort_unstable();
    let is_plain = |body: &Span| {
        let next = starts.get(starts.partition_point(|&start| start < body.start));
        next.is_none_or(|&start| start >= body.end)
    };
    let functions = facts.definitions.iter().filter(|definition| definition.kind.is_callable());
    let mut bodies: Vec<Span> =
        functions.filter_map(|function| function.body).filter(is_plain).collect();
    bodies.sort_unstable_by_key(|body| body.start);
    let mut outline = String::with_capacity(source.len());
    for body in bodies {
        let code = body.of(source);
        let is_suite =
            || code.starts_with(|first: char| first.is_alphabetic() || "\"'".contains(first));
        // A comment is what a lexer gets over most quickly.
        let [opening, closing] = match syntax.has_significant_indentation {
            false if code.starts_with('{') && code.ends_with('}') => ["{//", "\n}"],
            true if is_suite() => ["0#", ""],
            _ => continue,
        };
        if let Some(before) = source.get(outline.len()..body.start as usize)
            && let Some(length) = code.len().checked_sub(opening.len() + closing.len())
        {
            outline.extend([before, opening, &" ".repeat(length), closing]);
        }
    }
    let rest = &source[outline.len()..];
    outline + rest
}
