//! The tables that SQL schemas and migrations leave.

use codelore_facts::FileId;
use codelore_formats::Parsed;
use codelore_formats::sql::{Origin, Schema, Table, bare_name, key_of};
use codelore_text::secrets::mask;
use rustc_hash::FxHashSet;

use super::folder_with;
use super::migrations::{self, History};
use crate::application::{Entity, EntityRelation, Field, Place, Topic};
use crate::codebase::Codebase;
use crate::findings::{Findings, sorted};

pub(crate) const FRAMEWORK: &str = "SQL";

const MANIFESTS: [&str; 7] = [
    "package.json",
    "pyproject.toml",
    "go.mod",
    "Cargo.toml",
    "pom.xml",
    "build.gradle",
    "build.gradle.kts",
];
/// The tables in which the tools note what they have applied.
const LEDGERS: [&str; 7] = [
    "schema_migrations",
    "flyway_schema_history",
    "goose_db_version",
    "ar_internal_metadata",
    "databasechangelog",
    "databasechangeloglock",
    "_prisma_migrations",
];

pub(super) fn read(codebase: Codebase<'_>, found: &mut Findings) {
    let (mut seen, mut shapes) = (FxHashSet::default(), FxHashSet::default());
    for history in migrations::histories(codebase) {
        let schema = apply(codebase, &history, found);
        // Within one package, a table of one name is the same table for another database.
        let package = folder_with(codebase, history.folder, &MANIFESTS);
        for table in schema.tables() {
            let key = key_of(&table.name);
            // Another package may have a copy, as one for tests or for deployment has.
            let columns =
                sorted(table.columns.iter().map(|column| column.name.to_lowercase()).collect());
            if !LEDGERS.contains(&key.as_str())
                && !seen.contains(&(package, key))
                && shapes.insert((table.name.to_lowercase(), columns))
            {
                add(
                    table,
                    |origin| Place::line_of(FileId(origin.script as u32), origin.line),
                    found,
                );
            }
        }
        seen.extend(schema.names().map(|name| (package, name.to_owned())));
    }
}

/// A schema beside migrations is where they start from, or else what some or all of them have led
/// to.
fn apply(codebase: Codebase<'_>, history: &History<'_>, found: &mut Findings) -> Schema {
    let mut run = |mut schema: Schema, scripts: &[FileId]| {
        for &file in scripts {
            let apply =
                |text: &str| Parsed { value: (), problems: schema.apply(text, file.index()) };
            found.parse(codebase, file, Topic::Entities, apply);
        }
        schema
    };
    let whole = run(Schema::default(), &history.schemas);
    let mut later = &history.migrations[..];
    if whole.names().next().is_some() {
        let alone = run(Schema::default(), later);
        let reflected: FxHashSet<usize> = alone.scripts_shown_by(&whole).collect();
        let last = later.iter().rposition(|file| reflected.contains(&file.index()));
        later = &later[last.map_or(0, |last| last + 1)..];
    }
    run(whole, later)
}

pub(crate) fn add(table: Table, place_of: impl Fn(Origin) -> Place, found: &mut Findings) {
    let (name, place) = (bare_name(&table.name).to_owned(), place_of(table.origin));
    if table.is_incomplete {
        found.not_followed(Topic::Entities, &format!("some columns of `{name}`"), place);
    }
    let fields = table.columns.into_iter().map(|column| Field {
        name: column.name,
        type_name: column.type_name.map(|written| mask(&written).into_owned()),
        column: None,
        is_key: column.is_key,
        place: place_of(column.origin),
    });
    let relations = table.foreign_keys.into_iter().map(|key| EntityRelation {
        field: key.columns.join(", "),
        to: bare_name(&key.to).to_owned(),
        is_to_many: false,
    });
    found.entities.push(Entity {
        name,
        table: Some(table.name),
        place,
        symbol: None,
        framework: FRAMEWORK.to_owned(),
        fields: fields.collect(),
        relations: relations.collect(),
        accesses: Vec::new(),
    });
}
