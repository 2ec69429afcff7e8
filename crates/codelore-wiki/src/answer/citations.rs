//! Checks each citation of an answer while it streams, so that none is ever shown unchecked.

use codelore_context::pack::{PackedFile, Rung};
use codelore_lang::paths;
use codelore_pages::markdown;
use codelore_pages::page::{Page, without_part};

use super::prompt::Material;
use super::{Library, Written};

/// A place that an answer cites.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reference {
    /// From the root.
    pub path: String,
    /// From 1.
    pub line: Option<usize>,
}

pub(super) struct Checker<'a> {
    library: &'a Library<'a>,
    material: &'a Material,
    prompt: &'a str,
    /// What has come, and cannot be judged until more does.
    held: String,
    /// The run of backticks that opened the code that we are in, in which `[[` is no citation.
    open_ticks: usize,
    written: Written,
}

/// A bracket that is still open after so many bytes starts no citation.
const LONGEST_CITATION: usize = 400;
/// From the folder of filed answers.
const TO_ROOT: &str = "../../../../";

/// What a text starts with.
enum Start<'a> {
    Undecided,
    Plain,
    /// What is between the brackets of `[a.py:1, 9, b.py:2]`.
    Places(&'a str),
    Link {
        length: usize,
        target: &'a str,
        label: Option<&'a str>,
    },
}

impl<'a> Checker<'a> {
    pub(super) fn new(library: &'a Library<'a>, material: &'a Material, prompt: &'a str) -> Self {
        let files = material.pack.iter().flat_map(|pack| &pack.files);
        let files = files.filter(|it| it.rung > Rung::Name).map(|it| library.repo.path(it.file));
        let documents = material.documents.iter().map(|(_, place)| place.path.as_str());
        let mut written = Written::default();
        for path in material.articles.iter().map(String::as_str).chain(documents).chain(files) {
            add(&mut written.shown, path.to_owned());
        }
        Checker { library, material, prompt, held: String::new(), open_ticks: 0, written }
    }

    pub(super) fn push(&mut self, piece: &str, show: &mut dyn FnMut(&str)) {
        self.held.push_str(piece);
        self.release(false, show);
    }

    pub(super) fn finish(mut self, show: &mut dyn FnMut(&str)) -> Written {
        self.held.truncate(self.held.trim_end().len());
        self.release(true, show);
        self.written
    }

    fn release(&mut self, is_end: bool, show: &mut dyn FnMut(&str)) {
        let (held, start) = (std::mem::take(&mut self.held), self.written.text.len());
        // White space waits too, since that at the very end is dropped.
        let (mut rest, blank) = held.split_at(held.trim_end().len());
        while let Some(length) = self.take(rest, is_end) {
            rest = &rest[length..];
        }
        self.held = [rest, blank].concat();
        if self.written.text.len() > start {
            show(&self.written.text[start..]);
        }
    }

    /// Writes what `text` starts with and gives its length, unless that depends on what follows.
    fn take(&mut self, text: &str, is_end: bool) -> Option<usize> {
        let first = text.chars().next()?;
        let mut length = first.len_utf8();
        match first {
            '`' => {
                length = text.find(|it| it != '`').or(is_end.then_some(text.len()))?;
                match self.open_ticks {
                    0 => self.open_ticks = length,
                    open if open == length || open >= 3 && length > open => self.open_ticks = 0,
                    _ => {}
                }
            }
            // A stray backtick must not switch the checks off for the rest of the answer.
            '\n' if self.open_ticks < 3 => self.open_ticks = 0,
            '[' | 'h' | 'H' | 'w' | 'W' if self.open_ticks == 0 => {
                match if first == '[' { bracket(text, is_end) } else { address(text, is_end) } {
                    Start::Undecided => return None,
                    Start::Link { length, target, label } => {
                        self.cite(&text[..length], target, label);
                        return Some(length);
                    }
                    Start::Places(list) => {
                        self.cite_each(list);
                        return Some(list.len() + 2);
                    }
                    Start::Plain => {}
                }
            }
            _ => {}
        }
        self.write(&text[..length], &text[..length]);
        Some(length)
    }

    fn cite_each(&mut self, list: &str) {
        let mut path = "";
        for (index, place) in list.split([',', ';']).map(str::trim).enumerate() {
            let target = match place.starts_with(|it: char| it.is_ascii_digit()) && !is_place(place)
            {
                true => format!("{path}:{place}"),
                false => {
                    path = place.split(':').next().unwrap_or(place);
                    place.to_owned()
                }
            };
            if index > 0 {
                self.write(" ", " ");
            }
            self.cite(&target, &target, None);
        }
    }

    fn cite(&mut self, whole: &str, target: &str, label: Option<&str>) {
        let name = without_part(target);
        let is_url = target.contains("://") || target.starts_with("www.");
        if is_url && self.prompt.contains(target) {
            self.write(whole, whole);
        } else if let Some(place) = self.place(target) {
            let at = place.line.map(|line| (format!(":{line}"), format!("#L{line}")));
            let (at, fragment) = at.unwrap_or_default();
            let label = label.map(|label| format!("{label} ")).unwrap_or_default();
            let shown = format!("{}{at}", place.path);
            let link = markdown::link(&markdown::code(&shown), &format!("{TO_ROOT}{}", place.path));
            let link = format!("{}{fragment})", link.strip_suffix(')').unwrap_or(&link));
            self.write(&format!("{label}[{shown}]"), &format!("{label}{link}"));
            add(&mut self.written.cited, place);
        } else if let Some(article) = self.article(name).filter(|_| !is_url) {
            let link = match label {
                _ if whole.starts_with("[[") && !name.contains('/') => whole.to_owned(),
                Some(label) => format!("[[{}|{label}]]", article.slug),
                None => format!("[[{}]]", article.slug),
            };
            self.write(&link, &link);
            add(&mut self.written.cited, Reference { path: article.path(), line: None });
        } else {
            let marked = format!("{} (unverified)", label.unwrap_or(target));
            self.write(&marked, &marked);
            add(&mut self.written.unverified, target.to_owned());
        }
    }

    fn article(&self, name: &str) -> Option<&'a Page> {
        let articles = &self.library.articles;
        let by_file = || articles.find(paths::file_name(name)).filter(|_| name.ends_with(".md"));
        let found = articles.find(name).or_else(by_file);
        found.filter(|article| self.material.articles.contains(&article.path()))
    }

    /// A document's excerpt, or `path`, `path#Name` or `path:line` in the pack.
    fn place(&self, target: &str) -> Option<Reference> {
        if let Some((_, place)) = self.material.documents.iter().find(|it| it.0 == target) {
            return Some(place.clone());
        }
        let (repo, target) = (self.library.repo, target.trim_start_matches("./"));
        let files = self.material.pack.as_ref()?.files.iter();
        files.filter(|file| file.rung > Rung::Name).find_map(|file| {
            let path = repo.path(file.file);
            let line = match target.strip_prefix(path)? {
                "" => None,
                part => Some(self.line_in(file, part.strip_prefix(['#', ':'])?)?),
            };
            Some(Reference { path: path.to_owned(), line })
        })
    }

    /// The line that a number or a definition's name means, if it was shown.
    fn line_in(&self, file: &PackedFile, part: &str) -> Option<usize> {
        let repo = self.library.repo;
        let masked = file.masked_lines.iter().map(|&line| [line, line]);
        let shown: Vec<[u32; 2]> = file.lines.iter().copied().chain(masked).collect();
        let was_shown =
            |[first, last]: [u32; 2]| shown.iter().any(|it| first <= it[1] && it[0] <= last);
        if let Ok(line) = part.trim_start_matches('L').split('-').next()?.parse() {
            return was_shown([line, line]).then_some(line as usize);
        }
        let name = part.trim_start_matches(':').trim_end_matches("()").replace("::", ".");
        let mut named = repo.symbols_of(file.file).filter(|&(symbol, definition)| {
            let own = repo.qualified_name(symbol).replace("::", ".");
            let is_in_outline =
                file.rung == Rung::Outline && self.prompt.contains(repo.name(symbol));
            (own == name || own.ends_with(&format!(".{name}")))
                && (is_in_outline || was_shown(definition.lines))
        });
        named.next().map(|(_, definition)| definition.lines[0] as usize)
    }

    fn write(&mut self, shown: &str, filed: &str) {
        self.written.text.push_str(shown);
        self.written.filed_text.push_str(filed);
    }
}

/// Reads a bare URL.
fn address(text: &str, is_end: bool) -> Start<'_> {
    const STARTS: [&str; 3] = ["http://", "https://", "www."];
    let start = text[..text.floor_char_boundary(8)].to_ascii_lowercase();
    if !STARTS.iter().any(|it| start.starts_with(it)) {
        let may_become_one =
            !is_end && start.len() == text.len() && STARTS.iter().any(|it| it.starts_with(&start));
        return if may_become_one { Start::Undecided } else { Start::Plain };
    }
    let head = &text[..text.floor_char_boundary(LONGEST_CITATION)];
    let url =
        head.split(|it: char| it.is_whitespace() || "<>)]\"`".contains(it)).next().unwrap_or(head);
    if url.len() == text.len() && !is_end {
        return Start::Undecided;
    }
    let target = url.trim_end_matches(['.', ',', ';', ':', '!', '?', '*', '\'']);
    Start::Link { length: target.len(), target, label: None }
}

/// Whether it has the form in which a checked citation of a file is shown.
fn is_place(text: &str) -> bool {
    let is_number = |it: &str| it.split('-').all(|it| it.parse::<u32>().is_ok());
    let numbered = text.rsplit_once(':').filter(|it| is_number(it.1));
    let path = numbered.map_or(text, |it| it.0);
    (numbered.is_some() || path.contains('/'))
        && !path.contains([' ', '[', ':'])
        && paths::extension(path).is_some_and(|it| it.starts_with(char::is_alphabetic))
}

/// Reads `[[target]]`, `[[target|label]]`, `[label](target)` or `[path:line]`.
fn bracket(text: &str, is_end: bool) -> Start<'_> {
    let line = &text[..text.floor_char_boundary(LONGEST_CITATION)];
    let line = line.split('\n').next().unwrap_or(line);
    let unfinished =
        if is_end || line.len() < text.len() { Start::Plain } else { Start::Undecided };
    let Some((inside, after)) = line[1..].split_once(']') else { return unfinished };
    match (inside.strip_prefix('['), after.chars().next()) {
        (_, None) if matches!(unfinished, Start::Undecided) => unfinished,
        (Some(link), Some(']')) if !link.contains('[') && !link.trim().is_empty() => {
            let (target, label) =
                link.split_once('|').map_or((link, None), |it| (it.0, Some(it.1)));
            let target = target.trim().trim_end_matches('\\').trim_matches('`');
            Start::Link { length: inside.len() + 3, target, label }
        }
        (None, Some('(')) if !inside.contains('[') => match after[1..].split_once(')') {
            // Without a dot or a slash it is more likely code, as in `handlers[name](event)`.
            Some((target, _)) if target.contains(['.', '/']) => {
                Start::Link { length: inside.len() + target.len() + 4, target, label: Some(inside) }
            }
            Some(_) => Start::Plain,
            None => unfinished,
        },
        _ if inside.split([',', ';']).next().is_some_and(is_place) => Start::Places(inside),
        _ => Start::Plain,
    }
}

fn add<T: PartialEq>(list: &mut Vec<T>, item: T) {
    if !list.contains(&item) {
        list.push(item);
    }
}
