//! The routes and the stored entities, and what the index alone can say of each.

use codelore_context::application::entity_of_route;
use codelore_context::lookup;
use codelore_frameworks::{Application, Entity, Route};
use codelore_index::Repo;
use codelore_lang::{FileId, Kind, SymbolId};
use codelore_pages::anchor::{Anchor, HashedPart};
use codelore_pages::drift::Fact;
use codelore_wiki::compile::code::proof::identifiers;

use super::grounds::Shown;
use super::wording::code;
use crate::Stage;

/// Something that always gets a requirement.
#[derive(Clone, Copy)]
pub(super) enum Declared<'a> {
    Route(&'a Route),
    Entity(&'a Entity),
}

/// An item of a list, to which a model may add a meaning.
pub(super) struct Entry<'a> {
    pub(super) name: &'a str,
    /// In brackets behind a space, or empty.
    pub(super) detail: String,
}

/// The type of a request's or a response's body.
pub(super) struct Body {
    name: String,
    /// It and its bases.
    types: Vec<SymbolId>,
    pub(super) fields: Vec<String>,
}

impl<'a> Declared<'a> {
    pub(super) fn all(application: &'a Application, stage: Stage) -> Vec<Declared<'a>> {
        match stage {
            Stage::Api => application.routes.iter().map(Declared::Route).collect(),
            Stage::Entities => application.entities.iter().map(Declared::Entity).collect(),
            _ => Vec::new(),
        }
    }

    pub(super) fn fact(self, repo: &Repo) -> Fact {
        match self {
            Declared::Route(route) => Fact::route(repo, route),
            Declared::Entity(entity) => Fact::whole_entity(entity),
        }
    }

    /// The file of its code, and the definition that is or holds that.
    pub(super) fn subject(self, repo: &Repo) -> (FileId, Option<SymbolId>) {
        match self {
            Declared::Entity(entity) => {
                (entity.symbol.map_or(entity.place.file, |it| it.file), entity.symbol)
            }
            Declared::Route(route) => {
                let handler = entity_of_route(route);
                let holder =
                    handler.lines.map(|[first, _]| lookup::at_line(repo, handler.file, first));
                (handler.file, holder.as_ref().unwrap_or(&handler).symbols.first().copied())
            }
        }
    }

    /// Its paragraphs but for the lists of an entity, and what they rest on.
    pub(super) fn particulars(self, shown: &Shown<'_>) -> (Vec<String>, Vec<Anchor>) {
        let mut anchors = vec![self.fact(shown.repo()).anchor(shown.repo())];
        let mut with_fields = |route: &Route, written: &String| match shown.body(route, written) {
            None => code(written),
            Some(Body { name, types, fields }) => {
                let whole = |&it: &SymbolId| shown.exhibit.code.anchor_on(it, HashedPart::Body);
                anchors.extend(types.iter().filter_map(whole));
                let own = if name == *written {
                    "which".into()
                } else {
                    format!("where {}", code(&name))
                };
                format!("{}, {own} has {}", code(written), listed(&fields))
            }
        };
        let labelled = match self {
            Declared::Entity(entity) => vec![("Table", entity.table.as_deref().map(code))],
            Declared::Route(route) => vec![
                ("Only if", route.condition.as_deref().map(code)),
                ("Guards", (!route.guards.is_empty()).then(|| listed(&route.guards))),
                ("Takes", route.request.as_ref().map(|it| with_fields(route, it))),
                ("Gives", route.response.as_ref().map(|it| with_fields(route, it))),
            ],
        };
        let paragraph =
            |(label, text): (&str, Option<String>)| Some(format!("**{label}**: {}", text?));
        (labelled.into_iter().filter_map(paragraph).collect(), anchors)
    }
}

pub(super) fn fields(entity: &Entity) -> Vec<Entry<'_>> {
    let entries = entity.fields.iter().map(|field| {
        let column = field.column.as_deref().map(|it| format!("column {}", code(it)));
        let key = field.is_key.then(|| "key".to_owned());
        let details = [field.type_name.as_deref().map(code), column, key];
        Entry::new(&field.name, details.into_iter().flatten().collect())
    });
    entries.collect()
}

pub(super) fn relationships(entity: &Entity) -> Vec<Entry<'_>> {
    let entries = entity.relations.iter().map(|relation| {
        let count = if relation.is_to_many { "many" } else { "one" };
        Entry::new(&relation.to, vec![format!("{count}, through {}", code(&relation.field))])
    });
    entries.collect()
}

impl<'a> Entry<'a> {
    fn new(name: &'a str, details: Vec<String>) -> Entry<'a> {
        let detail =
            if details.is_empty() { String::new() } else { format!(" ({})", details.join(", ")) };
        Entry { name, detail }
    }
}

/// A list under its heading, unless it is empty.
pub(super) fn list(heading: &str, items: &[String]) -> Option<String> {
    (!items.is_empty()).then(|| format!("**{heading}**:\n\n- {}", items.join("\n- ")))
}

fn listed(names: &[String]) -> String {
    Vec::from_iter(names.iter().map(|it| code(it))).join(", ")
}

impl Shown<'_> {
    /// The innermost of the project's types in what a route takes or gives, if it has fields.
    pub(super) fn body(&self, route: &Route, written: &str) -> Option<Body> {
        let repo = self.repo();
        let files = [entity_of_route(route).file, route.place.file];
        let is_used = |class: &SymbolId| {
            files.iter().any(|&file| repo.uses(file).uses.iter().any(|it| it.to == *class))
        };
        let named = identifiers(written).filter_map(|name| {
            let mut used = self.names.types_named(name).into_iter().filter(is_used);
            used.next().filter(|_| used.next().is_none())
        });
        let class = named.last()?;
        let types = self.names.ancestry(class);
        let mut fields: Vec<String> = Vec::new();
        for name in self.fields_of(&types).filter_map(|it| self.name_in_body(it)) {
            fields.extend((!fields.contains(&name)).then_some(name));
        }
        let is_visible = types.iter().all(|it| !self.held_out.contains(&it.file));
        (is_visible && !fields.is_empty()).then(|| Body {
            name: repo.name(class).to_owned(),
            types,
            fields,
        })
    }

    /// None for a field that is not sent. Of renamings, only Go's tags are followed.
    fn name_in_body(&self, field: SymbolId) -> Option<String> {
        const UNSENT: [&str; 6] = [
            "json:\"-\"",
            "@JsonIgnore",
            "serde(skip)",
            "serde(skip_serializing)",
            "exclude=True",
            "@Exclude(",
        ];
        let (repo, text) = (self.repo(), self.exhibit.source(field));
        let is_unexported = repo.source(field.file)?.language.name() == "go"
            && !repo.name(field).starts_with(char::is_uppercase);
        let is_shared = repo.definition(field).kind == Kind::Constant
            || text.split_whitespace().any(|it| it == "static");
        let tag = text.split_once("json:\"").and_then(|it| it.1.split([',', '"']).next());
        let name = tag.filter(|it| !it.is_empty()).unwrap_or(repo.name(field));
        (!is_unexported && !is_shared && !UNSENT.iter().any(|it| text.contains(it)))
            .then(|| name.to_owned())
    }

    /// Those of a type and its bases, the inherited ones first.
    pub(super) fn fields_of(&self, ancestry: &[SymbolId]) -> impl Iterator<Item = SymbolId> {
        let repo = self.repo();
        ancestry.iter().rev().flat_map(move |&class| {
            let data = repo.symbols_of(class.file).filter(|it| it.1.kind.is_data());
            data.map(|it| it.0).filter(move |&it| repo.owner(it) == Some(class))
        })
    }
}
