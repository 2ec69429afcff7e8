//! Opens every tab and every fold of an accordion, and puts each tab's name above its content.

use std::collections::{HashMap, HashSet};

use dom_query::{NodeId, NodeRef, Selection};

use crate::markup;

/// ARIA's roles, and then the markup of MkDocs, Sphinx, VitePress, Bootstrap and Confluence.
const TABS: &str = "[role=tab], .tabbed-labels > label, .sd-tab-label, \
    .vp-code-group > .tabs > label, \
    [data-toggle=tab], [data-bs-toggle=tab], .tabs-menu a";
const PANELS: &str = "[role=tabpanel], .tabbed-block, .sd-tab-content, \
    .vp-code-group > .blocks > div, .tab-pane, \
    .tabs-pane";
/// The button of an accordion is in a heading, which tells it from that of a menu.
const FOLDS: &str = ":is(h1, h2, h3, h4, h5, h6, dt, [role=heading]) > button[aria-expanded]";
/// How far above a tab the element may be that also holds its panel.
const MOST_STEPS: usize = 4;

pub(super) fn open(body: &Selection<'_>) {
    let with_ids = body.select("[id]");
    // Some pages repeat their ids from one set of tabs to the next, and those name nothing.
    let mut by_id: HashMap<String, Option<NodeRef<'_>>> = HashMap::new();
    for node in with_ids.nodes() {
        let entry = by_id.entry(node.attr_or("id", "").to_string());
        entry.and_modify(|earlier| *earlier = None).or_insert(Some(*node));
    }
    let named = |node: &NodeRef<'_>, attribute| {
        *by_id.get(node.attr(attribute)?.trim_start_matches('#'))?
    };
    for button in body.select(FOLDS).nodes() {
        button.rename("span");
        named(button, "aria-controls").inspect(show);
    }
    let (tabs, panels) = (body.select(TABS), body.select(PANELS));
    panels.nodes().iter().for_each(show);
    let is_panel: HashSet<NodeId> = panels.nodes().iter().map(|panel| panel.id).collect();
    let mut panel_of: HashMap<NodeId, NodeRef<'_>> = by_order(tabs.nodes(), panels.nodes());
    for panel in panels.nodes() {
        panel_of.extend(named(panel, "aria-labelledby").map(|tab| (tab.id, *panel)));
    }
    let mut labelled = HashSet::new();
    for tab in tabs.nodes() {
        let linked = ["aria-controls", "data-bs-target", "href"].map(|name| named(tab, name));
        let linked = linked.into_iter().flatten().find(|panel| is_panel.contains(&panel.id));
        let Some(panel) = linked.or_else(|| panel_of.get(&tab.id).copied()) else { continue };
        let name = markup::one_line(&tab.text());
        if !name.is_empty() && labelled.insert(panel.id) {
            let (paragraph, bold) = (tab.tree.new_element("p"), tab.tree.new_element("strong"));
            bold.set_text(name);
            paragraph.append_child(&bold);
            panel.prepend_child(&paragraph);
            let item = tab.parent().filter(|item| item.is("li:has(> :only-child)"));
            item.unwrap_or(*tab).remove_from_parent();
        }
    }
}

/// Pairs the tabs of each set with as many panels that lie side by side near them.
fn by_order<'a>(tabs: &[NodeRef<'a>], panels: &[NodeRef<'a>]) -> HashMap<NodeId, NodeRef<'a>> {
    let mut rows: HashMap<NodeId, Vec<NodeRef<'a>>> = HashMap::new();
    // By element: the parents of the panels in it.
    let mut rows_in: HashMap<NodeId, Vec<NodeId>> = HashMap::new();
    for panel in panels {
        let Some(parent) = panel.parent() else { continue };
        let row = rows.entry(parent.id).or_default();
        if row.is_empty() {
            for outer in panel.ancestors_it(Some(MOST_STEPS)) {
                rows_in.entry(outer.id).or_default().push(parent.id);
            }
        }
        row.push(*panel);
    }
    let set_of = |tab: &NodeRef<'a>| {
        let mut above = tab.ancestors_it(Some(MOST_STEPS));
        above.find_map(|outer| rows_in.get(&outer.id)?.first().copied())
    };
    let mut sets: HashMap<NodeId, Vec<NodeId>> = HashMap::new();
    for (tab, set) in tabs.iter().filter_map(|tab| Some((tab, set_of(tab)?))) {
        sets.entry(set).or_default().push(tab.id);
    }
    let whole = sets.into_iter().filter(|(set, tabs)| rows[set].len() == tabs.len());
    whole.flat_map(|(set, tabs)| tabs.into_iter().zip(rows[&set].clone())).collect()
}

fn show(panel: &NodeRef<'_>) {
    panel.remove_attrs(&["hidden", "style"]);
}
