//! Finds a page's formulas, whatever drew them, and holds their LaTeX while the rest is converted.

use std::collections::HashSet;

use dom_query::{NodeRef, Selection};

use super::{katex, mathjax, mathml};
use crate::{docx, latex, markup};

/// What holds one formula, often in several forms at once.
const HOLDERS: &str = "script[type^='math/tex'], .katex-display, .katex, mjx-container, \
    .mwe-math-element, math-renderer, .arithmatex, .math, img.latex, math, m\\:math, mml\\:math";
/// What MathJax 2 draws beside the script that has the source.
const DRAWINGS: &str = ".MathJax_Preview, .MathJax, .MathJax_Display, .MathJax_CHTML, \
    .MJXc-display, .MathJax_SVG, .MathJax_SVG_Display";
const DISPLAYED: &str = "script[type*=display], .katex-display, mjx-container[display=true], \
    math[display=block], .js-display-math, .display, .math-display, div.math, div.arithmatex";
const DELIMITERS: [(&str, &str); 4] = [(r"\(", r"\)"), (r"\[", r"\]"), ("$$", "$$"), ("$", "$")];
/// A formula's number stands between these two, which Unicode keeps for a program's own use.
const OPEN: char = '\u{fdd0}';
const CLOSE: char = '\u{fdd1}';

/// The converter would escape LaTeX, so the page has a placeholder for each of these.
#[derive(Clone, Default)]
pub(super) struct Formulas(Vec<String>);

impl Formulas {
    pub(super) fn take_from(body: &Selection<'_>) -> Formulas {
        let mut formulas = Formulas::default();
        if body.select_single("script[type^='math/tex']").exists() {
            body.select(DRAWINGS).remove();
        }
        let mut taken = HashSet::new();
        for holder in body.select(HOLDERS).nodes() {
            if taken.contains(&holder.id) {
                continue;
            }
            let inner = Selection::from(*holder);
            // Sphinx puts an equation's number into the element that has its source.
            for number in inner.select(".eqno").nodes() {
                holder.insert_after(number);
            }
            let Some(source) = source_of(holder) else { continue };
            let is_display = holder.is(DISPLAYED) || inner.select_single(DISPLAYED).exists();
            taken.extend(holder.descendants_it().map(|node| node.id));
            formulas.put(holder, latex::delimited(&source, is_display));
        }
        let nodes = body.nodes().iter().flat_map(NodeRef::descendants);
        for comment in nodes.filter(NodeRef::is_comment) {
            if let Some(formula) = word_equation(&comment.html()) {
                formulas.put(&comment, formula);
            }
        }
        formulas
    }

    /// The text with each formula in its place.
    pub(super) fn restore(mut self, text: &str) -> String {
        let mut restored = String::with_capacity(text.len());
        for line in text.split_inclusive('\n') {
            let mut parts = line.split(OPEN);
            restored.extend(parts.next());
            for part in parts {
                let (number, rest) = part.split_once(CLOSE).unwrap_or(("", part));
                let formula = number.parse().ok().and_then(|index: usize| self.0.get_mut(index));
                let formula = formula.map(std::mem::take).unwrap_or_default();
                let is_row = line.trim_start().starts_with("| ");
                restored
                    .extend([&if is_row { formula.replace('|', r"\|") } else { formula }, rest]);
            }
        }
        restored
    }

    fn put(&mut self, holder: &NodeRef<'_>, formula: String) {
        let place = holder.tree.new_element(if holder.has_name("div") { "p" } else { "span" });
        place.set_text(format!("{OPEN}{}{CLOSE}", self.0.len()));
        holder.replace_with(&place);
        self.0.push(formula);
    }
}

/// The author's own LaTeX where the page kept it, and else what its markup amounts to.
fn source_of(holder: &NodeRef<'_>) -> Option<String> {
    let find = |selector: &str| match holder.is(selector) {
        true => Some(*holder),
        false => Selection::from(*holder).select_single(selector).nodes().first().copied(),
    };
    let attribute = |selector, name| Some(find(selector)?.attr(name)?.to_string());
    // Pages also give the class `math` to sections that are about it.
    let is_loose = holder.has_class("math") && !holder.has_name("img");
    if is_loose
        && holder.element_children().iter().any(|child| !child.is("p:has(> img:only-child)"))
    {
        return None;
    }
    let written = find("script[type^='math/tex'], annotation[encoding='application/x-tex']")
        .map(|source| source.text().to_string())
        .or_else(|| attribute("math[alttext*='\\\\']", "alttext"))
        .or_else(|| attribute("mjx-math, [data-mml-node=math]", "data-latex"))
        .or_else(|| find("math, m\\:math, mml\\:math").map(|math| mathml::to_latex(&math)))
        .or_else(|| {
            find("mjx-math, [data-mml-node=math]").map(|drawing| mathjax::to_latex(&drawing))
        })
        .or_else(|| find(".katex-html").map(|drawing| katex::to_latex(&drawing)))
        .or_else(|| attribute("img", "alt").filter(|_| holder.text().trim().is_empty()))
        .or_else(|| undelimited(holder.text().trim()).map(str::to_owned))?;
    Some(written.lines().map(without_comment).collect::<Vec<_>>().join(" "))
}

fn undelimited(text: &str) -> Option<&str> {
    let inside = |(open, close)| text.strip_prefix(open)?.strip_suffix(close);
    DELIMITERS.into_iter().find_map(inside).or(text.starts_with(r"\begin{").then_some(text))
}

/// On one line, a comment would swallow the rest of the formula.
fn without_comment(line: &str) -> &str {
    let start = line.match_indices('%').find(|(index, _)| !line[..*index].ends_with('\\'));
    start.map_or(line, |(index, _)| &line[..index])
}

/// Word saves an equation in a comment, and beside it an image that has no text.
fn word_equation(comment: &str) -> Option<String> {
    let markup = comment.strip_prefix("<!--[if gte msEquation")?.split_once('>')?.1;
    let markup = markup.strip_suffix("<![endif]-->")?;
    markup::check_nesting(markup, |_| false).ok()?;
    // Its attributes lack quotes, so an HTML parser has to make XML of it.
    let fragment = dom_query::Document::fragment(markup);
    fragment.select("br, img").remove();
    let inner = fragment.select("html").inner_html().replace("&nbsp;", " ");
    let xml = format!(r#"<all xmlns:m="m" xmlns:o="o" xmlns:w="w">{inner}</all>"#);
    let xml = roxmltree::Document::parse(&xml).ok()?;
    let equations = xml.descendants().filter(|node| node.tag_name().name() == "omath");
    Some(equations.map(docx::equation::markdown).collect::<Vec<_>>().join(" "))
}
