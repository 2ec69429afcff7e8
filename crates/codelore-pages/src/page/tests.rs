use expect_test::{Expect, expect};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::anchor::{Basis, HashedPart, Target};
use crate::escape::{escape, unescape};
use crate::sum;

fn article(name: &str, text: &str) -> Page {
    Page::parse(Slug::new(name), text)
}

fn check(text: &str, expected: Expect) {
    let describe = |passage: &Passage| {
        let sources = passage
            .provenance
            .sources
            .iter()
            .map(|cited| format!(" {}:{:?}", cited.id, cited.confidence));
        let cited: String = sources
            .chain(passage.provenance.anchors.iter().map(|anchor| format!(" {anchor}")))
            .collect();
        format!(
            "{} {:?} {:?} {:?}{cited}\n",
            passage.line, passage.kind, passage.owner, passage.text
        )
    };
    expected.assert_eq(&article("a", text).passages.iter().map(describe).collect::<String>());
}

#[test]
fn a_line_is_the_model_s_while_it_matches_its_sum() {
    let fields = |text| {
        format!("sources:0a1b2c3d4e5f(inferred) code:a.py#f@s1:9f by:model sum:{}", sum(text))
    };
    let text = format!(
        "Kept. <!-- {0} -->\nEdited. <!-- {0} -->\n<!-- begin {1} -->\n\n```\na\n\nb\n```\n<!-- end -->\nMine. <!-- note -->\n",
        fields("Kept."),
        fields("```\na\n\nb\n```"),
    );
    check(
        &text,
        expect![[r#"
        1 Prose Model "Kept." 0a1b2c3d4e5f:Some(Inferred) a.py#f@s1:9f
        2 Prose Person "Edited." 0a1b2c3d4e5f:Some(Inferred) a.py#f@s1:9f
        5 Code Model "```\na\n\nb\n```" 0a1b2c3d4e5f:Some(Inferred) a.py#f@s1:9f
        11 Prose Person "Mine. <!-- note -->"
    "#]],
    );
}

#[test]
fn lore_s_lines_are_read_with_their_defects() {
    check(
        "---\ntitle: A\n---\n\n# A\n\n<!-- sources:0a1b2c3d4e5f(extracted),x --> See [[B]].\n\n---\n\
         <!-- sources:y(inferred) --> ## Below\n```\n<!-- sources:y(inferred) --> [[C]]\n```\n\
         ## Related\n\n- [[B]]\n- [[Mine]]\nAsk Kim.\n\n## References\n1. x — \"\" (ingested 2026-03-02)\n2. A book\n",
        expect![[r###"
            1 FrontMatter Person "---\ntitle: A\n---"
            5 Heading Person "# A"
            7 Prose Model "See [[B]]." 0a1b2c3d4e5f:Some(Extracted) x:None
            9 Rule Person "---"
            10 Heading Model "## Below" y:Some(Inferred)
            11 Code Model "```\n[[C]]\n```" y:Some(Inferred)
            14 Related Derived "## Related"
            16 Related Derived "- [[B]]"
            17 Related Person "- [[Mine]]"
            18 Prose Person "Ask Kim."
            20 References Derived "## References"
            21 References Derived "1. x — \"\" (ingested 2026-03-02)"
            22 Prose Person "2. A book"
        "###]],
    );
}

#[test]
fn an_edit_puts_the_record_last_and_keeps_what_was_typed_in_it() {
    let text = "A\n\n<!-- codelore\ndomain: shop\npath: shop/\nMine.\nlines: 0a1b2c\n-->\nB\n";
    let mut page = Page::unnamed(text);
    assert_eq!(page.scope().unwrap().paths, ["shop/"]);
    page.edit(|passages, _| drop(passages.remove(0)));
    let edited = "\nMine.\nB\n\n<!-- codelore\ndomain: shop\npath: shop/\nlines: 0a1b2c\n-->\n";
    assert_eq!(page.stored_text(), edited);
    assert_eq!(page.record(), Page::unnamed(edited).record());
}

#[test]
fn front_matter_need_not_be_valid() {
    let text = "\u{feff}---\r\ntitle: Cold: the room\r\nodd: [\r\ntags:\r\n  - \"a b\"\r\n  - c\r\nconfidence: 'Inferred'\r\nsummary: >\r\n  Two\r\n  lines\r\n---\r\n";
    let found = article("a", text);
    assert_eq!(found.title(), "Cold: the room");
    assert_eq!(found.front_matter.tags, ["a b", "c"]);
    assert_eq!(found.front_matter.confidence, Some(Confidence::Inferred));
    assert_eq!(found.front_matter.summary.as_deref(), Some("Two lines"));
    assert_eq!(found.to_bytes(), text.as_bytes()[3..]);
    assert_eq!(article("a", "---\ntags: [x, 'y']\n---\nB\n==\n").title(), "B");
}

#[test]
fn slugs_keep_letters_and_stay_in_their_folder() {
    for (title, slug) in [
        ("Größe & 重量", "größe-重量"),
        ("../../etc/x", "etc-x"),
        ("हिन्दी", "हिन्दी"),
        ("COM3", "com3_"),
        ("..", "_"),
    ] {
        assert_eq!(Slug::new(title).as_str(), slug);
    }
    assert_eq!(Slug::of_file("../a.md"), None);
}

#[test]
fn both_kinds_of_link_make_the_graph() {
    let text =
        "[[Big B|it]], [c](./c.md#top), [[Kim's]], [[Gone]], `[[d]]`, [x](../../../d.md), [[a]]";
    let all = [("a", text), ("b", "# Big B"), ("c", ""), ("d", ""), ("kims", "")];
    let graph =
        all.iter().map(|(name, text)| article(name, text)).collect::<Articles>().link_graph();
    let linked: Vec<&str> =
        graph.neighbours(&Slug::new("a")).into_iter().map(Slug::as_str).collect();
    assert_eq!(linked, ["b", "c", "kims"]);
}

#[test]
fn white_space_after_a_second_comment_stays() {
    let text = "---<!-- sources:a --> <!-- sources:a --> \n é. \n";
    assert_eq!(render(&article("a", text).passages), text);
}

#[test]
fn the_stored_form_never_changes() {
    let target = Target { path: "a b/c--d.py".into(), symbol: Some("Cart.add~int,str".into()) };
    let anchors = [
        target.hashed(HashedPart::Signature, codelore_lang::Fingerprint(0x9f2c_41d0)),
        Target::file("b.py").anchor(Basis::UsedBy("a.py".into())),
    ];
    expect!["Prices include tax. <!-- code:a%20b/c-%2Dd.py#Cart.add~int%2Cstr@s2:9f2c41d0 code:a.py,b.py@u1 by:build id:1f sum:bc8acf -->"]
        .assert_eq(&Passage::built("1f", "Prices include tax.", &anchors).raw);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn no_name_breaks_out_of_its_field(name in "[-a é%#@,<>!\n:0-9]{0,12}|by:model") {
        prop_assert_eq!(unescape(&escape(&name)), name.clone());
        let line = Passage::built("1f", "Text", &[Target::file(&name).anchor(Basis::Presence)]).raw;
        prop_assert_eq!(line.matches("--").count(), 2);
        let passages = article("a", &line).passages;
        prop_assert_eq!((passages.len(), passages[0].owner), (1, Owner::Build));
    }

    #[test]
    fn every_line_is_in_one_passage(
        text in "((```|---|<!--|-->|<!-- begin by:model sum:1 -->|<!-- end -->|<!-- code:a -->| é\\. |`|> |<!-- sources:a --> |## Related|- |\\[\\[é]]|\\||    |a: b){0,3}\n){0,12}"
    ) {
        let found = article("a", &text);
        let stored = render(&found.passages);
        prop_assert_eq!(stored.trim_end(), text.trim_end());
        let lines: Vec<&str> = text.lines().collect();
        for passage in &found.passages {
            prop_assert!(lines[passage.extent[0] - 1..passage.extent[1]].join("\n").contains(&passage.raw));
        }
    }
}

#[test]
fn titles_that_differ_only_in_signs_are_told_apart() {
    let pages =
        [("c", "# C++\n"), ("c-2", "# C#\n"), ("tools", "[[C#]] [[c##Syntax]] [[C++]] [[C]]\n")];
    let articles: Articles =
        pages.into_iter().map(|(slug, text)| Page::parse(Slug::new(slug), text)).collect();
    let links = articles.find("tools").unwrap().links();
    let targets: Vec<_> = links.iter().map(|link| articles.follow(link).unwrap().title()).collect();
    assert_eq!(targets, ["C#", "C#", "C++", "C++"]);
}
