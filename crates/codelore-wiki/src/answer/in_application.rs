//! The routes, stored entities, settings and tasks that fit a question.

use codelore_context::lookup::Entity;
use codelore_index::Repo;

use super::excerpts::Excerpt;
use super::terms::Terms;
use crate::fact_lines;

/// One that has less of the question than this shares a word with it by chance.
const LEAST_COVERAGE: f64 = 0.3;
const MOST: usize = 40;

pub(super) struct Found {
    pub(super) excerpt: Excerpt,
    pub(super) code: Entity,
}

/// The best first.
pub(super) fn search(repo: &Repo, terms: &mut Terms) -> Vec<Found> {
    let mut found = Vec::new();
    for fact in fact_lines::all(repo) {
        let fit = terms.fit(&[&fact.text, fact.kind.words()], 20.0);
        if fit.coverage >= LEAST_COVERAGE {
            let excerpt = Excerpt {
                path: repo.path(fact.place.file).to_owned(),
                lines: [fact.place.line as usize; 2],
                title: fact.kind.name().to_owned(),
                text: fact.text,
                is_verbatim: true,
                merit: fit.coverage,
            };
            found.push((fit.score, Found { excerpt, code: fact.code }));
        }
    }
    found.sort_by(|a, b| b.1.excerpt.merit.total_cmp(&a.1.excerpt.merit).then(b.0.total_cmp(&a.0)));
    let best = found.first().map_or(0.0, |it| it.1.excerpt.merit);
    found
        .into_iter()
        .map(|it| it.1)
        .filter(|it| it.excerpt.merit >= 0.6 * best)
        .take(MOST)
        .collect()
}
