//! What each form of import leads to.

use expect_test::expect;

use crate::{check_edge_details, check_edges, check_project};

#[test]
fn imports_are_found_in_code_and_never_in_text() {
    check_edge_details(
        r#"
//- mill/__init__.py
//- mill/run.py
"""import mill.quoted"""
import importlib, \
    mill.wheel
from mill import (
    stone,  # quoted,
    sack as bag,
)
# import mill.quoted
NOTE = "from mill import quoted"
try:
    from .water import *
except ImportError:
    from .wind import turn, stop
def grind():
    mill.wheel.start(); mill.wheel.halt(); from .flour import weigh
    importlib.import_module("mill.sieve")
//- mill/flour.py
//- mill/quoted.py
//- mill/sack.py
//- mill/sieve.py
//- mill/stone.py
//- mill/water.py
//- mill/wheel.py
//- mill/wind.py
"#,
        expect![[r#"
            mill/run.py:15 -> mill/flour.py import 1 lazy
            mill/run.py:4 -> mill/sack.py import 1
            mill/run.py:16 -> mill/sieve.py import 1 lazy
            mill/run.py:4 -> mill/stone.py import 1
            mill/run.py:11 -> mill/water.py import 1
            mill/run.py:2 -> mill/wheel.py import 2
            mill/run.py:13 -> mill/wind.py import 2
        "#]],
    );
}

#[test]
fn imports_know_whether_and_when_they_run() {
    check_edge_details(
        r#"
//- main.py
import typing as t
if t.TYPE_CHECKING:
    import checked
else:
    import running
if not t.TYPE_CHECKING:
    pass
else:
    import negated
class Holder:
    import in_class
if __name__ == "__main__":
    import guarded
//- stub.pyi
import checked
//- checked.py
//- guarded.py
//- in_class.py
//- negated.py
//- running.py
"#,
        expect![[r#"
            main.py:3 -> checked.py import 1 type
            main.py:13 -> guarded.py import 1 lazy
            main.py:11 -> in_class.py import 1
            main.py:9 -> negated.py import 1 type
            main.py:5 -> running.py import 1
            stub.pyi:1 -> checked.py import 1 type
        "#]],
    );
}

#[test]
fn a_dynamic_import_needs_importlib_and_a_literal() {
    check_edges(
        r#"
//- zoo/__init__.py
from importlib import import_module as load
load(".ape", __name__)
load(".bat", package=__package__)
load("..cat", "zoo.cages")
__import__("zoo.dog")
load("zoo." + "eel")
def import_module(name): ...
import_module("zoo.eel")
//- zoo/ape.py
//- zoo/bat.py
//- zoo/cat.py
//- zoo/dog.py
//- zoo/eel.py
"#,
        expect![[r#"
            zoo/__init__.py -> zoo/ape.py
            zoo/__init__.py -> zoo/bat.py
            zoo/__init__.py -> zoo/cat.py
            zoo/__init__.py -> zoo/dog.py
        "#]],
    );
}

#[test]
fn the_most_specific_file_gets_the_edge() {
    check_edges(
        "
//- use.py
from shop import NAME, cart
import shop.pay.card
from shop import both, bare, typed
//- shop/__init__.py
NAME = 1
//- shop/bare.py
//- shop/bare/inner.py
//- shop/both.py
//- shop/both/__init__.py
//- shop/cart.py
//- shop/pay/__init__.py
//- shop/pay/card.py
//- shop/typed.py
//- shop/typed.pyi
",
        expect![[r#"
            use.py -> shop/__init__.py
            use.py -> shop/bare.py
            use.py -> shop/both/__init__.py
            use.py -> shop/cart.py
            use.py -> shop/pay/card.py
            use.py -> shop/typed.py
        "#]],
    );
}

#[test]
fn a_module_in_a_package_hides_nothing_from_outside() {
    let fixture = "
//- forge/__init__.py
//- forge/json.py
import json
//- forge/redis.py
//- forge/plain.py
import json, redis
//- forge/inner.py
from . import json
from forge.redis import *
";
    check_edges(
        fixture,
        expect![[r#"
        forge/inner.py -> forge/json.py
        forge/inner.py -> forge/redis.py
    "#]],
    );
    check_project(
        fixture,
        expect![[r#"
        forge/json.py external json
        forge/plain.py external json
        forge/plain.py external redis
    "#]],
    );
}

#[test]
fn what_is_missing_is_unresolved_and_not_external() {
    check_project(
        "
//- app/__init__.py
//- app/main.py
import os.path, requests.auth
import app.gone
from ._version import number
from .main.inner import thing
from ... import above
from . import _native, templates
import app.templates, app._fast, app._native
//- app/_fast.pyx
//- app/_native.cpython-313-darwin.so
//- app/templates/page.html
",
        expect![[r#"
            app/main.py external os
            app/main.py external requests
            app/main.py:2 unresolved app.gone: there is no `app/gone.py` or `app/gone/`; a build may have to make it
            app/main.py:3 unresolved ._version: there is no `app/_version.py` or `app/_version/`; a build may have to make it
            app/main.py:4 unresolved .main.inner: `app/main.py` is no package, so it has no module `inner`
            app/main.py:5 unresolved ...: it leads above the root folder
        "#]],
    );
}
