//! The keys in the configuration files of Spring and Quarkus, and the variables that they read.

use codelore_facts::{FileId, paths};
use codelore_formats::pairs::{self, Pair};
use codelore_formats::{Parsed, tree};
use codelore_text::secrets::{MASK, is_secret_file};
use rustc_hash::FxHashSet;

use super::file_in;
use crate::application::{Place, Setting, SettingKind, Topic};
use crate::codebase::Codebase;
use crate::findings::Findings;
use crate::settings::masked;

const STEMS: [&str; 3] = ["application", "bootstrap", "microprofile-config"];
const BUILD_FILES: [&str; 3] = ["pom.xml", "build.gradle", "build.gradle.kts"];
/// A document with one of these keys holds only under the profile that it names.
const PROFILE_KEYS: [&str; 2] = ["spring.config.activate.on-profile", "spring.profiles"];

struct Key {
    profile: Option<String>,
    file: FileId,
    pair: Pair,
}

pub(super) fn read(codebase: Codebase<'_>, found: &mut Findings) {
    let mut keys = Vec::new();
    for (file, path) in codebase.own_files() {
        let Some(profile) = profile_of(path).filter(|_| is_loaded(codebase, path)) else {
            continue;
        };
        let documents = found.parse(codebase, file, Topic::Settings, |text| documents(path, text));
        for document in documents.into_iter().flatten() {
            keys.extend(keys_of(document, file, profile));
        }
    }
    // The first value of a key is its default. Spring lets properties override YAML.
    let is_yaml = |key: &Key| !codebase.project.path(key.file).ends_with(".properties");
    keys.sort_by_key(|key| (key.profile.is_some(), is_yaml(key)));
    let declared: FxHashSet<&str> = keys.iter().map(|key| key.pair.name.as_str()).collect();
    let (mut seen, mut seen_by_folder) = (FxHashSet::default(), FxHashSet::default());
    for Key { profile, file, pair } in &keys {
        let place = Place::line_of(*file, pair.line);
        let mut setting = Setting::new(SettingKind::Config, pair.name.clone(), place);
        let value = read_placeholders(pair, place, &declared, found);
        // Each module of a build has its own value, which the rules for its code read.
        let folder = paths::parent(codebase.project.path(*file));
        let leads_here = profile.is_none() && seen_by_folder.insert((folder, &pair.name));
        if seen.insert(&pair.name) || leads_here {
            setting.default = Some(value);
            setting.about = profile.as_ref().map(|profile| format!("Under the profile {profile}."));
        }
        found.settings.push(setting);
    }
}

/// For a configuration file, the profile in its name, which is empty if it has none.
fn profile_of(path: &str) -> Option<&str> {
    let stem = [".properties", ".yml", ".yaml"].iter().find_map(|end| path.strip_suffix(end))?;
    let rest = STEMS.iter().find_map(|start| paths::file_name(stem).strip_prefix(start))?;
    if rest.is_empty() { Some(rest) } else { rest.strip_prefix('-') }
}

/// Rails and Kubernetes have files of the same names.
fn is_loaded(codebase: Codebase<'_>, path: &str) -> bool {
    let mut folder = paths::parent(path);
    if matches!(paths::file_name(folder), "config" | "META-INF") {
        folder = paths::parent(folder);
    }
    let is_main = !format!("/{path}").contains("/src/") || path.contains("src/main/");
    let is_resource = paths::file_name(folder) == "resources";
    (is_resource && path.contains("src/main/") || file_in(codebase, folder, &BUILD_FILES).is_some())
        && is_main
        && !is_secret_file(path)
}

fn documents(path: &str, text: &str) -> Parsed<Vec<Vec<Pair>>> {
    if path.ends_with(".properties") {
        return Parsed { value: pairs::properties(text), problems: Vec::new() };
    }
    let Parsed { value, problems } = tree::yaml(text);
    Parsed { value: value.iter().map(pairs::flattened).collect(), problems }
}

fn keys_of(mut document: Vec<Pair>, file: FileId, of_file: &str) -> impl Iterator<Item = Key> {
    let named = document.extract_if(.., |pair| PROFILE_KEYS.contains(&pair.name.as_str())).last();
    let of_document = named.map_or(of_file.to_owned(), |pair| pair.value);
    // Of two lines for one key, the later counts.
    document.into_iter().rev().map(move |mut pair| {
        // Quarkus writes the profile before the key, as in `%dev.quarkus.http.port`.
        let own = pair.name.strip_prefix('%').and_then(|rest| rest.split_once('.'));
        let (profile, name) = own.unwrap_or((&of_document, &pair.name));
        let profile = (!profile.is_empty()).then(|| profile.to_owned());
        pair.name = name.to_owned();
        Key { profile, file, pair }
    })
}

/// Notes the settings that a value reads, and gives it with their defaults masked if its key is
/// that of a secret.
fn read_placeholders(
    pair: &Pair,
    place: Place,
    declared: &FxHashSet<&str>,
    found: &mut Findings,
) -> String {
    let mut has_secret = false;
    for pairs::Placeholder { name, default } in pairs::placeholders(&pair.value) {
        let is_secret = default.is_some_and(|default| {
            [pair.name.as_str(), name].iter().any(|label| masked(label, default).contains(MASK))
        });
        has_secret |= is_secret;
        let is_plain = |letter: char| letter.is_alphanumeric() || "._-".contains(letter);
        let kind = match name {
            _ if name.is_empty() || !name.chars().all(is_plain) || declared.contains(name) => {
                continue;
            }
            _ if !name.contains(|letter: char| letter.is_lowercase() || letter == '.') => {
                SettingKind::Env
            }
            // With no default, it may be the framework's or the build's own, as `random.uuid` is.
            _ if default.is_none() => continue,
            _ => SettingKind::Config,
        };
        let default = default.map(|default| masked(&pair.name, default));
        found.settings.push(Setting { default, ..Setting::new(kind, name.to_owned(), place) });
    }
    if has_secret { MASK.to_owned() } else { pair.value.clone() }
}
