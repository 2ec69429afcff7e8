//! What the syntax tree says of the tokens.

use codelore_facts::{CanonicalBuilder, Span};
use ra_ap_parser::SyntaxKind::{self, *};
use ra_ap_parser::T;

use crate::syntax::{Node, Tokens};

pub(super) struct Rules<'a, 'source> {
    pub(super) code: &'a mut CanonicalBuilder<'source>,
    pub(super) tokens: &'a Tokens<'source>,
    /// How many macro calls the tree is an argument of.
    pub(super) macro_depth: usize,
}

impl Rules<'_, '_> {
    pub(super) fn apply(&mut self, root: Node<'_>) {
        let mut nodes = vec![root];
        let mut next = 0;
        while let Some(&node) = nodes.get(next) {
            nodes.extend(node.children());
            next += 1;
        }
        // A rule for a node comes after those for what is inside it.
        nodes
            .into_iter()
            .rev()
            .filter(|node| !node.tokens().is_empty())
            .for_each(|node| self.node(node));
    }

    fn node(&mut self, node: Node<'_>) {
        let (first, last) = (node.start(), node.tokens().end - 1);
        match node.kind() {
            // A macro can tell `(a)` from `a`.
            PAREN_EXPR if self.macro_depth == 0 || node.child(PAREN_EXPR).is_some() => {
                self.remove_brackets(first, last);
            }
            AWAIT_EXPR | BECOME_EXPR | BIN_EXPR | BREAK_EXPR | CALL_EXPR | CAST_EXPR
            | CONTINUE_EXPR | FIELD_EXPR | INDEX_EXPR | LET_EXPR | MACRO_EXPR
            | METHOD_CALL_EXPR | PREFIX_EXPR | RANGE_EXPR | RECORD_EXPR | REF_EXPR
            | RETURN_EXPR | TRY_EXPR | YEET_EXPR | YIELD_EXPR => self.code.group(self.span(node)),
            CLOSURE_EXPR => {
                self.code.group(self.span(node));
                self.unwrap_body(node);
            }
            MATCH_ARM => {
                self.code.group(self.span(node));
                self.remove_if(last, T![,]);
                self.unwrap_body(node);
            }
            OR_PAT => self.remove_if(first, T![|]),
            WHERE_CLAUSE => self.remove_if(last, T![,]),
            TUPLE_EXPR | TUPLE_PAT | TUPLE_TYPE if node.children().nth(1).is_none() => {}
            ARG_LIST
            | ARRAY_EXPR
            | GENERIC_ARG_LIST
            | GENERIC_PARAM_LIST
            | PARAM_LIST
            | PARENTHESIZED_ARG_LIST
            | RECORD_EXPR_FIELD_LIST
            | RECORD_FIELD_LIST
            | RECORD_PAT_FIELD_LIST
            | SLICE_PAT
            | TUPLE_EXPR
            | TUPLE_FIELD_LIST
            | TUPLE_PAT
            | TUPLE_STRUCT_PAT
            | TUPLE_TYPE => self.remove_if(last.wrapping_sub(1), T![,]),
            VARIANT_LIST => {
                self.remove_if(last.wrapping_sub(1), T![,]);
                self.variants(node);
            }
            // `Point { x: x }` is `Point { x }`.
            RECORD_EXPR_FIELD
                if self.macro_depth == 0
                    && last == first + 2
                    && self.tokens.word(first) == self.tokens.word(last)
                    && self.tokens.kind(first) == T![ident] =>
            {
                self.code.remove(self.tokens.span_of(first..last));
            }
            ABI if self.tokens.string(last) == Some("C") => self.remove_if(last, STRING),
            USE_TREE_LIST => self.use_list(node, last),
            STMT_LIST => {
                self.semicolons(node);
                self.uses(node);
            }
            SOURCE_FILE | ITEM_LIST | MACRO_ITEMS => self.uses(node),
            MACRO_CALL | MACRO_RULES | MACRO_DEF => self.token_trees(node),
            _ => {}
        }
    }

    fn span(&self, node: Node<'_>) -> Span {
        self.tokens.span_of(node.tokens())
    }

    pub(super) fn remove_if(&mut self, index: usize, kind: SyntaxKind) {
        if self.tokens.kind(index) == kind {
            self.code.remove(self.tokens.span(index));
        }
    }

    fn remove_brackets(&mut self, opener: usize, closer: usize) {
        if self.tokens.after(opener) == closer + 1 {
            self.code.remove(self.tokens.span(opener));
            self.code.remove(self.tokens.span(closer));
        }
    }

    /// Drops the braces around the body of a closure or an arm, if it is one expression.
    fn unwrap_body(&mut self, owner: Node<'_>) {
        let mut body = owner.children().last();
        while let Some(block) = body.filter(|block| block.kind() == BLOCK_EXPR)
            && self.tokens.kind(block.start()) == T!['{']
            && let Some(statements) = block.child(STMT_LIST)
            && let Some(only) = statements.first_child()
            && only.tokens() == self.tokens.inside(block.start())
            && (is_jump(only) || !self.ends_in_semicolon(only) && !is_item(only))
        {
            self.remove_brackets(block.start(), only.tokens().end);
            body = Some(only);
        }
    }

    fn ends_in_semicolon(&self, node: Node<'_>) -> bool {
        self.tokens.kind(node.tokens().end.wrapping_sub(1)) == T![;]
    }

    /// Drops those that change no value: after a jump at the end, after a loop, and after another.
    fn semicolons(&mut self, block: Node<'_>) {
        for statement in block.children_of(EXPR_STMT) {
            let end = statement.tokens().end;
            let is_last = end + 1 == block.tokens().end;
            let kind = statement.first_child().map(Node::kind);
            if is_last && is_jump(statement) || matches!(kind, Some(FOR_EXPR | WHILE_EXPR)) {
                self.remove_if(end.wrapping_sub(1), T![;]);
            }
        }
        for index in self.tokens.outermost(self.tokens.inside(block.start())) {
            if matches!(self.tokens.kind(index - 1), T![;] | T!['{']) {
                self.remove_if(index, T![;]);
            }
        }
    }

    fn variants(&mut self, list: Node<'_>) {
        let tokens = self.tokens;
        let members = list.children_of(VARIANT).map(|variant| {
            let mut outermost = tokens.outermost(variant.tokens());
            let equals = outermost.find(|&index| tokens.kind(index) == T![=]);
            let value = equals.map(|equals| tokens.span_of(equals..variant.tokens().end));
            (tokens.span(variant.start()).start, value)
        });
        self.code.count_members(tokens.span(list.start()), members);
    }

    fn use_list(&mut self, list: Node<'_>, closer: usize) {
        self.remove_if(closer.wrapping_sub(1), T![,]);
        let names: Vec<Node<'_>> = list.children().collect();
        match names[..] {
            [only] if self.tokens.kind(only.start()) != T![self] => {
                self.remove_brackets(list.start(), closer);
            }
            _ => {
                let spans: Vec<Span> = names.into_iter().map(|name| self.span(name)).collect();
                self.code.unordered(&spans);
            }
        }
    }

    fn uses(&mut self, parent: Node<'_>) {
        let items: Vec<Node<'_>> = parent.children().collect();
        let are_neighbours = |first: &Node<'_>, next: &Node<'_>| {
            first.kind() == next.kind() && first.tokens().end == next.start()
        };
        for run in items.chunk_by(are_neighbours).filter(|run| run[0].kind() == USE) {
            let spans: Vec<Span> = run.iter().map(|&item| self.span(item)).collect();
            self.code.unordered(&spans);
        }
    }
}

fn is_jump(statement: Node<'_>) -> bool {
    let expression = statement.first_child().filter(|_| statement.kind() == EXPR_STMT);
    expression.is_some_and(|jump| matches!(jump.kind(), BREAK_EXPR | CONTINUE_EXPR | RETURN_EXPR))
}

/// Whether it is an item that can end in a brace.
fn is_item(node: Node<'_>) -> bool {
    matches!(
        node.kind(),
        ENUM | EXTERN_BLOCK | FN | IMPL | MACRO_RULES | MODULE | STRUCT | TRAIT | UNION
    )
}
