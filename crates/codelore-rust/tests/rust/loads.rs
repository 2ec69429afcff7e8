use expect_test::expect;

use crate::{check_loads, package};

#[test]
fn included_files_and_named_templates_are_loaded() {
    check_loads(
        &package(
            r#"
//- src/lib.rs
#![doc = include_str!("../README.md")]
const LOGO: &[u8] = include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/logo.png"));
const MADE: &str = include_str!(concat!(env!("OUT_DIR"), "/made.txt"));
#[template(path = "page.html")]
struct Page;
//- README.md
//- logo.png
//- src/made.txt
//- templates/page.html
"#,
        ),
        expect![[r#"
            src/lib.rs:1 -> README.md
            src/lib.rs:2 -> logo.png
            src/lib.rs:4 -> templates/page.html
        "#]],
    );
}
