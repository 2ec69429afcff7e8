//! From text to a syntax tree, whatever state the text is in.
//!
//! The parser gives up at the first real error. So broken parts are overwritten with spaces, which
//! keeps every offset, until the rest parses.

mod flow;
pub(super) mod markup;
mod nesting;
mod repair;
pub(super) mod tokens;

use std::borrow::Cow;
use std::ops::Range;
use std::panic::AssertUnwindSafe;

use codelore_facts::paths;
use oxc_allocator::{Allocator, ArenaVec};
use oxc_ast::ast::Program;
use oxc_parser::config::TokensParserConfig;
use oxc_parser::{ParseOptions, Parser, ParserReturn, Token};
use oxc_span::SourceType;

use super::is_declaration_file;

/// What is wanted of a parse. Listing the tokens takes time.
#[derive(Clone, Copy)]
pub(super) enum Output {
    Tree,
    TreeAndTokens,
}

pub(super) struct Parsed<'a> {
    pub(super) program: Program<'a>,
    pub(super) tokens: ArenaVec<'a, Token>,
    /// The parts of the text that the tree leaves out.
    pub(super) gaps: Vec<Range<usize>>,
    pub(super) errors: Vec<SyntaxError>,
}

#[derive(Clone)]
pub(super) struct SyntaxError {
    pub(super) offset: usize,
    pub(super) message: String,
}

pub(super) fn source_type_of(path: &str) -> SourceType {
    let source_type = match paths::extension(path) {
        _ if is_declaration_file(path) => SourceType::d_ts(),
        Some("ts" | "mts" | "cts") => SourceType::ts(),
        Some("tsx") => SourceType::tsx(),
        _ => SourceType::jsx(),
    };
    source_type.with_unambiguous(true)
}

pub(super) fn parse<'a>(
    allocator: &'a Allocator,
    text: &'a str,
    source_type: SourceType,
    output: Output,
) -> Parsed<'a> {
    // A fault in the parser must cost one file's definitions, and not the whole run.
    let attempt = AssertUnwindSafe(|| parse_and_repair(allocator, text, source_type, output));
    std::panic::catch_unwind(attempt).unwrap_or_else(|_| {
        let ParserReturn { program, tokens, .. } = parse_once(allocator, "", source_type, output);
        let errors = vec![SyntaxError { offset: 0, message: "The parser failed".to_owned() }];
        Parsed { program, tokens, gaps: Vec::from_iter(Some(0..text.len())), errors }
    })
}

fn parse_and_repair<'a>(
    allocator: &'a Allocator,
    text: &'a str,
    mut source_type: SourceType,
    output: Output,
) -> Parsed<'a> {
    let mut draft = repair::Text::new(text);
    draft.remove_deep_nesting();
    let mut is_flow = false;
    if draft.gaps.is_empty() {
        let parsed = parse_once(allocator, text, source_type, output);
        is_flow = parsed.is_flow_language;
        if !parsed.panicked && !is_flow {
            let errors = errors_of(&parsed).collect();
            return Parsed {
                program: parsed.program,
                tokens: parsed.tokens,
                gaps: Vec::new(),
                errors,
            };
        }
    }
    if source_type.is_javascript() {
        // Flow needs no pragma, but files that have it nearly always import a type.
        is_flow |= ["@flow", "import type ", "import typeof "].iter().any(|it| text.contains(it));
    }
    if is_flow {
        source_type = source_type.with_typescript(true);
        draft.respell_flow();
    }
    draft.remove_conflicts();
    draft.remove_errors(|text| fatal_error(text, source_type));
    let repair::Text { text, gaps, mut errors } = draft;
    if is_flow {
        for error in &mut errors {
            error.message =
                format!("Flow is read only where it is like TypeScript: {}", error.message);
        }
    }
    let text = match text {
        Cow::Borrowed(text) => text,
        Cow::Owned(text) => allocator.alloc_str(&text),
    };
    let ParserReturn { program, tokens, .. } = parse_once(allocator, text, source_type, output);
    Parsed { program, tokens, gaps, errors }
}

fn parse_once<'a>(
    allocator: &'a Allocator,
    text: &'a str,
    source_type: SourceType,
    output: Output,
) -> ParserReturn<'a> {
    let options = ParseOptions {
        allow_return_outside_function: true,
        allow_v8_intrinsics: true,
        enable_ident_hashes: false,
        ..ParseOptions::default()
    };
    let parser = Parser::new(allocator, text, source_type).with_options(options);
    match output {
        Output::Tree => parser.parse(),
        Output::TreeAndTokens => parser.with_config(TokensParserConfig).parse(),
    }
}

/// The error at which the parser gives up.
fn fatal_error(text: &str, source_type: SourceType) -> Option<SyntaxError> {
    let allocator = Allocator::default();
    let parsed = parse_once(&allocator, text, source_type, Output::Tree);
    if !parsed.panicked {
        return None;
    }
    // The lexer's errors come first and are the cause. Otherwise the fatal one is the last.
    let unterminated = errors_of(&parsed).find(|error| error.message.starts_with("Unterminated"));
    let unplaced = || SyntaxError { offset: 0, message: "Invalid syntax".to_owned() };
    Some(unterminated.or_else(|| errors_of(&parsed).last()).unwrap_or_else(unplaced))
}

fn errors_of(parsed: &ParserReturn<'_>) -> impl Iterator<Item = SyntaxError> {
    parsed.diagnostics.errors().map(|error| SyntaxError {
        offset: error.labels.first().map_or(0, |label| label.offset() as usize),
        message: error.message.to_string(),
    })
}

/// Appends as many spaces as `text` has bytes, keeping its line ends.
fn push_blank(target: &mut String, text: &str) {
    target.extend(text.bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }));
}
