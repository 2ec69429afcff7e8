//! Active Record's models. They declare no columns, which are those of the schema.

use codelore_facts::{Kind, SymbolId, has_word, paths};
use heck::{ToSnakeCase, ToUpperCamelCase};
use rustc_hash::FxHashMap;

use crate::accesses::{self, Verbs};
use crate::application::{Entity, EntityRelation, Field, Topic, UNKNOWN_PART};
use crate::classes;
use crate::findings::Findings;
use crate::plurals::{plural, singular};
use crate::rule::Rule;
use crate::run::{Call, Declaration, Run, Value, Watch};

const BASE: &str = "ActiveRecord.Base";
const VERBS: Verbs = Verbs {
    packages: &["ActiveRecord"],
    reads: &[
        "all",
        "count",
        "exists?",
        "find",
        "find_by",
        "find_by!",
        "find_each",
        "first",
        "includes",
        "joins",
        "order",
        "pluck",
        "where",
    ],
    writes: &[
        "create",
        "create!",
        "delete",
        "delete_all",
        "destroy",
        "destroy!",
        "destroy_all",
        "find_or_create_by",
        "insert_all",
        "save",
        "save!",
        "update",
        "update!",
        "update_all",
        "upsert",
    ],
};

pub(super) const RULE: Rule = Rule {
    watch: Watch {
        has_file: |path| path.contains("app/models/") || is_schema(path),
        names: &[BASE],
        routers: &["create_table"],
        callbacks: &["create_table"],
        ..Watch::NOTHING
    },
    apply,
};

fn is_schema(path: &str) -> bool {
    path.ends_with("schema.rb") && paths::parent(path).ends_with("db")
}

fn apply(run: &Run<'_>, in_files: &Findings, found: &mut Findings) {
    let (tables, relations, mut models) = (tables(run), relations(run), Vec::new());
    for class in classes::heirs(run, &[BASE]) {
        let Some(symbol) = class
            .symbol()
            .filter(|it| !run.codebase().project.path(it.file).contains("db/migrate/"))
        else {
            continue;
        };
        let lineage = classes::lineage(run, symbol);
        let is_abstract = |it: &&Declaration| {
            classes::default_text(&[**it], "abstract_class").is_some()
                || it.name() == "ApplicationRecord"
        };
        // A subclass shares the table of the first model above it.
        let is_model = |it: &&Declaration| {
            it.symbol().is_some_and(|it| run.codebase().project.definition(it).kind == Kind::Class)
        };
        let Some(first) = lineage.iter().filter(is_model).take_while(|it| !is_abstract(it)).last()
        else {
            continue;
        };
        let usual =
            prefix(run, *first).unwrap_or_default() + &plural(&first.name().to_snake_case());
        let named = classes::default_text(&lineage, "table_name");
        let find = |name: &str| tables.iter().chain(&in_files.entities).find(|it| it.name == name);
        let stored = find(&named.as_ref().unwrap_or(&usual).replace(UNKNOWN_PART, ""));
        if stored.is_none() && tables.is_empty() && models.is_empty() {
            found.not_followed(
                Topic::Entities,
                "the columns of models, as there is no schema",
                class.place(),
            );
        }
        models.push(Entity {
            name: class.name().to_owned(),
            table: Some(stored.map(|it| it.name.clone()).or(named).unwrap_or(usual)),
            place: class.place(),
            symbol: Some(symbol),
            framework: "Active Record".to_owned(),
            fields: stored.map(|it| it.fields.clone()).unwrap_or_default(),
            relations: run
                .lineage(symbol)
                .iter()
                .filter_map(|it| relations.get(it))
                .flatten()
                .cloned()
                .collect(),
            accesses: Vec::new(),
        });
    }
    accesses::add(run, &VERBS, &mut models, &[]);
    found.entities.extend(models.into_iter().chain(tables));
}

/// What the module or the model around a model puts before its table. An autoloader has that beside its folder.
fn prefix(run: &Run<'_>, model: Declaration<'_, '_>) -> Option<String> {
    let (project, symbol) = (run.codebase().project, model.symbol()?);
    let beside = || {
        let file = project.file_at(&format!("{}.rb", paths::parent(project.path(symbol.file))))?;
        let (definition, _) =
            project.facts(file).indexed_definitions().find(|it| it.1.kind != Kind::Constant)?;
        Some(SymbolId { file, definition })
    };
    let around = project.parent_of(symbol).or_else(beside)?;
    match run.declaration(around)?.part("table_name_prefix") {
        Some(method) => method.value()?.result()?.texts().pop(),
        None => run
            .outside_bases(around)
            .iter()
            .any(|it| it == BASE)
            .then(|| project.name_of(around).to_snake_case() + "_"),
    }
}

/// By the class or the module that declares them.
fn relations(run: &Run<'_>) -> FxHashMap<SymbolId, Vec<EntityRelation>> {
    let mut all = FxHashMap::<_, Vec<_>>::default();
    for call in run.all_calls() {
        let (kind, text) = (call.name(), |keyword| call.keyword(keyword).and_then(Value::text));
        let is_to_many = has_word("has_many has_and_belongs_to_many", &kind);
        let name = call
            .at(0)
            .filter(|_| is_to_many || has_word("belongs_to has_one", &kind))
            .and_then(Value::text);
        let owner =
            call.place().symbol().and_then(|method| run.codebase().project.parent_of(method));
        let Some((field, owner)) =
            name.zip(owner).filter(|_| call.keyword("polymorphic").is_none())
        else {
            continue;
        };
        let source = text("source").unwrap_or_else(|| field.clone());
        let to = text("class_name").unwrap_or_else(|| {
            if is_to_many { singular(&source) } else { source }.to_upper_camel_case()
        });
        let to = to.rsplit(':').next().unwrap_or_default().to_owned();
        all.entry(owner).or_default().push(EntityRelation { field, to, is_to_many });
    }
    all
}

/// Each column follows its `create_table`.
fn tables(run: &Run<'_>) -> Vec<Entity> {
    let project = run.codebase().project;
    let mut calls =
        Vec::from_iter(run.all_calls().filter(|it| is_schema(project.path(it.place().file))));
    calls.sort_by_key(|it| (it.place().file, it.span().start));
    let mut tables = Vec::<Entity>::new();
    for call in calls {
        let Some(name) = call.at(0).and_then(Value::text) else { continue };
        let column = |name, type_name: &str, is_key| Field {
            name,
            type_name: Some(type_name.to_owned()),
            column: None,
            is_key,
            place: call.place(),
        };
        match (&*call.name(), tables.last_mut()) {
            ("create_table", _) => {
                let key = call
                    .keyword("primary_key")
                    .map_or(Some("id".to_owned()), Value::text)
                    .filter(|_| !call.keyword("id").is_some_and(Value::is_false));
                let fields = Vec::from_iter(key.map(|key| {
                    column(
                        key,
                        &call.keyword("id").and_then(Value::text).unwrap_or("bigint".to_owned()),
                        true,
                    )
                }));
                tables.push(Entity { fields, ..Entity::table(&name, call.place()) });
            }
            (kind, Some(table)) if is_column(call) => table.fields.push(column(name, kind, false)),
            _ => {}
        }
    }
    tables
}

fn is_column(call: Call<'_, '_>) -> bool {
    call.receiver().is_some()
        && !has_word("index check_constraint exclusion_constraint unique_constraint", &call.name())
}
