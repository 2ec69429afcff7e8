use expect_test::expect;

use crate::check_loads;

#[test]
fn a_controller_loads_the_views_that_it_names() {
    check_loads(
        r#"
//- src/main/java/Pets.java
@Controller class Pets {
    static final String FORM = "pets/form";
    @GetMapping("/error") String home(Model model) {
        model.addAttribute("error", 1);
        return "welcome";
    }
}
//- src/main/java/Words.java
class Words { String first() { return "welcome"; } }
//- src/main/resources/templates/error.html
//- src/main/resources/templates/pets/form.html
//- src/main/resources/templates/welcome.html
"#,
        expect![[r#"
            src/main/java/Pets.java:2 -> src/main/resources/templates/pets/form.html
            src/main/java/Pets.java:5 -> src/main/resources/templates/welcome.html
        "#]],
    );
}
