//! Opens every tab, and puts its name above its content.

use std::collections::{HashMap, HashSet};

use dom_query::{NodeId, NodeRef, Selection};

use super::targets::{Targets, show};
use crate::markup;

/// ARIA's roles, and then the markup of MkDocs, Sphinx, VitePress, Bootstrap and Confluence.
const TABS: &str = "[role=tab], .tabbed-labels > label, .sd-tab-label, \
    .vp-code-group > .tabs > label, \
    [data-toggle=tab], [data-bs-toggle=tab], .tabs-menu a";
const PANELS: &str = "[role=tabpanel], .tabbed-block, .sd-tab-content, \
    .vp-code-group > .blocks > div, .tab-pane, \
    .tabs-pane";
/// How the classes of hand-made tabs and panels end, in lower case and without punctuation.
const TAB_CLASSES: [&str; 8] = [
    "tablink",
    "tablinks",
    "tabslink",
    "tabbutton",
    "tabsbutton",
    "tabbtn",
    "tabtitle",
    "tablabel",
];
const PANEL_CLASSES: [&str; 6] =
    ["tabcontent", "tabscontent", "tabpanel", "tabspanel", "tabpane", "tabbody"];
const HAND_MADE_TABS: &str = ":is(.tab, .tabs, .tab-bar, .tab-buttons) > button, button.tab, \
    button[data-tab], li[data-tab]";
/// How far above a tab the element may be that also holds its panel.
const MOST_STEPS: usize = 4;

pub(super) fn open(body: &Selection<'_>, targets: &Targets<'_>) {
    let tabs = select(body, &format!("{TABS}, {HAND_MADE_TABS}"), &TAB_CLASSES);
    let panels = select(body, PANELS, &PANEL_CLASSES);
    panels.iter().for_each(|(panel, _)| show(panel));
    let (tabs, panels) = (without_frames(&tabs), without_frames(&panels));
    let is_panel: HashSet<NodeId> = panels.iter().map(|panel| panel.id).collect();
    let mut panel_of: HashMap<NodeId, NodeRef<'_>> = by_order(&tabs, &panels);
    for panel in &panels {
        panel_of.extend(targets.named(panel, "aria-labelledby").map(|tab| (tab.id, *panel)));
    }
    let mut labelled = HashSet::new();
    for tab in &tabs {
        if tab.has_name("button") {
            // So the name stays even if its panel is not found.
            tab.rename("div");
        }
        let (linked, in_order) = (targets.of(tab), panel_of.get(&tab.id).copied());
        let panel = linked.filter(|panel| is_panel.contains(&panel.id)).or(in_order).or(linked);
        let Some(panel) = panel.filter(|panel| panel.id != tab.id) else { continue };
        show(&panel);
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

/// The elements that match or have such a class, each with whether it matches.
fn select<'a>(body: &Selection<'a>, selector: &str, classes: &[&str]) -> Vec<(NodeRef<'a>, bool)> {
    let matching: HashSet<NodeId> =
        body.select(selector).nodes().iter().map(|node| node.id).collect();
    let has_class = |node: &NodeRef<'_>| {
        let own = node.attr_or("class", "").to_ascii_lowercase().replace(['-', '_'], "");
        own.split_whitespace().any(|class| classes.iter().any(|end| class.ends_with(end)))
    };
    let candidates = body.select(&format!("{selector}, [class*=tab i]"));
    let candidates = candidates.nodes().iter().map(|node| (*node, matching.contains(&node.id)));
    candidates.filter(|(node, matches)| *matches || has_class(node)).collect()
}

/// A class such as `tab-content` may also name the frame around the panels, or a part of one.
fn without_frames<'a>(found: &[(NodeRef<'a>, bool)]) -> Vec<NodeRef<'a>> {
    let matches: HashMap<NodeId, bool> =
        found.iter().map(|(node, matches)| (node.id, *matches)).collect();
    let is_frame = |node: &NodeRef<'a>| {
        let firsts =
            std::iter::successors(node.first_element_child(), NodeRef::first_element_child);
        let mut inner = firsts.take(MOST_STEPS).chain(node.element_children());
        inner.any(|inner| matches.get(&inner.id) == Some(&true))
            || node.first_element_child().is_some_and(|first| matches.contains_key(&first.id))
    };
    let is_part = |node: &NodeRef<'a>| {
        node.parent().is_some_and(|outer| matches.get(&outer.id) == Some(&true))
    };
    let whole =
        found.iter().filter(|(node, matches)| *matches || !is_frame(node) && !is_part(node));
    whole.map(|(node, _)| *node).collect()
}
