//! The pages that answer a newcomer's questions about the whole project.

mod commands;
mod data;
mod endpoints;
mod flows;
mod library;
mod recipes;
mod running;
mod settings;

use std::collections::BTreeMap;

use codelore_context::application::deployables::{Deployable, DeployableKind, deployables};
use codelore_context::application::entity_of_route;
use codelore_context::domains::DomainId;
use codelore_context::public_api::public_api;
use codelore_frameworks::{Application, GapCause, Topic as Area};
use codelore_lang::{EntryKind, FileId, SymbolId};
use codelore_pages::anchor::{Basis, Target};
use codelore_pages::markdown;
use codelore_pages::merge::DraftLine;

pub(super) use self::endpoints::url_groups;
use super::atlas::Atlas;
use super::draft::{Cited, Draft};

/// With more rows than this, the larger domains get pages of their own. GitHub shows no longer page.
const MOST_ROWS: usize = 400;
const FEWEST_ROWS_APART: usize = 20;

/// In the order in which a newcomer asks.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Subject {
    Running,
    Endpoints,
    Library,
    Commands,
    Data,
    Settings,
    Flows,
    Recipes,
}

impl Subject {
    pub(super) const ALL: [Subject; 8] = {
        use Subject::{Commands, Data, Endpoints, Flows, Library, Recipes, Running, Settings};
        [Running, Endpoints, Library, Commands, Data, Settings, Flows, Recipes]
    };

    pub(super) fn question(self) -> &'static str {
        match self {
            Subject::Running => "How do I run and test it?",
            Subject::Endpoints => "What does it serve?",
            Subject::Library => "What does it offer to other code?",
            Subject::Commands => "Which commands does it have?",
            Subject::Data => "What does it store?",
            Subject::Settings => "How is it configured?",
            Subject::Flows => "How does the work flow through it?",
            Subject::Recipes => "Where would I add something?",
        }
    }
}

/// The few things that the overview may name of a page, each with its weight.
pub(super) type Gist = Vec<(Cited, f64)>;
type Writer = fn(&mut Draft<'_>, &Project<'_>, Option<DomainId>) -> Gist;

/// Each with its page's name and its title.
const SUBJECTS: [(Subject, &str, &str, Writer); 8] = [
    (Subject::Running, "running-and-testing", "Running and testing", running::write),
    (Subject::Endpoints, "http-endpoints", "Endpoints", endpoints::write),
    (Subject::Library, "public-api", "Public API", library::write),
    (Subject::Commands, "commands-and-flags", "Commands and flags", commands::write),
    (Subject::Data, "data-model", "Data model", data::write),
    (Subject::Settings, "settings-reference", "Settings", settings::write),
    (Subject::Flows, "main-flows", "Main flows", flows::write),
    (Subject::Recipes, "adding-a-feature", "Adding a feature", recipes::write),
];

/// A page that there may be.
#[derive(Clone)]
pub(super) struct Topic {
    pub(super) subject: Subject,
    /// Present if it has one domain's share of a large table.
    pub(super) domain: Option<DomainId>,
    /// As its record has it.
    pub(super) name: String,
    pub(super) title: String,
    pub(super) path: String,
}

/// A page that has something to say.
pub(super) struct Written {
    pub(super) topic: Topic,
    pub(super) lines: Vec<DraftLine>,
    pub(super) gist: Gist,
}

/// What the project does, as the pages need it.
pub(super) struct Project<'a> {
    pub(super) application: &'a Application,
    pub(super) deployables: Vec<Deployable<'a>>,
    /// Empty unless it is mainly a library. The most needed come first.
    api: Vec<(SymbolId, f64)>,
    pub(super) topics: Vec<Topic>,
}

impl<'a> Project<'a> {
    /// `has_page` tells whether a topic has one already, and `path_of` gives any its path.
    pub(super) fn new(
        atlas: &Atlas<'a>,
        application: &'a Application,
        has_page: impl Fn(&str) -> bool,
        mut path_of: impl FnMut(&str) -> String,
    ) -> Project<'a> {
        let deployables = deployables(atlas.evidence(), application);
        let mut api = if is_library(atlas, application, &deployables) {
            public_api(atlas.evidence())
        } else {
            Vec::new()
        };
        api.sort_by(|a, b| b.1.total_cmp(&a.1));
        let mut topics = Vec::new();
        for (subject, name, title, _) in SUBJECTS {
            let mut add = |domain, name: String, title| {
                topics.push(Topic { subject, domain, path: path_of(&name), name, title })
            };
            add(None, name.to_owned(), title.to_owned());
            let rows = rows_of(subject, application);
            let mut sizes: BTreeMap<DomainId, usize> = BTreeMap::new();
            rows.iter()
                .filter_map(|&file| atlas.domain_of(file))
                .for_each(|it| *sizes.entry(it).or_default() += 1);
            for (domain, size) in sizes {
                let name = format!("{name}/{}", atlas.name(domain));
                if rows.len() > MOST_ROWS && size >= FEWEST_ROWS_APART || has_page(&name) {
                    add(Some(domain), name, format!("{title} of {}", atlas.name(domain)));
                }
            }
        }
        Project { application, deployables, api, topics }
    }

    /// Gives what the overview may say of the page, or nothing if the page would be empty.
    pub(super) fn write(&self, draft: &mut Draft<'_>, topic: &Topic) -> Option<Gist> {
        draft.add("title", Cited::plain(format!("# {}", markdown::text(&topic.title))));
        let mut trail = vec![draft.page_link("Overview", draft.atlas.overview_path)];
        let whole = self.page(topic.subject, None).filter(|_| topic.domain.is_some());
        trail.extend(whole.map(|it| draft.page_link(&it.title, &it.path)));
        trail.push(markdown::text(&topic.title));
        draft.add("trail", Cited::plain(trail.join(" › ")));
        let start = draft.length();
        let gist = SUBJECTS[topic.subject as usize].3(draft, self, topic.domain);
        let apart =
            self.topics.iter().filter(|it| it.subject == topic.subject && it.domain.is_some());
        draft.section("By domain", |draft| {
            for page in apart.filter(|_| topic.domain.is_none()) {
                draft.add_item(&page.name, Cited::plain(draft.page_link(&page.title, &page.path)));
            }
        });
        if draft.length() == start {
            return None;
        }
        self.gaps(draft, topic.subject).into_iter().for_each(|line| draft.add("gaps", line));
        Some(gist)
    }

    /// The page on which a domain's share of a subject stands.
    pub(super) fn page(&self, subject: Subject, domain: Option<DomainId>) -> Option<&Topic> {
        let find =
            |domain| self.topics.iter().find(|it| it.subject == subject && it.domain == domain);
        find(domain).or_else(|| find(None))
    }

    /// Whether what a file declares belongs on the page of `part`.
    fn is_on(
        &self,
        atlas: &Atlas<'_>,
        subject: Subject,
        part: Option<DomainId>,
        file: FileId,
    ) -> bool {
        self.page(subject, atlas.domain_of(file)).is_some_and(|page| page.domain == part)
    }

    /// A list must not look whole if a framework has no rule, or a rule lost its way.
    fn gaps(&self, draft: &Draft<'_>, subject: Subject) -> Option<Cited> {
        let (area, command) = area_of(subject)?;
        let lost =
            format!("**There may be more.** `codelore {command}` lists what it could not follow.");
        let is_lost = self.application.gaps.iter().any(|gap| gap.topic == area);
        let unread = self.unread_frameworks(
            draft,
            subject,
            "**There may be more**, since codelore does not read ",
        );
        unread.or(is_lost.then(|| Cited::plain(lost)))
    }

    /// A sentence that ends in the frameworks which have no rule, and may hide something of a subject.
    pub(super) fn unread_frameworks(
        &self,
        draft: &Draft<'_>,
        subject: Subject,
        opening: &str,
    ) -> Option<Cited> {
        let (area, _) = area_of(subject)?;
        let gaps = self.application.gaps.iter().filter(|gap| gap.topic == area);
        let place = |file| Target::file(draft.atlas.repo.path(file)).anchor(Basis::Presence);
        let names = gaps.filter_map(|gap| match &gap.cause {
            GapCause::NoRule(name) => Some(Cited::new(markdown::text(name), place(gap.place.file))),
            GapCause::NotFollowed(_) => None,
        });
        Cited::list(opening, names.collect(), ".")
    }
}

/// With the command that lists it.
fn area_of(subject: Subject) -> Option<(Area, &'static str)> {
    match subject {
        Subject::Endpoints => Some((Area::Routes, "routes")),
        Subject::Data => Some((Area::Entities, "entities")),
        Subject::Settings => Some((Area::Settings, "settings")),
        _ => None,
    }
}

/// The file that each row of a subject's tables is sorted by.
fn rows_of(subject: Subject, application: &Application) -> Vec<FileId> {
    match subject {
        Subject::Endpoints => {
            application.routes.iter().map(|it| entity_of_route(it).file).collect()
        }
        Subject::Data => application
            .entities
            .iter()
            .flat_map(|it| it.fields.iter().map(|_| it.place.file))
            .collect(),
        Subject::Settings => settings::listed(application).map(|it| it.place.file).collect(),
        _ => Vec::new(),
    }
}

/// An application is known by its endpoints and its screens, whatever its packages export.
fn is_library(
    atlas: &Atlas<'_>,
    application: &Application,
    deployables: &[Deployable<'_>],
) -> bool {
    /// A library may have a few routes, for a preview or for its metrics.
    const FILES_PER_ROUTE: usize = 20;
    let has_library = atlas.repo.entry_points().iter().any(|it| it.kind == EntryKind::Library);
    let is_library = |largest: &Deployable<'_>| match largest.kind {
        DeployableKind::Program | DeployableKind::Library => has_library,
        DeployableKind::Server => {
            has_library && FILES_PER_ROUTE * application.routes.len() <= largest.nodes.len()
        }
        DeployableKind::WebApplication | DeployableKind::FrontEnd => false,
    };
    deployables.iter().max_by_key(|it| it.nodes.len()).is_none_or(is_library)
}

/// The place of a topic, by the name in its record, in the order of reading.
pub fn topic_rank(name: &str) -> usize {
    SUBJECTS.iter().position(|subject| name.starts_with(subject.1)).unwrap_or(SUBJECTS.len())
}
