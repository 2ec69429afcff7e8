//! Keys that are read through Nest's `ConfigService`, `config` and `nconf`.

use super::shared::{flattened, option};
use crate::application::SettingKind;
use crate::findings::Findings;
use crate::rule::Rule;
use crate::run::{Call, Run, Value, Watch};

const SERVICE: &str = "@nestjs/config.ConfigService";
const MODULE: &str = "@nestjs/config.ConfigModule.forRoot";

pub(super) const RULE: Rule = Rule {
    watch: Watch {
        names: &[SERVICE, MODULE, "config.get", "config.has", "nconf.get"],
        telling: |path| path.starts_with(SERVICE).then_some(&[0]),
        ..Watch::NOTHING
    },
    apply,
};

fn apply(run: &Run<'_>, _: &Findings, found: &mut Findings) {
    let sections = sections(run);
    for call in run.calls().filter(|call| matches!(&*call.name(), "get" | "getOrThrow" | "has")) {
        let Some(key) = call.at(0) else { continue };
        if is_of_service(call) {
            // The service falls back on the environment, whose names are in capitals.
            let is_variable = !key.texts().iter().any(|it| it.contains(char::is_lowercase));
            let kind = if is_variable { SettingKind::Env } else { SettingKind::Config };
            found.read_setting(kind, call, key, default_of(&sections, call));
        } else if ["config.get", "config.has", "nconf.get"].iter().any(|path| call.is(path)) {
            found.read_setting(SettingKind::Config, call, key, None);
        }
    }
}

/// The service is injected, or is asked for as in `app.get(ConfigService)`.
fn is_of_service(call: Call<'_, '_>) -> bool {
    let asked = || call.receiver()?.call()?.at(0);
    call.is(&format!("{SERVICE}().{}", call.name())) || asked().is_some_and(|it| it.is(SERVICE))
}

/// The strings of a value, which may have been read from the service.
pub(super) fn configured_texts<'run, 'a>(
    run: &'run Run<'a>,
    value: Value<'run, 'a>,
) -> Vec<String> {
    let read = value.call().filter(|&call| is_of_service(call));
    read.and_then(|call| default_of(&sections(run), call)).unwrap_or(value).texts()
}

/// What the module's factories have under the key that a call reads, or else the call's own default.
fn default_of<'run, 'a>(
    sections: &[(String, Value<'run, 'a>)],
    read: Call<'run, 'a>,
) -> Option<Value<'run, 'a>> {
    let key = read.at(0)?.text()?;
    let loaded = sections.iter().find_map(|(start, record)| {
        key.strip_prefix(start)?.split('.').try_fold(*record, |outer, key| option(Some(outer), key))
    });
    loaded.or(read.at(1).filter(|default| default.entries().is_none()))
}

/// The record that each factory gives, with what stands before its keys.
fn sections<'run, 'a>(run: &'run Run<'a>) -> Vec<(String, Value<'run, 'a>)> {
    let modules = run.calls().filter(|call| call.is(MODULE));
    let factories = modules.flat_map(|call| flattened(option(call.at(0), "load").as_slice()));
    let section = |factory: Value<'run, 'a>| match factory
        .call()
        .filter(|made| made.is("@nestjs/config.registerAs"))
    {
        Some(named) => Some((named.at(0)?.text()? + ".", named.at(1)?.result()?)),
        None => Some((String::new(), factory.result()?)),
    };
    factories.filter_map(section).collect()
}
