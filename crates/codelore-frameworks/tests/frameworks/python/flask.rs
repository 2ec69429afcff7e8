//! Flask and its extensions for resources.

use expect_test::expect;

use crate::{check_routes, check_settings};

#[test]
fn blueprints_are_nested_and_a_class_has_a_route_for_each_method() {
    check_routes(
        r#"
//- app.py
from flask import Flask
from shop import shop, Cart, home
def create():
    app = Flask(__name__)
    app.register_blueprint(shop, url_prefix="/store")
    app.add_url_rule("/cart", view_func=Cart.as_view("cart"))
    app.add_url_rule("/", "start", home, methods=["GET", "POST"])
    return app
//- shop.py
from flask import Blueprint
from flask.views import MethodView
from flask_login import login_required, fresh_login_required
shop = Blueprint("shop", __name__, url_prefix="/replaced")
items = Blueprint("items", __name__, url_prefix="/items/")
shop.register_blueprint(items)
@items.before_request
def load(): ...
@fresh_login_required
@items.route("/<int:id>")
@items.delete("/<int:id>")
@login_required
def item(id): ...
@shop.get("/open")
def hours(): ...
def home(): ...
class Cart(MethodView):
    decorators = [login_required]
    def get(self): ...
    def put(self): ...
//- tests/conftest.py
import pytest, app
@pytest.fixture
def application(): yield app.create()
@pytest.fixture
def browser(application): return application.test_client()
//- tests/test_shop.py
from flask import url_for
def test_all(browser):
    browser.delete("/store/items/3")
    browser.get(url_for("shop.hours"))
//- tests/base.py
import unittest, app
class Base(unittest.TestCase):
    def setUp(self):
        self.client = app.create().test_client()
//- tests/test_cart.py
from base import Base
class Cart(Base):
    def test_put(self):
        self.client.put("/cart")
"#,
        expect![[r#"
            GET / shop.py#home
            POST / shop.py#home
            GET /cart shop.py#Cart.get after login_required
            PUT /cart shop.py#Cart.put after login_required for tests/test_cart.py:4
            DELETE /store/items/<int:id> shop.py#item after load, login_required for tests/test_shop.py:3
            GET /store/items/<int:id> shop.py#item after load, login_required
            GET /store/open shop.py#hours for tests/test_shop.py:4
        "#]],
    );
}

#[test]
fn resources_and_namespaces() {
    check_routes(
        r#"
//- app.py
from flask import Blueprint, Flask
import flask_restful, flask_restx
app, v1 = Flask(__name__), Blueprint("v1", __name__, url_prefix="/v1")
def signed(function): ...
class Cat(flask_restful.Resource):
    method_decorators = {"post": [signed]}
    def get(self): ...
    def post(self): ...
api = flask_restful.Api(prefix="/api")
api.add_resource(Cat, "/cats", "/cats/<id>")
api.init_app(v1)
app.register_blueprint(v1)
dogs = flask_restx.Namespace("dogs")
@dogs.route("/<id>")
class Dog(flask_restx.Resource):
    @dogs.doc("one dog")
    def delete(self, id): ...
flask_restx.Api(app).add_namespace(dogs)
"#,
        expect![[r#"
            DELETE /dogs/<id> app.py#Dog.delete
            GET /v1/api/cats app.py#Cat.get
            POST /v1/api/cats app.py#Cat.post after signed
            GET /v1/api/cats/<id> app.py#Cat.get
            POST /v1/api/cats/<id> app.py#Cat.post after signed
        "#]],
    );
}

#[test]
fn the_keys_of_config() {
    check_settings(
        r#"
//- defaults.py
class Defaults:
    THEME = "dark"
    helper = 1
//- app.py
from flask import Flask, current_app
app = Flask(__name__)
app.config.from_object("defaults.Defaults")
app.config.from_envvar("SHOP_SETTINGS")
app.config.update(LIMIT=5)
def show(other):
    return current_app.config["THEME"], app.config.get("SIZE", 3), other.config["NOT_ONE"]
"#,
        expect![[r#"
            Env SHOP_SETTINGS app.py:4
            Config LIMIT = "5" app.py:5
            Config SIZE = "3" app.py:7
            Config THEME = "dark" defaults.py:2 and app.py:7
        "#]],
    );
}

#[test]
fn a_method_of_our_own_api_is_entered_however_often_it_is_called() {
    let fixture = r#"
//- app.py
from flask import Flask
from flask_restful import Api, Resource
class Scoped(Api):
    def add(self, resource, *urls): self.add_resource(resource, *urls)
class Cat(Resource):
    def get(self): ...
api = Scoped(Flask(__name__))
"#;
    let earlier = "api.add(Cat, '/early')\n".repeat(20);
    crate::check(
        &format!("{fixture}{earlier}api.add(Cat, '/last')"),
        expect!["21\n"],
        |_, found| vec![found.routes.len().to_string()],
    );
}
