//! The JSON API, the server's guard, exports and completions. `e2e/` has the tests with a browser
//! and with the official MCP client.

mod export;
#[cfg(debug_assertions)]
mod loading;
mod token;

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

use codelore_llm::testing::{Response, Server};
use expect_test::expect;
use serde_json::{Value, json};

use crate::{Project, SHOP};

/// A command that keeps running until this is dropped.
pub(crate) struct Running {
    child: Child,
    lines: std::io::Lines<BufReader<std::process::ChildStdout>>,
}

pub(crate) struct Site {
    host: String,
    /// As it stands in the address.
    token: String,
    _server: Running,
}

impl Running {
    pub(crate) fn start(project: &Project, arguments: &[&str]) -> Running {
        let mut command = project.command(env!("CARGO_BIN_EXE_codelore"), &project.root());
        command.args(["-C", "."]).args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = command.stderr(Stdio::null()).spawn().unwrap();
        Running { lines: BufReader::new(child.stdout.take().unwrap()).lines(), child }
    }

    /// The result of a request in the revision of MCP that has no handshake.
    pub(crate) fn ask(&mut self, method: &str, mut params: Value) -> Value {
        params["_meta"] = json!({
            "io.modelcontextprotocol/protocolVersion": "2026-07-28",
            "io.modelcontextprotocol/clientCapabilities": {},
        });
        let request = json!({"jsonrpc": "2.0", "id": method, "method": method, "params": params});
        writeln!(self.child.stdin.as_ref().unwrap(), "{request}").unwrap();
        serde_json::from_str::<Value>(&self.line()).unwrap()["result"].take()
    }

    /// The text of an MCP tool's result.
    pub(crate) fn call(&mut self, tool: &str, arguments: Value) -> String {
        let result = self.ask("tools/call", json!({"name": tool, "arguments": arguments}));
        result["content"][0]["text"].as_str().unwrap().to_owned()
    }

    fn line(&mut self) -> String {
        self.lines.next().unwrap().unwrap()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = (self.child.kill(), self.child.wait());
    }
}

impl Site {
    pub(crate) fn of(project: &Project) -> Site {
        let mut server = Running::start(project, &["serve", "--port", "0"]);
        Site::at(&server.line(), server)
    }

    fn at(url: &str, server: Running) -> Site {
        let (host, token) = url.strip_prefix("http://").unwrap().split_once("/?token=").unwrap();
        Site { host: host.to_owned(), token: token.to_owned(), _server: server }
    }

    /// The status and the body of the reply to a request with the token.
    fn send(&self, start: &str, headers: &str, body: &str) -> (u16, String) {
        let headers = format!("{headers}Authorization: Bearer {}\r\n", self.token);
        let reply = self.exchange(start, &headers, body);
        (reply[9..12].parse().unwrap(), reply.split_once("\r\n\r\n").unwrap().1.to_owned())
    }

    /// `start` is the method and the target. A `Host` among `headers` replaces the right one.
    fn exchange(&self, start: &str, headers: &str, body: &str) -> String {
        let host = if headers.contains("Host:") {
            String::new()
        } else {
            format!("Host: {}\r\n", self.host)
        };
        let mut stream = TcpStream::connect(&self.host).unwrap();
        let head = format!("{host}{headers}Connection: close\r\nContent-Length: {}", body.len());
        let _ = write!(stream, "{start} HTTP/1.1\r\n{head}\r\n\r\n{body}");
        let mut reply = String::new();
        let _ = stream.read_to_string(&mut reply);
        reply
    }

    pub(crate) fn get(&self, target: &str) -> (u16, String) {
        self.send(&format!("GET {target}"), "", "")
    }

    pub(crate) fn json(&self, target: &str) -> Value {
        serde_json::from_str(&self.get(target).1).unwrap()
    }
}

fn built_shop() -> Project {
    let project = Project::new(SHOP);
    project.json(&["build"]);
    project
}

#[test]
fn the_api_gives_what_the_commands_print() {
    let project = built_shop();
    let site = Site::of(&project);
    let pairs = [
        ("rank?by=in-degree&top=3", "rank --by in-degree --top 3"),
        ("domains?no_affinity", "domains --no-affinity"),
        ("deps?file=tax.py&reverse=true&depth=2", "deps tax.py --reverse --depth 2"),
        ("path?from=cart.py&to=rounding.py", "path cart.py rounding.py"),
        ("find?name=rate&kind=class", "find rate --kind class"),
        ("search?text=money", "search money"),
        ("cover?entity=pay&budget=400&format=xml", "cover pay --budget 400 --format xml"),
        ("impact?entity=add_tax&max-files=1", "impact add_tax --max-files 1"),
        ("pack?entity=pay&entity=Rate&task=tax", "pack pay Rate --task tax"),
    ];
    let plain =
        ["analyze", "graph", "rank", "cycles", "metrics", "pack", "status", "drift", "lint"];
    for (target, command) in pairs.into_iter().chain(plain.map(|it| (it, it))) {
        let printed = project.run(&command.split(' ').chain(["--json"]).collect::<Vec<_>>()).stdout;
        assert_eq!(site.get(&format!("/api/{target}")), (200, printed), "{target}");
    }
    let (_, answer) = site.send("POST /api/query", "", r#"{"question": "tax"}"#);
    assert_eq!(answer, project.run(&["query", "tax", "--json"]).stdout);
}

#[test]
fn a_page_a_file_and_the_map_are_fresh_at_once() {
    let project = built_shop();
    let site = Site::of(&project);
    assert_eq!(site.json("/api/page?id=pricing")["stale_lines"], 0);
    project.replace("shop/pricing/tax.py", "price: int,", "net: int,");
    let page = site.json("/api/page?id=pricing");
    let stale = page["lines"].as_array().unwrap().iter().find(|it| it["stale"] == true).unwrap();
    let expected = json!({"anchor": "shop/pricing/tax.py#add_tax", "path": "shop/pricing/tax.py", "lines": [8, 10], "signature": "def add_tax(net: int, rate: Rate) -> int", "state": "changed"});
    assert_eq!(stale["code"][0], expected);
    assert!(
        site.json("/api/file?path=shop/pricing/tax.py")["text"]
            .as_str()
            .unwrap()
            .contains("net: int")
    );
    let map = site.json("/api/map?file=rounding.py");
    assert_eq!(map["nodes"][1]["name"], "shop/pricing/tax.py");
    assert_eq!(map["edges"][0], json!({"from": 0, "to": 1, "weight": 1, "in_cycle": true}));
}

#[test]
fn a_wrong_request_is_told_how_to_mend_it() {
    let project = built_shop();
    let site = Site::of(&project);
    let targets = [
        "nothing",
        "deps",
        "rank?top=-1",
        "rank?by=size",
        "graph?top=1",
        "query?question=x",
        "page?id=prcing",
    ];
    let replies =
        targets.map(|it| site.get(&format!("/api/{it}"))).map(|it| format!("{} {}", it.0, it.1));
    expect![[r#"
        404 {"error":"there is no operation nothing","hint":"GET /api/ lists them"}
        400 {"error":"`file` is missing","hint":"add ?file=…"}
        400 {"error":"`top` has a value that it cannot take","hint":"give a number from 0 up"}
        400 {"error":"`by` has a value that it cannot take","hint":"give importance, pagerank, betweenness, in-degree, out-degree, significance, closeness, eigenvector"}
        400 {"error":"graph has no parameter `top`","hint":"it takes none"}
        400 {"error":"query may call a model","hint":"send it as a POST"}
        400 {"error":"there is no page prcing","hint":"these are the closest:\n  pricing\n  orders\n  overview\n  public-api\n  running-and-testing"}
    "#]].assert_eq(&replies.concat());
    assert_eq!(site.send("POST /api/pack", "", "{").0, 400);
    assert_eq!(site.send("POST /api/pack", "", &"a".repeat((1 << 20) + 1)).0, 413);
    assert_eq!(site.send("DELETE /api/graph", "", "").0, 405);
    let taken = project.run(&["serve", "--port", site.host.rsplit(':').next().unwrap()]);
    assert!(taken.status == 2 && taken.stderr.contains("give another --port"), "{}", taken.stderr);
}

#[test]
fn other_sites_are_refused() {
    let project = Project::new(SHOP);
    let site = Site::of(&project);
    let own = format!("Origin: http://{}", site.host);
    let link = "Sec-Fetch-Site: cross-site\r\nSec-Fetch-Dest: document";
    for (start, header, status) in [
        ("GET", "Host: evil.example", 403),
        ("GET", "Host: localhost.evil.example:80", 403),
        ("GET", "Host: 127.0.0.1:80@evil.example", 403),
        ("GET", "Origin: http://evil.example", 403),
        ("POST", "Origin: null", 403),
        ("POST", "Origin: http://127.0.0.1:1", 403),
        ("GET", "Sec-Fetch-Site: same-site\r\nSec-Fetch-Dest: script", 403),
        ("POST", link, 403),
        ("GET", link, 200),
        ("POST", &own, 200),
        ("GET", "Host: localhost:8000", 200),
    ] {
        assert_eq!(
            site.send(&format!("{start} /api/graph"), &format!("{header}\r\n"), "").0,
            status,
            "{header}"
        );
    }
}

#[test]
fn only_indexed_files_are_served() {
    let project = Project::new(&format!(
        "{SHOP}//- .gitignore\nprivate.py\n//- private.py\nHIDDEN\n//- .env\nHIDDEN"
    ));
    project.write("../outside.py", "HIDDEN");
    #[cfg(unix)]
    std::os::unix::fs::symlink("../outside.py", project.root().join("link.py")).unwrap();
    let site = Site::of(&project);
    let outside = project.root().with_file_name("outside.py");
    for path in [
        "private.py",
        ".env",
        "link.py",
        "../outside.py",
        "%2e%2e%2foutside.py",
        &outside.to_string_lossy(),
    ] {
        for (target, status) in [("/code/", 404), ("/api/file?path=", 400), ("/wiki/", 404)] {
            assert_eq!(site.get(&format!("{target}{path}")).0, status, "{target}{path}");
        }
        assert!(!site.get(&format!("/api/pack?entity={path}")).1.contains("HIDDEN"), "{path}");
    }
}

#[test]
fn a_question_calls_the_model_only_when_it_is_posted_and_its_answer_stays_text() {
    let server = Server::scripted([Response::text(
        "Tax is added. <script>alert(1)</script> [x](javascript:1)",
    )]);
    let mut project = built_shop();
    project.set_variables(server.environment());
    let site = Site::of(&project);
    assert_eq!((site.get("/ask?question=tax").0, server.calls().len()), (200, 0));
    let (_, page) = site.send("POST /ask", "", "question=tax");
    assert!(
        page.contains("Tax is added. &lt;script&gt;") && !page.contains("javascript:"),
        "{page}"
    );
    assert!(!project.root().join(".lore/wiki/derived").exists());
}

#[test]
fn watch_rebuilds_after_a_save_in_a_folder_that_is_new() {
    let project = Project::new(SHOP);
    let mut watch = Running::start(&project, &["watch", "--json"]);
    let mut files =
        || serde_json::from_str::<Value>(&watch.line()).unwrap()["files"].as_u64().unwrap();
    let start = files();
    for (name, count) in [("first", 1), ("second", 2)] {
        project.write(&format!("shop/pricing/new/deep/{name}.py"), "def f(): ...");
        while files() != start + count {}
    }
    assert_eq!(project.json(&["drift"])["stale"], json!([]));
}

#[test]
fn mcp_speaks_the_revision_without_a_handshake_and_ends_with_its_input() {
    let project = Project::new(SHOP);
    let mut server = Running::start(&project, &["mcp"]);
    let mut ask = |method: &str, params: Value| server.ask(method, params);
    let versions = ask("server/discover", json!({}))["supportedVersions"].to_string();
    assert!(versions.contains("2024-11-05") && versions.contains("2026-07-28"), "{versions}");
    let list = ask("tools/list", json!({}));
    assert!(
        list["resultType"] == "complete"
            && list["ttlMs"].is_u64()
            && list["cacheScope"].is_string(),
        "{list}"
    );
    let result = ask("tools/call", json!({"name": "search", "arguments": {"query": "money"}}));
    assert!(result["content"][0]["text"].as_str().unwrap().contains("Takes the money"));
    writeln!(server.child.stdin.take().unwrap(), "garbage").unwrap();
    assert!(server.line().contains("-32700"));
    assert!(server.child.wait().unwrap().success());
}

#[test]
fn the_terminal_the_site_and_mcp_word_an_impact_alike() {
    let project = Project::new(SHOP);
    let (site, mut server) = (Site::of(&project), Running::start(&project, &["mcp"]));
    for (entity, wordings) in [
        (
            "add_tax",
            [
                "can affect 2 other files (1 directly), and 1 of 1 test file can reach the change.",
                "1 unresolved import could hide more; ",
            ],
        ),
        (
            "pyproject.toml",
            ["The effect of changing pyproject.toml is not known", "tests/test_cart.py"],
        ),
    ] {
        let run = project.run(&["impact", entity]);
        let page = site.get(&format!("/symbol?entity={entity}")).1;
        for text in
            [run.stdout + &run.stderr, page, server.call("impact", json!({"entity": entity}))]
        {
            assert!(wordings.iter().all(|wording| text.contains(wording)), "{text}");
        }
    }
}

#[test]
fn the_text_exports() {
    let project = built_shop();
    project.write(
        ".lore/wiki/articles/notes.md",
        "# Notes\n\nSee [[pricing]] <img src=x> and [this](javascript:1).\n",
    );
    project.check(
        &["export", "llms-txt"],
        expect![[r#"
            # shop

            > Sells parcels.

            ## Code

            - [Overview of shop](.lore/wiki/articles/overview.md): Sells parcels.
            - [Running and testing](.lore/wiki/articles/running-and-testing.md)
            - [Public API](.lore/wiki/articles/public-api.md)
            - [orders](.lore/wiki/articles/orders.md): Carts and checkout.
            - [pricing](.lore/wiki/articles/pricing.md): Prices and taxes.

            ## Articles

            - [Notes](.lore/wiki/articles/notes.md): See pricing &lt;img src=x> and this.

            <!-- codelore-export sum:942e338415be18eb -->
        "#]],
    );
    project.replace("shop/pricing/tax.py", "price: int,", "net: int,");
    let markdown = project.run(&["export", "markdown"]).stdout;
    for part in [
        "- [pricing](#pricing)\n",
        "<a id=\"pricing\"></a>\n\n# pricing\n",
        "See [pricing](#pricing) &lt;img src=x> and this.\n",
        "(shop/pricing/tax.py): Adds the tax to a net price. **[stale: its code has changed]**\n",
    ] {
        assert!(markdown.contains(part), "{part} is not in {markdown}");
    }
    assert_eq!(markdown.matches("<!--").count(), 1);
    assert_eq!(project.json(&["export", "graphml", "--out", "a/b.graphml"])["files"], 1);
    let graphml = project.read("a/b.graphml");
    assert!([">import<", ">link<", ">citation<", ">Notes<"].iter().all(|it| graphml.contains(it)));
}

#[test]
fn an_export_of_the_site_replaces_only_an_earlier_one() {
    let project = built_shop();
    let files = project.json(&["analyze"])["files"].clone();
    project.write("../taken/index.html", "mine");
    for (out, reason) in [("../taken", "is not from an earlier export"), (".", "holds other files")]
    {
        assert!(project.run(&["export", "html", "--out", out]).stderr.contains(reason), "{out}");
    }
    for out in ["shop/__init__.py", ".lore/wiki/articles/pricing.md"] {
        assert!(
            project.run(&["export", "markdown", "--out", out]).stderr.contains("stays as it is"),
            "{out}"
        );
    }
    project.write(".lore/wiki/articles/notes.md", "# Notes\n");
    project.json(&["export", "html", "--out", "site"]);
    assert!(project.files_in("site").contains_key("wiki-notes.html"));
    assert_eq!(project.json(&["analyze"])["files"], files);

    project.write("site/CNAME", "mine");
    std::fs::remove_file(project.root().join(".lore/wiki/articles/notes.md")).unwrap();
    project.json(&["export", "html", "--out", "site"]);
    let mut named = project.files_in("site");
    assert_eq!(named.remove("CNAME").unwrap(), "mine");
    assert!(!named.contains_key("wiki-notes.html"));

    assert_eq!(project.json(&["export", "html"])["path"], ".lore/exports/site");
    let usual = project.files_in(".lore/exports/site");
    assert!(named.keys().filter(|it| it.starts_with("wiki-")).all(|it| named[it] == usual[it]));
}

#[test]
fn completions_know_the_commands_and_their_values() {
    let project = Project::new("");
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let script = project.run(&["completions", shell]).stdout;
        assert!(script.contains("serve") && script.contains("max-answer"), "{shell}");
    }
}
