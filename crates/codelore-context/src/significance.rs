//! A score from 0 to 100 for each file, from its name, its place, its content and its edges.

use codelore_graph::Graph;
use codelore_index::{Repo, Role, Source};
use codelore_lang::{Facts, FileId, Kind, Visibility, paths};
use serde::{Deserialize, Serialize};

use crate::words;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Significance {
    /// Up to 30.
    pub name: u8,
    /// Up to 25.
    pub path: u8,
    /// Up to 25.
    pub structure: u8,
    /// Up to 20.
    pub connectivity: u8,
}

impl Significance {
    pub fn total(self) -> u8 {
        self.name + self.path + self.structure + self.connectivity
    }
}

const TEST_POINTS: u8 = 5;
const NAME_POINTS: &[(&[&str], u8)] = &[
    (&["schema", "model", "entity"], 30),
    (&["service", "controller", "handler"], 28),
    (&["api", "route", "endpoint"], 25),
    (&["store", "reducer", "action"], 22),
    (&["index"], 15),
    (&["util", "helper", "constant"], 10),
    (&["test", "spec", "mock"], TEST_POINTS),
];
const FOLDER_POINTS: &[(&[&str], u8)] = &[
    (&["model", "entity"], 25),
    (&["service", "core"], 23),
    (&["api", "route"], 20),
    (&["component"], 18),
    (&["lib", "package"], 15),
];

/// The significance of each source file, by node.
pub fn significance(repo: &Repo) -> Vec<Significance> {
    let graph = repo.static_graph();
    repo.sources().map(|(file, source)| of_file(repo, &graph, file, source)).collect()
}

fn of_file(repo: &Repo, graph: &Graph, file: FileId, source: &Source) -> Significance {
    let path = repo.path(file);
    let is_test = source.role == Role::Test;
    Significance {
        name: if is_test { TEST_POINTS } else { best(NAME_POINTS, paths::stem(path)) },
        path: if is_test { TEST_POINTS } else { best(FOLDER_POINTS, paths::parent(path)) },
        structure: structure(repo.facts(file)),
        connectivity: doublings(graph.in_degree(source.node), 2.5, 14)
            + doublings(graph.out_degree(source.node), 1.5, 6),
    }
}

fn best(table: &[(&[&str], u8)], name: &str) -> u8 {
    let points_of =
        |word: String| table.iter().find(|row| row.0.contains(&&*word)).map(|row| row.1);
    words::normalized(name).filter_map(points_of).max().unwrap_or(0)
}

fn structure(facts: &Facts) -> u8 {
    let (mut classes, mut types, mut functions) = (0, 0, 0);
    for definition in facts.definitions.iter().filter(|it| it.parent.is_none() && !it.is_test) {
        let is_exported = definition.visibility != Visibility::Private;
        match definition.kind {
            Kind::Class | Kind::Struct => classes += 5,
            kind if kind.is_type() && is_exported => types += 3,
            Kind::Function if is_exported => functions += 2,
            _ => {}
        }
    }
    (classes.min(15) + types.min(12) + functions.min(10)).min(25) as u8
}

/// Points for each doubling of `count`, so that a hub does not drown the rest.
fn doublings(count: usize, points: f64, most: u8) -> u8 {
    (((count + 1) as f64).log2() * points).round().min(f64::from(most)) as u8
}
