//! The top level of a file: its package, imports and module.

use codelore_facts::{Import, ReferenceKind, Space, Span, Takes, Term, paths};

use super::Parser;
use crate::details::ImportKind;
use crate::lexer::Token;

impl Parser<'_, '_> {
    pub(super) fn compilation_unit(&mut self, path: &str) {
        // A licence is often written as a doc comment, at the very top.
        let source = self.source;
        self.docs.retain(|&(next, doc)| next > 0 || !is_licence(doc.of(source)));
        while !self.at(Token::End) {
            let first = self.position;
            let keyword = self.after_annotations(first);
            if self.at(Token::Import) {
                self.import();
            } else if self.token(keyword) == Token::Package {
                self.package();
                if paths::file_name(path) == "package-info.java" {
                    self.take_file_doc(first);
                }
            } else if self.is_module(keyword) {
                self.take_file_doc(first);
                self.module();
            } else {
                self.member();
            }
        }
    }

    fn take_file_doc(&mut self, position: usize) {
        if let Some(doc) = self.doc_before(position) {
            self.facts.set_doc(doc);
        }
    }

    pub(super) fn doc_before(&self, position: usize) -> Option<Span> {
        let index = self.docs.binary_search_by_key(&position, |&(next, _)| next).ok()?;
        Some(self.docs[index].1)
    }

    fn package(&mut self) {
        self.annotations();
        self.bump();
        let name = self.dotted_name();
        self.facts.set_package(&name);
        self.semicolon();
    }

    fn dotted_name(&mut self) -> String {
        let mut name = self.expect_name().unwrap_or_default().to_owned();
        while self.at(Token::Dot) && self.peek(1) == Token::Name {
            name.extend([self.bump(), self.bump()]);
        }
        name
    }

    fn import(&mut self) {
        let start = self.offset();
        self.bump();
        let kind = if self.eat(Token::Static) {
            ImportKind::Static
        } else if self.peek(1) == Token::Name && self.eat_word("module") {
            ImportKind::Module
        } else {
            ImportKind::Type
        };
        let path = self.dotted_name();
        let is_wildcard = self.eat(Token::Dot) && self.expect(Token::Star, "a name or `*`");
        self.semicolon();
        let takes = if is_wildcard || kind == ImportKind::Module {
            Takes::Everything
        } else {
            Takes::Name(self.facts.name(path.rsplit('.').next().unwrap_or_default()))
        };
        self.add_import(&path, takes, kind, start);
    }

    fn add_import(&mut self, path: &str, takes: Takes, kind: ImportKind, start: u32) {
        if path.is_empty() {
            return;
        }
        let mut import = Import::new(self.facts.name(path), takes, self.span_from(start));
        if let Takes::Name(name) = takes {
            import.local = Some(name);
        }
        let import = self.facts.import(import);
        self.details.import_kinds.push(kind);
        let term = self.drafts.add(Term::Import { import, space: Space::Any });
        self.drafts.refer(None, term, ReferenceKind::Import, start);
    }

    fn is_module(&self, at: usize) -> bool {
        let at = at + usize::from(self.text(at) == "open");
        self.text(at) == "module"
            && self.token(at + 1) == Token::Name
            && matches!(self.token(at + 2), Token::Dot | Token::OpenBrace)
    }

    fn module(&mut self) {
        self.annotations();
        self.eat_word("open");
        self.bump();
        let name = self.dotted_name();
        self.details.module = Some(self.facts.name(&name));
        self.expect(Token::OpenBrace, "`{`");
        while !matches!(self.current(), Token::CloseBrace | Token::End) {
            self.directive();
        }
        self.expect(Token::CloseBrace, "`}`");
    }

    fn directive(&mut self) {
        let start = self.offset();
        match self.bump() {
            "requires" => {
                while self.eat(Token::Static)
                    || matches!(self.peek(1), Token::Name | Token::Static)
                        && self.eat_word("transitive")
                {}
                let module = self.dotted_name();
                self.semicolon();
                return self.add_import(&module, Takes::Module, ImportKind::Module, start);
            }
            word @ ("exports" | "opens") => {
                let package = self.dotted_name();
                if self.eat_word("to") {
                    self.separated(Token::Comma, |parser| drop(parser.dotted_name()));
                } else if word == "exports" {
                    let package = self.facts.name(&package);
                    self.details.exported_packages.push(package);
                }
            }
            "uses" | "provides" => {
                self.type_use();
                if self.eat_word("with") {
                    self.type_list();
                }
            }
            _ => return self.expected("a directive"),
        }
        self.semicolon();
    }
}

fn is_licence(comment: &str) -> bool {
    let signs = ["Copyright", "COPYRIGHT", "SPDX-License", "Licensed to ", "Licensed under "];
    signs.iter().any(|sign| comment.contains(sign))
}
