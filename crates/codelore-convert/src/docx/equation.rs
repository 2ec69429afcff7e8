//! Word's equations (Office Math, or OMML) as LaTeX.
//!
//! Names are compared in any case, since those in a page that Word saved come through an HTML parser.

use roxmltree::Node;

use super::body::is_shown;
use super::{attribute, runs};
use crate::latex;

/// An `oMath` element as a formula in Markdown.
pub(crate) fn markdown(equation: Node<'_, '_>) -> String {
    let is_display = equation.ancestors().any(|outer| is_named(outer, "oMathPara"));
    latex::delimited(&content(equation), is_display)
}

fn content(parent: Node<'_, '_>) -> String {
    parent.children().filter(is_shown).map(element).collect()
}

fn element(node: Node<'_, '_>) -> String {
    let parts = |owner, name: &'static str| {
        Node::children(&owner).filter(move |part| is_named(*part, name))
    };
    let part = |name| parts(node, name).next().map(content).unwrap_or_default();
    let setting = |name| setting(node, name);
    let is_on = |name| setting(name).is_some_and(|value| !["0", "off", "false"].contains(&value));
    let unless = |flag, name| if is_on(flag) { String::new() } else { part(name) };
    let symbol = |name, usual| latex::symbols(setting(name).unwrap_or(usual));
    match node.tag_name().name().to_ascii_lowercase().as_str() {
        "r" if is_on("nor") => latex::words(&text(node)),
        "r" => latex::styled(latex::symbols(&text(node)), setting("scr").unwrap_or_default()),
        "f" => latex::fraction(&part("num"), &part("den"), setting("type") != Some("noBar")),
        "ssub" | "ssup" | "ssubsup" => latex::scripts(&part("e"), &part("sub"), &part("sup")),
        "spre" => latex::scripts("", &part("sub"), &part("sup")) + &part("e"),
        "rad" => latex::root(&part("e"), &unless("degHide", "deg")),
        "nary" => {
            let (lower, upper) = (unless("subHide", "sub"), unless("supHide", "sup"));
            format!("{} {}", latex::scripts(&symbol("chr", "∫"), &lower, &upper), part("e"))
        }
        "d" => {
            let inner: Vec<String> = parts(node, "e").map(content).collect();
            symbol("begChr", "(") + &inner.join(&symbol("sepChr", "|")) + &symbol("endChr", ")")
        }
        "func" => format!("{} {}", part("fName"), part("e")),
        "limlow" => latex::marked(&part("e"), &part("lim"), false),
        "limupp" => latex::marked(&part("e"), &part("lim"), true),
        "acc" => latex::marked(&part("e"), &symbol("chr", "^"), true),
        "bar" => latex::marked(&part("e"), "¯", setting("pos") == Some("top")),
        "groupchr" => latex::marked(&part("e"), &symbol("chr", "⏟"), setting("pos") == Some("top")),
        "m" => latex::matrix(parts(node, "mr").map(|row| parts(row, "e").map(content).collect())),
        // In an array of equations, `&` marks where they are aligned.
        "eqarr" => {
            latex::matrix(parts(node, "e").map(|row| vec![content(row).replace(r"\&", "&")]))
        }
        "phant" if setting("show").is_some() && !is_on("show") => String::new(),
        name if name.ends_with("pr") => String::new(),
        _ => content(node),
    }
}

/// The value of one of an element's properties. One that is there without a value is on.
fn setting<'a>(owner: Node<'a, '_>, name: &str) -> Option<&'a str> {
    let is_properties = |node: &Node<'_, '_>| node.tag_name().name().to_lowercase().ends_with("pr");
    let mut properties = owner.children().filter(is_properties).flat_map(|all| all.descendants());
    let property = properties.find(|property| is_named(*property, name))?;
    Some(attribute(property, "val").unwrap_or("on"))
}

/// A run's text is in `t` elements in a document, and bare in a saved page.
fn text(run: Node<'_, '_>) -> String {
    let has_elements = run.children().any(|node| is_named(node, "t"));
    let is_text = |node: &Node<'_, '_>| {
        node.is_text() && (!has_elements || node.parent().is_some_and(|outer| is_named(outer, "t")))
    };
    let piece = |node: Node<'_, '_>| match is_named(node, "sym") {
        true => runs::symbol(node),
        false => node.text().filter(|_| is_text(&node)).map(str::to_owned),
    };
    run.descendants().filter_map(piece).collect()
}

fn is_named(node: Node<'_, '_>, name: &str) -> bool {
    node.tag_name().name().eq_ignore_ascii_case(name)
}
