//! Settings that serde reads into a struct: from the environment by envy, or from anywhere by
//! config or Figment.

use codelore_facts::SymbolId;

use super::syntax::{Options, Type, chain, in_style, is_among, is_below};
use crate::application::{Setting, SettingKind, Topic};
use crate::findings::Findings;
use crate::rule::Rule;
use crate::run::{Call, Declaration, Run, Value, Watch};
use crate::settings::shown;

const ENVY: &[&str] = paths! { "envy": "from_env" "prefixed"; };
const CONFIG: &[&str] = paths! { "config": "Config" "ConfigBuilder" "builder.ConfigBuilder"; };
const FIGMENT: &[&str] = &["figment.Figment"];
/// Structs that hold each other make more keys at each level.
const MOST_KEYS: usize = 4096;

pub(super) const RULE: Rule = Rule {
    watch: Watch {
        names: paths! {
            "envy": "from_env" "prefixed";
            "config": "Config" "ConfigBuilder" "builder.ConfigBuilder" "Environment";
            "figment": "Figment" "providers.Env";
        },
        telling: |path| {
            let name = path.rsplit('.').next()?;
            let takes_name =
                name.starts_with("get") || name.contains("prefix") || name == "set_default";
            is_among(&["config", "figment"], path).then_some(if takes_name { &[0] } else { &[] })
        },
        ..Watch::NOTHING
    },
    apply,
};

/// One value of a struct of settings.
struct Key {
    /// The names that lead to it.
    path: Vec<String>,
    setting: Setting,
}

fn apply(run: &Run<'_>, _: &Findings, found: &mut Findings) {
    for call in run.calls() {
        match (call.name().as_str(), call.at(0)) {
            ("from_env", _) if is_below(call, ENVY) => {
                let prefix = chain(call.result()).first().and_then(|first| first.at(0));
                let prefix = prefix.and_then(|prefix| prefix.texts().pop()).unwrap_or_default();
                for key in
                    keys_made_by(run, call, found).into_iter().filter(|key| key.path.len() == 1)
                {
                    let name = prefix.clone() + &key.path[0].to_uppercase();
                    found.settings.push(Setting { kind: SettingKind::Env, name, ..key.setting });
                }
            }
            _ if !is_below(call, CONFIG) && !is_below(call, FIGMENT) => {}
            ("try_deserialize" | "try_into" | "extract", None) => {
                let sources = environments(run, call);
                for key in keys_made_by(run, call, found) {
                    let names = sources.iter().filter_map(|source| source.variable(&key.path));
                    let variable =
                        |name| Setting { kind: SettingKind::Env, name, ..key.setting.clone() };
                    found.settings.extend(names.map(variable).chain([key.setting.clone()]));
                }
            }
            ("set_default", Some(key)) => {
                found.read_setting(SettingKind::Config, call, key, call.at(1))
            }
            (
                "get" | "get_string" | "get_str" | "get_int" | "get_bool" | "get_float"
                | "get_table" | "get_array" | "extract_inner",
                Some(key),
            ) if is_whole(call) => found.read_setting(SettingKind::Config, call, key, None),
            _ => {}
        }
    }
}

/// Whether it is a call on the configuration, and not on something that was read from it.
fn is_whole(call: Call<'_, '_>) -> bool {
    let earlier = call.receiver().map(chain).unwrap_or_default();
    !earlier.iter().any(|call| call.name().starts_with("get") || call.name().starts_with("try_"))
}

fn keys_made_by(run: &Run<'_>, call: Call<'_, '_>, found: &mut Findings) -> Vec<Key> {
    let mut keys = Vec::new();
    match Type::made_by(call).and_then(|made| made.own(run)) {
        Some(class) => add_keys(run, &mut vec![class], &[], &mut keys),
        None => {
            found.not_followed(Topic::Settings, "settings whose type is not known", call.place())
        }
    }
    keys
}

/// Adds those of the last struct of `around`.
fn add_keys(run: &Run<'_>, around: &mut Vec<SymbolId>, start: &[String], keys: &mut Vec<Key>) {
    let Some(class) = around.last().and_then(|&class| run.declaration(class)) else { return };
    let style = Options::of(class, &["serde"]).text("rename_all").unwrap_or_default();
    for field in class.parts().into_iter().filter(|part| part.is_field()) {
        let options = Options::of(field, &["serde"]);
        if options.has("skip") || options.has("skip_deserializing") || keys.len() >= MOST_KEYS {
            continue;
        }
        let name = options.text("rename").unwrap_or_else(|| in_style(field.name(), &style));
        let path = if options.has("flatten") { start.to_vec() } else { [start, &[name]].concat() };
        let has_names = |&inner: &SymbolId| {
            let first = run.declaration(inner).and_then(|it| it.parts().first().copied());
            !around.contains(&inner) && first.is_some_and(|it| it.is_field() && it.name() != "0")
        };
        if let Some(inner) = Type::of(field).and_then(|it| it.own(run)).filter(has_names) {
            around.push(inner);
            add_keys(run, around, &path, keys);
            around.pop();
        } else if !options.has("flatten") {
            let default = options.text("default").and_then(|name| default_from(run, field, &name));
            let setting = Setting::new(SettingKind::Config, path.join("."), field.place());
            keys.push(Key {
                path,
                setting: Setting { default, about: field.summary(), ..setting },
            });
        }
    }
}

/// What the function of `#[serde(default = "name")]` gives, if it is the only one so named in the
/// file.
fn default_from(run: &Run<'_>, field: Declaration<'_, '_>, path: &str) -> Option<String> {
    let (file, name) = (field.place().file, path.rsplit("::").next()?);
    let facts = run.codebase().project.facts(file);
    let mut named = facts
        .indexed_definitions()
        .filter(|(_, it)| it.kind.is_callable() && facts.name(it.name) == name);
    let (definition, _) = named.next().filter(|_| named.next().is_none())?;
    shown(run.value_of(SymbolId { file, definition })?.result()?)
}

/// How an `Environment` source names its variables.
struct Environment {
    prefix: String,
    separator: Option<String>,
}

/// The sources that are added in the file which deserializes.
fn environments(run: &Run<'_>, reading: Call<'_, '_>) -> Vec<Environment> {
    let added = run.calls().filter(|&call| {
        (is_below(call, CONFIG) || is_below(call, FIGMENT))
            && matches!(&*call.name(), "add_source" | "merge" | "join" | "admerge" | "from")
            && call.place().file == reading.place().file
    });
    added.filter_map(|call| Environment::of(call.at(0)?)).collect()
}

impl Environment {
    fn of(source: Value<'_, '_>) -> Option<Environment> {
        let calls = chain(source);
        let given = |names: &[&str]| {
            calls.iter().rfind(|call| names.contains(&&*call.name()))?.at(0)?.texts().pop()
        };
        if source.is_below("figment.providers.Env") {
            // These rename or drop variables by code of their own.
            let is_plain = !calls
                .iter()
                .any(|call| matches!(&*call.name(), "map" | "filter" | "filter_map" | "only"));
            let prefix = given(&["prefixed"]).unwrap_or_default();
            return is_plain.then(|| Environment { prefix, separator: given(&["split"]) });
        }
        let separator = given(&["separator"]);
        let between = given(&["prefix_separator"]).or(separator.clone()).unwrap_or("_".to_owned());
        let prefix =
            given(&["with_prefix", "prefix"]).map(|prefix| prefix + &between).unwrap_or_default();
        source.is_below("config.Environment").then_some(Environment { prefix, separator })
    }

    /// With no separator, a variable cannot reach into a table.
    fn variable(&self, path: &[String]) -> Option<String> {
        let separator = self.separator.as_deref().or((path.len() == 1).then_some(""))?;
        Some(format!("{}{}", self.prefix, path.join(separator)).to_uppercase())
    }
}
