//! `os.environ` and `os.getenv`.

use crate::application::SettingKind;
use crate::findings::Findings;
use crate::rule::Rule;
use crate::run::{Run, Watch};

pub(super) const RULE: Rule = Rule {
    watch: Watch { names: &["os.getenv"], tables: &["os.environ"], ..Watch::NOTHING },
    apply,
};

fn apply(run: &Run<'_>, _: &Findings, found: &mut Findings) {
    for call in run.calls() {
        let is_read = call.is_read() && call.callee().is("os.environ")
            || ["os.getenv", "os.environ.get", "os.environ.pop", "os.environ.setdefault"]
                .iter()
                .any(|path| call.is(path));
        if let Some(name) = call.argument(0, "key").filter(|_| is_read) {
            found.read_setting(SettingKind::Env, call, name, call.argument(1, "default"));
        }
    }
}
