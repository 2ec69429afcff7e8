//! Finds the element that a tab or a button shows when it is clicked.

use std::collections::HashMap;

use dom_query::{NodeRef, Selection};

const REFERENCES: [&str; 6] =
    ["aria-controls", "data-bs-target", "data-target", "data-tab", "data-tab-target", "href"];

/// By id. Some pages repeat their ids from one set of tabs to the next, and those name nothing.
pub(super) struct Targets<'a>(HashMap<String, Option<NodeRef<'a>>>);

impl<'a> Targets<'a> {
    pub(super) fn new(body: &Selection<'a>) -> Targets<'a> {
        let mut by_id: HashMap<String, Option<NodeRef<'a>>> = HashMap::new();
        for node in body.select("[id]").nodes() {
            let entry = by_id.entry(node.attr_or("id", "").to_string());
            entry.and_modify(|earlier| *earlier = None).or_insert(Some(*node));
        }
        Targets(by_id)
    }

    /// The element that an attribute names, or a handler such as `open(event, 'linux')`.
    pub(super) fn of(&self, control: &NodeRef<'_>) -> Option<NodeRef<'a>> {
        REFERENCES.iter().find_map(|attribute| self.named(control, attribute)).or_else(|| {
            let handler = control.attr("onclick")?;
            handler.split(['\'', '"']).skip(1).step_by(2).find_map(|id| self.get(id))
        })
    }

    pub(super) fn named(&self, node: &NodeRef<'_>, attribute: &str) -> Option<NodeRef<'a>> {
        self.get(&node.attr(attribute)?)
    }

    fn get(&self, id: &str) -> Option<NodeRef<'a>> {
        *self.0.get(id.trim_start_matches('#'))?
    }
}

pub(super) fn show(panel: &NodeRef<'_>) {
    panel.remove_attrs(&["hidden", "style"]);
}
