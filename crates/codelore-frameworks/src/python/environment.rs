//! Environment variables: `os.environ`, and the small libraries that read it.

use codelore_facts::SymbolId;

use super::classes::place_of;
use crate::application::{Setting, SettingKind, Topic};
use crate::findings::Findings;
use crate::rule::Rule;
use crate::run::{Call, Run, Value, Watch};
use crate::settings::shown;

pub(super) const RULE: Rule = Rule {
    watch: Watch { names: &["os.getenv"], tables: &["os.environ"], ..Watch::NOTHING },
    apply: read_environ,
};

const DYNACONF: &[&str] = &["dynaconf.Dynaconf()", "dynaconf.LazySettings()", "dynaconf.settings"];

pub(super) const LIBRARIES: Rule = Rule {
    watch: Watch {
        needs: &["environ", "environs", "decouple", "dynaconf", "starlette"],
        objects: &[
            "environ.Env",
            "environ.FileAwareEnv",
            "environs.Env",
            "decouple.Config",
            "decouple.AutoConfig",
            "starlette.config.Config",
            "dynaconf.Dynaconf",
            "dynaconf.LazySettings",
        ],
        names: &["decouple.config", "environs.env"],
        tables: DYNACONF,
        ..Watch::NOTHING
    },
    apply: read_libraries,
};

/// The methods of django-environ that have a variable of their own where they are given none.
const OWN_VARIABLES: [(&str, &str); 4] = [
    ("db", "DATABASE_URL"),
    ("cache", "CACHE_URL"),
    ("email", "EMAIL_URL"),
    ("search", "SEARCH_URL"),
];

fn read_environ(run: &Run<'_>, _: &Findings, found: &mut Findings) {
    for call in run.calls() {
        let is_read = match call.path().as_str() {
            "os.environ" => call.is_read(),
            path => matches!(
                path,
                "os.getenv" | "os.environ.get" | "os.environ.pop" | "os.environ.setdefault"
            ),
        };
        if let Some(name) = call.argument(0, "key").filter(|_| is_read) {
            found.read_setting(SettingKind::Env, call, name, call.argument(1, "default"));
        }
    }
}

fn read_libraries(run: &Run<'_>, _: &Findings, found: &mut Findings) {
    // The end of a `with env.prefixed(…)` block is not known, so nothing after its start is.
    let mut prefixed = None;
    let is_prefix = |call: &Call| {
        call.is_write() && call.at(0).and_then(Value::text).as_deref() == Some("prefix")
    };
    let assigned = run
        .calls()
        .filter(is_prefix)
        .filter_map(|call| Some((call.callee().id(), call.at(1)?.text()?)));
    let assigned: rustc_hash::FxHashMap<_, _> = assigned.collect();
    for call in run.calls().filter(|call| !call.is_write()) {
        let (path, first) = (call.path(), found.settings.len());
        let (owner, method) = path
            .rsplit_once('.')
            .filter(|(owner, _)| {
                owner.ends_with(')') || ["environs.env", "dynaconf.settings"].contains(owner)
            })
            .unwrap_or((&path, ""));
        let reader = if method.is_empty() { Some(call.callee()) } else { call.receiver() };
        let option = |name| reader?.call()?.keyword(name)?.text();
        let prefix = match (owner, method) {
            (
                _,
                "read_env" | "read_envfile" | "add_parser" | "parser_for" | "seal" | "dump"
                | "parse_value",
            ) => continue,
            (_, "prefixed") => {
                prefixed = Some((call.place().file, call.place().inside));
                continue;
            }
            ("environ.Env" | "environ.FileAwareEnv", _) => read_schema(call, found),
            ("environ.Env()" | "environ.FileAwareEnv()", _) => {
                read_typed(call, method, found).and_then(|()| assigned.get(&reader?.id()).cloned())
            }
            ("environs.Env()" | "environs.env", _)
                if prefixed == Some((call.place().file, call.place().inside)) =>
            {
                found.not_followed(
                    Topic::Settings,
                    "a setting that may have a prefix",
                    call.place(),
                );
                continue;
            }
            ("environs.Env()" | "environs.env", _) => {
                read(call, "name", 1, found).and(option("prefix"))
            }
            ("decouple.config" | "decouple.Config()" | "decouple.AutoConfig()", _) => {
                read(call, "option", 1, found).and(None)
            }
            ("starlette.config.Config()", _) => {
                read(call, "key", 2, found).and(option("env_prefix"))
            }
            (_, "" | "get" | "get_fresh" | "as_bool" | "as_int" | "as_float" | "as_json")
                if DYNACONF.contains(&owner) =>
            {
                read(call, "key", 1, found);
                found.settings[first..]
                    .iter_mut()
                    .for_each(|key| key.name = key.name.to_uppercase());
                let keys = found.settings[first..]
                    .iter()
                    .map(|key| Setting { kind: SettingKind::Config, ..key.clone() });
                let (keys, prefix) = (
                    keys.collect::<Vec<_>>(),
                    option("envvar_prefix").or_else(|| option("ENVVAR_PREFIX_FOR_DYNACONF")),
                );
                let prefix = prefix.map_or("DYNACONF_".to_owned(), |own| {
                    if own == "False" { String::new() } else { own + "_" }
                });
                found.settings[first..].iter_mut().for_each(|variable| {
                    variable.name = prefix.clone() + &variable.name.replace('.', "__")
                });
                found.settings.extend(keys);
                continue;
            }
            ("dynaconf.Dynaconf" | "dynaconf.LazySettings", _) => {
                let name = call.keyword("envvar").or(call.keyword("ENVVAR_FOR_DYNACONF"));
                name.into_iter()
                    .for_each(|name| found.read_setting(SettingKind::Env, call, name, None));
                continue;
            }
            _ => continue,
        };
        found.settings[first..].iter_mut().for_each(|variable| {
            variable.name.insert_str(0, prefix.as_deref().unwrap_or_default())
        });
    }
}

fn read(call: Call<'_, '_>, keyword: &str, default_at: usize, found: &mut Findings) -> Option<()> {
    found.read_setting(
        SettingKind::Env,
        call,
        call.argument(0, keyword)?,
        call.argument(default_at, "default"),
    );
    Some(())
}

/// Reads `Env(DEBUG=(bool, False))`.
fn read_schema(call: Call<'_, '_>, found: &mut Findings) -> Option<String> {
    for (name, cast) in call.keywords().into_iter().filter(|(name, _)| is_constant_name(name)) {
        let default = cast.items().and_then(|pair| shown(*pair.get(1)?));
        found
            .settings
            .push(Setting { default, ..Setting::new(SettingKind::Env, name, cast.place()) });
    }
    None
}

/// Reads a call of django-environ.
fn read_typed(call: Call<'_, '_>, method: &str, found: &mut Findings) -> Option<()> {
    let takes_cast = matches!(method, "" | "get_value" | "list" | "tuple" | "dict");
    if read(call, "var", if takes_cast { 2 } else { 1 }, found).is_none() {
        let &(_, name) =
            OWN_VARIABLES.iter().find(|(own, _)| *own == method.trim_end_matches("_url"))?;
        let default = call.keyword("default").and_then(shown);
        found.settings.push(Setting {
            default,
            ..Setting::new(SettingKind::Env, name.to_owned(), call.place())
        });
    }
    Some(())
}

/// Django and Flask take for a setting any name in upper case.
pub(super) fn is_constant_name(name: &str) -> bool {
    name.starts_with(|first: char| first.is_uppercase()) && !name.contains(char::is_lowercase)
}

/// Notes a variable as a key of configuration, if it is named like one.
pub(super) fn declare_constant(run: &Run<'_>, variable: SymbolId, found: &mut Findings) {
    let project = run.codebase().project;
    if is_constant_name(project.name_of(variable)) && project.definition(variable).kind.is_data() {
        let setting = Setting::new(
            SettingKind::Config,
            project.name_of(variable).to_owned(),
            place_of(run.codebase(), variable),
        );
        found.settings.push(Setting { default: run.value_of(variable).and_then(shown), ..setting });
    }
}
