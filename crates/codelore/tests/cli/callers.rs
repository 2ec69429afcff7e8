//! `callers`, `outline`, and `path` between definitions.

use expect_test::expect;
use serde_json::json;

use crate::Project;

const SHAPES: &str = "
//- shapes/__init__.py
//- shapes/base.py
class Shape:
    def __init__(self, side): self.side = side
    def area(self): ...
    def describe(self): return self.area()
//- shapes/square.py
from .base import Shape
class Square(Shape):
    def area(self): return scale(self.side)
class Tile(Square):
    def area(self): return super().area()
def scale(n):
    return n and scale(n - 1)
def twice():
    first = Square(1).area()
    return first + Square(2).area()
//- shapes/report.py
from .square import Square
def report(thing, password='hunter2hunter2x9'):
    thing.area()
    thing.area()
def all_areas(squares): return map(Square.area, squares)
//- tests/test_square.py
from shapes.square import Square
def test_area(): Square(3).area()
";

#[test]
fn every_call_site_is_listed_and_the_certain_ones_first() {
    let project = Project::new(SHAPES);
    project.check(
        &["callers", "Square.area"],
        expect![[r#"
        shapes/square.py#Square.area has 4 certain calls and 3 possible calls.

        Calls
          shapes/square.py:5      Tile.area  def area(self): return super().area()
          shapes/square.py:9      twice      first = Square(1).area()
          shapes/square.py:10     twice      return first + Square(2).area()
          tests/test_square.py:2  test_area  def test_area(): Square(3).area()

        Possible: of a method that it overrides or implements
          shapes/base.py:4  Shape.describe  def describe(self): return self.area()

        Possible: on receivers of unknown type
          shapes/report.py:3  report  thing.area()
          shapes/report.py:4  report  thing.area()

        Named and not called
          shapes/report.py:5  all_areas  def all_areas(squares): return map(Square.area, squares)

        Overrides and subclasses
          shapes/square.py:5  Tile.area  def area(self): return super().area()
    "#]],
    );
    project.check(&["callers", "scale", "--json"], expect![[r#"
        {"target":"shapes/square.py#scale","calls":[{"symbol":"shapes/square.py#Square.area","path":"shapes/square.py","line":3,"text":"def area(self): return scale(self.side)","certain":true,"through":null},{"symbol":"shapes/square.py#scale","path":"shapes/square.py","line":7,"text":"return n and scale(n - 1)","certain":true,"through":null}],"mentions":[],"implementations":[],"overrides":[],"summary":{"certain":2,"possible":0,"mentions":0,"implementations":0,"overrides":0,"routes":[]}}
    "#]]);
    project.check(
        &["callers", "Shape.__init__", "--top", "1"],
        expect![[r#"
        shapes/base.py#Shape.__init__ has 3 calls.

        Calls
          shapes/square.py:9  twice  first = Square(1).area()
          and 2 more (--top 0 or --json lists all)
    "#]],
    );
    project.check(
        &["callers", "all_areas"],
        expect![[r#"
        No call of shapes/report.py#all_areas is written in this repository.
        A library, a callback or reflection may call it all the same.
    "#]],
    );
    project.check(&["callers", "shapes/base.py"], expect![[r#"
        --- stderr
        error: `shapes/base.py` stands for all of shapes/base.py
        hint: name a definition, which `codelore outline` lists; `codelore deps --reverse` gives a file's users
        --- status 2
    "#]]);
}

#[test]
fn an_impact_shows_the_callers_in_the_same_file() {
    let impact = Project::new(SHAPES).json(&["impact", "scale"]);
    let caller =
        json!({"symbol": "shapes/square.py#Square.area", "path": "shapes/square.py", "line": 3});
    assert_eq!(impact["local_callers"], json!([caller]));
}

#[test]
fn a_handler_is_called_by_the_requests_of_its_route() {
    Project::new(crate::application::LIBRARY).check(&["callers", "GET /books/{id}"], expect![[r#"
        library/books.py#show has 1 call.
        It handles GET /api/books/{book_id}.

        Calls
          tests/test_reading.py:2  test_a_book_is_shown  assert client.get("/api/books/7").status_code == 200
    "#]]);
}

#[test]
fn a_read_of_a_property_is_a_call() {
    let project = Project::new(
        "//- a.py\nclass Box:\n  @property\n  def size(self): ...\ndef twice(box: Box):\n  box.size\n  Box().size\ndef any(box): return box.size",
    );
    project.check(
        &["callers", "size"],
        expect![[r#"
            a.py#Box.size has 2 certain calls and 1 possible call.

            Calls
              a.py:5  twice  box.size
              a.py:6  twice  Box().size

            Possible: on receivers of unknown type
              a.py:7  any  def any(box): return box.size
        "#]],
    );
    assert_eq!(project.json(&["impact", "size"])["possible_callers"][0]["line"], 7);
}

const STORE: &str = "
//- Store.java
interface Store { void save(); }
//- Disk.java
class Disk implements Store { public void save() { flush(); } void flush() {} }
//- Tape.java
class Tape implements Store { public void save() {} }
//- Shop.java
class Shop { void sell(Store store) { store.save(); } }";

#[test]
fn implementations_stand_apart() {
    Project::new(STORE).check(&["callers", "Store.save"], expect![[r#"
        Store.java#Store.save has 1 call.

        Calls
          Shop.java:1  Shop.sell  class Shop { void sell(Store store) { store.save(); } }

        Implementations
          Disk.java:1  Disk.save  class Disk implements Store { public void save() { flush(); } void flush() {} }
          Tape.java:1  Tape.save  class Tape implements Store { public void save() {} }
    "#]]);
}

#[test]
fn a_path_goes_through_an_interface_but_not_from_one_implementation_to_another() {
    let project = Project::new(STORE);
    let steps = json!([
        "Shop.java#Shop.sell",
        "Store.java#Store.save",
        "Disk.java#Disk.save",
        "Disk.java#Disk.flush"
    ]);
    assert_eq!(project.json(&["path", "Shop.sell", "Disk.flush"])["path"], steps);
    assert_eq!(project.json(&["path", "Tape.save", "Disk.flush"])["path"], json!([]));
}

#[test]
fn an_outline_has_signatures_and_no_secret() {
    let project = Project::new(SHAPES);
    project.check(
        &["outline", "square.py"],
        expect![[r#"
        2  class Square(Shape)
        3    def area(self)
        4  class Tile(Square)
        5    def area(self)
        6  def scale(n)
        8  def twice()
    "#]],
    );
    project.check(
        &["outline", "report.py"],
        expect![[r#"
        2  def report(thing, password='[masked]')
        5  def all_areas(squares)
    "#]],
    );
    let found = project.json(&["find", "twice"]);
    assert_eq!(project.json(&["outline", "square.py"])["symbols"][5], found["symbols"][0]);
}
