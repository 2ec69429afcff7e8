//! Types that are passed on or worked out, and what calls and interfaces keep.

use codelore_facts::Use;
use codelore_python::FRONTEND;
use expect_test::expect;

use crate::{check_calls, tree};

const PETS: &str = "
import copy, enum
from typing import *
class Pet: ...
class Dog(Pet):
    def purr(self): ...
class Cat(Pet):
    def purr(self): ...
    def __add__(self, other) -> Self: ...
T = TypeVar('T')
class Box(Generic[T]):
    def __init__(self, held: T): self.held = held
    def get(self) -> T: ...
    def map[U](self, change: Callable[[T], U]) -> 'Box[U]': ...
    def again(self): return self
    def old(self: T) -> T: ...
    @classmethod
    def make(cls): return cls(None)
class Crate(Box[list[T]]): ...
class Basket(Box[Cat]):
    def fill(self, cat: Cat): ...
class Pair(NamedTuple):
    dog: Dog
    cat: Cat
class Row(TypedDict):
    cat: Cat
class Breed(enum.Enum):
    def cat(self) -> Cat: ...
class Slot(Generic[T]):
    @overload
    def __get__(self, of: None, kind) -> Dog: ...
    @overload
    def __get__(self, of: object, kind) -> T: ...
def boxed(make: Callable[..., T]) -> Callable[..., Box[T]]: ...
Many = list[T]
def build(kind: type[T]) -> T: ...
def is_cat(pet) -> TypeGuard[Cat]: ...
def litter(): yield Cat()
async def stream() -> AsyncIterator[Cat]: yield
@overload
def pick(key: str) -> Dog: ...
@overload
def pick(key: type[T]) -> T: ...
@overload
def pick(key: int, tame: Literal[False]) -> Dog: ...
@overload
def pick(key: int, tame: Literal[True]) -> Cat: ...
def pick(key): ...
";

#[test]
fn each_of_these_is_a_cat_and_no_dog() {
    let bodies = "
def f(box: Box[Cat]): box.get().purr()
def f(): Box(Cat()).held.purr()
def f(): Box[Cat](None).again().old().get().purr()
def f(crate: Crate[Cat]): crate.get()[0].purr()
def f(): Basket.make().get().purr()
def f(box: Box[Dog]): box.map(lambda dog: Cat()).get().purr()
def f(cats: Many[Cat]): sorted(cats, key=lambda cat: cat.purr())
def f(cats: Many[Cat]): [cat.purr() for _, cat in zip([Dog()], copy.copy(cats))]
def f(): (build(Cat) + 1).purr()
def f(names): max(map(Cat, names)).purr()
def f(): pick(1, tame=True).purr()
def f(): pick(Cat).purr()
def f(make: Callable[[], Cat]): make().purr()
def f(pair: Pair): _, cat = pair; cat.purr()
def f(row: Row): row['cat'].purr()
def f(): [breed.cat().purr() for breed in Breed]
def f(): [breed.cat().purr() for breed in sorted(Breed)]
class Pack:\\n def __iter__(self): yield Cat()\\n def f(self): list(self)[0].purr()
def f(): next(litter()).purr()
async def f(): [cat.purr() async for cat in stream()]
def f(pet: Cat | Dog): isinstance(pet, Dog) or pet.purr()
def f(pet: Pet): assert isinstance(pet, Cat); pet.purr()
def f(box: Box): box.held.purr() if isinstance(box.held, Cat) else None
def f(pet): is_cat(pet) and pet.purr()
def f(pet: Cat | Dog):\\n if isinstance(pet, Dog): return\\n pet.purr()
def f(pet: Pet): pet = Cat(); pet.purr()
@boxed\\ndef f() -> Cat: f().get().purr()
class Home:\\n pet = Slot[Cat]()\\n def f(self): self.pet.purr()
class Home:\\n def f(self): old = self.pet or Cat(); self.pet = old; old.purr()
class Sub(Basket):\\n def fill(self, cat): cat.purr()";
    for body in bodies.lines().skip(1) {
        let body = body.replace("\\n", "\n");
        let tree = tree(&format!("//- a.py{PETS}//- b.py\nfrom a import *\n{body}"));
        let user = &tree.links.uses[1];
        let used =
            user.uses.iter().map(|Use { to, .. }| tree.facts(to.file).local_id(to.definition));
        assert_eq!(Vec::from_iter(used.filter(|id| id.ends_with("purr"))), ["Cat.purr"], "{body}");
        assert_eq!(user.possible_calls, [], "{body}");
    }
}

#[test]
fn calls_keep_their_arguments_and_outside_values_their_paths() {
    check_calls(
        "
//- compat.py
from fastapi import APIRouter as Router
//- web.py
import compat, os.path
users = compat.Router(prefix='/users')
@users.get('/{id}', status_code=200)
def show(id): os.environ.get('HOME', show)
",
        expect![[r#"
            web.py#show @fastapi.APIRouter().get(`/{id}`, status_code=`200`)
            web.py:2 fastapi.APIRouter(prefix=`/users`)
            web.py:3 fastapi.APIRouter().get(`/{id}`, status_code=`200`)
            web.py:4 os.environ.get(`HOME`, #show)
        "#]],
    );
}

#[test]
fn only_a_signature_changes_the_interface() {
    let digest = |result: &str, body: &str| {
        let source =
            format!("def f(a) -> {result}:\n {body}\nclass Box:\n size: int\nlast = Box()");
        FRONTEND.facts_of("a.py", &source).interface_digest()
    };
    assert_eq!(digest("int", "pass"), digest("int", "def g(b): return a.more(b, 'text')"));
    assert_ne!(digest("int", "pass"), digest("Box", "pass"));
}

#[test]
fn no_value_that_a_receiver_may_have_is_dropped() {
    for (owners, code) in [
        ("Cat Dog", "max(Cat(), Dog()).purr()"),
        ("Cat Dog", "(Cat(), Dog())[1:][0].purr()"),
        ("Cat Dog", "next(iter((Cat(),)), Dog()).purr()"),
        ("?", "pets = {'count': 0}; pets['a'] = other; pets['a'].purr()"),
        ("Cat ?", "pets = [Cat()]; pets.append(other); pets[1].purr()"),
    ] {
        let tree =
            tree(&format!("//- a.py\nfrom pets import *\ndef f(other): {code}\n//- pets.py{PETS}"));
        assert_eq!(tree.owners_called(codelore_facts::FileId(0), "purr"), owners, "{code}");
    }
}
