//! The words for routes, entities, settings and tasks.

use std::collections::BTreeSet;

use codelore_frameworks::UNKNOWN_PART;
use codelore_lang::Language;
use codelore_pages::markdown::listed;

use super::{counted, number};
use crate::{
    ApplicationSetting, Entities, EntityField, Gaps, Impact, Location, ReachedEntity, Route,
    Routes, SettingKind, Settings, StoredEntity, Task, TaskKind, Tasks, Touch,
};

/// What is known of one thing: each label with its values, of which there may be none.
type Details = Vec<(&'static str, Vec<String>)>;

impl Routes {
    /// How many there are, and what could hide more.
    pub fn headline(&self) -> Vec<String> {
        let frameworks = self.routes.iter().map(|route| &*route.framework).collect();
        let count = Count { shown: self.routes.len(), total: self.total, filter: &self.filter };
        let mut sentences = count.headline(["route", "routes"], frameworks, &self.gaps);
        let partial = self.routes.iter().filter(|route| route.url.contains(UNKNOWN_PART)).count();
        sentences.extend((partial > 0).then(|| {
            let urls = counted(partial, "URL");
            format!("In {urls}, {UNKNOWN_PART} stands for a part that could not be worked out.")
        }));
        sentences
    }
}

impl Entities {
    /// How many there are, and what could hide more.
    pub fn headline(&self) -> Vec<String> {
        let frameworks = self.entities.iter().map(|entity| &*entity.framework).collect();
        let count = Count { shown: self.entities.len(), total: self.total, filter: &self.filter };
        count.headline(["entity", "entities"], frameworks, &self.gaps)
    }
}

impl Settings {
    /// How many there are, and what could hide more.
    pub fn headline(&self) -> Vec<String> {
        let count = Count { shown: self.settings.len(), total: self.total, filter: &self.filter };
        count.headline(["setting", "settings"], BTreeSet::new(), &self.gaps)
    }
}

impl Tasks {
    /// How many there are, and what could hide more.
    pub fn headline(&self) -> Vec<String> {
        let count = Count { shown: self.tasks.len(), total: self.total, filter: &self.filter };
        count.headline(["task", "tasks"], BTreeSet::new(), &self.gaps)
    }
}

impl Impact {
    /// The part of the headline on routes and stored entities.
    pub(super) fn application_reached(&self) -> Vec<String> {
        let summary = &self.summary;
        let noun = if summary.entities == 1 { "entity" } else { "entities" };
        let routes = (summary.routes > 0).then(|| counted(summary.routes, "route"));
        let entities =
            (summary.entities > 0).then(|| format!("{} stored {noun}", number(summary.entities)));
        let reached: Vec<String> = routes.into_iter().chain(entities).collect();
        let mut sentences = Vec::new();
        sentences
            .extend((!reached.is_empty()).then(|| format!("It reaches {}.", listed(&reached))));
        let is_changed_schema = |entity: &ReachedEntity| {
            entity.touch == Touch::Changed && Language::of(&entity.path).is_none()
        };
        sentences.extend(self.entities.iter().any(is_changed_schema).then(|| {
            "Only the queries that a rule recognises are followed, so there may be more.".to_owned()
        }));
        let unruled = &summary.frameworks_without_rule;
        sentences.extend(
            (!unruled.is_empty())
                .then(|| format!("No rule reads {}, so routes may be missing.", listed(unruled))),
        );
        sentences
    }
}

struct Count<'a> {
    shown: usize,
    total: usize,
    filter: &'a Option<String>,
}

impl Count<'_> {
    fn headline(&self, nouns: [&str; 2], frameworks: BTreeSet<&str>, gaps: &Gaps) -> Vec<String> {
        let all = format!("{} {}", number(self.total), nouns[usize::from(self.total != 1)]);
        let frameworks: Vec<String> = frameworks.into_iter().map(str::to_owned).collect();
        let from = match frameworks.is_empty() {
            true => String::new(),
            false => format!(", from {}", listed(&frameworks)),
        };
        let count = match self.filter {
            _ if self.total == 0 => {
                format!("No {} were found by the rules that codelore has", nouns[1])
            }
            None => format!("{all}{from}"),
            Some(filter) if self.shown == 0 => format!("None of {all} matches `{filter}`"),
            Some(filter) => {
                let verb = if self.shown == 1 { "matches" } else { "match" };
                format!("{} of {all} {verb} `{filter}`", number(self.shown))
            }
        };
        let some = if self.total == 0 { "some" } else { "more" };
        let caveat = gaps.causes().map(|causes| format!("There may be {some}: {causes}."));
        [count + "."].into_iter().chain(caveat).collect()
    }
}

impl Gaps {
    fn causes(&self) -> Option<String> {
        let mut causes = Vec::new();
        let names: Vec<String> = self.frameworks.iter().map(|gap| gap.what.clone()).collect();
        if !names.is_empty() {
            let verbs =
                if names.len() == 1 { "is imported and has" } else { "are imported and have" };
            causes.push(format!("{} {verbs} no rule", listed(&names)));
        }
        if !self.languages.is_empty() {
            let files = self.languages.iter().map(|unread| unread.files).sum();
            let names: Vec<String> =
                self.languages.iter().map(|unread| unread.language.to_owned()).collect();
            let (files, verb) = (counted(files, "file"), if files == 1 { "is" } else { "are" });
            causes.push(format!("{files} in {} {verb} not read", listed(&names)));
        }
        if !self.not_followed.is_empty() {
            let places = counted(self.not_followed.len(), "place");
            causes.push(format!("{places} could not be followed"));
        }
        if self.not_checked_out > 0 {
            causes.push("a part of the repository is not checked out".to_owned());
        }
        if self.has_filters {
            causes.push("--include or --exclude leaves out files".to_owned());
        }
        (!causes.is_empty()).then(|| causes.join("; "))
    }

    /// Each place behind which there may be more, with the reason.
    #[doc(hidden)]
    pub fn places(&self) -> Vec<[String; 2]> {
        let unruled = self.frameworks.iter().map(|gap| (gap, format!("{} has no rule", gap.what)));
        let all = unruled.chain(self.not_followed.iter().map(|gap| (gap, gap.what.clone())));
        all.map(|(gap, reason)| [format!("{}:{}", gap.path, gap.line), reason]).collect()
    }
}

impl Route {
    /// The name and the place of what answers it, or else the place that declares it.
    #[doc(hidden)]
    pub fn handler_and_place(&self) -> [String; 2] {
        let name = match (&self.handler, &self.library_handler) {
            (Some(id), _) => local_id(id),
            (_, Some(path)) => path,
            _ if self.handler_at.is_some() => "",
            _ => "?",
        };
        let start = self.handler_at.as_ref();
        let (path, line) = start.map_or((&self.path, self.line), |start| (&start.path, start.line));
        [name.to_owned(), format!("{path}:{line}")]
    }

    #[doc(hidden)]
    pub fn details(&self) -> Details {
        let handler = self.handler_at.as_ref().map(described).or(self.library_handler.clone());
        vec![
            ("handler", vec![handler.unwrap_or_else(|| "not known".to_owned())]),
            ("declared", vec![format!("{}:{} with {}", self.path, self.line, self.framework)]),
            ("only if", self.condition.iter().cloned().collect()),
            ("guards", joined(&self.guards)),
            ("request", self.request.iter().cloned().collect()),
            ("response", self.response.iter().cloned().collect()),
            ("clients", self.clients.iter().map(described).collect()),
        ]
    }
}

impl StoredEntity {
    /// The names of the entities that it leads to, each once.
    #[doc(hidden)]
    pub fn related(&self) -> Vec<&str> {
        let names = self.relations.iter().map(|relation| &*relation.to);
        names.collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// The name, the type and the remarks of each field, and of each relation that is no field.
    #[doc(hidden)]
    pub fn field_rows(&self) -> Vec<[String; 3]> {
        let targets = |name: &str| -> Vec<String> {
            let own = self.relations.iter().filter(|relation| relation.field == name);
            own.map(|it| format!("→ {}{}", if it.is_to_many { "many " } else { "" }, it.to))
                .collect()
        };
        let row = |field: &EntityField| {
            let key = field.is_key.then(|| "key".to_owned());
            let column = field.column.as_ref().map(|column| format!("column {column}"));
            let remarks: Vec<String> =
                key.into_iter().chain(column).chain(targets(&field.name)).collect();
            [field.name.clone(), field.type_name.clone().unwrap_or_default(), remarks.join(", ")]
        };
        let mut rows: Vec<[String; 3]> = self.fields.iter().map(row).collect();
        for name in self.relations.iter().map(|relation| &relation.field) {
            if !rows.iter().any(|row| row[0] == *name) {
                rows.push([name.clone(), String::new(), targets(name).join(", ")]);
            }
        }
        rows
    }

    /// `fields` are its [`field_rows`](Self::field_rows), as the front end sets them.
    #[doc(hidden)]
    pub fn details(&self, fields: Vec<String>) -> Details {
        vec![
            ("table", self.table.iter().cloned().collect()),
            ("declared", vec![format!("{}:{} with {}", self.path, self.line, self.framework)]),
            ("fields", fields),
            ("written at", self.writes.iter().map(described).collect()),
            ("read at", self.reads.iter().map(described).collect()),
        ]
    }
}

impl ApplicationSetting {
    /// Its default, in quotes if it would not show without.
    #[doc(hidden)]
    pub fn shown_default(&self) -> Option<&str> {
        self.default.as_deref().map(|default| if default.is_empty() { "\"\"" } else { default })
    }

    #[doc(hidden)]
    pub fn details(&self) -> Details {
        let first = place_in(&self.path, self.line, self.symbol.as_deref());
        vec![
            ("kind", vec![self.kind.noun().to_owned()]),
            ("about", self.about.iter().flat_map(|text| text.lines()).map(str::to_owned).collect()),
            ("default", self.shown_default().into_iter().map(str::to_owned).collect()),
            ("read at", [first].into_iter().chain(self.also_at.iter().map(described)).collect()),
        ]
    }
}

impl SettingKind {
    #[doc(hidden)]
    pub fn noun(self) -> &'static str {
        match self {
            SettingKind::Env => "environment variable",
            SettingKind::Config => "configuration key",
            SettingKind::Flag => "command-line flag",
        }
    }
}

impl Task {
    #[doc(hidden)]
    pub fn details(&self) -> Details {
        let lines = |text: &Option<String>| {
            text.iter()
                .flat_map(|text| text.lines())
                .map(|line| line.replace('\t', "    "))
                .collect()
        };
        vec![
            ("kind", vec![self.kind.to_string()]),
            ("command", lines(&self.command)),
            (
                "in folder",
                (!self.folder.is_empty()).then(|| self.folder.clone()).into_iter().collect(),
            ),
            ("detail", lines(&self.detail)),
            ("handler", self.handler.iter().cloned().collect()),
            ("declared", vec![format!("{}:{}", self.path, self.line)]),
        ]
    }
}

impl TaskKind {
    #[doc(hidden)]
    pub fn heading(self) -> &'static str {
        match self {
            TaskKind::Run => "Run",
            TaskKind::Test => "Test",
            TaskKind::Lint => "Lint",
            TaskKind::Build => "Build",
            TaskKind::Program => "Programs",
            TaskKind::Job => "Background jobs",
            TaskKind::Other => "Other",
        }
    }
}

fn described(location: &Location) -> String {
    place_in(&location.path, location.line, location.symbol.as_deref())
}

fn place_in(path: &str, line: u32, symbol: Option<&str>) -> String {
    let inside = symbol.map(|id| format!(" in {}", local_id(id)));
    format!("{path}:{line}{}", inside.unwrap_or_default())
}

fn local_id(id: &str) -> &str {
    id.split_once('#').map_or(id, |(_, local)| local)
}

fn joined(names: &[String]) -> Vec<String> {
    (!names.is_empty()).then(|| names.join(", ")).into_iter().collect()
}
