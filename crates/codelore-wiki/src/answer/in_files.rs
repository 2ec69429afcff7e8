//! Excerpts of the repository's own files: a definition or a paragraph around each search hit.

use std::ops::RangeInclusive;

use codelore_context::lookup;
use codelore_context::search::{self, Hit};
use codelore_lang::Language;
use codelore_text::{secrets, tool_output};

use super::terms::{Fit, Terms};
use super::{Excerpt, Library};

const MOST_HITS: usize = 20;
/// A definition of more lines than this is shown in part.
const MOST_LINES: usize = 24;
/// How much is shown of a doc comment that would push its definition out of view.
const SUMMARY_LINES: usize = 4;
const LONGEST_LINE: usize = 1000;

pub(super) fn excerpts(
    library: &Library<'_>,
    terms: &mut Terms,
) -> Result<Vec<(Excerpt, Fit)>, codelore_index::Error> {
    let repo = library.repo;
    // The wiki's pages are among the hits, and must not crowd the files out.
    let hits = search::search(repo, library.index, &terms.subject, 4 * MOST_HITS)?.hits;
    let in_files = hits.iter().filter_map(|hit| Some((hit, repo.file_at(&hit.path)?)));
    let mut found = Vec::new();
    for (hit, file) in in_files.take(MOST_HITS) {
        let listing = repo.listing(file)?.unwrap_or_default();
        let text = &listing.text;
        if tool_output::is_tool_output(&hit.path, text) {
            continue;
        }
        let definition = hit.symbol.map(|symbol| {
            let definition = repo.definition(symbol);
            let index = codelore_lang::LineIndex::new(text);
            let [first, last] = index.lines_of(definition.span);
            [first, index.line_of(definition.signature.start), last].map(|line| line as usize)
        });
        let masked = secrets::mask(text);
        let lines: Vec<&str> = masked.split('\n').collect();
        let stretches =
            stretches(&lines, (hit.listed_line as usize).clamp(1, lines.len()), definition);
        // A notebook's file has a cell's output above its code.
        let numbers =
            stretches.iter().cloned().flatten().map(|line| listing.file_line(line - 1) as usize);
        let [first, last] = [numbers.clone().min(), numbers.max()].map(|line| line.unwrap_or(1));
        let in_cell = hit.cell.map(|cell| format!("cell {cell}"));
        let excerpt = Excerpt {
            path: hit.path.clone(),
            lines: [first, last],
            title: hit
                .symbol
                .map(|symbol| repo.qualified_name(symbol))
                .or(in_cell)
                .unwrap_or_default(),
            text: shown(&lines, &stretches, hit),
            is_verbatim: true,
            merit: 0.0,
        };
        // Tests and imports name everything, and explain little.
        let is_aside = hit.symbol.map_or(is_import(hit), |symbol| lookup::is_aside(repo, symbol));
        let coverage = terms.fit(&[&hit.path, &excerpt.title, &excerpt.text], 50.0).coverage;
        let coverage = if is_aside { coverage / 2.0 } else { coverage };
        found.push((excerpt, Fit { coverage, score: hit.score }));
    }
    Ok(found)
}

fn is_import(hit: &Hit) -> bool {
    let first_word = hit.snippet.trim_start_matches("pub ").split(' ').next().unwrap_or_default();
    Language::of(&hit.path).is_some() && ["import", "from", "use", "mod"].contains(&first_word)
}

/// The one or two runs of lines to show for a hit at line `at`, from 1. A definition comes as its
/// first line, that of its signature, and its last.
fn stretches(
    lines: &[&str],
    at: usize,
    definition: Option<[usize; 3]>,
) -> Vec<RangeInclusive<usize>> {
    let is_blank = |line: usize| lines[line - 1].trim().is_empty();
    let [first, signature, last] = definition.unwrap_or_else(|| {
        let first = (1..at).rfind(|&line| is_blank(line)).map_or(1, |blank| blank + 1);
        // A heading or a lone line says little without what follows it.
        [first, first, (at + 3..=lines.len()).find(|&line| is_blank(line)).unwrap_or(lines.len())]
    });
    let (first, last) = (first.clamp(1, at), last.clamp(at, lines.len()));
    let (signature, at) = (signature.clamp(first, last), at.max(signature.min(last)));
    let from = |start: usize, count: usize| {
        let start = (start..at).find(|&line| !is_blank(line)).unwrap_or(at);
        start..=(start..=last.min(start + count - 1)).rfind(|&it| !is_blank(it)).unwrap_or(start)
    };
    let is_near = |start: usize| at - start < MOST_LINES * 2 / 3;
    if last - first < MOST_LINES || is_near(first) && signature - first <= 2 * SUMMARY_LINES {
        vec![from(first, MOST_LINES)]
    } else if is_near(signature) && signature - first > SUMMARY_LINES {
        vec![from(first, SUMMARY_LINES), from(signature, MOST_LINES - SUMMARY_LINES)]
    } else {
        vec![from(at.saturating_sub(MOST_LINES / 4).max(first), MOST_LINES)]
    }
}

/// The lines without the indentation that they share.
fn shown(lines: &[&str], stretches: &[RangeInclusive<usize>], hit: &Hit) -> String {
    let filled = stretches.iter().cloned().flatten().map(|number| lines[number - 1]);
    let indentation = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let margin = filled.filter(|line| !line.trim().is_empty()).map(indentation).min().unwrap_or(0);
    let line = |number: usize| match lines[number - 1] {
        line if line.len() <= LONGEST_LINE => line.get(margin..).unwrap_or_default().to_owned(),
        _ if number == hit.listed_line as usize => hit.snippet.clone(),
        line => format!("{}…", &line[..line.floor_char_boundary(LONGEST_LINE / 5)]),
    };
    let stretch =
        |numbers: &RangeInclusive<usize>| numbers.clone().map(line).collect::<Vec<_>>().join("\n");
    stretches.iter().map(stretch).collect::<Vec<_>>().join("\n…\n")
}
