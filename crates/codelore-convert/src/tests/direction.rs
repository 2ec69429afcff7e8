//! Right-to-left text in PDFs, drawn in the ways that programs draw it.

use pdf_extract::{Object, Stream, dictionary};

use super::converted;
use super::pdf::{pdf_with_font, saved};

/// The text of a page with this content, in a font whose codes are Unicode's and whose glyphs are
/// half as wide as high.
fn read(content: &str) -> String {
    let codes = content.split('<').filter_map(|rest| Some(rest.split_once('>')?.0));
    let codes = codes.flat_map(|codes| codes.split(' ')).filter(|code| code.len() == 4);
    let pairs: String =
        codes.map(|code| format!("1 beginbfchar\n<{code}> <{code}>\nendbfchar\n")).collect();
    let pdf = pdf_with_font(&[content], |pdf| {
        let map = pdf.add_object(Stream::new(dictionary! {}, pairs.into()));
        let glyphs = pdf.add_object(dictionary! {
            "CIDSystemInfo" => dictionary! {}, "FontDescriptor" => dictionary! {}, "DW" => 0,
            "W" => [0, 0xffff, 500].map(Object::from).to_vec(),
        });
        dictionary! {
            "Subtype" => "Type0", "BaseFont" => "Any", "Encoding" => "Identity-H",
            "DescendantFonts" => vec![glyphs.into()], "ToUnicode" => map,
        }
    });
    converted("a.pdf", saved(pdf)).unwrap().markdown.trim_end().to_owned()
}

fn glyphs(text: &str) -> String {
    let codes: Vec<String> = text.encode_utf16().map(|unit| format!("{unit:04X}")).collect();
    format!("<{}> Tj", codes.join(" "))
}

/// From left to right, starting at the given column.
fn drawn(column: usize, text: &str) -> String {
    format!("BT /F 10 Tf {} 700 Td {} ET\n", 50 + 5 * column, glyphs(text))
}

fn back(text: &str) -> String {
    text.chars().rev().collect()
}

#[test]
fn numbers_latin_words_and_brackets_keep_their_order() {
    // The runs of a line from the left. Those that start with `<` run the other way.
    for (runs, expected) in [
        (&["<החבילה תגיע מחר."][..], "החבילה תגיע מחר."),
        (&["< שקלים.", "1,200.50", "<המחיר "], "המחיר 1,200.50 שקלים."),
        (&[".50%", "< בהנחה של ", "Windows 11", "<קנו "], "קנו Windows 11 בהנחה של 50%."),
        (&["< בלבד", "kg 30", "<עד "], "עד 30 kg בלבד"),
        (&["< היום", "f(x)", "<קראו "], "קראו f(x) היום"),
        (&["<המחיר (כולל מס) נמוך"], "המחיר (כולל מס) נמוך"),
        (&["<המחיר )כולל מס( נמוך"], "המחיר (כולל מס) נמוך"),
        (&["15-01-2024", "< حتى ", "%50", "<خصم "], "خصم 50% حتى 2024-01-15"),
        (&["< كيلو", "١٢٥", "<الوزن "], "الوزن ١٢٥ كيلو"),
        (&["The word ", "<שלום עולם", " means hello."], "The word שלום עולם means hello."),
        (&["<\u{feb3}\u{fefc}\u{fee1}"], "سلام"),
    ] {
        let run = |run: &&str| run.strip_prefix('<').map_or_else(|| (*run).to_owned(), back);
        assert_eq!(read(&drawn(0, &runs.iter().map(run).collect::<String>())), expected);
    }
}

#[test]
fn text_that_is_drawn_as_it_is_read_stays_so() {
    let text = "שלום לכם ילדים";
    let place = |(index, letter): (usize, char)| drawn(40 - index, &letter.to_string());
    assert_eq!(read(&text.chars().enumerate().map(place).collect::<String>()), text);
    assert_eq!(read(&format!("BT /F 10 Tf -1 0 0 1 400 700 Tm {} ET", glyphs(text))), text);
    assert_eq!(read(&drawn(0, text)), text);
    assert_eq!(read(&drawn(0, "رسالة جديدة إلى المدرسة")), "رسالة جديدة إلى المدرسة");
}

#[test]
fn glyphs_say_what_their_mark_says() {
    let ligature = format!("/Span <</ActualText <FEFF06440627>>> BDC {} EMC\n", drawn(1, "??"));
    let content = ["/P BMC\n", &drawn(0, "م"), &ligature, &drawn(3, "س"), "EMC"];
    assert_eq!(read(&content.concat()), "سلام");
}

#[test]
fn widths_that_are_given_for_a_range_split_no_word() {
    assert_eq!(read(&[drawn(0, "par"), drawn(3, "cel"), drawn(7, "van")].concat()), "parcel van");
}
