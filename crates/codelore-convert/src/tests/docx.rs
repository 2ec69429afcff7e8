use std::io::{Cursor, Write};

use expect_test::expect;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::{check, converted};
use crate::Error;

/// Each part is given without its root element.
fn docx(parts: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in parts {
        archive.start_file(format!("word/{name}"), SimpleFileOptions::default()).unwrap();
        write!(archive, r#"<w:part xmlns:w="w" xmlns:r="r">{content}</w:part>"#).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn run(text: &str) -> String {
    format!("<w:r><w:t>{text}</w:t></w:r>")
}

fn paragraph(properties: &str, text: &str) -> String {
    format!("<w:p><w:pPr>{properties}</w:pPr>{}</w:p>", run(text))
}

#[test]
fn headings_lists_and_tables_keep_their_structure() {
    let styles = r#"<w:style w:styleId="berschrift1"><w:name w:val="heading 1"/></w:style>
        <w:style w:styleId="Mine"><w:basedOn w:val="berschrift1"/></w:style>
        <w:style w:styleId="Loop"><w:basedOn w:val="Loop"/></w:style>"#;
    let numbering = r#"<w:abstractNum w:abstractNumId="7">
        <w:lvl w:ilvl="0"><w:start w:val="3"/><w:numFmt w:val="decimal"/></w:lvl>
        <w:lvl w:ilvl="1"><w:numFmt w:val="bullet"/></w:lvl></w:abstractNum>
        <w:num w:numId="1"><w:abstractNumId w:val="7"/></w:num>"#;
    let styled = |style, text| paragraph(&format!(r#"<w:pStyle w:val="{style}"/>"#), text);
    let item = |level, text| {
        paragraph(
            &format!(r#"<w:numPr><w:ilvl w:val="{level}"/><w:numId w:val="1"/></w:numPr>"#),
            text,
        )
    };
    let cell = |span, text| {
        format!(
            r#"<w:tc><w:tcPr><w:gridSpan w:val="{span}"/></w:tcPr>{}</w:tc>"#,
            paragraph("", text)
        )
    };
    let body = [
        styled("Mine", "Depot"),
        styled("Heading2", "Steps"),
        styled("Loop", "# of parcels"),
        item(0, "Weigh"),
        item(1, "twice"),
        item(0, "Label"),
        styled("SourceCode", "if heavy:"),
        styled("SourceCode", "    refuse()"),
        format!("<w:tbl><w:tr>{}{}</w:tr>", cell(2, "Kind"), cell(1, "Most")),
        format!("<w:tr>{}{}{}</w:tr></w:tbl>", cell(1, "a|b"), cell(1, "c"), cell(1, "30")),
    ];
    let parts =
        [("document.xml", &*body.concat()), ("styles.xml", styles), ("numbering.xml", numbering)];
    check(
        "a.docx",
        docx(&parts),
        expect![[r#"
        title: Depot
        # Depot

        ## Steps

        \# of parcels

        3. Weigh
           - twice
        4. Label

        ```
        if heavy:
            refuse()
        ```

        | Kind |  | Most |
        | --- | --- | --- |
        | a\|b | c | 30 |
    "#]],
    );
}

#[test]
fn links_and_notes_stay_and_deleted_text_goes() {
    let field = |kind| format!(r#"<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>"#);
    let body = [
        format!(r#"<w:p><w:hyperlink r:id="a">{}</w:hyperlink>"#, run("Rules")),
        format!("<w:del>{}</w:del><w:ins>{}</w:ins>", run(" 30 kg"), run(" 25 kg, ")),
        field("begin")
            + r#"<w:r><w:instrText> HYPERLINK "https://example.com/b" </w:instrText></w:r>"#,
        field("separate") + &run("more") + &field("end"),
        r#"<w:r><w:footnoteReference w:id="2"/></w:r></w:p>"#.to_owned(),
    ];
    let notes = format!(
        r#"<w:footnote w:id="0"><w:p/></w:footnote><w:footnote w:id="2">{}</w:footnote>"#,
        paragraph("", "Since March.")
    );
    let links = r#"<Relationship Id="a" Target="https://example.com/a (1)"/>"#;
    let parts = [
        ("document.xml", &*body.concat()),
        ("footnotes.xml", &notes),
        ("_rels/document.xml.rels", links),
    ];
    check(
        "download",
        docx(&parts),
        expect![[r#"
        [Rules](https://example.com/a%20%281%29) 25 kg, [more](https://example.com/b)[^2]

        [^2]: Since March.
    "#]],
    );
}

#[test]
fn the_unpacked_size_and_the_nesting_are_limited() {
    let mut bytes = docx(&[("document.xml", "")]);
    let entry = memchr::memmem::find(&bytes, b"PK\x01\x02").unwrap();
    bytes[entry + 24..entry + 28].copy_from_slice(&(1_u32 << 30).to_le_bytes());
    assert_eq!(converted("a.docx", bytes), Err(Error::UnpacksTooLarge(100 << 20)));
    let nested = |depth| {
        "<w:tbl><w:tr><w:tc>".repeat(depth)
            + &paragraph("", "x")
            + &"</w:tc></w:tr></w:tbl>".repeat(depth)
    };
    assert_eq!(
        converted("a.docx", docx(&[("document.xml", &nested(20_000))])),
        Err(Error::TooDeep(512))
    );
    assert!(converted("a.docx", docx(&[("document.xml", &nested(160))])).is_ok());
}

#[test]
fn what_cannot_be_read_is_named() {
    assert_eq!(
        converted("a.docx", b"\xD0\xCF\x11\xE0E\0n\0c\0r\0y\0p\0t\0e\0d\0"),
        Err(Error::Encrypted)
    );
    assert_eq!(
        converted("a.docx", docx(&[("document.xml", ""), ("media/1.png", "")])),
        Err(Error::Scanned)
    );
    let whole = docx(&[("document.xml", &paragraph("", "x"))]);
    for length in 1..whole.len() - 2 {
        assert!(
            matches!(converted("a.docx", &whole[..length]), Err(Error::Damaged { .. })),
            "{length}"
        );
    }
}

#[test]
fn raised_and_struck_figures_do_not_run_into_their_neighbours() {
    let styled = |format, text| format!("<w:r><w:rPr>{format}</w:rPr><w:t>{text}</w:t></w:r>");
    let (raised, struck) = (r#"<w:vertAlign w:val="superscript"/>"#, "<w:strike/>");
    let runs = [
        run("10"),
        styled(raised, "1"),
        styled(raised, "2"),
        run(" or "),
        styled(struck, "3"),
        styled(struck, "0"),
        run("25"),
    ];
    let bytes = docx(&[("document.xml", &format!("<w:p>{}</w:p>", runs.concat()))]);
    assert_eq!(converted("a.docx", bytes).unwrap().markdown.trim(), "10^12 or ~~30~~25");
}

#[test]
fn equations_become_latex() {
    let element = |name: &str, inner: &str| format!("<w:{name}>{inner}</w:{name}>");
    let made_of = |name, parts: &[(&str, &str)]| {
        let part = |(name, text): &(&str, &str)| match name.ends_with("Pr") {
            true => element(name, text),
            false => element(name, &run(text)),
        };
        element(name, &parts.iter().map(part).collect::<String>())
    };
    let sum = r#"<w:chr w:val="∑"/><w:supHide w:val="1"/>"#;
    for (equation, expected) in [
        (made_of("f", &[("num", "1"), ("den", "2")]), r"\frac{1}{2}"),
        (made_of("sSup", &[("e", "10"), ("sup", "3")]) + &run("2"), "10^3 2"),
        (made_of("sSubSup", &[("e", "a+b"), ("sub", "ij"), ("sup", "2")]), "{a+b}_{ij}^2"),
        (made_of("rad", &[("deg", "3"), ("e", "x")]), r"\sqrt[3]{x}"),
        (made_of("nary", &[("naryPr", sum), ("sub", "i"), ("sup", "n"), ("e", "x")]), "∑_i x"),
        (made_of("d", &[("dPr", r#"<w:begChr w:val="["/>"#), ("e", "0"), ("e", "1")]), "[0|1)"),
        (made_of("func", &[("fName", "sin"), ("e", "x")]), r"\sin x"),
        (made_of("acc", &[("e", "p")]), r"\hat{p}"),
        (
            element("m", &made_of("mr", &[("e", "1"), ("e", "2")])),
            r"\begin{matrix} 1 & 2 \end{matrix}",
        ),
        (element("del", &run("1")) + &run("5%"), r"5\%"),
    ] {
        let body = element("p", &(run("It is ") + &element("oMath", &equation)));
        let document = converted("a.docx", docx(&[("document.xml", &body)])).unwrap();
        assert_eq!(document.markdown, format!("It is ${expected}$\n"));
    }
}

#[test]
fn a_table_in_a_cell_fits_on_its_line() {
    let row =
        |cells: [String; 2]| format!("<w:tr><w:tc>{}</w:tc></w:tr>", cells.join("</w:tc><w:tc>"));
    let plain = |cells: [&str; 2]| row(cells.map(|text| paragraph("", text)));
    let inner = format!("<w:tbl>{}{}</w:tbl>", plain(["day", "10"]), plain(["night", "20"]));
    let body =
        format!("<w:tbl>{}{}</w:tbl>", plain(["Plan", "Fee"]), row([paragraph("", "Pro"), inner]));
    let markdown = converted("a.docx", docx(&[("document.xml", &body)])).unwrap().markdown;
    assert_eq!(markdown, "| Plan | Fee |\n| --- | --- |\n| Pro | day, 10; night, 20 |\n");
}

#[test]
fn symbols_and_styles_say_what_a_reader_sees() {
    let styles = r#"<w:style w:styleId="Up"><w:rPr><w:vertAlign w:val="superscript"/></w:rPr></w:style>
        <w:style w:styleId="Power"><w:basedOn w:val="Up"/></w:style>
        <w:style w:styleId="Greek"><w:rPr><w:rFonts w:ascii="Symbol"/></w:rPr></w:style>
        <w:style w:styleId="Old"><w:rPr><w:strike/></w:rPr></w:style>"#;
    let set =
        |format: &str, text: &str| format!("<w:r><w:rPr>{format}</w:rPr><w:t>{text}</w:t></w:r>");
    let styled = |style, text| set(&format!(r#"<w:rStyle w:val="{style}"/>"#), text);
    let shifted = |shift, text| set(&format!(r#"<w:position w:val="{shift}"/>"#), text);
    let symbol = |font, code| format!(r#"<w:r><w:sym w:font="{font}" w:char="{code}"/></w:r>"#);
    let in_symbol = r#"<w:rFonts w:ascii="Symbol" w:hAnsi="Symbol"/>"#;
    let level = r#"<w:rStyle w:val="Up"/><w:vertAlign w:val="baseline"/>"#;
    let ticked = r#"<w:r><w:fldChar w:fldCharType="begin"><w:ffData><w:checkBox>
        <w:default w:val="0"/><w:checked/></w:checkBox></w:ffData></w:fldChar></w:r>"#;
    for (runs, expected) in [
        (run("5 ") + &set(in_symbol, "m") + &run("g"), "5 μg"),
        (run("5 k") + &styled("Greek", "W"), "5 kΩ"),
        (set(in_symbol, "\u{f0b3} 5"), "≥ 5"),
        (symbol("Symbol", "F0B1") + &run("2"), "±2"),
        (symbol("Wingdings", "F0FC") + &symbol("Wingdings", "FB"), "✓✗"),
        (symbol("Arial", "2264") + &symbol("Webdings", "F021"), "≤(symbol 21)"),
        (ticked.to_owned() + &run(" Paid"), "☑ Paid"),
        (run("10") + &styled("Power", "3"), "10^3"),
        (run("10") + &set(level, "3"), "103"),
        (run("10") + &shifted("6", "3"), "10^3"),
        (run("log") + &shifted("-3pt", "2") + &run("8"), "log_2 8"),
        (run("1") + &shifted("6", "1") + &run("/") + &shifted("-6", "2"), "1 1/2"),
        (shifted("6", "10") + &shifted("6", " kg"), "10 kg"),
        (styled("Old", "30") + &run(" 25"), "~~30~~ 25"),
    ] {
        let parts = [("document.xml", &*format!("<w:p>{runs}</w:p>")), ("styles.xml", styles)];
        assert_eq!(converted("a.docx", docx(&parts)).unwrap().markdown.trim(), expected);
    }
}
