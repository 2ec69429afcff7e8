//! gorilla/mux, and tables of routes.

use expect_test::expect;

use crate::check_routes;

#[test]
fn a_chain_builds_one_route() {
    check_routes(
        r#"
//- go.mod
module shop
//- main.go
package main
import ("net/http"; "github.com/gorilla/mux")
func show(http.ResponseWriter, *http.Request) {}
func signedIn(next http.Handler) http.Handler { return next }
func main() {
    r := mux.NewRouter().StrictSlash(true)
    api := r.PathPrefix("/api/").Subrouter()
    api.HandleFunc("/items/{id:[0-9]+}", show).Methods(http.MethodGet, "PUT").Name("item")
    api.Use(signedIn)
    api.Methods("POST").Subrouter().Path("/orders").HandlerFunc(show)
    r.PathPrefix("/static/").Handler(http.FileServer(nil))
    r.Path("/ping").Subrouter().Methods("GET").HandlerFunc(show)
    r.Get("item").URL("id", "1")
}
"#,
        expect![[r#"
            GET /api/items/{id:[0-9]+} main.go#show after signedIn
            PUT /api/items/{id:[0-9]+} main.go#show after signedIn
            POST /api/orders main.go#show after signedIn
            GET /ping main.go#show
            ANY /static/* net/http.FileServer
        "#]],
    );
}

#[test]
fn tables_are_unrolled() {
    check_routes(
        r#"
//- go.mod
module shop
//- main.go
package main
import ("net/http"; "github.com/gorilla/mux")
func show(http.ResponseWriter, *http.Request) {}
func main() {
    r := mux.NewRouter()
    for _, route := range append(routes, Route{Method: "PUT", Path: "/named", Serve: show}) {
        r.Methods(route.Method).Path(route.Path).Handler(route.Serve)
    }
    for path, serve := range map[string]http.HandlerFunc{about: show, "/terms": show} {
        r.HandleFunc(path, serve)
    }
    for _, page := range []struct{ method, path string }{{"HEAD", "/unnamed"}} {
        r.HandleFunc(page.path, show).Methods(page.method)
    }
}
//- table.go
package main
import "net/http"
const about = "/about"
type Route struct {
    Method, Path string
    Serve http.HandlerFunc
}
type Routes []Route
var routes = Routes{Route{"GET", "/typed", show}, {"POST", "/elided", show}}
"#,
        expect![[r#"
            ANY /about main.go#show
            POST /elided main.go#show
            PUT /named main.go#show
            ANY /terms main.go#show
            GET /typed main.go#show
            HEAD /unnamed main.go#show
        "#]],
    );
}

#[test]
fn a_prefix_may_be_stripped_by_hand() {
    check_routes(
        r#"
//- go.mod
module shop
//- main.go
package main
import ("net/http"; "github.com/gorilla/mux")
type Tags struct{ *mux.Router }
type Front struct{ Tags *Tags }
func (f *Front) ServeHTTP(w http.ResponseWriter, r *http.Request) {
    http.StripPrefix("/api", f.Tags).ServeHTTP(w, r)
}
func show(http.ResponseWriter, *http.Request) {}
func timed(next http.Handler) http.Handler { return next }
func chain(last http.HandlerFunc, first ...func(http.Handler) http.Handler) http.Handler {
    return http.HandlerFunc(func(http.ResponseWriter, *http.Request) {})
}
func resource(r *mux.Router, path string, writable bool) {
    r.Handle(path, chain(show, timed)).Methods("GET")
    if writable { r.HandleFunc(path, show).Methods("PUT") }
}
func newTags() *Tags {
    tags := &Tags{Router: mux.NewRouter()}
    resource(tags.Router, "/tags", true)
    resource(tags.Router, "/colours", false)
    return tags
}
"#,
        expect![[r#"
            GET /api/colours main.go#show after chain
            GET /api/tags main.go#show after chain
            PUT /api/tags main.go#show
        "#]],
    );
}
