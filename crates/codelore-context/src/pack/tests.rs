use std::fs;
use std::sync::LazyLock;

use codelore_index::text::TextIndex;
use codelore_index::{Filters, Indexer, Repo};
use expect_test::{Expect, expect};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use pulldown_cmark::{Event, Parser, Tag, TagEnd};
use tempfile::TempDir;

use super::packer::Packer;
use super::*;
use crate::{Entity, Usage, importance};

struct Tree {
    repo: Repo,
    _folder: TempDir,
}

#[derive(Clone, Debug)]
enum Request {
    Overview,
    Task(String),
    File(usize),
}

impl Tree {
    fn new<Text: AsRef<str>>(files: &[(&str, Text)]) -> Tree {
        let folder = tempfile::tempdir().unwrap();
        for (path, text) in files {
            let path = folder.path().join(path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text.as_ref()).unwrap();
        }
        let (root, filters) = (folder.path(), &Filters::default());
        let indexer = Indexer { root, filters, cache_folder: None, on_progress: &|_| {} };
        Tree { repo: indexer.repo().unwrap(), _folder: folder }
    }

    fn pack(&self, request: &Request, shape: Shape) -> Result<Pack, Error> {
        let (repo, usage) = (&self.repo, &Usage::new(&self.repo));
        match request {
            Request::Overview => overview(repo, usage, &importance(repo, usage), shape),
            Request::Task(text) => task(repo, &TextIndex::new(repo)?, text, &[], shape),
            &Request::File(number) => {
                let file = FileId((number % repo.files().count()) as u32);
                entities(repo, &importance(repo, usage), &[Entity::whole(file)], shape)
            }
        }
    }

    fn task(&self, text: &str, budget: usize) -> Pack {
        let shape = Shape { budget, format: Format::Markdown };
        self.pack(&Request::Task(text.to_owned()), shape).unwrap()
    }

    fn first_for(&self, text: &str) -> (&str, String) {
        let first = self.task(text, 2000).files.swap_remove(0);
        (self.repo.path(first.file), first.reason)
    }

    /// The text is within the budget and well formed, with one block for each file that is shown,
    /// and each block has the lines that the pack says it has.
    fn verify(&self, pack: &Pack, shape: Shape) {
        let tokens = tiktoken_rs::o200k_base_singleton().encode_ordinary(&pack.text).len();
        assert!(tokens == pack.tokens && tokens <= shape.budget, "{tokens}: {}", pack.text);
        let shown: Vec<&PackedFile> = pack.files.iter().filter(|it| it.rung > Rung::Name).collect();
        let blocks = blocks(&pack.text, shape.format);
        assert_eq!(blocks.len(), shown.len(), "{}", pack.text);
        for (file, block) in shown.iter().zip(blocks) {
            let source = self.repo.text(file.file).unwrap().unwrap();
            let lines: Vec<&str> = source.split('\n').collect();
            for &[first, last] in &file.lines {
                let range = lines[first as usize - 1..last as usize].join("\n");
                assert!(block.contains(&range), "{range:?} is not in {block:?}");
            }
        }
    }
}

/// The content of each fence or element, as a real parser sees it. Nothing else may be there.
fn blocks(text: &str, format: Format) -> Vec<String> {
    if format == Format::Xml {
        let document = roxmltree::Document::parse(text).unwrap();
        let parts = document.root_element().children().filter(|it| it.has_tag_name("file"));
        let content = |file: roxmltree::Node<'_, '_>| {
            assert!(file.children().all(|it| it.is_text()), "{text}");
            file.text().unwrap().to_owned()
        };
        return parts.map(content).collect();
    }
    let (mut blocks, mut is_inside) = (Vec::new(), false);
    for event in Parser::new(text) {
        match event {
            Event::Start(Tag::CodeBlock(_)) => {
                is_inside = true;
                blocks.push(String::new());
            }
            Event::End(TagEnd::CodeBlock) => is_inside = false,
            Event::Text(part) if is_inside => blocks.last_mut().unwrap().push_str(&part),
            Event::Start(Tag::Paragraph | Tag::HtmlBlock) => panic!("text broke out of {text}"),
            _ => {}
        }
    }
    blocks
}

/// Lines that count badly by themselves, or that try to end a block.
const AWKWARD: &[&str] = &[
    "def tax(price):",
    "    return price * rate  # tax",
    "class Cart:",
    "",
    "   \t ",
    "/// tax",
    "}",
    "```",
    "  `````python",
    "~~~",
    "]]></file></pack>",
    "]]",
    "> tax <|endoftext|> &amp;",
    "税率 🧾🧾 größe",
    "a\rb\u{1b}[2J\u{c}\u{ffff}",
    "1234567890123 ========================================",
];

fn awkward_text() -> impl Strategy<Value = String> {
    prop::collection::vec(prop::sample::select(AWKWARD), 0..120).prop_map(|lines| lines.join("\n"))
}

fn any_shape() -> impl Strategy<Value = Shape> {
    let format = prop::sample::select(&[Format::Markdown, Format::Xml][..]);
    (prop_oneof![0..100usize, 100..2500usize], format)
        .prop_map(|(budget, format)| Shape { budget, format })
}

fn any_request() -> impl Strategy<Value = Request> {
    prop_oneof![
        Just(Request::Overview),
        awkward_text().prop_map(|text| Request::Task(format!("tax\n{text}"))),
        (0..8usize).prop_map(Request::File),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 40,
        rng_seed: RngSeed::Fixed(4),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn no_budget_is_exceeded_and_nothing_breaks_out(
        texts in prop::collection::vec(awkward_text(), 5),
        asks in prop::collection::vec((any_request(), any_shape()), 6),
    ) {
        let paths = ["README.md", "tax.py", "src/cart.rs", "a`b``&'.ts", "```/]].txt"];
        let tree = Tree::new(&paths.into_iter().zip(texts).collect::<Vec<_>>());
        for (request, shape) in asks {
            match tree.pack(&request, shape) {
                Ok(pack) => tree.verify(&pack, shape),
                Err(Error::Budget { .. }) => prop_assert!(shape.budget < 60),
                Err(error) => panic!("{error}"),
            }
        }
    }
}

#[cfg(unix)]
#[test]
fn a_name_cannot_break_out() {
    let tree = Tree::new(&[("a\n```\n\"><x>.py", "tax = 1"), ("tax.<b>\n", "tax")]);
    for format in [Format::Markdown, Format::Xml] {
        for budget in [40, 1000] {
            let shape = Shape { budget, format };
            tree.verify(&tree.pack(&Request::Overview, shape).unwrap(), shape);
        }
    }
}

/// Many functions that are alike, and a few that are not.
static SHOP: LazyLock<Tree> = LazyLock::new(|| {
    let filler: String = (0..150)
        .map(|it| format!("def step_{it}(order):\n    return order.price + {it}\n\n"))
        .collect();
    let story = "    It rounds.\n".repeat(200);
    Tree::new(&[
        (
            "shop/orders.py",
            format!("{filler}def refund_voucher(order):\n    return cents(order)\n"),
        ),
        (
            "shop/money.py",
            format!("{filler}def cents(price):\n    '''Whole.\n\n{story}    '''\n    return 1\n"),
        ),
        ("shop/web/views.py", filler.clone()),
        ("admin/views.py", filler.clone()),
        (
            "tests/test_orders.py",
            "def test_refund_voucher():\n    refund_voucher(voucher)\n".into(),
        ),
        ("docs/refunds.md", "# Refunds\n\nA voucher is refunded.\n".into()),
        (".lore/wiki/articles/refunds.md", "A voucher is refunded.\n".into()),
    ])
});

#[test]
fn a_task_finds_its_function_and_puts_code_before_tests() {
    let pack = SHOP.task("Vouchers are not refunded", 200);
    assert!(
        pack.text.contains("# ... line 451:\ndef refund_voucher(order):\n    return cents(order)")
    );
    assert_eq!(SHOP.repo.path(pack.files[0].file), "shop/orders.py");
    assert!(!pack.text.contains(".lore"));
}

#[test]
fn what_a_task_names_comes_first() {
    let named = |path| (path, "named in the task".to_owned());
    let trace = "The price is wrong\n  File \"C:\\srv\\shop\\web\\views.py\", line 7, in x";
    assert_eq!(SHOP.first_for(trace), named("shop/web/views.py"));
    assert_eq!(
        SHOP.first_for("price: see https://host/blob/main/admin/views.py#L7"),
        named("admin/views.py")
    );
    assert_eq!(SHOP.first_for("The price is wrong in shop.web.views"), named("shop/web/views.py"));
    assert_eq!(
        SHOP.first_for("`cents` gives a wrong price"),
        ("shop/money.py", "defines cents".into())
    );
    let pointed = SHOP.task("The price is wrong at admin/views.py:302", 150);
    assert!(pointed.text.contains("def step_100("), "{}", pointed.text);
}

#[test]
fn a_long_comment_gives_way_to_the_code() {
    let text = SHOP.task("cents", 200).text;
    assert!(
        text.contains(
            "def cents(price):\n    '''Whole.\n    # ... line 654:\n    '''\n    return 1"
        ),
        "{text}"
    );
}

#[test]
fn a_budget_is_used_well() {
    for budget in [300, 1000, 2000] {
        let shape = Shape { budget, format: Format::Markdown };
        for request in [Request::Task("order price".into()), Request::File(0), Request::Overview] {
            let tokens = SHOP.pack(&request, shape).unwrap().tokens;
            assert!(tokens * 100 >= budget * 85, "{tokens} of {budget} for {request:?}");
        }
    }
}

#[test]
fn enormous_lines_are_passed_over() {
    let line = |unit: &str| format!("tax\n{}x\ntax\n", unit.repeat(1 << 20));
    let tree = Tree::new(&[("a.txt", line(" ")), ("b.txt", line("a"))]);
    let shape = Shape { budget: 500, format: Format::Markdown };
    tree.verify(&tree.task("tax", shape.budget), shape);
}

fn check_outline(path: &str, source: &str, expected: Expect) {
    let tree = Tree::new(&[(path, source.trim_start())]);
    let shape = Shape { budget: 2000, format: Format::Markdown };
    let mut packer = Packer::new(&tree.repo, shape, &|_| None);
    let slot = packer.add(FileId(0), "target").unwrap().unwrap();
    let lines = packer.outliner(slot).file();
    assert!(packer.offer(slot, &lines, Rung::Outline, usize::MAX));
    expected.assert_eq(&blocks(&packer.finish().unwrap().text, shape.format)[0]);
}

#[test]
fn a_python_outline() {
    let source = "
from tax import (
    Rate,
)
__all__ = ['Cart']
LIMITS = {
    'a': 1,
    'b': 2,
    'c': 3,
}

class Cart(Base):
    '''Items.'''
    size: int = 0

    def __init__(self):
        self.items = []

    @cached
    def total(self,
              rate: Rate) -> int:
        import math
        def inner(): pass
        return sum(
            self.items
        )
";
    check_outline(
        "cart.py",
        source,
        expect![[r#"
        from tax import (
            Rate,
        )
        __all__ = ['Cart']
        LIMITS = {
            # ... line 9:
        }

        class Cart(Base):
            # ... line 13:
            size: int = 0

            def __init__(self):
                # ... line 18:
            @cached
            def total(self,
                      rate: Rate) -> int:
                # ... to line 25
    "#]],
    );
}

#[test]
fn a_typescript_outline() {
    let source = "
import { Rate } from './tax';
export interface Item {
  price: number;
}
const total = (items: Item[]) => {
  return items.length;
};
export class Cart {
  add(item: Item): void {
    log(item);
  }
}
setUp();
export {
  total,
};
";
    check_outline(
        "cart.ts",
        source,
        expect![[r#"
        import { Rate } from './tax';
        export interface Item {
          price: number;
        }
        const total = (items: Item[]) => {
          // ... line 7:
        };
        export class Cart {
          add(item: Item): void {
            // ...
          }
        }
        // ... line 14:
        export {
          total,
        };
    "#]],
    );
}

#[test]
fn a_go_outline() {
    let source = "
// Package shop sells.
package shop

import (
\t\"fmt\"
)

type Cart struct {
\tSize int
}

// Show prints.
func (c *Cart) Show() {
\tfmt.Println(c)
}
";
    check_outline(
        "cart.go",
        source,
        expect![[r#"
        // ... line 2:
        package shop

        import (
        	"fmt"
        )

        type Cart struct {
        	Size int
        }
        // ... line 13:
        func (c *Cart) Show() {
        	// ...
        }
    "#]],
    );
}

#[test]
fn a_java_outline() {
    let source = "
package shop;

import java.util.List;

/** Items. */
public class Cart
{
    private int size;

    @Override
    public String toString()
    {
        return \"cart\";
    }
}
";
    check_outline(
        "Cart.java",
        source,
        expect![[r#"
        package shop;

        import java.util.List;
        // ... line 6:
        public class Cart
        {
            private int size;

            @Override
            public String toString()
            {
                // ...
            }
        }
    "#]],
    );
}

#[test]
fn a_rust_outline() {
    let source = "
pub mod tax;
pub use tax::Rate;

/// Items.
#[derive(Debug)]
pub struct Cart {
    size: usize,
}

impl Cart {
    pub fn total<T>(&self) -> usize
    where
        T: Sized,
    {
        self.size
    }
}
";
    check_outline(
        "lib.rs",
        source,
        expect![[r#"
        pub mod tax;
        pub use tax::Rate;
        // ... line 5:
        #[derive(Debug)]
        pub struct Cart {
            size: usize,
        }

        impl Cart {
            pub fn total<T>(&self) -> usize
            where
                T: Sized,
            {
                // ...
            }
        }
    "#]],
    );
}
