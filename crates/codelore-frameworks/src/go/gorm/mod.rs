//! The models of GORM, in both its versions.
//!
//! Any struct can be one. Those count that are migrated, that name their table or declare a key,
//! and those that these are associated with.

mod fields;
mod naming;

use std::collections::BTreeMap;

use codelore_facts::{Facts, Kind, SymbolId, Term};
use rustc_hash::FxHashSet;

use self::fields::Shape;
use super::{in_package, last_name, only, sql, structs};
use crate::accesses::{self, Verbs};
use crate::application::{Entity, Topic};
use crate::findings::Findings;
use crate::rule::Rule;
use crate::run::{Call, Run, Value, Watch};

pub(super) const PACKAGES: &[&str] = &["gorm.io/gorm", "github.com/jinzhu/gorm"];
const NAMING: &str = "gorm.io/gorm/schema.NamingStrategy";
const MIGRATING: [&str; 2] = ["AutoMigrate", "CreateTable"];

pub(super) const RULE: Rule = Rule {
    watch: Watch {
        names: &[
            PACKAGES[0],
            PACKAGES[1],
            NAMING,
            "gorm.io/gorm.DB().AutoMigrate",
            "gorm.io/gorm.DB().Raw",
        ],
        telling: |path| {
            let position =
                || sql::position_of_sql(path).or(MIGRATING.contains(&last_name(path)).then_some(0));
            is_gorm(path).then(|| only(position()))
        },
        ..Watch::NOTHING
    },
    apply,
};

const VERBS: Verbs = Verbs {
    packages: PACKAGES,
    reads: &[
        "Count",
        "Find",
        "FindInBatches",
        "First",
        "FirstOrInit",
        "Last",
        "Pluck",
        "Row",
        "Rows",
        "Scan",
        "Take",
    ],
    writes: &[
        "Create",
        "CreateInBatches",
        "Delete",
        "FirstOrCreate",
        "Save",
        "Update",
        "UpdateColumn",
        "UpdateColumns",
        "Updates",
    ],
};

fn is_gorm(path: &str) -> bool {
    PACKAGES.iter().any(|package| in_package(package, path).is_some())
}

/// How the names of tables are made from those of structs.
struct Strategy {
    /// It is absent where it is not known.
    prefix: Option<String>,
    is_singular: bool,
}

fn apply(run: &Run<'_>, _: &Findings, found: &mut Findings) {
    let imports_gorm = |file| {
        let facts = run.codebase().project.facts(file);
        facts.imports.iter().any(|import| PACKAGES.contains(&facts.name(import.specifier)))
    };
    if !run.files().into_iter().any(imports_gorm) {
        return;
    }
    let (mut pending, mut strategy) =
        (Vec::new(), Strategy { prefix: Some(String::new()), is_singular: false });
    for call in run.calls().filter(|call| is_gorm(&call.path()) || call.is(NAMING)) {
        strategy.read(call);
        if MIGRATING.contains(&call.name().as_str()) {
            for model in call.arguments().into_iter().flat_map(Value::alternatives) {
                match structs::struct_of(run, model) {
                    Some(model) => pending.push(model),
                    None => found.not_followed(
                        Topic::Entities,
                        "a model that is not known",
                        call.place(),
                    ),
                }
            }
        }
    }
    // A struct inside a function is how a table was at one step of a migration.
    pending.retain(|&model| run.codebase().project.definition(model).parent.is_none());
    let is_migrating = !pending.is_empty();
    let (tabled, keyed) = declared_models(run);
    let mut models = BTreeMap::new();
    add_with_associations(run, [pending, tabled].concat(), &mut models);
    // A struct that is embedded is a base, and one that embeds a whole model is a view of that.
    let shapes = models.values().chain(keyed.iter().map(|(_, shape)| shape));
    let bases: FxHashSet<SymbolId> = shapes.flat_map(|shape| shape.embedded.clone()).collect();
    let is_view = |shape: &Shape| shape.embedded.iter().any(|base| models.contains_key(base));
    let likely =
        keyed.into_iter().filter(|(model, shape)| !models.contains_key(model) && !is_view(shape));
    let mut likely = entities(run, likely.collect(), &strategy);
    // Where models are migrated, a request's struct with a copied tag is as likely as one left out.
    let is_base = |entity: &Entity| entity.symbol.is_some_and(|model| bases.contains(&model));
    likely.retain(|entity| !entity.accesses.is_empty() || !is_migrating && !is_base(entity));
    add_with_associations(
        run,
        likely.iter().filter_map(|entity| entity.symbol).collect(),
        &mut models,
    );
    found.entities.extend(entities(run, models, &strategy));
}

fn add_with_associations(
    run: &Run<'_>,
    mut pending: Vec<SymbolId>,
    models: &mut BTreeMap<SymbolId, Shape>,
) {
    while let Some(model) = pending.pop() {
        models.entry(model).or_insert_with(|| {
            let shape = Shape::of(run, model);
            pending.extend(shape.relations.iter().map(|&(_, other)| other));
            shape
        });
    }
}

fn entities(run: &Run<'_>, models: BTreeMap<SymbolId, Shape>, strategy: &Strategy) -> Vec<Entity> {
    let all = models.into_iter().filter_map(|(model, shape)| entity(run, model, shape, strategy));
    let mut all: Vec<Entity> = all.collect();
    accesses::add(run, &VERBS, &mut all, &[]);
    all
}

/// The structs that name their table, and the others that declare a key.
fn declared_models(run: &Run<'_>) -> (Vec<SymbolId>, Vec<(SymbolId, Shape)>) {
    let (codebase, mut tabled, mut keyed) = (run.codebase(), Vec::new(), Vec::new());
    let is_go =
        |&(file, path): &(_, &str)| codebase.project.is_source(file) && path.ends_with(".go");
    for (file, _) in codebase.own_files().filter(is_go) {
        let facts = codebase.project.facts(file);
        let has_tags = has_tags(facts);
        let all = facts.indexed_definitions();
        for (definition, _) in all.filter(|(_, it)| it.kind == Kind::Struct && it.parent.is_none())
        {
            let model = SymbolId { file, definition };
            let names_table = own_table_method(run, model).is_some();
            if has_tags || names_table || embeds_model(run, model) {
                let shape = Shape::of(run, model);
                if names_table && (shape.has_tags || shape.declares_key) {
                    tabled.push(model);
                } else if shape.declares_key {
                    keyed.push((model, shape));
                }
            }
        }
    }
    (tabled, keyed)
}

fn has_tags(facts: &Facts) -> bool {
    facts.terms().any(
        |term| matches!(term, Term::Literal { text, .. } if facts.literal(text).contains("gorm:\"")),
    )
}

fn embeds_model(run: &Run<'_>, model: SymbolId) -> bool {
    let project = run.codebase().project;
    !project.definition(model).bases.is_empty()
        && (run.outside_bases(model).iter().any(|base| is_gorm(base) && last_name(base) == "Model")
            || run
                .lineage(model)
                .into_iter()
                .skip(1)
                .any(|base| has_tags(project.facts(base.file))))
}

fn own_table_method(run: &Run<'_>, model: SymbolId) -> Option<SymbolId> {
    let method = structs::method(run, model, "TableName")?;
    run.binder().hierarchy().owners(method).contains(&model).then_some(method)
}

fn entity(run: &Run<'_>, model: SymbolId, shape: Shape, strategy: &Strategy) -> Option<Entity> {
    let declaration = run.declaration(model)?;
    let table = match structs::method(run, model, "TableName") {
        Some(method) => run.value_of(method).and_then(Value::result).and_then(Value::text),
        None => strategy.table(declaration.name()),
    };
    Some(Entity {
        name: declaration.name().to_owned(),
        table,
        place: declaration.place(),
        symbol: Some(model),
        framework: "GORM".to_owned(),
        fields: shape.fields,
        relations: shape.relations.into_iter().map(|(relation, _)| relation).collect(),
        accesses: Vec::new(),
    })
}

impl Strategy {
    fn read(&mut self, call: Call<'_, '_>) {
        if call.is(NAMING) {
            self.is_singular |= call.keyword("SingularTable").is_some_and(Value::is_true);
            if let Some(prefix) = call.keyword("TablePrefix") {
                self.prefix = prefix.text();
            }
        } else if call.name() == "SingularTable" {
            self.is_singular = call.at(0).is_some_and(Value::is_true);
        }
    }

    fn table(&self, model: &str) -> Option<String> {
        let name = naming::column(model);
        let name = if self.is_singular { name } else { crate::plurals::plural(&name) };
        Some(format!("{}{name}", self.prefix.as_ref()?))
    }
}
