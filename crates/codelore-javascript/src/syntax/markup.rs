//! The scripts, tags and expressions of a Vue, Svelte or Astro component, or of an HTML page.

use std::ops::Range;

use codelore_facts::paths;
use oxc_span::SourceType;

use super::push_blank;
use super::tokens::Tokens;

#[derive(Default)]
pub(crate) struct Markup<'a> {
    pub(crate) scripts: Vec<Script<'a>>,
    /// The opening tags other than those of scripts and styles.
    pub(crate) tags: Vec<Tag<'a>>,
    /// What stands in braces, outside of quotes.
    pub(crate) expressions: Vec<Range<usize>>,
    /// Whether its scripts are TypeScript without saying so.
    is_typescript: bool,
}

pub(crate) struct Script<'a> {
    pub(crate) tag: Tag<'a>,
    pub(crate) code: Range<usize>,
}

pub(crate) struct Tag<'a> {
    pub(crate) name: &'a str,
    pub(crate) range: Range<usize>,
    pub(crate) attributes: Vec<Attribute<'a>>,
}

pub(crate) struct Attribute<'a> {
    pub(crate) name: &'a str,
    pub(crate) value: &'a str,
    pub(crate) value_start: usize,
}

impl<'a> Tag<'a> {
    pub(crate) fn attribute(&self, name: &str) -> Option<&'a str> {
        self.attributes.iter().find(|it| it.name == name).map(|it| it.value)
    }
}

impl<'a> Markup<'a> {
    /// `opener` is what starts an expression in running text, where anything does.
    pub(crate) fn new(text: &'a str, opener: Option<&str>) -> Markup<'a> {
        Markup::default().continued(text, 0, opener)
    }

    /// An Astro file may start with TypeScript between two lines of dashes.
    fn of_astro(text: &'a str) -> Markup<'a> {
        const FENCE: &str = "---";
        let mut markup = Markup { is_typescript: true, ..Markup::default() };
        let opening = text.len() - text.trim_start().len();
        let mut end = 0;
        if text[opening..].starts_with(FENCE) {
            let start = opening + FENCE.len();
            let closing = text[start..].find("\n---").map(|length| start + length + 1);
            end = closing.unwrap_or(text.len());
            let tag = Tag { name: FENCE, range: opening..start, attributes: Vec::new() };
            markup.scripts.push(Script { tag, code: start..end });
        }
        markup.continued(text, end, Some("{"))
    }

    fn continued(self, text: &'a str, offset: usize, opener: Option<&str>) -> Markup<'a> {
        let mut reader = Reader { text, offset, failures: 0, markup: self };
        while let Some(skipped) = reader.rest().find(['<', '{']) {
            reader.offset += skipped;
            let rest = reader.rest();
            if rest.starts_with("<!--") {
                reader.skip_to("-->");
            } else if opener.is_some_and(|opener| rest.starts_with(opener)) {
                reader.expression();
            } else if matches!(rest.as_bytes(), [b'<', first, ..] if first.is_ascii_alphabetic()) {
                reader.element();
            } else {
                reader.offset += 1;
            }
        }
        reader.markup
    }

    /// The markup of a file, if it is a component.
    pub(crate) fn of_component(path: &str, text: &'a str) -> Option<Markup<'a>> {
        let opener = match paths::extension(path)? {
            "vue" => "{{",
            "svelte" => "{",
            "astro" => return Some(Markup::of_astro(text)),
            _ => return None,
        };
        Some(Markup::new(text, Some(opener)))
    }

    pub(crate) fn source_type(&self) -> SourceType {
        let mut languages = self.scripts.iter().filter_map(|it| it.tag.attribute("lang"));
        let source_type = match languages.find(|language| language.starts_with('t')) {
            Some("tsx") => SourceType::tsx(),
            Some(_) => SourceType::ts(),
            None if self.is_typescript => SourceType::ts(),
            None => SourceType::jsx(),
        };
        source_type.with_module(true)
    }

    /// The text with all but the code of its scripts blanked, so that it parses as one module.
    pub(crate) fn code(&self, text: &str) -> String {
        let mut code = String::with_capacity(text.len());
        for script in &self.scripts {
            let done = code.len();
            push_blank(&mut code, &text[done..script.code.start]);
            code.push_str(&text[script.code.clone()]);
            if script.code.end < text.len() {
                code.push(';');
            }
        }
        code
    }
}

/// Each unclosed brace costs a search to the end of the text.
const MOST_FAILURES: u32 = 8;

struct Reader<'a> {
    text: &'a str,
    offset: usize,
    failures: u32,
    markup: Markup<'a>,
}

impl<'a> Reader<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.offset..]
    }

    fn skip_to(&mut self, end: &str) {
        self.offset += self.rest().find(end).unwrap_or(self.rest().len());
    }

    fn take_until(&mut self, ends: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let length = rest.find(ends).unwrap_or(rest.len());
        self.offset += length;
        &rest[..length]
    }

    fn eat(&mut self, mark: char) -> bool {
        let is_there = self.rest().starts_with(mark);
        if is_there {
            self.offset += 1;
        }
        is_there
    }

    fn expression(&mut self) {
        self.offset += 1;
        // Svelte's `{/if}` would read as the start of a regular expression.
        let closes_block = matches!(self.rest().as_bytes(), [b'/', b'a'..=b'z', ..]);
        if closes_block || self.failures >= MOST_FAILURES {
            return;
        }
        let mut depth = 1;
        let closer = Tokens::new(self.rest()).find(|token| {
            depth += i32::from(token.text == "{") - i32::from(token.text == "}");
            depth == 0
        });
        match closer {
            Some(closer) => {
                self.markup.expressions.push(self.offset..self.offset + closer.start);
                self.offset += closer.end();
            }
            None => self.failures += 1,
        }
    }

    fn element(&mut self) {
        let tag = self.tag();
        let start = self.offset;
        let has_content = !self.text[..start].ends_with("/>");
        match tag.name {
            "script" => {
                if has_content {
                    self.skip_to("</script");
                }
                let is_code = |kind: &str| kind == "module" || kind.ends_with("script");
                if tag.attribute("type").is_none_or(is_code) {
                    self.markup.scripts.push(Script { tag, code: start..self.offset });
                }
            }
            "style" if has_content => self.skip_to("</style"),
            _ => self.markup.tags.push(tag),
        }
    }

    fn tag(&mut self) -> Tag<'a> {
        let start = self.offset;
        self.offset += 1;
        let name = self.take_until(|it| it.is_whitespace() || matches!(it, '>' | '/'));
        let mut attributes = Vec::new();
        loop {
            self.take_until(|it| !it.is_whitespace() && it != '/');
            if self.rest().is_empty() || self.eat('>') {
                return Tag { name, range: start..self.offset, attributes };
            } else if self.rest().starts_with('{') {
                self.expression();
            } else {
                attributes.push(self.attribute());
            }
        }
    }

    fn attribute(&mut self) -> Attribute<'a> {
        let name = self.take_until(|it| it.is_whitespace() || matches!(it, '=' | '>' | '/'));
        if !self.eat('=') || self.rest().starts_with('{') {
            return Attribute { name, value: "", value_start: self.offset };
        }
        let quote = ['"', '\''].into_iter().find(|&quote| self.eat(quote));
        let value_start = self.offset;
        let value = match quote {
            Some(quote) => {
                let value = self.take_until(|it| it == quote);
                self.eat(quote);
                value
            }
            None => self.take_until(|it| it.is_whitespace() || it == '>'),
        };
        Attribute { name, value, value_start }
    }
}
