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
