//! The page of the environment variables and the keys of configuration that the project reads.

use codelore_context::domains::DomainId;
use codelore_frameworks::{Application, Setting, SettingKind};
use codelore_index::Role;
use codelore_lang::{FileId, paths};
use codelore_pages::drift::Fact;
use codelore_pages::quote::{Origin, PARAGRAPH, quoted_opening};

use super::{Gist, Project, Subject};
use crate::build::draft::{Cited, Draft, Quota};
use crate::build::table::{Row, snippet, whole_snippet};

const PLACES: Quota = Quota { most: 3, floor: 0.0 };

/// Flags stand with their commands.
pub(super) fn listed(application: &Application) -> impl Iterator<Item = &Setting> {
    application.settings.iter().filter(|setting| setting.kind != SettingKind::Flag)
}

pub(super) fn write(draft: &mut Draft<'_>, project: &Project<'_>, part: Option<DomainId>) -> Gist {
    let atlas = draft.atlas;
    let is_for_tools = |setting: &Setting| {
        let mut files = setting.also_at.iter().chain([&setting.place]).map(|place| place.file);
        files.all(|it| {
            atlas.repo.role(it) == Some(Role::Tooling) || paths::is_test_aid(atlas.repo.path(it))
        })
    };
    let heading_of = |setting: &Setting| match setting.kind {
        _ if is_for_tools(setting) => 2,
        SettingKind::Env => 0,
        _ => 1,
    };
    for (at, heading) in
        ["Environment variables", "Configuration keys", "Read only by tests and tools"]
            .into_iter()
            .enumerate()
    {
        let here = listed(project.application).filter(|it| {
            heading_of(it) == at && project.is_on(atlas, Subject::Settings, part, it.place.file)
        });
        draft.section(heading, |draft| table(draft, heading, here));
    }
    if part.is_none() && listed(project.application).next().is_some() {
        files(draft, project.application);
    }
    // What is read in several places, or must be given, matters most.
    let weigh = |it: &Setting| {
        let weight = (1.0 + it.also_at.len() as f64).sqrt()
            * if it.kind == SettingKind::Env { 1.0 } else { 0.5 };
        let is_central = ["DATABASE", "DSN", "SECRET", "PORT"]
            .iter()
            .any(|word| it.name.split('_').any(|it| it == *word));
        (
            atlas.cite(whole_snippet(&it.name), Fact::setting(it, it.place)),
            weight * if is_central { 2.0 } else { 1.0 },
        )
    };
    listed(project.application).filter(|it| !is_for_tools(it)).map(weigh).collect()
}

/// The files that are named for settings: a sample to copy, or code with defaults that no rule reads.
fn files(draft: &mut Draft<'_>, application: &Application) {
    let declaring: rustc_hash::FxHashSet<FileId> =
        listed(application).map(|it| it.place.file).collect();
    let is_sample = |name: &str| {
        ["example", "sample", "template", "dist"]
            .iter()
            .any(|it| name.split(['.', '_', '-']).any(|word| word == *it))
    };
    const FILES: Quota = Quota { most: 4, floor: 0.3 };
    let (atlas, repo) = (draft.atlas, draft.atlas.repo);
    let weigh = |(file, entry): (FileId, &codelore_index::File)| {
        let name = paths::file_name(&entry.path).to_lowercase();
        let words = || name.split(['.', '_', '-']).filter(|word| !word.is_empty());
        let has = |wanted: &str| words().any(|word| wanted.split(' ').any(|it| it == word));
        let depth = entry.path.matches('/').count() as f64;
        let weight = match &entry.source {
            None if name == ".env" || has("env config settings") && is_sample(&name) => 1.0,
            Some(source) if atlas.is_own_file(file) && has("settings config configuration") => {
                let is_plain = words().count() == 2 || has("global default defaults");
                // A page or a feature of the product may be called so too.
                let is_about_it = has("global default defaults")
                    || declaring.contains(&file)
                    || paths::file_name(paths::parent(&entry.path)) == "config";
                let is_plain = is_plain && is_about_it;
                f64::from(is_plain) * (f64::from(source.line_count) / 300.0).min(1.0)
            }
            _ => return None,
        };
        Some((file, weight / (1.0 + depth * depth / 4.0)))
    };
    let subject = |&file: &FileId| repo.path(file).to_owned();
    draft.list(
        "Files of settings",
        FILES,
        repo.files().filter_map(weigh),
        subject,
        |draft, &file, _| {
            let sample = (repo.source(file).is_none() && is_sample(repo.path(file)))
                .then(|| Cited::plain("A sample to copy."));
            draft.path_of(file).explained([sample, atlas.file_doc(file, 0)])
        },
    );
}

pub(super) fn table<'a>(
    draft: &mut Draft<'_>,
    key: &str,
    settings: impl Iterator<Item = &'a Setting>,
) {
    let atlas = draft.atlas;
    let row = |setting: &Setting| {
        let mut places = [&[setting.place], &setting.also_at[..]].concat();
        let mut seen = Vec::new();
        places.retain(|place| {
            !seen.contains(&place.file) && {
                seen.push(place.file);
                true
            }
        });
        let more = (places.len() > PLACES.most).then(|| Cited::plain("and others"));
        let links = places.into_iter().take(PLACES.most).map(|place| {
            atlas.cite(draft.file_link(place.file).text, Fact::setting(setting, place))
        });
        let about = setting
            .about
            .as_deref()
            .and_then(|it| quoted_opening(it, PARAGRAPH / 2, Origin::Comment));
        let cells = vec![
            Cited::plain(whole_snippet(&setting.name)),
            Cited::plain(setting.default.as_deref().map(snippet).unwrap_or_default()),
            Cited::plain(about.unwrap_or_default()),
            Cited::joined(links.collect(), ", ").then(" ", more),
        ];
        Row { key: setting.name.clone(), cells }
    };
    let rows = settings.map(row).collect();
    draft.table(key, &["Name", "Default", "Meaning", "Declared or read in"], rows);
}
