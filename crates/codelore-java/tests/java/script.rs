use expect_test::expect;

#[test]
fn a_script_has_the_declarations_and_what_they_do() {
    let source = r#"
@Path(value = {"/a", ROOT + "/b"})
class Shop extends Base<@Valid Cart> {
    static final long WAIT = -5L;
    private transient int low, high = 1 + 2;
    enum Size { BIG("l\tL") }
    record Line(@Id int count) {}

    Shop(@Named("x") Cart cart) { super(cart); }

    String sell(String... names) {
        String query = """
            select *
              from carts""";
        for (var name : names) query += name;
        if (low > 1) high++; else if (open()) return null;
        run(this::pay, item -> item.price, new Task(Cart.class) { void go() {} });
        return switch (low) { case 1 -> "one"; default -> (String) query; };
    }
}
"#;
    expect![[r#"
        Class Shop
          Decorator
            Call
              Name Path
              Keyword value
                List
                  Text /a
                  Add
                    Name ROOT
                    Text /b
          Base
            Name Base
          Field WAIT
            Decorator
              Text final
            Type
            Default
              Constant -5
          InstanceField low
            Decorator
              Text transient
            Type
          InstanceField high
            Decorator
              Text transient
            Type
            Default
              Unknown
                Constant 1
                Constant 2
          Class Size
            Field BIG
              Default
                Call
                  Name Size
                  Text l	L
          Class Line
            InstanceField count
              Decorator
                Name Id
              Type
          Function Shop
            Parameter(Required) cart
              Decorator
                Call
                  Name Named
                  Text x
              Type
            Block
              Call
                Super super
                Name cart
          Function sell
            Type
            Parameter(Rest) names
              Type
            Block
              Declare
                Name query
                Text select *
          from carts
              Block
                Loop
                  Name name
                  Name names
                  Assign
                    Name query
                    Add
                      Name query
                      Name name
              If
                Unknown
                  Name low
                  Constant 1
                Assign
                  Name high
                  Unknown
                If
                  Call
                    Name open
                  Return
                    Nothing
              Call
                Name run
                Member pay
                  Name this
                Function
                  Parameter(Required) item
                  Return
                    Member price
                      Name item
                Call
                  Class new-Task
                    Function go
                      Type
                      Block
                  Name Cart
              Return
                Either
                  Unknown
                    Name low
                  If
                    Unknown
                      Constant 1
                    Sequence
                      Text one
                  If
                    Unknown
                    Sequence
                      Name query
    "#]]
    .assert_eq(&codelore_java::FRONTEND.script_of("Shop.java", source).outline());
}
