//! axum's routers, and the clients that request them.

use expect_test::expect;

use crate::check_routes;

fn shop(files: &str) -> String {
    super::package(
        &["axum", "axum-test", "tower", "tower-http", "reqwest", "utoipa", "utoipa-axum"],
        files,
    )
}

#[test]
fn nested_routers_have_every_prefix_and_only_the_layers_around_them() {
    let fixture = shop(
        r#"
//- src/main.rs
mod carts;
use axum::{middleware, routing::get, Router};
const API: &str = "/api";
const VERSION: &str = "v2";
async fn health() {}
async fn require_login() {}
async fn main() {
    let mut app = Router::new()
        .nest(&format!("{API}/{VERSION}/carts"), carts::router())
        .route_layer(middleware::from_fn_with_state(1, require_login))
        .route("/", get(health))
        .nest_service("/assets", tower_http::services::ServeDir::new("assets"));
    if cfg!(debug_assertions) {
        app = app.route("/debug", get(|| async { "on" }));
    }
    #[cfg(feature = "metrics")]
    let app = app.route(concat!("/met", "rics"), get(health));
    let app = app.layer(tower::ServiceBuilder::new().layer(Trace).layer(Timeout::new(5).soft()));
    axum::serve(listener, app.with_state(1)).await.unwrap();
}
//- src/carts.rs
use axum::extract::{FromRequestParts, Path};
use axum::routing::{on, post, MethodFilter};
use axum::{Json, Router};
struct Customer;
impl<S> FromRequestParts<S> for Customer {}
struct Cart;
struct NewCart;
type Reply<T> = Result<Json<T>, Error>;
pub fn router() -> Router {
    Router::new()
        .route("/", post(create).layer(Limit).get(list))
        .route("/{id}", on(MethodFilter::PUT.or(MethodFilter::PATCH), update))
}
async fn create(who: Customer, Json(cart): Json<NewCart>) -> Reply<Cart> {}
async fn list(who: Option<Customer>) -> Result<(u16, Json<Vec<Cart>>), Json<Error>> {}
async fn update(Path(id): Path<u32>) -> Result<(), Json<Error>> {}
"#,
    );
    check_routes(
        &fixture,
        expect![[r#"
            GET / src/main.rs#health after Trace, Timeout(5)
            GET /api/v2/carts src/carts.rs#list gives Vec<Cart> after Trace, Timeout(5), require_login, Option<Customer>
            POST /api/v2/carts src/carts.rs#create takes NewCart gives Cart after Trace, Timeout(5), require_login, Limit, Customer
            PATCH /api/v2/carts/{id} src/carts.rs#update after Trace, Timeout(5), require_login
            PUT /api/v2/carts/{id} src/carts.rs#update after Trace, Timeout(5), require_login
            ANY /assets/* tower_http.services.ServeDir.new after Trace, Timeout(5)
            GET /debug src/main.rs:14 if cfg!(debug_assertions) after Trace, Timeout(5)
            GET /metrics src/main.rs#health if cfg(feature = "metrics") after Trace, Timeout(5)
        "#]],
    );
}

#[test]
fn routers_are_followed_through_functions_methods_and_branches() {
    let fixture = shop(
        r#"
//- src/main.rs
use axum::{routing::*, Router};
struct Server { admin: bool }
impl Server {
    fn app(&self) -> Router {
        let admin = if self.admin { Router::new().route("/users", delete(ban)) } else { Router::new() };
        let mut app = Self::with_docs(Router::new()).nest("/admin", admin);
        for (path, page) in [("/a", ban), ("/b", docs)] {
            app = app.route(path, any(page));
        }
        app
    }
    fn with_docs(router: Router) -> Router { router.route("/docs", get(docs)) }
}
async fn ban() {}
async fn docs() {}
"#,
    );
    check_routes(
        &fixture,
        expect![[r#"
            ANY /a src/main.rs#ban
            DELETE /admin/users src/main.rs#ban if self.admin
            ANY /b src/main.rs#docs
            GET /docs src/main.rs#docs
        "#]],
    );
}

#[test]
fn an_unknown_router_leaves_the_prefix_of_the_unmounted_ones_open() {
    let fixture = shop(
        r#"
//- src/main.rs
use axum::{routing::get, Router};
async fn page() {}
fn plugin() -> Router { Router::new().route("/page", get(page)) }
fn serve(registry: Registry) {
    let app = Router::new().route("/", get(page)).nest("/plugins", registry.router());
    app.into_make_service();
}
"#,
    );
    check_routes(
        &fixture,
        expect![[r#"
        GET / src/main.rs#page
        GET {?}/page src/main.rs#page
        src/main.rs:5 not followed: a router that is not known
    "#]],
    );
}

#[test]
fn utoipa_takes_paths_from_the_handlers() {
    let fixture = shop(
        r#"
//- src/main.rs
use utoipa_axum::{router::OpenApiRouter, routes};
const ITEM: &str = "/{id}";
#[utoipa::path(get, path = ITEM, responses((status = 200, body = Item)))]
async fn show() {}
#[utoipa::path(method(put, patch), path = "/")]
async fn save() {}
fn main() {
    let items = OpenApiRouter::new().routes(routes!(show)).routes(routes!(save));
    let (router, api) = OpenApiRouter::new().nest("/items", items).split_for_parts();
    axum::serve(listener, router);
}
"#,
    );
    check_routes(
        &fixture,
        expect![[r#"
        PATCH /items src/main.rs#save
        PUT /items src/main.rs#save
        GET /items/{id} src/main.rs#show
    "#]],
    );
}

#[test]
fn clients_request_routes_and_tests_serve_none() {
    let fixture = shop(
        r#"
//- src/lib.rs
use axum::{routing::get, Router};
async fn show() {}
async fn edit() {}
pub fn app() -> Router { Router::new().route("/items/{id}", get(show).put(edit)) }
#[cfg(test)]
mod tests {
    use super::*;
    use axum::http::{Method, Request};
    #[tokio::test]
    async fn edits() {
        let app = app().route("/only-here", get(show));
        Request::builder().uri("/items/1").method(Method::PUT).body(());
        Request::get("/items/2").body(());
    }
}
//- tests/api.rs
struct Running { address: String, client: reqwest::Client }
impl Running {
    async fn item(&self, id: u32) {
        let reply = self.client.get(format!("{}/items/{id}", self.address)).send().await;
        reply.unwrap().headers().get("/items/3");
    }
}
#[test]
fn shows() {
    axum_test::TestServer::new(shop::app()).unwrap().put("/items/4");
}
fn edit(client: &reqwest::Client, base: &reqwest::Url) {
    client.put(base.join("items/5").unwrap());
}
"#,
    );
    check_routes(
        &fixture,
        expect![[r#"
            GET /items/{id} src/lib.rs#show for src/lib.rs:13, tests/api.rs:4
            PUT /items/{id} src/lib.rs#edit for src/lib.rs:12, tests/api.rs:10, tests/api.rs:13
        "#]],
    );
}

#[test]
fn a_router_of_ours_is_not_axums() {
    let fixture = shop(
        r#"
//- src/main.rs
use axum::*;
struct Router;
impl Router {
    fn new() -> Router { Router }
    fn route(self, path: &str, page: u32) -> Router { self }
}
fn main() { Router::new().route("/", routing::get(main)); }
"#,
    );
    check_routes(&fixture, expect![[""]]);
}

#[test]
fn a_router_that_is_mounted_may_be_served_by_itself_too() {
    let fixture = shop(
        r#"
//- src/main.rs
use axum::{routing::get, Extension, Router};
type Routes = Router<State>;
async fn page() {}
fn main(base: Base) {
    let pages = Routes::new().route("/page", get(page));
    let app = Router::new().nest("/old", pages.clone()).merge(pages.layer(Audit));
    let app = if base.is_empty() { app } else { Router::new().nest(base.path(), app) };
    axum::serve(listener, app.layer(Trace).layer(Extension(base)));
}
"#,
    );
    check_routes(
        &fixture,
        expect![[r#"
        GET /old/page src/main.rs#page after Trace
        GET /page src/main.rs#page after Trace, Audit
        src/main.rs:7 not followed: a prefix that the routes may be given
    "#]],
    );
}

#[test]
fn a_trait_of_ours_may_add_to_a_router() {
    let fixture = shop(
        r#"
//- src/main.rs
use axum::{handler::Handler, routing::get, Router};
trait Pages { fn with_pages(self) -> Self; }
impl Pages for Router {
    fn with_pages(self) -> Self { self.route("/page", get(page.layer(Audit))) }
}
async fn page() {}
fn main() { axum::serve(listener, Router::new().nest("/site", Router::new().with_pages())); }
"#,
    );
    check_routes(
        &fixture,
        expect![[r#"
            GET /site/page src/main.rs#page after Audit
        "#]],
    );
}

#[test]
fn a_typed_route_has_the_path_of_its_first_parameter() {
    check_routes(
        &super::package(
            &["axum", "axum-extra"],
            r#"
//- src/main.rs
use axum::{Json, Router};
use axum_extra::routing::{RouterExt, TypedPath};
#[derive(TypedPath)]
#[typed_path("/books/{id}", rejection(Missing))]
struct OneBook { id: u32 }
#[derive(TypedPath)]
#[typed_path("/books")]
struct Books;
struct Draft;
async fn show(OneBook { id }: OneBook) {}
async fn add(_: Books, Json(draft): Json<Draft>) {}
fn app() -> Router { Router::new().typed_get(show).typed_post(add) }
"#,
        ),
        expect![[r#"
            POST /books src/main.rs#add takes Draft
            GET /books/{id} src/main.rs#show
        "#]],
    );
}
