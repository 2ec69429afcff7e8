//! Type arguments, callable values, and what calls and interfaces keep.

use codelore_go::FRONTEND;
use expect_test::expect;

use crate::{check_calls, check_uses, tree};

/// Each body must call `Cat.Purr`, and leave no call open.
#[test]
fn type_arguments_reach_the_method() {
    let types = r#"
//- types.go
package a
type Cat struct{}
func (Cat) Purr() {}
type Box[T any] struct{ Item T }
func (b *Box[E]) Get() E { return b.Item }
type Shelf[T any] struct{ *Box[[]T] }
type Crate Box[Cat]
type Carrier[T any] = Box[T]
type Cats []*Cat
func Must[T any](item T, failure error) T
func Wrap[T any](item T) *Box[T]
func Last[S ~[]E, E any](items S) (E, bool)
func Map[A, B any](items []A, change func(A) B) []B
//- use.go
package a
import ("maps"; "slices"; "sync"; "sync/atomic")
func use(box Box[Cat], shelf Shelf[Cat], crate Crate, cats Cats, names map[string]Cat)"#;
    for body in [
        "box.Get().Purr()",
        "shelf.Get()[0].Purr()",
        "crate.Item.Purr()",
        "(&Carrier[Cat]{}).Get().Purr()",
        "Wrap(Cat{}).Get().Purr()",
        "Wrap[Cat](missing).Item.Purr()",
        "cat, _ := Last(cats); cat.Purr()",
        "Map([]int{}, func(int) Cat { return Cat{} })[0].Purr()",
        "Must(Last(cats)).Purr()",
        "get := box.Get; get().Purr()",
        "make(map[int]Cats)[0][0].Purr()",
        "for _, cat := range slices.Collect(maps.Values(names)) { cat.Purr() }",
        "for _, cat := range slices.Backward(cats) { cat.Purr() }",
        "sync.OnceValue(box.Get)().Purr()",
        "type A = interface{ Get() Cat }; type B struct{ A }; B{}.Get().Purr()",
        "var held struct{ atomic.Pointer[Cat] }; held.Load().Purr()",
    ] {
        let tree = tree(&format!("{types} {{ {body} }}"));
        let uses = &tree.links.uses[1];
        let mut used =
            uses.uses.iter().map(|used| tree.facts(used.to.file).local_id(used.to.definition));
        assert!(used.any(|id| id == "Cat.Purr") && uses.possible_calls.is_empty(), "{body}");
    }
}

#[test]
fn a_receiver_has_the_constraints_of_its_type() {
    check_uses(
        "
//- a.go
package a
type Named interface{ Name() string }
type Index[K any, V Named] struct{}
//- b.go
package a
func (Index[_, Item]) Add(item Item) { item.Name() }
",
        expect![[r#"
            a.go#Index mentions a.go#Named
            b.go#Index.Add calls a.go#Named.Name
            b.go#Index.Add mentions a.go#Index
        "#]],
    );
}

#[test]
fn calls_keep_their_arguments_and_outside_paths() {
    check_calls(
        r#"
//- a.go
package a
import ("database/sql"; web "net/http"; "github.com/go-chi/chi/v5")
type Server struct { *chi.Mux; Port int `env:"PORT"` }
type Client = web.Client
func list(web.ResponseWriter, *web.Request)
func serve(server Server, client *Client) {
    path := "/users"
    server.Get(path, list)
    path += "/all"
    web.HandleFunc(path, func() {})
    client.Get("/a" + "/b")
    db, _ := sql.Open("sqlite", "")
    db.Ping()
    _ = web.Server{Addr: ":80"}
}
"#,
        expect![[r#"
            a.go#Server.Port @#tag(`env:"PORT"`)
            a.go:8 github.com/go-chi/chi/v5.Mux().Get(`/users`, #list)
            a.go:10 net/http.HandleFunc(external, a function)
            a.go:11 net/http.Client().Get(external)
            a.go:12 database/sql.Open(`sqlite`, ``)
            a.go:13 database/sql.Open().0.Ping()
            a.go:14 net/http.Server(Addr=`:80`)
        "#]],
    );
}

#[test]
fn only_a_signature_changes_the_interface() {
    let digest = |code| FRONTEND.facts_of("a.go", &format!("package a\n{code}")).interface_digest();
    let before = digest("func Find() Cat { return Cat{} }");
    assert_eq!(before, digest("func Find() Cat { type row struct{ a int }; return load(1) }"));
    assert_ne!(before, digest("func Find() *Cat { return nil }"));
}
