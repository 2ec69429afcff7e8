use super::converted;
use crate::Error;

const PAGE: &str = "From: <Saved by Blink>\r
MIME-Version: 1.0\r
Content-Type: multipart/related;\r
\tboundary=\"part\"\r
\r
--part\r
Content-Type: text/html\r
Content-Transfer-Encoding: quoted-printable\r
\r
<meta charset=3Dwindows-1252><title>Returns</title><p>A caf=E9 may return a par=\r
cel.\r
--part\r
Content-Type: text/html\r
Content-ID: <frame>\r
Content-Transfer-Encoding: base64\r
\r
PHA+RnJhbWU=\r
--part--\r
";

#[test]
fn a_saved_page_is_read_under_any_name_and_however_it_was_saved() {
    let wide: Vec<u8> =
        format!("\u{feff}{PAGE}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [
        PAGE.into(),
        PAGE.replace('\r', " ").into(),
        PAGE.replace('\n', "").into(),
        format!("\u{feff}{PAGE}").into(),
        wide,
    ] {
        for name in ["a.mhtml", "a.MHT", "a.doc", "a.html", "exportword"] {
            let markdown = converted(name, &bytes).unwrap().markdown;
            assert_eq!(markdown, "# Returns\n\nA café may return a parcel.\n", "{name}");
        }
    }
}

#[test]
fn the_part_that_is_named_as_the_start_is_the_page() {
    let page = PAGE.replace("boundary=", "start=\"<frame>\"; boundary=");
    assert_eq!(converted("a.mhtml", page).unwrap().markdown, "Frame\n");
}

#[test]
fn what_only_looks_like_one_is_none() {
    assert_eq!(converted("a.doc", "<html><p>From Jira.").unwrap().markdown, "From Jira.\n");
    assert!(converted("a.txt", PAGE).unwrap().markdown.contains("MIME-Version"));
    let images = PAGE.replace("text/html", "image/png");
    assert!(matches!(
        converted("a.mhtml", images),
        Err(Error::Damaged { kind: "saved web page", .. })
    ));
}
