//! What a Vue, Svelte or Astro component has around its scripts.
//!
//! No parser reads it, so it counts as written, but for indentation and where lines break.

use codelore_facts::{CanonicalBuilder, Span};

use crate::syntax::markup::Markup;

/// With one of these in the markup, a line break or indentation may matter too.
const KEEPS_WHITE_SPACE: &[&str] = &[
    "<pre",
    "<textarea",
    "white-space",
    "whitespace-",
    "`",
    "// ",
    "pug",
    "sass",
    "stylus",
    "yaml",
];

pub(super) fn insert(code: &mut CanonicalBuilder<'_>, component: &Markup<'_>) {
    code.set_component();
    let source = code.source().trim_end();
    let scripts = || component.scripts.iter().map(|script| &script.code);
    let starts = [0].into_iter().chain(scripts().map(|script| script.end));
    let ends = scripts().map(|script| script.start).chain([source.len()]);
    let parts: Vec<Span> =
        starts.zip(ends).map(|(start, end)| Span::new(start as u32, end as u32)).collect();
    let is_verbatim = parts
        .iter()
        .any(|part| KEEPS_WHITE_SPACE.iter().any(|sign| part.of(code.source()).contains(sign)));
    for part in parts {
        let (mut offset, mut rest) = (part.start, part.of(code.source()));
        while let Some(first) = rest.chars().next() {
            let is_space = first.is_ascii_whitespace();
            let ends_run =
                |&(_, next): &(usize, char)| next.is_ascii_whitespace() != is_space || next == '<';
            let end = rest.char_indices().skip(1).find(ends_run);
            let run;
            (run, rest) = rest.split_at(end.map_or(rest.len(), |(end, _)| end));
            code.insert(offset, if run.contains('\n') && !is_verbatim { " " } else { run });
            offset += run.len() as u32;
        }
    }
}
