//! fx, dig and wire, which give a function what another returns, by its type.

use crate::application::{Link, LinkKind};
use crate::findings::Findings;
use crate::rule::Rule;
use crate::run::{Declaration, Run, Watch};

const PROVIDING: &[&str] = &[
    "github.com/google/wire.Build",
    "github.com/google/wire.NewSet",
    "go.uber.org/dig.Container().Provide",
    "go.uber.org/dig.New().Provide",
    "go.uber.org/fx.Provide",
];
const INVOKING: &[&str] = &[
    "go.uber.org/dig.Container().Invoke",
    "go.uber.org/dig.New().Invoke",
    "go.uber.org/fx.Invoke",
];

pub(super) const RULE: Rule = Rule {
    watch: Watch {
        names: &[
            PROVIDING[0],
            PROVIDING[1],
            PROVIDING[2],
            PROVIDING[3],
            PROVIDING[4],
            INVOKING[0],
            INVOKING[1],
            INVOKING[2],
        ],
        ..Watch::NOTHING
    },
    apply,
};

fn apply(run: &Run<'_>, _: &Findings, found: &mut Findings) {
    let providers = functions_given_to(run, PROVIDING);
    let mut results: Vec<_> = providers
        .iter()
        .filter_map(|provider| Some((provider.symbol()?, provider.types().into_iter().next()?)))
        .collect();
    results.sort_by_key(|&(provider, _)| provider);
    results.dedup();
    for consumer in providers.into_iter().chain(functions_given_to(run, INVOKING)) {
        for parameter in consumer.parts() {
            let [wanted] = &parameter.types()[..] else { continue };
            let mut giving = results.iter().filter(|(_, result)| result == wanted);
            // With several, only their annotations or the choice of modules could tell.
            if let (Some(&(to, _)), None) = (giving.next(), giving.next()) {
                found.links.push(Link { from: parameter.place(), to, kind: LinkKind::Injection });
            }
        }
    }
}

fn functions_given_to<'run, 'a>(run: &'run Run<'a>, paths: &[&str]) -> Vec<Declaration<'run, 'a>> {
    let calls = run.calls().filter(|call| paths.iter().any(|path| call.is(path)));
    let given = calls.flat_map(|call| call.arguments()).filter_map(|argument| {
        let annotated = argument.call().filter(|call| call.is("go.uber.org/fx.Annotate"));
        annotated.and_then(|call| call.at(0)).unwrap_or(argument).declaration()
    });
    given.filter(|declaration| declaration.is_function()).collect()
}
