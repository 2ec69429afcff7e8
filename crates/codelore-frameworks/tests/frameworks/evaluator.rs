//! How values are followed, whatever the framework. The fixtures use Python and FastAPI.

use expect_test::expect;

use super::{check_routes, check_settings};

#[test]
fn a_prefix_is_followed_through_settings_and_joined_strings() {
    check_routes(
        r#"
//- config.py
import os
VERSION = 2
class Settings:
    root: str = os.getenv("ROOT", "/api/")
    def __init__(self, name): self.name = name
    @property
    def base(self): return f"{self.root.rstrip('/')}/v{VERSION}"
def load(): return Settings("shop")
//- main.py
from fastapi import FastAPI
import config, items
app = FastAPI()
app.include_router(items.router, prefix=config.load().base + "/{}".format(config.load().name))
app.include_router(items.router, prefix=input())
//- items.py
from fastapi import APIRouter
router = APIRouter(prefix="/items")
@router.get("/%s" % "{id}")
def read(id): ...
"#,
        expect![[r#"
            GET /api/v2/shop/items/{id} items.py#read
            GET {?}/items/{id} items.py#read
        "#]],
    );
}

#[test]
fn a_router_is_followed_into_functions_classes_and_loops() {
    check_routes(
        r#"
//- main.py
from fastapi import APIRouter, FastAPI
from parts import Crud, add_health
def create(debug):
    app = FastAPI()
    add_health(app)
    for name, owner in {"cats": Crud("c"), "dogs": Crud("d")}.items():
        app.include_router(owner.router, prefix="/" + name)
    if debug:
        app.get("/debug")(lambda: 1)
    else:
        app.get("/quiet")(add_health)
    return app
lost = APIRouter()
@lost.post("/lost")
def nowhere(): ...
//- parts.py
from compat import Router
def add_health(app):
    @app.get("/health")
    def health(): ...
class Crud:
    def __init__(self, letter):
        self.router = Router()
        self.wire(letter)
    def wire(self, letter):
        for method in ["get", "put"]:
            getattr(self.router, method)(f"/{letter}")(self.serve)
    def serve(self): ...
//- compat.py
from fastapi import APIRouter as Router
"#,
        expect![[r#"
            GET /cats/c parts.py#Crud.serve
            PUT /cats/c parts.py#Crud.serve
            GET /debug main.py:9 if debug
            GET /dogs/d parts.py#Crud.serve
            PUT /dogs/d parts.py#Crud.serve
            GET /health parts.py#add_health.health
            GET /quiet parts.py#add_health if not (debug)
            POST {?}/lost main.py#nowhere
        "#]],
    );
}

#[test]
fn a_subclass_and_a_decorator_of_ours_are_seen_through() {
    check_routes(
        r#"
//- base.py
import fastapi
class Versioned(fastapi.APIRouter):
    def __init__(self, name, **rest):
        super().__init__(prefix="/v1/" + name, **rest)
app, router = fastapi.FastAPI(), Versioned("cats")
app.include_router(router)
def page(path):
    def register(function):
        router.get("/pages" + path)(function)
        return function
    return register
def short(path): return router.post(path)
//- views.py
from base import page, short
@page("/about")
def about(): ...
@short("/new")
def new(): ...
"#,
        expect![[r#"
            POST /v1/cats/new views.py#new
            GET /v1/cats/pages/about views.py#about
        "#]],
    );
}

#[test]
fn a_namesake_and_a_test_make_no_route() {
    check_routes(
        r#"
//- app.py
from fastapi import FastAPI
import cache
app = FastAPI()
cache.get("/not/a/route")
{}.get("/nor/this")
def wait(other): other.get("/unknown")
@app.get("/real")
def real(): ...
//- tests/test_app.py
from app import app
@app.get("/only/in/tests")
def extra(): ...
"#,
        expect![[r#"
            GET /real app.py#real
        "#]],
    );
}

#[test]
fn a_setting_is_placed_where_its_wrapper_is_called() {
    check_settings(
        r#"
//- env.py
import os
def read(name, default=None):
    value = os.environ.get("SHOP_" + name.upper())
    if value is None:
        return default
    return value
def number(name, default): return int(read(name, default))
def anything(name): return os.environ[name]
//- app.py
import env, os
port = env.number("port", 8000)
def connect():
    return env.read("database", "postgres://shop:Zk81qPw4@db/shop"), os.environ["SHOP_PORT"]
token = os.getenv("API_TOKEN") or "f3a9c1d07b52e8846aa1"
"#,
        expect![[r#"
            Env API_TOKEN = "[masked]" app.py:5
            Env SHOP_DATABASE = "postgres://shop:[masked]@db/shop" app.py:4
            Env SHOP_PORT = "8000" app.py:2 and app.py:4
            env.py:8 not followed: a setting whose name is not known
        "#]],
    );
}

#[test]
fn code_that_never_ends_is_given_up() {
    let doubled = "text = text + text\nitems = items + items\n".repeat(60);
    check_routes(
        &format!(
            r#"
//- app.py
from fastapi import FastAPI
app, text, items = FastAPI(), "/a", [1]
def again(app): again(app), again(app), again(app)
again(app)
{doubled}
app.get(text)(again)
def spin():
    for a in items:
        for b in items:
            print(a, b)
"#
        ),
        expect![[r#"
            app.py:2 not followed: code that takes too many steps
        "#]],
    );
}

#[test]
fn a_request_prefers_the_route_of_its_own_method() {
    check_routes(
        r#"
//- app.js
const app = require("express")();
app.get("/cats", function list() {});
app.all("/cats", function refuse() {});
if (!process.env.QUIET) {} else { app.get("/mice", function hide() {}); }
//- page.js
fetch("/cats");
"#,
        expect![[r#"
            ANY /cats app.js#refuse
            GET /cats app.js#list for page.js:1
            GET /mice app.js#hide if process.env.QUIET
        "#]],
    );
}
