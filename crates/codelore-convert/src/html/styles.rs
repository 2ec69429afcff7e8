//! The styles that change what a text says: raised, lowered, struck or in a font of symbols.

use std::collections::HashMap;

use dom_query::{NodeRef, Selection};

use crate::scripts::Script;
use crate::symbol_fonts::SymbolFont;

const INLINE: [&str; 8] = ["span", "font", "a", "small", "i", "em", "b", "strong"];
const BLOCKS: &str = "p, div, table, ul, ol, pre, h1, h2, h3, h4, h5, h6";

/// By class, the declarations of the page's own style sheets. Google Docs styles all text so.
pub(super) struct Classes(HashMap<String, Style>);

#[derive(Clone, Copy, Default)]
struct Style {
    script: Option<Script>,
    is_struck: bool,
    /// Absent if the font is inherited.
    font: Option<Option<SymbolFont>>,
}

impl Classes {
    pub(super) fn of(page: &dom_query::Document) -> Classes {
        let mut classes: HashMap<String, Style> = HashMap::new();
        for sheet in page.select("style").nodes() {
            for (selectors, block) in
                sheet.text().split('}').filter_map(|rule| rule.split_once('{'))
            {
                let style = Style::parse(block);
                let plain = selectors.split(',').filter_map(|selector| {
                    let selector = selector.trim();
                    selector.strip_prefix("span").unwrap_or(selector).strip_prefix('.')
                });
                for class in plain {
                    let known = classes.entry(class.to_owned()).or_default();
                    *known = style.over(*known);
                }
            }
        }
        Classes(classes)
    }

    /// Writes the styles into the text and the elements below `parent`.
    pub(super) fn apply(&self, parent: &NodeRef<'_>, font: Option<SymbolFont>) {
        for node in parent.children() {
            if !node.is_element() {
                if let Some(font) = font.filter(|_| node.is_text()) {
                    node.set_text(font.read(&node.text()));
                }
                continue;
            }
            let style = self.style_of(&node);
            self.apply(&node, style.font.unwrap_or(font));
            let is_inline = || INLINE.iter().any(|name| node.has_name(name));
            let script = match node.node_name().as_deref() {
                Some("sup") => Some(Script::Raised),
                Some("sub") => Some(Script::Lowered),
                _ => style.script.filter(|_| is_inline()),
            };
            let has_words = || {
                !node.text().trim().is_empty()
                    && !Selection::from(node).select_single(BLOCKS).exists()
            };
            // Within a link or emphasis, the delimiters would be parted from the text around them.
            if let Some([open, close]) = script.filter(|_| has_words()).map(Script::delimiters) {
                let wrapper = node.tree.new_element("span");
                node.replace_with(&wrapper);
                wrapper.append_child(&node.tree.new_text(open.to_string()));
                wrapper.append_child(&node);
                wrapper.append_child(&node.tree.new_text(close.to_string()));
            }
            if style.is_struck && node.has_name("span") {
                node.rename("del");
            }
        }
    }

    fn style_of(&self, element: &NodeRef<'_>) -> Style {
        let own = element.attr("style").map(|block| Style::parse(&block)).unwrap_or_default();
        let face = Style { font: element.attr("face").map(|face| font(&face)), ..Style::default() };
        let classes = element.attr_or("class", "");
        let styles = classes.split_whitespace().filter_map(|class| self.0.get(class).copied());
        styles.fold(own, Style::over).over(face)
    }
}

impl Style {
    fn parse(block: &str) -> Style {
        let (mut style, block) = (Style::default(), block.to_ascii_lowercase());
        let is_relative = block.contains("relative");
        for (property, value) in block.split(';').filter_map(|line| line.split_once(':')) {
            let value = value.trim_end().trim_end_matches("!important").trim();
            match (property.trim(), value) {
                ("vertical-align" | "font-variant-position", "super") => {
                    style.script = Some(Script::Raised)
                }
                ("vertical-align" | "font-variant-position", "sub") => {
                    style.script = Some(Script::Lowered)
                }
                ("vertical-align", _) => style.script = shifted(value, 1.0),
                ("top", _) if is_relative => style.script = style.script.or(shifted(value, -1.0)),
                ("bottom", _) if is_relative => style.script = style.script.or(shifted(value, 1.0)),
                ("text-decoration" | "text-decoration-line", _) => {
                    style.is_struck = value.contains("line-through");
                }
                ("font-family", _) => style.font = Some(font(value)),
                _ => {}
            }
        }
        style
    }

    fn over(self, base: Style) -> Style {
        Style {
            script: self.script.or(base.script),
            is_struck: self.is_struck || base.is_struck,
            font: self.font.or(base.font),
        }
    }
}

/// The later fonts of a list only stand in for the first.
fn font(families: &str) -> Option<SymbolFont> {
    SymbolFont::named(families.split(',').next()?)
}

/// A shift by less than a sixth of a line only aligns the text.
fn shifted(length: &str, upwards: f32) -> Option<Script> {
    let units = [("em", 1.0), ("ex", 0.5), ("pt", 1.0 / 12.0), ("px", 1.0 / 16.0), ("%", 0.01)];
    let (number, scale) =
        units.iter().find_map(|&(unit, scale)| Some((length.strip_suffix(unit)?, scale)))?;
    let shift = number.parse::<f32>().ok()? * scale * upwards;
    (shift.abs() > 0.16).then_some(if shift > 0.0 { Script::Raised } else { Script::Lowered })
}
