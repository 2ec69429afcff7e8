//! `os.Getenv` and `os.LookupEnv`.

use crate::application::SettingKind;
use crate::findings::Findings;
use crate::rule::Rule;
use crate::run::{Run, Watch};

const READERS: &[&str] = &["os.Getenv", "os.LookupEnv", "syscall.Getenv"];

pub(super) const RULE: Rule = Rule { watch: Watch { names: READERS, ..Watch::NOTHING }, apply };

fn apply(run: &Run<'_>, _: &Findings, found: &mut Findings) {
    let first = found.settings.len();
    for call in run.calls().filter(|call| READERS.iter().any(|path| call.is(path))) {
        call.at(0)
            .into_iter()
            .for_each(|name| found.read_setting(SettingKind::Env, call, name, None));
    }
    // An empty string is what a function gives beside its error, and is no default.
    for setting in &mut found.settings[first..] {
        setting.default.take_if(|default| default.is_empty());
    }
}
