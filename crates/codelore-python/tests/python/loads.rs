use expect_test::expect;

use crate::check_loads;

#[test]
fn a_string_that_is_wholly_a_name_of_the_project_loads_its_module() {
    check_loads(
        r#"
//- run.py
a = "shop.cart"
b = "shop.tax.Rate.of"
c = "shop.web:app"
d = ("shop." "mail.send")
e = ["shop.old is gone", "shop.old.missing", "shop.old.kept.", "shop:old", "shop", "os.path"]
//- shop/__init__.py
//- shop/cart.py
//- shop/mail.py
from .web import *
//- shop/old.py
kept = 1
//- shop/tax.py
class Rate: pass
//- shop/web.py
app = send = 1
"#,
        expect![[r#"
            run.py:1 -> shop/cart.py
            run.py:4 -> shop/mail.py
            run.py:2 -> shop/tax.py
            run.py:3 -> shop/web.py
        "#]],
    );
}

#[test]
fn names_of_loggers_and_of_files_load_nothing() {
    check_loads(
        r#"
//- run.py
log = logging.getLogger("shop.cart")
LOGGING = {"loggers": {"shop.cart": {}}, "filters": {"quiet": {"()": "shop.noise.Quiet"}}}
open("config.json")
//- config.py
import json
//- shop/__init__.py
//- shop/cart.py
//- shop/noise.py
class Quiet: pass
"#,
        expect![[r#"
            run.py:2 -> shop/noise.py
        "#]],
    );
}

#[test]
fn a_test_loads_what_it_patches_and_each_conftest_above_it() {
    check_loads(
        r#"
//- conftest.py
pytest_plugins = ["plugin"]
//- plugin.py
//- store.py
//- tests/api/conftest.py
//- tests/unit/conftest.py
//- tests/unit/helpers.py
//- tests/unit/test_store.py
from unittest import mock
@mock.patch("store.open")
def test_saves(): pass
"#,
        expect![[r#"
            conftest.py:1 -> plugin.py
            tests/api/conftest.py:1 -> conftest.py
            tests/unit/conftest.py:1 -> conftest.py
            tests/unit/test_store.py:1 -> conftest.py
            tests/unit/test_store.py:2 -> store.py
            tests/unit/test_store.py:1 -> tests/unit/conftest.py
        "#]],
    );
}

#[test]
fn an_installed_application_brings_the_modules_that_django_imports() {
    check_loads(
        r#"
//- settings.py
INSTALLED_APPS = ["django.contrib.auth", "blog"]
INSTALLED_APPS += ["shop.apps.ShopConfig"]
//- blog/__init__.py
//- blog/admin.py
//- blog/views.py
//- shop/__init__.py
//- shop/apps.py
class ShopConfig: pass
//- shop/models/__init__.py
"#,
        expect![[r#"
            settings.py:1 -> blog/__init__.py
            settings.py:1 -> blog/admin.py
            settings.py:2 -> shop/apps.py
            settings.py:2 -> shop/models/__init__.py
        "#]],
    );
}

#[test]
fn a_formatted_import_loads_each_module_that_it_can_name() {
    check_loads(
        r#"
//- run.py
import importlib
importlib.import_module(f"shop.pay.by_{kind}")
//- shop/pay/__init__.py
//- shop/pay/base.py
//- shop/pay/by_card.py
//- shop/pay/by_cash.py
"#,
        expect![[r#"
            run.py:2 -> shop/pay/by_card.py
            run.py:2 -> shop/pay/by_cash.py
        "#]],
    );
}

#[test]
fn a_template_is_sought_near_its_user_first() {
    check_loads(
        r#"
//- blog/views.py
render(request, "index.html")
render(request, "shop/cart.html")
render(request, f"mail/hello.{language}.txt")
render(request, "cart.html")
//- blog/templates/index.html
//- news/views.py
render(request, "index.html")
//- shop/templates/index.html
//- shop/templates/shop/cart.html
//- templates/mail/bye.de.txt
//- templates/mail/hello.de.txt
"#,
        expect![[r#"
            blog/views.py:1 -> blog/templates/index.html
            blog/views.py:2 -> shop/templates/shop/cart.html
            blog/views.py:3 -> templates/mail/hello.de.txt
        "#]],
    );
}
