//! Environment variables that are read by name, when the program runs or when it is built.

use codelore_facts::paths::file_name;
use codelore_facts::{ReferenceKind, SymbolId};

use crate::application::{Place, SettingKind, Topic};
use crate::codebase::Purpose;
use crate::findings::{Findings, sorted};
use crate::rule::Rule;
use crate::run::{Run, Watch};

/// The path of `env!` is its name, or `std.env` after `use std::env`.
const READERS: &[&str] = &[
    "std.env",
    "std.env.var",
    "std.env.var_os",
    "env",
    "option_env",
    "dotenvy.var",
    "dotenv.var",
    "dotenvy_macro.dotenv",
    "dotenv_codegen.dotenv",
];

/// What Cargo tells the compiler. One that ends in `_` starts several.
#[rustfmt::skip]
const GIVEN_BY_CARGO: &[&str] = &[
    "CARGO", "CARGO_PKG_", "CARGO_MANIFEST_", "CARGO_BIN_", "CARGO_CRATE_NAME",
    "CARGO_PRIMARY_PACKAGE", "CARGO_TARGET_TMPDIR", "OUT_DIR",
];

/// What it tells a build script besides.
#[rustfmt::skip]
const GIVEN_TO_BUILD_SCRIPTS: &[&str] = &[
    "CARGO_", "DEP_", "RUSTC_", "RUSTC", "RUSTDOC", "TARGET", "HOST", "PROFILE", "OPT_LEVEL",
    "DEBUG", "NUM_JOBS",
];

pub(super) const RULE: Rule = Rule {
    watch: Watch {
        names: READERS,
        telling: |path| (path.starts_with("std.env.") && !READERS.contains(&path)).then_some(&[]),
        ..Watch::NOTHING
    },
    apply,
};

fn apply(run: &Run<'_>, _: &Findings, found: &mut Findings) {
    let mut wrappers = Vec::new();
    for call in run.calls().filter(|call| READERS.contains(&call.path().as_str())) {
        let (Some(name), place) = (call.at(0), call.place()) else { continue };
        let in_build_script = file_name(run.codebase().project.path(place.file)) == "build.rs";
        let is_given = |name: &String| {
            let more = GIVEN_TO_BUILD_SCRIPTS.iter().filter(|_| in_build_script);
            let mut all = GIVEN_BY_CARGO.iter().chain(more);
            all.any(|given| name == given || given.ends_with('_') && name.starts_with(given))
        };
        if !name.texts().iter().all(is_given) {
            found.read_setting(SettingKind::Env, call, name, None);
            wrappers
                .extend(place.symbol().filter(|_| call.place_of(name).symbol() != place.symbol()));
        }
    }
    for place in sorted(wrappers).into_iter().flat_map(|wrapper| mentions(run, wrapper)) {
        found.not_followed(Topic::Settings, "a reader of settings that is handed on", place);
    }
}

/// Where the application takes a function as a value, and so calls it with names that cannot be
/// seen.
fn mentions(run: &Run<'_>, function: SymbolId) -> Vec<Place> {
    let (codebase, mut places) = (run.codebase(), Vec::new());
    let files = sorted(run.users(function).iter().map(|&(file, _)| file).collect());
    for file in files.into_iter().filter(|&file| codebase.purpose(file) == Purpose::Application) {
        let facts = codebase.project.facts(file);
        let own = facts.references().iter().filter(|reference| {
            reference.kind == ReferenceKind::Mention
                && reference.from.is_some_and(|inside| !facts.definition(inside).is_test)
                && run.binder().evaluate(file, reference.term).symbols().any(|it| it == function)
        });
        places.extend(own.map(|mention| Place { file, line: mention.line, inside: mention.from }));
    }
    places
}
