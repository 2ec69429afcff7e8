use expect_test::expect;

use crate::check_loads;

#[test]
fn embedded_files_and_named_templates_are_loaded() {
    check_loads(
        r#"
//- web/web.go
package web
//go:embed version.txt "two words.txt" sql/*.sql
var a embed.FS
//go:embed static all:raw
var b embed.FS
// go:embed other.txt
func page() { template.ParseFiles("templates/page.tmpl") }
//- web/other.txt
//- web/raw/.keep
//- web/sql/1.sql
//- web/sql/old/0.sql
//- web/static/_draft.css
//- web/static/css/site.css
//- web/templates/page.tmpl
//- web/two words.txt
//- web/version.txt
"#,
        expect![[r#"
            web/web.go:4 -> web/raw/.keep
            web/web.go:2 -> web/sql/1.sql
            web/web.go:4 -> web/static/css/site.css
            web/web.go:7 -> web/templates/page.tmpl
            web/web.go:2 -> web/two words.txt
            web/web.go:2 -> web/version.txt
        "#]],
    );
}
