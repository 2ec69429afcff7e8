//! Markdown as HTML in which nothing loads or runs, and each line keeps its sources.

mod sources;

use std::ops::Range;

use codelore_api::{CodeCitation, LinkTarget, PageLine};
use maud::{Markup, PreEscaped, html};
use pulldown_cmark::{Alignment, CodeBlockKind, Event, LinkType, Options, Parser, Tag, TagEnd};

use crate::diagram::mermaid;
use crate::site::Site;

const OPTIONS: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_WIKILINKS)
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_TASKLISTS);

/// The lines of the page that is stored at `path`.
pub(crate) fn page(site: &Site<'_>, path: &str, lines: &[PageLine]) -> Markup {
    let (mut text, mut starts) = (String::new(), Vec::new());
    for line in lines {
        text.extend(line.follows_gap.then_some('\n'));
        starts.push(text.len());
        text.extend([&line.text, "\n"]);
    }
    Writer::new(site, path, lines, starts).write(&text)
}

/// Text whose links start where the file at `path` is.
pub(crate) fn text(site: &Site<'_>, path: &str, text: &str) -> Markup {
    Writer::new(site, path, &[], Vec::new()).write(text)
}

/// The words alone.
pub(crate) fn plain(text: &str) -> String {
    let words = Parser::new_ext(text, OPTIONS).map(|event| match event {
        Event::Text(words) | Event::Code(words) => words,
        Event::SoftBreak | Event::End(TagEnd::TableCell) => " ".into(),
        _ => "".into(),
    });
    words.fold(String::new(), |all, words| all + &words)
}

struct Writer<'a> {
    site: &'a Site<'a>,
    path: &'a str,
    lines: &'a [PageLine],
    /// Where each line starts in the text.
    starts: Vec<usize>,
    events: Vec<Event<'a>>,
    /// The line whose element is open.
    open: Option<usize>,
    /// How many lines have had their id and their sources, which a line gets only once.
    finished: usize,
    /// For each open link or emphasis, whether it is a link that was kept.
    inline: Vec<bool>,
}

impl<'a> Writer<'a> {
    fn new(
        site: &'a Site<'a>,
        path: &'a str,
        lines: &'a [PageLine],
        starts: Vec<usize>,
    ) -> Writer<'a> {
        Writer {
            site,
            path,
            lines,
            starts,
            events: Vec::new(),
            open: None,
            finished: 0,
            inline: Vec::new(),
        }
    }

    fn write(mut self, text: &'a str) -> Markup {
        let mut events = Parser::new_ext(text, OPTIONS).into_offset_iter();
        let mut is_in_table = false;
        while let Some((event, range)) = events.next() {
            match event {
                Event::Start(Tag::CodeBlock(kind)) => {
                    self.code_block(&kind, &content(&mut events), range.start)
                }
                Event::Start(Tag::HtmlBlock) => {
                    let source = content(&mut events);
                    if !source.trim_start().starts_with("<!--") {
                        self.code_block(&CodeBlockKind::Indented, &source, range.start)
                    }
                }
                Event::Start(Tag::Table(columns)) => {
                    self.begin_line(range.start, "div");
                    // An alignment would be an inline style, which the site's policy forbids.
                    self.events
                        .push(Event::Start(Tag::Table(vec![Alignment::None; columns.len()])));
                    is_in_table = true;
                }
                Event::Start(Tag::Heading { level, classes, attrs, .. }) => {
                    self.end_line("span");
                    let id = Some(heading_id(&plain(&text[range])).into());
                    self.events.push(Event::Start(Tag::Heading { level, id, classes, attrs }));
                }
                Event::End(TagEnd::Table) => {
                    self.events.push(event);
                    self.end_line("div");
                    is_in_table = false;
                }
                _ if is_inline(&event) => {
                    if self.inline.is_empty()
                        && !is_in_table
                        && self.open != self.line_at(range.start)
                    {
                        self.begin_line(range.start, "span");
                    }
                    self.inline_event(event, &text[range]);
                }
                _ => {
                    if self.inline.is_empty() && !is_in_table {
                        self.end_line("span");
                    }
                    self.events.push(event);
                }
            }
        }
        let mut html = String::new();
        pulldown_cmark::html::push_html(&mut html, self.events.into_iter());
        PreEscaped(html)
    }

    fn inline_event(&mut self, event: Event<'a>, source: &str) {
        let is_linked = self.inline.contains(&true);
        match event {
            // An image would be fetched from wherever the text says, so it is shown as a link.
            Event::Start(
                Tag::Link { link_type, dest_url, .. } | Tag::Image { link_type, dest_url, .. },
            ) => {
                let href = self.href(&dest_url, link_type, source).filter(|_| !is_linked);
                self.inline.push(href.is_some());
                href.iter()
                    .for_each(|href| self.raw(format!("<a href=\"{}\">", html! { (href) }.0)));
            }
            Event::End(TagEnd::Link | TagEnd::Image) => {
                if self.inline.pop() == Some(true) {
                    self.raw("</a>".to_owned())
                }
            }
            Event::Code(name) => match self.cited(|it| is_called(it, &name)).filter(|_| !is_linked)
            {
                Some(href) => self.raw(html! { a href=(href) { code { (&*name) } } }.0),
                None => self.events.push(Event::Code(name)),
            },
            Event::InlineHtml(html) if html.starts_with("<!--") => {}
            Event::InlineHtml(html) => self.events.push(Event::Text(html)),
            other => {
                match other {
                    Event::Start(_) => self.inline.push(false),
                    Event::End(_) => drop(self.inline.pop()),
                    _ => {}
                }
                self.events.push(other)
            }
        }
    }

    /// A link to a file leads to the definition that its label declares, if the line cites one.
    fn href(&self, link: &str, kind: LinkType, source: &str) -> Option<String> {
        let part = link.split_once('#').map(|it| it.1).filter(|it| !it.is_empty()).map(|part| {
            let is_line = part
                .strip_prefix('L')
                .is_some_and(|it| it.starts_with(|it: char| it.is_ascii_digit()));
            format!("#{}", if is_line { part.replace("-L", "-") } else { heading_id(part) })
        });
        if link.starts_with('#') {
            return part;
        }
        let target =
            self.site.catalog.follow(self.path, link, matches!(kind, LinkType::WikiLink { .. }))?;
        // A forge has its own form for a part of a file, and shows a commit that may differ.
        let is_elsewhere = match target {
            LinkTarget::Path(_) => self.site.forge().is_some(),
            _ => matches!(target, LinkTarget::Web(_)),
        };
        if let Some(part) = part.filter(|_| !is_elsewhere) {
            return Some(self.site.target(&target)? + &part);
        }
        let LinkTarget::Path(path) = &target else { return self.site.target(&target) };
        let label = source.rsplit_once("](").map_or("", |it| it.0).trim_matches(['[', '`']);
        let is_declared = |it: &CodeCitation| {
            let mut words = label.split(|it: char| !it.is_alphanumeric() && !"_$".contains(it));
            it.path.as_ref() == Some(path) && words.any(|word| is_called(it, word))
        };
        let symbol = self.cited(is_declared).filter(|_| !path.ends_with(label));
        symbol.or_else(|| self.site.target(&target))
    }

    /// The address of the first code that the open line cites and that fits.
    fn cited(&self, fits: impl Fn(&CodeCitation) -> bool) -> Option<String> {
        let citation = self.lines[self.open?].code.iter().find(|it| fits(it))?;
        self.site.place(citation.path.as_ref()?, citation.lines)
    }

    fn code_block(&mut self, kind: &CodeBlockKind<'_>, code: &str, start: usize) {
        self.begin_line(start, "div");
        let is_diagram =
            matches!(kind, CodeBlockKind::Fenced(language) if language.trim() == "mermaid");
        let diagram = is_diagram.then(|| mermaid::parse(code, |label| self.named(label))).flatten();
        self.raw(diagram.map_or_else(|| html! { pre { code { (code) } } }, |it| it.figure()).0);
        self.end_line("div");
    }

    /// What a box in a diagram stands for: a domain, or code that the diagram or its page cites.
    fn named(&self, label: &str) -> Option<String> {
        let page = self.site.pages.iter().find(|page| page.domain.as_deref() == Some(label));
        let ends = |it: &&CodeCitation| {
            let rest = it.anchor.strip_suffix(label);
            rest.is_some_and(|rest| rest.is_empty() || rest.ends_with(['/', '#']))
        };
        let mut cited = self.lines.iter().flat_map(|line| &line.code).filter(ends);
        let code = || cited.next().and_then(|it| self.site.place(it.path.as_ref()?, it.lines));
        page.and_then(|page| self.site.place(&page.path, None)).or_else(code)
    }

    fn line_at(&self, offset: usize) -> Option<usize> {
        self.starts.partition_point(|&start| start <= offset).checked_sub(1)
    }

    fn begin_line(&mut self, offset: usize, element: &str) {
        self.end_line("span");
        self.open = self.line_at(offset);
        let Some(index) = self.open else { return };
        let PageLine { line, stale, .. } = self.lines[index];
        let id = if index < self.finished { String::new() } else { format!(" id=\"L{line}\"") };
        self.raw(format!("<{element} class=\"line{}\"{id}>", if stale { " stale" } else { "" }));
    }

    fn end_line(&mut self, element: &str) {
        let Some(index) = self.open.take() else { return };
        // An emphasis that runs over several lines makes them one element.
        for line in &self.lines[self.finished.min(index + 1)..=index] {
            self.raw(sources::of(self.site, line).0);
        }
        self.finished = self.finished.max(index + 1);
        self.raw(format!("</{element}>"));
    }

    fn raw(&mut self, html: String) {
        self.events.push(Event::InlineHtml(html.into()));
    }
}

/// As GitHub makes it, after a prefix that keeps it apart from the site's own ids.
fn heading_id(words: &str) -> String {
    let id = words.trim().to_lowercase().replace(' ', "-");
    format!("h-{}", id.replace(|it: char| !it.is_alphanumeric() && !"-_".contains(it), ""))
}

fn is_inline(event: &Event<'_>) -> bool {
    let is_span = |end: TagEnd| {
        matches!(
            end,
            TagEnd::Emphasis
                | TagEnd::Strong
                | TagEnd::Strikethrough
                | TagEnd::Link
                | TagEnd::Image
        )
    };
    match event {
        Event::Start(tag) => is_span(tag.to_end()),
        Event::End(end) => is_span(*end),
        other => matches!(other, Event::Text(_) | Event::Code(_) | Event::InlineHtml(_)),
    }
}

/// Takes the text of a block up to its end.
fn content<'a>(events: &mut impl Iterator<Item = (Event<'a>, Range<usize>)>) -> String {
    let texts = events.map_while(|(event, _)| match event {
        Event::Text(text) | Event::Html(text) => Some(text),
        _ => None,
    });
    texts.fold(String::new(), |all, text| all + &text)
}

/// Whether a citation is of the definition with this name or qualified name.
fn is_called(citation: &CodeCitation, name: &str) -> bool {
    let qualified =
        citation.anchor.rsplit_once('#').map(|it| it.1.split('~').next().unwrap_or(it.1));
    let name = name.trim_end_matches("()").replace("::", ".");
    qualified
        .and_then(|it| it.strip_suffix(&name))
        .is_some_and(|it| !name.is_empty() && (it.is_empty() || it.ends_with('.')))
}
