//! The shortest chain of links between two articles.

use std::collections::{BTreeMap, VecDeque};

use codelore_pages::page::{Articles, Slug};

/// The link that joins two neighbours on a way.
#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    /// The article that holds the link, which may be the later of the two.
    pub from: Slug,
    pub line: usize,
    pub to: Slug,
}

/// The articles with both ends, and the links between them, which count in either direction.
pub fn way(articles: &Articles, start: &Slug, end: &Slug) -> Option<(Vec<Slug>, Vec<Step>)> {
    let graph = articles.link_graph();
    // Searching from the end leaves each article pointing at its next.
    let (mut next, mut queue) = (BTreeMap::from([(end, None)]), VecDeque::from([end]));
    while let Some(current) = queue.pop_front().filter(|_| !next.contains_key(start)) {
        for neighbour in graph.neighbours(current) {
            next.entry(neighbour).or_insert_with(|| {
                queue.push_back(neighbour);
                Some(current)
            });
        }
    }
    next.get(start)?;
    let slugs: Vec<Slug> = std::iter::successors(Some(start), |slug| next[slug]).cloned().collect();
    let step = |from: &Slug, to: &Slug| {
        let mut links = articles.get(from)?.links().into_iter();
        let link = links.find(|link| articles.follow(link).is_some_and(|it| it.slug == *to))?;
        Some(Step { from: from.clone(), line: link.line, to: to.clone() })
    };
    let steps =
        slugs.windows(2).filter_map(|it| step(&it[0], &it[1]).or_else(|| step(&it[1], &it[0])));
    let steps = steps.collect();
    Some((slugs, steps))
}
