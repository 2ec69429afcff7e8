//! The second look: a call of its own sees each new or kept line with just the code that it cites.

use codelore_llm::Client;
use codelore_pages::page::{Articles, Page, Passage};

use super::grounds::UNREVIEWED;
use super::prose::MOST_LINES;
use super::repair::StaleLine;
use super::{Desk, is_prose};
use crate::compile::Failure;
use crate::compile::run::Run;

pub(super) fn is_unreviewed(passage: &Passage) -> bool {
    is_prose(passage) && passage.provenance.others.iter().any(|field| field == UNREVIEWED)
}

impl Desk<'_> {
    /// The lines of a page that wait for a review. A stale one waits for its repair first.
    pub(super) fn unreviewed(&self, page: &Page) -> Vec<StaleLine> {
        let waiting = page.passages.iter().filter(|it| page.defect.is_none() && is_unreviewed(it));
        let lines = waiting.filter_map(|passage| self.line_of(page, passage));
        lines.filter(|line| line.changes.is_empty() && line.has_code()).collect()
    }

    /// The same of all pages, as many in each group as one call takes.
    pub(super) fn reviews(&self, articles: &Articles) -> Vec<Vec<StaleLine>> {
        let groups =
            |lines: Vec<StaleLine>| Vec::from_iter(lines.chunks(MOST_LINES).map(<[_]>::to_vec));
        articles.iter().flat_map(|page| groups(self.unreviewed(page))).collect()
    }

    /// Reviews the lines that wait, but for those in `tried`, to which it adds them.
    pub(super) fn review(
        &self,
        run: &mut Run<'_>,
        client: &Client,
        tried: &mut Vec<StaleLine>,
    ) -> Result<(), Failure> {
        if !run.options.reviews {
            return Ok(());
        }
        let (articles, mut left) = (run.articles.clone(), Vec::new());
        let mut groups = self.reviews(&articles);
        let is_new = |line: &StaleLine| {
            tried.iter().all(|it| (&it.slug, &it.text) != (&line.slug, &line.text))
        };
        groups.iter_mut().for_each(|lines| lines.retain(is_new));
        groups.retain(|lines| !lines.is_empty());
        // Two answers for one page could not both land.
        let pages = groups.chunk_by(|a, b| a[0].slug == b[0].slug);
        let firsts: Vec<&[StaleLine]> = pages.clone().map(|page| &page[0][..]).collect();
        left.extend(pages.flat_map(|page| &page[1..]).map(Vec::as_slice));
        let mut fatal = None;
        client.each_in_order(
            &firsts,
            |lines| self.repair(client, lines, &articles),
            |&lines, result| {
                run.begin(&format!("reviewing {}", lines[0].slug));
                match result {
                    Ok(outcome) => self.land_mended(run, client, &articles, lines, outcome)?,
                    Err(super::Trouble::Model(error)) if error.is_fatal() => {
                        _ = fatal.get_or_insert(error)
                    }
                    Err(trouble) if lines.len() == 1 => {
                        super::skip_line(run, client, &lines[0], &trouble)
                    }
                    Err(_) => left.extend(lines.chunks(lines.len().div_ceil(2))),
                }
                Ok::<(), codelore_pages::Error>(())
            },
        )?;
        fatal.map_or(Ok(()), Err)?;
        left.into_iter().try_for_each(|lines| self.repair_all(run, client, lines))?;
        tried.extend(groups.into_iter().flatten());
        Ok(())
    }
}
