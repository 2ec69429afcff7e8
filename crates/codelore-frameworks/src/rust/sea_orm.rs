//! SeaORM's entities. Each is a module with a `Model`, and is named after that module.

use codelore_facts::{FileId, SymbolId, Takes, paths};
use heck::{ToSnakeCase, ToUpperCamelCase};
use rustc_hash::FxHashMap;

use super::generated::{Verb, nearest, start_of, verbs};
use super::syntax::{Options, Type, derives, in_style};
use crate::application::{Access, AccessKind, Entity, EntityRelation, Field};
use crate::codebase::Codebase;
use crate::findings::Findings;
use crate::rule::Rule;
use crate::run::{Declaration, Run, Watch};

const ATTRIBUTE: &[&str] = &["sea_orm"];
const RELATIONS: [&str; 3] = ["belongs_to", "has_one", "has_many"];
const READS: &[&str] = &["find", "load"];
/// These read the entity that they are given.
const JOINS: &[&str] =
    &["find_related", "find_also_related", "find_with_related", "inner_join", "left_join"];
#[rustfmt::skip]
const WRITES: &[&str] = &[
    "insert", "insert_many", "update", "update_many", "save", "delete", "delete_many",
];

pub(super) const RULE: Rule = Rule {
    watch: Watch {
        names: paths! {
            "sea_orm": "DeriveEntityModel" "DeriveModel" "DeriveRelation";
            "sea_orm.prelude": "DeriveEntityModel" "DeriveModel" "DeriveRelation";
            "sea_orm.entity.prelude": "DeriveEntityModel" "DeriveModel" "DeriveRelation";
        },
        ..Watch::NOTHING
    },
    apply,
};

fn apply(run: &Run<'_>, _: &Findings, found: &mut Findings) {
    let mut models = run.declarations();
    models.retain(|&model| derives(model, "sea_orm", &["DeriveEntityModel", "DeriveModel"]));
    let mut entities: Vec<Entity> = models.into_iter().filter_map(|it| entity(run, it)).collect();
    if !entities.is_empty() {
        for (index, access) in Names::new(run.codebase(), &entities).accesses() {
            entities[index].accesses.push(access);
        }
        found.entities.extend(entities);
    }
}

fn entity(run: &Run<'_>, model: Declaration<'_, '_>) -> Option<Entity> {
    let (symbol, options) = (model.symbol()?, Options::of(model, ATTRIBUTE));
    let (name, beside) =
        (module_of(run.codebase(), symbol).to_upper_camel_case(), Beside { run, model: symbol });
    let keys = beside.item("PrimaryKey").map(Declaration::parts).unwrap_or_default();
    let (mut fields, mut relations) = (Vec::new(), Vec::new());
    for field in model.parts() {
        let own = Options::of(field, ATTRIBUTE);
        if RELATIONS.iter().any(|kind| own.has(kind)) || own.has("self_ref") {
            let written =
                Type::of(field).map(|it| it.arguments().first().copied().unwrap_or(it).text());
            relations.extend(written.map(|to| {
                relation(
                    field.name().to_owned(),
                    &to,
                    &name,
                    own.has("has_many")
                        || field.type_text().is_some_and(|it| it.starts_with("HasMany")),
                )
            }));
        } else if !own.has("ignore") {
            let styled = options.text("rename_all").map(|style| in_style(field.name(), &style));
            fields.push(Field {
                name: field.name().to_owned(),
                type_name: field.type_text(),
                column: own.text("column_name").or(styled).filter(|column| column != field.name()),
                is_key: own.has("primary_key")
                    || keys.iter().any(|key| key.name().to_snake_case() == field.name()),
                place: field.place(),
            });
        }
    }
    for variant in beside.item("Relation").map(Declaration::parts).unwrap_or_default() {
        let own = Options::of(variant, ATTRIBUTE);
        let column = own.text("from").filter(|_| own.has("belongs_to"));
        let column =
            column.as_deref().filter(|it| !it.contains(',')).and_then(|it| it.rsplit("::").next());
        let to = RELATIONS.iter().find_map(|kind| own.text(kind));
        relations.extend(to.map(|to| {
            relation(
                column.unwrap_or(variant.name()).to_snake_case(),
                &to,
                &name,
                own.has("has_many"),
            )
        }));
    }
    relations.extend(beside.relations_in_code(&name));
    Some(Entity {
        table: options.text("table_name").or_else(|| beside.table_name()),
        name,
        place: model.place(),
        symbol: Some(symbol),
        framework: "SeaORM".to_owned(),
        fields,
        relations,
        accesses: Vec::new(),
    })
}

/// `to` is a path such as `super::cake::Entity`, or a name that the prelude gives to that.
fn relation(field: String, to: &str, own: &str, is_to_many: bool) -> EntityRelation {
    let name = to
        .trim_end_matches('>')
        .rsplit(['<', ':'])
        .map(str::trim)
        .find(|it| !matches!(*it, "" | "Entity" | "self" | "Option"));
    EntityRelation { field, to: name.unwrap_or(own).to_upper_camel_case(), is_to_many }
}

/// `find`, for `find_by_id` and for the like that SeaORM 2 makes for each unique key.
fn plain_verb(name: &str) -> &str {
    name.split_once("_by_").map_or(name, |(verb, _)| verb)
}

/// The name of the module that has a definition.
fn module_of(codebase: Codebase<'_>, symbol: SymbolId) -> &str {
    let path = codebase.project.path(symbol.file);
    match (codebase.project.parent_of(symbol), paths::stem(path)) {
        (Some(module), _) => codebase.project.name_of(module),
        (None, "mod") => paths::file_name(paths::parent(path)),
        (None, stem) => stem,
    }
}

/// The rest of a model's module. The expanded format has there what the compact one has in
/// attributes.
struct Beside<'run, 'a> {
    run: &'run Run<'a>,
    model: SymbolId,
}

impl<'run, 'a> Beside<'run, 'a> {
    /// An item of the module, or a member of one of its `impl` blocks.
    fn item(&self, name: &str) -> Option<Declaration<'run, 'a>> {
        let (project, file) = (self.run.codebase().project, self.model.file);
        let (facts, module) = (project.facts(file), project.parent_of(self.model));
        let named = facts.indexed_definitions().filter(|(_, it)| facts.name(it.name) == name);
        let mut named = named.map(|(definition, _)| SymbolId { file, definition });
        let item = named.find(|&item| match project.parent_of(item) {
            Some(block) if project.definition(item).kind.is_callable() => {
                project.parent_of(block) == module
            }
            parent => parent == module && project.definition(item).kind.is_type(),
        });
        self.run.declaration(item?)
    }

    fn table_name(&self) -> Option<String> {
        self.item("table_name")?.value()?.result()?.text()
    }

    /// Each `Entity::has_many(other::Entity)` that `RelationTrait::def` gives.
    fn relations_in_code(&self, own: &str) -> Vec<EntityRelation> {
        let Some(definition) = self.item("def").and_then(Declaration::symbol) else {
            return Vec::new();
        };
        let facts = self.run.codebase().project.facts(definition.file);
        let module = self
            .run
            .codebase()
            .project
            .parent_of(self.model)
            .map(|it| facts.definition(it.definition).span);
        let is_inside = |verb: &Verb<'_>| {
            let around = verb.place.inside.map(|it| facts.definition(it));
            around.is_some_and(|it| {
                facts.name(it.name) == "def"
                    && module.is_none_or(|span| (span.start..span.end).contains(&it.span.start))
            })
        };
        let all = super::generated::verbs_in(facts, definition.file)
            .filter(|it| RELATIONS.contains(&it.name) && is_inside(it));
        let read = |verb: Verb<'_>| {
            let to = start_of(facts, verb.first_argument?)?.join("::");
            let relation = relation(String::new(), &to, own, verb.name == "has_many");
            Some(EntityRelation { field: relation.to.to_snake_case(), ..relation })
        };
        all.filter_map(read).collect()
    }
}

/// The paths by which code reaches the entities.
struct Names<'n, 'a> {
    codebase: Codebase<'a>,
    entities: &'n [Entity],
    by_module: FxHashMap<&'a str, Vec<usize>>,
    /// For each `pub use cake::Entity as Cake`, the module and the item.
    aliases: FxHashMap<&'a str, [&'a str; 2]>,
}

impl<'n, 'a> Names<'n, 'a> {
    fn new(codebase: Codebase<'a>, entities: &'n [Entity]) -> Self {
        let (mut by_module, mut aliases) =
            (FxHashMap::<_, Vec<usize>>::default(), FxHashMap::default());
        for (index, model) in
            entities.iter().enumerate().filter_map(|(index, it)| Some((index, it.symbol?)))
        {
            by_module.entry(module_of(codebase, model)).or_default().push(index);
        }
        for (file, _) in codebase
            .own_files()
            .filter(|&(file, path)| path.ends_with(".rs") && codebase.project.is_source(file))
        {
            let facts = codebase.project.facts(file);
            for import in &facts.imports {
                if let (Takes::Name(item), Some(alias)) = (import.takes, import.local)
                    && item != alias
                    && matches!(facts.name(item), "Entity" | "ActiveModel")
                    && let Some(module) = facts.name(import.specifier).rsplit("::").next()
                {
                    aliases.entry(facts.name(alias)).or_insert([module, facts.name(item)]);
                }
            }
        }
        Names { codebase, entities, by_module, aliases }
    }

    fn accesses(&self) -> Vec<(usize, Access)> {
        let is_verb =
            |name: &str| [READS, JOINS, WRITES].iter().any(|all| all.contains(&plain_verb(name)));
        let read = |verb: Verb<'a>| {
            let kind = if WRITES.contains(&plain_verb(verb.name)) {
                AccessKind::Write
            } else {
                AccessKind::Read
            };
            let term = if JOINS.contains(&verb.name) { verb.first_argument } else { verb.owner };
            let index = self.find(&start_of(verb.facts, term?)?, verb.place.file, kind)?;
            Some((index, Access { place: verb.place, kind }))
        };
        verbs(self.codebase, is_verb).into_iter().filter_map(read).collect()
    }

    fn find(&self, path: &[&str], file: FileId, kind: AccessKind) -> Option<usize> {
        let is_item = |name: &str| {
            name == "Entity" || kind == AccessKind::Write && matches!(name, "ActiveModel" | "Model")
        };
        // What a function of these makes, as `ActiveModel::from` does, is of the same entity.
        let path = match path {
            [start @ .., item, _] if is_item(item) && *item != "Entity" => &path[..=start.len()],
            _ => path,
        };
        let module = match *path {
            [.., module, item] if is_item(item) && !matches!(module, "self" | "super") => module,
            [.., item] if is_item(item) => {
                let mut own =
                    (0..self.entities.len()).filter(|&it| self.entities[it].place.file == file);
                return own.next().filter(|_| own.next().is_none());
            }
            [.., alias] => self.aliases.get(alias).filter(|[_, item]| is_item(item))?[0],
            [] => return None,
        };
        nearest(self.codebase, self.entities, self.by_module.get(module)?, file)
    }
}
