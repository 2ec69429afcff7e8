//! The repository's own Markdown, such as its README: the anchors in it, and its links to other files.

use std::ops::Range;

use codelore_index::{Repo, Role};
use codelore_lang::{FileId, LineIndex, paths};
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Error;
use crate::escape::unescape;
use crate::page::{Owner, Page, Slug};
use crate::quote::is_markdown;
use crate::store::AnchoredPage;

/// A link to a file or a heading that is not there.
#[derive(Clone, Debug, PartialEq)]
pub struct BrokenLink {
    pub path: String,
    pub line: u32,
    /// As it is written.
    pub target: String,
    /// Whether the file is there, and only its heading is not.
    pub lacks_heading: bool,
}

/// Those that have an anchor outside of their code blocks. All their lines are a person's.
pub fn anchored_documents(repo: &Repo) -> Result<Vec<AnchoredPage>, Error> {
    let read = |file: FileId| {
        let Some(text) = repo.text(file)?.filter(|text| text.contains("code:")) else {
            return Ok(None);
        };
        let path = repo.path(file).to_owned();
        let mut article = Page::parse(Slug::new(paths::stem(&path)), &text);
        let (lines, blocks) = (LineIndex::new(&text), Document::of(&text).code_blocks);
        let blocks: Vec<_> = blocks
            .iter()
            .map(|it| lines.line_of(it.start as u32)..=lines.line_of(it.end as u32 - 1))
            .collect();
        for passage in &mut article.passages {
            passage.owner = Owner::Person;
            if blocks.iter().any(|block| block.contains(&(passage.line as u32))) {
                passage.provenance = Default::default();
            }
        }
        let has_anchor = article.passages.iter().any(|it| !it.provenance.anchors.is_empty());
        Ok(has_anchor.then_some(AnchoredPage { path, article }))
    };
    own_documents(repo).into_par_iter().map(read).filter_map(Result::transpose).collect()
}

/// Only a link that leads nowhere however it is read counts, since a site's generator may read it otherwise than a forge.
pub fn broken_links(repo: &Repo) -> Result<Vec<BrokenLink>, Error> {
    let read = |file: FileId| {
        let text = repo.text(file)?.unwrap_or_default();
        Ok((file, (Document::of(&text), LineIndex::new(&text))))
    };
    let files = own_documents(repo);
    let documents: FxHashMap<_, _> =
        files.par_iter().copied().map(read).collect::<Result<_, Error>>()?;
    let of_file = |file: &FileId| {
        let (path, (document, lines)) = (repo.path(*file), &documents[file]);
        // It tells of what was, and its links are as old.
        let is_history = ["change", "history", "release", "news"]
            .iter()
            .any(|it| path.to_lowercase().contains(it));
        let links = document.links.iter().filter(move |_| !is_history);
        links.filter_map(|(at, url)| {
            let (place, fragment) = url.split_once('#').unwrap_or((url, ""));
            let place = unescape(place.split('?').next().unwrap_or_default());
            let target =
                if place.is_empty() { path.to_owned() } else { relative(repo, path, &place)? };
            let lacks_heading = match repo.file_at(&target).and_then(|file| documents.get(&file)) {
                Some((other, _)) => !other.has_heading(&unescape(fragment)),
                None => false,
            };
            (lacks_heading || !may_exist(repo, &target, &place)).then(|| BrokenLink {
                path: path.to_owned(),
                line: lines.line_of(*at as u32),
                target: url.clone(),
                lacks_heading,
            })
        })
    };
    Ok(files.par_iter().flat_map_iter(of_file).collect())
}

fn own_documents(repo: &Repo) -> Vec<FileId> {
    let is_own = |path: &str| {
        // Templates for issues and pull requests are shown at other addresses.
        let is_aside = |part: &str| {
            matches!(part, ".lore" | "openspec") || part.to_lowercase().contains("template")
        };
        is_markdown(path)
            && !path.split('/').any(is_aside)
            && !matches!(Role::of_path(path), Role::Test | Role::Vendored | Role::Generated)
    };
    repo.files().filter(|(_, file)| is_own(&file.path)).map(|(file, _)| file).collect()
}

/// The path that a link names, if it plainly names one. Below the root, only one with an extension does.
fn relative(repo: &Repo, from: &str, place: &str) -> Option<String> {
    let is_address = place.contains([':', '{', '$', '<', '@'])
        || place.starts_with('/')
        || place.starts_with("www.");
    let has_extension = paths::extension(place)
        .is_some_and(|it| !matches!(it, "html" | "htm" | "com" | "org" | "io"));
    let is_in_site = || {
        paths::ancestors(paths::parent(from))
            .any(|it| paths::file_name(it).starts_with("doc") || it.ends_with("content"))
    };
    let is_plain =
        has_extension || place.contains('/') && paths::extension(place).is_none() && !is_in_site();
    let target = paths::join(paths::parent(from), place).filter(|_| is_plain && !is_address)?;
    repo.out_of_sight(&target).is_none().then_some(target)
}

fn may_exist(repo: &Repo, target: &str, written: &str) -> bool {
    let from_root = paths::join("", written.trim_start_matches("../"));
    [target.to_owned(), format!("{target}.md")]
        .into_iter()
        .chain(from_root)
        .any(|path| repo.has_path(&path))
}

#[derive(Default)]
struct Document {
    /// Each with where it starts.
    links: Vec<(usize, String)>,
    /// The letters of each heading, and of each id in its HTML.
    headings: FxHashSet<String>,
    /// Whether a generator adds headings to it.
    has_directives: bool,
    code_blocks: Vec<Range<usize>>,
}

impl Document {
    fn of(text: &str) -> Document {
        let has_directives = ["\n:::", "{%", "{{", "--8<--"].iter().any(|mark| text.contains(mark));
        let (mut document, mut heading) =
            (Document { has_directives, ..Document::default() }, None::<String>);
        let options =
            Options::ENABLE_TABLES | Options::ENABLE_HEADING_ATTRIBUTES | Options::ENABLE_FOOTNOTES;
        for (event, range) in Parser::new_ext(text, options).into_offset_iter() {
            match event {
                Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                    document.links.push((range.start, dest_url.into_string()))
                }
                Event::Start(Tag::CodeBlock(_)) => document.code_blocks.push(range),
                Event::Start(Tag::Heading { id, .. }) => {
                    document.headings.extend(id.map(|id| letters(&id)));
                    heading = Some(String::new());
                }
                Event::End(TagEnd::Heading(_)) => {
                    document.headings.extend(heading.take().map(|it| letters(&it)))
                }
                Event::Text(words) | Event::Code(words) => {
                    heading.iter_mut().for_each(|it| *it += &words)
                }
                Event::Html(html) | Event::InlineHtml(html) => {
                    document.headings.extend(html.split(['"', '\'', '<', '>']).map(letters))
                }
                _ => {}
            }
        }
        document
    }

    /// Forges and generators make ids in their own ways, and number those that repeat.
    fn has_heading(&self, fragment: &str) -> bool {
        let id = letters(fragment.trim_start_matches("user-content-"));
        let bare = id.trim_end_matches(|last: char| last.is_ascii_digit());
        self.has_directives
            || matches!(bare, "" | "l" | "top" | "readme")
            || fragment.starts_with('L') && fragment.contains("-L")
            || self.headings.contains(&id)
            || (bare.len()..id.len()).any(|end| self.headings.contains(&id[..end]))
    }
}

fn letters(text: &str) -> String {
    text.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
