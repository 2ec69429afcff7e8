//! Echo.

use expect_test::expect;

use crate::check_routes;

#[test]
fn middleware_follows_the_handler() {
    check_routes(
        r#"
//- go.mod
module shop
//- main.go
package main
import ("github.com/labstack/echo/v4"; "github.com/labstack/echo/v4/middleware")
type Router interface{ PUT(string, echo.HandlerFunc, ...echo.MiddlewareFunc) *echo.Route }
type Note struct{}
func main() {
    e := echo.New()
    notes := e.Group("/notes", middleware.CORS())
    notes.POST("", save, middleware.Gzip())
    notes.Add(echo.DELETE, "/:id", save)
    e.Use(middleware.Recover())
    e.File("/", "index.html")
    generated(notes, "")
}
func generated(router Router, base string) { router.PUT(base+"/:id", save) }
func save(c echo.Context) error {
    note := new(Note)
    c.Bind(note)
    return c.JSON(201, note)
}
"#,
        expect![[r#"
            GET / github.com/labstack/echo.File after middleware.Recover()
            POST /notes main.go#save takes Note gives Note after middleware.Recover(), middleware.CORS(), middleware.Gzip()
            DELETE /notes/:id main.go#save takes Note gives Note after middleware.Recover(), middleware.CORS()
            PUT /notes/:id main.go#save takes Note gives Note after middleware.Recover(), middleware.CORS()
        "#]],
    );
}
