//! Which comment documents what.

use codelore_facts::Span;
use oxc_ast::ast::{Comment, Program, Statement};
use oxc_span::GetSpan;

use super::modules::is_import;
use super::span_of;

/// A block comment, or a run of line comments.
#[derive(Clone, Copy)]
pub(super) struct Doc {
    pub(super) span: Span,
    /// The position of its first comment among all.
    pub(super) position: usize,
}

pub(super) struct Comments<'a> {
    code: &'a str,
    all: &'a [Comment],
    /// Comments before this position belong to the file, and not to its first definition.
    header_length: usize,
    /// Whether the JSDoc tags of each comment have been read.
    is_read: Vec<bool>,
    first_unread: usize,
}

/// So many notes to tools may stand between a comment and what it documents.
const MOST_DIRECTIVES: usize = 4;

impl<'a> Comments<'a> {
    pub(super) fn new(code: &'a str, all: &'a [Comment]) -> Comments<'a> {
        Comments { code, all, header_length: 0, is_read: vec![false; all.len()], first_unread: 0 }
    }

    /// The documentation of the file, which no definition will then be given.
    pub(super) fn take_file_doc(&mut self, program: &Program<'_>) -> Option<Span> {
        let first = program.body.first();
        let end = first.map_or(u32::MAX, |first| first.span().start);
        let count = self.all.partition_point(|comment| comment.span.end <= end);
        let (mut found, mut position) = (None, 0);
        while position < count {
            let next = (position + 1..count).find(|&it| !self.continues_run(it)).unwrap_or(count);
            let span = Span::new(self.all[position].span.start, self.all[next - 1].span.end);
            let text = span.of(self.code);
            let is_tagged = ["@file", "@module", "@overview", "@packageDocumentation"]
                .iter()
                .any(|tag| text.contains(tag));
            let following = self.all[..count].get(next).map_or(end, |it| it.span.start);
            let is_attached = first.is_some_and(declares_something)
                && self.line_breaks(span.end, following).is_some_and(|breaks| breaks < 2);
            let is_licence = is_licence(text)
                && (!is_attached
                    || !text.starts_with("/**")
                    || text.contains("Copyright")
                    || text.contains("@license"));
            if is_attached && !is_tagged && !is_licence && !is_directive(text) {
                break;
            }
            if !is_licence && !is_directive(text) && !declares_type(text) {
                found = found.or(Some(span));
            }
            (self.header_length, position) = (next, next);
        }
        found
    }

    /// The comment that documents what starts at `start`.
    pub(super) fn doc_before(&self, mut start: u32) -> Option<Doc> {
        let count = self.all.partition_point(|comment| comment.span.end <= start);
        for last in (self.header_length..count).rev().take(MOST_DIRECTIVES) {
            let comment = self.all[last];
            let (breaks, text) = (self.line_breaks(comment.span.end, start)?, self.text(last));
            let is_jsdoc = text.starts_with("/**");
            if !is_jsdoc && is_directive(text) {
                start = comment.span.start;
                continue;
            } else if is_jsdoc && declares_type(text)
                || !is_jsdoc && (breaks != 1 || !self.starts_line(last))
            {
                return None;
            }
            let position = (self.header_length..=last).rev().find(|&it| !self.continues_run(it))?;
            return Some(Doc {
                span: Span::new(self.all[position].span.start, comment.span.end),
                position,
            });
        }
        None
    }

    /// Where the next token after `offset` starts.
    pub(super) fn skip_trivia(&self, mut offset: u32) -> u32 {
        let mut comments = self.all[self.all.partition_point(|it| it.span.start < offset)..].iter();
        loop {
            let rest = self.code.get(offset as usize..).unwrap_or_default();
            offset += (rest.len() - rest.trim_start().len()) as u32;
            match comments.next() {
                Some(comment) if comment.span.start == offset => offset = comment.span.end,
                _ => return offset,
            }
        }
    }

    /// The span of a JSDoc comment, the first time that it is asked for.
    pub(super) fn take_jsdoc(&mut self, position: usize) -> Option<Span> {
        let was_read = std::mem::replace(&mut self.is_read[position], true);
        (!was_read && self.text(position).starts_with("/**"))
            .then(|| span_of(self.all[position].span))
    }

    pub(super) fn has_unread_before(&self, end: u32) -> bool {
        self.all.get(self.first_unread).is_some_and(|comment| comment.span.end <= end)
    }

    /// The position of the next comment that ends by `end`.
    pub(super) fn next_before(&mut self, end: u32) -> Option<usize> {
        self.has_unread_before(end).then(|| {
            self.first_unread += 1;
            self.first_unread - 1
        })
    }

    fn text(&self, position: usize) -> &'a str {
        span_of(self.all[position].span).of(self.code)
    }

    /// How many lines end between two offsets, if there is only white space.
    fn line_breaks(&self, start: u32, end: u32) -> Option<usize> {
        // Going backwards, no stretch of white space is crossed for more than one token.
        let mut between = Span::new(start, end).of(self.code).bytes().rev();
        between.try_fold(0, |breaks, byte| {
            byte.is_ascii_whitespace().then_some(breaks + usize::from(byte == b'\n'))
        })
    }

    fn starts_line(&self, position: usize) -> bool {
        let before = Span::new(0, self.all[position].span.start).of(self.code);
        before.trim_end_matches([' ', '\t']).bytes().next_back().is_none_or(|byte| byte == b'\n')
    }

    /// Whether a line comment carries on the one above it.
    fn continues_run(&self, position: usize) -> bool {
        let Some(above) = position.checked_sub(1).filter(|&it| it >= self.header_length) else {
            return false;
        };
        let [first, second] = [self.all[above], self.all[position]];
        first.is_line()
            && second.is_line()
            && self.line_breaks(first.span.end, second.span.start) == Some(1)
            && self.starts_line(above)
            && !is_directive(self.text(above))
    }
}

fn declares_something(statement: &Statement<'_>) -> bool {
    match statement {
        Statement::VariableDeclaration(it) => {
            !it.declarations.iter().any(|it| it.init.as_ref().is_some_and(is_import))
        }
        Statement::ExpressionStatement(it) => it.expression.is_assignment(),
        Statement::ExportDeclaration(_) | Statement::ExportDefaultDeclaration(_) => true,
        _ => statement.is_declaration(),
    }
}

/// Whether a JSDoc comment stands by itself.
pub(super) fn declares_type(text: &str) -> bool {
    memchr::memchr_iter(b'@', text.as_bytes()).any(|at| {
        ["@typedef", "@callback", "@import"].iter().any(|tag| text[at..].starts_with(tag))
    })
}

fn is_licence(text: &str) -> bool {
    let text = text.to_ascii_lowercase();
    text.starts_with("/*!")
        || ["copyright", "©", "license", "licence", "@preserve"].iter().any(|it| text.contains(it))
}

/// Whether a comment is meant for a tool, or only rules off a section.
fn is_directive(text: &str) -> bool {
    const STARTS: [&str; 22] = [
        "#",
        "<reference",
        "@__",
        "@flow",
        "@format",
        "@jest-",
        "@jsx",
        "@ts-",
        "@vite",
        "biome-ignore",
        "c8 ",
        "deno-lint",
        "eslint",
        "global ",
        "globals ",
        "istanbul ",
        "jshint",
        "oxlint",
        "prettier-",
        "svelte-ignore",
        "tslint",
        "v8 ",
    ];
    let words = text.trim_start_matches(['/', '*', ' ', '\t', '\n']);
    STARTS.iter().any(|start| words.starts_with(start))
        || words.starts_with("---")
        || words.starts_with("===")
}
