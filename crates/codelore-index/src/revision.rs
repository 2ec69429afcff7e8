//! The snapshot of another state of the tree, made in memory.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use codelore_lang::{Facts, FileId, Project, ProjectFile, link};
use codelore_text::decode;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::cache::digest;
use crate::git::FileChange;
use crate::repo::Connections;
use crate::source::{self, Summary};
use crate::{File, FileMap, Repo, Source};

struct Version {
    is_included: bool,
    summary: Option<Summary>,
    facts: Facts,
    /// Absent where they are those on disk.
    bytes: Option<Vec<u8>>,
}

impl Repo {
    /// The repository with each of these paths as it was. What is out of sight stays so.
    pub fn with_old_versions(&self, changes: &[FileChange]) -> Repo {
        let is_in_sight = |change: &&FileChange| {
            !change.path.ends_with('/')
                && self.out_of_sight(&change.path).is_none()
                && self.symlinks().all(|(link, _)| link != change.path)
        };
        let changes: Vec<&FileChange> = changes.iter().filter(is_in_sight).collect();
        let mut versions: BTreeMap<&str, Version> = self.versions().into_iter().collect();
        let old: Vec<Option<Version>> = changes.par_iter().map(|it| old_version(it)).collect();
        let mut absent = self.absent.clone();
        for (change, old) in changes.iter().zip(old) {
            match old {
                Some(old) => _ = versions.insert(&change.path, old),
                None => absent.extend(versions.remove(&*change.path).map(|_| change.path.clone())),
            }
        }
        absent.sort_unstable();
        let (paths, versions): (Vec<&str>, Vec<Version>) = versions.into_iter().unzip();
        let read = |file: FileId| match &versions[file.index()].bytes {
            Some(bytes) => decode(bytes.clone()),
            None => source::read_text(&self.root.join(paths[file.index()])),
        };
        let files = paths.iter().zip(&versions);
        let listed = files
            .clone()
            .map(|(path, it)| ProjectFile { path, facts: it.summary.as_ref().map(|_| &it.facts) });
        let (connections, uses) = Connections::of(
            link(&Project::new(listed.collect(), self.symlinks(), &read)),
            Vec::new(),
        );
        let summaries: Vec<_> =
            files.clone().map(|(path, it)| (*path, it.summary.as_ref())).collect();
        let (described, sources) = Source::all(&summaries, &connections.test_files);
        let files = files.zip(described).map(|((path, it), source)| File {
            path: (*path).to_owned(),
            source,
            is_included: it.is_included,
        });
        let (files, mut kept, mut facts) = (files.collect(), FxHashMap::default(), Vec::new());
        for (file, version) in (0..).map(FileId).zip(versions) {
            kept.extend(version.bytes.map(|bytes| (file, bytes)));
            facts.push(version.facts);
        }
        let contents: Vec<_> = changes.iter().map(|change| (&change.path, &change.old)).collect();
        let map = FileMap {
            root: self.root.clone(),
            filters: self.filters.clone(),
            files,
            sources,
            skipped: self.skipped.clone(),
            symlinks: self.symlinks.clone(),
            sight: Arc::clone(&self.sight),
            repositories: self.repositories.clone(),
            unread: OnceLock::new(),
            connections,
            graph: OnceLock::new(),
            data_edges: OnceLock::new(),
            cache: Arc::clone(&self.cache),
            state: digest((self.state, contents)),
            generation: self.generation + 1,
            absent,
            kept,
        };
        Repo { map, facts, uses, application: OnceLock::new() }
    }

    fn versions(&self) -> Vec<(&str, Version)> {
        let version = |(index, file): (usize, &File)| Version {
            is_included: file.is_included,
            summary: file.source.as_ref().map(Source::summary),
            facts: self.facts[index].clone(),
            bytes: self.kept.get(&FileId(index as u32)).cloned(),
        };
        self.files.par_iter().enumerate().map(|it| (it.1.path.as_str(), version(it))).collect()
    }
}

impl FileMap {
    /// Whether this state of the tree has anything at the path, in the map or not.
    pub fn has_path(&self, path: &str) -> bool {
        self.file_at(path).is_some()
            || self.absent.binary_search_by(|absent| absent.as_str().cmp(path)).is_err()
                && self.root.join(path).symlink_metadata().is_ok()
    }
}

fn old_version(change: &FileChange) -> Option<Version> {
    let bytes = change.old.clone()?;
    let bytes = if bytes.len() as u64 <= source::MOST_BYTES { bytes } else { Vec::new() };
    let (summary, facts) = source::parse(&change.path, bytes.clone()).ok().flatten().unzip();
    Some(Version {
        is_included: true,
        summary,
        facts: facts.unwrap_or_default(),
        bytes: Some(bytes),
    })
}
