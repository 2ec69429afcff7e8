//! `spec generate` and `spec verify`, against a scripted model.

mod complete;
mod generate;
mod hostile;
mod spending;
mod verify;

use codelore_llm::testing::{Call, Response, Server};
use serde_json::{Value, json};

use crate::Project;

const ORDERS: &str = "openspec/specs/orders/spec.md";
const PRICING: &str = "openspec/specs/pricing/spec.md";

const DEPOT: &str = r#"
//- pyproject.toml
[project]
name = "depot"
dependencies = ["flask"]
//- README.md
Depot takes orders for parcels and prices them.
//- depot/__init__.py
//- depot/orders/__init__.py
//- depot/orders/models.py
class Parcel:
    """What a customer sends."""
    weight: int
    label: str
//- depot/orders/routes.py
from flask import Flask
from depot.orders.intake import accept
from depot.orders.models import Parcel

app = Flask(__name__)


@app.post("/parcels")
def create_parcel(weight):
    return accept(Parcel())
//- depot/orders/intake.py
from depot.orders.models import Parcel
from depot.pricing.tax import add_tax

LIMIT = 30


def accept(parcel: Parcel):
    if parcel.weight > LIMIT:
        raise ValueError("too heavy")
    return add_tax(parcel.weight)
//- depot/pricing/__init__.py
//- depot/pricing/tax.py
def add_tax(price):
    """Adds the tax to a net price."""
    from depot.orders.intake import LIMIT
    return min(price, LIMIT) * 120 // 100
"#;

/// Minor files, each with words of its own. The first of each pair imports the second and back.
const MINOR: [&str; 12] = [
    "orders/alder",
    "orders/birch",
    "orders/cedar",
    "orders/elm",
    "orders/fir",
    "orders/hazel",
    "pricing/larch",
    "pricing/maple",
    "pricing/oak",
    "pricing/pine",
    "pricing/rowan",
    "pricing/yew",
];

pub(crate) fn depot(server: &Server) -> Project {
    let mut project = Project::new(DEPOT);
    for (index, path) in MINOR.iter().enumerate() {
        let name = path.split_once('/').unwrap().1;
        let (other, base) = (
            MINOR[index ^ 1].replace('/', "."),
            match index < 6 {
                true => {
                    "from depot.orders.models import Parcel\nfrom depot.orders.intake import accept"
                }
                false => "from depot.pricing.tax import add_tax",
            },
        );
        let text = format!(
            "import depot.{other}\n{base}\n\n\nclass Only_{name}_kind:\n    only_{name}_field = 1\n\n\n\
             def only_{name}_step(value):\n    return value + \"only_{name}_text\"\n"
        );
        project.write(&format!("depot/{path}.py"), text);
    }
    project.set_variables(server.environment());
    project
}

fn requirement(symbol: &str, statement: &str, more: Value) -> Value {
    let scenario = json!({"name": "Usual", "when": "it is used", "then": "it answers"});
    let mut all = json!({"symbol": symbol, "statement": statement, "scenarios": [scenario]});
    all.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    all
}

fn named(name: &str, meaning: &str) -> Value {
    json!({"name": name, "meaning": meaning})
}

/// What a good model would say of the depot in a stage.
fn truths(stage: &str) -> Vec<Value> {
    match stage {
        "survey" => vec![requirement(
            "accept",
            "The depot SHALL accept a parcel.",
            json!({"name": "Intake"}),
        )],
        "entities" => vec![requirement(
            "Parcel",
            "A `Parcel` SHALL have a weight and a label.",
            json!({"fields": [named("weight", "In kilograms.")]}),
        )],
        "services" => vec![
            requirement(
                "accept",
                "`accept` SHALL refuse a parcel above 30 kg.",
                json!({"name": "Weight limit", "rules": ["It raises `ValueError`."], "dependencies": ["add_tax"], "scenarios": [{"name": "Heavy", "when": "an anvil weighs 31 kg", "then": "it is refused"}]}),
            ),
            requirement("add_tax", "`add_tax` SHALL add a fifth.", json!({"name": "Tax"})),
        ],
        "api" => vec![requirement(
            "create_parcel",
            "`create_parcel` SHALL accept a new parcel.",
            json!({"method": "POST", "route": "/parcels", "request": [named("weight", "In kilograms.")], "response": "The price."}),
        )],
        _ => vec![requirement(
            "accept",
            "A parcel SHALL pass `accept` before it is taxed.",
            json!({"kind": "flow", "name": "Pricing", "steps": [named("accept", "It is weighed."), named("add_tax", "It is taxed.")]}),
        )],
    }
}

/// Of `requirements`, those whose symbol the call shows, and any that the depot does not have.
fn reply(call: &Call, mut requirements: Vec<Value>) -> Response {
    if call.step() == "review" {
        return crate::prose::approval(call);
    }
    let symbols =
        call.user().rsplit_once("<symbols>").unwrap().1.split("</symbols>").next().unwrap();
    let is_shown = |name: &str| symbols.split([',', ' ', '\n']).any(|it| it == name);
    requirements
        .retain(|it| it["symbol"].as_str().is_some_and(|it| is_shown(it) || !DEPOT.contains(it)));
    if call.user().contains("<stale>") {
        let stale = call.user().split("<stale>").nth(1).unwrap();
        requirements.retain(|it| {
            stale.contains(&format!("**Source**: `{}`", it["symbol"].as_str().unwrap()))
        });
    }
    Response::json(json!({
        "kind": "web service", "framework": "Flask", "style": "layered",
        "summary": "Depot prices parcels.", "requirements": requirements,
    }))
}

pub(crate) fn faithful(call: &Call) -> Response {
    reply(call, truths(call.step()))
}

fn generate(project: &Project) -> Value {
    project.json(&["spec", "generate"])
}

fn strings(list: &Value) -> Vec<&str> {
    list.as_array().unwrap().iter().map(|it| it.as_str().unwrap()).collect()
}
