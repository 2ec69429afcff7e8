//! Passages that can be read by themselves, and how they are cut from articles.

use codelore_lang::{Language, paths};
use codelore_pages::markdown;
use codelore_pages::page::Page;
use codelore_text::secrets;

use super::lines::{self, Quoted};
use super::terms::{Fit, Terms};

#[derive(Clone, Debug, PartialEq)]
pub struct Excerpt {
    /// From the root.
    pub path: String,
    /// The first and the last, from 1.
    pub lines: [usize; 2],
    /// The article and its section, or the definition. It may be empty.
    pub title: String,
    pub text: String,
    /// Whether the text is shown as it is, and not as Markdown.
    pub is_verbatim: bool,
    /// How well it fits the question, from 0 to 1.
    pub(super) merit: f64,
}

/// How many lines of an article make an excerpt.
const ARTICLE_LINES: usize = 4;

/// The best run of lines in each section of an article, with its fit.
pub(super) fn of_article(
    article: &Page,
    quoted: &[Quoted],
    terms: &mut Terms,
) -> Vec<(Excerpt, Fit)> {
    let mut found = Vec::new();
    for section in quoted.chunk_by(|_, next| !next.is_heading) {
        let (heading, body) =
            section.split_at(section.iter().take_while(|it| it.is_heading).count());
        let heading = heading.first().map_or("", |it| it.text.trim_start_matches(['#', ' ']));
        let scores: Vec<f64> = body.iter().map(|it| terms.fit(&[&it.text], 20.0).score).collect();
        // Of equal lines the first wins, so a section that fits by its heading shows its opening.
        let Some(best) = (0..body.len()).rev().max_by(|&a, &b| scores[a].total_cmp(&scores[b]))
        else {
            continue;
        };
        // The items of a page that `build` made have nothing to do with their neighbours.
        let belongs = |line: usize| scores[line] >= 0.6 * scores[best] || !article.is_built();
        let leads_in = best > 0 && (!body[best].starts_paragraph || scores[best - 1] > 0.0);
        let start = if leads_in && belongs(best - 1) { best - 1 } else { best };
        let following = (best..body.len().min(start + ARTICLE_LINES)).take_while(|&it| belongs(it));
        let excerpt = of_lines(article, heading, &body[start..best + following.count()]);
        let fit = terms.fit(&[&excerpt.title, &excerpt.text], 50.0);
        found.extend((fit.coverage > 0.0).then_some((excerpt, fit)));
    }
    found
}

/// The first lines of an article, if it says anything.
pub(super) fn opening(article: &Page, quoted: &[Quoted], most_lines: usize) -> Option<Excerpt> {
    let end = quoted.iter().enumerate().filter(|it| !it.1.is_heading).take(most_lines).last()?.0;
    Some(of_lines(article, "", &quoted[..=end]))
}

fn of_lines(article: &Page, heading: &str, lines: &[Quoted]) -> Excerpt {
    let title = secrets::mask(article.title());
    Excerpt {
        path: article.path(),
        lines: [
            lines.first().map_or(1, |it| it.lines[0]),
            lines.last().map_or(1, |it| it.lines[1]),
        ],
        title: if heading.is_empty() { title.into() } else { format!("{title} › {heading}") },
        text: lines::join(lines),
        is_verbatim: false,
        merit: 0.0,
    }
}

/// Gives each excerpt its merit, and puts the best first. Scores compare only within one list.
pub(super) fn ranked(found: Vec<(Excerpt, Fit)>) -> Vec<Excerpt> {
    let best = found.iter().map(|(_, fit)| fit.score).fold(f64::MIN_POSITIVE, f64::max);
    let rate = |(excerpt, fit): (Excerpt, Fit)| Excerpt {
        merit: fit.coverage * (0.4 + 0.6 * fit.score / best),
        ..excerpt
    };
    let mut excerpts: Vec<Excerpt> = found.into_iter().map(rate).collect();
    excerpts.sort_by(|a, b| b.merit.total_cmp(&a.merit));
    excerpts
}

impl Excerpt {
    /// Such as `shop/tax.py:8-10`.
    pub fn place(&self) -> String {
        match self.lines {
            [first, last] if first == last => format!("{}:{first}", self.path),
            [first, last] => format!("{}:{first}-{last}", self.path),
        }
    }

    pub(super) fn overlaps(&self, other: &Excerpt) -> bool {
        self.path == other.path
            && self.lines[0] <= other.lines[1]
            && other.lines[0] <= self.lines[1]
    }
}

/// Each excerpt below its place.
pub fn to_markdown(excerpts: &[Excerpt]) -> String {
    let one = |excerpt: &Excerpt| {
        let Excerpt { path, title, text, .. } = excerpt;
        let heading = format!("{} {}", markdown::code(&excerpt.place()), markdown::text(title));
        let body = if excerpt.is_verbatim {
            let longest_run = text.split(|it| it != '`').map(str::len).max().unwrap_or(0);
            let fence = "`".repeat(longest_run.max(2) + 1);
            let extension =
                paths::extension(path).filter(|it| it.chars().all(char::is_alphanumeric));
            let language = Language::of(path).map(Language::name).or(extension);
            format!("{fence}{}\n{text}\n{fence}", language.unwrap_or_default())
        } else {
            let quoted = text.lines().map(|line| format!("> {line}").trim_end().to_owned());
            quoted.collect::<Vec<_>>().join("\n")
        };
        format!("{}\n\n{body}", heading.trim_end())
    };
    excerpts.iter().map(one).collect::<Vec<_>>().join("\n\n")
}
