//! Which definition uses which.

use expect_test::expect;

use crate::check_uses;

#[test]
fn names_pass_through_re_exports_and_stars() {
    check_uses(
        r#"
//- kit/__init__.py
from . import saw
from .drill import drill
from .nails import *
from .glue import *
//- kit/drill.py
def drill(): ...
//- kit/glue.py
__all__ = ["_dab"]
def _dab(): ...
def nail(): ...
//- kit/nails.py
def nail(): ...
def _bend(): ...
//- kit/saw.py
def cut(): ...
//- use.py
import kit as tools
from kit import *
def work():
    tools.saw.cut(), drill(), nail(), tools._dab(), _bend()
"#,
        expect![[r#"
            kit/__init__.py imports kit/drill.py#drill
            kit/glue.py imports kit/glue.py#_dab
            use.py#work calls kit/drill.py#drill
            use.py#work calls kit/glue.py#_dab
            use.py#work calls kit/nails.py#nail
            use.py#work calls kit/saw.py#cut
        "#]],
    );
}

#[test]
fn both_branches_of_a_guarded_import_count() {
    check_uses(
        "
//- fast.py
def run(): ...
//- slow.py
def run(): ...
//- use.py
try:
    from fast import run
except ImportError:
    from slow import run
def go(): run()
",
        expect![[r#"
            use.py imports fast.py#run
            use.py imports slow.py#run
            use.py#go calls fast.py#run
            use.py#go calls slow.py#run
        "#]],
    );
}

#[test]
fn a_later_binding_replaces_an_earlier_one() {
    check_uses(
        "
//- base.py
class Form: ...
//- mine.py
from base import Form
class Form(Form): ...
def make(): Form()
",
        expect![[r#"
            mine.py imports base.py#Form
            mine.py#Form extends base.py#Form
            mine.py#make calls mine.py#Form
        "#]],
    );
}

#[test]
fn a_stub_supplies_what_the_code_does_not_bind() {
    check_uses(
        "
//- lazy.py
def plain(): ...
//- lazy.pyi
def plain(): ...
def made_at_run_time(): ...
//- use.py
import lazy
lazy.plain(), lazy.made_at_run_time()
",
        expect![[r#"
            use.py calls lazy.py#plain
            use.py calls lazy.pyi#made_at_run_time
        "#]],
    );
}

#[test]
fn self_cls_and_super_follow_the_order_of_bases() {
    check_uses(
        "
//- a.py
class Root:
    def save(self): ...
    def load(self): ...
class Left(Root): ...
class Right(Root):
    def save(self): ...
class Both(Left, Right):
    def save(this):
        super().save()
        this.load()
    @classmethod
    def make(cls):
        cls().save()
    @staticmethod
    def free(self):
        self.load()
",
        expect![[r#"
            a.py#Left extends a.py#Root
            a.py#Right extends a.py#Root
            a.py#Right.save overrides a.py#Root.save
            a.py#Both extends a.py#Left
            a.py#Both extends a.py#Right
            a.py#Both.save overrides a.py#Root.save
            a.py#Both.save calls a.py#Root.load
            a.py#Both.save overrides a.py#Right.save
            a.py#Both.save calls a.py#Right.save
            a.py#Both.make calls a.py#Both
            a.py#Both.make calls a.py#Both.save
            a.py#Both.free possibly calls load
        "#]],
    );
}

#[test]
fn fields_and_properties_have_types() {
    check_uses(
        "
//- a.py
class Motor:
    def start(self): ...
class Car:
    declared: Motor
    def __init__(self):
        self.built = Motor()
        self.late = None
        self.mixed = Motor()
    def change(self, other):
        self.late = Motor()
        self.mixed = other
    @property
    def spare(self) -> Motor: ...
class Van(Car):
    def fit(self, other): self.declared = other
def built(car: Car): car.built.start()
def late(car: Car): car.late.start()
def mixed(car: Car): car.mixed.start()
def spare(car: Car): car.spare.start()
def inherited(van: Van): van.declared.start()
",
        expect![[r#"
            a.py#Car.declared mentions a.py#Motor
            a.py#Car.__init__ calls a.py#Motor
            a.py#Car.__init__ mentions a.py#Car.built
            a.py#Car.__init__ mentions a.py#Car.late
            a.py#Car.__init__ mentions a.py#Car.mixed
            a.py#Car.change calls a.py#Motor
            a.py#Car.change mentions a.py#Car.late
            a.py#Car.change mentions a.py#Car.mixed
            a.py#Car.spare mentions a.py#Motor
            a.py#Van extends a.py#Car
            a.py#Van.fit mentions a.py#Car.declared
            a.py#Van.fit mentions a.py#Van.declared
            a.py#built calls a.py#Motor.start
            a.py#built mentions a.py#Car
            a.py#built mentions a.py#Car.built
            a.py#late calls a.py#Motor.start
            a.py#late mentions a.py#Car
            a.py#late mentions a.py#Car.late
            a.py#mixed calls a.py#Motor.start
            a.py#mixed mentions a.py#Car
            a.py#mixed mentions a.py#Car.mixed
            a.py#spare calls a.py#Motor.start
            a.py#spare mentions a.py#Car
            a.py#spare mentions a.py#Car.spare
            a.py#inherited calls a.py#Motor.start
            a.py#inherited mentions a.py#Car.declared
            a.py#inherited mentions a.py#Van
            a.py#inherited mentions a.py#Van.declared
            a.py#mixed possibly calls start
        "#]],
    );
}

#[test]
fn annotations_are_seen_through() {
    check_uses(
        r#"
//- a.py
import typing as t
from typing import Any, Literal, Optional, cast
def quoted(it: "Optional[Pen]"): it.write()
def union(it: None | "Pen"): it.write()
def noted(it: t.Annotated["Pen", "Ink"]): it.write()
def literal(it: Literal["Pen"]): it.write()
def anything(it: Any): it.write()
def casted(it): cast("Pen", it).write()
def kind(it: type["Pen"]): it().write()
def bounded[T: Pen](it: T): it.write()
def hidden[Pen](it: Pen): it.write()
class Ink: ...
class Pen:
    def write(self): ...
"#,
        expect![[r#"
            a.py#quoted mentions a.py#Pen
            a.py#quoted calls a.py#Pen.write
            a.py#union mentions a.py#Pen
            a.py#union calls a.py#Pen.write
            a.py#noted mentions a.py#Pen
            a.py#noted calls a.py#Pen.write
            a.py#casted mentions a.py#Pen
            a.py#casted calls a.py#Pen.write
            a.py#kind calls a.py#Pen
            a.py#kind calls a.py#Pen.write
            a.py#bounded mentions a.py#Pen
            a.py#bounded calls a.py#Pen.write
            a.py#anything possibly calls write
            a.py#hidden possibly calls write
        "#]],
    );
}

#[test]
fn containers_give_up_what_they_hold() {
    check_uses(
        "
//- a.py
class Key:
    def use(self): ...
class Pen:
    def use(self): ...
type Pens = dict[Key, Pen]
def keys(all: Pens): [it.use() for it in all]
def index(all: Pens): all[0].use()
def get(all: Pens): all.get(0).use()
def pairs(all: Pens):
    for _, pen in sorted(all.items()): pen.use()
def counted(*all: Pen):
    for _, pen in enumerate(all): pen.use()
async def fetch() -> tuple[Key, Pen]: ...
async def awaited():
    key, _ = await fetch()
    key.use()
",
        expect![[r#"
            a.py#Pens mentions a.py#Key
            a.py#Pens mentions a.py#Pen
            a.py#keys calls a.py#Key.use
            a.py#keys mentions a.py#Pens
            a.py#index calls a.py#Pen.use
            a.py#index mentions a.py#Pens
            a.py#get calls a.py#Pen.use
            a.py#get mentions a.py#Pens
            a.py#pairs calls a.py#Pen.use
            a.py#pairs mentions a.py#Pens
            a.py#counted mentions a.py#Pen
            a.py#counted calls a.py#Pen.use
            a.py#fetch mentions a.py#Key
            a.py#fetch mentions a.py#Pen
            a.py#awaited calls a.py#Key.use
            a.py#awaited calls a.py#fetch
        "#]],
    );
}

#[test]
fn with_gives_what_enter_returns() {
    check_uses(
        r#"
//- a.py
from contextlib import contextmanager
from typing import Iterator
class Door:
    def __enter__(self): return self
    async def __aenter__(self) -> "Room": ...
class Gate(Door):
    def leave(self): ...
class Room:
    def leave(self): ...
@contextmanager
def visit() -> Iterator[Room]: yield
def plain():
    with Gate() as it: it.leave()
async def waiting():
    async with Gate() as it: it.leave()
def decorated():
    with visit() as it: it.leave()
"#,
        expect![[r#"
            a.py#Door.__aenter__ mentions a.py#Room
            a.py#Gate extends a.py#Door
            a.py#visit mentions a.py#Room
            a.py#plain calls a.py#Gate
            a.py#plain calls a.py#Gate.leave
            a.py#waiting calls a.py#Gate
            a.py#waiting calls a.py#Room.leave
            a.py#decorated calls a.py#Room.leave
            a.py#decorated calls a.py#visit
        "#]],
    );
}

#[test]
fn a_local_has_the_value_of_the_assignments_that_reach_it() {
    check_uses(
        "
//- a.py
from flask import Flask, current
class Cat:
    def run(self): ...
class Dog:
    def run(self): ...
def replaced():
    pet = Cat()
    pet = Dog()
    pet.run()
def branched(flag):
    pet = Cat()
    if flag: pet = Dog()
    pet.run()
def looped():
    pet = Cat()
    while True:
        pet.run()
        pet = Dog()
def caught():
    try: ...
    except Cat as pet: pet.run()
def matched(it):
    match it:
        case Dog() as pet: pet.run()
def outside_class(): Flask().run()
def outside_function(): current().run()
",
        expect![[r#"
            a.py#replaced calls a.py#Cat
            a.py#replaced calls a.py#Dog
            a.py#replaced calls a.py#Dog.run
            a.py#branched calls a.py#Cat
            a.py#branched calls a.py#Cat.run
            a.py#branched calls a.py#Dog
            a.py#branched calls a.py#Dog.run
            a.py#looped calls a.py#Cat
            a.py#looped calls a.py#Cat.run
            a.py#looped calls a.py#Dog
            a.py#looped calls a.py#Dog.run
            a.py#caught mentions a.py#Cat
            a.py#caught calls a.py#Cat.run
            a.py#matched mentions a.py#Dog
            a.py#matched calls a.py#Dog.run
            a.py#outside_function possibly calls run
        "#]],
    );
}

#[test]
fn scopes_hide_names_as_python_does() {
    check_uses(
        "
//- a.py
def name(): ...
def parameter(name): name()
def assigned_later():
    name()
    name = 1
def comprehension(): [name() for name in ()]
def after_comprehension(): [name for name in ()], name()
def walrus(): [(name := it) for it in ()], name()
def in_lambda(): lambda name: name()
class Holder:
    name = name
    first = [0 for _ in name]
    inner = [name for _ in ()]
    def method(self): name()
",
        expect![[r#"
            a.py#after_comprehension calls a.py#name
            a.py#Holder.name mentions a.py#name
            a.py#Holder.first mentions a.py#Holder.name
            a.py#Holder.inner mentions a.py#name
            a.py#Holder.method calls a.py#name
        "#]],
    );
}

#[test]
fn global_and_nonlocal_reach_outward() {
    check_uses(
        "
//- a.py
class Cat:
    def run(self): ...
pet = None
def adopt():
    global pet
    pet = Cat()
def walk(): pet.run()
def closure():
    own = Cat()
    def inner(): own.run()
def changed(other):
    def swap():
        nonlocal own
        own = other
    own = Cat()
    swap()
    own.run()
",
        expect![[r#"
            a.py#adopt calls a.py#Cat
            a.py#adopt mentions a.py#pet
            a.py#walk calls a.py#Cat.run
            a.py#walk mentions a.py#pet
            a.py#closure calls a.py#Cat
            a.py#closure.inner calls a.py#Cat.run
            a.py#changed calls a.py#Cat
            a.py#changed calls a.py#Cat.run
            a.py#changed calls a.py#changed.swap
            a.py#changed possibly calls run
        "#]],
    );
}

#[test]
fn loops_of_re_exports_end() {
    check_uses(
        "
//- a.py
from b import *
from b import one
one(), two()
//- b.py
from a import *
from a import one
",
        expect![[""]],
    );
}

#[test]
fn a_field_has_the_type_that_a_subclass_passes_for_it() {
    check_uses(
        "
//- a.py
from typing import Generic, TypeVar
T = TypeVar('T')
class Pen:
    def write(self): ...
class Holder(Generic[T]):
    def __init__(self, held: T): self.held = held
class Case[Lock, Item](Holder[Item]): ...
class PenCase(Case[int, Pen]):
    def use(self): self.held.write()
class Unfilled(Holder):
    def use(self): self.held.write()
",
        expect![[r#"
            a.py#Holder mentions a.py#T
            a.py#Holder.__init__ mentions a.py#T
            a.py#Holder.__init__ mentions a.py#Holder.held
            a.py#Case extends a.py#Holder
            a.py#PenCase mentions a.py#Pen
            a.py#PenCase extends a.py#Case
            a.py#PenCase.use calls a.py#Pen.write
            a.py#PenCase.use mentions a.py#Holder.held
            a.py#Unfilled extends a.py#Holder
            a.py#Unfilled.use mentions a.py#Holder.held
            a.py#Unfilled.use possibly calls write
        "#]],
    );
}
