//! What a file defines.

use expect_test::expect;

use crate::check_definitions;

#[test]
fn functions_and_classes() {
    check_definitions(
        r#"
//- shop.py
# Copyright somebody.
"""Sells things. Many."""
import enum, typing

@register
class Cart[T](Base, metaclass=Meta):
    """Holds items."""

    def __init__(self): ...
    @property
    def total(self) -> int:
        "The sum."
    @total.setter
    def total(self, value): ...
    async def _pay(
        self,  # who
        card: "Card" = None,
    ) -> (
        bool
    ):
        local = 1
        def retry(): ...

class Size(enum.Enum):
    SMALL = 1
class Priced(typing.Protocol): ...

@typing.overload
def find(key: int): ...
def find(key): ...
"#,
        expect![[r#"
            shop.py: Sells things.
            Cart class Public 5-22 `class Cart[T](Base, metaclass=Meta)` Holds items.
            Cart.__init__ constructor Public 9-9 `def __init__(self)`
            Cart.total property Public 10-12 `def total(self) -> int` The sum.
            Cart.total~setter property Public 13-14 `def total(self, value)`
            Cart._pay method Private 15-22 `async def _pay(self, card: "Card" = None) -> (bool)`
            Cart._pay.retry function Private 22-22 `def retry()`
            Size enum Public 24-25 `class Size(enum.Enum)`
            Size.SMALL variant Public 25-25 `SMALL`
            Priced interface Public 26-26 `class Priced(typing.Protocol)`
            find~overload function Public 28-29 `def find(key: int)`
            find function Public 30-30 `def find(key)`
        "#]],
    );
}

#[test]
fn variables_and_fields() {
    check_definitions(
        r#"
//- state.py
"""Copyright somebody."""
from typing import Optional, TypeAlias
#: How many at most.
LIMIT: int = 3
low, _high = 1, 2
"""The range."""
low = 5
Maybe = Optional[int]
Pair: TypeAlias = "tuple[int, int]"
type Many[T] = list[T]
try:
    import yaml
except ImportError:
    yaml = None
for item in (): ...
class Box:
    size: int
    def fill(self):
        global filled
        filled = self.weight = 2
        self.size = self.label = 3
    def __init__(self, other):
        self.weight: float = 0
        other.colour = 1
    @property
    def label(self): ...
if __name__ == "__main__":
    arguments = 1
"#,
        expect![[r#"
            LIMIT constant Public 3-4 `LIMIT: int` How many at most.
            low variable Public 5-6 `low, _high` The range.
            _high variable Private 5-6 `low, _high` The range.
            Maybe alias Public 8-8 `Maybe`
            Pair alias Public 9-9 `Pair: TypeAlias`
            Many alias Public 10-10 `type Many[T]`
            Box class Public 16-26 `class Box`
            Box.size field Public 17-17 `size: int`
            Box.fill method Public 18-21 `def fill(self)`
            Box.__init__ constructor Public 22-24 `def __init__(self, other)`
            Box.label property Public 25-26 `def label(self)`
            Box.weight field Public 23-23 `self.weight: float`
            filled variable Public 20-20 `filled = self.weight`
        "#]],
    );
}

#[test]
fn what_all_leaves_out_is_internal() {
    check_definitions(
        r#"
//- api.py
__all__ = ["shown"]
__all__ += ("added",)
def shown(): ...
def added(): ...
def unlisted(): ...
"#,
        expect![[r#"
            __all__ variable Internal 1-1 `__all__`
            shown function Public 3-3 `def shown()`
            added function Public 4-4 `def added()`
            unlisted function Internal 5-5 `def unlisted()`
        "#]],
    );
}

#[test]
fn tests_are_known_by_the_rules_of_their_runners() {
    check_definitions(
        "
//- test_it.py
def test_one(): ...
def helper(): ...
class TestMany:
    def test_two(self): ...
//- link.py
def test_connection(): ...
class Checks(unittest.TestCase):
    def test_three(self): ...
",
        expect![[r#"
            test_connection function Public 1-1 `def test_connection()`
            Checks class Public test 2-3 `class Checks(unittest.TestCase)`
            Checks.test_three method Public test 3-3 `def test_three(self)`
            test_one function Public test 1-1 `def test_one()`
            helper function Public 2-2 `def helper()`
            TestMany class Public test 3-4 `class TestMany`
            TestMany.test_two method Public test 4-4 `def test_two(self)`
        "#]],
    );
}

#[test]
fn a_body_is_the_suite_or_the_initializer() {
    let source = "x = (  # why\n  1)\ndef f():  # note\n    a\n    b\n\n# after\n";
    let tree = crate::tree(&format!("//- a.py\n{source}"));
    let definitions = tree.facts(codelore_facts::FileId(0)).definitions.iter();
    let bodies: Vec<_> = definitions.filter_map(|it| Some(it.body?.of(source))).collect();
    assert_eq!(bodies, ["(  # why\n  1)", "a\n    b"]);
}
