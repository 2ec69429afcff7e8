//! The page that shows, for each kind of thing that the project has many of, the files of one example.

use std::collections::BTreeMap;

use codelore_context::application::entity_of_route;
use codelore_context::domains::DomainId;
use codelore_context::families::{self, Heirs, Listed, Plugins};
use codelore_context::impact::holds_tests;
use codelore_frameworks::{AccessKind, Entity, Route, Setting, SettingKind};
use codelore_graph::Node;
use codelore_index::Role;
use codelore_lang::{FileId, SymbolId, paths};
use codelore_pages::anchor::Basis;
use codelore_pages::drift::Fact;
use codelore_pages::{markdown, quote};

use super::endpoints::{endpoints, handler};
use super::{Gist, Project};
use crate::build::atlas::Atlas;
use crate::build::draft::{Cited, Draft, Quota, choose};
use crate::build::table::whole_snippet;

const FAMILIES: Quota = Quota { most: 5, floor: 0.1 };
const ONE: Quota = Quota { most: 1, floor: 0.0 };
const FEWEST: usize = 2;

/// Each duty, such as "Tested in", with its files.
type Duties = Vec<(&'static str, Vec<Cited>)>;

enum Family<'a> {
    Plugins(Plugins<'a>),
    Heirs(Heirs),
    Listed(Listed<'a>),
}

pub(super) fn write(draft: &mut Draft<'_>, project: &Project<'_>, _: Option<DomainId>) -> Gist {
    let (atlas, application, mut gist) = (draft.atlas, project.application, Gist::new());
    let routes = endpoints(atlas, &application.routes).into_iter().map(|same| same[0]);
    let routes = routes.filter(|it| atlas.is_own_file(entity_of_route(it).file));
    let name = |route: &&Route| format!("{} {}", route.method, route.url);
    // The folder with most of the handlers is where a new one goes.
    let folder = |route: &Route| paths::parent(atlas.repo.path(entity_of_route(route).file));
    let mut neighbours: BTreeMap<&str, f64> = BTreeMap::new();
    application.routes.iter().for_each(|it| *neighbours.entry(folder(it)).or_default() += 1.0);
    let routes =
        routes.map(|it| (it, route_weight(atlas, it) * neighbours[folder(it)].sqrt())).collect();
    gist.extend(recipe(draft, "an endpoint", routes, name, |draft, route| {
        route_duties(draft, route)
    }));
    let weigh = |it: &Entity| {
        f64::from(it.accesses.len().min(8) as u32 + 1) / (4.0 + it.fields.len().abs_diff(6) as f64)
    };
    let entities = application.entities.iter().map(|it| (it, weigh(it))).collect();
    gist.extend(recipe(
        draft,
        "a table",
        entities,
        |it| it.name.clone(),
        |draft, it| entity_duties(draft, it),
    ));
    let own = application
        .settings
        .iter()
        .filter(|it| it.kind != SettingKind::Flag && atlas.is_own_file(it.place.file));
    let mut counts: BTreeMap<FileId, usize> = BTreeMap::new();
    own.clone().for_each(|it| *counts.entry(it.place.file).or_default() += 1);
    // Where they are read all over, there is no one place for a new one.
    let total = own.clone().count();
    let together = own.filter(|it| 2 * counts[&it.place.file] > total.max(4));
    let settings =
        together.map(|it| (it, 1.0 / (1.0 + it.also_at.len().abs_diff(1) as f64))).collect();
    gist.extend(recipe(
        draft,
        "a setting",
        settings,
        |it| it.name.clone(),
        |draft, it| setting_duties(draft, it),
    ));
    let noun = |family: &Family<'_>| noun(atlas, family);
    let mut chosen = choose(FAMILIES, families(atlas, &application.routes), |family| {
        draft.had(&format!("add {}", noun(family)))
    });
    chosen.dedup_by_key(|family| noun(family));
    for family in &chosen {
        let (noun, repo) = (noun(family), atlas.repo);
        gist.extend(match family {
            Family::Plugins(plugins) => {
                let members = plugins
                    .members
                    .iter()
                    .map(|member| (member, plugin_weight(atlas, plugins, member)));
                recipe(
                    draft,
                    &noun,
                    members.collect(),
                    |it| paths::file_name(it.0).to_owned(),
                    |draft, it| plugin_duties(draft, plugins, it.0),
                )
            }
            Family::Heirs(heirs) => {
                let members =
                    heirs.members.iter().map(|&it| (it, example_weight(atlas, it))).collect();
                recipe(
                    draft,
                    &noun,
                    members,
                    |&it| repo.qualified_name(it),
                    |draft, &it| heir_duties(draft, heirs, it),
                )
            }
            Family::Listed(listed) => {
                let main =
                    listed.members.iter().filter_map(|&file| taken_from(atlas, listed.list, file));
                let members = main.map(|it| (it, example_weight(atlas, it))).collect();
                recipe(
                    draft,
                    &noun,
                    members,
                    |it| paths::file_name(repo.path(it.file)).to_owned(),
                    |draft, &it| {
                        vec![
                            ("Defined in", vec![defined(draft, it)]),
                            ("Registered in", vec![used_by(draft, it, listed.list)]),
                            tested(draft, it),
                        ]
                    },
                )
            }
        });
    }
    let guides =
        atlas.repo.files().filter_map(|(file, _)| Some((file, guide_weight(atlas, file)?)));
    let subject = |&file: &FileId| atlas.repo.path(file).to_owned();
    draft.list("The project's own guides", FAMILIES, guides, subject, |draft, &file, _| {
        draft.document(file)
    });
    gist
}

/// Of a document that is named for adding something, or that has a heading on it.
fn guide_weight(atlas: &Atlas<'_>, file: FileId) -> Option<f64> {
    const STARTS: [&str; 5] = ["adding ", "add a", "to add ", "how to add ", "extending "];
    let path = atlas.repo.path(file);
    let name = paths::stem(path).to_lowercase().replace(['-', '_'], " ");
    let is_for_developers = ["contribut", "develop", "architect", "hack", "agents"]
        .iter()
        .any(|it| name.starts_with(it));
    let tells_it = |title: &str| STARTS.iter().any(|start| title.to_lowercase().starts_with(start));
    let has_heading = || {
        let sections = quote::sections(atlas.text(file).unwrap_or_default());
        sections.iter().filter_map(|it| it.headings.last()).any(|it| tells_it(it))
    };
    (quote::is_markdown(path)
        && Role::of_path(path) != Role::Test
        && (tells_it(&name) || is_for_developers && has_heading()))
    .then(|| 1.0 / (1.0 + path.matches('/').count() as f64))
}

/// A section on one of the examples, which keeps its place while it is about as good as any.
fn recipe<T>(
    draft: &mut Draft<'_>,
    noun: &str,
    examples: Vec<(T, f64)>,
    name: impl Fn(&T) -> String,
    duties: impl Fn(&Draft<'_>, &T) -> Duties,
) -> Option<(Cited, f64)> {
    let key = |example: &T| format!("example {noun} {}", name(example));
    let is_many = examples.len() >= FEWEST;
    let (kept, others): (Vec<_>, Vec<_>) =
        examples.into_iter().partition(|it| draft.had(&key(&it.0)));
    let example = choose(ONE, if kept.is_empty() { others } else { kept }, |_| false)
        .pop()
        .filter(|_| is_many)?;
    let duties = duties(draft, &example);
    let anchors = duties
        .iter()
        .flat_map(|(_, files)| files)
        .take(1)
        .flat_map(|it| it.anchors.clone())
        .collect();
    draft.section_as(&format!("add {noun}"), &format!("## To add {noun}"), |draft| {
        let text = format!("Follow {}.", whole_snippet(&name(&example)));
        draft.add(&key(&example), Cited { text, anchors });
        for (duty, mut files) in duties {
            let mut seen = Vec::new();
            files.retain(|file| {
                !seen.contains(&file.text) && {
                    seen.push(file.text.clone());
                    true
                }
            });
            let line = Cited::list(&format!("{duty} "), files, ".");
            line.into_iter()
                .for_each(|line| draft.add_item(&format!("{duty} {}", key(&example)), line));
        }
    });
    Some((Cited::plain(noun), 1.0))
}

/// One that is tested and used shows every file that a new one needs.
fn route_weight(atlas: &Atlas<'_>, route: &Route) -> f64 {
    let has_client = |role| route.clients.iter().any(|it| atlas.repo.role(it.file) == Some(role));
    let handler = entity_of_route(route).symbols.first().copied();
    let is_tested = has_client(Role::Test)
        || handler.is_some_and(|it| !atlas.users_of(it, Role::Test).is_empty());
    let size =
        handler.map_or(0.5, |it| 1.0 / (1.0 + f64::from(atlas.line_count(it).abs_diff(20)) / 40.0));
    let creates =
        handler.is_some_and(|it| atlas.repo.name(it).to_lowercase().starts_with("create"));
    // The home page and a file such as `robots.txt` are like no other.
    let is_special =
        route.url.len() < 2 || paths::extension(&route.url).is_some_and(|it| it.len() < 5);
    let method = if is_special {
        0.05
    } else if route.method == "POST" {
        2.0
    } else {
        1.0
    } / (route.url.len().max(16) as f64).sqrt();
    (1.0 + 2.0 * f64::from(is_tested) + f64::from(has_client(Role::Main)))
        * size
        * method
        * (1.0 + f64::from(creates))
        * (0.5 + atlas.importance_of(entity_of_route(route).file))
}

fn route_duties(draft: &Draft<'_>, route: &Route) -> Duties {
    let (atlas, code) = (draft.atlas, entity_of_route(route));
    let elsewhere = |places: &[codelore_frameworks::Place]| {
        let others = places
            .iter()
            .filter(|it| it.file != code.file && atlas.repo.role(it.file) != Some(Role::Tooling));
        others
            .map(|it| atlas.cite(draft.path_of(it.file).text, Fact::route(atlas.repo, route)))
            .collect()
    };
    let clients = |role| {
        let own = route.clients.iter().filter(|client| atlas.repo.role(client.file) == Some(role));
        own.take(2)
            .map(|&it| atlas.cite(draft.path_of(it.file).text, Fact::request(route, it)))
            .collect::<Vec<_>>()
    };
    let mut tests = clients(Role::Test);
    tests.extend(
        code.symbols
            .first()
            .filter(|_| tests.is_empty())
            .into_iter()
            .flat_map(|&it| tested(draft, it).1),
    );
    let (link, path) = (handler(draft, route), draft.path_of(code.file));
    let is_by_file = link.text == draft.file_link(code.file).text;
    let handled =
        if is_by_file { Cited { text: path.text, ..link } } else { link.then(" in ", Some(path)) };
    // A file that declares its own routes hands on a router, which another takes.
    let offered = atlas
        .repo
        .node_of(code.file)
        .filter(|_| route.place.file == code.file)
        .map_or(&[][..], |it| atlas.symbols_of(it));
    let is_router = |&&(symbol, _): &&(SymbolId, f64)| {
        let name = atlas.repo.name(symbol).to_lowercase();
        ["router", "routes", "blueprint", "bp"].iter().any(|it| name.ends_with(it))
    };
    let routers = offered.iter().filter(is_router).flat_map(|&(router, _)| {
        let users = atlas.users_of(router, Role::Main).into_iter();
        users
            .filter(|user| route.prefixed_at.iter().all(|it| it.file != *user))
            .map(move |user| used_by(draft, router, user))
    });
    let routers = routers.take(1).collect();
    vec![
        ("Handled by", vec![handled]),
        ("Declared in", elsewhere(&[route.place])),
        ("Its router is registered in", routers),
        ("Mounted in", elsewhere(&route.prefixed_at)),
        ("Requested from", clients(Role::Main)),
        ("Tested in", tests),
    ]
}

fn entity_duties(draft: &Draft<'_>, entity: &Entity) -> Duties {
    let (atlas, repo) = (draft.atlas, draft.atlas.repo);
    let writes = entity
        .accesses
        .iter()
        .filter(|it| it.kind == AccessKind::Write && atlas.is_own_file(it.place.file));
    let writers = writes
        .clone()
        .take(4)
        .map(|&it| atlas.cite(draft.path_of(it.place.file).text, Fact::access(repo, entity, it)));
    let table = entity.table.as_ref().unwrap_or(&entity.name).to_lowercase();
    let creates_it = |&file: &FileId| {
        let text = atlas.text(file).unwrap_or_default().to_lowercase();
        let starts = ["create table", "create_table", "createtable", "createmodel"];
        let mut statements = starts.into_iter().flat_map(|start| text.match_indices(start));
        statements.any(|(at, _)| {
            let words = text[at..].split(|letter: char| !letter.is_alphanumeric() && letter != '_');
            words
                .filter(|it| !it.is_empty())
                .take(7)
                .any(|it| it == table || it == entity.name.to_lowercase())
        })
    };
    let is_migration =
        |path: &str| path.contains("migrat") || path.contains("alembic") || path.ends_with(".sql");
    let migrations = repo.files().filter(|(file, it)| {
        *file != entity.place.file
            && is_migration(&it.path)
            && Role::of_path(&it.path) != Role::Test
    });
    let mut tested_code =
        entity.symbol.into_iter().chain(writes.filter_map(|it| it.place.symbol()));
    vec![
        (
            "Declared in",
            vec![atlas.cite(draft.path_of(entity.place.file).text, Fact::entity(entity))],
        ),
        (
            "Created by",
            migrations
                .map(|it| it.0)
                .filter(creates_it)
                .take(3)
                .map(|it| draft.path_of(it))
                .collect(),
        ),
        ("Written in", writers.collect()),
        (
            "Tested in",
            tested_code
                .find_map(|it| Some(tested(draft, it).1).filter(|it| !it.is_empty()))
                .unwrap_or_default(),
        ),
    ]
}

fn setting_duties(draft: &Draft<'_>, setting: &Setting) -> Duties {
    let link = |&place: &codelore_frameworks::Place| {
        draft.atlas.cite(draft.path_of(place.file).text, Fact::setting(setting, place))
    };
    let others = setting.also_at.iter().filter(|place| place.file != setting.place.file);
    vec![
        ("Declared in", vec![link(&setting.place)]),
        ("Read in", others.take(3).map(link).collect()),
    ]
}

fn families<'a>(atlas: &Atlas<'a>, routes: &[Route]) -> Vec<(Family<'a>, f64)> {
    let handlers: rustc_hash::FxHashSet<FileId> =
        routes.iter().map(|it| entity_of_route(it).file).collect();
    let (evidence, repo) = (atlas.evidence(), atlas.repo);
    let weigh =
        |count: usize, file: FileId| (count as f64).sqrt() * (0.2 + atlas.importance_of(file));
    let is_worth_it = |file: FileId| !atlas.is_stock(file);
    let plugins = families::plugins(evidence).into_iter().map(|it| {
        let weight = (it.members.len() as f64).sqrt() * (1.0 + it.usual_files.len() as f64) / 4.0;
        (Family::Plugins(it), weight)
    });
    let mut heirs: Vec<(Heirs, f64)> = families::heirs(repo)
        .into_iter()
        .filter(|it| is_worth_it(it.members[0].file))
        .map(|it| {
            let weight = weigh(it.members.len(), it.base.file);
            (it, weight)
        })
        .collect();
    heirs.sort_by(|a, b| b.1.total_cmp(&a.1));
    // Two bases with the same heirs are one family.
    let mut seen = rustc_hash::FxHashSet::default();
    heirs.retain(|(it, _)| {
        2 * it.members.iter().filter(|member| seen.insert(member.file)).count() > it.members.len()
    });
    let listed = families::listed(evidence).into_iter().filter(|it| {
        is_worth_it(it.members[0])
            && !seen.contains(&it.members[0])
            && !handlers.contains(&it.members[0])
    });
    let listed: Vec<_> = listed
        .map(|it| {
            let weight = weigh(it.members.len(), it.list);
            (Family::Listed(it), weight)
        })
        .collect();
    plugins
        .chain(heirs.into_iter().map(|(it, weight)| (Family::Heirs(it), weight)))
        .chain(listed)
        .collect()
}

fn noun(atlas: &Atlas<'_>, family: &Family<'_>) -> String {
    let folder = |folder: &str| markdown::code(&paths::child(folder, ""));
    match family {
        Family::Plugins(plugins) => format!("a folder to {}", folder(plugins.folder)),
        Family::Heirs(heirs) => {
            format!("a kind of {}", markdown::code(&atlas.repo.qualified_name(heirs.base)))
        }
        Family::Listed(listed) => format!("a file to {}", folder(listed.folder)),
    }
}

/// It has all the usual files, few others, and some substance.
fn plugin_weight(
    atlas: &Atlas<'_>,
    plugins: &Plugins<'_>,
    (folder, nodes): &(&str, Vec<Node>),
) -> f64 {
    let usual = plugins
        .usual_files
        .iter()
        .filter(|name| atlas.repo.file_at(&paths::child(folder, name)).is_some());
    let sources = nodes.iter().filter_map(|&node| atlas.repo.source(atlas.repo.file_of(node)));
    let lines: u32 = sources.map(|source| source.line_count).sum();
    (usual.count() as f64).powi(3)
        / (2.0 + nodes.len() as f64)
        / (200.0 + f64::from(lines.abs_diff(250)))
}

fn plugin_duties(draft: &Draft<'_>, plugins: &Plugins<'_>, folder: &str) -> Duties {
    let (repo, name) = (draft.atlas.repo, paths::file_name(folder));
    let usual =
        plugins.usual_files.iter().filter_map(|name| repo.file_at(&paths::child(folder, name)));
    // A list of plugins is no import, but a file that spells their names.
    let lists_it = |&file: &FileId| {
        let text = draft.atlas.text(file).unwrap_or_default();
        let names = plugins.members.iter().take(40).map(|it| paths::file_name(it.0));
        text.contains(&format!("\"{name}\""))
            && names.filter(|it| text.contains(&format!("\"{it}\""))).count() > 10
    };
    let outside = repo.sources().filter(|(file, it)| {
        it.role != Role::Test && paths::below(plugins.folder, repo.path(*file)).is_none()
    });
    let list = |file| {
        let is_made = repo.role(file) == Some(Role::Generated);
        draft.path_of(file).then(" ", is_made.then(|| Cited::plain("(generated)")))
    };
    let is_its_test = |path: &&str| paths::file_name(paths::parent(path)) == name;
    let tests =
        repo.sources().filter(|(_, it)| it.role == Role::Test).map(|(file, _)| repo.path(file));
    let tests = tests
        .filter(is_its_test)
        .take(1)
        .map(|path| draft.path_link(&paths::child(paths::parent(path), ""), ""));
    vec![
        ("Its folder is", vec![draft.path_link(&paths::child(folder, ""), "")]),
        ("Like most, it has", usual.map(|file| draft.path_link(repo.path(file), folder)).collect()),
        ("Listed in", outside.map(|it| it.0).filter(lists_it).take(3).map(list).collect()),
        ("Tested in", tests.collect()),
    ]
}

/// One of a middling size that has tests, and that is not itself the base of much.
fn example_weight(atlas: &Atlas<'_>, symbol: SymbolId) -> f64 {
    let lines = atlas.repo.source(symbol.file).map_or(0, |source| source.line_count);
    let is_tested = !atlas.users_of(symbol, Role::Test).is_empty();
    let users = atlas.users_of(symbol, Role::Main).len();
    (1.0 + f64::from(is_tested))
        / (100.0 + f64::from(lines.abs_diff(80)))
        / (1.0 + users.abs_diff(1) as f64 / 2.0)
}

fn heir_duties(draft: &Draft<'_>, heirs: &Heirs, heir: SymbolId) -> Duties {
    let atlas = draft.atlas;
    let takes_many = |&user: &FileId| {
        let used = atlas.repo.node_of(user).map_or(&[][..], |node| atlas.usage.used_by(node));
        3 * heirs.members.iter().filter(|it| used.binary_search(it).is_ok()).count()
            >= heirs.members.len().min(15)
    };
    let (lists, users): (Vec<FileId>, Vec<FileId>) =
        atlas.users_of(heir, Role::Main).into_iter().partition(takes_many);
    let links = |files: Vec<FileId>| {
        files.into_iter().take(2).map(|user| used_by(draft, heir, user)).collect()
    };
    vec![
        (
            "Its base is",
            vec![
                defined(draft, heirs.base)
                    .then(". ", atlas.telling_doc(heirs.base).map(Cited::without_stop)),
            ],
        ),
        (
            "Defined in",
            vec![Cited { anchors: atlas.mention(heir).anchors, ..draft.path_of(heir.file) }],
        ),
        ("Registered in", links(lists)),
        ("Used in", links(users)),
        tested(draft, heir),
    ]
}

fn taken_from(atlas: &Atlas<'_>, user: FileId, file: FileId) -> Option<SymbolId> {
    atlas
        .usage
        .used_by(atlas.repo.node_of(user)?)
        .iter()
        .copied()
        .find(|symbol| symbol.file == file)
}

fn defined(draft: &Draft<'_>, symbol: SymbolId) -> Cited {
    draft.path_of(symbol.file).then(", as ", Some(draft.atlas.mention(symbol)))
}

fn used_by(draft: &Draft<'_>, symbol: SymbolId, user: FileId) -> Cited {
    let user_path = draft.atlas.repo.path(user).to_owned();
    Cited::new(
        draft.path_of(user).text,
        draft.atlas.target(symbol).anchor(Basis::UsedBy(user_path)),
    )
}

/// A test that is named for the code comes first.
fn tested(draft: &Draft<'_>, symbol: SymbolId) -> (&'static str, Vec<Cited>) {
    let (repo, mut tests) = (draft.atlas.repo, draft.atlas.users_of(symbol, Role::Test));
    tests.retain(|&test| holds_tests(repo, test));
    tests.sort_by_key(|&test| {
        !paths::file_name(repo.path(test)).contains(paths::stem(repo.path(symbol.file)))
    });
    ("Tested in", tests.into_iter().take(2).map(|test| used_by(draft, symbol, test)).collect())
}
