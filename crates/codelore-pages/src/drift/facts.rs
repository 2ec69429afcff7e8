//! What the application does, as single facts that a line can rest on.

use codelore_frameworks::{
    Access, AccessKind, Application, Entity, Field, Handler, Place, Route, Setting, SettingKind,
    Task,
};
use codelore_index::Repo;
use codelore_lang::{FileId, Fingerprint};
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use crate::anchor::{Anchor, Basis, Target};

/// One thing that a file declares or does.
pub struct Fact {
    file: FileId,
    /// Its kind and its name, such as `route:GET:/users`.
    key: String,
    /// Of all else that a page may show of it.
    hash: Fingerprint,
}

/// By key.
pub(super) type Facts = FxHashMap<String, Vec<(FileId, Fingerprint)>>;

impl Fact {
    pub fn route(repo: &Repo, route: &Route) -> Fact {
        let handler = match &route.handler {
            Handler::Definition(symbol) => repo.qualified_name(*symbol),
            Handler::Outside(path) => path.clone(),
            Handler::Inline { .. } | Handler::Unknown => String::new(),
        };
        let optional = [&route.condition, &route.request, &route.response].map(or_empty);
        let guards = route.guards.iter().map(String::as_str);
        let key = format!("route:{}:{}", route.method, route.url);
        Fact::new(route.place.file, key, [&*handler].into_iter().chain(optional).chain(guards))
    }

    pub fn request(route: &Route, client: Place) -> Fact {
        Fact::new(client.file, format!("request:{}:{}", route.method, route.url), [])
    }

    pub fn entity(entity: &Entity) -> Fact {
        Fact::new(entity.place.file, format!("entity:{}", entity.name), [or_empty(&entity.table)])
    }

    /// With all of its fields and relations, so that a new one changes it too.
    pub fn whole_entity(entity: &Entity) -> Fact {
        let fields = entity.fields.iter().map(|field| Fact::field(entity, field));
        let relations = entity.relations.iter().map(|relation| Fact::relation(entity, relation));
        let parts = fields.chain(relations).chain([Fact::entity(entity)]);
        let parts = Vec::from_iter(parts.map(|part| format!("{} {}", part.key, part.hash.0)));
        Fact::new(entity.place.file, format!("model:{}", entity.name), parts.iter().map(|it| &**it))
    }

    pub fn field(entity: &Entity, field: &Field) -> Fact {
        let key = if field.is_key { "key" } else { "" };
        let shown = [or_empty(&field.type_name), or_empty(&field.column), key];
        Fact::new(field.place.file, format!("field:{}.{}", entity.name, field.name), shown)
    }

    pub fn relation(entity: &Entity, relation: &codelore_frameworks::EntityRelation) -> Fact {
        let key = format!("relation:{}.{}", entity.name, relation.field);
        Fact::new(
            entity.place.file,
            key,
            [&*relation.to, if relation.is_to_many { "*" } else { "" }],
        )
    }

    pub fn access(repo: &Repo, entity: &Entity, access: Access) -> Fact {
        let verb = if access.kind == AccessKind::Write { "write" } else { "read" };
        let user = access.place.symbol().map(|it| repo.qualified_name(it)).unwrap_or_default();
        Fact::new(access.place.file, format!("{verb}:{}:{user}", entity.name), [])
    }

    /// As it is declared or read at one of its places.
    pub fn setting(setting: &Setting, place: Place) -> Fact {
        let kind = match setting.kind {
            SettingKind::Env => "env",
            SettingKind::Config => "config",
            SettingKind::Flag => "flag",
        };
        let shown = [setting.default.as_deref().unwrap_or("\0"), or_empty(&setting.about)];
        Fact::new(place.file, format!("{kind}:{}", setting.name), shown)
    }

    pub fn task(task: &Task) -> Fact {
        let shown = [or_empty(&task.command), &task.folder, or_empty(&task.detail)];
        Fact::new(task.place.file, format!("task:{}", task.name), shown)
    }

    /// A key as a person would say it: `route GET /users`.
    pub fn in_words(key: &str) -> String {
        let has_two_names =
            ["route:", "request:", "read:", "write:"].iter().any(|kind| key.starts_with(kind));
        key.replacen(':', " ", 1 + usize::from(has_two_names)).trim_end().to_owned()
    }

    pub fn key(&self) -> &str {
        &self.key
    }

    pub fn anchor(self, repo: &Repo) -> Anchor {
        Target::file(repo.path(self.file)).anchor(Basis::Fact(self.key, self.hash))
    }

    fn new<'a>(file: FileId, key: String, shown: impl IntoIterator<Item = &'a str>) -> Fact {
        let shown: Vec<String> = shown.into_iter().map(without_layout).collect();
        let key = codelore_text::secrets::mask(&key).into_owned();
        Fact { file, key, hash: Fingerprint(xxh3_64(shown.join("\n").as_bytes()) as u32) }
    }
}

/// Guards, types and defaults are given as they are written, which a formatter may change.
fn without_layout(code: &str) -> String {
    code.replace(char::is_whitespace, "").replace('\'', "\"").replace(",)", ")")
}

fn or_empty(text: &Option<String>) -> &str {
    text.as_deref().unwrap_or_default()
}

pub(super) fn all(repo: &Repo, application: &Application) -> Facts {
    let mut facts = Facts::default();
    let mut add = |fact: Fact| facts.entry(fact.key).or_default().push((fact.file, fact.hash));
    for route in &application.routes {
        add(Fact::route(repo, route));
        route.clients.iter().for_each(|&client| add(Fact::request(route, client)));
    }
    for entity in &application.entities {
        add(Fact::entity(entity));
        add(Fact::whole_entity(entity));
        entity.fields.iter().for_each(|field| add(Fact::field(entity, field)));
        entity.relations.iter().for_each(|relation| add(Fact::relation(entity, relation)));
        entity.accesses.iter().for_each(|&access| add(Fact::access(repo, entity, access)));
    }
    for setting in &application.settings {
        let places = setting.also_at.iter().chain([&setting.place]);
        places.for_each(|&place| add(Fact::setting(setting, place)));
    }
    application.tasks.iter().for_each(|task| add(Fact::task(task)));
    facts
}
