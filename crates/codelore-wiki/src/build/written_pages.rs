//! What the generated pages take from those that a model or a person wrote: each domain's purpose,
//! and the articles that concern it.

use codelore_context::domains::DomainId;
use codelore_context::words;
use codelore_pages::anchor::Anchor;
use codelore_pages::drift::AnchorChecker;
use codelore_pages::page::{Kind, Owner, Page};
use codelore_pages::store::INDEX;

use super::atlas::Atlas;
use super::documents::Documents;
use super::draft::{Cited, Draft, Quota};
use super::stored::PagesByPath;
use crate::compile::code::GUIDE_TAG;

const ARTICLES: Quota = Quota { most: 8, floor: 0.15 };

pub(super) struct WrittenPages<'a> {
    /// By domain: the first sentence of its prose, while that holds.
    purposes: Vec<Option<Cited>>,
    articles: Vec<Article<'a>>,
}

struct Article<'a> {
    path: &'a str,
    page: &'a Page,
    /// By domain: how much it is about that.
    scores: Vec<f64>,
}

impl<'a> WrittenPages<'a> {
    pub(super) fn new(
        atlas: &Atlas<'_>,
        checker: &AnchorChecker<'_>,
        documents: &Documents<'_>,
        stored: &'a PagesByPath,
    ) -> WrittenPages<'a> {
        let purpose = |path: &String| {
            let mut opening =
                stored.get(path)?.passages.iter().take_while(|it| it.heading_level() != Some(2));
            let line = opening.find(|it| it.owner == Owner::Model && it.kind == Kind::Prose)?;
            let anchors =
                Vec::from_iter(line.provenance.anchors.iter().map(|it| Anchor::parse(it)));
            let is_pruned = checker.unseen.is_none() && checker.is_out_of_sight(line);
            (!anchors.is_empty() && !checker.is_stale(line) && !is_pruned)
                .then(|| Cited { text: line.text.clone(), anchors })
        };
        let written =
            stored.iter().filter(|(path, page)| *path != INDEX && page.record().is_none());
        let articles = written.map(|(path, page)| Article {
            path,
            page,
            scores: scores(atlas, documents, page),
        });
        WrittenPages {
            purposes: atlas.domain_paths.iter().map(purpose).collect(),
            articles: articles.collect(),
        }
    }

    pub(super) fn purpose(&self, domain: DomainId) -> Option<Cited> {
        self.purposes.get(domain)?.clone()
    }

    /// Lists the articles about a domain or, on the overview, the guides.
    pub(super) fn list(&self, draft: &mut Draft<'_>, domain: Option<DomainId>) {
        let is_guide = |page: &Page| page.front_matter.tags.iter().any(|it| it == GUIDE_TAG);
        let weighed = self
            .articles
            .iter()
            .map(|it| (it, domain.map_or(f64::from(is_guide(it.page)), |own| it.scores[own])));
        let heading = if domain.is_some() { "Related articles" } else { "Guides" };
        let candidates = weighed.filter(|it| it.1 >= 1.0);
        draft.list(
            heading,
            ARTICLES,
            candidates,
            |it| it.path.to_owned(),
            |draft, it, _| Cited::plain(draft.page_link(it.page.title(), it.path)),
        );
    }
}

/// An article concerns the domains whose code it rests on or names, and one that its title names.
fn scores(atlas: &Atlas<'_>, documents: &Documents<'_>, page: &Page) -> Vec<f64> {
    let text = Vec::from_iter(page.passages.iter().map(|it| it.text.as_str())).join("\n");
    let mut scores = documents.scores(page.title(), &text);
    for anchor in page.passages.iter().filter_map(|it| it.provenance.anchors.first()) {
        let file = atlas.repo.file_at(&Anchor::parse(anchor).target.path);
        let node = file.and_then(|it| atlas.repo.node_of(it));
        let domain = node.and_then(|it| atlas.domains.domain_of.get(it as usize));
        domain.into_iter().for_each(|&it| scores[it] += 0.5);
    }
    let title = Vec::from_iter(words::normalized(page.title()));
    for (domain, score) in scores.iter_mut().enumerate() {
        let mut name = words::normalized(atlas.name(domain)).peekable();
        *score += f64::from(name.peek().is_some() && name.all(|word| title.contains(&word)));
    }
    scores
}
