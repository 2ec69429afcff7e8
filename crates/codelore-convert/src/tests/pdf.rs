use expect_test::expect;
use pdf_extract::{
    Dictionary, Document as Pdf, EncryptionState, EncryptionVersion, Object, Permissions, Stream,
    dictionary,
};

use super::{check, converted};
use crate::Error;

/// Each page has this content, the font `F`, the image `I`, and the forms `Note` and `Loop`.
fn pdf(contents: &[&str]) -> Pdf {
    pdf_with_font(
        contents,
        |_| dictionary! { "Type" => "Font", "Subtype" => "Type1", "BaseFont" => "Helvetica" },
    )
}

pub(super) fn pdf_with_font(contents: &[&str], font: impl FnOnce(&mut Pdf) -> Dictionary) -> Pdf {
    let mut pdf = Pdf::with_version("1.5");
    let font = font(&mut pdf);
    let mut object = |kind: &str, content: &str| {
        pdf.add_object(Stream::new(dictionary! { "Subtype" => kind }, content.into()))
    };
    let objects = dictionary! {
        "I" => object("Image", "(pixels"),
        "Note" => object("Form", &line(10, 300, "In a form.")),
        "Loop" => object("Form", "/Loop Do"),
    };
    let resources = dictionary! { "Font" => dictionary! { "F" => font }, "XObject" => objects };
    let tree = pdf.new_object_id();
    let pages = contents.iter().map(|&content| {
        let content = pdf.add_object(Stream::new(dictionary! {}, content.into()));
        pdf.add_object(dictionary! { "Type" => "Page", "Parent" => tree, "Contents" => content })
            .into()
    });
    let pages: Vec<Object> = pages.collect();
    let size = [0, 0, 600, 800].map(Object::from).to_vec();
    let root = dictionary! {
        "Type" => "Pages", "Count" => pages.len() as i64, "Kids" => pages, "Resources" => resources, "MediaBox" => size,
    };
    pdf.objects.insert(tree, root.into());
    let catalog = pdf.add_object(dictionary! { "Type" => "Catalog", "Pages" => tree });
    pdf.trailer.set("Root", catalog);
    pdf
}

pub(super) fn saved(mut pdf: Pdf) -> Vec<u8> {
    let mut bytes = Vec::new();
    pdf.save_to(&mut bytes).unwrap();
    bytes
}

fn line(size: u32, y: u32, text: &str) -> String {
    format!("BT /F {size} Tf 50 {y} Td ({text}) Tj ET\n")
}

#[test]
fn lines_become_headings_and_paragraphs_without_the_footer() {
    let footer = |number| line(10, 20, &format!("Depot rules, page {number}"));
    let pages = [
        [
            line(20, 750, "Parcel intake"),
            line(10, 700, "Every parcel is weighed at the counter and then meas-"),
            line(10, 688, "ured, and one that is above the limit of thirty kilos is"),
            line(10, 676, "refused."),
            line(10, 650, "Glass needs a sticker, and batteries are only ever sent by"),
            footer(1),
        ]
        .concat(),
        [line(10, 750, "road."), line(14, 700, "Routes"), "/Note Do\n".into(), footer(2)].concat(),
        "/Unknown cs BT /F 10 Tf 12 TL 50 700 Td (One) Tj (Two) ' ET\n".to_owned() + &footer(3),
    ];
    check(
        "a.pdf",
        saved(pdf(&pages.each_ref().map(String::as_str))),
        expect![[r#"
        title: Parcel intake
        # Parcel intake

        Every parcel is weighed at the counter and then measured, and one that is above the limit of thirty kilos is refused.

        Glass needs a sticker, and batteries are only ever sent by road.

        ## Routes

        In a form.

        One
        Two
    "#]],
    );
}

#[test]
fn a_page_that_fails_costs_only_itself() {
    let pages = [&line(10, 700, "Good."), "BT /Missing 10 Tf (x) Tj ET", "/Loop Do", "/I Do"];
    check(
        "a.pdf",
        saved(pdf(&pages)),
        expect![[r#"
        warning: pages 2, 3 could not be read in full
        warning: page 4 gave no text; if that is a scan, run OCR on it first
        Good.
    "#]],
    );
    check(
        "a.pdf",
        saved(pdf(&["/Loop Do"])),
        expect![
            "it is not a readable PDF (its drawings contain each other); save or export it again"
        ],
    );
}

#[test]
fn a_scan_is_named() {
    assert_eq!(converted("a.pdf", saved(pdf(&["q /I Do Q"]))), Err(Error::Scanned));
}

#[test]
fn encryption_counts_only_with_a_password() {
    let encrypted = |user_password| {
        let mut pdf = pdf(&[&line(10, 700, "Secret.")]);
        pdf.trailer.set("ID", vec![Object::string_literal("id"); 2]);
        let version = EncryptionVersion::V2 {
            document: &pdf,
            owner_password: "owner",
            user_password,
            key_length: 128,
            permissions: Permissions::all(),
        };
        let state = EncryptionState::try_from(version).unwrap();
        pdf.encrypt(&state).unwrap();
        converted("a.pdf", saved(pdf)).map(|document| document.markdown)
    };
    assert_eq!(encrypted("user"), Err(Error::Encrypted));
    assert_eq!(encrypted(""), Ok("Secret.\n".to_owned()));
}

#[test]
fn the_unpacked_size_is_limited() {
    let mut stream = Stream::new(dictionary! {}, vec![0; 8 << 20]);
    stream.compress().unwrap();
    let mut pdf = pdf(&[""]);
    (0..33).for_each(|_| _ = pdf.add_object(stream.clone()));
    assert_eq!(converted("a.pdf", saved(pdf)), Err(Error::UnpacksTooLarge(256 << 20)));
}

#[test]
fn no_damage_panics_or_invents_text() {
    let whole = saved(pdf(&[&line(10, 700, "Good.")]));
    assert!(matches!(converted("a.pdf", &whole[..whole.len() / 2]), Err(Error::Damaged { .. })));
    for index in 0..whole.len() {
        let mut bytes = whole.clone();
        bytes[index] = b'9';
        assert!(converted("a.pdf", bytes).ok().is_none_or(|it| it.markdown.len() < 20), "{index}");
    }
}
