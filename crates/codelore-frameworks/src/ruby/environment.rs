//! `ENV[…]` and `ENV.fetch`, in code and in the ERB of configuration files.

use codelore_facts::paths;

use crate::application::{Place, Setting, SettingKind};
use crate::codebase::Codebase;
use crate::findings::Findings;
use crate::rule::Rule;
use crate::run::{Run, Watch};

pub(super) const RULE: Rule = Rule { watch: Watch { tables: &["ENV"], ..Watch::NOTHING }, apply };

fn apply(run: &Run<'_>, _: &Findings, found: &mut Findings) {
    for call in run.calls().filter(|call| call.is("ENV.values_at") || call.is("ENV.slice")) {
        call.arguments()
            .into_iter()
            .for_each(|name| found.read_setting(SettingKind::Env, call, name, None));
    }
    for call in run
        .calls()
        .filter(|call| call.is_read() || ["ENV.fetch", "ENV.key?"].iter().any(|it| call.is(it)))
    {
        let default = call.at(1).map(|it| it.result().unwrap_or(it));
        call.at(0)
            .into_iter()
            .for_each(|name| found.read_setting(SettingKind::Env, call, name, default));
    }
}

pub(super) fn read_templates(codebase: Codebase<'_>, found: &mut Findings) {
    let is_configuration =
        |path: &str| path.ends_with(".yml") && paths::file_name(paths::parent(path)) == "config";
    for (file, _) in codebase.own_files().filter(|(_, path)| is_configuration(path)) {
        let text = codebase.project.read(file).unwrap_or_default();
        for (number, line) in (1..)
            .zip(text.lines())
            .filter(|(_, line)| line.contains("<%") && !line.trim_start().starts_with('#'))
        {
            let keys = line
                .split("ENV")
                .skip(1)
                .filter_map(|rest| rest.strip_prefix('[').or(rest.strip_prefix(".fetch(")));
            let names =
                keys.filter_map(|key| key.strip_prefix(['"', '\''])?.split(['"', '\'']).next());
            found.settings.extend(names.map(|name| {
                Setting::new(SettingKind::Env, name.to_owned(), Place::line_of(file, number))
            }));
        }
    }
}
