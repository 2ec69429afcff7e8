//! The lists and the code under each heading of a Markdown document.

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

/// What stands between one heading and the next.
#[derive(Default)]
pub struct Section<'a> {
    /// Its words, and those of the headings above it, the outermost first. The title is left out.
    pub headings: Vec<String>,
    /// The first line of each item of its outermost lists, as it is written.
    pub items: Vec<&'a str>,
    pub blocks: Vec<Block<'a>>,
}

pub struct Block<'a> {
    pub language: String,
    pub code: String,
    /// The paragraph right before it, as it is written.
    pub lead: &'a str,
}

impl Section<'_> {
    /// Whether a word of one of its headings has one of these starts.
    pub fn is_about(&self, starts: &[&str]) -> bool {
        let words =
            self.headings.iter().flat_map(|it| it.split(|letter: char| !letter.is_alphabetic()));
        words.map(str::to_lowercase).any(|word| starts.iter().any(|start| word.starts_with(start)))
    }
}

pub fn sections(markdown: &str) -> Vec<Section<'_>> {
    let (mut all, mut current, mut levels) = (Vec::new(), Section::default(), Vec::new());
    let (mut depth, mut is_in_heading, mut is_in_code) = (0, false, false);
    let mut lead = "";
    for (event, range) in Parser::new_ext(markdown, Options::ENABLE_TABLES).into_offset_iter() {
        match event {
            Event::Start(Tag::Heading { level, .. }) if level as usize > 1 || !all.is_empty() => {
                levels.truncate(levels.partition_point(|&outer| outer < level));
                let headings = [&current.headings[..levels.len()], &[String::new()]].concat();
                all.push(std::mem::replace(
                    &mut current,
                    Section { headings, ..Section::default() },
                ));
                levels.push(level);
                (is_in_heading, lead) = (true, "");
            }
            Event::End(TagEnd::Heading(_)) => is_in_heading = false,
            Event::Start(Tag::CodeBlock(kind)) => {
                let language = if let CodeBlockKind::Fenced(info) = &kind { &**info } else { "" };
                let language = language.split([' ', ',', '{']).next().unwrap_or_default();
                let (language, lead) = (language.to_lowercase(), std::mem::take(&mut lead));
                current.blocks.push(Block { language, code: String::new(), lead });
                is_in_code = true;
            }
            Event::End(TagEnd::CodeBlock) => is_in_code = false,
            Event::Text(words) | Event::Code(words) if is_in_heading => {
                current.headings.last_mut().into_iter().for_each(|heading| *heading += &words)
            }
            Event::Text(code) if is_in_code => {
                current.blocks.last_mut().into_iter().for_each(|block| block.code += &code)
            }
            Event::End(TagEnd::Paragraph) => lead = markdown[range].trim(),
            Event::Start(Tag::List(_)) => depth += 1,
            Event::End(TagEnd::List(_)) => (depth, lead) = (depth - 1, ""),
            Event::Start(Tag::Item) if depth == 1 => {
                let item = markdown[range]
                    .trim_start()
                    .split_once(char::is_whitespace)
                    .map_or("", |it| it.1);
                let is_more = |line: &&str| {
                    !line.trim().is_empty()
                        && !crate::page::parse::is_item(line)
                        && crate::page::fence(line).is_none()
                };
                let mut lines = item.split_inclusive('\n');
                let length: usize =
                    lines.next().into_iter().chain(lines.take_while(is_more)).map(str::len).sum();
                lead = item[..length].trim();
                current.items.push(lead);
            }
            _ => {}
        }
    }
    all.push(current);
    all
}
