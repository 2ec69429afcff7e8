//! The prefixes that a `PathMatchConfigurer` puts before some of Spring's controllers.

use codelore_facts::SymbolId;

use super::annotated::Annotated;
use crate::application::{Place, Topic, UNKNOWN_PART};
use crate::findings::Findings;
use crate::run::{Call, Value};

pub(super) const PATH_CONFIGURERS: [&str; 2] = [
    "org.springframework.web.servlet.config.annotation.PathMatchConfigurer().addPathPrefix",
    "org.springframework.web.reactive.config.PathMatchConfigurer().addPathPrefix",
];
const TYPE_PREDICATE: &str = "org.springframework.web.method.HandlerTypePredicate";

/// What `addPathPrefix` puts before a controller. The first that takes it counts.
pub(super) fn added_prefix(
    annotated: &Annotated<'_, '_>,
    calls: &[Call<'_, '_>],
    classes: &[SymbolId],
    found: &mut Findings,
) -> Option<(String, Place)> {
    let file = classes[0].file;
    for call in calls.iter().filter(|call| annotated.configuration.sees(file, call.place().file)) {
        let (Some(prefix), Some(test)) = (call.at(0), call.at(1)) else { continue };
        match takes(annotated, test, classes) {
            Some(true) => {
                return Some((
                    annotated.configuration.expand(file, &prefix.texts()[0]),
                    call.place(),
                ));
            }
            Some(false) => {}
            None => {
                found.not_followed(
                    Topic::Routes,
                    "which controllers get this prefix",
                    call.place(),
                );
                return Some((UNKNOWN_PART.to_owned(), call.place()));
            }
        }
    }
    None
}

/// Whether a test of controllers holds for the first of `classes`, if that can be told.
fn takes(annotated: &Annotated<'_, '_>, test: Value<'_, '_>, classes: &[SymbolId]) -> Option<bool> {
    let Some(call) = test.call().filter(|call| call.callee().is_below(TYPE_PREDICATE)) else {
        return test
            .result()
            .filter(|result| result.alternatives().len() == 1)?
            .is_true()
            .then_some(true);
    };
    let package_of = |symbol: SymbolId| {
        let facts = annotated.run.codebase().project.facts(symbol.file);
        facts.package.map_or("", |name| facts.name(name))
    };
    let is_in = |package: &str| {
        crate::run::below(package.trim_end_matches('.'), package_of(classes[0])).is_some()
    };
    let holds_for = |given: Value<'_, '_>| match (call.name().as_str(), given.symbol()) {
        ("forBasePackage", _) => Some(is_in(&given.text()?)),
        ("forBasePackageClass", class) => Some(is_in(package_of(class?))),
        ("forAssignableType", class) => Some(classes.contains(&class?)),
        ("forAnnotation", None) => Some(annotated.find_first(classes, &given.path()?).is_some()),
        ("forAnnotation", own) => {
            let mut all = annotated.declared(classes).into_iter().flat_map(|it| it.1.decorators());
            Some(all.any(|decorator| decorator.callee().symbol() == own))
        }
        _ => None,
    };
    let outcomes: Vec<bool> = call.arguments().into_iter().map(holds_for).collect::<Option<_>>()?;
    (call.name() != "build").then(|| outcomes.is_empty() || outcomes.contains(&true))
}
