//! chi.

use expect_test::expect;

use crate::check_routes;

#[test]
fn routers_nest_and_mount() {
    check_routes(
        r#"
//- go.mod
module shop
//- main.go
package main
import ("net/http"; "github.com/go-chi/chi/v5"; "github.com/go-chi/chi/v5/middleware"; "github.com/gin-gonic/gin"; "github.com/samber/lo")
type books struct{}
func (b books) routes() http.Handler {
    r := chi.NewRouter()
    r.Get("/{id}", b.show)
    return r
}
func (books) show(http.ResponseWriter, *http.Request) {}
func (b books) attach(r chi.Router) { r.Get("/latest", b.show) }
func owner(next http.Handler) http.Handler { return next }
func main() {
    r := chi.NewRouter()
    r.Use(middleware.Logger)
    r.Route("/api", func(r chi.Router) {
        r.Mount("/books", books{}.routes())
        r.Group(func(r chi.Router) {
            r.Use(owner)
            r.Method("PURGE", "/cache", nil)
        })
        r.With(owner).Post("/notes", nil)
        r.Handle("/open", nil)
    })
    lo.Ternary(true, books{}, books{}).(books).attach(r)
    old := gin.New()
    old.GET("/old/page", nil)
    r.Mount("/old", old)
    r.Mount("/debug", middleware.Profiler())
}
"#,
        expect![[r#"
            GET /api/books/{id} main.go#books.show after middleware.Logger
            PURGE /api/cache ? after middleware.Logger, owner
            POST /api/notes ? after middleware.Logger, owner
            ANY /api/open ? after middleware.Logger
            ANY /debug/* github.com/go-chi/chi/middleware.Profiler after middleware.Logger
            GET /latest main.go#books.show after middleware.Logger
            GET /old/page ? after middleware.Logger
        "#]],
    );
}

#[test]
fn a_mount_that_is_not_followed_hides_the_prefix() {
    check_routes(
        r#"
//- go.mod
module shop
//- main.go
package main
import ("net/http"; "github.com/go-chi/chi/v5")
func main() {
    plugins := make(chan http.Handler)
    go offer(plugins)
    chi.NewRouter().Mount("/plugin", <-plugins)
}
func offer(plugins chan http.Handler) {
    r := chi.NewRouter()
    r.Get("/status", nil)
    plugins <- r
}
"#,
        expect![[r#"
            ANY /plugin/* ?
            GET {?}/status ?
            main.go:6 not followed: a router that is not known
        "#]],
    );
}

#[test]
fn a_handler_that_is_embedded_leads_to_its_router() {
    check_routes(
        r#"
//- go.mod
module shop
//- main.go
package main
import ("github.com/go-chi/chi/v5"; "shop/music")
func main() { chi.NewRouter().Mount("/music", create()) }
func create() *music.API { return music.New() }
//- music/music.go
package music
import ("net/http"; "github.com/go-chi/chi/v5")
type API struct{ http.Handler }
func New() *API {
    api := &API{}
    api.Handler = api.routes()
    return api
}
func (api *API) routes() http.Handler {
    inner := chi.NewRouter()
    inner.Get("/albums", nil)
    return lowered(inner)
}
func lowered(r chi.Router) http.Handler {
    return http.HandlerFunc(func(w http.ResponseWriter, q *http.Request) { r.ServeHTTP(w, q) })
}
"#,
        expect![[r#"
            GET /music/albums ? after lowered
        "#]],
    );
}
