//! What is in `openspec/`: the specs, whoever wrote them, and the record of what was generated.

mod record;
mod spec;

use std::collections::{BTreeMap, BTreeSet};

use codelore_index::Repo;
use codelore_lang::paths;
use codelore_pages::drift::AnchorChecker;
use codelore_pages::page::Slug;
use codelore_pages::store::{Change, SPECS, check_for_conflict};
use codelore_pages::{Error, Wiki};

pub use self::record::RECORD;
pub(crate) use self::record::Record;
pub use self::spec::mark_edited;
pub(crate) use self::spec::{Part, Requirement, Spec, Stamp, Standing, without_comments};
use crate::Stage;

/// The folder as it was read, with the changes made since.
#[derive(Clone)]
pub(crate) struct Shelf {
    /// By path.
    pub(crate) specs: BTreeMap<String, Spec>,
    pub(crate) record: Record,
    /// The same two as they are on disk.
    stored: (BTreeMap<String, Spec>, Record),
}

impl Shelf {
    /// The record follows files that have moved.
    pub(crate) fn load(wiki: &Wiki, repo: &Repo) -> Result<Shelf, Error> {
        wiki.check_format()?;
        let (mut record, mut specs) = (Record::load(wiki)?, BTreeMap::new());
        for path in wiki.files_below(SPECS)?.into_iter().filter(|it| it.ends_with(".md")) {
            let bytes = wiki.read(&path)?.unwrap_or_default();
            let spec = Spec::decode(bytes).ok_or(Error::Encoding { path: path.clone() })?;
            specs.insert(path, spec);
        }
        let stored = (specs.clone(), record.clone());
        record.follow_moves(repo, || AnchorChecker::of(repo, specs.values().map(Spec::article)));
        Ok(Shelf { stored, specs, record })
    }

    /// Fails if a generated spec could not be written back as it is.
    pub(crate) fn check_is_writable(&self) -> Result<(), Error> {
        for (path, spec) in self.specs.iter().filter(|(path, _)| self.is_generated(path)) {
            check_for_conflict(path, spec.text())?;
            if !spec.is_utf8() {
                let cause = "only a spec in UTF-8 can be updated".to_owned();
                return Err(Error::Settings { path: path.clone(), cause });
            }
        }
        Ok(())
    }

    /// Every requirement that was generated, edited or not, with its spec's path.
    pub(crate) fn generated(&self) -> impl Iterator<Item = (&str, &Requirement, &Stamp)> {
        self.specs.iter().flat_map(|(path, spec)| {
            let requirements = spec.requirements().iter();
            requirements.filter_map(move |it| Some((path.as_str(), it, it.stamp.as_ref()?)))
        })
    }

    /// The source files that a stage has read, as far as can be told.
    pub(crate) fn seen_paths(&self) -> BTreeSet<&str> {
        let cited = self.generated().flat_map(|it| &it.2.anchors).map(|it| &it.target.path);
        self.record.read.values().flatten().chain(cited).map(String::as_str).collect()
    }

    /// Where a stage writes about a domain. A spec that a person wrote keeps its folder to itself.
    pub(crate) fn path_for(&self, stage: Stage, domain: &str) -> String {
        let slug = Slug::new(domain);
        let is_reserved = Stage::ALL.iter().any(|it| it.spec() == Some(slug.as_str()));
        let mut name = match stage.spec() {
            Some(name) => name.to_owned(),
            None if is_reserved => format!("{slug}-domain"),
            None => slug.to_string(),
        };
        loop {
            let path = format!("{SPECS}/{name}/spec.md");
            // Some file systems ignore case.
            let mut namesakes = self.specs.keys().filter(|it| it.to_lowercase() == path);
            if namesakes.all(|it| self.is_generated(it)) {
                return path;
            }
            name.push_str("-generated");
        }
    }

    /// Whether a person has deleted the generated spec that was here.
    pub(crate) fn was_deleted(&self, path: &str) -> bool {
        self.record.specs.contains(path) && !self.specs.contains_key(path)
    }

    /// The specs that have lost their last requirement since they were read, and have nothing of a person's.
    pub(crate) fn emptied(&self) -> Vec<String> {
        let emptied = self
            .specs
            .iter()
            .filter(|(path, spec)| spec.is_husk() && self.stored.0.get(*path) != Some(spec));
        emptied.map(|(path, _)| path.clone()).collect()
    }

    pub(crate) fn was_stored(&self, path: &str) -> bool {
        self.stored.0.contains_key(path)
    }

    pub(crate) fn changes(&self) -> Vec<Change> {
        let (specs, record) = &self.stored;
        let written = self.specs.iter().filter(|(path, spec)| specs.get(*path) != Some(spec));
        let removed = specs.keys().filter(|path| !self.specs.contains_key(*path));
        (written.map(|(path, spec)| Change::write(path, spec.text())))
            .chain(removed.map(Change::remove))
            .chain((self.record != *record).then(|| self.record.change()))
            .collect()
    }

    fn is_generated(&self, path: &str) -> bool {
        let has_stamp = |spec: &Spec| spec.requirements().iter().any(|it| it.stamp.is_some());
        self.record.specs.contains(path) || self.specs.get(path).is_some_and(has_stamp)
    }
}

/// Such as `pricing` for `openspec/specs/pricing/spec.md`.
pub(crate) fn name_of(path: &str) -> &str {
    let below = paths::below(SPECS, path).unwrap_or(path);
    below.strip_suffix("/spec.md").unwrap_or(below)
}
