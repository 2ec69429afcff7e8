//! What must hold of any input to the parsers that we wrote. Each check panics if it does not.
//!
//! `inputs/TARGET/` has the fuzzer's seeds and all that it has found, and a test runs them.

use codelore_lang::{FileId, Language, Project, ProjectFile, link};
use codelore_llm::{Provider, testing};
use codelore_pages::anchor::Anchor;
use codelore_pages::page::{Citation, Owner, Page, Passage, Provenance, Slug};
use codelore_pages::relink::relinked;
use codelore_wiki::operations::{Claim, Grounds, Operation, Plan, Setting, Sheet};
use codelore_wiki::sources::Sources;

pub fn check(target: &str, input: &[u8]) {
    // What a file's reader gives has no other line end.
    let text = &String::from_utf8_lossy(input).replace('\r', "\n");
    match target {
        "go" => source(["a.go", "go.mod", "p/b.go"], text),
        "java" => source(["A.java", "p/B.java", "pom.xml"], text),
        "provenance" => provenance(text),
        "operations" => operations(text),
        "streams" => [Provider::OpenAi, Provider::Anthropic, Provider::Ollama]
            .into_iter()
            .for_each(|provider| drop(testing::replay(provider, input))),
        _ => panic!("there is no target {target:?}"),
    }
}

/// Up to three files, with form feeds between them, are parsed and linked. Every span is text.
fn source(paths: [&str; 3], text: &str) {
    let texts: Vec<&str> = text.splitn(3, '\x0c').collect();
    let facts: Vec<_> = paths
        .iter()
        .zip(&texts)
        .map(|(path, text)| Some(Language::of(path)?.collect(path, text)))
        .collect();
    for ((path, text), facts) in paths.iter().zip(&texts).zip(&facts) {
        let Some((language, facts)) = Language::of(path).zip(facts.as_ref()) else { continue };
        let mut ids = Vec::new();
        for (index, it) in facts.indexed_definitions() {
            for span in [Some(it.span), Some(it.signature), it.doc, it.body].into_iter().flatten() {
                assert!(text.get(span.start as usize..span.end as usize).is_some(), "{span:?}");
            }
            assert!(it.lines[0] <= it.lines[1] && it.lines[1] <= facts.line_count.max(1));
            language.fingerprint(text, it.signature, it.doc);
            ids.push(facts.local_id(index));
        }
        ids.sort();
        assert!(ids.windows(2).all(|pair| pair[0] != pair[1]), "ids repeat: {ids:?}");
        language.highlight(text);
    }
    let files = paths.iter().zip(&facts).map(|(path, it)| ProjectFile { path, facts: it.as_ref() });
    let read = |file: FileId| Some(texts[file.index()].to_owned());
    link(&Project::new(files.collect(), [], &read));
}

/// No byte of a page is lost, its passages are in order, and an anchor is stable once stored.
fn provenance(text: &str) {
    let article = Page::parse(Slug::new("page"), text);
    assert_eq!(article.to_bytes(), text.strip_prefix('\u{feff}').unwrap_or(text).as_bytes());
    assert!(article.passages.is_sorted_by_key(|passage| passage.line));
    for stored in article.passages.iter().flat_map(|it| &it.provenance.anchors) {
        let once = Anchor::parse(stored).stored();
        assert_eq!(Anchor::parse(&once).stored(), once);
    }
    drop((
        article.links(),
        article.subject(),
        article.title(),
        relinked(&article.body(), |_| None),
    ));
}

/// A page, and then after each form feed an operation: its name, line, end, title and content,
/// with `|` between them. Whatever they do, all that a person wrote stays, and stays theirs.
fn operations(text: &str) {
    let mut parts = text.split('\x0c');
    let article = Page::parse(Slug::new("page"), parts.next().unwrap_or_default());
    let operation = |part: &str| {
        let fields = ["op", "line", "end", "title", "content"].into_iter().zip(part.splitn(5, '|'));
        serde_json::from_value::<Operation>(fields.collect()).ok()
    };
    let operations: Vec<Operation> = parts.filter_map(operation).collect();
    let (sheet, setting) =
        (Sheet::new(vec![&article]), Setting { sources: &Sources::default(), today: "2026-01-01" });
    let Ok(outcome) = Plan::check(&sheet, &operations, &Lenient).and_then(|it| it.apply(setting))
    else {
        return;
    };
    let own = |article: &Page| -> Vec<String> {
        let lines =
            article.lines().filter(|it| it.owner == Owner::Person && it.kind.is_statement());
        lines.map(|line| line.text.to_owned()).collect()
    };
    for edited in outcome.edited.iter().chain(&outcome.deprecated) {
        assert_eq!(own(edited), own(&article), "{}", edited.stored_text());
    }
    for created in &outcome.created {
        assert!(own(created).is_empty(), "{}", created.stored_text());
        assert!(!created.slug.as_str().contains(['/', '\\', '.']));
    }
}

/// Grounds for every line, so that the fuzzer need not find true sentences.
struct Lenient;

impl Grounds for Lenient {
    fn ground(&self, claim: &Claim<'_>) -> Result<Provenance, String> {
        let sources =
            vec![Citation { id: "source".to_owned(), confidence: Some(claim.confidence) }];
        Ok(Provenance { sources, ..Provenance::default() })
    }

    fn carry(&self, old: &Passage, _: &str) -> Provenance {
        old.provenance.clone()
    }

    fn may_remove(&self, _: &str, _: &Provenance) -> bool {
        true
    }
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::path::Path;

    #[test]
    fn every_seed_and_finding_passes() {
        let inputs = Path::new(env!("CARGO_MANIFEST_DIR")).join("inputs");
        for target in ["go", "java", "provenance", "operations", "streams"] {
            for file in fs::read_dir(inputs.join(target)).unwrap().map(|it| it.unwrap().path()) {
                let input = fs::read(&file).unwrap();
                let outcome = std::panic::catch_unwind(|| super::check(target, &input));
                assert!(outcome.is_ok(), "{}", file.display());
            }
        }
    }
}
