//! The answers about the file graph.

use codelore_api::{
    Cycles, Deps, Domain, Domains, EdgeKind, FileEdge, FileGraph, FilePath, FileRole, Measure,
    Metrics, Ranking, UnresolvedImport,
};

use crate::layout::Column::{Aside, Left, Right};
use crate::layout::{Text, counted, number};

pub(crate) fn graph(graph: &FileGraph) -> Text {
    let mut text = Text::default();
    for edges in graph.edges.chunk_by(|a, b| a.from == b.from) {
        text.heading(&edges[0].from);
        let rows = edges
            .iter()
            .map(|edge| [format!("-> {}", edge.to), format!("line {}", edge.line), about(edge)]);
        text.table("  ", [Left, Aside, Aside], rows);
    }
    text.note(format!(
        "{}, {}",
        counted(graph.nodes.len(), "file"),
        counted(graph.edges.len(), "edge")
    ));
    text
}

pub(crate) fn ranking(ranking: &Ranking) -> Text {
    let mut text = Text::default();
    let decimals = match ranking.by {
        Measure::Significance | Measure::InDegree | Measure::OutDegree => 0,
        Measure::Importance => 3,
        _ => 5,
    };
    let rows = ranking.files.iter().map(|file| {
        let parts = file.parts.map(|it| {
            format!(
                "name {:2}, path {:2}, structure {:2}, connectivity {:2}",
                it.name, it.path, it.structure, it.connectivity
            )
        });
        let role = if file.role == FileRole::Main { String::new() } else { file.role.to_string() };
        [format!("{:.decimals$}", file.score), file.path.clone(), parts.unwrap_or_default(), role]
    });
    text.table("", [Right, Left, Aside, Aside], rows);
    text.notes.extend(ranking.caveat().map(|caveat| caveat + "; --exact uses all"));
    if ranking.files.len() < ranking.total {
        text.note(ranking.headline() + "; --top 0 lists all");
    }
    text
}

pub(crate) fn metrics(metrics: &Metrics) -> Text {
    let mut text = Text::default();
    let rows = [
        ("files", number(metrics.files), ""),
        ("edges", number(metrics.edges), ""),
        (
            "density",
            format!("{:.5}", metrics.density),
            "the share of ordered pairs of files with an edge",
        ),
        ("diameter", metrics.diameter.to_string(), "the most steps on any shortest chain"),
        (
            "clustering",
            format!("{:.5}", metrics.clustering),
            "how often a file's neighbours are neighbours too",
        ),
    ];
    text.table(
        "",
        [Left, Right, Aside],
        rows.map(|(name, value, meaning)| [name.to_owned(), value, meaning.to_owned()]),
    );
    if let Some(samples) = metrics.samples {
        let sample = counted(samples, "file");
        text.note(format!(
            "the diameter is a lower bound, from a sample of {sample}; --exact uses all"
        ));
    }
    text
}

pub(crate) fn domains(domains: &Domains, with_files: bool) -> Text {
    let mut text = Text::default();
    let mut pending: Vec<(&Domain, usize)> =
        domains.domains.iter().rev().map(|it| (it, 0)).collect();
    let mut rows = Vec::new();
    while let Some((domain, level)) = pending.pop() {
        let indent = "  ".repeat(level);
        if with_files {
            text.heading(&format!("{indent}{}", domain.name));
            let is_own = |path: &&String| {
                let mut lists = domain.children.iter().flat_map(|it| [&it.files, &it.unread_files]);
                lists.all(|files| files.binary_search(path).is_err())
            };
            let files = domain.files.iter().chain(&domain.unread_files).filter(is_own);
            files.for_each(|path| text.line(&format!("{indent}  {path}")));
        } else {
            rows.push(domain_row(domain, &indent));
        }
        pending.extend(domain.children.iter().rev().map(|child| (child, level + 1)));
    }
    text.table("", [Left, Right, Aside, Aside], rows);
    if domains.stored {
        text.note(
            "these are the domains that the wiki stores; `codelore build --regroup` starts over",
        );
    }
    text
}

pub(super) fn domain_row(domain: &Domain, indent: &str) -> [String; 4] {
    let others = domain.files.len() - domain.main_files;
    [
        format!("{indent}{}", domain.name),
        counted(domain.main_files + domain.unread_files.len(), "file"),
        if others == 0 { String::new() } else { format!("+{}", counted(others, "other")) },
        match domain.unread_files.len() {
            unread if unread > domain.main_files => format!("{} not read", number(unread)),
            _ => domain.key_files.first().cloned().unwrap_or_default(),
        },
    ]
}

pub(crate) fn cycles(cycles: &Cycles) -> Text {
    /// A ring of thousands of files is as clear from its start.
    const MOST_STEPS: usize = 20;
    let mut text = Text::default();
    for cycle in &cycles.cycles {
        text.heading(&cycle.headline());
        steps(&mut text, "  ", &cycle.shortest_loop[..cycle.shortest_loop.len().min(MOST_STEPS)]);
        if cycle.shortest_loop.len() > MOST_STEPS {
            text.line(&format!(
                "  and {} more steps (--json has all)",
                number(cycle.shortest_loop.len() - MOST_STEPS)
            ));
        }
    }
    if cycles.cycles.is_empty() {
        text.note("no files depend on each other in a loop");
    }
    text
}

pub(crate) fn deps(deps: &Deps, reverse: bool) -> Text {
    let mut text = Text::default();
    let is_deep = deps.files.iter().any(|file| file.depth > 1);
    for files in deps.files.chunk_by(|a, b| a.depth == b.depth) {
        if is_deep {
            text.heading(&format!("{} away", counted(files[0].depth as usize, "step")));
        }
        let rows = files.iter().map(|file| {
            let FileEdge { from, to, line, .. } = &file.edge;
            let (path, cause) = match (reverse, file.depth) {
                (true, 1) => (format!("{from}:{line}"), String::new()),
                (true, _) => (format!("{from}:{line}"), format!("uses {to}")),
                (false, 1) => (to.clone(), format!("line {line}")),
                (false, _) => (to.clone(), format!("from {from}:{line}")),
            };
            [path, cause, about(&file.edge)]
        });
        text.table(if is_deep { "  " } else { "" }, [Left, Aside, Aside], rows);
    }
    if !deps.data.is_empty() {
        text.heading("Templates and data");
        let rows = deps.data.iter().map(|edge| [edge.to.clone(), format!("line {}", edge.line)]);
        text.table("  ", [Left, Aside], rows);
    } else if deps.files.is_empty() {
        text.note(match reverse {
            true => format!("no file of the repository depends on {}", deps.file),
            false => format!("{} depends on no file of the repository", deps.file),
        });
    }
    if !deps.external.is_empty() {
        text.heading("External");
        text.line(&format!("  {}", deps.external.join(", ")));
    }
    if !deps.unresolved.is_empty() && reverse {
        let count = counted(deps.unresolved.len(), "unresolved import");
        text.note(format!("the repository has {count}, which could hide more; `codelore analyze --unresolved` lists them"));
    } else if !deps.unresolved.is_empty() {
        text.heading("Unresolved");
        unresolved_rows(&mut text, "  ", &deps.unresolved);
    }
    if deps.beyond > 0 {
        text.note(format!("{} further away; --depth 0 lists all", counted(deps.beyond, "file")));
    }
    text
}

pub(super) fn unresolved_rows(text: &mut Text, indent: &str, imports: &[UnresolvedImport]) {
    let rows = imports
        .iter()
        .map(|it| [format!("{}:{}", it.path, it.line), it.specifier.clone(), it.reason.clone()]);
    text.table(indent, [Left, Left, Aside], rows);
}

pub(crate) fn path(path: &FilePath, from: &str, to: &str) -> Text {
    let mut text = Text::default();
    steps(&mut text, "", &path.edges);
    if let Some(links) = &path.links {
        if path.path.len() > 1 {
            text.line(&path.path.join(" - "));
        }
        let rows =
            links.iter().map(|it| [format!("{}:{}", it.from, it.line), format!("-> {}", it.to)]);
        text.table("  ", [Aside, Aside], rows);
    }
    if let Some(uses) = &path.steps {
        path.path
            .first()
            .filter(|_| !uses.is_empty())
            .into_iter()
            .for_each(|start| text.line(start));
        let rows = uses
            .iter()
            .map(|step| [format!("-> {}", step.to), format!("at {}:{}", step.path, step.line)]);
        text.table("", [Left, Aside], rows);
    }
    match path.path.len() {
        0 if path.steps.is_some() && !path.reverse_exists => text.note(format!(
            "no chain of uses is known between {from} and {to}; calls on receivers of unknown type are not followed"
        )),
        1 if path.steps.is_some() => text.note("these are the same, or one holds the other"),
        0 if path.links.is_some() => text.note(format!("no chain of links joins {from} and {to}")),
        1 if path.links.is_some() => text.note("these are the same article"),
        0 if path.reverse_exists => text.note(format!(
            "{from} does not depend on {to}, but the reverse holds: swap them to see how"
        )),
        0 => text.note(format!("neither of {from} and {to} depends on the other")),
        1 => text.note("these are the same file"),
        _ => {}
    }
    text
}

fn steps(text: &mut Text, indent: &str, edges: &[FileEdge]) {
    let rows = edges.iter().map(|edge| {
        [format!("{}:{}", edge.from, edge.line), format!("-> {}", edge.to), about(edge)]
    });
    text.table(indent, [Left, Left, Aside], rows);
}

/// What sets an edge apart from a plain import of one name.
fn about(edge: &FileEdge) -> String {
    let names = counted(edge.weight as usize, "name");
    let traits = [
        (edge.weight > 1, names.as_str()),
        (edge.kind == EdgeKind::Reference, "no import"),
        (edge.kind == EdgeKind::Module, "module declaration"),
        (edge.kind == EdgeKind::Dynamic, "dynamic"),
        (edge.type_only, "type-only"),
        (edge.lazy, "lazy"),
    ];
    traits.iter().filter(|it| it.0).map(|it| it.1).collect::<Vec<_>>().join(", ")
}
