//! What makes a paragraph a heading, an item of a list, a quotation or code.

use std::collections::HashMap;

use roxmltree::Node;

use super::runs::RunFormat;
use super::{attribute, is, value};

/// Word has nine levels of lists.
pub(super) const LEVELS: usize = 9;

#[derive(Clone, Default)]
pub(super) struct Look {
    /// From 1. It is 0 where a paragraph or a style says that it is body text.
    pub(super) heading: Option<usize>,
    pub(super) list: Option<String>,
    pub(super) level: Option<usize>,
    pub(super) is_code: bool,
    pub(super) is_quote: bool,
    run: RunFormat,
    based_on: Option<String>,
}

pub(super) struct Styles {
    looks: HashMap<String, Look>,
    /// For each list, the first number of each level, or nothing for a level with bullets.
    lists: HashMap<String, [Option<u64>; LEVELS]>,
}

impl Styles {
    pub(super) fn new(styles: Node<'_, '_>, numbering: Node<'_, '_>) -> Styles {
        let looks = styles.descendants().filter(|it| is(*it, "style")).filter_map(|style| {
            // Ids are translated, and the names of built-in styles are always English.
            let look = named(value(style, &["name"]).unwrap_or_default()).over(&own_look(style));
            let based_on = value(style, &["basedOn"]).map(str::to_owned);
            Some((
                attribute(style, "styleId")?.to_owned(),
                Look { based_on, run: RunFormat::of(style), ..look },
            ))
        });
        let definitions = numbering.descendants().filter(|it| is(*it, "abstractNum"));
        let definitions: HashMap<&str, _> = definitions
            .filter_map(|it| Some((attribute(it, "abstractNumId")?, first_numbers(it))))
            .collect();
        let lists = numbering.descendants().filter(|it| is(*it, "num")).filter_map(|list| {
            let levels = definitions.get(value(list, &["abstractNumId"])?)?;
            Some((attribute(list, "numId")?.to_owned(), *levels))
        });
        Styles { looks: looks.collect(), lists: lists.collect() }
    }

    pub(super) fn look_of(&self, paragraph: Node<'_, '_>) -> Look {
        let id = value(paragraph, &["pPr", "pStyle"]).unwrap_or_default();
        self.chain(id).fold(own_look(paragraph), Look::over).over(&named(id))
    }

    /// A run's own format, over that of its style, over that of its paragraph's style.
    pub(super) fn format_of(&self, run: Node<'_, '_>, paragraph: &Look) -> RunFormat {
        let styles = self.chain(value(run, &["rPr", "rStyle"]).unwrap_or_default());
        styles.map(|look| look.run).fold(RunFormat::of(run), RunFormat::over).over(paragraph.run)
    }

    /// A style and those that it is based on, which can go in a circle.
    fn chain(&self, id: &str) -> impl Iterator<Item = &Look> {
        let base = |look: &&Look| self.looks.get(look.based_on.as_ref()?);
        std::iter::successors(self.looks.get(id), base).take(16)
    }

    pub(super) fn first_number(&self, list: &str, level: usize) -> Option<u64> {
        self.lists.get(list)?[level]
    }
}

impl Look {
    fn over(self, base: &Look) -> Look {
        Look {
            heading: self.heading.or(base.heading),
            list: self.list.or_else(|| base.list.clone()),
            level: self.level.or(base.level),
            is_code: self.is_code || base.is_code,
            is_quote: self.is_quote || base.is_quote,
            run: self.run.over(base.run),
            based_on: None,
        }
    }
}

fn own_look(owner: Node<'_, '_>) -> Look {
    let number = |path: &[&str]| value(owner, path)?.parse::<usize>().ok();
    Look {
        heading: number(&["pPr", "outlineLvl"])
            .map(|level| if level < LEVELS { level + 1 } else { 0 }),
        list: value(owner, &["pPr", "numPr", "numId"]).map(str::to_owned),
        level: number(&["pPr", "numPr", "ilvl"]).map(|level| level.min(LEVELS - 1)),
        ..Look::default()
    }
}

fn named(name: &str) -> Look {
    let name = name.to_lowercase().replace(' ', "");
    let number = |start: &str| name.strip_prefix(start)?.parse::<usize>().ok();
    Look {
        heading: number("heading").or((name == "title").then_some(1)),
        level: number("listbullet").or(number("listnumber")).map(|it| it.clamp(1, LEVELS) - 1),
        is_code: ["code", "sourcecode", "htmlpreformatted", "preformattedtext"].contains(&&*name),
        is_quote: ["quote", "intensequote", "blocktext"].contains(&&*name),
        ..Look::default()
    }
}

fn first_numbers(definition: Node<'_, '_>) -> [Option<u64>; LEVELS] {
    let mut numbers = [None; LEVELS];
    for level in definition.children().filter(|it| is(*it, "lvl")) {
        let index = attribute(level, "ilvl").and_then(|index| index.parse::<usize>().ok());
        let is_numbered =
            value(level, &["numFmt"]).is_some_and(|it| it != "bullet" && it != "none");
        if let Some(number) = index.and_then(|index| numbers.get_mut(index)).filter(|_| is_numbered)
        {
            *number = Some(value(level, &["start"]).and_then(|it| it.parse().ok()).unwrap_or(1));
        }
    }
    numbers
}
