//! Fits articles into what is left of a prompt.

use std::collections::BTreeSet;

use codelore_llm::count_tokens;
use codelore_pages::page::{Kind, Page, Passage};

use crate::operations::Sheet;
use crate::operations::words::Words;

/// For a line's number and mark, and the sign for what is left out after it.
const LINE_TOKENS: usize = 10;

/// All the articles whole, if they fit in `budget`. Otherwise the urgent lines, and then those that
/// have most to do with `subject`. The articles come best first, and the last may be left out.
pub(super) fn fit<'a>(
    mut articles: Vec<&'a Page>,
    subject: &Words,
    budget: usize,
    is_urgent: impl Fn(&Passage) -> bool,
) -> Sheet<'a> {
    let (mut left, mut kept) = (budget, 0);
    for cost in articles.iter().map(|it| count_tokens(&Sheet::opening(it)) + LINE_TOKENS) {
        if kept > 0 && left < cost + budget / 2 {
            break;
        }
        left = left.saturating_sub(cost);
        kept += 1;
    }
    articles.truncate(kept);

    let mut lines = Vec::new();
    for (rank, article) in articles.iter().enumerate() {
        for (index, passage) in article.passages.iter().enumerate().filter(|it| it.1.kind.is_body())
        {
            let worth = match passage.kind {
                _ if is_urgent(passage) => 10.0,
                Kind::Heading => 0.8,
                _ => Words::of(&passage.text).share_in(&[subject]),
            };
            lines.push((worth - rank as f64 * 0.02, rank, index, passage));
        }
    }
    lines.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut shown = BTreeSet::new();
    for (_, rank, index, passage) in lines {
        if left <= LINE_TOKENS {
            break;
        }
        if let Some(rest) = left.checked_sub(count_tokens(&passage.text) + LINE_TOKENS) {
            left = rest;
            shown.insert((rank, index));
        }
    }
    Sheet::showing(articles, |article, passage| shown.contains(&(article, passage)))
}
