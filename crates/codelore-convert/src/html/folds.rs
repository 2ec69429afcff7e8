//! Opens every fold of an accordion, and keeps the question on its button.

use std::collections::HashSet;

use dom_query::{NodeRef, Selection};

use super::targets::{Targets, show};

const HEADINGS: &str = "h1, h2, h3, h4, h5, h6, dt, [role=heading]";
const BUTTONS: &str = "button, [role=button], :is(h2, h3, h4, h5, h6, dt)[onclick]";
const ANSWERS: &str =
    "[class*=accordion i], [class*=faq i], .answer, dd, [role=region][aria-labelledby]";
/// Words in the class of an accordion or of its buttons.
const CLASSES: [&str; 4] = ["accordion", "collapsible", "faq", "question"];
const MOST_STEPS: usize = 3;

pub(super) fn open(body: &Selection<'_>, targets: &Targets<'_>) {
    body.select(ANSWERS).nodes().iter().for_each(show);
    let headings = body.select(HEADINGS);
    let headings: HashSet<_> = headings.nodes().iter().map(|node| node.id).collect();
    for button in body.select(BUTTONS).nodes() {
        let around = || std::iter::once(*button).chain(button.ancestors_it(Some(MOST_STEPS)));
        let heading = around().find(|outer| headings.contains(&outer.id));
        let text = button.text();
        // Beside the words of a heading, a button copies a link to it.
        let is_question = match heading {
            Some(heading) => {
                button.has_attr("aria-expanded")
                    || button.normalized_char_count() * 2 > heading.normalized_char_count()
            }
            None => {
                let has_class = |node: NodeRef<'_>| {
                    let class = node.attr_or("class", "").to_ascii_lowercase();
                    CLASSES.iter().any(|word| class.contains(word))
                };
                let opens = targets.of(button).is_some() || button.next_element_sibling().is_some();
                button.descendants_it().any(|inner| headings.contains(&inner.id))
                    || opens && (text.trim_end().ends_with('?') || around().take(2).any(has_class))
            }
        };
        if !is_question || text.trim().is_empty() {
            continue;
        }
        if button.has_name("button") {
            button.rename(if heading.is_some() { "span" } else { "div" });
        }
        let next = || {
            let question = heading.unwrap_or(*button);
            question.next_element_sibling().or_else(|| question.parent()?.next_element_sibling())
        };
        targets.of(button).or_else(next).inspect(show);
    }
}
