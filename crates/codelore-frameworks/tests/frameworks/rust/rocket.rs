//! Rocket's mounts, attributes and request guards.

use expect_test::expect;

use crate::check_routes;

fn shop(files: &str) -> String {
    super::package(&["rocket"], files)
}

#[test]
fn lists_of_routes_are_mounted_with_their_guards() {
    let fixture = shop(
        r#"
//- src/main.rs
#[macro_use]
extern crate rocket;
mod notes;
#[get("/")]
fn index() {}
#[route(HEAD, uri = "/up")]
fn up() {}
#[get("/never")]
fn never() {}
#[launch]
fn rocket() -> _ {
    rocket::build()
        .mount("/", routes![index, up])
        .mount(["/api", "/notes"].concat(), notes::routes())
        .mount("/files", rocket::fs::FileServer::from("files"))
        .attach(notes::stage())
}
//- src/notes.rs
use rocket::{fairing::AdHoc, serde::json::Json, Route, State};
struct Note;
type Reply = Result<Json<Note>, Error>;
pub fn routes() -> Vec<Route> {
    let mut all = Vec::new();
    all.append(&mut routes![list]);
    if editable() {
        all.extend(routes![save]);
    }
    all
}
pub fn stage() -> AdHoc {
    AdHoc::on_ignite("old", |rocket| async { rocket.mount("/old", routes![list]) })
}
#[get("/?<page>")]
fn list(page: u32, store: &State<Store>) -> Json<Vec<Note>> {}
#[put("/<id>", data = "<note>")]
fn save(id: u32, author: Author, note: Json<Note>) -> Reply {}
//- tests/notes.rs
use rocket::local::blocking::Client;
#[test]
fn saves() {
    let client = Client::tracked(start()).expect("it starts");
    client.put("/api/notes/3").dispatch();
}
"#,
    );
    check_routes(
        &fixture,
        expect![[r#"
        GET / src/main.rs#index
        GET /api/notes src/notes.rs#list gives Vec<Note>
        PUT /api/notes/<id> src/notes.rs#save if editable() takes Note gives Note after Author for tests/notes.rs:5
        GET /files/<path..> rocket.fs.FileServer.from
        GET /old src/notes.rs#list gives Vec<Note>
        HEAD /up src/main.rs#up
    "#]],
    );
}

#[test]
fn okapi_lists_routes_but_its_settings_and_its_own_mount_are_gaps() {
    check_routes(
        &super::package(
            &["rocket", "rocket_okapi"],
            r#"
//- src/main.rs
use rocket::get;
use rocket_okapi::{mount_endpoints_and_merged_docs, openapi, openapi_get_routes, openapi_get_routes_spec};
#[openapi(tag = "Books")]
#[get("/books")]
fn books() {}
#[openapi]
#[get("/pens")]
fn pens() {}
fn main() {
    let settings = rocket_okapi::settings::OpenApiSettings::new();
    let mut server = rocket::build()
        .mount("/v1", openapi_get_routes![books])
        .mount("/v2", openapi_get_routes![settings: books, pens]);
    mount_endpoints_and_merged_docs! {
        server, "/v3".to_owned(), settings,
        "/office" => openapi_get_routes_spec![settings: pens],
    };
}
"#,
        ),
        expect![[r#"
            GET /v1/books src/main.rs#books
            src/main.rs:13 not followed: a route whose handler is not known
            src/main.rs:14 not followed: routes that are not known
        "#]],
    );
}
