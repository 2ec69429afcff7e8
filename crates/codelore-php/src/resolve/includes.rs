//! The files that `include` and `require` name.

use std::collections::{BTreeMap, BTreeSet};

use codelore_facts::{FileId, ImportTarget, Scope, paths};

use super::{PhpResolver, key};
use crate::details::{Piece, Table};

/// By key: the constants that have one known value in the whole repository.
pub(super) type Constants = BTreeMap<String, String>;

/// Stands for the root at the start of a path.
const ROOT: &str = "\u{1}";
const UNKNOWN: &str = "\0";
/// Constants are made of each other.
const ROUNDS: usize = 4;
const LONGEST_PATH: usize = 1024;

impl PhpResolver<'_> {
    pub(super) fn work_out_constants(&mut self, files: &[FileId]) {
        for _ in 0..ROUNDS {
            let mut values: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
            for &file in files {
                for global in
                    self.files[&file].details.globals.iter().filter(|it| !it.value.is_empty())
                {
                    let text = self.joined(file, &global.value);
                    if !text.contains(UNKNOWN) && text.len() <= LONGEST_PATH {
                        values
                            .entry(key(Table::Constant, &global.name))
                            .or_default()
                            .insert(tidied(text));
                    }
                }
            }
            values.retain(|_, texts| texts.len() == 1);
            self.constants = values
                .into_iter()
                .filter_map(|(name, mut texts)| Some((name, texts.pop_first()?)))
                .collect();
        }
    }

    pub(super) fn included(&self, file: FileId, path: &[Piece]) -> ImportTarget {
        let (project, text) = (self.project, self.joined(file, path));
        let end = text.rsplit(UNKNOWN).next().unwrap_or_default();
        let at = |folder: &str, relative: &str| {
            project.file_at(&project.real_path(&paths::join(folder, relative)?))
        };
        let found = match text.strip_prefix(ROOT) {
            _ if end.len() < text.len() => self.only_file_ending_in(end),
            Some(below) => at("", below.trim_start_matches('/')),
            None if text.starts_with('/') => None,
            // PHP tries the working folder, which is mostly that of a script further up.
            None => paths::ancestors(paths::parent(project.path(file)))
                .find_map(|folder| at(folder, &text)),
        };
        match found {
            Some(found) => ImportTarget::Files([found].into()),
            None if end.contains("vendor/") || end.ends_with("autoload.php") => {
                ImportTarget::External("composer".to_owned())
            }
            None if text.contains(UNKNOWN) => {
                ImportTarget::Unresolved("its path is worked out at run time".to_owned())
            }
            None => ImportTarget::Unresolved("there is no such file".to_owned()),
        }
    }

    /// Where only the end of a path is known, and that has the whole name of a file.
    fn only_file_ending_in(&self, end: &str) -> Option<FileId> {
        let end = &end[end.find('/')?..];
        let end = format!("/{}", end.trim_start_matches(['/', '.']));
        let named = self.project.files_named(paths::file_name(&end));
        let mut fitting =
            named.filter(|&file| format!("/{}", self.project.path(file)).ends_with(&end));
        fitting.next().filter(|_| fitting.next().is_none())
    }

    fn joined(&self, file: FileId, pieces: &[Piece]) -> String {
        let text = |piece: &Piece| match piece {
            Piece::Text(text) => Some(text.clone()),
            Piece::File => Some(format!("{ROOT}/{}", self.project.path(file))),
            Piece::Above(path, levels) => {
                let path = Some(self.joined(file, path)).filter(|it| !it.contains(UNKNOWN))?;
                let up = |path: String, _| {
                    Some(path.trim_end_matches('/').rsplit_once('/')?.0.to_owned())
                };
                (0..*levels).try_fold(tidied(path), up)
            }
            Piece::Constant(name, scope) => self.constant(file, *scope, name),
            Piece::Unknown => None,
        };
        pieces.iter().map(|piece| text(piece).unwrap_or_else(|| UNKNOWN.to_owned())).collect()
    }

    fn constant(&self, file: FileId, scope: Scope, name: &str) -> Option<String> {
        let (candidates, _) = self.candidates(file, scope, name, Table::Constant);
        candidates
            .iter()
            .find_map(|whole| self.constants.get(&key(Table::Constant, whole)).cloned())
    }
}

/// Two ways to write one path below the root come out the same.
fn tidied(path: String) -> String {
    let below = path.strip_prefix(ROOT).and_then(|below| paths::join("", below.trim_matches('/')));
    let slash = if path.ends_with('/') { "/" } else { "" };
    match below {
        Some(below) if below.is_empty() => format!("{ROOT}{slash}"),
        Some(below) => format!("{ROOT}/{below}{slash}"),
        None => path,
    }
}
