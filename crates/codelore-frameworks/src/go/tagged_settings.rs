//! Structs that a library fills from the environment, by the tags of their fields.

use codelore_facts::SymbolId;
use heck::ToShoutySnakeCase;

use super::structs::{self, MOST_NESTING, StructField};
use super::{in_package, only};
use crate::application::{Setting, SettingKind, Topic, UNKNOWN_PART};
use crate::findings::Findings;
use crate::rule::Rule;
use crate::run::{Call, Run, Value, Watch};

const ENV: &str = "github.com/caarlos0/env";
const ENVCONFIG: &str = "github.com/kelseyhightower/envconfig";
const CLEANENV: &str = "github.com/ilyakaznacheev/cleanenv";
const GO_ENVCONFIG: &str = "github.com/sethvargo/go-envconfig";
const PACKAGES: &[&str] = &[ENV, ENVCONFIG, CLEANENV, GO_ENVCONFIG];

pub(super) const RULE: Rule = Rule {
    watch: Watch {
        names: PACKAGES,
        telling: |path| filler(path).map(|(_, position)| only(position)),
        ..Watch::NOTHING
    },
    apply,
};

/// The package of a function that fills a struct, and where it takes that. Some take only its type.
fn filler(path: &str) -> Option<(&'static str, Option<usize>)> {
    let (package, function) =
        PACKAGES.iter().find_map(|&package| Some((package, in_package(package, path)?)))?;
    let position = match (package, function) {
        (ENV, "ParseAs" | "ParseAsWithOptions") => None,
        (GO_ENVCONFIG, "ProcessWith") => Some(1),
        (ENV, "Parse" | "ParseWithOptions" | "ParseWithFuncs") | (CLEANENV, "ReadEnv") => Some(0),
        (ENVCONFIG | GO_ENVCONFIG, "Process" | "MustProcess") | (CLEANENV, "ReadConfig") => Some(1),
        _ => return None,
    };
    Some((package, position))
}

/// What a field says of itself.
#[derive(Default)]
struct Meaning {
    names: Vec<String>,
    default: Option<String>,
    about: Option<String>,
    /// What it puts before the names of the fields inside it. Without one they are not read.
    inner_prefix: Option<String>,
}

struct Reader<'run, 'a> {
    run: &'run Run<'a>,
    package: &'static str,
    /// The options of caarlos0/env.
    options: Option<Call<'run, 'a>>,
}

fn apply(run: &Run<'_>, _: &Findings, found: &mut Findings) {
    for call in run.calls() {
        let Some((package, position)) = filler(&call.path()) else { continue };
        let target = position.map_or(Some(call.result()), |position| call.at(position));
        // Since 1.0, go-envconfig's `ProcessWith` takes the struct and its source in a `Config`.
        let config = target
            .and_then(Value::call)
            .filter(|maker| maker.is(&format!("{GO_ENVCONFIG}.Config")));
        let target = config.map_or(target, |config| config.keyword("Target"));
        let Some(owner) = target.and_then(|target| structs::struct_of(run, target)) else {
            found.not_followed(
                Topic::Settings,
                "a struct of settings that is not known",
                call.place(),
            );
            continue;
        };
        let mut makers = call.arguments().into_iter().filter_map(|argument| argument.call());
        let options = makers.find(|maker| maker.is(&format!("{ENV}.Options")));
        let given = if package == ENVCONFIG {
            call.at(0)
        } else if package == GO_ENVCONFIG {
            let source = config.map_or(call.at(2), |config| config.keyword("Lookuper"));
            let prefixed =
                source.and_then(Value::call).filter(|maker| maker.name() == "PrefixLookuper");
            prefixed.and_then(|maker| maker.at(0))
        } else {
            options.and_then(|it| it.keyword("Prefix"))
        };
        for mut prefix in given.map_or_else(|| vec![String::new()], |prefix| prefix.texts()) {
            if prefix.contains(UNKNOWN_PART) {
                found.not_followed(
                    Topic::Settings,
                    "settings whose prefix is not known",
                    call.place(),
                );
                continue;
            } else if package == ENVCONFIG && !prefix.is_empty() {
                prefix = prefix.to_uppercase() + "_";
            }
            Reader { run, package, options }.read(owner, &prefix, &mut Vec::new(), found);
        }
    }
}

impl Reader<'_, '_> {
    fn read(
        &self,
        owner: SymbolId,
        prefix: &str,
        around: &mut Vec<SymbolId>,
        found: &mut Findings,
    ) {
        if around.contains(&owner) || around.len() == MOST_NESTING {
            return;
        }
        around.push(owner);
        for field in structs::fields(self.run, owner) {
            let Meaning { names, default, about, inner_prefix } = self.meaning(&field);
            for name in names.into_iter().filter(|name| !name.is_empty() && name != "-") {
                let setting =
                    Setting::new(SettingKind::Env, format!("{prefix}{name}"), field.place());
                found.settings.push(Setting {
                    default: default.clone(),
                    about: about.clone(),
                    ..setting
                });
            }
            if let Some((inner, more)) = field.nested().zip(inner_prefix) {
                self.read(inner, &format!("{prefix}{more}"), around, found);
            }
        }
        around.pop();
    }

    fn meaning(&self, field: &StructField<'_, '_>) -> Meaning {
        match self.package {
            ENV => self.env_meaning(field),
            ENVCONFIG => self.envconfig_meaning(field),
            CLEANENV => Meaning {
                names: field.tag("env").unwrap_or_default().split(',').map(str::to_owned).collect(),
                default: field.tag("env-default"),
                about: field.tag("env-description"),
                inner_prefix: field.tag("env-prefix").or(Some(String::new())),
            },
            _ => {
                let tag = field.tag("env").unwrap_or_default();
                let option = |name| tag.split_once(name).map(|(_, rest)| rest);
                let first =
                    |list: &str| list.split(',').next().unwrap_or_default().trim().to_owned();
                Meaning {
                    names: vec![first(&tag)],
                    default: option("default=").map(str::to_owned),
                    about: None,
                    inner_prefix: Some(first(option("prefix=").unwrap_or_default())),
                }
            }
        }
    }

    fn env_meaning(&self, field: &StructField<'_, '_>) -> Meaning {
        let option = |name| self.options?.keyword(name);
        let tag = |name, usual: &str| {
            field.tag(&option(name).and_then(|key| key.text()).unwrap_or_else(|| usual.to_owned()))
        };
        let written = tag("TagName", "env").unwrap_or_default();
        let mut name = written.split(',').next().unwrap_or_default().to_owned();
        let takes_names = option("UseFieldNameByDefault").is_some_and(|option| option.is_true());
        if name.is_empty() && takes_names && field.nested().is_none() {
            name = field.name.to_shouty_snake_case();
        }
        Meaning {
            inner_prefix: (name != "-")
                .then(|| tag("PrefixTagName", "envPrefix").unwrap_or_default()),
            names: vec![name],
            default: tag("DefaultValueTagName", "envDefault"),
            about: None,
        }
    }

    fn envconfig_meaning(&self, field: &StructField<'_, '_>) -> Meaning {
        let is_set = |key| field.tag(key).is_some_and(|value| value == "true");
        let name = match field.tag("envconfig").filter(|name| !name.is_empty()) {
            Some(name) => name.to_uppercase(),
            None if is_set("split_words") => field.name.to_shouty_snake_case(),
            None => field.name.to_uppercase(),
        };
        let decodes_itself = |owner| {
            let mut decoders = ["Decode", "Set", "UnmarshalText", "UnmarshalBinary"].into_iter();
            decoders.any(|name| structs::method(self.run, owner, name).is_some())
        };
        match field.nested() {
            _ if is_set("ignored") => Meaning::default(),
            Some(owner) if !decodes_itself(owner) => {
                let prefix = if field.is_embedded { String::new() } else { name + "_" };
                Meaning { inner_prefix: Some(prefix), ..Meaning::default() }
            }
            _ => Meaning {
                names: vec![name],
                default: field.tag("default"),
                about: field.tag("desc"),
                inner_prefix: None,
            },
        }
    }
}
