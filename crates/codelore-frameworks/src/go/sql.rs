//! The SQL that is given to database/sql, sqlx, pgx and GORM.

use codelore_facts::{Kind, SymbolId, Term};

use super::typed_calls::{self, TypedCall};
use super::{in_package, last_name, only};
use crate::application::{Topic, UNKNOWN_PART};
use crate::codebase::Purpose;
use crate::findings::{Findings, sorted};
use crate::rule::Rule;
use crate::run::{Run, Watch, plain_path};

const STANDARD: &[&str] = &["database/sql", "github.com/jmoiron/sqlx"];
const PGX: &[&str] = &["github.com/jackc/pgx", "github.com/jackc/pgx/pgxpool"];

/// The methods among the names start a run in a file that has its database from a field.
pub(super) const RULE: Rule = Rule {
    watch: Watch {
        names: &[
            STANDARD[0],
            STANDARD[1],
            PGX[0],
            PGX[1],
            "database/sql.DB().Exec",
            "database/sql.DB().ExecContext",
            "database/sql.DB().Query",
            "database/sql.DB().QueryContext",
            "database/sql.DB().QueryRow",
            "database/sql.DB().QueryRowContext",
            "github.com/jmoiron/sqlx.DB().Get",
            "github.com/jmoiron/sqlx.DB().GetContext",
            "github.com/jmoiron/sqlx.DB().NamedExec",
            "github.com/jmoiron/sqlx.DB().NamedExecContext",
            "github.com/jmoiron/sqlx.DB().Select",
            "github.com/jmoiron/sqlx.DB().SelectContext",
        ],
        telling: |path| is_in(&[STANDARD, PGX].concat(), path).then(|| only(position_of_sql(path))),
        ..Watch::NOTHING
    },
    apply,
};

fn is_in(packages: &[&str], path: &str) -> bool {
    packages.iter().any(|package| in_package(package, path).is_some())
}

pub(super) fn position_of_sql(path: &str) -> Option<usize> {
    let name = last_name(path);
    let owner = path.strip_suffix(name)?;
    match name {
        // A prepared statement is given only its values.
        _ if owner.contains("Stmt") || owner.contains(".Prepare") => None,
        "Raw" | "Exec" if is_in(super::gorm::PACKAGES, path) => Some(0),
        "Queue" if is_in(PGX, path) => Some(0),
        "Exec" | "Query" | "QueryRow" if is_in(PGX, path) && !owner.contains("Batch") => Some(1),
        "Prepare" if is_in(PGX, path) => Some(2),
        _ if is_in(STANDARD, path) => {
            // The functions of sqlx take the database too.
            Some(position_in_method(name)? + usize::from(!owner.contains('(')))
        }
        _ => None,
    }
}

fn position_in_method(name: &str) -> Option<usize> {
    let (verb, after_context) = name.strip_suffix("Context").map_or((name, 0), |verb| (verb, 1));
    match verb.trim_start_matches("Must").trim_start_matches("Named").trim_end_matches('x') {
        "Exec" | "Prepare" | "PrepareNamed" | "Query" | "QueryRow" => Some(after_context),
        "Get" | "Select" => Some(after_context + 1),
        _ => None,
    }
}

fn apply(run: &Run<'_>, _: &Findings, found: &mut Findings) {
    for call in run.calls().filter(|call| !call.is_write()) {
        let Some(mut sql) = position_of_sql(&call.path()).and_then(|at| call.at(at)) else {
            continue;
        };
        // These change only the placeholders.
        while let Some(maker) =
            sql.call().filter(|it| ["Rebind", "In", "Named"].contains(&it.name().as_str()))
            && let Some(inner) = maker.at(0)
        {
            sql = inner;
        }
        let place = call.place_of(sql);
        for text in sql.texts() {
            match text == UNKNOWN_PART {
                true => found.not_followed(Topic::Entities, "SQL that is not known", place),
                false => found.statements.push((text, place)),
            }
        }
    }
    read_interfaces(run, found);
}

/// Code such as sqlc's has an interface of its own for whatever runs queries, so no call leaves it.
fn read_interfaces(run: &Run<'_>, found: &mut Findings) {
    let project = run.codebase().project;
    let mut methods = Vec::new();
    for file in run.files() {
        let facts = project.facts(file);
        let is_driver = |path: String| STANDARD.iter().chain(PGX).any(|&package| package == path);
        if facts.imports.iter().any(|import| is_driver(plain_path(facts.name(import.specifier)))) {
            let declared = facts.indexed_definitions().filter(|(_, method)| {
                let name = facts.name(method.name);
                method.kind == Kind::Method
                    && method.body.is_none()
                    && position_in_method(name).is_some()
            });
            methods.extend(declared.map(|(definition, _)| SymbolId { file, definition }));
        }
    }
    let users = methods.iter().flat_map(|&method| run.users(method)).map(|&(file, _)| file);
    let files = users.filter(|&file| run.codebase().purpose(file) == Purpose::Application);
    for call in sorted(files.collect()).into_iter().flat_map(|file| typed_calls::in_file(run, file))
    {
        if position_in_method(call.name).is_some()
            && call.evaluate(run, call.callee).symbols().any(|callee| methods.contains(&callee))
        {
            found.statements.extend(first_text(run, call).map(|text| (text, call.place)));
        }
    }
}

fn first_text(run: &Run<'_>, call: TypedCall<'_>) -> Option<String> {
    let facts = run.codebase().project.facts(call.place.file);
    let mut texts =
        call.arguments.iter().take(3).filter_map(|&argument| match facts.term(argument) {
            Term::Literal { text, .. } => Some(facts.literal(text).to_owned()),
            Term::Name { .. } => {
                run.value_of(call.evaluate(run, argument).symbols().next()?)?.text()
            }
            _ => None,
        });
    texts.find(|text| text.contains(char::is_whitespace))
}
