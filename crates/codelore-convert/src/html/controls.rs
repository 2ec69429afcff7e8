//! Buttons, fields and icons as text, where they are part of a sentence or the value of a cell.
//! The others only work the page, and are removed with what is unseen.

use dom_query::{NodeRef, Selection};

use crate::markup;

const CONTROLS: &str = "button, select, input, [role=checkbox], [role=switch]";
const ICONS: &str = "svg, img, i:empty, span:empty, td:empty, [role=img]";
const WRAPPERS: &str = "span a b strong i em code kbd samp small center font button";
const CELLS: &str = "td th dt dd summary";
const SENTENCES: &str = "p li label figcaption";
/// A control here copies the code or links to the heading.
const NOT_PROSE: &str = "pre h1 h2 h3 h4 h5 h6";
/// How many nodes are looked at in each direction.
const REACH: usize = 4;
/// Words in the names of icons.
const TICKS: &str = "check checkmark tick yes ok done";
const CROSSES: &str = "x xmark times cross close no cancel";

#[derive(PartialEq)]
enum Place {
    Cell,
    Sentence,
}

pub(super) fn spell_out(body: &Selection<'_>) {
    for icon in body.select(ICONS).nodes() {
        if let Some(text) = icon_text(icon) {
            replace(icon, &text);
        }
    }
    for control in body.select(CONTROLS).nodes() {
        if let Some(text) = place_of(control).and_then(|_| control_text(control)) {
            replace(control, &text);
        }
    }
}

/// Keeps the attributes, so that what was hidden stays so.
fn replace(node: &NodeRef<'_>, text: &str) {
    if !node.has_name("td") {
        node.rename("span");
    }
    let touches = |sibling: Option<NodeRef<'_>>, is_before: bool| {
        let text = sibling.map(|sibling| sibling.text()).unwrap_or_default();
        let edge = if is_before { text.chars().next_back() } else { text.chars().next() };
        if !node.has_name("td") && edge.is_some_and(char::is_alphanumeric) { " " } else { "" }
    };
    let (before, after) = (touches(node.prev_sibling(), true), touches(node.next_sibling(), false));
    node.set_text([before, text, after].concat());
}

fn control_text(control: &NodeRef<'_>) -> Option<String> {
    let kind = control.attr_or("type", "text").to_ascii_lowercase();
    let state = control.attr("aria-checked");
    let text = if state.is_some() || kind == "checkbox" || kind == "radio" {
        let is_checked = control.has_attr("checked") || state.as_deref() == Some("true");
        format!("{} {}", if is_checked { '☑' } else { '☐' }, control.text())
    } else if control.has_name("input") {
        let value = control.attr("value").filter(|_| kind != "password" && kind != "hidden");
        value?.to_string()
    } else if control.has_name("select") {
        let options = Selection::from(*control).select("option");
        let selected = options.nodes().iter().find(|option| option.has_attr("selected"));
        selected.or(options.nodes().first())?.text().to_string()
    } else {
        Selection::from(*control).select("svg, [hidden]").remove();
        let text = control.text();
        if text.trim().is_empty() { label(control)? } else { text.to_string() }
    };
    Some(markup::one_line(&text))
}

fn icon_text(icon: &NodeRef<'_>) -> Option<String> {
    let is_drawing = icon.has_name("svg");
    if !is_drawing && !icon.text().trim().is_empty() || !icon.attr_or("alt", "").trim().is_empty() {
        return None;
    } else if icon.has_name("td") {
        return label(icon).or_else(|| mark(icon));
    }
    let label = label(icon);
    let holder = icon.parent()?;
    match place_of(icon)? {
        // Beside the words of a link or a button, it is an ornament.
        _ if is_among(&holder, "a button") && has_words_beside(icon) => None,
        Place::Sentence => label.filter(|_| &*icon.attr_or("aria-hidden", "") != "true"),
        Place::Cell if has_words_beside(icon) => label.or_else(|| mark(icon)),
        Place::Cell => label
            .or_else(|| self::label(&holder))
            .or_else(|| mark(icon))
            .or_else(|| is_drawing.then(|| "(icon)".to_owned())),
    }
}

fn label(node: &NodeRef<'_>) -> Option<String> {
    let title = || Some(node.children_it(false).find(|child| child.has_name("title"))?.text());
    let label = node.attr("aria-label").or_else(|| node.attr("title")).or_else(title)?;
    Some(markup::one_line(&label)).filter(|label| !label.is_empty())
}

/// A tick or a cross, by a name such as `fa-check`, `#icon-x` or `tick.png`.
fn mark(icon: &NodeRef<'_>) -> Option<String> {
    let reference = icon.first_element_child().and_then(|drawing| drawing.attr("href"));
    let file = icon.attr("src").filter(|source| !source.starts_with("data:"));
    let names = [icon.attr("class"), icon.attr("data-icon"), reference, file];
    let names = names.iter().flatten().flat_map(|names| names.split_whitespace());
    let mut words = names.filter_map(|name| {
        let name = name.rsplit(['/', '#']).next()?.split('.').next()?;
        // The last word decides, since `overflow-x-auto` and `no-wrap` name no icon.
        name.rsplit(['-', '_']).find(|word| !has("circle square lg fill solid icon mark", word))
    });
    let mark = words
        .find_map(|word| has(TICKS, word).then_some("✓").or(has(CROSSES, word).then_some("✗")));
    mark.map(str::to_owned)
}

fn place_of(node: &NodeRef<'_>) -> Option<Place> {
    if node.ancestors_it(Some(REACH)).any(|outer| is_among(&outer, NOT_PROSE)) {
        return None;
    }
    let (mut inner, mut is_in_sentence) = (*node, false);
    for outer in node.ancestors_it(Some(REACH)) {
        if is_among(&outer, CELLS) {
            return Some(Place::Cell);
        }
        is_in_sentence |= beside(&inner).any(|sibling| {
            let is_prose = sibling.is_text()
                || is_among(&outer, SENTENCES) && !is_among(&sibling, "button ul ol div pre");
            is_prose && sibling.text().contains(char::is_alphanumeric)
        }) && !is_among(&outer, "button");
        // A cell often wraps its value in a block.
        let is_wrapper = is_among(&outer, WRAPPERS)
            || is_among(&outer, "div p label") && !has_words_beside(&inner);
        if !is_wrapper || is_in_sentence || !is_among(&outer, WRAPPERS) && has_words_beside(&outer)
        {
            break;
        }
        inner = outer;
    }
    is_in_sentence.then_some(Place::Sentence)
}

fn has_words_beside(node: &NodeRef<'_>) -> bool {
    beside(node).any(|sibling| {
        let mut inside = std::iter::once(sibling).chain(sibling.descendants_it());
        inside.any(|part| part.is_nonempty_text())
    })
}

fn beside<'a>(node: &NodeRef<'a>) -> impl Iterator<Item = NodeRef<'a>> + use<'a> {
    let before = std::iter::successors(node.prev_sibling(), NodeRef::prev_sibling).take(REACH);
    before.chain(std::iter::successors(node.next_sibling(), NodeRef::next_sibling).take(REACH))
}

fn is_among(node: &NodeRef<'_>, names: &str) -> bool {
    node.node_name().is_some_and(|name| has(names, &name))
}

fn has(list: &str, word: &str) -> bool {
    list.split(' ').any(|known| known.eq_ignore_ascii_case(word))
}
