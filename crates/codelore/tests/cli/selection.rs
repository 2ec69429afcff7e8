//! The safe list of tests. Each tree has a test called `other` that must not be in it.

mod commands;
mod unmoved;

use serde_json::json;

use crate::Project;

const PYTHON: &str = "
//- pyproject.toml
[project]
name = \"shop\"
//- shop/__init__.py
//- tests/test_other.py
def test_other(): ...";

const JAVASCRIPT: &str = "
//- package.json
{\"name\": \"shop\"}
//- src/other.test.js
test('other', () => {});";

/// Changes `1111` to `2222` in one file, and gives the sorted tests of the diff.
fn tests_after_change(fixture: &str, path: &str) -> Vec<String> {
    let project = Project::committed(fixture);
    project.replace(path, "1111", "2222");
    tests_of(&project, "--diff")
}

fn tests_of(project: &Project, subject: &str) -> Vec<String> {
    let tests = project.json(&["impact", subject])["tests"].take();
    let mut tests: Vec<String> = serde_json::from_value(tests).unwrap();
    tests.sort();
    tests
}

#[test]
fn fixtures_lead_to_the_tests_that_take_them() {
    let fixture = format!(
        "{PYTHON}
//- shop/tax.py
def rate(): return 1111
//- tests/conftest.py
import pytest
from shop.tax import rate
@pytest.fixture
def vat(): return rate() + 1111
//- tests/test_tax.py
def test_vat(vat): ...
//- tests/slow/conftest.py
import pytest
@pytest.fixture(autouse=True)
def clock(): return 1111
//- tests/slow/test_night.py
def test_night(): ..."
    );
    assert_eq!(tests_after_change(&fixture, "shop/tax.py"), ["tests/test_tax.py"]);
    assert_eq!(tests_after_change(&fixture, "tests/conftest.py"), ["tests/test_tax.py"]);
    assert_eq!(
        tests_after_change(&fixture, "tests/slow/conftest.py"),
        ["tests/slow/test_night.py"]
    );
}

#[test]
fn a_handler_is_reached_by_whoever_has_its_application_whatever_the_url() {
    let fixture = format!(
        "{PYTHON}
//- shop/web.py
from flask import Flask
app = Flask(__name__)
@app.route('/vat')
def vat(): return '1111'
//- tests/test_web.py
from shop.web import app
def test_vat(): app.test_client().get('/vat')
//- tests/test_every_page.py
from shop.web import app
def test_all():
    for rule in app.url_map.iter_rules(): app.test_client().get(rule.rule)"
    );
    assert_eq!(
        tests_after_change(&fixture, "shop/web.py"),
        ["tests/test_every_page.py", "tests/test_web.py"]
    );
    let project = Project::committed(&fixture);
    project.replace("shop/web.py", "@app.route('/vat')\n", "");
    assert_eq!(tests_of(&project, "--diff"), ["tests/test_every_page.py", "tests/test_web.py"]);
}

#[test]
fn what_runs_at_import_reaches_every_importer() {
    let fixture = format!(
        "{PYTHON}
//- shop/money/__init__.py
import os
os.environ.setdefault('RATE', '1111')
//- shop/money/tax.py
from shop.setup import table
RATES = table()
def rate(): ...
def plain(): return RATES
if __name__ == '__main__':
    from shop.demo import show
    show()
//- shop/setup.py
def table(): return 1111
//- shop/demo.py
def show(): return 1111
//- tests/test_tax.py
from shop.money.tax import rate
def test_rate(): rate()"
    );
    assert_eq!(tests_after_change(&fixture, "shop/money/__init__.py"), ["tests/test_tax.py"]);
    assert_eq!(tests_after_change(&fixture, "shop/setup.py"), ["tests/test_tax.py"]);
    assert_eq!(tests_after_change(&fixture, "shop/demo.py"), [""; 0]);
    for broken in ["import requests\ndef table(): return 1111", "def table(): return 1111\ndef ("] {
        let project = Project::committed(&fixture.replace("RATES = table()", "RATES = None"));
        project.write("shop/setup.py", broken);
        assert_eq!(tests_of(&project, "--diff"), ["tests/test_tax.py"], "{broken}");
    }
}

#[test]
fn a_name_is_followed_only_to_types_that_the_test_can_have() {
    let project = Project::new(&format!(
        "{PYTHON}
//- shop/pets.py
class Cat:
    def speak(self): ...
    @property
    def size(self): ...
class Dog:
    def speak(self): ...
def hear(pet): return pet.speak(), pet.size
//- tests/test_cat.py
from shop.pets import Cat, hear
def test_cat(): hear(Cat())
//- tests/test_dog.py
from shop.pets import Dog, hear
def test_dog(): hear(Dog())
//- tests/test_silent.py
from shop.pets import Cat
def test_made(): Cat()
//- tests/test_size.py
from shop.pets import Cat
def test_size(): Cat().size"
    ));
    assert_eq!(tests_of(&project, "Cat.speak"), ["tests/test_cat.py"]);
    assert_eq!(tests_of(&project, "Cat.size"), ["tests/test_cat.py", "tests/test_size.py"]);
}

#[test]
fn libraries_callbacks_and_reflection_call_what_nothing_names() {
    let project = Project::new(&format!(
        "{PYTHON}
//- shop/parts.py
import json
class Encoder(json.JSONEncoder):
    def default(self, value): ...
class Walker:
    def walk(self, kind): return getattr(self, f'visit_{{kind}}')()
    def visit_leaf(self): ...
    def again(self): self.visit_leaf()
def weigh(item): ...
ORDERS = {{'weight': weigh}}
def ordered(items, by): return sorted(items, key=ORDERS[by])
//- shop/plugins/gift.py
def wrap(): ...
//- shop/loader.py
import importlib
def run(name): importlib.import_module('shop.plugins.' + name).wrap()
//- tests/test_encoder.py
import json
from shop.parts import Encoder
def test_it(): json.dumps(1, cls=Encoder)
//- tests/test_walker.py
from shop.parts import Walker
def test_it(): Walker().walk('leaf')
//- tests/test_order.py
from shop.parts import ordered
def test_it(): ordered([], 'weight')
//- tests/test_loader.py
from shop.loader import run
def test_it(): run(input())"
    ));
    for (function, test) in
        [("default", "encoder"), ("visit_leaf", "walker"), ("weigh", "order"), ("wrap", "loader")]
    {
        assert_eq!(tests_of(&project, function), [format!("tests/test_{test}.py")], "{function}");
    }
}

#[test]
fn a_module_s_getattr_and_a_listing_of_modules_lead_to_what_they_load() {
    let project = Project::new(&format!(
        "{PYTHON}
//- lazy/__init__.py
import importlib
def __getattr__(name): return getattr(importlib.import_module('.tax', __name__), name)
//- lazy/tax.py
def rate(): ...
//- shop/plugins/__init__.py
//- shop/plugins/gift.py
def wrap(): ...
//- shop/loader.py
import importlib, pkgutil
from shop import plugins
def run(): [importlib.import_module(it.name).wrap() for it in pkgutil.iter_modules(plugins.__path__)]
//- tests/test_lazy.py
import lazy
def test_it(): lazy.rate()
//- tests/test_loader.py
from shop.loader import run
def test_it(): run()"
    ));
    assert_eq!(tests_of(&project, "rate"), ["tests/test_lazy.py"]);
    assert_eq!(tests_of(&project, "wrap"), ["tests/test_loader.py"]);
}

#[test]
fn pytest_s_settings_make_more_files_tests() {
    let fixture = format!(
        "{PYTHON}
//- pytest.ini
[pytest]
python_files = check_*.py test_*.py
addopts = -q --doctest-modules
//- shop/tax.py
def rate():
    '>>> rate()'
    return 1111
//- checks/check_tax.py
from shop.tax import rate
def test_it(): rate()"
    );
    assert_eq!(tests_after_change(&fixture, "shop/tax.py"), ["checks/check_tax.py", "shop/tax.py"]);
}

#[test]
fn a_field_reaches_the_users_of_its_type() {
    let project = Project::committed(&format!(
        "{PYTHON}
//- shop/item.py
from dataclasses import dataclass
@dataclass
class Item:
    name: str
//- shop/cart.py
from shop.item import Item
def fill(): return Item('tea')
//- tests/test_cart.py
from shop.cart import fill
def test_fill(): fill()"
    ));
    project.replace("shop/item.py", "name: str", "name: str\n    price: int");
    assert_eq!(tests_of(&project, "--diff"), ["tests/test_cart.py"]);
    assert_eq!(project.json(&["impact", "--diff"])["files"][1]["symbols"], json!(["fill"]));
}

#[test]
fn a_test_that_starts_the_application_may_run_any_of_it() {
    let django = format!(
        "{PYTHON}
//- shop/settings.py
ROOT_URLCONF = 'shop.urls'
//- shop/urls.py
from django.urls import path
from shop import views
urlpatterns = [path('vat/', views.vat, name='vat')]
//- shop/views.py
def vat(request): return 1111
//- tests/test_views.py
from django.test import TestCase
from django.urls import reverse
class Views(TestCase):
    def test_vat(self): self.client.get(reverse('vat'))"
    );
    assert_eq!(tests_after_change(&django, "shop/views.py"), ["tests/test_views.py"]);
    let spring = "
//- pom.xml
<project><artifactId>shop</artifactId></project>
//- src/main/java/shop/Nightly.java
package shop;
@org.springframework.stereotype.Component
class Nightly { @jakarta.annotation.PostConstruct void start() { int hour = 1111; } }
//- src/test/java/shop/BootTest.java
package shop;
import org.springframework.boot.test.context.SpringBootTest;
@SpringBootTest class BootTest { @org.junit.jupiter.api.Test void starts() {} }
//- src/test/java/shop/OtherTest.java
package shop;
class OtherTest { @org.junit.jupiter.api.Test void other() {} }";
    assert_eq!(
        tests_after_change(spring, "src/main/java/shop/Nightly.java"),
        ["src/test/java/shop/BootTest.java"]
    );
    let program = "
//- Cargo.toml
[package]
name = \"shop\"
//- src/main.rs
mod tax;
fn main() { tax::rate(); }
//- src/tax.rs
pub fn rate() -> u32 { 1111 }
//- tests/cli.rs
#[test]
fn runs() { std::process::Command::new(env!(\"CARGO_BIN_EXE_shop\")).output().unwrap(); }
//- tests/other.rs
#[test]
fn other() {}";
    assert_eq!(tests_after_change(program, "src/tax.rs"), ["tests/cli.rs"]);
}

#[test]
fn imported_and_embedded_data_reach_their_readers() {
    let fixture = format!(
        "{JAVASCRIPT}
//- src/rates.json
{{\"vat\": 1111}}
//- src/tax.js
const rates = require('./rates.json');
exports.vat = () => rates.vat;
//- src/tax.test.js
const {{ vat }} = require('./tax');
test('vat', () => vat());"
    );
    assert_eq!(tests_after_change(&fixture, "src/rates.json"), ["src/tax.test.js"]);
    let impact = Project::new(&fixture).json(&["impact", "src/rates.json"]);
    assert_eq!(
        (&impact["files"][1]["path"], &impact["tests"]),
        (&json!("src/tax.js"), &json!(["src/tax.test.js"]))
    );
    let go = "
//- go.mod
module shop
//- tax/rates.txt
1111
//- tax/tax.go
package tax
import _ \"embed\"
//go:embed rates.txt
var rates string
func Rate() string { return rates }
//- tax/tax_test.go
package tax
func TestRate() { Rate() }
//- other/other_test.go
package other
func TestOther() {}";
    assert_eq!(tests_after_change(go, "tax/rates.txt"), ["tax/tax_test.go"]);
}

#[test]
fn a_mock_and_a_set_up_file_reach_the_tests_that_load_them() {
    let fixture = format!(
        "{JAVASCRIPT}
//- src/clock.js
exports.now = () => Date.now();
//- src/__mocks__/clock.js
exports.now = () => 1111;
//- src/age.js
const {{ now }} = require('./clock');
exports.age = () => now();
//- src/age.test.js
jest.mock('./clock');
const {{ age }} = require('./age');
test('age', () => age());
//- jest.config.js
module.exports = {{ setupFiles: ['./config/prepare.js'] }};
//- config/prepare.js
globalThis.rate = 1111;"
    );
    assert_eq!(tests_after_change(&fixture, "src/__mocks__/clock.js"), ["src/age.test.js"]);
    assert_eq!(
        tests_after_change(&fixture, "config/prepare.js"),
        ["src/age.test.js", "src/other.test.js"]
    );
}

#[test]
fn a_template_calls_the_methods_that_it_names() {
    let fixture = format!(
        "{JAVASCRIPT}
//- src/badge.html
<b>{{{{ label() }}}} 1111</b>
//- src/badge.ts
import {{ Component }} from '@angular/core';
@Component({{ selector: 'app-badge', templateUrl: './badge.html' }})
export class Badge {{
  label() {{ return 1111; }}
}}
export function unused(badge: Badge) {{ badge.label(); }}
//- src/badge.spec.ts
import {{ TestBed }} from '@angular/core/testing';
import {{ Badge }} from './badge';
it('shows', () => TestBed.createComponent(Badge));"
    );
    for changed in ["src/badge.ts", "src/badge.html"] {
        assert_eq!(tests_after_change(&fixture, changed), ["src/badge.spec.ts"], "{changed}");
    }
}

#[test]
fn go_runs_init_and_the_methods_of_unseen_interfaces() {
    let project = Project::new(
        "
//- go.mod
module shop
//- money/money.go
package money
type Cents int
func (Cents) String() string { return \"\" }
func Label(c Cents) string { return c.String() }
//- money/register.go
package money
func init() { register() }
func register() {}
//- cart/cart_test.go
package cart
import (\"fmt\"; \"shop/money\")
func TestPrint() { fmt.Print(money.Cents(1)) }
//- other/other_test.go
package other
func TestOther() {}",
    );
    for function in ["String", "register"] {
        assert_eq!(tests_of(&project, function), ["cart/cart_test.go"], "{function}");
    }
}

#[test]
fn rust_has_tests_in_its_sources_and_traits_for_outside_types() {
    let project = Project::new(
        "
//- Cargo.toml
[package]
name = \"shop\"
[dependencies]
serde_json = \"1\"
//- src/lib.rs
mod cart; mod other; mod price;
//- src/price.rs
pub struct Price;
impl std::fmt::Display for Price {
    fn fmt(&self, _: &mut std::fmt::Formatter) -> std::fmt::Result { Ok(()) }
}
pub trait Priced { fn price(&self) -> u32; }
impl Priced for serde_json::Value { fn price(&self) -> u32 { 1 } }
//- src/cart.rs
use crate::price::{Price, Priced};
fn total(value: &serde_json::Value) -> String { format!(\"{} {}\", value.price(), Price) }
#[cfg(test)]
mod tests { #[test] fn sums() { super::total(&Default::default()); } }
//- src/other.rs
#[test] fn other() {}",
    );
    for function in ["src/price.rs:3", "src/price.rs:6"] {
        assert_eq!(tests_of(&project, function), ["src/cart.rs"], "{function}");
    }
}

#[test]
fn what_is_not_known_widens_to_its_package_and_documentation_does_not() {
    let fixture = format!(
        "{PYTHON}
//- README.md
1111
//- docs/prices.md
1111
//- tests/test_docs.py
def test_prices(): open('docs/prices.md')
//- tests/data/package.json
{{\"name\": \"sample\", \"version\": \"1111\"}}
//- web/package.json
{{\"name\": \"web\", \"version\": \"1111\"}}
//- web/native.c
int rate = 1111;
//- web/page.test.js
test('page', () => {{}});"
    );
    assert_eq!(tests_after_change(&fixture, "README.md"), [""; 0]);
    assert_eq!(tests_after_change(&fixture, "docs/prices.md"), ["tests/test_docs.py"]);
    assert_eq!(tests_after_change(&fixture, "web/package.json"), ["web/page.test.js"]);
    assert_eq!(tests_after_change(&fixture, "tests/data/package.json").len(), 3);
    let project = Project::committed(&fixture);
    project.replace("web/native.c", "1111", "2222");
    let impact = project.json(&["impact", "--diff"]);
    assert_eq!(impact["unknown"], json!([{"path": "web/native.c", "reason": "C is not read"}]));
    assert_eq!(
        (&impact["tests"], &impact["likely_tests"]),
        (&json!(["web/page.test.js"]), &json!([]))
    );
    let headline = "The effect of the changes in 1 file is not known, so all the tests of its package are listed.\n\n";
    assert!(project.run(&["impact", "--diff"]).stdout.starts_with(headline));
}

#[test]
fn only_files_that_a_runner_runs_are_named() {
    let project = Project::new(&format!(
        "{PYTHON}
//- shop/tests.py
def test_odd(number): ...
//- shop/checks.py
from shop.tests import test_odd
//- tests/test_utils.py
from shop.checks import test_odd
def make(): test_odd(1)
//- tests/test_checks.py
from test_utils import make
def test_it(): make()"
    ));
    assert_eq!(tests_of(&project, "shop/tests.py:1"), ["tests/test_checks.py"]);
}

#[test]
fn a_test_of_laravel_may_run_any_controller() {
    let fixture = r"
//- composer.json
{}
//- app/Tax.php
<?php class Tax { function rate() { return 1111; } }
//- tests/TestCase.php
<?php namespace Tests; abstract class TestCase extends \Illuminate\Foundation\Testing\TestCase {}
//- tests/PageTest.php
<?php class PageTest extends \Tests\TestCase { function testPage() { $this->get('/tax'); } }
//- tests/OtherTest.php
<?php class OtherTest extends \PHPUnit\Framework\TestCase { function testOther() {} }";
    assert_eq!(tests_after_change(fixture, "app/Tax.php"), ["tests/PageTest.php"]);
}

#[test]
fn a_test_of_ruby_may_run_any_main_code_and_what_supports_the_tests() {
    let fixture = "
//- Gemfile
//- lib/tax.rb
class Tax; def on_sale = 1111; end
//- spec/support/shared.rb
RSpec.shared_examples('a rate') { it { 1111 } }
//- spec/models/tax_spec.rb
describe('tax') { it_behaves_like 'a rate'; it { 1111 } }
//- spec/models/till_spec.rb
describe('till') {}";
    let both = ["spec/models/tax_spec.rb", "spec/models/till_spec.rb"];
    assert_eq!(tests_after_change(fixture, "lib/tax.rb"), both);
    assert_eq!(tests_after_change(fixture, "spec/support/shared.rb"), both);
    assert_eq!(tests_after_change(fixture, both[0]), both[..1]);
}
