//! The script that the framework rules run.

use codelore_rust::FRONTEND;
use expect_test::expect;

#[test]
fn a_script_has_items_attributes_macros_and_conditions() {
    let source = r#"
#[derive(clap::Parser)]
#[table(keys(id), name = "carts")]
struct Cart { #[arg(long)] items: Vec<Item> }

fn paths(mut base: String) -> Option<Vec<String>> {
    #[cfg(feature = "old")]
    base.push_str("/v\u{31}");
    columns!(id -> Int4);
    Some(vec![format!("{base}/{{{}}}", load::<Cart>()?)])
}
"#;
    expect![[r#"
        Class Cart
          Decorator
            Call
              Name clap.Parser
          Decorator
            Call
              Name table
              Keyword keys
                List
                  Text id
              Keyword name
                Text carts
          InstanceField items
            Decorator
              Call
                Name arg
                Keyword long
                  Constant true
            Type
              List
                Unknown
                List
                  Unknown
        Function paths
          Parameter(Required) base
            Type
              List
                Unknown
          Type
            List
              Unknown
              List
                Unknown
                List
                  Unknown
          Return
            Block
              If
                Unknown
                Assign
                  Name base
                  Add
                    Name base
                    Text /v1
              Call
                Name columns!
                Constant id
                Constant -
                Constant >
                Constant Int4
              List
                Block
                  Declare
                    Name 0
                    Call
                      Name load
                      Keyword <type>
                        List
                          Unknown
                  Join
                    Name base
                    Text /{
                    Name 0
                    Text }
    "#]]
    .assert_eq(&FRONTEND.script_of("lib.rs", source).outline());
}

#[test]
fn long_chains_and_every_broken_start_have_a_script() {
    let chain = format!("fn run() {{ start(){} }}", ".next()".repeat(20_000));
    assert_eq!(FRONTEND.script_of("lib.rs", &chain).statements().len(), 1);
    let source = include_str!("../../src/collect/script/macros.rs");
    for end in (0..source.len()).step_by(97) {
        let script = FRONTEND.script_of("lib.rs", &source[..end]);
        assert!(script.nodes().all(|(_, node)| node.span.start as usize <= end));
    }
}
