//! The providers by which Nest and Angular supply one thing where another is asked for.

use codelore_facts::{Kind, SymbolId};
use rustc_hash::FxHashMap;

use super::nest::{Decorators, Modules};
use super::shared::{flattened, option, variable_of};
use crate::application::{Link, LinkKind, Place};
use crate::codebase::Purpose;
use crate::findings::Findings;
use crate::rule::Rule;
use crate::run::{Call, Named, Run, Value, Watch};

/// These are given a record with `providers`.
const HOLDERS: &[&str] =
    &["@angular/core.NgModule", "@angular/platform-browser.bootstrapApplication"];
const ASKERS: &[&str] = &["@nestjs/common.Inject", "@angular/core.Inject"];

pub(super) const RULE: Rule = Rule {
    watch: Watch {
        names: &[HOLDERS[0], HOLDERS[1], ASKERS[0], ASKERS[1], "@angular/core.inject"],
        needs: &["@nestjs/common", "@angular/core"],
        telling: |path| match path.strip_prefix("@angular/core.inject")? {
            // It may be an `HttpClient`.
            "().get" | "().post" | "().put" | "().patch" | "().delete" => Some(&[0]),
            _ => Some(&[]),
        },
        ..Watch::NOTHING
    },
    apply,
};

/// What is asked for: a string, or a class or a constant by its definition.
#[derive(PartialEq, Eq, Hash)]
enum Token {
    Text(String),
    Defined(SymbolId),
}

fn apply(run: &Run<'_>, _: &Findings, found: &mut Findings) {
    let mut supplied = FxHashMap::<Token, Vec<SymbolId>>::default();
    for provider in providers(run) {
        let mut ways = ["useClass", "useExisting", "useFactory", "useValue"].into_iter();
        let given = ways.find_map(|way| option(Some(provider), way));
        if let Some(token) = option(Some(provider), "provide").and_then(|it| token(run, it)) {
            let all = given.map(Value::alternatives).unwrap_or_default().into_iter();
            supplied.entry(token).or_default().extend(all.filter_map(|one| supplier(run, one)));
        }
    }
    let mut link = |from: Place, all: &[SymbolId]| {
        let others = all.iter().filter(|&&to| from.symbol() != Some(to));
        found.links.extend(others.map(|&to| Link { from, to, kind: LinkKind::Injection }))
    };
    let is_asking = |call: &Call<'_, '_>| {
        ASKERS.iter().any(|it| call.is(it)) || call.is("@angular/core.inject")
    };
    for call in run.calls().filter(is_asking) {
        if let Some(all) = call.at(0).and_then(|it| supplied.get(&token(run, it)?)) {
            link(call.place(), all);
        }
    }
    // A constructor asks for a class by the type of its parameter.
    let codebase = run.codebase();
    for (token, all) in &supplied {
        let &Token::Defined(class) = token else { continue };
        for &(file, used) in run.users(class) {
            let kind = used.from.map(|from| codebase.project.facts(file).definition(from).kind);
            if kind == Some(Kind::Constructor) && codebase.purpose(file) == Purpose::Application {
                link(Place { file, line: used.line, inside: used.from }, all);
            }
        }
    }
}

fn providers<'run, 'a>(run: &'run Run<'a>) -> Vec<Value<'run, 'a>> {
    let mut all = Modules::of_all(run, &Decorators::new(run)).providers;
    let is_holder = |call: &Call<'_, '_>| {
        call.purpose() == Purpose::Application
            && (HOLDERS.iter().any(|it| call.is(it)) || call.is("@angular/core.Component"))
    };
    for call in run.all_calls().filter(is_holder) {
        all.extend(flattened(option(call.arguments().pop(), "providers").as_slice()));
    }
    all
}

fn token(run: &Run<'_>, value: Value<'_, '_>) -> Option<Token> {
    let forward = value.call().filter(|made| made.name() == "forwardRef");
    let value = forward.and_then(|made| made.at(0)?.result()).unwrap_or(value);
    let defined = || value.symbol().or_else(|| variable_of(run, value));
    value.text().map(Token::Text).or_else(|| defined().map(Token::Defined))
}

/// The class or function that a provider names, or the class that its factory makes.
fn supplier(run: &Run<'_>, given: Value<'_, '_>) -> Option<SymbolId> {
    let made = || given.result().unwrap_or(given).class();
    let named =
        || given.named().first().and_then(Named::symbol).filter(|_| given.declaration().is_none());
    let is_own = |symbol: &SymbolId| run.codebase().purpose(symbol.file) == Purpose::Application;
    made().or(given.symbol()).or_else(named).filter(is_own)
}
