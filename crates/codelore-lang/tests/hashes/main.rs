//! An edit that changes what code does changes its hash, and a formatter's does not.

#![cfg(test)]

mod first_version;
mod go;
mod java;
mod javascript;
mod php;
mod python;
mod ruby;
mod rust;

use codelore_lang::{CanonicalFile, Definition, Extent, Fingerprint, Language, Outline};
use expect_test::expect;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

/// Some code before and after an edit.
type Edit = (&'static str, &'static str);

fn parse(path: &str, source: &str, name: &str, extent: Extent) -> (CanonicalFile, Definition) {
    let language = Language::of(path).unwrap();
    let facts = language.collect(path, source);
    let found = facts.indexed_definitions().find(|&(index, _)| facts.qualified_name(index) == name);
    let (_, definition) = found.unwrap_or_else(|| panic!("no `{name}` in {source}"));
    let file = match extent {
        Extent::Signature => {
            language.canonical_signatures(path, source, &facts, Outline::with(definition))
        }
        Extent::Body => language.canonical(path, source),
    };
    (file, definition.clone())
}

/// The hash of a definition, or with no name that of the file.
fn try_hash(path: &str, source: &str, name: &str, extent: Extent) -> Option<Fingerprint> {
    if name.is_empty() {
        return Language::of(path).unwrap().canonical(path, source).of_file();
    }
    let (file, definition) = parse(path, source, name, extent);
    file.of_definition(&definition)
}

fn hash(path: &str, source: &str, name: &str, extent: Extent) -> Fingerprint {
    try_hash(path, source, name, extent).unwrap_or_else(|| panic!("this does not parse: {source}"))
}

/// A definition in a file, of which `template` is the text with `$$` for each side of an edit.
#[derive(Clone, Copy)]
struct Place {
    path: &'static str,
    template: &'static str,
    name: &'static str,
    extent: Extent,
}

impl Place {
    const fn new(path: &'static str, template: &'static str, name: &'static str) -> Place {
        Place { path, template, name, extent: Extent::Body }
    }

    fn signature(self) -> Place {
        Place { extent: Extent::Signature, ..self }
    }

    #[track_caller]
    fn changes(self, edits: &[Edit]) {
        assert_eq!(self.edits_where(edits, |old, new| old == new), [], "these were missed");
    }

    #[track_caller]
    fn stays(self, edits: &[Edit]) {
        assert_eq!(self.edits_where(edits, |old, new| old != new), [], "these were flagged");
    }

    fn edits_where(self, edits: &[Edit], test: fn(Fingerprint, Fingerprint) -> bool) -> Vec<Edit> {
        let hash =
            |code| hash(self.path, &self.template.replace("$$", code), self.name, self.extent);
        edits.iter().copied().filter(|(old, new)| test(hash(old), hash(new))).collect()
    }
}

/// The edits are invented and model-labelled.
#[test]
fn edits_of_whole_files_are_told_apart() {
    for line in include_str!("edits.jsonl").lines() {
        let case: serde_json::Value = serde_json::from_str(line).unwrap();
        let (path, name) = (case["path"].as_str().unwrap(), case["symbol"].as_str().unwrap_or("f"));
        let hash = |side: &str| hash(path, case[side].as_str().unwrap(), name, Extent::Body);
        assert_eq!(hash("before") != hash("after"), case["changed"], "{line}");
    }
}

/// A path, a definition's name, and a text with most of the language's syntax.
const SAMPLES: &[(&str, &str, &str)] = &[
    ("a.py", "Cart.total", include_str!("samples/python.txt")),
    ("a.tsx", "Cart.total", include_str!("samples/typescript.txt")),
    ("a.rs", "Cart.total", include_str!("samples/rust.txt")),
    ("a.go", "Cart.total", include_str!("samples/go.txt")),
    ("Cart.java", "Cart.total", include_str!("samples/java.txt")),
    ("Cart.php", "Cart.total", include_str!("samples/php.txt")),
    ("cart.rb", "Cart.total", include_str!("samples/ruby.txt")),
    (
        "Cart.vue",
        "Cart.total",
        "<template>\n  <b>{{ total() }}</b>\n</template>\n<script setup>\nfunction total() { return 1 }\n</script>\n",
    ),
];

/// Wikis store these. If one differs, the change needs a new anchor version.
#[test]
fn the_hashes_never_change() {
    let mut all = String::new();
    for &(path, _, source) in SAMPLES {
        let language = Language::of(path).unwrap();
        let (facts, file) = (language.collect(path, source), language.canonical(path, source));
        all += &format!("{path} {}\n", file.of_file().unwrap());
        for (index, definition) in facts.indexed_definitions() {
            let signatures =
                language.canonical_signatures(path, source, &facts, Outline::with(definition));
            let hash =
                |extent| [&signatures, &file][extent as usize].of_definition(definition).unwrap();
            let name = facts.qualified_name(index);
            all += &format!("  {name} {} {}\n", hash(Extent::Signature), hash(Extent::Body));
        }
    }
    let text = "# Limits\n\n- *Keep* `n < -1`.\n";
    all += &format!("{} {}\n", Fingerprint::of_prose(text), Fingerprint::of_text(text));
    expect![[r#"
        a.py cf00befd
          LIMIT e186b987 d4c643af
          Size bb3937e9 1db1c182
          Size.SMALL b04beea8 51ff294c
          Size.LARGE ce419e38 770e007d
          Cart ae73965b 483f3a68
          Cart.total bc3ec49f 9bce7402
        a.tsx e52457bf
          low 7dfa8182 f9bf5145
          high 35b3ba1e e0c40b08
          a 9804aee9 05c54d4b
          c 177503e1 bd978f88
          Size 676b6e74 d4a80f4c
          Size.Small 76cbde78 d5db2af0
          Size.Large 971cb13d 6ecabc3b
          Size.Huge 7d568c73 cfe4f372
          Price e4735c45 1150eaea
          Priced 4d1844eb a3540ee9
          Priced.price 7a1c8f6c 7a1c8f6c
          Priced.tax 121c7372 121c7372
          Cart cbaed3f6 483cebc6
          Cart.#count 6dc35698 f70de875
          Cart.total ebe7f9c2 93c97107
          Cart.total.class 031b8be1 bfc6e8e8
        a.rs 670b430f
          Size d2e57a6b c45cdd2f
          Size.Small 76cbde78 d5db2af0
          Size.Large 971cb13d 52820476
          Size.Huge 7d568c73 f788164d
          Cart e9de6ae4 ce7c2b6a
          Cart.0 573ec0ae 573ec0ae
          Cart.1 33ee48f8 33ee48f8
          both 71755774 822d0034
          Cart 27f3da14 fe40e53b
          Cart.total f42929cc 91e25391
        a.go b2b48fab
          Small 43283117 c5cb4193
          Large 1051deaa 5ba31722
          terms d19b44a4 d19b44a4
          Cart 24734109 17c3092d
          Cart.A df7519a8 e22c29f8
          Cart.B df7519a8 e22c29f8
          Cart.total 9f0e96e6 7af1f06a
        Cart.java d88b8771
          Cart ecdfd61e 8c4adbb7
          Cart.Size 676b6e74 a1f715dc
          Cart.Size.SMALL b04beea8 251a08b7
          Cart.Size.LARGE ce419e38 e68bc70a
          Cart.low da7b8231 7f1edc1f
          Cart.high 0a4511fa 98837ab8
          Cart.total b495d85e 0c745254
        Cart.php 47cc2866
          LIMIT d0016667 60427c0a
          Size ddea2474 602fec14
          Size.Small 2df03a21 2df03a21
          Cart 34cc54c7 461d3513
          Cart.items cdba87a1 f5b077f8
          Cart.__construct 342df0fc ee33bebb
          Cart.duty 6d178003 6d178003
          Cart.total 6ace49a5 8f689d1c
        cart.rb 3e9bf5b8
          LIMIT f05cfbef 0bb863b7
          Cart f91dda63 2c62f95d
          Cart.items 8dae5d6f 8dae5d6f
          Cart.empty fce4b253 769f8b61
          Cart.total 29d436b2 3c81cb23
          Cart.label bd5d7748 70b60dda
        Cart.vue f35280e2
          Cart 870a933a f35280e2
          Cart.total cce401b5 ac38becd
        34af65ec 9ac459a8
    "#]]
    .assert_eq(&all);
}

#[test]
fn a_renamed_definition_gives_its_old_hash() {
    for &(path, name, source) in SAMPLES {
        for extent in [Extent::Signature, Extent::Body] {
            let (file, renamed) =
                parse(path, &source.replace("total", "_sum"), "Cart._sum", extent);
            let old = try_hash(path, source, name, extent);
            assert_ne!(file.of_definition(&renamed), old, "{path}");
            assert_eq!(file.of_renamed(&renamed, "_sum", "total"), old, "{path}");
        }
    }
}

#[test]
fn a_text_that_is_cut_anywhere_is_read() {
    for &(path, name, source) in SAMPLES {
        let whole = try_hash(path, source, "", Extent::Body);
        for (end, _) in source.trim_end().char_indices().step_by(7) {
            assert_ne!(try_hash(path, &source[..end], "", Extent::Body), whole, "{name} {end}");
            try_hash(path, &source[end..], "", Extent::Body);
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 1500, ..Default::default() })]

    /// However broken a text is, a word that is added to its end is not overlooked.
    #[test]
    fn a_damaged_text_never_looks_whole(
        (path, _, source) in select(SAMPLES),
        cuts in prop::collection::vec((any::<Index>(), 0..9_usize, "[(){}<>,;:=|&é\n]{0,2}"), 1..5),
    ) {
        let mut text = source.to_owned();
        for (place, length, filler) in cuts {
            let start = text.floor_char_boundary(place.index(text.len()));
            text.replace_range(start..text.floor_char_boundary(start + length), &filler);
        }
        let hash = |word| try_hash(path, &format!("{text}\n{word}\n"), "", Extent::Body);
        let (one, two) = (hash("one"), hash("two"));
        let may_end_in_comment = text.rfind("/*") > text.rfind("*/");
        prop_assert!(one != two || one.is_none() || may_end_in_comment, "{text}");
    }
}

#[test]
fn nothing_is_told_of_what_did_not_parse() {
    for (path, sound, broken, prefix) in [
        ("a.py", "def g():\n  return 1\n\nx = 1\n", "def f():\n  a = = 1\n  b\n", ""),
        ("a.py", "def g():\n  return 1\n\nx = 1\n", "def f():\n  a = (1\n  return 2\n", ""),
        ("a.js", "function g() {}\n", "function f() {\n  a = = 1;\n  b;\n}\n", ""),
        ("a.js", "function g() {}\n", "function f() {\n  throw\n  a;\n}\n", ""),
        ("a.rs", "fn g() {}\nfn h() { let = ; }\n", "fn f() { let a = = 1; }\n", ""),
        ("a.go", "package a\nfunc g() {}\n", "func f() {\n\ta := \"b\n}\n", ""),
        ("A.java", "class A { void g() {}\n", "void f() { a(\"b\n); } }", "A."),
    ] {
        let source = format!("{sound}{broken}");
        let hash = |name| try_hash(path, &source, &format!("{prefix}{name}"), Extent::Body);
        assert_eq!((hash("f"), hash("g").is_some()), (None, true), "{source}");
        assert_eq!(try_hash(path, &source, "", Extent::Body), None);
    }
}

#[test]
fn deep_nesting_is_survived_and_never_looks_unchanged() {
    for (path, start, opener, closer, end) in [
        ("a.py", "x = ", "[", "]", "\n"),
        ("a.py", "x = ", "a + ", "", "\n"),
        ("a.ts", "x = ", "(", ")", "\n"),
        ("a.ts", "x = ", "a && ", "", "\n"),
        ("a.rs", "fn f() { ", "m!(", ")", " }"),
        ("a.rs", "fn f() { ", "|| {", "}", " }"),
        ("a.go", "package a\nvar x = ", "(", ")", "\n"),
        ("a.go", "package a\nvar x = ", "func() { const (a = ", "; b) }", "\n"),
        ("A.java", "class A { int x = ", "{", "}", "; }"),
    ] {
        for depth in [100, 60_000] {
            let [opening, closing] = [opener, closer].map(|mark| mark.repeat(depth));
            let source = |value| format!("{start}{opening}{value}{closing}{end}");
            let [one, two] = [1, 2].map(|value| try_hash(path, &source(value), "", Extent::Body));
            assert!(one != two || one.is_none() && depth > 100, "{path} {opener} {depth}");
        }
    }
}

#[test]
fn a_doc_comment_counts_by_its_words_and_symbols() {
    let function = Place::new("a.ts", "/** $$ */ function f() {}", "f").signature();
    function.changes(&[
        ("Needs n < 5.", "Needs n > 5."),
        ("Needs n < 5.", "Needs n <= 5."),
        ("Returns -1.", "Returns 1."),
        ("Is a == b.", "Is a != b."),
        ("Is a * b.", "Is a ** b."),
        ("Waits 1.5 s.", "Waits 15 s."),
        ("Waits .5 s.", "Waits 5 s."),
        ("Is now here.", "Is nowhere."),
        ("Takes 5%.", "Takes 5."),
        ("Is a\n * - b", "Is a\n * + b"),
        ("@param {?string} a", "@param {string} a"),
    ]);
    function.stays(&[
        ("Adds two things.", "\n * Adds two\n * things.\n"),
        ("Is a - b.", "Is a\n * - b."),
        ("Adds `tax` *now*.", "Adds tax _now_"),
        ("Steps:\n * + one\n * + two", "Steps:\n *\n *   - one\n *   - two"),
        ("One.\n *\n * Two.", "One.\n *\n * <p>Two."),
        ("One.<p>Two.", "One.\n *\n * <p>Two."),
        ("加上税款", "加上\n * 税款"),
    ]);
}

#[test]
fn a_canonical_file_can_be_shared_between_threads() {
    let file = Language::of("a.py").unwrap().canonical("a.py", "x = 1");
    let there = std::thread::scope(|scope| scope.spawn(|| file.of_file()).join().unwrap());
    assert_eq!(there, try_hash("a.py", "x = 1", "", Extent::Body));
}
