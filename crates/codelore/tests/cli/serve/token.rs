//! Who is answered.

use super::*;

/// The head of the reply to a request that has no other headers than these.
fn head(site: &Site, start: &str, headers: &str) -> String {
    site.exchange(start, headers, "").split_once("\r\n\r\n").unwrap().0.to_owned()
}

fn header<'a>(head: &'a str, name: &str) -> &'a str {
    head.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(": ")).unwrap()
}

#[test]
fn nothing_is_served_or_spent_without_the_token() {
    let server = Server::scripted([]);
    let mut project = built_shop();
    project.set_variables(server.environment());
    let (site, other) = (Site::of(&project), Site::of(&project));
    assert!(site.token.len() == 32 && site.token != other.token);
    let port = site.host.rsplit(':').next().unwrap();
    let wrong = [
        String::new(),
        "Authorization: Bearer \r\n".to_owned(),
        format!("Authorization: Bearer {}\r\n", other.token),
        format!("Authorization: Bearer {}\r\n", &site.token[..31]),
        format!("Authorization: Basic {}\r\n", site.token),
        format!("Cookie: codelore-{port}={}\r\n", other.token),
    ];
    let starts = "GET /,GET /?token=,GET /?token=1,GET /wiki/pricing,GET /code/README.md,GET /version,\
                  GET /search-index.js,GET /site.css,GET /api,GET /api/pack,GET /nothing,\
                  POST /ask?question=tax,POST /api/query?question=tax";
    for (start, headers) in
        starts.split(',').flat_map(|start| wrong.iter().map(move |headers| (start, headers)))
    {
        let reply = site.exchange(start, headers, "");
        assert!(reply.starts_with("HTTP/1.1 401"), "{start} {headers}");
        assert!(
            reply.contains("Authorization: Bearer TOKEN") && !reply.contains("shop"),
            "{reply}"
        );
    }
    assert_eq!(server.calls().len(), 0);
}

#[test]
fn a_browser_trades_the_token_for_a_cookie() {
    let project = built_shop();
    let (site, other) = (Site::of(&project), Site::of(&project));
    let trade = |site: &Site, target: &str| {
        let head = head(site, &format!("GET {}", target.replace("TOKEN", &site.token)), "");
        assert!(head.starts_with("HTTP/1.1 303"), "{head}");
        (header(&head, "location").to_owned(), header(&head, "set-cookie").to_owned())
    };
    let (location, cookie) = trade(&site, "/search?token=TOKEN&text=tax");
    assert_eq!(location, "/search?text=tax");
    assert!(cookie.ends_with("; Path=/; HttpOnly; SameSite=Lax"), "{cookie}");
    let (location, second) = trade(&other, "//wiki/?token=TOKEN");
    assert_eq!(location, "/wiki/");

    // A browser keeps one cookie of each name for a host, whatever the port.
    let pairs = [&cookie, &second].map(|cookie| cookie.split(';').next().unwrap());
    assert_ne!(pairs[0].split('=').next(), pairs[1].split('=').next());
    for site in [&site, &other] {
        let head =
            head(site, "GET /wiki/pricing", &format!("Cookie: a=b; {}\r\n", pairs.join("; ")));
        assert!(head.starts_with("HTTP/1.1 200"), "{head}");
    }
}

#[test]
fn a_variable_fixes_the_token() {
    let mut project = built_shop();
    project.set_variables([("CODELORE_SERVE_TOKEN", "a+b/c;d=\n")]);
    let mut server = Running::start(&project, &["serve", "--port", "0", "--json"]);
    let printed: Value = serde_json::from_str(&server.line()).unwrap();
    assert_eq!(printed["token"], "a+b/c;d=");
    let site = Site::at(printed["url"].as_str().unwrap(), server);
    assert!(head(&site, "GET /", "Authorization: bearer a+b/c;d=\r\n").starts_with("HTTP/1.1 200"));
    let traded = head(&site, &format!("GET /?token={}", site.token), "");
    let cookie = header(&traded, "set-cookie").split("; ").next().unwrap();
    assert!(head(&site, "GET /", &format!("Cookie: {cookie}\r\n")).starts_with("HTTP/1.1 200"));

    project.set_variables([("CODELORE_SERVE_TOKEN", "")]);
    assert_eq!(Site::of(&project).token.len(), 32);
    project.set_variables([("CODELORE_SERVE_TOKEN", "two words")]);
    assert!(project.run(&["serve"]).stderr.contains("cannot be sent in a header"));
}

#[cfg(unix)]
#[test]
fn replies_and_logs_are_for_their_owner_alone() {
    use std::os::unix::fs::PermissionsExt;
    let server = Server::scripted([Response::text("Tax is added.")]);
    let mut project = built_shop();
    project.set_variables(server.environment());
    let log = project.json(&["query", "tax"])["logPath"].as_str().unwrap().to_owned();
    let replies = project.files_in("../cache/replies").into_keys();
    let paths: Vec<String> = replies.map(|name| format!("../cache/replies/{name}")).collect();
    assert_eq!(paths.len(), 1);
    for path in paths.into_iter().chain([log, "../cache/replies".to_owned()]) {
        let mode = project.root().join(&path).metadata().unwrap().permissions().mode();
        assert_eq!(mode & 0o077, 0, "{path}");
    }
}
