//! The script of a Go file.

use codelore_lang::Language;
use expect_test::expect;

#[test]
fn a_script_has_one_node_for_each_expression() {
    let source = r#"package shop
type Config struct { Port int `env:"PORT"` }
var pages = []struct{ path string }{{"/a\t"}}
func (c *Config) load(names ...string) (err error) {
    for _, name := range names { c.Port += -1 }
    if value, ok := table[key]; ok { use(value...) } else { return }
    switch new(Config) { case nil: }
}"#;
    let outline =
        Language::of("shop.go").unwrap().frontend().script_of("shop.go", source).outline();
    expect![[r#"
        Class Config
          InstanceField Port
            Type
            Decorator
              Text env:"PORT"
        Field pages
          Default
            List
              Record
                Keyword path
                  Text /a
        Function load
          Parameter(Receiver) c
          Parameter(Rest) names
            Type
          Type
          Declare
            Name err
            Call {}
              Name error
          Block
            Loop
              List
                Unknown _
                Name name
              Call
                Member entries
                  Name names
              Block
                Assign
                  Member Port
                    Name c
                  Join
                    Member Port
                      Name c
                    Constant -1
                      Constant 1
          Block
            Declare
              List
                Name value
                Name ok
              List
                Index
                  Name table
                  Name key
            If
              Name ok
              Block
                Call
                  Name use
                  Spread
                    Name value
              Block
                Return
                  Name err
          Block
            Call {}
              Name Config
            If
              Unknown
                Nothing nil
              Block
    "#]]
    .assert_eq(&outline);
}
