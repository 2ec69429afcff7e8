//! What libraries register: the receivers of signals and events, and the variants of `singledispatch`.

use codelore_facts::SymbolId;
use rustc_hash::{FxHashMap, FxHashSet};

use super::classes::{name_in, place_of};
use crate::application::{Link, LinkKind};
use crate::findings::Findings;
use crate::rule::Rule;
use crate::run::{Run, Value, Watch};

const PACKAGES: &[&str] = &["django", "blinker", "sqlalchemy", "functools", "flask_sqlalchemy"];

pub(super) const RULE: Rule = Rule {
    watch: Watch {
        needs: PACKAGES,
        objects: &[
            "django.dispatch.Signal",
            "blinker.signal",
            "blinker.Signal",
            "blinker.Namespace().signal",
        ],
        names: &[
            "django.dispatch.receiver",
            "django.dispatch.dispatcher.receiver",
            "django.db.models.signals",
            "sqlalchemy.event",
            "functools.singledispatch",
            "functools.singledispatchmethod",
        ],
        replacing: &["singledispatch", "singledispatchmethod"],
        telling: |path| {
            super::classes::first_of(
                &["django.dispatch", "django.db.models.signals", "blinker"],
                &[],
                path,
            )
        },
        ..Watch::NOTHING
    },
    apply,
};

fn apply(run: &Run<'_>, _: &Findings, found: &mut Findings) {
    let (mut receivers, mut writers) =
        (FxHashMap::<SymbolId, Vec<SymbolId>>::default(), FxHashSet::default());
    for call in run.calls() {
        // The source is a class or a function that sets the receiver off by being used.
        let (signals, source, receiver) = match name_in(PACKAGES, &call.path()) {
            Some("receiver") => {
                (call.argument(0, "signal"), call.keyword("sender"), call.decorated())
            }
            Some("connect" | "connect_via") => (
                call.receiver(),
                call.argument(1, "sender"),
                call.decorated().or(call.argument(0, "receiver")),
            ),
            Some("listens_for" | "listen") => (None, call.at(0), call.decorated().or(call.at(2))),
            Some("register") => (
                None,
                call.receiver().and_then(|dispatcher| dispatcher.call()?.decorated()),
                call.decorated().or(call.at(1)),
            ),
            _ => continue,
        };
        let Some(to) = receiver.and_then(Value::symbol) else { continue };
        let from = source.and_then(Value::symbol).map(|source| place_of(run.codebase(), source));
        found.links.extend(from.map(|from| Link { from, to, kind: LinkKind::Registration }));
        let variables = signals
            .into_iter()
            .flat_map(Value::one_or_many)
            .filter_map(|signal| signal.call()?.place().symbol());
        for variable in
            variables.filter(|&variable| run.codebase().project.definition(variable).kind.is_data())
        {
            receivers.entry(variable).or_default().push(to);
            writers.extend(call.place().symbol());
        }
    }
    super::registries::link_readers(run.codebase(), &receivers, &writers, found);
}
