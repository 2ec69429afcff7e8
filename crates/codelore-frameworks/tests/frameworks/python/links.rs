//! Fixtures and registries.

use expect_test::expect;

use crate::check_links;

#[test]
fn a_fixture_is_the_nearest_of_its_name() {
    check_links(
        r#"
//- conftest.py
import pytest
pytest_plugins = ["tests.plugin"]
@pytest.fixture
def db(): ...
@pytest.fixture(autouse=True)
def clock(): ...
@pytest.fixture(name="user")
def make_user(): ...
//- tests/__init__.py
//- tests/plugin.py
from pytest import fixture
@fixture
def mail(): ...
//- tests/other/conftest.py
import pytest
@pytest.fixture
def unseen(): ...
//- tests/test_shop.py
import pytest
@pytest.fixture
def db(db): ...
@pytest.mark.usefixtures("mail")
def test_one(db, unseen, user=None): ...
@pytest.mark.parametrize("db, other", [])
def test_values(db, other, user): ...
class Base:
    @pytest.fixture
    def db(self): ...
class TestCart(Base):
    def test_two(self, db): ...
def helper(db): ...
"#,
        expect![[r#"
            tests/test_shop.py:1 -> conftest.py#clock Fixture
            tests/test_shop.py#db -> conftest.py#db Fixture
            tests/test_shop.py#test_one -> tests/plugin.py#mail Fixture
            tests/test_shop.py#test_one -> tests/test_shop.py#db Fixture
            tests/test_shop.py#test_values -> conftest.py#make_user Fixture
            tests/test_shop.py#TestCart.test_two -> tests/test_shop.py#Base.db Fixture
        "#]],
    );
}

#[test]
fn what_reads_a_registry_leads_to_what_is_in_it() {
    check_links(
        r#"
//- registry.py
CACHE = {}
HANDLERS = {}
def handles(kind):
    def register(function):
        HANDLERS[kind] = function
        return function
    return register
def cached(function):
    def wrapper(key):
        CACHE[key] = function(key)
    return wrapper
def dispatch(kind): return HANDLERS[kind](), CACHE
class Hooks:
    def __init__(self): self.all = []
    def add(self, function): self.all.append(function)
    def run(self): ...
on_start = Hooks()
on_stop = Hooks()
def start(): on_start.run()
def stop(): on_stop.run()
//- shop.py
from registry import cached, handles, on_start
@handles("pay")
def pay(): ...
@cached
def price(key): ...
@on_start.add
def warm(): ...
"#,
        expect![[r#"
            registry.py#dispatch -> shop.py#pay Registration
            registry.py#start -> shop.py#warm Registration
        "#]],
    );
}

#[test]
fn signals_and_singledispatch() {
    check_links(
        r#"
//- events.py
from functools import singledispatch
from django.dispatch import Signal
paid = Signal()
class Order: ...
def pay(): paid.send(None)
@singledispatch
def show(value): ...
//- receivers.py
from django.db.models.signals import post_save
from django.dispatch import receiver
from events import Order, paid, show
@receiver(paid)
def thank(): ...
def index(): ...
post_save.connect(index, sender=Order)
@show.register
def show_order(value: Order): ...
"#,
        expect![[r#"
            events.py#Order -> receivers.py#index Registration
            events.py#pay -> receivers.py#thank Registration
            events.py#show -> receivers.py#show_order Registration
        "#]],
    );
}
