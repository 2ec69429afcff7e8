//! The page of one domain.

use std::collections::BTreeMap;

use codelore_context::domains::DomainId;
use codelore_context::impact::holds_tests;
use codelore_graph::Node;
use codelore_index::Role;
use codelore_lang::{FileId, Kind, SymbolId, paths};
use codelore_pages::anchor::{Basis, Target};
use codelore_pages::escape::escape;
use codelore_pages::markdown;
use codelore_pages::quote::PARAGRAPH;
use codelore_text::secrets;

use super::atlas::Atlas;
use super::diagram::Arrows;
use super::documents::Documents;
use super::draft::{Cited, Draft, Quota};
use super::quote::FEW_NAMES;
use super::ties::Tie;
use super::topics::Project;
use super::written_pages::WrittenPages;

const KEY_FILES: &str = "Key files";
const FILES: Quota = Quota { most: 8, floor: 0.35 };
const TYPES: Quota = Quota { most: 10, floor: 0.12 };
const FUNCTIONS: Quota = Quota { most: 10, floor: 0.2 };
const VALUES: Quota = Quota { most: 3, floor: 0.3 };
const METHODS: Quota = Quota { most: 4, floor: 0.2 };
const FIELDS: Quota = Quota { most: 6, floor: 0.0 };
const NEIGHBOURS: Quota = Quota { most: 6, floor: 0.05 };
const PACKAGES: Quota = Quota { most: 7, floor: 0.02 };
const REFERENCES: Quota = Quota { most: 5, floor: 0.15 };

pub(super) fn write(
    draft: &mut Draft<'_>,
    project: &Project<'_>,
    domain: DomainId,
    all_documents: &Documents<'_>,
    written: &WrittenPages<'_>,
) {
    let atlas = draft.atlas;
    let home = atlas.home(domain);
    draft.add("title", Cited::plain(format!("# {}", markdown::text(atlas.name(domain)))));
    let around: Vec<DomainId> = atlas.domains.ancestry(domain).skip(1).collect();
    let mut trail = vec![draft.page_link("Overview", atlas.overview_path)];
    trail.extend(around.iter().rev().map(|&outer| draft.domain_link(outer)));
    trail.push(markdown::text(atlas.name(domain)));
    draft.add("trail", Cited::plain(trail.join(" › ")));
    if let Some(purpose) = atlas.purpose(domain, PARAGRAPH) {
        draft.add_paragraph("purpose", purpose);
    }
    whereabouts(draft, domain);
    let unread = draft.unread_in(
        domain,
        "**Not read:** its code in ",
        ". This page does not tell what that defines or uses.",
    );
    unread.into_iter().for_each(|line| draft.add("unread", line));

    draft.duties(project, domain);
    let children = atlas.children(Some(domain));
    let mut has_parts_diagram = false;
    draft.spaced(|draft| {
        has_parts_diagram = parts(draft, project, written, "Parts", Some(domain), &children)
    });
    let files = weighed_files(atlas, domain);
    let describe = |draft: &Draft<'_>, &node: &Node, key: &str| {
        draft.path_link(atlas.path(node), home).explained(draft.about_file(key, node))
    };
    let key_files =
        draft.list(KEY_FILES, FILES, files, |&node| atlas.path(node).to_owned(), describe);
    let (uses, used_by) = neighbours(draft, domain);
    if !has_parts_diagram && !files_diagram(draft, &key_files, home) {
        neighbours_diagram(draft, domain);
    }

    draft.largest_unread_files(domain, home);
    key_symbols(draft, domain);
    for (heading, ties) in [("Uses", &uses), ("Used by", &used_by)] {
        let candidates = ties.iter().map(|(&other, tie)| (other, tie.strength()));
        let describe = |draft: &Draft<'_>, other: &DomainId, key: &str| {
            let names = Cited::list("", draft.tie_names(key, &ties[other], FEW_NAMES), "");
            Cited::plain(draft.domain_link(*other)).then(", for ", names)
        };
        let name = |&other: &DomainId| atlas.name(other).to_owned();
        draft.spaced(|draft| _ = draft.list(heading, NEIGHBOURS, candidates, name, describe));
    }
    outside_packages(draft, &atlas.own_members[domain]);
    companions(draft, "Tests", domain, Role::Test);
    companions(draft, "Examples", domain, Role::Example);
    written.list(draft, Some(domain));
    documents(draft, all_documents.about[domain].clone(), home);
}

/// Where the code is in the tree.
fn whereabouts(draft: &mut Draft<'_>, domain: DomainId) {
    let atlas = draft.atlas;
    let common = atlas.common_folder(domain);
    let mut places: BTreeMap<String, f64> = BTreeMap::new();
    let is_one_folder =
        !common.is_empty() && atlas.count_own_in(common) * 4 <= atlas.own_paths(domain).count() * 5;
    for (path, importance) in atlas.own_paths(domain) {
        let inner = paths::ancestors(paths::parent(path))
            .find(|it| !it.is_empty() && paths::parent(it) == common);
        let folder = inner.filter(|_| !is_one_folder).unwrap_or(common);
        *places.entry(paths::child(folder, "")).or_default() += importance;
    }
    let has_loose_files = !is_one_folder && places.remove(&paths::child(common, "")).is_some();
    let count = places.len();
    let shown = draft.choose_inline("place", Quota { most: 8, floor: 0.0 }, places, |it| {
        format!("code:{}@p1", escape(it))
    });
    let mut links: Vec<Cited> = shown.iter().map(|folder| draft.path_link(folder, "")).collect();
    if has_loose_files || shown.len() < count {
        links.push(match common {
            "" => Cited::plain("part of the root folder"),
            _ => Cited::plain("part of ")
                .then("", Some(draft.path_link(&paths::child(common, ""), ""))),
        });
    }
    Cited::list("The code is in ", links, ".").into_iter().for_each(|it| draft.add("place", it));
}

/// A section with a diagram of `children` and a line for each. Says whether it has the diagram.
pub(super) fn parts(
    draft: &mut Draft<'_>,
    project: &Project<'_>,
    written: &WrittenPages<'_>,
    heading: &str,
    parent: Option<DomainId>,
    children: &[DomainId],
) -> bool {
    let atlas = draft.atlas;
    let child_of = |node: Node| {
        let mut around = atlas.domains.ancestry(atlas.domains.domain_of[node as usize]);
        around.find(|&it| atlas.domains.list[it].parent == parent).map(|it| atlas.name(it))
    };
    let users = children.iter().flat_map(|&child| atlas.own_members[child].iter().copied());
    let ties =
        atlas.ties(users, |from, to| child_of(from).zip(child_of(to)).filter(|(a, b)| a != b));
    let mut has_diagram = false;
    draft.section(heading, |draft| {
        has_diagram = draft.diagram(&ties, if parent.is_none() { 1 } else { 2 });
        for &child in children {
            let key = format!("part {}", atlas.name(child));
            let about = [
                written.purpose(child).or_else(|| atlas.purpose(child, 0)),
                draft.main_duty(project, child, &key),
                draft.unread_in(child, "In ", " (not read)."),
            ];
            draft.add_item(
                &key,
                Cited::plain(format!("**{}**", draft.domain_link(child))).explained(about),
            );
        }
    });
    has_diagram
}

fn files_diagram(draft: &mut Draft<'_>, files: &[Node], home: &str) -> bool {
    let atlas = draft.atlas;
    let label = |node| paths::below(home, atlas.path(node)).unwrap_or(atlas.path(node));
    let ties = atlas.ties(files.iter().copied(), |from, to| {
        files.contains(&to).then(|| (label(from), label(to)))
    });
    let mut has_diagram = false;
    draft
        .section("How the key files use each other", |draft| has_diagram = draft.diagram(&ties, 2));
    has_diagram
}

fn neighbours_diagram(draft: &mut Draft<'_>, domain: DomainId) {
    let atlas = draft.atlas;
    let (uses, used_by) = neighbours(draft, domain);
    let outward =
        uses.into_iter().map(|(other, tie)| ((atlas.name(domain), atlas.name(other)), tie));
    let inward =
        used_by.into_iter().map(|(other, tie)| ((atlas.name(other), atlas.name(domain)), tie));
    let ties: Arrows<'_> = outward.chain(inward).collect();
    draft.section("Its neighbours", |draft| _ = draft.diagram(&ties, 1));
}

/// What a domain uses and what uses it. Each neighbour is the largest domain that does not hold
/// this one too, so that a page names its siblings and only the outline of what is further off.
fn neighbours(
    draft: &Draft<'_>,
    domain: DomainId,
) -> (BTreeMap<DomainId, Tie>, BTreeMap<DomainId, Tie>) {
    let atlas = draft.atlas;
    let around: Vec<DomainId> = atlas.domains.ancestry(domain).collect();
    let outsider = |node: Node| {
        let innermost = atlas.domains.domain_of[node as usize];
        let is_inside = atlas.domains.ancestry(innermost).any(|it| it == domain);
        let apart = atlas.domains.ancestry(innermost).take_while(|it| !around.contains(it));
        (!is_inside).then(|| apart.last().unwrap_or(innermost))
    };
    let nodes = &atlas.own_members[domain];
    let mut users: Vec<Node> =
        nodes.iter().flat_map(|&it| atlas.usage.graph.predecessors(it)).copied().collect();
    users.sort_unstable();
    users.dedup();
    (
        atlas.ties(nodes.iter().copied(), |_, to| outsider(to)),
        atlas.ties(users, |from, to| outsider(from).filter(|_| outsider(to).is_none())),
    )
}

/// The key files and symbols that the page is to list and does not yet.
pub(super) fn key_code(draft: &Draft<'_>, domain: DomainId) -> Vec<Target> {
    let atlas = draft.atlas;
    let files = draft.newcomers(KEY_FILES, FILES, weighed_files(atlas, domain), |&node| {
        atlas.path(node).to_owned()
    });
    let symbols =
        weighed_symbols(draft, domain).into_iter().flat_map(|(heading, quota, candidates)| {
            draft.newcomers(heading, quota, candidates, |&symbol| atlas.repo.id(symbol))
        });
    let files = files.into_iter().map(|node| Target::file(atlas.path(node)));
    files.chain(symbols.map(|symbol| atlas.target(symbol))).collect()
}

fn weighed_files(atlas: &Atlas<'_>, domain: DomainId) -> Vec<(Node, f64)> {
    let nodes = atlas.own_members[domain].iter();
    nodes
        .map(|&node| {
            (
                node,
                atlas.importance[node as usize].powi(2) * standing(atlas, atlas.repo.file_of(node)),
            )
        })
        .collect()
}

fn standing(atlas: &Atlas<'_>, file: FileId) -> f64 {
    if atlas.is_stock(file) { 0.1 } else { 1.0 }
}

/// A heading, with the candidates for the list below it.
type SymbolList = (&'static str, Quota, Vec<(SymbolId, f64)>);

fn weighed_symbols(draft: &Draft<'_>, domain: DomainId) -> [SymbolList; 3] {
    let (atlas, repo) = (draft.atlas, draft.atlas.repo);
    let mut symbols = atlas.symbols_and_methods(domain);
    for (symbol, weight) in &mut symbols {
        *weight *= standing(atlas, symbol.file) * f64::from(has_something_to_say(atlas, *symbol));
    }
    let best = symbols.iter().map(|it| it.1).fold(0.0, f64::max);
    let is_inside = |symbol: &SymbolId| {
        repo.node_of(symbol.file)
            .is_some_and(|it| atlas.own_members[domain].binary_search(&it).is_ok())
    };
    let quoted: Vec<SymbolId> = draft.quoted_symbols().filter(is_inside).collect();
    let section_of = |symbol: SymbolId| match atlas.repo.definition(symbol).kind {
        kind if kind.is_type() => "Key types",
        kind if kind.is_callable() || kind == Kind::Macro => "Key functions",
        _ if atlas.usage.users(symbol) >= 5.0 => "Key values",
        _ => "",
    };
    [("Key types", TYPES), ("Key functions", FUNCTIONS), ("Key values", VALUES)].map(
        |(heading, quota)| {
            let belongs = |&(symbol, weight): &(SymbolId, f64)| {
                section_of(symbol) == heading && weight >= best * 0.06
            };
            let mut candidates: Vec<_> = symbols.iter().copied().filter(belongs).collect();
            // One that is on the page stays a candidate when it is outshone, and is not traded for its twin.
            for symbol in quoted
                .iter()
                .copied()
                .filter(|&it| draft.had(&format!("{heading} {}", repo.id(it))))
            {
                let is_twin =
                    |it: SymbolId| it.file == symbol.file && repo.name(it) == repo.name(symbol);
                match candidates.iter_mut().find(|it| is_twin(it.0)) {
                    Some(twin) => twin.0 = symbol,
                    None => candidates.push((symbol, 0.0)),
                }
            }
            (heading, quota, candidates)
        },
    )
}

/// The line of a bare value, or of a type with no doc comment, no base and no member, would only repeat its name.
fn has_something_to_say(atlas: &Atlas<'_>, symbol: SymbolId) -> bool {
    /// The page of the endpoints says all of a shorter one.
    const FEWEST_LINES_OF_HANDLER: u32 = 25;
    let definition = atlas.repo.definition(symbol);
    if atlas.handlers.contains(&symbol) {
        return atlas.line_count(symbol) >= FEWEST_LINES_OF_HANDLER;
    } else if definition.kind.is_data() || definition.kind == Kind::Alias {
        let name = atlas.repo.name(symbol);
        return definition.doc.is_some()
            || (definition.signature.end - definition.signature.start) as usize > name.len() + 16;
    }
    !matches!(
        definition.kind,
        Kind::Class | Kind::Struct | Kind::Interface | Kind::Enum | Kind::Trait
    ) || definition.doc.is_some()
        || !definition.bases.is_empty()
        || !atlas.methods_of(symbol).is_empty()
        || !fields_of(atlas, symbol).is_empty()
}

/// The first ones count most.
fn fields_of(atlas: &Atlas<'_>, class: SymbolId) -> Vec<(SymbolId, f64)> {
    let later = atlas.repo.symbols_of(class.file).skip(class.definition.0 as usize + 1);
    let inside = later.take_while(|(_, it)| it.span.start < atlas.repo.definition(class).span.end);
    let fields = inside.filter(|(_, it)| it.parent == Some(class.definition) && it.kind.is_data());
    fields.zip(10..).map(|((field, _), rank)| (field, 1.0 / f64::from(rank))).collect()
}

fn key_symbols(draft: &mut Draft<'_>, domain: DomainId) {
    let atlas = draft.atlas;
    for (heading, quota, candidates) in weighed_symbols(draft, domain) {
        draft.list(
            heading,
            quota,
            candidates,
            |&symbol| atlas.repo.id(symbol),
            |draft, &symbol, key| {
                let methods = draft.mentions(key, METHODS, &atlas.methods_of(symbol));
                let doc = atlas.telling_doc(symbol);
                let members = Cited::list("Main methods: ", methods, ".").or_else(|| {
                    let is_bare = doc.is_none() && atlas.repo.definition(symbol).kind.is_type();
                    let fields = if is_bare { fields_of(atlas, symbol) } else { Vec::new() };
                    let more = if fields.len() > FIELDS.most { ", among others." } else { "." };
                    Cited::list("It has ", draft.mentions(key, FIELDS, &fields), more)
                });
                let owner = atlas.repo.owner(symbol).filter(|_| {
                    let definition = atlas.repo.definition(symbol);
                    definition.kind == Kind::Method && definition.receiver.is_none()
                });
                // Only the foremost of several namesakes is listed, and its file tells which that is.
                let is_namesake = |it: &(SymbolId, f64)| {
                    it.0 != symbol && atlas.repo.name(it.0) == atlas.repo.name(symbol)
                };
                let has_namesake = atlas.own_members[domain]
                    .iter()
                    .any(|&it| atlas.symbols_of(it).iter().any(is_namesake));
                let file = markdown::code(paths::file_name(atlas.repo.path(symbol.file)));
                // A line that holds is not changed for the sake of a namesake that came or went.
                let has_namesake = match draft.holds(key) {
                    true => [')', '`']
                        .iter()
                        .any(|end| draft.old_text(key).contains(&format!("{end} in {file}"))),
                    false => has_namesake,
                };
                let file = has_namesake.then(|| Cited::plain(file));
                draft
                    .signature(symbol)
                    .then(" of ", owner.map(|owner| atlas.mention(owner)))
                    .then(" in ", file)
                    .explained([doc, members])
            },
        );
    }
}

/// The packages, other than the language's own, that most of these files import.
pub(super) fn outside_packages(draft: &mut Draft<'_>, nodes: &[Node]) {
    const HEADING: &str = "Outside packages";
    let repo = draft.atlas.repo;
    let mut importers: BTreeMap<&str, Vec<FileId>> = BTreeMap::new();
    for file in nodes.iter().map(|&node| repo.file_of(node)) {
        let is_foreign = |package: &&String| {
            repo.source(file).is_some_and(|it| !it.language.is_standard(package))
        };
        for package in repo.imports(file).external.iter().filter(is_foreign) {
            importers.entry(package).or_default().push(file);
        }
    }
    let key = "packages";
    let candidates = importers.iter().map(|(&package, files)| (package, files.len() as f64));
    let chosen = draft.choose_names(key, PACKAGES, candidates, |it| markdown::code(it));
    let cite = |package: &str| {
        let anchor = |&file: &FileId| {
            Target::file(repo.path(file)).anchor(Basis::Imports(package.to_owned()))
        };
        let mut anchors = importers[package].iter().map(anchor);
        let cited = anchors.find(|it| draft.old_text(key).contains(&format!("{it} ")));
        Cited::new(
            markdown::code(&secrets::mask(package)),
            cited.unwrap_or_else(|| anchor(&importers[package][0])),
        )
    };
    let line = Cited::list("The most imported: ", chosen.into_iter().map(cite).collect(), ".");
    draft.section(HEADING, |draft| line.into_iter().for_each(|line| draft.add(key, line)));
}

/// The tests or examples that exercise most of the domain. A folder of them is named as one.
fn companions(draft: &mut Draft<'_>, heading: &str, domain: DomainId, role: Role) {
    const FEWEST_FOR_FOLDER: usize = 4;
    let atlas = draft.atlas;
    let is_inside = |node: Node| atlas.own_members[domain].binary_search(&node).is_ok();
    let has_role = |node: Node| match atlas.repo.role(atlas.repo.file_of(node)) {
        Some(Role::Main) => {
            role == Role::Test
                && atlas
                    .repo
                    .facts(atlas.repo.file_of(node))
                    .definitions
                    .iter()
                    .any(|it| it.is_test)
        }
        other => {
            other == Some(role)
                && !atlas.is_own[node as usize]
                && (role != Role::Test || holds_tests(atlas.repo, atlas.repo.file_of(node)))
        }
    };
    let nodes: Vec<Node> =
        atlas.members[domain].iter().copied().filter(|&node| has_role(node)).collect();
    let mut by_folder: BTreeMap<&str, Vec<Node>> = BTreeMap::new();
    nodes
        .iter()
        .for_each(|&node| by_folder.entry(paths::parent(atlas.path(node))).or_default().push(node));
    let weight = |node: Node| {
        let used = atlas.usage.graph.successors(node).iter().filter(|&&it| is_inside(it)).count();
        let lines = atlas.repo.source(atlas.repo.file_of(node)).map_or(0, |it| it.line_count);
        (used as f64 + 0.2) * f64::from(lines).sqrt() * if is_inside(node) { 0.3 } else { 1.0 }
    };
    let mut candidates: Vec<(String, f64)> = Vec::new();
    for (folder, nodes) in by_folder {
        let all_there =
            atlas.nodes_in(folder).filter(|&it| paths::parent(atlas.path(it)) == folder);
        let is_whole = nodes.len() >= FEWEST_FOR_FOLDER
            && !nodes
                .iter()
                .any(|&it| is_inside(it) || draft.had(&format!("{heading} {}", atlas.path(it))))
            && all_there.count() * 4 <= nodes.len() * 5;
        if is_whole && !folder.is_empty() {
            candidates
                .push((paths::child(folder, ""), nodes.iter().map(|&node| weight(node)).sum()));
        } else {
            candidates
                .extend(nodes.iter().map(|&node| (atlas.path(node).to_owned(), weight(node))));
        }
    }
    let quota = Quota { floor: 0.03, ..REFERENCES };
    draft.list(heading, quota, candidates, String::clone, |draft, path, _| {
        let is_own_file =
            atlas.repo.file_at(path).is_some_and(|it| atlas.repo.role(it) == Some(Role::Main));
        draft.path_link(path, "").then(", ", is_own_file.then(|| Cited::plain("beside the code")))
    });
}

fn documents(draft: &mut Draft<'_>, mut candidates: Vec<(FileId, f64)>, home: &str) {
    let atlas = draft.atlas;

    let best = candidates.iter().map(|it| it.1).fold(1.0, f64::max);
    if let Some(readme) = codelore_context::readme_in(atlas.repo, home).filter(|_| !home.is_empty())
    {
        candidates.retain(|it| it.0 != readme);
        candidates.push((readme, best * 1.1));
    }
    let subject = |&file: &FileId| atlas.repo.path(file).to_owned();
    draft.list("Related documents", REFERENCES, candidates, subject, |draft, &file, _| {
        draft.document(file)
    });
}
