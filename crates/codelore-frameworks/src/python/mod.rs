//! The rules for Python.

mod argparse;
mod classes;
mod click;
mod clients;
mod dependencies;
mod django;
mod drivers;
mod environment;
mod fastapi;
mod flask;
mod jobs;
mod modules;
mod programs;
mod pydantic;
mod pytest;
mod registries;
mod signals;
mod sqlalchemy;
mod unruled;

use crate::application::Topic;
use crate::codebase::Codebase;
use crate::findings::Findings;
use crate::routers::{Mount, RouterId, Routers};
use crate::rule::Family;
use crate::run::{Call, Idioms, Suppliers, Value};

pub(crate) const FAMILY: Family = Family {
    language: "python",
    rules: &[
        &argparse::RULE,
        &click::RULE,
        &pydantic::RULE,
        &django::RULE,
        &django::commands::RULE,
        &drivers::RAW,
        &drivers::RULE,
        &environment::RULE,
        &environment::LIBRARIES,
        &fastapi::RULE,
        &flask::RULE,
        &flask::config::RULE,
        &jobs::RULE,
        &signals::RULE,
        &sqlalchemy::RULE,
    ],
    clients: &[&clients::RULE],
    idioms: Idioms {
        converting: &[
            "str",
            "int",
            "builtins.float",
            "bool",
            "list",
            "AnyTuple",
            "set",
            "sorted",
            "textwrap.dedent",
        ],
        defaulting: &[
            ("os.getenv", 1, "default"),
            ("os.environ.get", 1, "default"),
            ("decouple.config", 1, "default"),
            ("environ.Env()", 2, "default"),
            ("environ.Env().str", 1, "default"),
            ("environs.Env()", 1, "default"),
            ("environs.Env().str", 1, "default"),
            ("starlette.config.Config()", 2, "default"),
            ("dynaconf.Dynaconf().get", 1, "default"),
            ("dynaconf.LazySettings().get", 1, "default"),
            ("pydantic.Field", 0, "default"),
        ],
        as_methods: &[
            ("builtins.getattr", "[]"),
            ("dict", "record"),
            ("enumerate", "enumerate"),
            ("os.path.join", "join_path"),
            ("posixpath.join", "join_path"),
        ],
        preparing: &[
            "setUpClass",
            "setUpTestData",
            "setUp",
            "asyncSetUp",
            "setup_class",
            "setup_method",
        ],
        mirror: Some((django::settings::OBJECT, django::settings::variables)),
        ..Idioms::NONE
    },
    prepare,
    unruled: unruled::ALL,
};

/// HTTP's methods, as the libraries name their functions for them.
const METHODS: &[&str] = &["get", "post", "put", "patch", "delete", "head", "options", "trace"];

fn prepare(codebase: Codebase<'_>, found: &mut Findings) -> Suppliers {
    registries::link(codebase, found);
    let mut suppliers = pytest::link(codebase, found);
    django::commands::supply_parsers(codebase, &mut suppliers);
    suppliers
}

/// Mounts each router that a value may be.
fn mount_all(
    routers: &mut Routers<'_, '_>,
    (parent, call): (RouterId, Call<'_, '_>),
    child: Option<Value<'_, '_>>,
    mount: &Mount,
    found: &mut Findings,
) {
    let children = child.map(|child| routers.of(child)).unwrap_or_default();
    if children.is_empty() {
        found.not_followed(Topic::Routes, "a router that is not known", call.place());
    }
    children.into_iter().for_each(|child| routers.mount(parent, Some(call), child, mount.clone()));
}

/// A file's script, for what is read before any run.
fn script_of(path: &str, source: &str) -> codelore_facts::Script {
    let language = codelore_lang::Language::of(path);
    language.map(|language| language.frontend().script_of(path, source)).unwrap_or_default()
}
