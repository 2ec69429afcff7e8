//! Eloquent's models. They declare no columns, which are those that the migrations leave.

use codelore_facts::{Reference, SymbolId, Term, has_word};
use heck::ToSnakeCase;
use rustc_hash::FxHashSet;

use super::migrations::{self, SCHEMAS};
use crate::accesses::{self, Verbs};
use crate::application::{Entity, EntityRelation, Place, Topic, UNKNOWN_PART};
use crate::findings::Findings;
use crate::php::classes;
use crate::plurals::plural;
use crate::rule::Rule;
use crate::run::{Run, Value, Watch};

const BASES: &[&str] = &[
    "Illuminate.Database.Eloquent.Model",
    "Illuminate.Foundation.Auth.User",
    "Illuminate.Database.Eloquent.Relations.Pivot",
    "Illuminate.Database.Eloquent.Relations.MorphPivot",
];
/// Laravel leaves these as they are, where Rails does not.
const UNCOUNTED: &str = "audio data evidence feedback hardware knowledge media metadata staff";
const TO_ONE: &str = "belongsTo hasOne hasOneThrough morphOne";
const TO_MANY: &str = "belongsToMany hasMany hasManyThrough morphMany morphToMany morphedByMany";
const VERBS: Verbs = Verbs {
    packages: &["Illuminate"],
    reads: &[
        "all",
        "count",
        "exists",
        "find",
        "findOrFail",
        "first",
        "firstOrFail",
        "get",
        "paginate",
        "pluck",
        "query",
        "where",
        "with",
    ],
    writes: &[
        "create",
        "decrement",
        "delete",
        "destroy",
        "firstOrCreate",
        "forceCreate",
        "forceDelete",
        "increment",
        "insert",
        "save",
        "truncate",
        "update",
        "updateOrCreate",
        "upsert",
    ],
};

pub(in crate::php) const RULE: Rule = Rule {
    watch: Watch {
        names: BASES,
        routers: SCHEMAS,
        callbacks: &["create", "table"],
        ..Watch::NOTHING
    },
    apply,
};

fn apply(run: &Run<'_>, _: &Findings, found: &mut Findings) {
    let tables = migrations::tables(run, found);
    let mut models = Vec::new();
    for class in classes::heirs(run, BASES) {
        let Some(symbol) = class.symbol().filter(|_| !classes::is_abstract(class)) else {
            continue;
        };
        let lineage = classes::lineage(run, symbol);
        let (name, is_pivot) = (
            class.name().to_snake_case(),
            run.outside_bases(symbol).iter().any(|it| it.ends_with("Pivot")),
        );
        let getter = lineage.iter().find_map(|it| it.part("getTable"));
        let computed = getter.map(|it| {
            it.value()
                .and_then(Value::result)
                .and_then(Value::text)
                .unwrap_or(UNKNOWN_PART.to_owned())
        });
        let named = computed.or_else(|| classes::default_text(&lineage, "table"));
        let is_uncounted =
            is_pivot || name.rsplit('_').next().is_some_and(|it| has_word(UNCOUNTED, it));
        let table = named
            .clone()
            .unwrap_or_else(|| if is_uncounted { name.clone() } else { plural(&name) });
        let stored = tables.iter().find(|it| it.name == table);
        let is_guessed = stored.is_none() && named.is_none();
        // A base that the other models share is seldom marked as abstract.
        let is_named_base = name.starts_with("base") || name.ends_with("model") || name == "entity";
        if is_guessed && is_named_base && !run.descendants(symbol).is_empty() {
            continue;
        }
        let mut relations = Vec::from_iter(
            run.lineage(symbol).into_iter().flat_map(|owner| relations(run, owner, found)),
        );
        let mut seen = FxHashSet::default();
        relations.retain(|relation| seen.insert(relation.field.clone()));
        models.push(Entity {
            name: class.name().to_owned(),
            // A relation may tell its pivot where it is stored.
            table: Some(table).filter(|_| !(is_guessed && name.ends_with("pivot"))),
            place: class.place(),
            symbol: Some(symbol),
            framework: "Eloquent".to_owned(),
            fields: stored.map(|it| it.fields.clone()).unwrap_or_default(),
            relations,
            accesses: Vec::new(),
        });
    }
    accesses::add(run, &VERBS, &mut models, &[]);
    found.entities.extend(models.into_iter().chain(tables));
}

/// Those of a class or a trait. A trait's `$this` has no base, so the names of the calls must do.
fn relations(run: &Run<'_>, owner: SymbolId, found: &mut Findings) -> Vec<EntityRelation> {
    let (project, file) = (run.codebase().project, owner.file);
    let facts = project.facts(file);
    let relation = |reference: &Reference| {
        let Term::Call { callee, arguments } = facts.term(reference.term) else { return None };
        let Term::Member { name, .. } = facts.term(callee) else { return None };
        let is_to_many = has_word(TO_MANY, facts.name(name));
        let method = facts.definition(
            reference.from.filter(|_| is_to_many || has_word(TO_ONE, facts.name(name)))?,
        );
        (method.parent == Some(owner.definition)).then_some(())?;
        let related = run.binder().evaluate(file, *facts.list(arguments).first()?);
        let outside = || {
            related
                .values
                .iter()
                .find_map(|&it| Some(run.binder().path_of(it)?.rsplit('.').next()?.to_owned()))
        };
        let to = related.symbols().next().map(|it| project.name_of(it).to_owned()).or_else(outside);
        if to.is_none() {
            found.not_followed(
                Topic::Entities,
                "a relation to a model that is not known",
                Place::line_of(file, reference.line),
            );
        }
        Some(EntityRelation { field: facts.name(method.name).to_owned(), to: to?, is_to_many })
    };
    facts.references().iter().filter_map(relation).collect()
}
