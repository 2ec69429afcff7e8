//! The way from a definition or a route to another, or to a table.

use codelore_context::application::Wiring;
use codelore_context::flow;
use serde::Serialize;

use crate::cover::target_id;
use crate::error::from_index;
use crate::{Error, FilePath, Snapshot, entity};

/// One use in a chain of them.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PathStep {
    /// The file that has the use.
    pub path: String,
    /// From 1.
    pub line: u32,
    /// The id of what is used.
    pub to: String,
}

impl Snapshot {
    pub(crate) fn flow(&self, from: &str, to: &str) -> Result<FilePath, Error> {
        let repo = self.repo()?;
        let (from, to) = (entity::resolve(repo, from, None)?, entity::resolve(repo, to, None)?);
        [&from, &to].into_iter().try_for_each(|end| entity::refuse_unread(repo, end))?;
        let wiring = &Wiring::new(repo).map_err(from_index)?;
        let chain = flow::between(repo, wiring, &from, &to);
        let mut ids: Vec<String> = chain.iter().map(|(place, _)| place.id(repo)).collect();
        for (end, entity) in [(0, &from), (ids.len().saturating_sub(1), &to)] {
            if let Some(id) = ids.get_mut(end).filter(|_| entity.lines.is_some()) {
                *id = target_id(repo, entity);
            }
        }
        let steps = chain.windows(2).zip(ids.iter().skip(1)).map(|(pair, id)| PathStep {
            path: repo.path(pair[0].0.file).to_owned(),
            line: pair[1].1,
            to: id.clone(),
        });
        Ok(FilePath {
            steps: Some(steps.collect()),
            path: ids,
            edges: Vec::new(),
            reverse_exists: !flow::between(repo, wiring, &to, &from).is_empty(),
            links: None,
        })
    }
}
