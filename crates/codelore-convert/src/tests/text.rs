use expect_test::expect;

use super::{check, converted};
use crate::{Error, MOST_BYTES, is_document};

#[test]
fn markdown_is_kept_as_written() {
    let text = "---\ntitle: \"Cold room\"\ntags: [a]\n---\n\n# Other\n\n* See [[Parcel Intake]] and a_b_c.";
    let document = converted("note.md", text).unwrap();
    assert_eq!((document.markdown.as_str(), document.title.as_deref()), (text, Some("Cold room")));
}

#[test]
fn a_title_is_a_heading_and_no_comment() {
    let title = |name, text| converted(name, text).unwrap().title;
    assert_eq!(title("a.md", "```sh\n# install\n```\n# Real").as_deref(), Some("Real"));
    assert_eq!(title("a.rst", "=====\nDepot\n=====\n\nText").as_deref(), Some("Depot"));
    assert_eq!(title("a.txt", "Run this:\n# make install"), None);
    assert_eq!(title("a.py", "# Copyright"), None);
}

#[test]
fn code_goes_into_a_block_that_it_cannot_close() {
    check(
        "cart.py",
        "# Totals\nDOC = '''\n```\n'''\nx = a[[1]]\n",
        expect![[r#"
        ````py
        # Totals
        DOC = '''
        ```
        '''
        x = a[[1]]
        ````
    "#]],
    );
}

#[test]
fn every_way_of_saving_gives_the_same_text() {
    let text = "# Größe\n\nDie Pakete dürfen höchstens 30 kg wiegen.\n";
    let utf16 = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    for bytes in [
        format!("\u{feff}{text}").into_bytes(),
        utf16.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        encoding_rs::WINDOWS_1252.encode(text).0.into_owned(),
    ] {
        assert_eq!(converted("a.md", bytes).unwrap().markdown, text);
    }
}

#[test]
fn what_is_no_document_is_named() {
    let binary: Vec<u8> = (0..=255).cycle().take(2000).collect();
    check(
        "a.bin",
        &binary,
        expect![
            "it is binary data, which cannot be converted; ingest Markdown, HTML, PDF, DOCX, JSON or text in UTF-8"
        ],
    );
    check(
        "a.PNG",
        &binary,
        expect!["it is an image, which cannot be converted; run OCR on it first"],
    );
    check(
        "a.pptx",
        "PK\x03\x04",
        expect!["it is a presentation, which cannot be converted; export it as PDF"],
    );
    check(
        "a.pdf",
        "<!DOCTYPE html><p>Sign in",
        expect![
            "it is not a readable document (it is an HTML page, perhaps one that asks to sign in); save or export it again"
        ],
    );
    let pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:ab\n";
    assert_eq!(converted("a.pdf", pointer), Err(Error::LfsPointer));
    assert_eq!(converted("a.py", " \n"), Err(Error::Empty));
    assert_eq!(converted("a.docx", ""), Err(Error::Empty));
}

#[test]
fn sizes_are_limited() {
    assert_eq!(converted("a.md", vec![0; MOST_BYTES as usize + 1]), Err(Error::TooLarge));
    assert_eq!(converted("a.txt", "a".repeat(11 << 20)), Err(Error::TooMuchText));
}

#[test]
fn documents_are_known_by_name() {
    assert!(["README", "a.MD", "b.docx", "old.doc"].into_iter().all(is_document));
    assert!(
        !["a.rs", "a.png", "~$b.docx", "._a.md", ".env", "Makefile"].into_iter().any(is_document)
    );
}
