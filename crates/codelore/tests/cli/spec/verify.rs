//! That verification is blind, and what it reports.

use expect_test::expect;

use super::*;

/// With the specs it predicts the file's names, and without them nothing.
fn examinee(call: &Call) -> Response {
    match call.step() {
        "predict" => {
            let name = call.user().rsplit('/').next().unwrap().trim_end_matches(".py");
            let (step, kind) = (format!("only_{name}_step"), format!("Only_{name}_kind"));
            Response::json(match call.user().contains("<specs>") {
                true => {
                    json!({"imports": [], "exports": [step, kind], "functions": [step], "classes": [kind], "logic": "It appends.", "transformations": "Text to text."})
                }
                false => {
                    json!({"imports": [], "exports": [], "functions": [], "classes": [], "logic": "", "transformations": ""})
                }
            })
        }
        "judge" => Response::json(
            json!({"missing": "The suffix is fixed.", "logic": "all", "transformations": "half"}),
        ),
        _ => faithful(call),
    }
}

#[test]
fn no_prompt_of_generation_or_prediction_has_anything_of_a_held_out_file() {
    // This model also guesses the names in every minor file, and would pass them on to later stages.
    let server = Server::new(|call| {
        if matches!(call.step(), "predict" | "judge") {
            return examinee(call);
        }
        let mut all = truths(call.step());
        for name in MINOR.map(|it| format!("only_{}_step", it.split_once('/').unwrap().1)) {
            all.push(requirement(
                &name,
                &format!("`{name}` SHALL append text."),
                json!({"method": "CALL"}),
            ));
            all.push(requirement(
                "accept",
                &format!("`accept` SHALL precede `{name}`."),
                json!({"name": name, "method": "CALL"}),
            ));
        }
        reply(call, all)
    });
    let project = depot(&server);
    let first = generate(&project);
    let held_out = strings(&first["held_out"]);
    assert_eq!(held_out.len(), 5);
    // The choice outlasts new files, repairs and a fresh start.
    project.write("depot/orders/ash.py", "def burn():\n    return 1\n");
    project.replace("depot/orders/intake.py", "too heavy", "far too heavy");
    assert_eq!(generate(&project)["held_out"], first["held_out"]);
    assert_eq!(project.json(&["spec", "generate", "--force"])["held_out"], first["held_out"]);
    assert_eq!(project.json(&["spec", "verify"])["blind"], true);

    let calls = server.calls();
    for path in MINOR.map(|it| format!("depot/{it}.py")) {
        let word = format!("nly_{}_", path.rsplit('/').next().unwrap().trim_end_matches(".py"));
        // A retry quotes the model's own reply back to it.
        let sent = |call: &Call| {
            call.body.to_string().split("<rejected_reply>").next().unwrap().to_owned()
        };
        let steps: Vec<&str> =
            calls.iter().filter(|it| sent(it).contains(&word)).map(Call::step).collect();
        if held_out.contains(&path.as_str()) {
            assert_eq!(steps, ["judge", "judge"], "{path}");
            let mut naming = calls.iter().filter(|call| sent(call).contains(&path));
            assert!(naming.all(|call| matches!(call.step(), "predict" | "judge")), "{path}");
        } else {
            assert!(steps.contains(&"entities"), "{path}");
        }
    }
}

#[test]
fn the_report_has_the_score_the_baseline_and_the_weakest_domains() {
    let server = Server::new(examinee);
    let project = depot(&server);
    generate(&project);
    // Structure is (0 + 20 + 15 + 15) / 70, and meaning (1 + 0.5) / 2.
    let report = project.json(&["spec", "verify"]);
    assert_eq!(
        [&report["score"], &report["baseline"], &report["grade"]],
        [&json!(0.732), &json!(0.0), &json!("good")]
    );
    let run = project.run(&["spec", "verify", "--samples", "2", "--threshold", "0.74"]);
    expect![[r#"
        Score 0.732 (good). Without the specs it is 0.000, so they add +0.732.
          score  baseline  file
          0.732     0.000  depot/orders/cedar.py
          0.732     0.000  depot/pricing/yew.py

        Weakest domains, and what their specs miss
          orders (0.732)
            The suffix is fixed.
            depot.orders.elm, depot.orders.models, depot.orders.intake
          pricing (0.732)
            The suffix is fixed.
            depot.pricing.rowan, depot.pricing.tax
    "#]]
    .assert_eq(&run.stdout);
    assert_eq!(run.status, 1);
    assert_eq!(project.run(&["spec", "verify", "--threshold", "0.732"]).status, 0);
    assert_eq!(project.run(&["spec", "verify", "--threshold", "70"]).status, 2);
}

#[test]
fn a_failed_call_is_reported_and_never_flatters_the_specs() {
    let outcome = |fails: fn(&Call) -> bool| {
        let server =
            Server::new(move |it| if fails(it) { Response::text("No.") } else { examinee(it) });
        let project = depot(&server);
        generate(&project);
        let run = project.run(&["spec", "verify", "--samples", "1", "--threshold", "0", "--json"]);
        let report: serde_json::Value = serde_json::from_str(&run.stdout).unwrap();
        // Specs that do no better than none fail at any threshold.
        assert_eq!(run.status == 1, report["score"] == report["baseline"]);
        format!("{} {} {}", report["score"], report["baseline"], report["failures"][0]["step"])
    };
    assert_eq!(outcome(|it| it.user().contains("<specs>")), "0.0 0.0 \"predict\"");
    assert_eq!(outcome(|it| it.user().contains("It appends.")), "0.357 0.0 \"judge\"");
    assert_eq!(outcome(|it| it.user().starts_with("The file:")), "0.732 0.732 \"predict\"");
}

#[test]
fn hand_written_specs_are_verified_without_the_code_that_they_quote() {
    let server = Server::new(examinee);
    let project = depot(&server);
    assert!(project.run(&["spec", "verify"]).stderr.contains("there are no specs"));
    let quotes = MINOR.map(|path| project.read(&format!("depot/{path}.py"))).concat();
    project.write(
        "openspec/specs/all/spec.md",
        format!("Parcels travel by zeppelin.\n```\n{quotes}```\n"),
    );
    let report = project.json(&["spec", "verify", "--samples", "3"]);
    assert_eq!((report["files"].as_array().unwrap().len(), &report["blind"]), (3, &json!(false)));
    let (call, path) = (&server.calls()[0], report["files"][0]["path"].as_str().unwrap());
    let body = project.read(path).lines().last().unwrap().to_owned();
    assert!(call.user().contains("zeppelin") && !call.user().contains(&body));
    assert_eq!(project.files_in("openspec").len(), 1);
}
