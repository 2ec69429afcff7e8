//! The overview's section on the parts that run, what they are built on, and how they talk.

use codelore_context::application::deployables::{Deployable, DeployableKind, Sign};
use codelore_frameworks::stack::{Layer, Technology};
use codelore_frameworks::{Place, Route};
use codelore_lang::paths;
use codelore_pages::anchor::{Anchor, Basis, Target};
use codelore_pages::drift::Fact;
use codelore_pages::markdown::{self, mermaid_label};

use super::atlas::Atlas;
use super::diagram::node_id;
use super::draft::{Cited, Draft, Quota};

const MOST_PARTS: usize = 8;
const STACK: Quota = Quota { most: 7, floor: 0.0 };
const MOST_OUTSIDE: usize = 6;

pub(super) fn write(draft: &mut Draft<'_>, all: &[Deployable<'_>]) {
    let (atlas, parts) = (draft.atlas, &all[..all.len().min(MOST_PARTS)]);
    let names: Vec<String> = all.iter().map(|part| name_of(atlas, part, all)).collect();
    draft.section(if parts.len() > 1 { "Its parts" } else { "What it is built on" }, |draft| {
        diagram(draft, parts, &names);
        for (part, name) in parts.iter().zip(&names) {
            let key = format!("deployable {name}");
            draft.add_item(&key, describe(draft, &key, part, name, &names));
        }
    });
}

fn name_of(atlas: &Atlas<'_>, part: &Deployable<'_>, all: &[Deployable<'_>]) -> String {
    let own = |it: &Deployable<'_>| match paths::file_name(it.folder) {
        "" => atlas.project_name(),
        name => name.to_owned(),
    };
    let mut namesakes =
        all.iter().filter(|&other| !std::ptr::eq(other, part) && own(other) == own(part));
    match namesakes.next() {
        Some(other) if other.folder == part.folder => {
            format!("{} in {}", own(part), part.language.title())
        }
        Some(_) if !part.folder.is_empty() => part.folder.to_owned(),
        _ => own(part),
    }
}

fn describe(
    draft: &Draft<'_>,
    key: &str,
    part: &Deployable<'_>,
    name: &str,
    names: &[String],
) -> Cited {
    let atlas = draft.atlas;
    let kind = match part.kind {
        DeployableKind::WebApplication => "web application",
        DeployableKind::Server => "server",
        DeployableKind::FrontEnd => "front end",
        DeployableKind::Program if part.is_library_too => "library with a program",
        DeployableKind::Program => "program",
        DeployableKind::Library => "library",
    };
    let cite = |(technology, signs): &(Technology, Vec<Sign<'_>>)| Cited {
        text: markdown::text(technology.name),
        anchors: Vec::from_iter(anchor(atlas, signs[0])),
    };
    let stack = part.technologies.iter().filter(|(it, _)| it.layer <= Layer::Library);
    let weighed = stack.zip(2..).map(|(it, rank)| (cite(it), 1.0 / f64::from(rank).powf(0.1)));
    let stack = draft.choose_inline(key, STACK, weighed, |it| format!(" {}", it.text));
    let place =
        (!part.folder.is_empty()).then(|| draft.path_link(&paths::child(part.folder, ""), ""));
    let opening = Cited::plain(format!("A {} {kind}", part.language.title())).then(" in ", place);
    let start = if part.kind == DeployableKind::Library { "Its root is " } else { "It starts in " };
    let requests = part.requests.iter().map(|(&other, calls)| {
        let (route, client) = usual(calls);
        atlas.cite(
            format!("**{}** over {}", markdown::text(&names[other]), protocol(route)),
            Fact::request(route, client),
        )
    });
    let package = atlas.package_in(part.folder).filter(|_| !part.folder.is_empty());
    let databases: Vec<Cited> = outside(part, Layer::Database).map(cite).collect();
    let stores = match databases.len() {
        _ if part.kind > DeployableKind::Server => "It can use ",
        1 => "Its database is ",
        _ => "It has drivers for ",
    };
    Cited::plain(format!("**{}**", markdown::text(name))).explained([
        Some(
            opening
                .then(", ", Cited::list("built on ", stack, ""))
                .then("", Some(Cited::plain("."))),
        ),
        package.and_then(|package| atlas.description(package)),
        Cited::list(start, Vec::from_iter(part.entry.map(|it| draft.path_of(it))), "."),
        Cited::list("It calls ", requests.collect(), "."),
        Cited::list(stores, databases, "."),
        Cited::list("It can talk to ", outside(part, Layer::Service).map(cite).collect(), "."),
    ])
}

fn outside<'a, 'b>(
    part: &'a Deployable<'b>,
    layer: Layer,
) -> impl Iterator<Item = &'a (Technology, Vec<Sign<'b>>)> {
    let mut all: Vec<_> =
        part.technologies.iter().filter(|(it, _)| it.layer == layer).take(MOST_OUTSIDE).collect();
    all.sort_by_key(|(technology, _)| technology.name);
    all.into_iter()
}

/// It has one anchor for each arrow, in their order.
fn diagram(draft: &mut Draft<'_>, parts: &[Deployable<'_>], names: &[String]) {
    let (atlas, mut nodes, mut arrows) = (draft.atlas, Vec::new(), Vec::new());
    for (part, name) in parts
        .iter()
        .zip(names)
        .filter(|(it, _)| it.kind <= DeployableKind::FrontEnd || !it.requests.is_empty())
    {
        let mut add = |to: &str, shape: [&str; 2], label: &str, anchor: Option<Anchor>| {
            for (node, [open, close]) in [(&**name, ["[", "]"]), (to, shape)] {
                let line = format!("  {}{open}{}{close}\n", node_id(node), mermaid_label(node));
                nodes.extend((!nodes.contains(&line)).then_some(line));
            }
            let text = format!("  {} -->{label} {}\n", node_id(name), node_id(to));
            arrows.extend(anchor.map(|anchor| Cited::new(text, anchor)));
        };
        for (&other, calls) in &part.requests {
            let (route, client) = usual(calls);
            let anchor = Fact::request(route, client).anchor(atlas.repo);
            add(&names[other], ["[", "]"], &format!("|{}|", protocol(route)), Some(anchor));
        }
        for (layer, shape) in [(Layer::Database, ["[(", ")]"]), (Layer::Service, ["([", "])"])] {
            outside(part, layer)
                .for_each(|(it, signs)| add(it.name, shape, "", anchor(atlas, signs[0])));
        }
    }
    if arrows.len() > 1 {
        let picture = Cited::plain(format!("```mermaid\nflowchart LR\n{}", nodes.concat()));
        draft.add(
            "parts diagram",
            picture.then("", Some(Cited::joined(arrows, ""))).then("", Some(Cited::plain("```"))),
        );
    }
}

/// One request of the kind that most are.
fn usual<'a>(calls: &[(&'a Route, Place)]) -> (&'a Route, Place) {
    let are_remote =
        2 * calls.iter().filter(|(route, _)| route.method == "RPC").count() > calls.len();
    *calls.iter().find(|(route, _)| (route.method == "RPC") == are_remote).unwrap_or(&calls[0])
}

fn protocol(route: &Route) -> &'static str {
    if route.method == "RPC" { "RPC" } else { "HTTP" }
}

fn anchor(atlas: &Atlas<'_>, sign: Sign<'_>) -> Option<Anchor> {
    match sign {
        Sign::Import(file, import) => {
            Some(Target::file(atlas.repo.path(file)).anchor(Basis::Imports(import.to_owned())))
        }
        Sign::Manifest(file) => atlas.whole_file(file),
    }
}
