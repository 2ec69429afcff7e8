//! Reads the stored pages, and judges each line against the code.

use std::borrow::Cow;
use std::collections::BTreeMap;

use codelore_context::domains::DomainId;
use codelore_lang::SymbolId;
use codelore_pages::anchor::Anchor;
use codelore_pages::drift::AnchorChecker;
use codelore_pages::page::{Articles, Citation, Kind, Page as Article, Passage, Slug};
use codelore_pages::relink::relinked;
use codelore_text::secrets;
use codelore_wiki::sources::{Resolved, Sources, short};

use super::{Catalog, CodeCitation, DocumentCitation, Page, PageKind, PageLine, PageSummary};
use crate::error::from_wiki;
use crate::{DriftState, Error, LineOwner};

const LONGEST_SUMMARY: usize = 300;
const LONGEST_SIGNATURE: usize = 200;

impl Catalog {
    pub(super) fn read_pages(&self) -> Result<(Vec<Page>, Articles), Error> {
        let wiki = codelore_pages::Wiki::at(self.repo.root());
        let mut stored = wiki.anchored_pages().map_err(from_wiki)?;
        stored.iter_mut().for_each(|page| codelore_spec::mark_edited(&mut page.article));
        // Only the titles and texts are needed, so a damaged manifest keeps nobody from reading.
        let sources = &Sources::load_without_manifest(&wiki).map_err(from_wiki)?;
        let (judge, _) =
            &codelore_wiki::judge(&wiki, self.evidence(), &stored).map_err(from_wiki)?;
        let reader = Reader { judge, sources };
        let (mut built, mut others, mut articles) =
            (BTreeMap::new(), Vec::new(), Articles::default());
        let mut topics = Vec::new();
        for (path, mut article) in stored.into_iter().map(|page| (page.path, page.article)) {
            if let Some(name) = path.strip_prefix("openspec/") {
                let id = name.strip_suffix("/spec.md").unwrap_or(name);
                others.push(reader.page(id, &path, PageKind::Spec, &article));
                continue;
            }
            let id = codelore_lang::paths::stem(&path);
            let page = reader.page(id, &path, PageKind::Article, &article);
            match article.subject().filter(|subject| !built.contains_key(subject)) {
                Some(subject) => drop(built.insert(subject, page)),
                None if let Some(topic) = article.topic() => topics.push((topic.to_owned(), page)),
                None => others.push(page),
            }
            article.slug = Slug::of_file(&format!("{id}.md")).unwrap_or(article.slug);
            articles.insert(article);
        }
        judge.code.check_is_unchanged().map_err(from_wiki)?;

        let mut pages: Vec<Page> = built.remove(&None).into_iter().collect();
        pages.iter_mut().for_each(|page| page.summary.kind = PageKind::Overview);
        topics.sort_by_key(|(name, _)| (codelore_wiki::topic_rank(name), name.clone()));
        let mut whole = None;
        for (name, mut page) in topics {
            whole = whole.filter(|_| name.contains('/'));
            (page.summary.kind, page.summary.parent) = (PageKind::Topic, whole.clone());
            whole.get_or_insert_with(|| page.summary.id.clone());
            pages.push(page);
        }
        self.order_domains(None, None, &mut built, &mut pages);
        pages.extend(built.into_values());
        others.sort_by_cached_key(|it| (it.summary.kind, it.summary.title.to_lowercase()));
        pages.extend(others);
        for source in &sources.live {
            let mut document = Article::parse(Slug::new(&source.title), &source.text);
            // A document may quote comments like ours, which say nothing about it.
            document.passages.iter_mut().for_each(|it| it.provenance = Default::default());
            let mut page = reader.page(
                &document_id(&source.id),
                &source.path(),
                PageKind::Document,
                &document,
            );
            page.summary.title = secrets::mask(&source.title).into_owned();
            pages.push(page);
        }
        Ok((pages, articles))
    }

    fn order_domains(
        &self,
        around: Option<DomainId>,
        parent: Option<&str>,
        built: &mut BTreeMap<Option<String>, Page>,
        pages: &mut Vec<Page>,
    ) {
        for domain in self.domains.ranked_children(around, &self.members, self.evidence()) {
            let name = Some(self.domains.list[domain].name.clone());
            let page = built.remove(&name).map(|mut page| {
                let summary = &mut page.summary;
                (summary.kind, summary.domain, summary.parent) =
                    (PageKind::Domain, name, parent.map(str::to_owned));
                page
            });
            let id = page.as_ref().map(|page| page.summary.id.clone());
            pages.extend(page);
            self.order_domains(Some(domain), id.as_deref().or(parent), built, pages);
        }
    }
}

struct Reader<'a> {
    judge: &'a AnchorChecker<'a>,
    sources: &'a Sources,
}

impl Reader<'_> {
    fn page(&self, id: &str, path: &str, kind: PageKind, article: &Article) -> Page {
        // A key may span lines, so the page is masked as a whole.
        let masked = match secrets::mask(article.stored_text()) {
            Cow::Borrowed(_) => None,
            Cow::Owned(text) => Some(Article::parse(article.slug.clone(), &text)),
        };
        let shown = masked.as_ref().unwrap_or(article);
        let (mut lines, mut about, mut next_line) = (Vec::new(), None::<String>, 0);
        let (mut is_past_purpose, mut is_open) = (false, false);
        for passage in
            shown.passages.iter().filter(|it| !matches!(it.kind, Kind::FrontMatter | Kind::Comment))
        {
            // Masking keeps every line in its place, and several sentences may share one.
            let on_line = |article: &'_ Article| {
                article.passages.partition_point(|it| it.line < passage.line)
            };
            let before = shown.passages[on_line(shown)..]
                .iter()
                .take_while(|it| !std::ptr::eq(*it, passage));
            let original = article.passages.get(on_line(article) + before.count());
            let original = original.filter(|it| it.line == passage.line).unwrap_or(passage);
            let line = self.line(original, &passage.text, passage.line > next_line);
            // What `build` writes around a page's purpose only says where things are.
            is_past_purpose |= line.owner == LineOwner::Build && passage.heading_level() == Some(2);
            let is_signpost = kind == PageKind::Article
                && line.owner == LineOwner::Build
                && line.code.iter().all(|it| it.anchor.ends_with('/'));
            if passage.kind == Kind::Prose && !line.stale && !is_signpost && !is_past_purpose {
                match &mut about {
                    None => about = Some(passage.text.clone()),
                    // A person's sentence may be wrapped.
                    Some(text) if is_open && !line.follows_gap && !passage.is_item() => {
                        text.extend([" ", &passage.text])
                    }
                    Some(_) => {}
                }
            }
            is_open =
                about.as_ref().is_some_and(|it| it.ends_with(&passage.text) && !it.ends_with('.'));
            next_line = if passage.line > passage.extent[0] {
                passage.extent[1]
            } else {
                passage.extent[1] + 1
            };
            lines.push(line);
        }
        let about = shown
            .front_matter
            .summary
            .as_deref()
            .or(about.as_deref())
            .map(|it| relinked(it, |_| None));
        let summary = PageSummary {
            id: id.to_owned(),
            path: path.to_owned(),
            title: match shown.front_matter.title {
                Some(_) => shown.title().to_owned(),
                None => codelore_pages::markdown::plain(shown.title()),
            },
            kind,
            domain: None,
            parent: None,
            about: about.map(|text| opening(&text)),
            stale_lines: lines.iter().filter(|line| line.stale).count(),
            defect: article.defect.clone(),
        };
        Page { summary, lines }
    }

    fn line(&self, passage: &Passage, text: &str, follows_gap: bool) -> PageLine {
        let mut code: Vec<CodeCitation> = Vec::new();
        for citation in
            passage.provenance.anchors.iter().map(|it| self.code(passage, &Anchor::parse(it)))
        {
            match code.iter_mut().find(|known| known.anchor == citation.anchor) {
                Some(known) if !known.state.is_some_and(DriftState::is_untrue) => {
                    known.state = citation.state.or(known.state)
                }
                Some(_) => {}
                None => code.push(citation),
            }
        }
        PageLine {
            line: passage.line,
            text: text.to_owned(),
            follows_gap,
            owner: LineOwner::of(passage.owner),
            stale: code.iter().any(|it| it.state.is_some_and(DriftState::is_untrue)),
            code,
            documents: passage.provenance.sources.iter().map(|it| self.document(it)).collect(),
        }
    }

    fn code(&self, passage: &Passage, anchor: &Anchor) -> CodeCitation {
        let (repo, verdict) = (self.judge.code.repo, self.judge.verdict(anchor));
        let now = verdict.as_ref().and_then(|it| it.now.as_ref()).unwrap_or(anchor);
        let (path, symbol) = (&now.target.path, self.judge.symbol(&now.target));
        let exists = match now.target.symbol {
            Some(_) => symbol.is_some(),
            None => self.judge.code.has_path(path),
        };
        CodeCitation {
            anchor: anchor.target.to_string(),
            path: exists.then(|| path.clone()),
            lines: symbol.map(|symbol| repo.definition(symbol).lines),
            signature: symbol.and_then(|symbol| self.signature(symbol)),
            state: self.judge.verdict_in(passage, anchor).map(|it| DriftState::of(it.state)),
        }
    }

    fn signature(&self, symbol: SymbolId) -> Option<String> {
        let code = &self.judge.code;
        let (language, text) = (code.repo.source(symbol.file)?.language, code.text(symbol.file)?);
        let whole = language.signature(text, code.repo.definition(symbol));
        let whole = secrets::mask(whole.trim_end_matches(" =>").trim_end_matches(" ="));
        let start = &whole[..whole.floor_char_boundary(LONGEST_SIGNATURE)];
        Some(format!("{start}{}", if start.len() < whole.len() { "…" } else { "" }))
    }

    fn document(&self, citation: &Citation) -> DocumentCitation {
        let source = self.sources.resolve(&citation.id);
        DocumentCitation {
            title: secrets::mask(source.map_or(&citation.id, Resolved::title)).into_owned(),
            page: source
                .filter(|it| matches!(it, Resolved::Live(_)))
                .map(|it| document_id(it.id())),
            confidence: citation.confidence.map(|it| it.as_str()),
        }
    }
}

fn document_id(source: &str) -> String {
    format!("documents/{}", short(source))
}

/// As many whole sentences as a summary holds, or else its first words.
fn opening(text: &str) -> String {
    let text = text.trim().trim_start_matches("- ").replace('\n', " ");
    let start = &text[..text.floor_char_boundary(LONGEST_SUMMARY)];
    match start.rfind(". ") {
        _ if start.len() == text.len() => text,
        Some(end) => start[..=end].to_owned(),
        None => format!("{}…", start.rsplit_once(' ').map_or(start, |it| it.0)),
    }
}
