//! Which folders a file imports from.

use codelore_facts::{Depth, Project, ProjectFile, link};
use codelore_python::FRONTEND;
use expect_test::expect;

use crate::{check_edges, check_project, check_uses};

#[test]
fn a_script_sees_its_own_folder_and_no_other() {
    check_edges(
        "
//- day/run.py
import config, queue, time
//- day/config.py
//- day/queue.py
//- day/time.py
//- night/run.pyw
import config, queue
//- night/config.py
",
        expect![[r#"
            day/run.py -> day/config.py
            day/run.py -> day/queue.py
            night/run.pyw -> night/config.py
        "#]],
    );
}

#[test]
fn the_projects_of_a_workspace_see_each_other() {
    check_edges(
        r#"
//- libs/a/pyproject.toml
[project]
name = "acme-base"
//- libs/a/src/base/__init__.py
//- libs/a/src/base/text.py
//- libs/a/tests/__init__.py
//- libs/a/tests/test_text.py
import base.text
//- libs/b/pyproject.toml
[project]
name = "acme-tool"
//- libs/b/tool/__init__.py
//- libs/b/tool/text.py
from base import text
import tests.test_text
"#,
        expect![[r#"
            libs/a/tests/test_text.py -> libs/a/src/base/text.py
            libs/b/tool/text.py -> libs/a/src/base/text.py
        "#]],
    );
}

#[test]
fn a_namespace_package_spans_projects() {
    let fixture = r#"
//- one/pyproject.toml
[project]
name = "farm-hens"
//- one/src/farm/hens/feed.py
def scatter(): ...
//- two/pyproject.toml
[project]
name = "farm-cows"
//- two/src/farm/cows/__init__.py
//- two/src/farm/cows/feed.py
//- two/src/farm/cows/stall/door.py
from farm.hens import feed
from .. import feed as own
from ...hens.feed import scatter
import farm.pigs.feed, farm.cows.gone
import farm.cows.feed
def open():
    farm.hens.feed.scatter()
"#;
    check_edges(
        fixture,
        expect![[r#"
        two/src/farm/cows/stall/door.py -> one/src/farm/hens/feed.py
        two/src/farm/cows/stall/door.py -> two/src/farm/cows/feed.py
    "#]],
    );
    check_uses(
        fixture,
        expect![[r#"
            two/src/farm/cows/stall/door.py imports one/src/farm/hens/feed.py#scatter
            two/src/farm/cows/stall/door.py#open calls one/src/farm/hens/feed.py#scatter
        "#]],
    );
    check_project(
        fixture,
        expect![[r#"
        two/src/farm/cows/stall/door.py external farm.pigs
        two/src/farm/cows/stall/door.py:4 unresolved farm.cows.gone: there is no `two/src/farm/cows/gone.py` or `two/src/farm/cows/gone/`; a build may have to make it
        one/pyproject.toml package farm-hens None
        two/pyproject.toml package farm-cows None
        two/src/farm/cows/__init__.py library Some("farm-cows")
    "#]],
    );
}

#[test]
fn a_package_that_extends_its_path_is_a_namespace() {
    let fixture = r#"
//- core/pyproject.toml
[project]
name = "sky"
dependencies = ["sky-moon"]
//- core/sky/__init__.py
__path__ = __import__("pkgutil").extend_path(__path__, __name__)
class Star: ...
//- core/sky/night.py
import sky.rain.drop, sky.moon, sky.gone
//- rain/pyproject.toml
[project]
name = "sky-rain"
//- rain/sky/__init__.py
__path__ = __import__("pkgutil").extend_path(__path__, __name__)
//- rain/sky/rain/drop.py
from sky import Star, night
"#;
    check_edges(
        fixture,
        expect![[r#"
        core/sky/night.py -> rain/sky/rain/drop.py
        rain/sky/rain/drop.py -> core/sky/__init__.py
        rain/sky/rain/drop.py -> core/sky/night.py
    "#]],
    );
    check_project(
        fixture,
        expect![[r#"
        core/sky/__init__.py external pkgutil
        core/sky/night.py external sky.moon
        core/sky/night.py:1 unresolved sky.gone: there is no `core/sky/gone.py` or `core/sky/gone/`; a build may have to make it
        rain/sky/__init__.py external pkgutil
        core/pyproject.toml package sky None
        rain/pyproject.toml package sky-rain None
        core/sky/__init__.py library Some("sky")
    "#]],
    );
}

#[test]
fn every_kind_of_manifest_declares_roots() {
    check_edges(
        r#"
//- use.py
import ant.leg, bee.leg, cod.leg, doe.leg, elk.leg
//- a/pyproject.toml
project.name = "a"
tool.setuptools.package-dir = { "" = "code" }
//- a/code/ant/leg.py
//- b/setup.cfg
[options]
package_dir =
    # Comments are allowed.
    = lib
//- b/lib/bee/leg.py
//- c/setup.py
from setuptools import setup
FOLDERS = {"cod": "fish"}
setup(name="c", package_dir=FOLDERS)
//- c/fish/leg.py
//- d/pyproject.toml
[tool.poetry]
name = "d"
packages = [{ include = "doe", from = "python" }]
//- d/python/doe/leg.py
//- e/pyproject.toml
[tool.hatch.build.targets.wheel]
packages = ["source/elk"]
//- e/source/elk/leg.py
"#,
        expect![[r#"
            use.py -> a/code/ant/leg.py
            use.py -> b/lib/bee/leg.py
            use.py -> c/fish/leg.py
            use.py -> d/python/doe/leg.py
            use.py -> e/source/elk/leg.py
        "#]],
    );
}

#[test]
fn test_folders_are_roots() {
    check_edges(
        "
//- pytest.ini
[pytest]
pythonpath = support
//- support/fakes.py
//- src/shop/__init__.py
//- src/shop/cart.py
//- tests/helpers.py
//- tests/shop/test_mirror.py
import shop.cart
//- tests/billing/__init__.py
//- tests/billing/models.py
//- tests/orders/__init__.py
//- tests/orders/test_it.py
import fakes, helpers
from billing import models
from shop import cart
",
        expect![[r#"
            tests/orders/test_it.py -> src/shop/cart.py
            tests/orders/test_it.py -> support/fakes.py
            tests/orders/test_it.py -> tests/billing/models.py
            tests/orders/test_it.py -> tests/helpers.py
            tests/shop/test_mirror.py -> src/shop/cart.py
        "#]],
    );
}

#[test]
fn code_can_add_to_the_path() {
    check_edges(
        r#"
//- bin/run.py
import os, sys
HERE = os.path.dirname(os.path.abspath(__file__))
sys.path.insert(0, os.path.join(HERE, "..", "shared"))
import colours
//- bin/other.py
import shapes
//- checks/conftest.py
import sys, pathlib
sys.path.append(str(pathlib.Path(__file__).resolve().parents[1] / "extra"))
//- checks/deep/test_it.py
import shapes
//- extra/shapes.py
//- shared/colours.py
"#,
        expect![[r#"
            bin/run.py -> shared/colours.py
            checks/deep/test_it.py -> extra/shapes.py
        "#]],
    );
}

#[test]
fn the_root_may_be_a_package_or_a_part_of_one() {
    let fixture = "
//- __init__.py
from .engine import Engine
//- engine.py
from garage.car.parts.wheel import Wheel
from garage.tools import jack
from requests.errors import Timeout
class Engine: ...
//- errors.py
from garage.car import Engine
//- parts/wheel.py
class Wheel: ...
";
    check_edges(
        fixture,
        expect![[r#"
        __init__.py -> engine.py
        engine.py -> parts/wheel.py
        errors.py -> __init__.py
    "#]],
    );
    check_project(
        fixture,
        expect![[r#"
        engine.py external garage.tools
        engine.py external requests
    "#]],
    );
}

#[test]
fn each_copy_of_a_project_binds_to_itself() {
    let fixture = r#"
//- new/pyproject.toml
project.name = "kit"
//- new/src/kit/box.py
import kit.lid, kit.old
//- new/src/kit/lid.py
//- old/pyproject.toml
project.name = "kit"
//- old/src/kit/box.py
import kit.lid, kit.old
//- old/src/kit/lid.py
//- old/src/kit/old.py
//- outside.py
import kit.lid
"#;
    check_edges(
        fixture,
        expect![[r#"
        new/src/kit/box.py -> new/src/kit/lid.py
        old/src/kit/box.py -> old/src/kit/lid.py
        old/src/kit/box.py -> old/src/kit/old.py
    "#]],
    );
    check_project(
        fixture,
        expect![[r#"
        new/src/kit/box.py:1 unresolved kit.old: there is no `new/src/kit/old.py` or `new/src/kit/old/`; a build may have to make it
        outside.py:1 unresolved kit.lid: both `new` and `old` have it, and no manifest chooses one
        new/pyproject.toml package kit None
        old/pyproject.toml package kit None
    "#]],
    );
}

#[test]
fn a_namesake_of_a_dependency_is_not_that_dependency() {
    check_edges(
        r#"
//- requirements.txt
PyYAML>=6  # for settings
docker
//- docker/build.py
//- main.py
from docker import from_env
from api.routes import users
import flask, boto3
//- api/routes/users.py
import yaml, types
//- api/routes/types.py
//- api/routes/yaml.py
//- examples/boto3/demo.py
import boto3
//- tests/fixtures/fake/pyproject.toml
project.name = "flask"
//- tests/fixtures/fake/flask/__init__.py
"#,
        expect![[r#"
            main.py -> api/routes/users.py
        "#]],
    );
}

#[test]
fn a_script_in_a_package_sees_its_neighbours() {
    check_edges(
        r#"
//- train/__init__.py
//- train/losses.py
//- train/model.py
import losses
//- train/run.py
import model
if __name__ == "__main__": ...
"#,
        expect![[r#"
            train/model.py -> train/losses.py
            train/run.py -> train/model.py
        "#]],
    );
}

#[test]
fn an_import_goes_through_links() {
    let source = "import app.shared.log, app.alias, app.again.again.main";
    let sources = [("app/main.py", source), ("lib/log.py", ""), ("lib/real.py", "")];
    let facts = sources.map(|(path, source)| FRONTEND.facts_of(path, source));
    let files = sources
        .iter()
        .zip(&facts)
        .map(|(it, facts)| ProjectFile { path: it.0, facts: Some(facts) });
    let links = [("app/shared", "lib"), ("app/alias.py", "lib/real.py"), ("app/again", "app")];
    let linked = link(&Project::new(files.collect(), links, &|_| None), &[&FRONTEND], Depth::Files);
    let targets: Vec<_> = linked.edges.iter().map(|edge| sources[edge.to.index()].0).collect();
    assert_eq!(targets, ["lib/log.py", "lib/real.py"]);
    assert_eq!(linked.imports[0].unresolved, []);
}

#[test]
fn an_example_named_for_a_library_is_not_that_library() {
    check_project(
        "
//- examples/gevent/crawl.py
from gevent import monkey
//- examples/pydantic/__init__.py
//- examples/pydantic/tasks.py
import pydantic
from pydantic import BaseModel
",
        expect![[r#"
            examples/gevent/crawl.py external gevent
            examples/pydantic/tasks.py external pydantic
            examples/pydantic/tasks.py external pydantic
        "#]],
    );
}
