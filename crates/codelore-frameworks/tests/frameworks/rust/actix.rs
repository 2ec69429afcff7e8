//! Actix Web's scopes, resources and attributes.

use expect_test::expect;

use crate::check_routes;

fn shop(files: &str) -> String {
    super::package(&["actix-web", "actix-files"], files)
}

#[test]
fn scopes_resources_and_attributes_make_routes() {
    let fixture = shop(
        r#"
//- src/main.rs
mod orders;
use actix_web::{guard, http::Method, web, App, HttpServer};
async fn health() {}
fn main() {
    HttpServer::new(move || {
        App::new()
            .wrap(Logger::default())
            .service(web::scope("/api").configure(orders::configure).wrap(Login))
            .service(web::resource(["/up", "/ping"]).route(web::method(Method::HEAD).to(health)).get(health))
            .service(web::resource("/hook").guard(guard::Post()).to(health))
            .route("/any", web::to(health))
            .service(actix_files::Files::new("/static", "."))
            .wrap(Cors)
    });
}
//- src/orders.rs
use actix_web::{get, route, web, FromRequest, Result};
struct Order;
struct Clerk;
impl FromRequest for Clerk {}
pub fn configure(config: &mut web::ServiceConfig) {
    config.service(web::scope("/orders").service((show, save)).route("", web::delete().to(clear)));
}
#[get("/{id}", wrap = "Cache")]
async fn show(id: web::Path<u32>) -> Result<web::Json<Order>> {}
#[route("/", method = "PUT", method = "POST")]
async fn save(clerk: Clerk, order: web::Form<Order>) {}
async fn clear() {}
#[get("/forgotten")]
async fn forgotten() {}
//- tests/orders.rs
use actix_web::test::TestRequest;
#[test]
fn clears() {
    TestRequest::delete().uri("/api/orders").to_request();
    TestRequest::with_uri("/api/orders/7").to_request();
}
"#,
    );
    check_routes(
        &fixture,
        expect![[r#"
            ANY /any src/main.rs#health after Cors, Logger
            DELETE /api/orders src/orders.rs#clear after Cors, Logger, Login for tests/orders.rs:4
            POST /api/orders/ src/orders.rs#save takes Order after Cors, Logger, Login, Clerk
            PUT /api/orders/ src/orders.rs#save takes Order after Cors, Logger, Login, Clerk
            GET /api/orders/{id} src/orders.rs#show gives Order after Cors, Logger, Login, Cache for tests/orders.rs:5
            POST /hook src/main.rs#health after Cors, Logger
            GET /ping src/main.rs#health after Cors, Logger
            HEAD /ping src/main.rs#health after Cors, Logger
            GET /static/* actix_files.Files.new after Cors, Logger
            GET /up src/main.rs#health after Cors, Logger
            HEAD /up src/main.rs#health after Cors, Logger
        "#]],
    );
}

#[test]
fn a_glob_brings_the_names_and_an_unknown_service_is_told() {
    let fixture = shop(
        r#"
//- src/main.rs
use actix_web::*;
#[post("/login")]
async fn login() {}
#[get("/found-by-a-macro")]
async fn hidden() {}
fn main() { App::new().service(web::scope("/v1").service(login)).service(all_handlers!()); }
"#,
    );
    check_routes(
        &fixture,
        expect![[r#"
        POST /v1/login src/main.rs#login
        GET {?}/found-by-a-macro src/main.rs#hidden
        src/main.rs:6 not followed: a service that is not known
    "#]],
    );
}

#[test]
fn a_module_has_a_scope_and_a_handler_has_several_routes() {
    check_routes(
        &super::package(
            &["actix-web"],
            r#"
//- src/main.rs
use actix_web::{App, routes, scope};
#[scope("/api")]
mod api {
    use actix_web::get;
    #[get("/books")]
    pub async fn list() {}
}
#[routes]
#[get("/pens")]
#[delete("/pens/{id}")]
async fn pens() {}
fn main() { App::new().service(api::list).service(pens); }
"#,
        ),
        expect![[r#"
            GET /api/books src/main.rs#api.list
            GET /pens src/main.rs#pens
            DELETE /pens/{id} src/main.rs#pens
        "#]],
    );
}
