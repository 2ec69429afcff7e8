//! Mermaid diagrams that show the strongest ties, since all of them would be a tangle.

use std::collections::{BTreeMap, BTreeSet};

use codelore_pages::markdown::mermaid_label;
use codelore_pages::sum;

use super::draft::{Cited, Draft, Quota, choose};
use super::ties::Tie;

const KEY: &str = "diagram";
const MOST_ROUNDS: usize = 3;
/// Among more ties than this, only the stronger half can be drawn.
const FEW_ARROWS: usize = 12;

/// Ties between nodes, which are named by their labels.
pub(super) type Arrows<'a> = BTreeMap<Arrow<'a>, Tie>;

impl Draft<'_> {
    /// Adds a diagram if it would have at least `fewest` arrows, and says whether it did.
    pub(super) fn diagram(&mut self, ties: &Arrows<'_>, fewest: usize) -> bool {
        let old = self.old_text(KEY);
        let line = |(from, to): (&str, &str)| format!("  {} --> {}\n", node_id(from), node_id(to));
        let mut drawn = strongest(ties, |arrow| old.contains(&line(arrow)));
        // Being drawn favours an arrow, so the picture is settled now and not by the next build.
        for _ in 0..MOST_ROUNDS {
            drawn = strongest(ties, |arrow| drawn.contains(&arrow));
        }
        let kept: BTreeSet<Arrow<'_>> =
            ties.keys().copied().filter(|&it| old.contains(&line(it))).collect();
        let arrow_count =
            old.lines().filter(|it| it.starts_with("  ") && it.contains(" --> ")).count();
        let has_box = |node: &str| old.contains(&format!("  {}[", node_id(node)));
        let has_all_boxes = drawn.iter().all(|&(from, to)| has_box(from) && has_box(to));
        if self.holds(KEY) && kept.len() == arrow_count && has_all_boxes {
            drawn = kept;
        }
        if drawn.len() < fewest.max(1) {
            return false;
        }
        let nodes: BTreeSet<&str> = drawn.iter().flat_map(|&(from, to)| [from, to]).collect();
        let mut text = "```mermaid\nflowchart LR\n".to_owned();
        text.extend(nodes.iter().map(|it| format!("  {}[{}]\n", node_id(it), mermaid_label(it))));
        text.extend(drawn.iter().map(|&arrow| line(arrow)));
        let anchors = drawn.iter().filter_map(|arrow| self.tie_anchor(KEY, &ties[arrow])).collect();
        self.add(KEY, Cited { text: text + "```", anchors });
        self.add(
            "legend",
            Cited::plain("_An arrow points to what is used. Only the main ones are drawn._"),
        );
        true
    }
}

type Arrow<'a> = (&'a str, &'a str);

/// Each node's main dependencies, without those that follow from others and without a weak tie
/// against a strong one, so that the picture shows the layers.
fn strongest<'a>(ties: &Arrows<'a>, is_drawn: impl Fn(Arrow<'a>) -> bool) -> BTreeSet<Arrow<'a>> {
    let strengths: BTreeMap<Arrow<'a>, f64> =
        ties.iter().map(|(&arrow, tie)| (arrow, tie.strength())).collect();
    let strength = |arrow| strengths.get(&arrow).copied().unwrap_or(0.0);
    let is_main_direction = |&(from, to): &Arrow<'a>| {
        strength((from, to)) * if is_drawn((from, to)) { 1.5 } else { 1.1 } >= strength((to, from))
    };
    let arrows: Vec<Arrow<'a>> = ties.keys().copied().filter(is_main_direction).collect();
    let best = |quota, is_candidate: &dyn Fn(&Arrow<'a>) -> bool| {
        let candidates = arrows.iter().copied().filter(is_candidate).map(|it| (it, strength(it)));
        choose(quota, candidates, |&arrow| is_drawn(arrow))
    };
    let mut sorted: Vec<f64> = arrows.iter().map(|&arrow| strength(arrow)).collect();
    sorted.sort_by(f64::total_cmp);
    let median =
        sorted.get(sorted.len() / 2).copied().filter(|_| sorted.len() > FEW_ARROWS).unwrap_or(0.0);
    let is_notable = |arrow| strength(arrow) * if is_drawn(arrow) { 1.5 } else { 1.0 } >= median;
    let nodes: BTreeSet<&str> = arrows.iter().flat_map(|&(from, to)| [from, to]).collect();
    let from_each = nodes.iter().flat_map(|&node| {
        best(Quota { most: 3, floor: 0.25 }, &|it| it.0 == node && is_notable(*it))
    });
    let mut drawn: BTreeSet<Arrow<'a>> = from_each.collect();
    let mut weakest_first: Vec<Arrow<'a>> = drawn.iter().copied().collect();
    weakest_first
        .sort_by(|&a, &b| is_drawn(a).cmp(&is_drawn(b)).then(strength(a).total_cmp(&strength(b))));
    for arrow in weakest_first {
        let (from, to) = arrow;
        let carries = |leg| drawn.contains(&leg) && strength(leg) >= 0.6 * strength(arrow);
        if nodes.iter().any(|&middle| carries((from, middle)) && carries((middle, to))) {
            drawn.remove(&arrow);
        }
    }
    for node in nodes {
        if !drawn.iter().any(|&(from, to)| from == node || to == node) {
            drawn.extend(best(Quota { most: 1, floor: 0.0 }, &|it| it.0 == node || it.1 == node));
        }
    }
    drawn
}

/// An id that depends only on the label, and is never one of Mermaid's keywords.
pub(super) fn node_id(label: &str) -> String {
    let plain: String =
        label.chars().map(|it| if it.is_ascii_alphanumeric() { it } else { '_' }).collect();
    match label.chars().all(|it| it.is_ascii_alphanumeric() || it == '_') {
        true => format!("_{plain}"),
        false => format!("_{plain}_{}", &sum(label)[..4]),
    }
}
