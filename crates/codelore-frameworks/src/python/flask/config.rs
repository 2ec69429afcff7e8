//! The keys of a Flask application's `config`.

use codelore_facts::FileId;

use super::PACKAGES;
use crate::application::{Setting, SettingKind};
use crate::findings::Findings;
use crate::python::classes;
use crate::python::environment::{declare_constant, is_constant_name};
use crate::python::modules::Modules;
use crate::rule::Rule;
use crate::run::{Call, Run, Value, Watch};
use crate::settings::shown;

const TABLES: &[&str] = &[
    "flask.Flask().config",
    "flask.current_app.config",
    "flask.app.Flask().config",
    "quart.Quart().config",
    "quart.current_app.config",
];

pub(in crate::python) const RULE: Rule =
    Rule { watch: Watch { needs: PACKAGES, tables: TABLES, ..Watch::NOTHING }, apply };

fn apply(run: &Run<'_>, _: &Findings, found: &mut Findings) {
    let (first, mut modules) = (found.settings.len(), Vec::new());
    for call in run.calls() {
        let path = call.path();
        let Some(method) = TABLES.iter().find_map(|table| path.strip_prefix(table)) else {
            continue;
        };
        match (method, call.at(0)) {
            // An attribute such as `root_path` is read from the table too, and is no key.
            ("" | ".get" | ".setdefault" | ".pop", Some(key))
                if !call.is_read() || key.text().is_none_or(|key| is_constant_name(&key)) =>
            {
                found.read_setting(SettingKind::Config, call, key, call.at(1))
            }
            (".from_envvar", Some(name)) => found.read_setting(SettingKind::Env, call, name, None),
            (".from_mapping" | ".update", _) => declare_entries(call, found),
            (".from_object", Some(source)) => {
                for one in source.alternatives() {
                    modules.extend(declare_object(run, call, one, found));
                }
            }
            _ => {}
        }
    }
    // A module that is given as a value tells its file only through one of its variables.
    let keys: Vec<String> =
        found.settings[first..].iter().map(|setting| setting.name.clone()).collect();
    for module in modules {
        let mut variables = keys.iter().filter_map(|key| module.field(key));
        let file = variables.find_map(|variable| {
            Some(variable.alternatives().first().map(|it| run.value(it.id()))?.place().file)
        });
        file.into_iter().for_each(|file| declare_file(run, file, found));
    }
}

fn declare_entries(call: Call<'_, '_>, found: &mut Findings) {
    let entries = call.at(0).and_then(Value::entries).unwrap_or_default();
    let entries = entries.into_iter().filter_map(|(key, value)| Some((key.text()?, value)));
    for (name, value) in entries.chain(call.keywords()).filter(|(name, _)| is_constant_name(name)) {
        found.settings.push(Setting {
            default: shown(value),
            ..Setting::new(SettingKind::Config, name, call.place())
        });
    }
}

/// Declares the constants of a class, or of a module that a string names. It gives any other source back.
fn declare_object<'run, 'a>(
    run: &Run<'_>,
    call: Call<'_, '_>,
    source: Value<'run, 'a>,
    found: &mut Findings,
) -> Option<Value<'run, 'a>> {
    let (from, mut class) = (call.place().file, source.symbol().or(source.class()));
    if let Some(dotted) = source.text() {
        let modules = Modules::new(run.codebase());
        modules.find(from, &dotted).into_iter().for_each(|file| declare_file(run, file, found));
        class = modules.definition(from, &dotted);
    }
    let Some(class) = class else { return Some(source) };
    for member in classes::members(&classes::lineage(run, class)) {
        member.symbol().into_iter().for_each(|variable| declare_constant(run, variable, found));
    }
    None
}

fn declare_file(run: &Run<'_>, file: FileId, found: &mut Findings) {
    let definitions = run.codebase().project.facts(file).indexed_definitions();
    for (definition, _) in definitions.filter(|(_, own)| own.parent.is_none()) {
        declare_constant(run, codelore_facts::SymbolId { file, definition }, found);
    }
}
