//! Every route and stored entity gets a requirement, the second look, and an agent as the model.

use std::cell::RefCell;

use super::*;

const API: &str = "openspec/specs/api/spec.md";
const ROUTES: &str = r#"
from fastapi import Depends, FastAPI
from pydantic import BaseModel
from depot.orders.intake import accept

app = FastAPI()


class Sized(BaseModel):
    weight: int


class Order(Sized):
    address: str


def staff():
    return True


@app.post("/parcels", dependencies=[Depends(staff)])
def create_parcel(order: Order):
    return accept(order)


@app.get("/parcels/{number}")
def read_parcel(number):
    return number
"#;

fn served(server: &Server) -> Project {
    let project = depot(server);
    project.write("depot/orders/routes.py", ROUTES);
    project
}

fn names(spec: &str) -> Vec<&str> {
    spec.lines().filter_map(|line| line.strip_prefix("### Requirement: ")).collect()
}

#[test]
fn a_route_that_the_model_leaves_out_is_asked_for_again_and_then_written_from_the_index() {
    let server = Server::new(faithful);
    let project = served(&server);
    generate(&project);
    let spec = project.read(API);
    assert_eq!(names(&spec), ["POST /parcels", "GET /parcels/{number}"]);
    for line in [
        "**Guards**: `staff`",
        "**Takes**: `Order`, which has `weight`, `address`",
        "- `weight`: In kilograms.",
        "`GET /parcels/{number}` SHALL be answered by `read_parcel`.",
    ] {
        assert!(spec.contains(line), "{line} is not in {spec}");
    }
    let calls = server.calls();
    let asked = Vec::from_iter(calls.iter().filter(|it| it.step() == "api"));
    let lists = |url| Vec::from_iter(asked.iter().map(|it| it.user().contains(url)));
    assert_eq!(
        (lists("- POST /parcels"), lists("- GET /parcels/")),
        (vec![true, false], vec![true; 2])
    );
    assert_eq!(generate(&project)["calls"], 0);

    project.replace(
        "depot/orders/routes.py",
        "    weight: int\n",
        "    weight: int\n    width: int\n",
    );
    project.replace("depot/orders/routes.py", "/parcels/{number}", "/sent/{number}");
    assert_eq!(project.run(&["drift"]).status, 1);
    assert_eq!(generate(&project)["removed"], 1);
    assert_eq!(names(&project.read(API)), ["POST /parcels", "GET /sent/{number}"]);
    assert!(project.read(API).contains("`weight`, `width`, `address`"));
    assert_eq!(project.run(&["drift"]).status, 0);

    project.replace(
        "depot/orders/routes.py",
        "{number}\")",
        "{number}\", dependencies=[Depends(staff)])",
    );
    assert!(
        generate(&project)["repaired"] == 1 && project.read(API).matches("**Guards**").count() == 2
    );

    let spec = project.read(API);
    project.write(API, &spec[..spec.find("\n### Requirement: GET").unwrap()]);
    assert_eq!(generate(&project)["calls"], 0);
    assert_eq!(names(&project.read(API)), ["POST /parcels"]);
}

#[test]
fn an_entity_of_a_schema_file_has_a_requirement_and_a_components_properties_have_none() {
    let server = Server::new(faithful);
    let project = depot(&server);
    project.write("prisma/schema.prisma", "model Invoice {\n  id Int @id\n  total Int\n}\n");
    project.write(
        "web/src/card.tsx",
        "export interface CardProps { title: string }\nexport interface Slip { code: string }\n",
    );
    generate(&project);
    let all: String = project.files_in("openspec/specs").into_values().collect();
    assert!(all.contains("**Fields**:\n\n- `id` (`Int`, key)\n- `total` (`Int`)\n"), "{all}");
    let calls = server.calls();
    let symbols = calls.iter().filter(|it| it.step() == "entities");
    let symbols: String = symbols.map(|it| it.user().rsplit("<symbols>").next().unwrap()).collect();
    assert!(symbols.contains("Slip") && !symbols.contains("CardProps"), "{symbols}");
}

#[test]
fn no_stock_file_and_no_near_copy_is_held_out() {
    let server = Server::new(faithful);
    let project = depot(&server);
    let shared =
        "def step(value):\n    value += 1\n    value *= 2\n    value -= 3\n    return value\n";
    for number in 0..12 {
        project
            .write(&format!("depot/orders/copy{number}.py"), format!("{shared}LAST = {number}\n"));
        project
            .write(&format!("depot/migrations/m{number}.py"), format!("def up{number}(): pass\n"));
    }
    let held_out = project.json(&["spec", "generate", "--dry-run"])["held_out"].clone();
    assert_eq!(strings(&held_out).len(), 5);
    assert!(
        strings(&held_out).iter().all(|it| !it.contains("copy") && !it.contains("migrations")),
        "{held_out}"
    );
}

#[test]
fn the_second_look_corrects_and_deletes_and_an_endpoint_stays_listed() {
    let server = Server::new(|call| {
        let judge = |line: &str| {
            let (op, content) = match () {
                _ if line.contains("add a fifth") => {
                    ("replace", "`add_tax` SHALL add a fifth to at most `LIMIT`.")
                }
                _ if line.contains("`ValueError`") || line.contains("a new parcel") => {
                    ("delete", "")
                }
                _ => ("keep", ""),
            };
            json!({"line": line.split(' ').next(), "op": op, "content": content})
        };
        let lines = call.user().lines().filter(|it| it.contains(" [check] "));
        match call.step() {
            "review" => Response::json(json!({"operations": Vec::from_iter(lines.map(judge))})),
            _ => faithful(call),
        }
    });
    let project = depot(&server);
    project.json(&["spec", "generate", "--no-review"]);
    assert!(project.read(PRICING).contains("review:none"));
    assert_eq!(project.json(&["spec", "generate", "--dry-run"])["review"]["calls"], 1);
    let run = generate(&project);
    assert_eq!((run["deleted"].as_array().unwrap().len(), &run["removed"]), (2, &json!(1)));
    assert!(project.read(PRICING).contains("SHALL add a fifth to at most `LIMIT`."));
    assert!(
        !project.read(ORDERS).contains("**Rules**")
            && !project.read(ORDERS).contains("review:none")
    );
    assert!(project.read(API).contains("`POST /parcels` SHALL be answered by `create_parcel`."));
    assert_eq!(generate(&project)["calls"], 0);
}

#[test]
fn an_agent_writes_reviews_and_mends_the_specs_through_the_work_list() {
    let project = depot(&Server::new(faithful));
    let server = RefCell::new(crate::serve::Running::start(&project, &["mcp"]));
    let call = |tool, arguments| server.borrow_mut().call(tool, arguments);
    let submit = |work: &str, operations: Vec<Value>| {
        call(
            "wiki_edit",
            json!({"id": work.split([' ', '\n']).find(|it| it.starts_with("spec@")), "operations": operations}),
        )
    };
    let pending = || Some(call("wiki_work", json!({})).split("- spec: ").nth(1)?.trim().to_owned());
    let do_all = || {
        while let Some(about) = pending() {
            let work = call("wiki_work", json!({"id": "spec"}));
            let checked = work.lines().filter(|it| it.starts_with('¶') && it.contains(" [check] "));
            let mut operations = Vec::from_iter(
                checked.map(|it| json!({"op": "keep", "line": it.split(' ').next()})),
            );
            let symbols = work.rsplit_once("<symbols>\n").map_or("", |it| it.1);
            let stage = if about.contains("stale") {
                "services"
            } else {
                about.rsplit(' ').next().unwrap()
            };
            let shown = truths(stage)
                .into_iter()
                .filter(|it| symbols.contains(it["symbol"].as_str().unwrap()));
            operations.extend(shown.map(|fields| json!({"op": "add", "fields": fields})));
            let result = submit(&work, operations);
            assert!(!result.contains("nothing was written"), "{result}");
        }
    };
    assert_eq!(pending(), None);
    let survey = call("wiki_work", json!({"id": "spec"}));
    let says = |statement| json!({"op": "add", "fields": requirement("accept", statement, json!({"name": "Intake"}))});
    let refusal = submit(&survey, vec![says("`accept` SHALL call `send_mail`.")]);
    assert!(refusal.contains("no `send_mail`") && !project.root().join("openspec").exists());
    let profile = json!({"op": "profile", "fields": {"summary": "Depot prices parcels."}});
    submit(&survey, vec![says("The depot SHALL accept a parcel."), profile]);
    assert!(project.read("openspec/specs/overview/spec.md").contains("review:none"));
    do_all();
    let all: String = project.files_in("openspec/specs").into_values().collect();
    assert!(names(&all).len() == 6 && !all.contains("review:none"), "{all}");

    project.replace("depot/pricing/tax.py", "120 // 100", "6 // 5");
    assert_eq!(pending().unwrap(), "mend a stale requirement");
}

#[test]
fn a_requirement_rests_on_its_evidence_and_may_depend_on_what_its_file_imports() {
    let server = Server::new(|call| {
        let more = json!({"name": "Intake", "evidence": ["add_tax"], "dependencies": ["flask"]});
        match call.step() {
            "services" => {
                reply(call, vec![requirement("create_parcel", "It SHALL price a parcel.", more)])
            }
            _ => faithful(call),
        }
    });
    let project = depot(&server);
    project.replace("depot/orders/routes.py", "return accept(Parcel())", "return weight");
    generate(&project);
    let spec = project.read(ORDERS);
    assert!(spec.contains("#add_tax@b2:") && spec.contains("**Depends on**: `flask`"), "{spec}");
}

#[test]
fn a_body_has_the_fields_that_are_sent_and_a_function_that_makes_a_handler_is_no_guard() {
    let server = Server::new(|call| reply(call, Vec::new()));
    let mut project = Project::new(
        r#"
//- go.mod
module depot
//- main.go
package main

import "github.com/gin-gonic/gin"

type Parcel struct {
	Weight int `json:"kilos,omitempty"`
	Owner  int `json:"-"`
	cache  int
}

func read(c *gin.Context) { c.JSON(200, Parcel{}) }

func same(text string) string { return text }

func page(convert func(string) string) gin.HandlerFunc {
	return func(c *gin.Context) { c.String(200, convert("a")) }
}

func main() {
	r := gin.New()
	r.GET("/parcel", read)
	r.GET("/", page(same))
}
"#,
    );
    project.set_variables(server.environment());
    project.run(&["spec", "generate"]);
    let spec = project.read(API);
    assert!(spec.contains("`Parcel`, which has `kilos`\n") && !spec.contains("Guards"), "{spec}");
}
