//! The standard library's routers and clients.

use expect_test::expect;

use crate::check_routes;

#[test]
fn patterns_have_methods_and_hosts() {
    check_routes(
        r#"
//- go.mod
module shop
//- main.go
package main
import ("encoding/json"; "fmt"; "net/http"; "os"; "shop/admin")
type Item struct{}
type pages struct{}
func (pages) ServeHTTP(http.ResponseWriter, *http.Request) {}
func main() {
    mux := http.NewServeMux()
    mux.HandleFunc("POST /items/{id}", save)
    mux.Handle(http.MethodGet+" shop.test/items/{$}", logged(http.HandlerFunc(save)))
    mux.Handle(fmt.Sprintf("/%s/", "pages"), pages{})
    mux.Handle("/admin/", http.StripPrefix("/admin", admin.Handler()))
    mux.Handle("/feed", feed(newItem()))
    http.Handle("/files/", http.FileServer(http.Dir(".")))
    if len(os.Args) > 1 { http.Handle("/", logged(mux)) } else { http.Handle("/", logged(mux)) }
}
func logged(next http.Handler) http.Handler {
    return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { next.ServeHTTP(w, r) })
}
func newItem() *Item { return &Item{} }
func feed(*Item) http.HandlerFunc { return func(http.ResponseWriter, *http.Request) {} }
func save(w http.ResponseWriter, r *http.Request) {
    var item Item
    json.NewDecoder(r.Body).Decode(&item)
    json.NewEncoder(w).Encode([]Item{item})
}
//- admin/admin.go
package admin
import "net/http"
func Handler() http.Handler {
    mux := http.NewServeMux()
    mux.HandleFunc("GET /stats", stats("today"))
    return restricted(restricted(mux))
}
func stats(day string) http.HandlerFunc { return func(http.ResponseWriter, *http.Request) {} }
func restricted(next http.Handler) http.Handler {
    return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { next.ServeHTTP(w, r) })
}
"#,
        expect![[r#"
            GET /admin/stats admin/admin.go#stats after logged, restricted, restricted
            ANY /feed main.go#feed after logged
            ANY /files/ net/http.FileServer
            GET /items/{$} main.go#save takes Item gives []Item after logged, logged
            POST /items/{id} main.go#save takes Item gives []Item after logged
            ANY /pages/ main.go#pages.ServeHTTP after logged
        "#]],
    );
}

#[test]
fn requests_find_their_routes() {
    check_routes(
        r#"
//- go.mod
module shop
//- main.go
package main
import "net/http"
func main() {
    http.HandleFunc("GET /items/{id}", nil)
    http.HandleFunc("POST /items", nil)
}
//- main_test.go
package main
import ("context"; "net/http"; "net/http/httptest"; "testing")
func send(ctx context.Context, method, path string) { http.NewRequestWithContext(ctx, method, path, nil) }
func TestItems(t *testing.T) {
    httptest.NewRequest(http.MethodGet, "/items/7", nil)
    server := httptest.NewServer(nil)
    http.Post(server.URL+"/items", "text/plain", nil)
    send(t.Context(), "GET", "/items/8")
    http.Get("https://example.com/items/9")
    http.HandleFunc("/of-a-test", nil)
}
"#,
        expect![[r#"
            POST /items ? for main_test.go:7
            GET /items/{id} ? for main_test.go:5, main_test.go:8
        "#]],
    );
}
