//! A formula that KaTeX drew and kept no source of, as LaTeX.
//!
//! KaTeX stacks the parts of a fraction, of scripts and of limits in a `vlist`, the lowest first.

use dom_query::{NodeRef, Selection};

use crate::latex;

pub(super) fn to_latex(node: &NodeRef<'_>) -> String {
    if node.is_text() {
        return latex::symbols(&node.text());
    }
    let stacked = |owner: &NodeRef<'_>| Vec::from_iter(stack(owner).iter().map(to_latex));
    let children = node.children();
    let has = |class| node.has_class(class);
    if let Some((scripts, base)) =
        children.split_last().filter(|(last, _)| last.has_class("msupsub"))
    {
        let base: String = base.iter().map(to_latex).collect();
        // A second row holds the room below the baseline, which only a subscript needs.
        let is_lowered =
            scripts.first_element_child().is_some_and(|rows| rows.has_class("vlist-t2"));
        return match &stacked(scripts)[..] {
            [lower, upper] => latex::scripts(&base, lower, upper),
            lower if is_lowered => latex::scripts(&base, &lower.concat(), ""),
            upper => latex::scripts(&base, "", &upper.concat()),
        };
    }
    if has("mfrac") {
        return match &stacked(node)[..] {
            [below, _, above] => latex::fraction(above, below, true),
            [below, above] => latex::fraction(above, below, false),
            other => other.concat(),
        };
    } else if has("sqrt") {
        let (degree, body): (Vec<_>, Vec<_>) =
            children.iter().partition(|part| part.has_class("root"));
        let joined = |parts: Vec<&NodeRef<'_>>| parts.into_iter().map(to_latex).collect::<String>();
        return latex::root(&joined(body), &joined(degree));
    } else if has("op-limits") {
        let is_limit = |part: &NodeRef<'_>| {
            part.element_children().iter().any(|inner| inner.has_class("mtight"))
        };
        let parts = stack(node);
        let Some(base) = parts.iter().position(|part| !is_limit(part)) else {
            return String::new();
        };
        let joined = |parts: &[NodeRef<'_>]| parts.iter().map(to_latex).collect::<String>();
        let (lower, upper) = (joined(&parts[..base]), joined(&parts[base + 1..]));
        return latex::scripts(&to_latex(&parts[base]), &lower, &upper);
    } else if has("mtable") {
        let columns = children.iter().map(stacked).filter(|column| !column.is_empty());
        let columns: Vec<Vec<String>> = columns.collect();
        let row = |row| columns.iter().filter_map(|column| column.get(row).cloned()).collect();
        return latex::matrix((0..columns.first().map_or(0, Vec::len)).map(row));
    }
    children.iter().map(to_latex).collect()
}

fn stack<'a>(owner: &NodeRef<'a>) -> Vec<NodeRef<'a>> {
    Selection::from(*owner).select_single(".vlist").children().nodes().to_vec()
}
