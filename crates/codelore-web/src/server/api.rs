//! `/api/NAME`: what the command of that name prints with `--json`. Nothing here writes.

use codelore_api::{
    ApplicationQuery, CallersQuery, Codelore, CoverQuery, DepsQuery, Error, ErrorKind, FindQuery,
    Grouping, ImpactQuery, MapScope, Question, RankQuery, SearchQuery,
};
use serde::Serialize;

use super::parameters::{Parameters, invalid};
use crate::route::MEASURES;
use crate::views::pack;

/// Each with the parameters that it takes.
const OPERATIONS: [(&str, &[&str]); 30] = [
    ("analyze", &[]),
    ("routes", &["text"]),
    ("entities", &["text"]),
    ("settings", &["text"]),
    ("tasks", &["text"]),
    ("graph", &[]),
    ("rank", &["by", "top", "exact"]),
    ("domains", &["no-affinity"]),
    ("cycles", &[]),
    ("metrics", &["exact"]),
    ("deps", &["file", "reverse", "depth"]),
    ("path", &["from", "to"]),
    ("find", &["name", "kind", "top"]),
    ("search", &["text", "top"]),
    (
        "cover",
        &[
            "entity",
            "kind",
            "depth",
            "dependents",
            "min-importance",
            "max-files",
            "budget",
            "format",
        ],
    ),
    ("impact", &["entity", "diff", "kind", "depth", "max-files"]),
    ("review", &["diff"]),
    ("callers", &["entity", "kind", "top"]),
    ("outline", &["file"]),
    ("check", &[]),
    ("pack", &["entity", "task", "diff", "budget", "format"]),
    ("status", &[]),
    ("drift", &[]),
    ("lint", &[]),
    ("query", &["question"]),
    ("explain", &["concept"]),
    ("pages", &[]),
    ("page", &["id"]),
    ("file", &["path"]),
    ("map", &["domain", "file"]),
];

pub(super) fn exists(operation: &str) -> bool {
    operation.is_empty() || OPERATIONS.iter().any(|it| it.0 == operation)
}

pub(super) fn answer(
    codelore: &Codelore,
    operation: &str,
    given: &Parameters,
) -> Result<String, Error> {
    check(operation, given)?;
    let kind = || given.text("kind").map(str::to_owned);
    let filtered = || ApplicationQuery::new().text(given.text("text").unwrap_or_default());
    let has_diff = given.names().any(|it| it == "diff");
    let revisions = given.text("diff").filter(|it| *it != "true");
    match operation {
        "analyze" => json(codelore.analyze()),
        "routes" => json(codelore.routes(&filtered())),
        "entities" => json(codelore.entities(&filtered())),
        "settings" => json(codelore.settings(&filtered())),
        "tasks" => json(codelore.tasks(&filtered())),
        "graph" => json(codelore.graph()),
        "rank" => {
            let by = MEASURES.iter().find(|it| it.1 == given.text("by").unwrap_or(MEASURES[0].1));
            let by = by.ok_or_else(|| invalid("by", &MEASURES.map(|it| it.1).join(", ")))?.0;
            json(codelore.rank(
                &RankQuery::new(by).top(given.number("top", 20)?).exact(given.flag("exact")?),
            ))
        }
        "domains" if given.flag("no-affinity")? => json(codelore.domains(Grouping::EdgesOnly)),
        "domains" => json(codelore.domains(Grouping::Architecture)),
        "cycles" => json(codelore.cycles()),
        "metrics" => json(codelore.metrics(given.flag("exact")?)),
        "deps" => {
            let query = DepsQuery::new(given.required("file")?).reverse(given.flag("reverse")?);
            json(codelore.deps(&query.depth(given.number("depth", 1)?)))
        }
        "path" => json(codelore.path(given.required("from")?, given.required("to")?)),
        "find" => json(codelore.find(
            &FindQuery::new(given.required("name")?).kind(kind()).top(given.number("top", 20)?),
        )),
        "search" => json(
            codelore
                .search(&SearchQuery::new(given.required("text")?).top(given.number("top", 20)?)),
        ),
        "cover" => json(codelore.cover(&cover(given)?.kind(kind()))),
        "impact" => {
            let query = match has_diff {
                true => ImpactQuery::diff(revisions.map(str::to_owned)),
                false => ImpactQuery::entity(given.required("entity")?).kind(kind()),
            };
            json(codelore.impact(
                &query.depth(given.number("depth", 0)?).max_files(given.number("max-files", 0)?),
            ))
        }
        "review" => json(codelore.review(revisions)),
        "callers" => json(codelore.callers(
            &CallersQuery::new(given.required("entity")?).kind(kind()).top(given.number("top", 0)?),
        )),
        "outline" => json(codelore.outline(given.required("file")?)),
        "check" => json(codelore.check_project()),
        "pack" if has_diff => {
            json(codelore.pack(&pack::query(given)?.diff(revisions.map(str::to_owned))))
        }
        "pack" => json(codelore.pack(&pack::query(given)?)),
        "status" => json(codelore.status()),
        "drift" => json(codelore.drift()),
        "lint" => json(codelore.lint()),
        "query" => {
            json(codelore.query(&Question::new(given.required("question")?).file_back(false)))
        }
        "explain" => json(codelore.explain(given.required("concept")?)),
        "pages" => json(Ok(codelore.snapshot()?.catalog()?.pages())),
        "page" => json(codelore.snapshot()?.page(given.required("id")?)),
        "file" => json(codelore.with_snapshot(|snapshot| snapshot.file(given.required("path")?))),
        "map" => {
            let domain = given.text("domain").map(|it| MapScope::Domain(it.to_owned()));
            let scope = given.text("file").map(|it| MapScope::File(it.to_owned())).or(domain);
            json(codelore.snapshot()?.catalog()?.map(&scope.unwrap_or_default()))
        }
        _ => {
            let list = OPERATIONS.map(
                |(name, parameters)| serde_json::json!({"name": name, "parameters": parameters}),
            );
            json(Ok(serde_json::json!({"operations": list})))
        }
    }
}

fn check(operation: &str, given: &Parameters) -> Result<(), Error> {
    let failed =
        |message: String, hint: String| Err(Error::new(ErrorKind::Argument, message, hint));
    let known = OPERATIONS.iter().find(|it| it.0 == operation).map_or(&[][..], |it| it.1);
    if !exists(operation) {
        failed(format!("there is no operation {operation}"), "GET /api/ lists them".to_owned())
    } else if let Some(odd) = given.names().find(|it| !known.contains(it)) {
        let known = if known.is_empty() { "none".to_owned() } else { known.join(", ") };
        failed(format!("{operation} has no parameter `{odd}`"), format!("it takes {known}"))
    } else if matches!(operation, "query" | "explain") && !given.is_posted {
        failed(format!("{operation} may call a model"), "send it as a POST".to_owned())
    } else {
        Ok(())
    }
}

fn cover(given: &Parameters) -> Result<CoverQuery, Error> {
    let query = CoverQuery::new(given.required("entity")?)
        .depth(given.number("depth", 2)?)
        .dependents(given.flag("dependents")?)
        .min_importance(given.number("min-importance", 0.0)?)
        .max_files(given.number("max-files", 0)?);
    Ok(match given.text("budget") {
        Some(_) => query.code(given.number("budget", 0)?, given.format()?),
        None => query,
    })
}

fn json(result: Result<impl Serialize, Error>) -> Result<String, Error> {
    Ok(serde_json::to_string(&result?).unwrap_or_default())
}
