//! The lines whose code has changed under them.

use codelore_context::domains::Evidence;
use codelore_context::{Usage, importance};
use codelore_index::{Repo, Unseen};
use codelore_pages::Wiki;
use codelore_pages::anchor::Basis;
use codelore_pages::drift::{
    self, AnchorChecker, Fact, LineSelector, Obstacle, StaleAnchor, State,
};
use codelore_pages::page::{Owner, Passage, is_cited_as};
use codelore_pages::store::AnchoredPage;
use codelore_text::secrets;
use codelore_wiki::sources::Sources;
use serde::Serialize;

use crate::error::from_wiki;
use crate::wording::misread;
use crate::{Codelore, Error, ErrorKind, Snapshot};

/// How the wiki and the specs compare with the code.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Drift {
    /// An entry for each anchor that does not hold, by file and line.
    pub stale: Vec<StaleLine>,
    /// Important code that no line rests on, and that the next build would add.
    pub uncovered: Vec<UncoveredCode>,
    /// The links in the repository's other Markdown that lead nowhere, by file and line.
    pub broken_links: Vec<BrokenLink>,
    /// The ingested documents that have changed under the lines which rest on them.
    pub changed_documents: Vec<ChangedDocument>,
    /// How many lines rest on code.
    pub checked: usize,
    /// How many of them rest on something of which nothing can be said.
    pub unknown: usize,
}

/// A line, and one piece of code that it rested on.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct StaleLine {
    /// The page, from the root.
    pub file: String,
    /// From 1.
    pub line: usize,
    /// The symbol id, or the path of a file or folder.
    pub anchor: String,
    /// What has become of it.
    pub state: DriftState,
    /// Why nothing can be said of it, if its state is unknown.
    pub reason: Option<UnknownReason>,
    /// Its id now, if it was moved or renamed.
    pub now: Option<String>,
    /// The file that used it, if the line rests on that use.
    pub used_by: Option<String>,
    /// The outside package that it imported, if the line rests on that import.
    pub package: Option<String>,
    /// What its file declared, such as `route GET /users`, if the line rests on that.
    pub fact: Option<String>,
    /// Whose line it is, and so who can mend it.
    pub owner: LineOwner,
    /// The line without its comment.
    pub text: String,
}

/// What has become of the code that a line rests on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum DriftState {
    /// The part that the line rests on is different.
    Changed,
    /// The same code is in another file.
    Moved,
    /// It was deleted or renamed.
    Gone,
    /// It is out of sight or does not parse, so nothing can be said.
    Unknown,
}

/// Why nothing can be said of the code that a line rests on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum UnknownReason {
    /// `--include` or `--exclude` leaves it out.
    Filtered,
    /// `.gitignore` or `.loreignore` leaves it out.
    Ignored,
    /// It is too large or cannot be opened, or lies in a folder that is skipped.
    Skipped,
    /// A sparse checkout leaves it out.
    NotCheckedOut,
    /// It is in a submodule that is not checked out.
    InAbsentSubmodule,
    /// Its file has a syntax error.
    DoesNotParse,
    /// The anchor is mistyped, or its comment is broken.
    UnreadableAnchor,
    /// A later codelore wrote the anchor.
    LaterVersion,
}

impl UnknownReason {
    fn of(obstacle: Obstacle) -> UnknownReason {
        match obstacle {
            Obstacle::OutOfSight(Unseen::Filtered) => UnknownReason::Filtered,
            Obstacle::OutOfSight(Unseen::Ignored) => UnknownReason::Ignored,
            Obstacle::OutOfSight(Unseen::Skipped) => UnknownReason::Skipped,
            Obstacle::OutOfSight(Unseen::NotCheckedOut) => UnknownReason::NotCheckedOut,
            Obstacle::OutOfSight(Unseen::InAbsentSubmodule) => UnknownReason::InAbsentSubmodule,
            Obstacle::DoesNotParse => UnknownReason::DoesNotParse,
            Obstacle::Unreadable => UnknownReason::UnreadableAnchor,
            Obstacle::LaterVersion => UnknownReason::LaterVersion,
        }
    }
}

/// Who may rewrite a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum LineOwner {
    /// [`Codelore::build`] does.
    Build,
    /// A model wrote it, and does.
    Model,
    /// A person wrote or changed it, and nobody else does.
    Person,
}

/// An ingested document whose present text the articles do not reflect.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ChangedDocument {
    /// A path from the root, a URL, or the name of a file outside the root.
    pub origin: String,
    /// How many lines rest on its earlier text.
    pub lines: usize,
    /// Whether the new text is ingested already, and only waits for a compile.
    pub ingested: bool,
}

impl ChangedDocument {
    /// What to do about it.
    pub fn remedy(&self) -> &'static str {
        if self.ingested {
            "run `codelore compile`"
        } else {
            "`codelore ingest` it again, and then compile"
        }
    }
}

/// A link to a file or a heading that is not there.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct BrokenLink {
    /// The document, from the root.
    pub file: String,
    /// From 1.
    pub line: u32,
    /// As it is written.
    pub target: String,
    /// Whether the file is there, and only its heading is not.
    pub lacks_heading: bool,
}

/// A file or a definition that deserves a line.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct UncoveredCode {
    /// The file, from the root.
    pub path: String,
    /// The symbol id, for a definition.
    pub symbol: Option<String>,
    /// The page of its domain.
    pub page: String,
}

/// The lines that a person vouched for.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Accepted {
    /// What was stale about them.
    pub accepted: Vec<StaleLine>,
}

impl DriftState {
    pub(crate) fn of(state: State) -> DriftState {
        match state {
            State::Changed => DriftState::Changed,
            State::Moved => DriftState::Moved,
            State::Gone => DriftState::Gone,
            State::Unknown => DriftState::Unknown,
        }
    }

    /// Whether a line that rests on such code may no longer be true.
    pub(crate) fn is_untrue(self) -> bool {
        matches!(self, DriftState::Changed | DriftState::Gone)
    }
}

impl LineOwner {
    pub(crate) fn of(owner: Owner) -> LineOwner {
        match owner {
            Owner::Build => LineOwner::Build,
            Owner::Model | Owner::Derived => LineOwner::Model,
            Owner::Person => LineOwner::Person,
        }
    }
}

impl Drift {
    /// Whether a line is known to be stale. One whose state is unknown is not.
    pub fn has_stale_lines(&self) -> bool {
        self.stale.iter().any(|line| line.state != DriftState::Unknown)
            || !self.changed_documents.is_empty()
    }
}

impl Codelore {
    /// Compares each line of the wiki and the specs with the code that it rests on, with no model.
    ///
    /// ```
    /// # use codelore_api::{Codelore, DriftState};
    /// # let folder = tempfile::tempdir()?;
    /// # let write = |name, text| std::fs::write(folder.path().join(name), text);
    /// write("tax.py", "def add_tax(price): ...")?;
    /// # let codelore = Codelore::open(folder.path())?.cache_folder(None);
    /// codelore.build(false)?;
    /// write("tax.py", "def add_tax(price, rate): ...")?;
    /// let stale = &codelore.drift()?.stale[0];
    /// assert_eq!((stale.anchor.as_str(), stale.state), ("tax.py#add_tax", DriftState::Changed));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn drift(&self) -> Result<Drift, Error> {
        self.with_snapshot(Snapshot::drift)
    }

    fn drift_in(&self, snapshot: &Snapshot) -> Result<Drift, Error> {
        let pages = &self.anchored_pages(snapshot)?;
        for page in pages {
            if let Some(defect) = &page.article.defect {
                self.warn(&misread(&page.path, defect));
            }
        }
        let passages = pages.iter().flat_map(|page| &page.article.passages);
        let count_lines = |passage: &Passage| passage.anchors().chunk_by(|a, b| a.0 == b.0).count();
        let checked = passages.map(count_lines).sum();
        let repo = snapshot.any_repo()?;
        self.begin("comparing");
        let (wiki, evidence) = (self.wiki(), snapshot.weigh(repo));
        let (judge, stale) = codelore_wiki::judge(&wiki, evidence, pages).map_err(from_wiki)?;
        let uncovered = codelore_wiki::uncovered(&wiki, evidence, &judge, pages);
        let uncovered = uncovered.map_err(from_wiki)?.into_iter().map(|it| UncoveredCode {
            symbol: it.target.symbol.is_some().then(|| it.target.to_string()),
            path: it.target.path,
            page: it.page,
        });
        let stale = describe(stale);
        let lines = stale.chunk_by(|a, b| (&a.file, a.line) == (&b.file, b.line));
        let unknown = lines.filter(|anchors| anchors.iter().any(|it| it.reason.is_some())).count();
        Ok(Drift {
            stale,
            uncovered: uncovered.collect(),
            broken_links: broken_links(repo)?,
            changed_documents: changed_documents(&wiki, pages),
            checked,
            unknown,
        })
    }

    /// Declares stale lines to be true of the code as it is now. Each place is `PAGE:LINE`, or a
    /// `PAGE` for the lines on it that are a person's. With no places, all of those are meant.
    pub fn accept(&self, places: &[String]) -> Result<Accepted, Error> {
        let places: Vec<LineSelector> =
            places.iter().map(|place| LineSelector::parse(place)).collect();
        let snapshot = self.lazy_snapshot()?;
        // Read once before the lock is taken, which would make a `.lore/` where there is none.
        let pages = self.anchored_pages(&snapshot)?;
        if let Some(place) = places.iter().find(|it| !pages.iter().any(|page| it.is_on(&page.path)))
        {
            let hint = "give PAGE:LINE as `codelore drift` shows it";
            return Err(Error::new(
                ErrorKind::Argument,
                format!("there is no page {}", place.page),
                hint,
            ));
        }
        let (repo, lock) = (snapshot.any_repo()?, self.wiki().lock().map_err(from_wiki)?);
        let mut pages = self.anchored_pages(&snapshot)?;
        // A document of the repository's is written to only if it is named.
        pages.retain(|page| is_ours(&page.path) || places.iter().any(|it| it.is_on(&page.path)));
        let judge = AnchorChecker::of(repo, pages.iter().map(|page| &page.article));
        let (accepted, changes) = drift::accept(&judge, &pages, &places).map_err(from_wiki)?;
        if let Some(StaleAnchor { path, line, anchor, .. }) =
            accepted.iter().find(|it| it.is_mistyped())
        {
            let message = format!("{path}:{line} rests on {}, which does not exist", anchor.target);
            let hint = "correct the anchor; `codelore find NAME --json` gives a symbol's id";
            return Err(Error::new(ErrorKind::Argument, message, hint));
        }
        let (ours, documents): (Vec<_>, Vec<_>) =
            changes.into_iter().partition(|it| is_ours(&it.path));
        lock.apply(&ours).map_err(from_wiki)?;
        documents
            .iter()
            .try_for_each(|change| self.wiki().rewrite_document(change))
            .map_err(from_wiki)?;
        for StaleAnchor { path, line, anchor, .. } in
            accepted.iter().filter(|it| it.verdict.now.is_none())
        {
            self.warn(&format!("{path}:{line} no longer rests on {}", anchor.target));
        }
        Ok(Accepted { accepted: describe(accepted) })
    }

    fn anchored_pages(&self, snapshot: &Snapshot) -> Result<Vec<AnchoredPage>, Error> {
        let pages = self.any_anchored_pages(snapshot.any_repo()?)?;
        if pages.is_empty() { Err(self.no_wiki()) } else { Ok(pages) }
    }

    /// Those of the wiki, the specs, and the repository's documents that have anchors.
    pub(crate) fn any_anchored_pages(&self, repo: &Repo) -> Result<Vec<AnchoredPage>, Error> {
        let mut pages = self.wiki().anchored_pages().map_err(from_wiki)?;
        pages.iter_mut().for_each(|page| codelore_spec::mark_edited(&mut page.article));
        pages.extend(drift::anchored_documents(repo).map_err(from_wiki)?);
        Ok(pages)
    }

    pub(crate) fn no_wiki(&self) -> Error {
        let message = format!("there is no wiki in {}", self.root().display());
        Error::new(ErrorKind::Wiki, message, "write one with `codelore build`")
    }
}

impl Snapshot {
    /// See [`Codelore::drift`].
    pub fn drift(&self) -> Result<Drift, Error> {
        self.codelore.drift_in(self)
    }
}

/// The anchors that do not hold in one state of the code.
pub(crate) fn stale_lines(repo: &Repo, pages: &[AnchoredPage]) -> Result<Vec<StaleLine>, Error> {
    let usage = Usage::new(repo);
    let evidence = Evidence { repo, usage: &usage, importance: &importance(repo, &usage) };
    let (_, stale) =
        codelore_wiki::judge(&Wiki::at(repo.root()), evidence, pages).map_err(from_wiki)?;
    Ok(describe(stale))
}

/// A damaged manifest is for `compile` to report.
fn changed_documents(wiki: &Wiki, pages: &[AnchoredPage]) -> Vec<ChangedDocument> {
    let sources = Sources::load(wiki).unwrap_or_default();
    let outdated = sources.outdated(wiki);
    let changed = sources.live.iter().filter_map(|source| {
        let file = outdated.iter().find(|it| it.0.id == source.id).map(|it| it.1.to_owned());
        let earlier = source.replaces.iter().chain(file.as_ref().map(|_| &source.id));
        let cites = |line: &&Passage| {
            line.provenance
                .sources
                .iter()
                .any(|cited| earlier.clone().any(|id| is_cited_as(id, &cited.id)))
        };
        let lines = pages.iter().flat_map(|it| &it.article.passages).filter(cites).count();
        let ingested = file.is_none();
        let origin = file.or_else(|| source.origin()).unwrap_or_else(|| source.title.clone());
        (lines > 0).then(|| ChangedDocument {
            origin: secrets::mask(&origin).into_owned(),
            lines,
            ingested,
        })
    });
    changed.collect()
}

pub(crate) fn broken_links(repo: &Repo) -> Result<Vec<BrokenLink>, Error> {
    let describe = |drift::BrokenLink { path, line, target, lacks_heading }| BrokenLink {
        file: path,
        line,
        target: secrets::mask(&target).into_owned(),
        lacks_heading,
    };
    Ok(drift::broken_links(repo).map_err(from_wiki)?.into_iter().map(describe).collect())
}

/// Whether a page is in one of the folders that codelore keeps.
pub(crate) fn is_ours(path: &str) -> bool {
    path.starts_with(".lore/") || path.starts_with("openspec/")
}

fn describe(stale: Vec<StaleAnchor>) -> Vec<StaleLine> {
    let describe = |StaleAnchor { path, line, text, owner, anchor, verdict, obstacle }| StaleLine {
        file: path,
        line,
        anchor: anchor.target.to_string(),
        state: DriftState::of(verdict.state),
        reason: obstacle.map(UnknownReason::of),
        now: verdict
            .now
            .filter(|now| now.target != anchor.target)
            .map(|now| now.target.to_string()),
        used_by: if let Basis::UsedBy(user) = &anchor.basis { Some(user.clone()) } else { None },
        package: if let Basis::Imports(name) = &anchor.basis { Some(name.clone()) } else { None },
        fact: if let Basis::Fact(key, _) = &anchor.basis {
            Some(Fact::in_words(key))
        } else {
            None
        },
        owner: LineOwner::of(owner),
        text: secrets::mask(&text).into_owned(),
    };
    let mut lines: Vec<StaleLine> = stale.into_iter().map(describe).collect();
    lines.dedup();
    lines
}
