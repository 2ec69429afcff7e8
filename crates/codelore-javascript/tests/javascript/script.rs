use codelore_javascript::FRONTEND;
use expect_test::expect;

#[test]
fn a_script_keeps_values_conditions_and_exports() {
    let source = "
const router = require('express').Router();
const { PORT = 60 * 50 } = process.env;
class Shop extends Base {
  @Get(`/${kind}`) list(@Query() { page }: Page) { if (!page) return; show(page); }
}
module.exports = { router, url: 'a' + PORT, open() {} };
";
    expect![[r#"
        Declare
          Name module
          Record
            Keyword exports
              Declare
                Name exports
                Record
        Field router
          Default
            Call
              Name import()
        Declare
          Record
            Keyword PORT
              Either
                Name PORT
                Constant 60 * 50
          Member env
            Name process
        Class Shop
          Base
            Name Base
          Function list
            Decorator
              Call
                Name Get
                Join
                  Text /
                  Name kind
                  Text
            Parameter(Required)
              Decorator
                Call
                  Name Query
              Type
              Record
                Keyword page
                  Name page
            If
              Unknown
                Name page
              Sequence
                Return
              Sequence
                Call
                  Name show
                  Name page
        Assign
          Member exports
            Name module
          Record
            Keyword router
              Name router
            Keyword url
              Field url
                Default
                  Add
                    Text a
                    Name PORT
            Keyword open
              Function open
    "#]]
    .assert_eq(&FRONTEND.script_of("shop.ts", source).outline());
}

#[test]
fn a_long_chain_does_not_exhaust_the_stack() {
    let source = format!("app{};", ".use(guard)".repeat(1000));
    let outline = FRONTEND.script_of("app.js", &source).outline();
    assert!(outline.starts_with("Call\n  Member use\n") && outline.contains("Unknown"));
}
