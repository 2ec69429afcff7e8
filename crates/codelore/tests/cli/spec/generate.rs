//! What is written, what is dropped, and what a rerun does.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use expect_test::expect;

use super::*;

fn generated() -> (Project, Server) {
    let server = Server::new(faithful);
    let project = depot(&server);
    assert_eq!(generate(&project)["written"], 6);
    (project, server)
}

fn steps(server: &Server, from: usize) -> String {
    server.calls()[from..].iter().map(Call::step).collect::<Vec<_>>().join(" ")
}

#[test]
fn five_stages_write_the_specs_and_a_rerun_changes_nothing() {
    let (project, server) = generated();
    let files = project.files_in("openspec");
    let specs = files.iter().filter(|it| it.0.ends_with(".md"));
    let all: String = specs.map(|(path, text)| format!("=== {path}\n{text}")).collect();
    expect_test::expect_file!["depot.txt"].assert_eq(&all);
    let last = server.calls().into_iter().rfind(|it| it.step() == "architecture").unwrap();
    for earlier in ["Depot prices parcels.", "SHALL have a weight", "POST /parcels", "<cycles>"] {
        assert!(last.user().contains(earlier), "{earlier} is not in {}", last.user());
    }

    let calls = server.calls().len();
    assert_eq!(generate(&project)["specs"], json!([]));
    assert_eq!((project.files_in("openspec"), server.calls().len()), (files, calls));
    assert_eq!(project.json(&["drift"])["stale"], json!([]));
}

#[test]
fn a_dry_run_needs_no_model_writes_nothing_and_foretells_the_run() {
    let server = Server::new(faithful);
    let mut project = depot(&server);
    project.variables.clear();
    let plan = project.json(&["spec", "generate", "--dry-run"]);
    assert!(!project.root().join("openspec").exists() && !project.root().join(".lore").exists());
    assert_eq!(plan["held_out"].as_array().unwrap().len(), 5);
    assert_eq!(strings(&plan["stages"][3]["files"]), ["depot/orders/routes.py"]);
    assert!(project.run(&["spec", "generate"]).stderr.contains("needs a model"));

    project.set_variables(server.environment());
    let run = generate(&project);
    assert_eq!(plan["held_out"], run["held_out"]);
    (0..5).for_each(|it| assert_eq!(plan["stages"][it]["files"], run["stages"][it]["files"]));
}

#[test]
fn what_the_code_does_not_bear_out_is_dropped_and_reported() {
    let server = Server::new(|call| {
        let mut all = truths(call.step());
        let says =
            |symbol, more| requirement(symbol, &format!("`{symbol}` SHALL do its work."), more);
        match call.step() {
            "entities" => {
                all[0]["fields"].as_array_mut().unwrap().push(named("colour", "Its colour."));
                all[0]["relationships"] = json!([named("Flask", "Belongs to one.")]);
                all.push(says("Invoice", json!({})));
            }
            "services" => {
                all[0]["rules"] = json!(["It refuses 45 kg.", "It calls `send_mail`."]);
                all[0]["dependencies"] = json!(["create_parcel"]);
                all.push(requirement("create_parcel", "It SHALL be robust.", json!({})));
                all.push(says("create_parcel", json!({"scenarios": []})));
            }
            "api" => {
                all[0]["request"] = json!([named("token", "A key.")]);
                all.push(says("create_parcel", json!({"method": "DELETE", "route": "/parcels"})));
                all.push(says("create_parcel", json!({"method": "POST", "route": "/users"})));
            }
            _ => {}
        }
        reply(call, all)
    });
    let project = depot(&server);
    let run = generate(&project);
    let dropped = run["dropped"].as_array().unwrap().iter();
    let dropped: String =
        dropped.map(|it| format!("{}: {}\n", it["claim"], it["reason"])).collect();
    expect![[r#"
        "Parcel: colour": "the type has no such field"
        "Parcel: Flask": "neither type names the other"
        "Invoice": "it is not in the code that was shown"
        "accept: It refuses 45 kg.": "what it cites does not have the figure 45"
        "accept: It calls `send_mail`.": "the code has no `send_mail`"
        "accept: create_parcel": "the code that it cites does not use it"
        "create_parcel": "its statement says nothing"
        "create_parcel": "it has no scenario"
        "create_parcel: token": "the code that it cites does not take it"
        "create_parcel /parcels": "the code that it cites does not serve DELETE at /parcels"
        "create_parcel /users": "the code that it cites has no route /users"
    "#]]
    .assert_eq(&dropped);
    let all: String = project.files_in("openspec").into_values().collect();
    for invented in
        ["colour", "Invoice", "45 kg", "send_mail", "robust", "token", "DELETE", "/users"]
    {
        assert!(!all.contains(invented), "{invented}");
    }
    assert_eq!(run["written"], 6);
}

#[test]
fn a_failed_stage_writes_nothing_and_a_rerun_resumes() {
    let is_broken = Arc::new(AtomicBool::new(true));
    let flag = Arc::clone(&is_broken);
    let server = Server::new(move |call| match call.step() {
        "services" if flag.load(SeqCst) && call.user().contains("def add_tax") => {
            Response::text("No.")
        }
        _ => faithful(call),
    });
    let project = depot(&server);
    let run = project.run(&["spec", "generate"]);
    assert!(
        run.status == 2 && run.stderr.contains("the stage `services` failed"),
        "{}",
        run.stderr
    );
    assert!(
        project.read(ORDERS).contains("Parcel") && !project.read(ORDERS).contains("Weight limit")
    );

    is_broken.store(false, SeqCst);
    let calls = server.calls().len();
    generate(&project);
    assert_eq!(steps(&server, calls), "services api architecture review");
    assert_eq!(project.files_in("openspec"), generated().0.files_in("openspec"));
}

#[test]
fn a_reply_that_is_cut_off_is_asked_for_in_halves() {
    let server = Server::new(|call| match call.user().matches("<file path").count() {
        5.. if call.step() == "services" => Response::cut_off("{\"requirements\": ["),
        _ => faithful(call),
    });
    assert_eq!(generate(&depot(&server))["written"], 6);
}

#[test]
fn a_rerun_redoes_only_what_is_stale() {
    let server = Server::new(|call| {
        let limit = if call.user().contains("LIMIT = 25") { "25 kg" } else { "30 kg" };
        let all = truths(call.step()).into_iter().map(|it| it.to_string().replace("30 kg", limit));
        reply(call, all.map(|it| serde_json::from_str(&it).unwrap()).collect())
    });
    let project = depot(&server);
    generate(&project);
    let (before, calls) = (project.files_in("openspec"), server.calls().len());
    let answer = || {
        let mut without_model = project.command(env!("CARGO_BIN_EXE_codelore"), &project.root());
        server.environment().iter().for_each(|it| _ = without_model.env_remove(it.0));
        String::from_utf8(without_model.args(["query", "anvil"]).output().unwrap().stdout).unwrap()
    };
    assert!(answer().contains(ORDERS) && answer().contains("31 kg"), "{}", answer());
    assert_eq!(project.json(&["search", "anvil"])["hits"][0]["path"], ORDERS);

    project.replace("depot/orders/intake.py", "LIMIT = 30", "LIMIT = 25");
    let drift = project.run(&["drift"]);
    assert!(drift.status == 1 && drift.stdout.contains(ORDERS), "{}", drift.stdout);
    assert!(!answer().contains("31 kg"));

    // All but the entity read the limit, themselves or through a helper.
    assert_eq!(generate(&project)["repaired"], 5);
    assert!(!steps(&server, calls).contains("entities"));
    let [old, new] = [before, project.files_in("openspec")].map(|files| {
        let lines = files.values().flat_map(|text| text.lines());
        Vec::from_iter(lines.map(|line| line.split(" <!--").next().unwrap().to_owned()))
    });
    let changed: Vec<_> = old.iter().zip(&new).filter(|it| it.0 != it.1).collect();
    assert!(matches!(changed[..], [(_, line)] if line.contains("above 25 kg")), "{changed:?}");
    assert_eq!((old.len(), project.run(&["drift"]).status), (new.len(), 0));
}

#[test]
fn requirements_follow_code_that_moves_and_go_with_code_that_is_deleted() {
    let (project, server) = generated();
    let calls = server.calls().len();
    let folder = project.root().join("depot/orders");
    std::fs::rename(folder.join("routes.py"), folder.join("web.py")).unwrap();
    assert_eq!(generate(&project)["repaired"], 1);
    assert!(project.read("openspec/specs/api/spec.md").contains("in `depot/orders/web.py`"));
    assert!(!steps(&server, calls).contains("api"));

    std::fs::remove_file(folder.join("web.py")).unwrap();
    let run = generate(&project);
    assert_eq!(run["specs"][0], json!({"path": "openspec/specs/api/spec.md", "state": "removed"}));
    assert_eq!(project.run(&["drift"]).status, 0);
}

#[test]
fn a_renamed_folder_keeps_its_requirements_and_its_held_out_files() {
    let (project, server) = generated();
    let (calls, before) = (server.calls().len(), generate(&project)["held_out"].to_string());
    std::fs::rename(project.root().join("depot"), project.root().join("store")).unwrap();
    for (path, text) in project.files_in("store") {
        // Only the imports at the top of a file change, so that every definition stays the same.
        let text = format!("\n{text}").replace("\nfrom depot", "\nfrom store");
        project.write(&format!("store/{path}"), text.replace("\nimport depot", "\nimport store"));
    }
    let run = generate(&project);
    assert_eq!(run["held_out"].to_string(), before.replace("depot/", "store/"));
    assert_eq!((&run["removed"], steps(&server, calls)), (&json!(0), String::new()));
    assert_eq!(project.run(&["drift"]).status, 0);
}

const PREFIXED: &str = r#"
from fastapi import APIRouter, FastAPI
from depot.orders.intake import accept
from depot.orders.models import Parcel
from depot.orders.version import START

parcels = APIRouter(prefix="/parcels")


@parcels.post("")
def create_parcel(weight):
    return accept(Parcel())


def make_app():
    app = FastAPI()
    app.include_router(parcels, prefix=START + "/v1")
    return app
"#;

#[test]
fn an_endpoint_has_its_whole_url_and_follows_its_prefixes() {
    const API: &str = "openspec/specs/api/spec.md";
    let server = Server::new(faithful);
    let project = depot(&server);
    project.write("depot/orders/routes.py", PREFIXED);
    project.write("depot/orders/version.py", "START = '/api'\n");
    generate(&project);
    let is_told = |call: &Call| call.user().contains("- POST /api/v1/parcels: create_parcel");
    assert!(server.calls().iter().any(is_told));
    assert!(project.read(API).contains("### Requirement: POST /api/v1/parcels\n"));

    project.replace("depot/orders/routes.py", "/v1", "/v2");
    assert_eq!(project.run(&["drift"]).status, 1);
    generate(&project);
    assert!(project.read(API).contains("### Requirement: POST /api/v2/parcels\n"));

    project.replace("depot/orders/version.py", "/api", "/depot");
    assert_eq!(project.run(&["drift"]).status, 1);
    assert_eq!(generate(&project)["repaired"], 1);
    assert!(project.read(API).contains("### Requirement: POST /depot/v2/parcels\n"));
    assert_eq!(generate(&project)["calls"], 0);
}

#[test]
fn a_stored_entity_has_its_table_and_its_inherited_fields() {
    let server = Server::new(|call| {
        let mut requirements = truths(call.step());
        let fields = json!([named("stamp", "When it was made."), named("colour", "Of its paper.")]);
        requirements.iter_mut().for_each(|it| it["fields"] = fields.clone());
        reply(call, requirements)
    });
    let project = depot(&server);
    let models = "from sqlmodel import SQLModel\n\n\nclass Stamped(SQLModel):\n    stamp: int\n\n\n\
                  class Parcel(Stamped, table=True):\n    weight: int\n    label: str\n";
    project.write("depot/orders/models.py", models);
    let run = generate(&project);
    let is_told =
        |call: &Call| call.user().contains("- Parcel; table parcel; fields stamp, weight, label");
    assert!(server.calls().iter().any(is_told));
    let spec = project.read(ORDERS);
    assert!(
        spec.contains("**Table**: `parcel`\n\n**Fields**:\n\n- `stamp` (`int`): When it was made.\n- `weight` (`int`)\n"),
        "{spec}"
    );
    assert_eq!(run["dropped"][0]["claim"], "Parcel: colour");
    project.replace("depot/orders/models.py", "stamp: int", "stamp: int\n    made: int");
    assert_eq!(project.run(&["drift"]).status, 1);
}

#[test]
fn a_requirement_with_an_edited_scenario_is_accepted_as_a_person_s() {
    let (project, _server) = generated();
    project.replace(ORDERS, "it is refused", "it is sent back");
    project.replace("depot/orders/intake.py", "LIMIT = 30", "LIMIT = 25");
    assert_eq!(project.json(&["drift", "--accept"])["accepted"][0]["owner"], "person");
    let stale = project.json(&["spec", "generate"])["stale"].clone();
    assert_eq!((stale, project.run(&["drift"]).status), (json!([]), 0));
}

#[test]
fn what_people_wrote_changed_or_deleted_stays_so() {
    let server = Server::new(faithful);
    let project = depot(&server);
    project.write("openspec/specs/api/spec.md", "# Ours\r\n");
    generate(&project);
    assert!(project.read("openspec/specs/api-generated/spec.md").contains("POST /parcels"));

    project.replace(ORDERS, "it is refused", "it is sent back");
    let text = project.read(ORDERS);
    let entity = text.find("### Requirement: Parcel").unwrap()
        ..text.find("### Requirement: Weight").unwrap();
    project.write(ORDERS, text.replace(&text[entity], "").replace('\n', "\r\n"));
    std::fs::remove_file(project.root().join(PRICING)).unwrap();
    project.replace("depot/orders/intake.py", "LIMIT = 30", "LIMIT = 25");
    let edited = project.read(ORDERS);
    project.run(&["spec", "generate"]);
    let before = project.files_in("openspec/specs");
    assert!(before["orders/spec.md"] == edited && !before.contains_key("pricing/spec.md"));
    for flags in [&[][..], &["--force"]] {
        let run = project.run(&[&["spec", "generate"], flags].concat());
        assert!(run.status == 1 && run.stderr.contains("you edited it"), "{}", run.stderr);
        assert_eq!(project.files_in("openspec/specs"), before);
    }
}

#[test]
fn one_domain_can_be_written_alone() {
    let server = Server::new(faithful);
    let project = depot(&server);
    let run = project.json(&["spec", "generate", "--domain", "pricing"]);
    assert_eq!(run["specs"], json!([{"path": PRICING, "state": "created"}]));
    assert!(server.calls().iter().all(|call| !call.user().contains("def accept")));
    assert_eq!(generate(&project)["written"], 5);
    let unknown = project.run(&["spec", "generate", "--domain", "billing"]);
    assert!(unknown.status == 2 && unknown.stderr.contains("pricing"), "{}", unknown.stderr);
}

#[test]
fn a_damaged_record_stops_the_run_before_any_call() {
    let (project, server) = generated();
    let calls = server.calls().len();
    project.write("openspec/codelore.json", "{\"held_out\": 3}");
    let run = project.run(&["spec", "generate", "--force"]);
    assert!(run.status == 2 && run.stderr.contains("openspec/codelore.json"), "{}", run.stderr);
    assert_eq!(server.calls().len(), calls);
}
