//! A file without the bodies that the hashes of some signatures do not depend on.

use crate::facts::{Definition, Facts, Kind, Span};
use crate::scanner::Syntax;

/// Whose signatures an outline has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outline {
    TopLevel,
    WithMembers,
}

impl Outline {
    /// The shortest that has this definition.
    pub fn with(definition: &Definition) -> Outline {
        if definition.parent.is_none() { Outline::TopLevel } else { Outline::WithMembers }
    }
}

/// Everything else keeps its place. A body that holds a wanted definition stays.
pub(crate) fn outline(source: &str, facts: &Facts, syntax: &Syntax, depth: Outline) -> String {
    let wanted = || {
        facts.definitions.iter().filter(|definition| {
            depth == Outline::WithMembers || Outline::with(definition) == depth
        })
    };
    let mut starts: Vec<u32> = wanted().map(|definition| definition.span.start).collect();
    starts.sort_unstable();
    let is_plain = |body: &Span| {
        let next = starts.get(starts.partition_point(|&start| start < body.start));
        next.is_none_or(|&start| start >= body.end)
    };
    let has_block =
        |definition: &&Definition| !definition.kind.is_data() && definition.kind != Kind::Alias;
    let mut bodies: Vec<Span> = wanted()
        .filter(has_block)
        .filter_map(|definition| definition.body)
        .filter(is_plain)
        .collect();
    bodies.sort_unstable_by_key(|body| body.start);
    let mut outline = String::with_capacity(source.len());
    for body in bodies {
        let code = body.of(source);
        let is_suite =
            || code.starts_with(|first: char| first.is_alphabetic() || "_@\"'".contains(first));
        let ends_line =
            || source[body.end as usize..].lines().next().is_none_or(|rest| rest.trim().is_empty());
        // A comment is what a lexer gets over most quickly.
        let [opening, closing] = match syntax.has_significant_indentation {
            false if code.starts_with('{') && code.ends_with('}') => ["{//", "\n}"],
            // The comment must not hide Ruby's `end`, nor the start of a text that goes on below.
            true if is_suite() && ends_line() && !code.contains("<<") => ["0#", ""],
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
