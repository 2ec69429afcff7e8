//! Chooses the boxes and arrows of a map. All of them would be a tangle.

use codelore_api::{MapEdge, MapNode, MapNodeKind, MapView};

use super::route;
use crate::diagram::{Arrow, Diagram, Node};
use crate::site::{Site, counted, split_path};

pub(crate) const MOST_DRAWN: usize = 20;
/// Of a file's dependencies, and of its dependents.
const MOST_ON_A_SIDE: usize = 10;
const SMALLEST: f64 = 13.0;
const LARGEST: f64 = 25.0;

/// The most important parts of a domain or of the whole.
pub(super) fn inside(site: &Site<'_>, view: &MapView<'_>) -> Diagram {
    // Tests are drawn only where they are all there is, or are whole domains.
    let has_main = view.nodes.iter().any(|node| node.is_main);
    let is_drawn = |&index: &usize| {
        !has_main || view.nodes[index].is_main || view.nodes[index].kind == MapNodeKind::Domain
    };
    let drawn: Vec<usize> = (0..view.nodes.len()).filter(is_drawn).take(MOST_DRAWN).collect();
    let mut diagram = diagram(site, view, &drawn, LARGEST);
    diagram.arrows = strongest(diagram.arrows, drawn.len());
    let files = || {
        drawn.iter().map(|&index| &view.nodes[index]).filter(|node| node.kind == MapNodeKind::File)
    };
    let mut shared = files().next().map_or("", |node| split_path(&node.name).0);
    while !files().all(|node| node.name.starts_with(shared)) {
        shared = split_path(shared).0;
    }
    let domain = view.trail.last().map(|name| format!("{name}/")).unwrap_or_default();
    for (node, source) in diagram.nodes.iter_mut().zip(drawn.iter().map(|&it| &view.nodes[it])) {
        let prefix = if source.kind == MapNodeKind::File { shared } else { &domain };
        node.label = source.name.strip_prefix(prefix).unwrap_or(&source.name).to_owned();
        if source.kind == MapNodeKind::File {
            node.note.clear();
        }
    }
    // The badges tell which boxes are in a cycle, and where all are, every arrow would be marked.
    diagram.arrows.iter_mut().for_each(|arrow| arrow.is_in_cycle &= arrow.is_mutual);
    diagram
}

/// A file between the most important of its dependents and of its dependencies.
pub(super) fn around(site: &Site<'_>, view: &MapView<'_>) -> Diagram {
    let mut is_used = vec![false; view.nodes.len()];
    view.edges.iter().for_each(|edge| is_used[edge.to] = true);
    let side = |wanted: bool| {
        (1..is_used.len())
            .filter(|&it| is_used[it] == wanted)
            .take(MOST_ON_A_SIDE)
            .collect::<Vec<_>>()
    };
    let drawn = [vec![0], side(true), side(false)].concat();
    let mut diagram =
        Diagram { runs_rightwards: true, ..diagram(site, view, &drawn, SMALLEST + 3.0) };
    for arrow in diagram.arrows.iter_mut().filter(|arrow| arrow.is_mutual && arrow.to == 0) {
        (arrow.from, arrow.to) = (0, arrow.from);
    }
    (diagram.nodes[0].size, diagram.nodes[0].class) = (21.0, "focus".to_owned());
    diagram.nodes[0].href = site.place(&view.nodes[0].name, None);
    diagram
}

/// With one arrow for each pair of the `drawn` nodes that has an edge, in its stronger direction.
fn diagram(site: &Site<'_>, view: &MapView<'_>, drawn: &[usize], largest: f64) -> Diagram {
    let place = |node: usize| drawn.iter().position(|&it| it == node);
    let edges: Vec<(usize, usize, &MapEdge)> =
        view.edges.iter().filter_map(|it| Some((place(it.from)?, place(it.to)?, it))).collect();
    let heaviest = edges.iter().map(|it| it.2.weight).max().unwrap_or(1) as f64;
    let arrow = |&(from, to, edge): &(usize, usize, &MapEdge)| {
        let back = edges.iter().find(|it| (it.0, it.1) == (to, from)).map(|it| it.2);
        let is_main = back.is_none_or(|back| (edge.weight, from) > (back.weight, to));
        // Among domains, a few stray imports against the flow would mark nearly every arrow.
        let is_file = view.nodes[edge.from].kind == MapNodeKind::File
            && view.nodes[edge.to].kind == MapNodeKind::File;
        let back = back.filter(|back| is_file || back.weight * 4 >= edge.weight);
        let is_in_cycle = edge.in_cycle && (is_file || back.is_some_and(|back| back.in_cycle));
        let strength = (edge.weight as f64 / heaviest.max(8.0)).sqrt();
        is_main.then_some(Arrow { from, to, strength, is_mutual: back.is_some(), is_in_cycle })
    };
    let importances = || drawn.iter().map(|&index| view.nodes[index].importance.sqrt());
    let own = importances().zip(drawn).filter(|it| view.nodes[*it.1].is_main).map(|it| it.0);
    let (least, most) =
        (own.reduce(f64::min).unwrap_or(0.0) * 0.9, importances().fold(1e-9, f64::max));
    let nodes = drawn.iter().zip(importances()).enumerate().map(|(at, (&index, importance))| {
        let share = ((importance - least) / (most - least)).max(0.0);
        let uses = edges.iter().filter(|it| it.0 == at).map(|it| it.1).collect();
        Node {
            size: SMALLEST + (largest - SMALLEST) * share,
            uses,
            ..node(site, &view.nodes[index], share)
        }
    });
    Diagram {
        nodes: nodes.collect(),
        arrows: edges.iter().filter_map(arrow).collect(),
        runs_rightwards: false,
    }
}

fn node(site: &Site<'_>, node: &MapNode, share: f64) -> Node {
    let (folder, name) = split_path(&node.name);
    let (label, note, size) = match node.kind {
        MapNodeKind::Domain => {
            (&*node.name, counted(node.files, "file"), counted(node.files, "file"))
        }
        _ => (name, folder.to_owned(), counted(node.lines as usize, "line")),
    };
    let cycles = match node.files_in_cycles {
        0 => String::new(),
        _ if node.kind == MapNodeKind::File => ", in a cycle".to_owned(),
        count => format!(", {count} in cycles"),
    };
    let tone = if node.is_main {
        ["minor", "middle", "major"][((share * 3.0) as usize).min(2)]
    } else {
        "aside"
    };
    Node {
        label: label.to_owned(),
        note,
        tooltip: format!("{}: {size}{cycles}", node.name),
        href: site.href(&route(node)),
        class: format!("{} {tone}", node.kind),
        // In a large repository, nearly every domain has some file in some cycle.
        is_in_cycle: node.files_in_cycles * 8 >= node.files,
        ..Node::default()
    }
}

/// Each node's strongest arrow, and its next unless two others imply that. Arrows against the main
/// flow are left out, so that the picture shows layers, unless a node would be left alone.
fn strongest(mut arrows: Vec<Arrow>, nodes: usize) -> Vec<Arrow> {
    if arrows.len() <= nodes {
        return arrows;
    }
    arrows.sort_by(|a, b| b.strength.total_cmp(&a.strength));
    let layers = layers(&arrows, nodes);
    let all: Vec<(usize, usize)> = arrows.iter().map(|arrow| (arrow.from, arrow.to)).collect();
    let nth = |node: usize, position: usize| {
        all.iter().filter(|it| it.0 == node && layers[it.0] < layers[it.1]).nth(position).copied()
    };
    let seconds: Vec<(usize, usize)> = (0..nodes).filter_map(|node| nth(node, 1)).collect();
    let mut kept: Vec<(usize, usize)> = (0..nodes).filter_map(|node| nth(node, 0)).collect();
    kept.extend(&seconds);
    for (from, to) in seconds {
        if (0..nodes).any(|middle| kept.contains(&(from, middle)) && kept.contains(&(middle, to))) {
            kept.retain(|&it| it != (from, to));
        }
    }
    for node in 0..nodes {
        let touches = |it: &&(usize, usize)| it.0 == node || it.1 == node;
        if !kept.iter().any(|it| touches(&it)) {
            kept.extend(all.iter().find(touches));
        }
    }
    arrows.retain(|arrow| kept.contains(&(arrow.from, arrow.to)));
    arrows
}

/// By node, its place in an order that most of the arrows' weight follows. The next is always the
/// one that uses the remaining nodes most and is used by them least.
fn layers(arrows: &[Arrow], nodes: usize) -> Vec<usize> {
    let mut places = vec![usize::MAX; nodes];
    for place in 0..nodes {
        let remaining =
            || arrows.iter().filter(|it| places[it.from].min(places[it.to]) == usize::MAX);
        let weight = |end: fn(&Arrow) -> usize, node: usize| -> f64 {
            remaining().filter(|it| end(it) == node).map(|it| it.strength.powi(2)).sum()
        };
        let share =
            |&node: &usize| (weight(|it| it.from, node) + 1e-9) / (weight(|it| it.to, node) + 1e-9);
        let open = (0..nodes).filter(|&node| places[node] == usize::MAX);
        let next = open.max_by(|a, b| share(a).total_cmp(&share(b)));
        next.into_iter().for_each(|node| places[node] = place);
    }
    places
}
