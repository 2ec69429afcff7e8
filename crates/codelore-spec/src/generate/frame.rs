//! What stands around the requirements: titles, purposes, the project's profile and its diagram.

use std::collections::{BTreeMap, BTreeSet};

use codelore_lang::{Edge, FileId};
use codelore_pages::anchor::{Basis, Target};
use codelore_pages::markdown::{listed, mermaid_label};

use super::grounds::Shown;
use super::proposal::{KINDS, Profile, STYLES};
use super::wording::{code, inline, sentence, title};
use super::{Desk, Dropped};
use crate::Stage;
use crate::files::{Part, Spec};

pub(super) const PROFILE: &str = "profile";
pub(super) const DIAGRAM: &str = "diagram";
const MOST_COMPONENTS: usize = 14;
/// From each component. All of them would be a tangle.
const MOST_ARROWS: usize = 3;

/// A spec with no requirements yet. Its title is never a bare word, since the validator takes the
/// first heading "Purpose" at any level for that section.
pub(super) fn new_spec(
    desk: &Desk<'_>,
    stage: Stage,
    file: FileId,
    profile: Option<&Part>,
) -> Spec {
    let domain = desk.domain_of(file);
    let (name, purpose) = match stage {
        Stage::Survey => {
            ("Overview", "Says what this project is, and what it must be able to do.".into())
        }
        Stage::Api => {
            ("API", "Specifies what this project offers to its users and to other programs.".into())
        }
        Stage::Architecture => (
            "Architecture",
            "Specifies the components, the flow of data among them, and the key decisions.".into(),
        ),
        _ => (
            domain,
            format!("Specifies the data and the behaviour of the domain {}.", code(domain)),
        ),
    };
    let purpose = Part { name: "purpose", author: "build", text: purpose, anchors: Vec::new() };
    let mut blocks =
        vec![format!("# {} Specification", title(name)), "## Purpose".into(), purpose.marked()];
    blocks.extend(profile.map(Part::marked));
    if stage == Stage::Architecture {
        blocks.extend(["## Components".into(), diagram(desk).marked()]);
    }
    Spec::parse(blocks.join("\n\n") + "\n\n## Requirements\n")
}

/// The languages come from the index, and a framework must be named in what was shown.
pub(super) fn profile(
    desk: &Desk<'_>,
    shown: &Shown<'_>,
    profile: &Profile,
    dropped: &mut Vec<Dropped>,
) -> Part {
    let mut lines: BTreeMap<&str, u32> = BTreeMap::new();
    for source in desk.areas.iter().flat_map(|it| &it.files).filter_map(|&it| desk.repo.source(it))
    {
        *lines.entry(source.language.title()).or_default() += source.line_count;
    }
    let most = lines.values().copied().max().unwrap_or(0);
    let mut languages: Vec<(&str, u32)> =
        lines.into_iter().filter(|it| it.1 >= most / 10).collect();
    languages.sort_by_key(|it| std::cmp::Reverse(it.1));
    let languages: Vec<String> = languages.iter().map(|it| it.0.to_owned()).collect();

    let mut drop =
        |what: &str, reason: &str| dropped.push(Dropped::new(Stage::Survey, what, reason));
    let summary = shown.check_names(&profile.summary).map_err(|it| drop("the summary", &it));
    let framework = profile.framework.as_deref().unwrap_or_default().trim();
    let name = framework.split(|it: char| !it.is_alphanumeric()).find(|it| !it.is_empty());
    let framework = name.filter(|it| !it.eq_ignore_ascii_case("none")).and_then(|name| {
        let mut words = shown.exhibit.text.split(|it: char| !it.is_alphanumeric());
        let is_named = words.any(|word| word.eq_ignore_ascii_case(name));
        if !is_named {
            drop(framework, "no manifest or import names this framework");
        }
        is_named.then(|| inline(framework))
    });
    let one_of = |choices: &[&str], it: &String| choices.contains(&it.as_str()).then(|| it.clone());
    let facts = [
        ("Kind", one_of(KINDS, &profile.kind)),
        ("Language", Some(listed(&languages))),
        ("Framework", framework),
        ("Style", one_of(STYLES, &profile.style)),
    ];
    let facts = facts.into_iter().filter_map(|(name, it)| Some(format!("- **{name}**: {}\n", it?)));
    let summary = summary.map(|_| sentence(&profile.summary)).unwrap_or_default();
    let text = format!("{summary}\n\n{}", facts.collect::<String>()).trim().to_owned();
    Part { name: PROFILE, author: "model", text, anchors: Vec::new() }
}

/// Each arrow rests on the strongest edge behind it.
pub(super) fn diagram(desk: &Desk<'_>) -> Part {
    let (components, arrows) = components(desk);
    let mut text = "```mermaid\nflowchart LR\n".to_owned();
    let nodes = components.iter().enumerate();
    text.extend(nodes.map(|(id, it)| format!("  c{id}[{}]\n", mermaid_label(it.0))));
    text.extend(arrows.iter().map(|(from, to, _)| format!("  c{from} --> c{to}\n")));
    let anchors = arrows.iter().map(|(_, _, edge)| {
        Target::file(desk.repo.path(edge.to))
            .anchor(Basis::UsedBy(desk.repo.path(edge.from).into()))
    });
    Part { name: DIAGRAM, author: "build", text: text + "```", anchors: anchors.collect() }
}

pub(super) fn components_in_words(desk: &Desk<'_>) -> String {
    let (components, arrows) = components(desk);
    let describe = |(id, (name, files)): (usize, &Component<'_>)| {
        let used = arrows.iter().filter(|it| it.0 == id).map(|it| components[it.1].0.to_owned());
        let used: Vec<String> = used.collect();
        let uses =
            if used.is_empty() { String::new() } else { format!(", uses {}", listed(&used)) };
        format!("- {name}: {} files{uses}\n", files.len())
    };
    components.iter().enumerate().map(describe).collect()
}

type Component<'a> = (&'a str, BTreeSet<FileId>);

/// The domains or, where there is only one, its main files, with the main arrows among them.
fn components<'a>(desk: &'a Desk<'_>) -> (Vec<Component<'a>>, Vec<(usize, usize, Edge)>) {
    let visible =
        |files: &'a [FileId]| files.iter().copied().filter(|it| !desk.held_out.contains(it));
    let mut components: Vec<Component<'a>> = match &desk.areas[..] {
        [only] => visible(&only.files)
            .filter(|&file| !desk.repo.facts(file).definitions.is_empty())
            .map(|file| (desk.repo.path(file), [file].into()))
            .collect(),
        areas => areas.iter().map(|it| (it.name.as_str(), visible(&it.files).collect())).collect(),
    };
    components.truncate(MOST_COMPONENTS);
    let mut arrows = Vec::new();
    for (from, (_, files)) in components.iter().enumerate() {
        let mut ties: BTreeMap<usize, (u32, Edge)> = BTreeMap::new();
        for edge in
            files.iter().flat_map(|&it| desk.repo.edges_from(it)).filter(|it| !it.is_test_only)
        {
            let to = components.iter().position(|it| it.1.contains(&edge.to));
            let Some(to) = to.filter(|&to| to != from) else { continue };
            let (weight, strongest) = ties.entry(to).or_insert((0, *edge));
            *weight += edge.weight;
            if edge.weight > strongest.weight {
                *strongest = *edge;
            }
        }
        let mut ties: Vec<_> = ties.into_iter().collect();
        ties.sort_by_key(|(_, (weight, _))| std::cmp::Reverse(*weight));
        arrows.extend(ties.into_iter().take(MOST_ARROWS).map(|(to, (_, edge))| (from, to, edge)));
    }
    (components, arrows)
}
