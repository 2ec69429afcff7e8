//! Where code has gone, as far as the hashes of anchors prove it.

use std::collections::BTreeMap;

use codelore_lang::paths;

use super::CurrentCode;
use crate::anchor::Target;

#[derive(Default)]
pub struct Moves {
    pub(super) targets: BTreeMap<Target, Target>,
    /// The files that are no more, and the folders that went with them.
    paths: BTreeMap<String, String>,
    /// Both the other way round, with targets as their ids.
    origins: BTreeMap<String, String>,
}

impl Moves {
    pub(super) fn note(&mut self, code: &CurrentCode<'_>, from: Target, to: Target) {
        let (mut old, mut new) = (from.path.as_str(), to.path.as_str());
        while !old.is_empty()
            && !code.has_path(old)
            && code.repo.out_of_sight(&format!("{old}/")).is_none()
        {
            self.paths.entry(old.to_owned()).or_insert_with(|| new.to_owned());
            self.origins.entry(new.to_owned()).or_insert_with(|| old.to_owned());
            // A file that got another name too says nothing about its folder.
            if paths::file_name(old) != paths::file_name(new) {
                break;
            }
            (old, new) = (paths::parent(old), paths::parent(new));
        }
        self.origins.insert(to.to_string(), from.to_string());
        self.targets.insert(from, to);
    }

    pub fn is_empty(&self) -> bool {
        self.targets.is_empty()
    }

    /// Where a file, or a folder with its final `/`, would be if it went with what lay around it.
    pub(super) fn destination(&self, path: &str) -> Option<String> {
        translate(&self.paths, path)
    }

    /// The path or symbol id that this one would have had.
    pub fn origin(&self, id: &str) -> Option<String> {
        let with_its_file = || {
            let (path, symbol) = id.split_at(id.find('#').unwrap_or(id.len()));
            Some(translate(&self.origins, path)? + symbol)
        };
        self.origins.get(id).cloned().or_else(with_its_file)
    }
}

/// Applies the change of the path itself, or else of the nearest folder above it.
fn translate(changes: &BTreeMap<String, String>, path: &str) -> Option<String> {
    let (old, new) = paths::ancestors(path).find_map(|outer| changes.get_key_value(outer))?;
    let rest = path.strip_prefix(old.as_str())?;
    Some(if new.is_empty() {
        rest.trim_start_matches('/').to_owned()
    } else {
        format!("{new}{rest}")
    })
    .filter(|moved| !old.is_empty() && !moved.is_empty())
}
