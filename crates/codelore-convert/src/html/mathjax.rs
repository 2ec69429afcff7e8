//! A formula that MathJax drew and kept no source of, as LaTeX.
//!
//! Its SVG and its HTML both name MathML's elements, in the order of drawing, and give each glyph's
//! code in an attribute.

use dom_query::NodeRef;
use unicode_normalization::UnicodeNormalization;

use crate::latex;

const ELEMENTS: &str = "mi mn mo ms mtext mrow mstyle mpadded menclose mphantom texatom mfrac msqrt \
    mroot msub msup msubsup munder mover munderover mtable mtr mlabeledtr mtd";

pub(super) fn to_latex(node: &NodeRef<'_>) -> String {
    let (inner, is_svg) = (parts(node), node.has_name("g"));
    let part = |index: usize| inner.get(index).map(to_latex).unwrap_or_default();
    // Limits that were moved beside their sign are drawn as scripts are.
    let is_stacked = !is_svg && node.attr_or("limits", "").as_ref() != "false";
    match kind(node).unwrap_or_default().as_str() {
        "mi" | "mn" | "mo" => latex::symbols(&glyphs(node)),
        "mtext" | "ms" => latex::words(&glyphs(node)),
        "mfrac" => latex::fraction(&part(0), &part(1), node.is(":has(> rect, > :not(g, [atop]))")),
        // One of the parts is the root's sign.
        "msqrt" if is_svg => latex::root(&joined(&inner[..inner.len().saturating_sub(1)]), ""),
        "msqrt" => latex::root(&joined(inner.get(1..).unwrap_or_default()), ""),
        "mroot" if is_svg => latex::root(&part(0), &part(1)),
        "mroot" => latex::root(&part(2), &part(0)),
        "msub" => latex::scripts(&part(0), &part(1), ""),
        "msup" => latex::scripts(&part(0), "", &part(1)),
        "munder" => latex::marked(&part(0), &part(1), false),
        "mover" if is_stacked => latex::marked(&part(1), &part(0), true),
        "mover" => latex::marked(&part(0), &part(1), true),
        "munderover" if is_stacked => {
            let below = inner.get(1).map(parts).unwrap_or_default();
            let [base, lower] =
                [0, 1].map(|index| below.get(index).map(to_latex).unwrap_or_default());
            latex::scripts(&base, &lower, &part(0))
        }
        "msubsup" | "munderover" if inner.get(1).is_some_and(is_lowered) => {
            latex::scripts(&part(0), &part(1), &part(2))
        }
        "msubsup" | "munderover" => latex::scripts(&part(0), &part(2), &part(1)),
        "mtable" => {
            latex::matrix(inner.iter().map(|row| parts(row).iter().map(to_latex).collect()))
        }
        "mphantom" => String::new(),
        _ => joined(&inner),
    }
}

fn joined(parts: &[NodeRef<'_>]) -> String {
    parts.iter().map(to_latex).collect()
}

/// The MathML element that a node stands for, if it is not only there for the layout.
fn kind(node: &NodeRef<'_>) -> Option<String> {
    let name = node.attr("data-mml-node").or_else(|| node.node_name())?.to_lowercase();
    let name = name.trim_start_matches("mjx-");
    ELEMENTS.split(' ').any(|known| known == name).then(|| name.to_owned())
}

fn parts<'a>(node: &NodeRef<'a>) -> Vec<NodeRef<'a>> {
    let found =
        |child: NodeRef<'a>| if kind(&child).is_some() { vec![child] } else { parts(&child) };
    node.element_children().into_iter().flat_map(found).collect()
}

/// In the SVG, a part's place is `translate(x,y)`, with `y` upwards.
fn is_lowered(part: &NodeRef<'_>) -> bool {
    let place = part.attr_or("transform", "");
    place.split([',', ')']).nth(1).is_some_and(|y| y.trim_start().starts_with('-'))
}

fn glyphs(node: &NodeRef<'_>) -> String {
    let glyph = |inner: NodeRef<'_>| {
        let class = inner.class().unwrap_or_default();
        let in_class = class.split(' ').find_map(|name| name.strip_prefix("mjx-c"));
        let code = u32::from_str_radix(inner.attr("data-c").as_deref().or(in_class)?, 16);
        char::from_u32(code.ok()?)
    };
    // Variables are drawn with Unicode's italic letters, which no search would find.
    let plain = |glyph: char| match glyph {
        '\u{1d434}'..='\u{1d467}' | '\u{1d6e2}'..='\u{1d71b}' | 'ℎ' => {
            std::iter::once(glyph).nfkc().next().unwrap_or(glyph)
        }
        _ => glyph,
    };
    let glyphs: String = node.descendants_it().filter_map(glyph).map(plain).collect();
    if glyphs.is_empty() { node.text().to_string() } else { glyphs }
}
