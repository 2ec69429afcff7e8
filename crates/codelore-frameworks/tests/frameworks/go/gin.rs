//! Gin, and the ways in which Go passes a router around.

use expect_test::expect;

use crate::check_routes;

#[test]
fn groups_add_prefixes_and_middleware_in_order() {
    check_routes(
        r#"
//- go.mod
module shop
//- main.go
package main
import ("net/http"; "github.com/gin-gonic/gin"; "shop/orders")
func main() {
    engine := gin.New()
    engine.GET("ping", func(c *gin.Context) {})
    engine.Use(gin.Logger())
    api := engine.Group(orders.Root+"/v1", signedIn)
    orders.Register(api.Group("/orders"))
    if debug() {
        api.Group("/debug").Use(signedIn).Match([]string{http.MethodGet, "PUT"}, "", signedIn)
    }
    engine.Static("/assets", "public")
    engine.RouterGroup.Any("/echo", signedIn)
}
func debug() bool
func signedIn(c *gin.Context) { c.Get("/user") }
//- orders/orders.go
package orders
import ("net/http"; "github.com/gin-gonic/gin")
const Root = "/api"
type Order struct{}
type Draft struct{}
type Problem struct{}
func Register(group *gin.RouterGroup) {
    group.GET("", list)
    group.POST("/:id", limited(3), create)
}
func limited(count int) gin.HandlerFunc { return func(c *gin.Context) {} }
func all() ([]*Order, error)
func list(c *gin.Context) {
    found, _ := all()
    c.JSON(200, found)
}
func create(c *gin.Context) {
    var draft Draft
    if err := c.ShouldBindJSON(&draft); err != nil {
        c.JSON(http.StatusBadRequest, Problem{})
    }
    c.JSON(http.StatusCreated, &Order{})
}
"#,
        expect![[r#"
            GET /api/v1/debug main.go#signedIn if debug() after gin.Logger(), signedIn, signedIn
            PUT /api/v1/debug main.go#signedIn if debug() after gin.Logger(), signedIn, signedIn
            GET /api/v1/orders orders/orders.go#list gives []Order after gin.Logger(), signedIn
            POST /api/v1/orders/:id orders/orders.go#create takes Draft gives Order after gin.Logger(), signedIn, limited(3)
            GET /assets/*filepath github.com/gin-gonic/gin.Static after gin.Logger()
            ANY /echo main.go#signedIn after gin.Logger()
            GET /ping main.go:5
        "#]],
    );
}

#[test]
fn a_router_is_followed_through_structs_and_interfaces() {
    check_routes(
        r#"
//- go.mod
module shop
//- server.go
package main
import "github.com/gin-gonic/gin"
type Module interface{ Attach(gin.IRouter) }
type Server struct {
    *gin.Engine
    api *gin.RouterGroup
}
func newServer() (server *Server, err error) {
    server = &Server{Engine: gin.Default()}
    server.api = server.Group("/api")
    return
}
func (s *Server) attach(modules ...Module) {
    for _, module := range modules { module.Attach(s.api) }
}
//- health.go
package main
func (s *Server) health() { s.api.GET("/health", nil) }
//- main.go
package main
func main() {
    server, _ := newServer()
    server.health()
    Admin{server}.attach()
    server.attach(Carts{}, new(Users))
}
//- modules.go
package main
import "github.com/gin-gonic/gin"
type Carts struct{}
type Users struct{}
func (c Carts) Attach(router gin.IRouter) { router.GET("/carts", c.list) }
func (Carts) list(*gin.Context) {}
func (u *Users) Attach(router gin.IRouter) { router.DELETE("/users", u.remove) }
func (*Users) remove(*gin.Context) {}
type Admin struct{ *Server }
func (a Admin) attach() { a.api.GET("/admin", nil) }
func unused(group *gin.RouterGroup) { group.GET("/lost", nil) }
"#,
        expect![[r#"
            GET /api/admin ?
            GET /api/carts modules.go#Carts.list
            GET /api/health ?
            DELETE /api/users modules.go#Users.remove
            GET {?}/lost ?
        "#]],
    );
}

#[test]
fn a_registry_is_filled_by_init_functions() {
    check_routes(
        r#"
//- go.mod
module shop
//- a.go
package main
import "github.com/gin-gonic/gin"
var registry []func(*gin.RouterGroup)
func main() {
    var group *gin.RouterGroup
    group = gin.New().Group("/v2")
    for _, register := range registry { register(group) }
}
//- b.go
package main
import "github.com/gin-gonic/gin"
func init() { registry = append(registry, books) }
func books(group *gin.RouterGroup) { group.GET("/books", nil) }
"#,
        expect![[r#"
            GET /v2/books ?
        "#]],
    );
}

#[test]
fn a_namesake_is_no_router() {
    check_routes(
        r#"
//- go.mod
module shop
//- main.go
package main
import gin "example.com/spirits"
func main() { gin.New().GET("/bottle", nil) }
"#,
        expect![[""]],
    );
}
