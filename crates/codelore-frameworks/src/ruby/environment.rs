//! `ENV[…]` and `ENV.fetch`.

use crate::application::SettingKind;
use crate::findings::Findings;
use crate::rule::Rule;
use crate::run::{Run, Watch};

pub(super) const RULE: Rule = Rule { watch: Watch { tables: &["ENV"], ..Watch::NOTHING }, apply };

fn apply(run: &Run<'_>, _: &Findings, found: &mut Findings) {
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
