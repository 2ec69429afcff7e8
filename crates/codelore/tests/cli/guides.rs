//! The pages that cross domains, and what the generated pages take from written ones.

use codelore_llm::testing::{Call, Response, Server};
use serde_json::json;

use crate::Project;

const GUIDE: &str = ".lore/wiki/articles/pricing-a-parcel.md";
const OVERVIEW: &str = ".lore/wiki/articles/overview.md";

fn writer(call: &Call) -> Response {
    let line = |section, form, text, cited| json!({"section": section, "form": form, "text": text, "cites": [cited]});
    Response::json(match call.step() {
        "review" | "repair" => return crate::prose::approval(call),
        "guides" => json!({"guides": [
            {"title": "Pricing a parcel", "question": "How is a parcel priced?", "names": ["accept", "add_tax"]},
            {"title": "orders", "question": "What has a page already?", "names": []},
        ]}),
        "guide" => json!({"lines": [
            line("", "paragraph", "A parcel is weighed and then taxed.", "accept"),
            line("", "sentence", "A heavy one is refused first.", "accept"),
            line("In order", "step", "`accept` compares the weight with the limit.", "accept"),
            line("In order", "step", "`add_tax` then adds a fifth to it.", "add_tax"),
            line("In order", "example", "`add_tax` is all there is of the tax.", "add_tax"),
        ]}),
        _ if call.user().starts_with("The page: \"pricing") => {
            json!({"lines": [line("purpose", "", "It puts the tax on a price.", "add_tax")]})
        }
        _ => json!({"lines": [line("purpose", "", "It takes the parcels in.", "accept")]}),
    })
}

fn compiled() -> (Project, Server) {
    let server = Server::new(writer);
    let project = crate::spec::depot(&server);
    for number in 0..4 {
        project.write(&format!("depot/orders/extra{number}.py"), "def rest(): pass\n");
    }
    project.json(&["build"]);
    let planned = project.json(&["compile", "--dry-run"])["stages"].to_string();
    assert!(planned.contains("guides"), "{planned}");
    project.json(&["compile"]);
    (project, server)
}

fn without_comments(page: &str) -> String {
    let lines = page.lines().filter(|it| !it.starts_with("<!--"));
    lines.map(|it| format!("{}\n", it.split(" <!--").next().unwrap())).collect()
}

#[test]
fn a_guide_has_paragraphs_steps_and_an_example_and_is_linked() {
    let (project, server) = compiled();
    expect_test::expect![[r#"
        ---
        title: "Pricing a parcel"
        summary: "How is a parcel priced?"
        tags: ["guide"]
        ---

        # Pricing a parcel

        A parcel is weighed and then taxed.
        A heavy one is refused first.

        ## In order

        1. `accept` compares the weight with the limit.
        1. `add_tax` then adds a fifth to it.

        `add_tax` is all there is of the tax.

        ```python
        def add_tax(price):
            """Adds the tax to a net price."""
            from depot.orders.intake import LIMIT
            return min(price, LIMIT) * 120 // 100
        ```

    "#]]
    .assert_eq(&without_comments(&project.read(GUIDE)));
    assert!(!project.read(GUIDE).contains("review:none"));
    let overview = without_comments(&project.read(OVERVIEW));
    assert!(
        overview.contains("## Guides\n\n- [Pricing a parcel](pricing-a-parcel.md)\n"),
        "{overview}"
    );
    assert!(
        overview.contains("- **[pricing](pricing.md)**: It puts the tax on a price."),
        "{overview}"
    );
    assert!(project.read(".lore/wiki/articles/orders.md").contains("(pricing-a-parcel.md)"));
    assert_eq!(project.run(&["check"]).status, 0);

    let calls = server.calls().len();
    std::fs::remove_file(project.root().join(GUIDE)).unwrap();
    project.json(&["compile"]);
    assert!(server.calls().len() == calls && !project.read(OVERVIEW).contains("Guides"));
    project.write(".lore/project.toml", "brief = \"For the tax office.\"\n");
    project.json(&["compile"]);
    assert_eq!(Vec::from_iter(server.calls()[calls..].iter().map(Call::step)), ["guides"]);
}

#[test]
fn an_example_is_watched_and_quoted_again_and_goes_with_its_code() {
    let (project, _server) = compiled();
    project.replace("depot/pricing/tax.py", "120 // 100", "6 // 5");
    assert!(project.run(&["drift", "--json"]).stdout.contains("```python"));
    project.json(&["compile"]);
    assert!(project.read(GUIDE).contains("* 6 // 5\n```"));
    assert_eq!(project.run(&["check"]).status, 0);

    let before = project.read(GUIDE);
    project.json(&["compile", "--force"]);
    assert_eq!(without_comments(&project.read(GUIDE)), without_comments(&before));
    project.write("depot/pricing/tax.py", "RATE = 1\n");
    project.run(&["compile"]);
    assert!(!project.read(GUIDE).contains("```"));
}

#[test]
fn a_step_rests_on_the_code_that_takes_it() {
    let (project, _server) = compiled();
    project.replace(
        "depot/orders/intake.py",
        "return add_tax(parcel.weight)",
        "return add_tax(1) if parcel else 0",
    );
    let drift = project.run(&["drift", "--json"]).stdout;
    assert!(
        drift.contains("then adds a fifth") && !drift.contains("all there is of the tax"),
        "{drift}"
    );
}
