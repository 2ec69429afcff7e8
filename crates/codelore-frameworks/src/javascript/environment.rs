//! Environment variables: those that are read, and those that a schema declares.

use codelore_facts::Takes;

use super::shared::{chain, fields, option, option_text};
use crate::application::{Place, Setting, SettingKind};
use crate::codebase::Purpose;
use crate::findings::Findings;
use crate::rule::Rule;
use crate::run::{Call, Run, Value, Watch};
use crate::settings::shown;

const TABLES: &[&str] = &[
    "process.env",
    "globalThis.process.env",
    "import.meta.env",
    "Bun.env",
    "bun.env",
    "$env/dynamic/private.env",
    "$env/dynamic/public.env",
];
const GETTERS: &[&str] = &["Deno.env.get", "Deno.env.has", ENV_VAR[0], ENV_VAR[1]];
const ENV_VAR: &[&str] = &["env-var.get", "env-var.from().get"];
/// Vite puts these into `import.meta.env` by itself.
const OF_VITE: &[&str] = &["MODE", "DEV", "PROD", "SSR", "BASE_URL"];
const STATIC_MODULES: &[&str] = &["$env/static/private", "$env/static/public"];
const T3_MAKERS: &[&str] =
    &["@t3-oss/env-core.createEnv", "@t3-oss/env-nextjs.createEnv", "@t3-oss/env-nuxt.createEnv"];

pub(super) const RULE: Rule = Rule {
    watch: Watch {
        tables: TABLES,
        objects: &["env-var.from"],
        names: &[
            "Deno.env",
            "env-var.get",
            "env-schema",
            "@fastify/env",
            "convict",
            "envalid.cleanEnv",
            "@nestjs/config.ConfigModule",
            "$env/static/private",
            "$env/static/public",
            "@t3-oss/env-core",
            "@t3-oss/env-nextjs",
            "@t3-oss/env-nuxt",
        ],
        ..Watch::NOTHING
    },
    apply,
};

fn apply(run: &Run<'_>, _: &Findings, found: &mut Findings) {
    // A declaration leads, as it has the default and the help.
    let of_application = |call: &Call<'_, '_>| call.purpose() == Purpose::Application;
    run.all_calls().filter(of_application).for_each(|call| read_schema(call, found));
    for call in run.calls() {
        let Some(name) = call.at(0) else { continue };
        let is_read = call.is_read() && TABLES.iter().any(|table| call.callee().is(table));
        let is_vites = || {
            call.callee().is("import.meta.env")
                && name.text().is_some_and(|it| OF_VITE.contains(&&*it))
        };
        if is_read && !is_vites() || GETTERS.iter().any(|getter| call.is(getter)) {
            found.read_setting(SettingKind::Env, call, name, None);
        } else if call.name() == "default"
            && let Some(getter) =
                chain(call.result()).into_iter().find(|link| ENV_VAR.iter().any(|get| link.is(get)))
            && let Some(variable) = getter.at(0)
        {
            found.read_setting(SettingKind::Env, getter, variable, Some(name));
        }
    }
    for file in run.files() {
        let facts = run.codebase().project.facts(file);
        for import in
            facts.imports.iter().filter(|it| STATIC_MODULES.contains(&facts.name(it.specifier)))
        {
            if let Takes::Name(name) = import.takes {
                let (name, place) =
                    (facts.name(name).to_owned(), Place::line_of(file, import.line));
                found.settings.push(Setting::new(SettingKind::Env, name, place));
            }
        }
    }
}

fn read_schema(call: Call<'_, '_>, found: &mut Findings) {
    let path = call.path();
    let schemas = match path.as_str() {
        "envalid.cleanEnv" => vec![call.at(1)],
        "env-schema" | "env-schema.envSchema" => vec![option(call.at(0), "schema")],
        "@nestjs/config.ConfigModule.forRoot" => vec![option(call.at(0), "validationSchema")],
        "convict" => return read_convict(call.at(0), "", 8, found),
        path if T3_MAKERS.contains(&path) => {
            ["server", "client", "shared"].map(|part| option(call.at(0), part)).to_vec()
        }
        path if path.ends_with(".register")
            && call.at(0).is_some_and(|it| it.is("@fastify/env")) =>
        {
            vec![option(call.at(1), "schema")]
        }
        path => match path.rsplit('.').next() {
            Some("parse" | "safeParse" | "validate" | "validateSync" | "assert") => {
                match call.arguments().iter().position(|&given| is_environment(given)) {
                    Some(0) => vec![call.receiver()],
                    Some(_) => vec![call.at(0)],
                    None => return,
                }
            }
            _ => return,
        },
    };
    for (name, declared) in schemas.into_iter().flatten().flat_map(|schema| variables(schema, 4)) {
        found.settings.push(declared_variable(name, declared));
    }
}

fn is_environment(value: Value<'_, '_>) -> bool {
    TABLES.iter().any(|table| value.is(table)) || value.is("Deno.env.toObject()")
}

/// The fields of a record, of a JSON schema, or of a validator such as `z.object({…}).strict()`.
fn variables<'run, 'a>(schema: Value<'run, 'a>, depth: u32) -> Vec<(String, Value<'run, 'a>)> {
    if schema.entries().is_some() {
        return fields(option(Some(schema), "properties").unwrap_or(schema));
    }
    let builders = ["object", "Object", "looseObject", "keys", "shape", "extend", "merge", "and"];
    let links =
        chain(schema).into_iter().filter(|link| depth > 0 && builders.contains(&&*link.name()));
    links.filter_map(|link| link.at(0)).flat_map(|part| variables(part, depth - 1)).collect()
}

fn declared_variable(name: String, declared: Value<'_, '_>) -> Setting {
    let links = chain(declared);
    let options = links.first().map_or(Some(declared), |first| first.at(0));
    let given = |names: &[&str]| {
        let link =
            links.iter().rfind(|link| names.contains(&&*link.name())).and_then(|it| it.at(0));
        link.or_else(|| names.iter().find_map(|name| option(options, name)))
    };
    Setting {
        default: given(&["default", "catch"]).and_then(shown),
        about: given(&["describe", "description", "desc", "doc"]).and_then(Value::text),
        ..Setting::new(SettingKind::Env, name, declared.place())
    }
}

/// Each option of convict's nested schema has a default, and may name a variable and a flag.
fn read_convict(schema: Option<Value<'_, '_>>, prefix: &str, depth: u32, found: &mut Findings) {
    for (key, part) in schema.filter(|_| depth > 0).map(fields).unwrap_or_default() {
        let (key, is_record) = (format!("{prefix}{key}"), part.entries().is_some());
        if is_record && fields(part).iter().all(|(name, _)| name != "default") {
            read_convict(Some(part), &format!("{key}."), depth - 1, found);
            continue;
        }
        let mut setting = declared_variable(key, part);
        setting.default = setting.default.or_else(|| shown(part));
        let variable = option_text(Some(part), "env").map(|name| (SettingKind::Env, name));
        let flag =
            option_text(Some(part), "arg").map(|name| (SettingKind::Flag, format!("--{name}")));
        let all =
            [(SettingKind::Config, setting.name.clone())].into_iter().chain(variable).chain(flag);
        found.settings.extend(all.map(|(kind, name)| Setting { kind, name, ..setting.clone() }));
    }
}
