//! The operations of codelore, as a library: one method of [`Codelore`] and one result type each.
//!
//! Every operation that reads code first brings the index up to date, so results are never stale. Each result
//! serializes to the JSON that the command of the same name prints. To run several operations on one
//! loading of the index, take a [`Snapshot`], or use [`Codelore::keep_snapshot`].
//!
//! ```
//! use codelore_api::{Codelore, DepsQuery};
//!
//! # let folder = tempfile::tempdir()?;
//! # let root = folder.path();
//! std::fs::write(root.join("cart.py"), "import tax")?;
//! std::fs::write(root.join("tax.py"), "RATE = 0.2")?;
//!
//! let codelore = Codelore::open(root)?.cache_folder(None);
//! let users = codelore.deps(&DepsQuery::new("tax.py").reverse(true))?;
//! assert_eq!(users.files[0].path, "cart.py");
//!
//! let wiki = codelore.build(false)?;
//! assert_eq!(wiki.overview, ".lore/wiki/articles/overview.md");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![warn(missing_docs)]

mod analyze;
mod answers;
mod application;
mod build;
mod callers;
mod catalog;
mod check;
mod compile;
mod cover;
mod cycles;
mod deletion;
mod deps;
mod documents;
mod domains;
mod drift;
mod entity;
mod error;
mod export;
mod files;
mod find;
mod flow;
mod graph;
mod graphml;
mod impact;
mod index_checks;
mod metrics;
mod models;
mod outline;
mod pack;
mod rank;
mod review;
mod search;
mod session;
mod snapshot;
mod spec;
mod watch;
#[doc(hidden)]
pub mod wording;
mod work;

pub use analyze::{
    Analysis, EntryPoint, ExternalPackage, ImportCounts, LanguageShare, Problem, Skipped,
    UnreadLanguage, UnresolvedImport,
};
pub use answers::{Answer, Citation, Passage, Question};
pub use application::{
    ApplicationQuery, ApplicationSetting, Entities, EntityField, EntityRelation, Gap, Gaps,
    Location, Route, Routes, SettingKind, Settings, StoredEntity, Task, TaskKind, Tasks,
};
pub use build::{Build, BuildQuery, BuiltPage, PageState};
pub use callers::{CallSite, Callers, CallersQuery, CallersSummary};
pub use catalog::{
    Catalog, CodeCitation, Definition, DocumentCitation, ForgeLinks, Highlight, HighlightKind,
    LinkTarget, MapEdge, MapNode, MapNodeKind, MapScope, MapView, Page, PageKind, PageLine,
    PageSummary, Pages, SourceFile,
};
pub use check::{Check, Rule, Violation};
pub use compile::{
    ArticleState, Compile, CompilePlan, CompileQuery, CompiledArticle, PlannedStage, SkippedSource,
    SourceName, UnsourcedLine,
};
pub use cover::{Cover, CoverQuery, ReachedFile, Relation};
pub use cycles::{Cycle, CycleKind, Cycles};
pub use deletion::{DeletedLine, DeletionReason};
pub use deps::{Dependency, Deps, DepsQuery, FilePath};
pub use documents::{
    ArticleLink, Diagnostic, Ingest, IngestOutcome, IngestQuery, IngestedSource, Init, Lint,
    Reindex, Severity, SkippedInput, SourceState, SourceStatus, Status,
};
pub use domains::{Domain, Domains, Grouping};
pub use drift::{
    Accepted, BrokenLink, ChangedDocument, Drift, DriftState, LineOwner, StaleLine, UncoveredCode,
    UnknownReason,
};
pub use error::{Error, ErrorKind};
pub use export::{Export, ExportFormat};
pub use find::{FindQuery, Found, NameFit, Symbol};
pub use flow::PathStep;
pub use graph::{EdgeKind, FileEdge, FileGraph, FileNode, FileRole};
pub use impact::{
    Change, ChangeKind, ChangeStatus, CodePlace, Impact, ImpactQuery, ImpactSummary,
    PossibleCaller, ReachedEntity, ReachedRoute, Touch, UnknownEffect,
};
pub use metrics::Metrics;
pub use models::{Config, ConfigScope, ModelChoice, RunSummary, Setting, SettingOrigin};
pub use outline::Outline;
pub use pack::{Pack, PackFormat, PackQuery, PackedFile, Shown};
pub use rank::{Measure, RankQuery, RankedFile, Ranking, SignificanceParts};
pub use review::{
    ChangedPart, InterfaceAction, InterfaceChange, InterfaceKind, NewDependency, Review,
    UsualChange,
};
pub use search::{Hit, Hits, SearchQuery};
pub use session::{Codelore, Event};
pub use snapshot::Snapshot;
pub use spec::{
    ChangedSpec, DroppedClaim, FailedCall, Grade, SpecPlan, SpecQuery, SpecStage, SpecState, Specs,
    StaleRequirement, Verification, VerifiedDomain, VerifiedFile, VerifyQuery,
};
pub use watch::Touched;
pub use work::{LineOperation, PendingWork, Submitted, Work, WorkList};
