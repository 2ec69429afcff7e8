//! What an export publishes, and what it replaces.

use super::*;

fn git(project: &Project, folder: &str, words: &str) -> String {
    let mut command = project.command("git", &project.root().join(folder));
    let identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
    let output = command.args(identity).args(words.split(' ')).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap().trim().to_owned()
}

/// Makes `folder` a repository whose one commit is pushed to `remote`, and gives that commit.
fn pushed(project: &Project, folder: &str, remote: &str) -> String {
    let add_remote = format!("remote add origin {remote}");
    for words in [
        "init",
        "add .",
        "commit -m first",
        &add_remote,
        "update-ref refs/remotes/origin/main HEAD",
    ] {
        git(project, folder, words);
    }
    git(project, folder, "rev-parse HEAD")
}

/// All the files of an export as one text, and the same without its tags.
fn exported(project: &Project, flags: &[&str]) -> (String, String) {
    project.json(&[&["export", "html", "--out", "../site"], flags].concat());
    let all: String = project.files_in("../site").into_values().collect();
    let words =
        all.split('<').map(|part| part.split_once('>').map_or(part, |parts| parts.1)).collect();
    (all, words)
}

#[test]
fn a_site_has_code_and_documents_only_when_they_are_asked_for() {
    let project = built_shop();
    project.replace("shop/pricing/tax.py", "return ", "return 1234567 + ");
    project.write("../minutes.md", "# Minutes\n\nThe lease ends in Brumaire.\n");
    project.json(&["ingest", "../minutes.md"]);
    let has = |flags: &[&str]| {
        let (all, words) = exported(&project, flags);
        assert!(words.contains("def add_tax(price: int, rate: Rate) -&gt; int"));
        [all.contains("1234567"), all.contains("Brumaire")]
    };
    assert_eq!(has(&["--with-code"]), [true, false]);
    assert_eq!(has(&["--with-documents"]), [false, true]);
    assert_eq!(has(&["--with-code", "--with-documents"]), [true, true]);
    assert_eq!(has(&[]), [false, false]);

    project.json(&["export", "html", "--with-code"]);
    project.json(&["export", "html"]);
    assert!(project.files_in(".lore/exports/site").values().all(|text| !text.contains("1234567")));
    for format in ["markdown", "llms-txt", "graphml"] {
        let text = project.run(&["export", format]).stdout;
        assert!(
            text.contains("pricing") && !text.contains("1234567") && !text.contains("Brumaire")
        );
    }
    assert!(project.run(&["export", "markdown", "--with-code"]).stderr.contains("is for html"));
}

#[test]
fn a_citation_links_to_the_lines_that_the_forge_has() {
    let project = built_shop();
    assert!(!exported(&project, &[]).0.contains("href=\"http"));
    let commit =
        pushed(&project, "", &["https://me:", "unpublished", "@github.com/acme/shop.git"].concat());
    let blob = format!("https://github.com/acme/shop/blob/{commit}/shop");
    let links = |wanted: &[&str], unwanted: &[&str]| {
        let all = exported(&project, &[]).0;
        wanted.iter().for_each(|end| assert!(all.contains(&format!("\"{blob}/{end}\"")), "{end}"));
        unwanted.iter().for_each(|part| assert!(!all.contains(part), "{part}"));
    };
    links(&["pricing/tax.py#L8-L10", "pricing/tax.py#L4-L5", "orders/cart.py"], &["unpublished"]);

    // Neither other line ends nor a change further down moves a line.
    project.write("shop/pricing/tax.py", project.read("shop/pricing/tax.py").replace('\n', "\r\n"));
    project.replace("shop/pricing/tax.py", "    return", "    price += 1\r\n    return");
    project.write("shop/pricing/fresh.py", "from .tax import Rate\n\ndef fresh(): ...\n");
    project.json(&["build"]);
    let unwanted = ["tax.py#L8", &format!("{blob}/pricing/fresh.py")];
    links(&["pricing/tax.py", "pricing/tax.py#L4-L5"], &unwanted);
    git(&project, "", "add .");
    git(&project, "", "commit -m unpushed");
    links(&["pricing/tax.py", "pricing/tax.py#L4-L5"], &unwanted);
}

#[test]
fn links_follow_a_root_below_the_top_and_a_submodule() {
    let project = Project::new(SHOP);
    let inner = pushed(&project, "shop/pricing", "git@codeberg.org:acme/pricing.git");
    project.write("../.gitignore", "/cache\n/site\n");
    project.write("../.gitmodules", "[submodule \"pricing\"]\n\tpath = tree/shop/pricing\n");
    let outer = pushed(&project, "..", "git@gitlab.com:acme/all/shop.git");
    project.json(&["build"]);
    let all = exported(&project, &[]).0;
    for link in [
        format!("https://codeberg.org/acme/pricing/src/commit/{inner}/tax.py#L8-L10"),
        format!(
            "https://gitlab.com/acme/all/shop/-/blob/{outer}/tree/shop/orders/checkout.py#L4-6"
        ),
    ] {
        assert!(all.contains(&link), "{link}");
    }
    git(&project, "shop/pricing", "remote remove origin");
    assert!(!exported(&project, &[]).0.contains("tree/shop/pricing/tax.py"));
}

#[test]
fn a_text_export_replaces_only_what_an_export_wrote() {
    let project = built_shop();
    for format in ["markdown", "llms-txt", "graphml"] {
        let export =
            |flags: &[&str]| project.run(&[&["export", format, "--out", "../out"], flags].concat());
        let printed = project.run(&["export", format]).stdout;
        let unsealed = printed.rsplit_once("\n<!--").unwrap().0;
        let windows = format!("\u{feff}{}", printed.replace('\n', "\r\n"));
        let earlier = project.run(&["export", "llms-txt"]).stdout;
        for replaced in ["", "\n", &earlier, &windows, printed.trim_end(), unsealed] {
            project.write("../out", replaced);
            assert_eq!((export(&[]).status, project.read("../out")), (0, printed.clone()));
        }
        let kept = [
            ("# Mine\n".to_owned(), "is not from an export"),
            ("\0binary".to_owned(), "is not from an export"),
            (printed.replace("pricing", "prices"), "was edited after its export"),
            (format!("{printed}My note.\n"), "was edited after its export"),
        ];
        for (text, reason) in kept {
            project.write("../out", &text);
            let run = export(&[]);
            assert!(
                run.stderr.contains(reason) && run.stderr.contains("--force"),
                "{}",
                run.stderr
            );
            assert_eq!((run.status, project.read("../out")), (2, text));
        }
        assert_eq!((export(&["--force"]).status, project.read("../out")), (0, printed));
    }
}

#[cfg(unix)]
#[test]
fn a_text_export_goes_into_devices_and_pipes_but_not_through_a_link_to_another_file() {
    let project = built_shop();
    let export = |out: &str| project.run(&["export", "llms-txt", "--out", out]);
    let printed = export("-").stdout;
    assert_eq!(export("/dev/stdout").stdout, printed);
    assert_eq!(export("/dev/null").status, 0);
    assert!(export("/dev/stderr").stderr.contains(&printed));
    std::os::unix::fs::symlink("README.md", project.root().join("link.md")).unwrap();
    assert!(export("link.md").stderr.contains("is not from an export"));
}
