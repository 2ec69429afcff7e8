//! The models and tables of SQLAlchemy, also through Flask-SQLAlchemy and SQLModel.

mod columns;

use codelore_facts::SymbolId;
use heck::ToSnakeCase;

use self::columns::Draft;
use super::classes::{self, name_in};
use super::modules::imports;
use crate::accesses::{self, Verbs};
use crate::application::Entity;
use crate::findings::Findings;
use crate::rule::Rule;
use crate::run::{Call, Declaration, Run, Value, Watch};

const PACKAGES: &[&str] = &["sqlalchemy", "flask_sqlalchemy", "sqlmodel"];

pub(super) const RULE: Rule = Rule {
    watch: Watch {
        needs: PACKAGES,
        objects: &["flask_sqlalchemy.SQLAlchemy"],
        names: &[
            "sqlalchemy.Table",
            "sqlalchemy.schema.Table",
            "sqlalchemy.sql.schema.Table",
            "sqlmodel.Table",
        ],
        packages: PACKAGES,
        telling: |path| classes::first_of(&["flask_sqlalchemy"], &["Table"], path),
        ..Watch::NOTHING
    },
    apply,
};

const VERBS: Verbs = Verbs {
    packages: PACKAGES,
    reads: &[
        "query",
        "select",
        "get",
        "get_one",
        "get_or_404",
        "filter",
        "filter_by",
        "all",
        "first",
        "one",
        "count",
        "order_by",
        "refresh",
    ],
    writes: &[
        "add",
        "add_all",
        "merge",
        "delete",
        "insert",
        "update",
        "bulk_save_objects",
        "bulk_insert_mappings",
        "bulk_update_mappings",
    ],
};

fn apply(run: &Run<'_>, _: &Findings, found: &mut Findings) {
    // What a migration declares is the schema as it once was.
    let is_current = |file| {
        !imports(run.codebase(), file, &["alembic"])
            || !run.codebase().project.path(file).contains("versions/")
    };
    let mut classes =
        classes::heirs(run, PACKAGES, |class| is_current(class.file) && may_be_mapped(run, class));
    // A base comes before the classes that may share its table.
    classes.sort_by_cached_key(|&class| run.lineage(class).len());
    let mut drafts: Vec<Draft> = Vec::new();
    for class in classes {
        let draft = model(run, class, &drafts);
        drafts.extend(draft);
    }
    let own: Vec<_> = drafts.iter().filter_map(|draft| draft.entity.table.clone()).collect();
    let tables = run.calls().filter(|call| {
        name_in(PACKAGES, &call.path()) == Some("Table") && is_current(call.place().file)
    });
    drafts.extend(
        tables
            .filter_map(|call| table(run, call))
            .filter(|table| table.entity.table.as_ref().is_none_or(|name| !own.contains(name))),
    );
    let mut entities = columns::relate(drafts);
    accesses::add(run, &VERBS, &mut entities, &[]);
    found.entities.extend(entities);
}

/// What the facts can tell, which spares the reading of most files.
fn may_be_mapped(run: &Run<'_>, class: SymbolId) -> bool {
    let (codebase, is_telling) =
        (run.codebase(), |name| matches!(name, "__tablename__" | "__table__"));
    codebase.children(class).any(|member| is_telling(codebase.project.name_of(member)))
        || run.outside_bases(class).iter().any(|base| declarative_kind(base).is_some())
}

/// The framework of which a path is the base of all models.
fn declarative_kind(base: &str) -> Option<&'static str> {
    match name_in(PACKAGES, base.trim_end_matches("()"))? {
        "SQLModel" => Some("SQLModel"),
        "Model" => Some("Flask-SQLAlchemy"),
        "DeclarativeBase"
        | "DeclarativeBaseNoMeta"
        | "declarative_base"
        | "generate_base"
        | "as_declarative"
        | "as_declarative_base"
        | "mapped"
        | "mapped_as_dataclass" => Some("SQLAlchemy"),
        _ => None,
    }
}

fn model(run: &Run<'_>, class: SymbolId, earlier: &[Draft]) -> Option<Draft> {
    let mut lineage = classes::lineage(run, class);
    let own = *lineage.first()?;
    let bases: Vec<Value> = lineage.iter().flat_map(|class| class.bases()).collect();
    let decorators = lineage.iter().flat_map(|class| class.decorators()).map(Call::path);
    let paths: Vec<String> = bases
        .iter()
        .filter_map(|base| base.path())
        .chain(run.outside_bases(class))
        .chain(decorators)
        .collect();
    let framework = paths.iter().find_map(|path| declarative_kind(path));
    // A base may be made of a class of ours, and another library may have a base of its own.
    let made_of = bases.iter().filter_map(|base| base.call()?.keyword("cls")?.symbol());
    lineage.extend(made_of.flat_map(|class| classes::lineage(run, class)).collect::<Vec<_>>());
    let framework = framework
        .or((own.part("__tablename__").is_some() && !own.bases().is_empty())
            .then_some("SQLAlchemy"))?;
    let is_base = own
        .bases()
        .iter()
        .any(|base| base.path().is_some_and(|path| path.contains("DeclarativeBase")))
        || own.decorators().iter().any(|decorator| decorator.name().starts_with("as_declarative"));
    let is_abstract =
        own.part("__abstract__").and_then(Declaration::value).is_some_and(Value::is_true);
    if is_base
        || is_abstract
        || framework == "SQLModel" && !own.keyword("table").is_some_and(Value::is_true)
    {
        return None;
    }
    let given = classes::attribute(&lineage, "__table__").and_then(Value::call);
    let name = match (given, classes::member(&lineage, "__tablename__"), framework) {
        (Some(table), ..) => table.at(0).and_then(Value::text),
        (_, Some(_), _) => classes::attribute(&lineage, "__tablename__").and_then(Value::text),
        (_, None, "SQLModel") => Some(own.name().to_lowercase()),
        (_, None, "Flask-SQLAlchemy") => Some(own.name().to_snake_case()),
        _ => return None,
    };
    let mut draft =
        Draft::new(new_entity(own.name().to_owned(), name, own.place(), Some(class), framework));
    given.into_iter().flat_map(Call::arguments).for_each(|part| draft.add_part(run, part));
    classes::members(&lineage)
        .into_iter()
        .for_each(|member| draft.add_member(run, member, framework == "SQLModel"));
    let options = classes::attribute(&lineage, "__table_args__").and_then(Value::items);
    options.into_iter().flatten().for_each(|part| draft.add_part(run, part));
    let stored =
        |base: &Declaration| earlier.iter().find(|draft| draft.entity.symbol == base.symbol());
    if let (Some(parent), "Flask-SQLAlchemy") = (lineage[1..].iter().find_map(stored), framework) {
        // There a subclass has a table of its own exactly if it has a key of its own.
        let [first, last] = own.lines();
        let is_own =
            |place: crate::Place| place.file == class.file && (first..=last).contains(&place.line);
        if !draft.entity.fields.iter().any(|field| field.is_key && is_own(field.place)) {
            draft.entity.table.clone_from(&parent.entity.table);
        } else if own.part("__tablename__").is_none() && draft.entity.table == parent.entity.table {
            draft.entity.table = Some(own.name().to_snake_case());
        }
    }
    (!draft.entity.fields.is_empty()).then_some(draft)
}

fn table(run: &Run<'_>, call: Call<'_, '_>) -> Option<Draft> {
    let (name, place) = (call.at(0)?.text()?, call.place());
    let variable =
        place.symbol().filter(|&symbol| run.codebase().project.definition(symbol).kind.is_data());
    let mut draft = Draft::new(new_entity(name.clone(), Some(name), place, variable, "SQLAlchemy"));
    call.arguments().into_iter().for_each(|part| draft.add_part(run, part));
    (!draft.entity.fields.is_empty()).then_some(draft)
}

fn new_entity(
    name: String,
    table: Option<String>,
    place: crate::Place,
    symbol: Option<SymbolId>,
    framework: &str,
) -> Entity {
    let (fields, relations, accesses) = Default::default();
    Entity {
        name,
        table,
        place,
        symbol,
        framework: framework.to_owned(),
        fields,
        relations,
        accesses,
    }
}
