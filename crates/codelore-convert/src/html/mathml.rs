//! MathML as LaTeX.

use dom_query::NodeRef;

use crate::{latex, markup};

pub(super) fn to_latex(node: &NodeRef<'_>) -> String {
    let name = node.node_name().unwrap_or_default();
    let children = node.element_children();
    let all = || children.iter().map(to_latex).collect::<Vec<_>>();
    let part = |index: usize| children.get(index).map(to_latex).unwrap_or_default();
    match name.rsplit(':').next().unwrap_or_default() {
        "mi" | "mn" | "mo" => {
            let symbols = latex::symbols(&markup::one_line(&node.text()));
            latex::styled(symbols, &node.attr_or("mathvariant", ""))
        }
        "mtext" | "ms" => latex::words(&node.text()),
        "mspace" => " ".to_owned(),
        "mfrac" => {
            let thickness = node.attr_or("linethickness", "1");
            let has_bar = thickness.trim_end_matches(char::is_alphabetic).parse() != Ok(0.0);
            latex::fraction(&part(0), &part(1), has_bar)
        }
        "msqrt" => latex::root(&all().concat(), ""),
        "mroot" => latex::root(&part(0), &part(1)),
        "msup" => latex::scripts(&part(0), "", &part(1)),
        "msub" | "msubsup" | "munderover" => latex::scripts(&part(0), &part(1), &part(2)),
        "mover" => latex::marked(&part(0), &part(1), true),
        "munder" => latex::marked(&part(0), &part(1), false),
        "mmultiscripts" => {
            let parts = all();
            let split = children.iter().position(|child| child.has_name("mprescripts"));
            let (after, before) = parts.split_at(split.unwrap_or(parts.len()));
            let attach = |base: String, parts: &[String]| {
                let pairs = parts.get(1..).unwrap_or_default().as_chunks::<2>().0.iter();
                pairs.fold(base, |base, [lower, upper]| latex::scripts(&base, lower, upper))
            };
            let base = after.first().cloned().unwrap_or_default();
            attach(String::new(), before) + &attach(base, after)
        }
        "mfenced" => {
            let symbol = |name, usual| latex::symbols(&node.attr_or(name, usual));
            let separator: String =
                node.attr_or("separators", ",").trim().chars().take(1).collect();
            symbol("open", "(") + &all().join(&separator) + &symbol("close", ")")
        }
        "mtable" => latex::matrix(
            children.iter().map(|row| row.element_children().iter().map(to_latex).collect()),
        ),
        "semantics" | "maction" => part(0),
        "annotation" | "annotation-xml" | "mphantom" => String::new(),
        _ if children.is_empty() => latex::symbols(node.text().trim()),
        _ => all().concat(),
    }
}
