//! Fiber.

use expect_test::expect;

use crate::check_routes;

#[test]
fn applications_are_mounted_and_guarded_by_prefix() {
    check_routes(
        r#"
//- go.mod
module shop
//- main.go
package main
import "github.com/gofiber/fiber/v2"
type Cart struct{}
type Problem struct{}
func main() {
    app, shop := fiber.New(), fiber.New()
    app.Use("/api", token)
    app.Get("/", save).Post("/login", token, save)
    app.Group("/api", token).Route("/carts", func(carts fiber.Router) { carts.All("/:id?", save) })
    shop.Add(fiber.MethodPut, "/stock", save)
    app.Mount("/shop", shop)
}
func token(c *fiber.Ctx) error { c.Get("Authorization"); return nil }
func save(c *fiber.Ctx) error {
    var cart Cart
    if c.BodyParser(&cart) != nil { return c.Status(400).JSON(Problem{}) }
    return c.JSON(cart)
}
"#,
        expect![[r#"
            GET / main.go#save takes Cart gives Cart
            ANY /api/carts/:id? main.go#save takes Cart gives Cart after token, token
            POST /login main.go#save takes Cart gives Cart after token
            PUT /shop/stock main.go#save takes Cart gives Cart
        "#]],
    );
}
