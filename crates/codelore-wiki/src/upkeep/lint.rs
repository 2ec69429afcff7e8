//! Finds what is broken or doubtful in a wiki. `docs/documents.md` lists the rules.

use std::collections::BTreeMap;

use codelore_lang::paths;
use codelore_pages::escape::unescape;
use codelore_pages::page::{Articles, Confidence, Kind, Owner, Page, Slug};
use codelore_pages::store::{ARTICLES, INDEX, check_for_conflict};
use codelore_pages::{Error, Wiki};
use codelore_text::secrets;
use pulldown_cmark::{Event, LinkType, Options, Parser, Tag};

use self::Severity::{Error as Fault, Warning};
use super::index;
use crate::sources::{MANIFEST, Resolved, Sources, secret_lines};

/// In characters, without headings.
const SHORTEST_BODY: usize = 50;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Diagnostic {
    /// From the root.
    pub file: String,
    /// From 1. What concerns a whole file is at its first line.
    pub line: usize,
    pub severity: Severity,
    pub rule: &'static str,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    Error,
    Warning,
}

/// By file and line.
pub fn lint(wiki: &Wiki) -> Result<Vec<Diagnostic>, Error> {
    let articles = wiki.articles()?;
    let (sources, damage) = match Sources::load(wiki) {
        Err(Error::Settings { cause, .. }) => (Sources::load_without_manifest(wiki)?, Some(cause)),
        other => (other?, None),
    };
    let mut linter = Linter { wiki, articles: &articles, sources: &sources, found: Vec::new() };
    if let Some(cause) = damage {
        linter.report(Fault, "damaged-manifest", (MANIFEST, 1), cause);
    }
    for article in articles.iter() {
        linter.page(&article.path(), article);
        linter.claims(article);
    }
    linter.anchors()?;
    linter.neighbours();
    linter.subfolders()?;
    linter.index()?;
    linter.sources();
    linter.found.sort();
    linter.found.dedup();
    Ok(linter.found)
}

struct Linter<'a> {
    wiki: &'a Wiki,
    articles: &'a Articles,
    sources: &'a Sources,
    found: Vec<Diagnostic>,
}

impl Linter<'_> {
    fn report(
        &mut self,
        severity: Severity,
        rule: &'static str,
        at: (&str, usize),
        message: impl AsRef<str>,
    ) {
        let message = secrets::mask(message.as_ref()).into_owned();
        self.found.push(Diagnostic { file: at.0.to_owned(), line: at.1, severity, rule, message });
    }

    /// What holds for the index as for an article.
    fn page(&mut self, path: &str, page: &Page) {
        match (check_for_conflict(path, page.stored_text()), &page.defect) {
            (Err(Error::Conflict { line, .. }), _) => {
                let remedy = if path == INDEX {
                    "`codelore index --repair` settles it"
                } else {
                    "resolve it"
                };
                self.report(
                    Fault,
                    "merge-conflict",
                    (path, line),
                    format!("a merge conflict starts here; {remedy}"),
                );
            }
            (_, Some(defect)) => self.report(
                Fault,
                "unreadable-file",
                (path, 1),
                format!(
                    "{defect}; {}",
                    if defect.contains("UTF") { "save it as UTF-8" } else { "mend that" }
                ),
            ),
            _ => {}
        }
        for line in secret_lines(page.stored_text()) {
            self.report(
                Warning,
                "secret",
                (path, line),
                "this looks like a key or a password; take it out",
            );
        }
        for link in
            page.links().iter().filter(|it| it.is_wikilink && self.articles.follow(it).is_none())
        {
            let message =
                format!("[[{}]] names no article; write it, or change the link", link.target);
            self.report(Fault, "broken-wikilink", (path, link.line), message);
        }
        let shown = page
            .lines()
            .filter(|it| !matches!(it.kind, Kind::FrontMatter | Kind::Code | Kind::Comment));
        for line in shown {
            for target in destinations(line.text) {
                if file_at(path, &target).is_some_and(|file| !self.wiki.is_taken(&file)) {
                    // The next run mends a generated line, so that is no fault of the wiki's.
                    let (severity, remedy) = match line.owner {
                        Owner::Build if path == INDEX => {
                            (Warning, "run `codelore index` or `codelore build`")
                        }
                        Owner::Build => (Warning, "run `codelore build`"),
                        _ => (Fault, "change the link"),
                    };
                    let message = format!("{target} does not exist; {remedy}");
                    self.report(severity, "broken-link", (path, line.number), message);
                }
            }
        }
    }

    fn anchors(&mut self) -> Result<(), Error> {
        for page in self.wiki.anchored_pages()? {
            for (line, stored) in page.article.unreadable_anchors() {
                let message = format!(
                    "`code:{stored}` watches nothing; write it as <!-- code:PATH#NAME@b2 -->, and run `codelore drift --accept`"
                );
                self.report(Fault, "unreadable-anchor", (&page.path, line), message);
            }
        }
        Ok(())
    }

    /// What an article says, and what that rests on.
    fn claims(&mut self, article: &Page) {
        let path = &article.path();
        let statements = article.lines().filter(|line| line.kind.is_statement());
        let length: usize = statements.map(|line| line.text.trim().chars().count()).sum();
        if length < SHORTEST_BODY && !article.is_built() && article.defect.is_none() {
            let message = format!(
                "it says less than {SHORTEST_BODY} characters; add to it, or merge it into another"
            );
            self.report(Warning, "short-page", (path, 1), message);
        }
        if article.front_matter.confidence == Some(Confidence::Ambiguous) {
            let line = article
                .lines()
                .find(|line| line.text.starts_with("confidence"))
                .map_or(1, |it| it.number);
            self.report(
                Warning,
                "ambiguous-confidence",
                (path, line),
                "the article is marked ambiguous; check it against its sources",
            );
        }
        for passage in &article.passages {
            let (at, citations) = ((path.as_str(), passage.line), &passage.provenance.sources);
            if citations.iter().map(|it| it.confidence).max() == Some(Some(Confidence::Ambiguous)) {
                self.report(
                    Warning,
                    "ambiguous-confidence",
                    at,
                    "this line is marked ambiguous; check it against its sources",
                );
            }
            // Lore writes `unknown` where it has no source to name.
            for citation in citations.iter().filter(|citation| citation.id != "unknown") {
                match self.sources.resolve(&citation.id) {
                    Some(Resolved::Live(_)) => {}
                    Some(Resolved::Retired(retired)) => {
                        let fate =
                            if retired.replaced_by.is_some() { "replaced" } else { "removed" };
                        let message = format!(
                            "it rests on \"{}\", which was {fate}; run `codelore compile`",
                            retired.title
                        );
                        self.report(Warning, "stale-source", at, message);
                    }
                    None => {
                        let message = format!(
                            "it cites {}, which is no source of this wiki; check the line",
                            citation.id
                        );
                        self.report(Warning, "unknown-source", at, message);
                    }
                }
            }
        }
    }

    /// The pages of `build` are passed over: it links them all, and names them as the code does.
    fn neighbours(&mut self) {
        let (articles, mut titles) = (self.articles, BTreeMap::new());
        let graph = articles.link_graph();
        for article in articles.iter().filter(|article| !article.is_built()) {
            let at = (&*article.path(), 1);
            if articles.len() > 1
                && graph.incoming.get(&article.slug).is_none_or(|it| it.is_empty())
            {
                self.report(Warning, "orphaned-article", at, "no other article links to it");
            }
            let first = *titles.entry(article.title().to_lowercase()).or_insert(&article.slug);
            if *first != article.slug {
                let message = format!("{first}.md has the same title; merge them, or retitle one");
                self.report(Warning, "duplicate-title", at, message);
            }
        }
    }

    fn subfolders(&mut self) -> Result<(), Error> {
        for folder in self.wiki.folders(ARTICLES)? {
            let files = self.wiki.files_below(&paths::child(ARTICLES, &folder))?;
            for path in files.iter().filter(|it| it.ends_with(".md")) {
                let message =
                    format!("a page in a subfolder is no article; move it to {ARTICLES}/");
                self.report(Warning, "misplaced-article", (path, 1), message);
            }
        }
        Ok(())
    }

    fn index(&mut self) -> Result<(), Error> {
        let text = self.wiki.read(INDEX)?.and_then(codelore_text::decode).unwrap_or_default();
        let mut page = Page::parse(Slug::new("index"), &text);
        let plain = unescape(&text);
        let is_listed = |article: &Page| {
            plain.contains(&format!("articles/{}.md", article.slug))
                || plain.contains(&format!("[[{}]]", article.title()))
        };
        match index::change(self.wiki, self.articles, false) {
            Err(Error::Encoding { .. }) => {
                page.defect = Some("its encoding is not known".to_owned())
            }
            Err(Error::Conflict { .. }) | Ok(None) => {}
            Err(error) => return Err(error),
            // An index by Lore or a person is good enough if it leads to everything.
            Ok(Some(_)) if self.articles.iter().all(is_listed) => {}
            Ok(Some(_)) => self.report(
                Warning,
                "stale-index",
                (INDEX, 1),
                "it does not list every article; run `codelore index`",
            ),
        }
        self.page(INDEX, &page);
        Ok(())
    }

    fn sources(&mut self) {
        let sources = self.sources;
        for problem in &sources.problems {
            let message = format!(
                "{}; mend it, or delete its folder and ingest the document again",
                problem.cause
            );
            self.report(Fault, "damaged-source", (&problem.path, 1), message);
        }
        for source in sources.uncited(self.articles) {
            let message = format!(
                "\"{}\" is compiled, but no line cites it; `codelore compile --force` reads it again",
                source.title
            );
            self.report(Warning, "uncited-source", (&source.path(), 1), message);
        }
        for (index, source) in sources.live.iter().enumerate() {
            let path = &source.path();
            if sources.live[index + 1..].iter().any(|later| later.shares_origin_with(source)) {
                let origin = source.origin().unwrap_or_default();
                let message = format!(
                    "there is a later version of {origin}; ingest it again to keep only one"
                );
                self.report(Warning, "duplicate-source", (path, 1), message);
            }
            for line in secret_lines(&source.text) {
                let message =
                    "this looks like a key or a password; `codelore index --repair` masks it";
                self.report(Warning, "secret", (path, line), message);
            }
        }
    }
}

/// Where the Markdown links and images of a line lead.
fn destinations(line: &str) -> Vec<String> {
    if !line.contains("](") && !line.contains("]:") {
        return Vec::new();
    }
    let parser =
        Parser::new_ext(line.trim_start(), Options::ENABLE_WIKILINKS | Options::ENABLE_FOOTNOTES);
    let defined = parser.reference_definitions().iter();
    let mut destinations: Vec<String> = defined.map(|(_, it)| it.dest.to_string()).collect();
    destinations.extend(parser.filter_map(|event| match event {
        Event::Start(
            Tag::Link { link_type: LinkType::Inline, dest_url, .. }
            | Tag::Image { link_type: LinkType::Inline, dest_url, .. },
        ) => Some(dest_url.to_string()),
        _ => None,
    }));
    destinations
}

/// The path from the root that a link on a page leads to. Nothing outside the root is looked at.
fn file_at(page: &str, destination: &str) -> Option<String> {
    let path =
        destination.split(['#', '?']).next().filter(|it| !it.is_empty() && !it.contains(':'))?;
    match path.strip_prefix('/') {
        Some(from_root) => paths::join("", &unescape(from_root)),
        None => paths::join(paths::parent(page), &unescape(path)),
    }
}
