//! The page of what the project stores.

use std::collections::{BTreeMap, BTreeSet};

use codelore_context::domains::DomainId;
use codelore_frameworks::{AccessKind, Entity, EntityRelation, Field};
use codelore_pages::drift::Fact;
use codelore_pages::markdown::{self, mermaid_label};

use super::{Gist, Project, Subject};
use crate::build::diagram::node_id;
use crate::build::draft::{Cited, Draft, Quota, choose};
use crate::build::table::{Row, snippet, whole_snippet};

const DRAWN: Quota = Quota { most: 20, floor: 0.0 };
const USERS: Quota = Quota { most: 4, floor: 0.0 };

pub(super) fn write(draft: &mut Draft<'_>, project: &Project<'_>, part: Option<DomainId>) -> Gist {
    let (atlas, all) = (draft.atlas, &project.application.entities);
    let is_here = |entity: &&Entity| project.is_on(atlas, Subject::Data, part, entity.place.file);
    let mut referrers: BTreeMap<&str, f64> = BTreeMap::new();
    all.iter()
        .flat_map(|it| &it.relations)
        .for_each(|it| *referrers.entry(&it.to).or_default() += 1.0);
    let weight = |entity: &Entity| {
        let ties =
            referrers.get(&*entity.name).unwrap_or(&0.0) + entity.relations.len() as f64 / 2.0;
        (1.0 + ties) * (2.0 + entity.accesses.len() as f64).sqrt()
    };
    diagram(
        draft,
        all.iter().filter(|it| part.is_none() || is_here(it)).map(|it| (it, weight(it))),
    );
    let mut names = BTreeMap::new();
    for entity in all.iter().filter(is_here) {
        let count = names.entry(&entity.name).and_modify(|count| *count += 1).or_insert(1);
        let key = format!("{} {count}", entity.name);
        let heading = format!("## {}", markdown::text(&entity.name));
        draft.section_as(&format!("entity {key}"), &heading, |draft| describe(draft, &key, entity));
    }
    all.iter()
        .map(|it| (atlas.cite(whole_snippet(&it.name), Fact::entity(it)), weight(it)))
        .collect()
}

fn diagram<'a>(draft: &mut Draft<'_>, entities: impl Iterator<Item = (&'a Entity, f64)>) {
    let old = draft.old_text("diagram");
    let mut drawn = choose(DRAWN, entities, |it| old.contains(&mermaid_label(&it.name)));
    drawn.sort_by_key(|entity| &entity.name);
    let find = |name: &str| drawn.iter().find(|entity| entity.name == name);
    let (mut picture, mut pairs) = (Cited::plain("```mermaid\nflowchart LR\n"), BTreeSet::new());
    for &entity in &drawn {
        for relation in &entity.relations {
            let Some(other) = find(&relation.to) else { continue };
            // The other side draws it, unless both have many.
            let has_reverse =
                other.relations.iter().any(|it| it.to == entity.name && !it.is_to_many);
            let is_drawn = pairs.contains(&(&other.name, &entity.name));
            if relation.is_to_many && (has_reverse || is_drawn)
                || !pairs.insert((&entity.name, &other.name))
            {
                continue;
            }
            let [from, to] = [&entity.name, &other.name]
                .map(|it| format!("{}[{}]", node_id(it), mermaid_label(it)));
            let many = if relation.is_to_many { " (many)" } else { "" };
            let label = mermaid_label(&format!("{}{many}", relation.field));
            let line = format!("  {from} -->|{label}| {to}\n");
            picture =
                picture.then("", Some(draft.atlas.cite(line, Fact::relation(entity, relation))));
        }
    }
    if !pairs.is_empty() {
        draft.add("diagram", picture.then("", Some(Cited::plain("```"))));
        draft.add(
            "legend",
            Cited::plain(
                "_An arrow is a relation that the code declares, with the field that holds it._",
            ),
        );
    }
}

fn describe(draft: &mut Draft<'_>, key: &str, entity: &Entity) {
    let atlas = draft.atlas;
    let place = draft.file_link(entity.place.file).text;
    let opening = match &entity.table {
        Some(table) => format!("The table {}, declared in {place}.", whole_snippet(table)),
        None => format!("Declared in {place}."),
    };
    let doc = entity.symbol.and_then(|symbol| atlas.telling_doc(symbol));
    draft.add(&format!("about {key}"), atlas.cite(opening, Fact::entity(entity)).then(" ", doc));
    let relation_of = |name: &str| entity.relations.iter().find(|relation| relation.field == name);
    let fields = entity
        .fields
        .iter()
        .map(|field| row(draft, entity, &field.name, Some(field), relation_of(&field.name)));
    let others = entity
        .relations
        .iter()
        .filter(|it| entity.fields.iter().all(|field| field.name != it.field));
    let rows =
        fields.chain(others.map(|it| row(draft, entity, &it.field, None, Some(it)))).collect();
    draft.table(key, &["Field", "Type", "Note"], rows);
    for (kind, verb) in [(AccessKind::Write, "Written by "), (AccessKind::Read, "Read by ")] {
        let key = format!("{verb}{key}");
        let own =
            entity.accesses.iter().filter(|it| it.kind == kind && atlas.is_own_file(it.place.file));
        let mut users: BTreeMap<String, (Cited, f64)> = BTreeMap::new();
        for &access in
            own.filter(|it| !it.place.symbol().is_some_and(|it| atlas.repo.definition(it).is_test))
        {
            let (link, file) = (draft.place_link(access.place), access.place.file);
            let name = link.text.split("](").next().unwrap_or_default().to_owned();
            let user = atlas.cite(link.text, Fact::access(atlas.repo, entity, access));
            // What is named for it tells most about it.
            let is_namesake =
                name.to_lowercase().contains(&entity.name.to_lowercase().replace('_', ""));
            users.entry(name).or_insert((user, atlas.importance_of(file) + f64::from(is_namesake)));
        }
        let after = if users.len() > USERS.most {
            ", among others."
        } else {
            ", as far as the code shows."
        };
        let users = draft.choose_names(&key, USERS, users.into_values(), |it| it.text.clone());
        Cited::list(verb, users, after).into_iter().for_each(|line| draft.add(&key, line));
    }
}

fn row(
    draft: &Draft<'_>,
    entity: &Entity,
    name: &str,
    field: Option<&Field>,
    relation: Option<&EntityRelation>,
) -> Row {
    let atlas = draft.atlas;
    let mut notes = Vec::from_iter(field.filter(|it| it.is_key).map(|_| Cited::plain("key")));
    notes.extend(relation.map(|it| {
        let text =
            format!("→ {}{}", if it.is_to_many { "many " } else { "" }, whole_snippet(&it.to));
        atlas.cite(text, Fact::relation(entity, it))
    }));
    notes.extend(
        field
            .and_then(|it| it.column.as_ref())
            .map(|it| Cited::plain(format!("column {}", whole_snippet(it)))),
    );
    let anchors = Vec::from_iter(field.map(|field| Fact::field(entity, field).anchor(atlas.repo)));
    let type_name = field.and_then(|field| field.type_name.as_deref()).map(snippet);
    let cells = vec![
        Cited { text: whole_snippet(name), anchors },
        Cited::plain(type_name.unwrap_or_default()),
        Cited::joined(notes, ", "),
    ];
    Row { key: name.to_owned(), cells }
}
