//! The rules for Python.

mod environment;
mod fastapi;

use crate::application::Topic;
use crate::rule::Family;
use crate::run::{Idioms, Suppliers};

pub(crate) const FAMILY: Family = Family {
    language: "python",
    rules: &[&environment::RULE, &fastapi::RULE],
    idioms: Idioms {
        converting: &["str", "int", "builtins.float", "bool", "list", "AnyTuple", "set", "sorted"],
        defaulting: &[("os.getenv", 1, "default"), ("os.environ.get", 1, "default")],
        as_methods: &[
            ("builtins.getattr", "[]"),
            ("dict", "record"),
            ("os.path.join", "join_path"),
            ("posixpath.join", "join_path"),
        ],
        ..Idioms::NONE
    },
    prepare: |_, _| Suppliers::default(),
    unruled: &[("tornado.web", "Tornado", Topic::Routes), ("peewee", "peewee", Topic::Entities)],
};
