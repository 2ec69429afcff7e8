//! Environment variables, system properties, and the configuration of Spring and MicroProfile.

use codelore_facts::{Kind, SymbolId};
use codelore_formats::pairs::placeholders;
use codelore_text::secrets::MASK;
use heck::ToKebabCase;

use super::annotated::Annotated;
use super::annotation::Annotation;
use super::beans::INJECTED;
use crate::application::{Place, Setting, SettingKind, Topic, UNKNOWN_PART};
use crate::findings::Findings;
use crate::rule::Rule;
use crate::run::{Call, Declaration, Named, Run, Value, Watch};
use crate::settings::{masked, shown};

const GETENV: &str = "java.lang.System.getenv";
const VALUE: &str = "org.springframework.beans.factory.annotation.Value";
const CONFIG_PROPERTY: &str = "org.eclipse.microprofile.config.inject.ConfigProperty";
const ON_PROPERTY: &str = "org.springframework.boot.autoconfigure.condition.ConditionalOnProperty";
const PROPERTIES: &str = "org.springframework.boot.context.properties.ConfigurationProperties";
const MAPPING: &str = "io.smallrye.config.ConfigMapping";
const GROUP: &str = "io.quarkus.runtime.annotations.ConfigGroup";
const DEFAULTS: [&str; 2] = [
    "org.springframework.boot.context.properties.bind.DefaultValue",
    "io.smallrye.config.WithDefault",
];
const WATCHED: &[&str] = &[
    GETENV,
    "java.lang.Boolean.getBoolean",
    "java.lang.Integer.getInteger",
    "java.lang.Long.getLong",
    "java.lang.System.getProperty",
    "org.eclipse.microprofile.config.Config().getOptionalValue",
    "org.eclipse.microprofile.config.Config().getValue",
    "org.eclipse.microprofile.config.ConfigProvider.getConfig().getOptionalValue",
    "org.eclipse.microprofile.config.ConfigProvider.getConfig().getValue",
    "org.springframework.core.env.ConfigurableEnvironment().getProperty",
    "org.springframework.core.env.ConfigurableEnvironment().getRequiredProperty",
    "org.springframework.core.env.Environment().containsProperty",
    "org.springframework.core.env.Environment().getProperty",
    "org.springframework.core.env.Environment().getRequiredProperty",
    "org.springframework.core.env.PropertyResolver().getProperty",
];
/// The virtual machine sets these itself.
const OF_THE_MACHINE: [&str; 7] =
    ["java.", "os.", "user.dir", "user.home", "user.name", "line.separator", "file.separator"];
/// Classes of properties may hold each other.
const MOST_NESTING: usize = 6;

pub(super) const RULE: Rule = Rule { watch: Watch { names: WATCHED, ..Watch::NOTHING }, apply };

fn apply(run: &Run<'_>, _: &Findings, found: &mut Findings) {
    let is_watched = |path: &str| WATCHED.iter().any(|top| path.starts_with(top));
    for call in run.calls().filter(|call| is_watched(&call.path())) {
        let is_variable = ["", "().get", "().getOrDefault", "().containsKey"]
            .iter()
            .any(|it| call.is(&format!("{GETENV}{it}")));
        if is_variable || WATCHED.iter().any(|path| call.is(path)) {
            read_by_name(call, is_variable, found);
        }
    }
}

fn read_by_name(call: Call<'_, '_>, is_variable: bool, found: &mut Findings) {
    let Some(name) = call.at(0) else { return };
    let text = name.text().unwrap_or_default();
    // The second argument may be the type to convert to.
    let default = call.arguments().into_iter().skip(1).rfind(|given| given.text().is_some());
    let is_system = call.callee().is_below("java.lang");
    if is_variable || !is_system && kind_of(&text) == SettingKind::Env {
        found.read_setting(SettingKind::Env, call, name, default);
    } else if !OF_THE_MACHINE.iter().any(|start| text.starts_with(start)) {
        found.read_setting(SettingKind::Config, call, name, default);
    }
}

/// A framework looks for a name in capitals among the environment's variables.
fn kind_of(name: &str) -> SettingKind {
    let is_key =
        name.is_empty() || name.contains(|letter: char| letter.is_lowercase() || letter == '.');
    if is_key { SettingKind::Config } else { SettingKind::Env }
}

fn note(name: String, default: Option<String>, place: Place, found: &mut Findings) {
    if name.contains(UNKNOWN_PART) || name.contains("${") {
        return found.not_followed(
            Topic::Settings,
            &format!("the settings that are named `{name}`"),
            place,
        );
    }
    found.settings.push(Setting { default, ..Setting::new(kind_of(&name), name, place) });
}

/// Notes each `${key:default}` in the element of an annotation.
pub(super) fn note_placeholders(text: &str, place: Place, found: &mut Findings) {
    let all = placeholders(text);
    // In `${db.password:${DB:secret}}`, one has the secret and the other the name that tells so.
    let is_secret = |default| all.iter().any(|it| masked(it.name, default).contains(MASK));
    let has_secret = all.iter().filter_map(|it| it.default).any(is_secret);
    for placeholder in all.iter().filter(|it| !it.name.is_empty()) {
        let default = placeholder.default.filter(|&default| default != "#{null}");
        let default = default.map(|default| if has_secret { MASK } else { default });
        note(placeholder.name.to_owned(), default.map(str::to_owned), place, found);
    }
}

pub(super) fn read_annotations(annotated: &Annotated<'_, '_>, found: &mut Findings) {
    for value in annotated.uses_of(VALUE) {
        let texts = value.texts(&["value"]);
        texts.iter().for_each(|text| note_placeholders(text, value.place(), found));
    }
    for property in annotated.uses_of(CONFIG_PROPERTY) {
        let what = "a property that is named after its field";
        match property.text(&["name"]) {
            Some(name) => note(name, property.text(&["defaultValue"]), property.place(), found),
            None => found.not_followed(Topic::Settings, what, property.place()),
        }
    }
    for path in [PROPERTIES, MAPPING] {
        // Quarkus names a group by the class that holds it.
        let bearers = annotated.declarations(&[path]).into_iter();
        for (symbol, bearer) in bearers.filter(|it| annotated.find(it.1, GROUP).is_none()) {
            let prefix = annotated.find(bearer, path).and_then(|it| it.text(&["value", "prefix"]));
            let class = if bearer.is_class() {
                Some(symbol)
            } else {
                bearer.types().first().and_then(Named::symbol)
            };
            class.into_iter().for_each(|class| bind(annotated, &[class], prefix.as_deref(), found));
        }
    }
    for (_, bean) in annotated.declarations(&[ON_PROPERTY]) {
        for condition in Annotation::all_on(annotated.run, bean, ON_PROPERTY) {
            let prefix = condition.text(&["prefix"]);
            for name in condition.texts(&["value", "name"]) {
                note(key(annotated, prefix.as_deref(), &name), None, condition.place(), found);
            }
        }
    }
}

/// It is spelled as the configuration files have it, so that the two are one setting.
fn key(annotated: &Annotated<'_, '_>, prefix: Option<&str>, name: &str) -> String {
    let key = prefix.map_or_else(
        || name.to_owned(),
        |prefix| format!("{}.{name}", prefix.trim_end_matches('.')),
    );
    annotated.configuration.spelling(&key).map_or(key, str::to_owned)
}

/// `classes` ends with the one to read, after those that hold it.
fn bind(
    annotated: &Annotated<'_, '_>,
    classes: &[SymbolId],
    prefix: Option<&str>,
    found: &mut Findings,
) {
    let Some(&class) = classes.last() else { return };
    let is_interface = annotated.definition(class).kind == Kind::Interface;
    let owners = annotated.declared(&annotated.run.lineage(class));
    for member in owners.iter().flat_map(|(_, owner)| owner.parts()) {
        let is_bound = if is_interface {
            member.is_function() && member.parts().is_empty()
        } else {
            member.is_instance_field()
        };
        if !is_bound
            || INJECTED.iter().chain([&VALUE]).any(|path| annotated.find(member, path).is_some())
        {
            continue;
        }
        let given = annotated
            .find(member, "io.smallrye.config.WithName")
            .and_then(|it| it.text(&["value"]));
        let name = key(annotated, prefix, &given.unwrap_or_else(|| member.name().to_kebab_case()));
        let is_group = |&inner: &SymbolId| annotated.definition(inner).kind != Kind::Enum;
        match member.types().first().and_then(Named::symbol).filter(is_group) {
            Some(inner) if classes.contains(&inner) || classes.len() >= MOST_NESTING => {}
            Some(inner) => bind(annotated, &[classes, &[inner]].concat(), Some(&name), found),
            None => {
                let setting = Setting::new(SettingKind::Config, name, member.place());
                found.settings.push(Setting {
                    default: default_of(annotated, member),
                    about: member.summary(),
                    ..setting
                });
            }
        }
    }
}

fn default_of<'run, 'a>(
    annotated: &Annotated<'run, 'a>,
    member: Declaration<'run, 'a>,
) -> Option<String> {
    let given = DEFAULTS.iter().find_map(|path| annotated.find(member, path)?.element(&["value"]));
    given.or_else(|| member.value().filter(|_| member.is_field())).and_then(initial_value)
}

/// A plain value, or the name of an enum's constant.
pub(super) fn initial_value(value: Value<'_, '_>) -> Option<String> {
    shown(value).or_else(|| {
        let written = value.written();
        let name = written.rsplit_once('.').map(|(_, name)| name)?;
        name.chars()
            .all(|letter| letter.is_ascii_uppercase() || letter == '_')
            .then(|| name.to_owned())
    })
}
