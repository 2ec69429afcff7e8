//! `include` and `require`, and the strings that their paths are made of.

use codelore_facts::{Import, Takes};

use super::{Collector, Node, is_name, string_value};
use crate::details::{Imported, Piece};

/// No path has more parts than this, and a longer chain of `.` is a text.
const MOST_PIECES: usize = 16;
const LONGEST_TEXT: usize = 256;

impl<'source> Collector<'_, 'source> {
    pub(super) fn include(&mut self, node: Node<'_, 'source>) {
        let Some(path) = node.children().next() else { return };
        let written = path.text().trim_matches(['(', ')', ' ']);
        let specifier = self.facts.name(&written[..written.floor_char_boundary(LONGEST_TEXT)]);
        let is_lazy = self.result.is_some();
        self.facts
            .import(Import { is_lazy, ..Import::new(specifier, Takes::Nothing, node.span()) });
        self.details.imports.push(Imported::Include(self.pieces(path)));
    }

    pub(super) fn pieces(&self, node: Node<'_, 'source>) -> Vec<Piece> {
        let mut pieces = Vec::new();
        self.add_pieces(node, &mut pieces);
        if pieces.len() > MOST_PIECES { vec![Piece::Unknown] } else { pieces }
    }

    fn add_pieces(&self, node: Node<'_, 'source>, pieces: &mut Vec<Piece>) {
        let arguments = node.field("arguments").into_iter().flat_map(Node::children);
        let mut arguments = arguments.filter_map(|argument| argument.children().last());
        let callee = node
            .field("function")
            .map_or("", Node::text)
            .trim_start_matches('\\')
            .to_ascii_lowercase();
        let text =
            string_value(node).or(Some(node.text()).filter(|_| node.kind() == "string_content"));
        let piece = match (node.kind(), &*callee) {
            _ if let Some(text) = text.filter(|it| it.len() <= LONGEST_TEXT) => {
                Piece::Text(text.to_owned())
            }
            ("binary_expression", _) if node.part(".").is_none() => Piece::Unknown,
            ("binary_expression" | "parenthesized_expression" | "encapsed_string", _) => {
                return node.children().for_each(|part| self.add_pieces(part, pieces));
            }
            (_, "realpath") if let Some(path) = arguments.next() => {
                return self.add_pieces(path, pieces);
            }
            (_, "dirname") if let Some(path) = arguments.next() => {
                let levels = arguments.next().map_or(Some(1), |it| it.text().parse().ok());
                levels.map_or(Piece::Unknown, |levels| Piece::Above(self.pieces(path), levels))
            }
            _ if !is_name(node) => Piece::Unknown,
            _ => match &*node.text().trim_start_matches('\\').to_ascii_uppercase() {
                "__FILE__" => Piece::File,
                "__DIR__" => Piece::Above(vec![Piece::File], 1),
                "DIRECTORY_SEPARATOR" => Piece::Text("/".to_owned()),
                _ => Piece::Constant(node.text().to_owned(), self.scope),
            },
        };
        pieces.push(piece);
    }
}
