use expect_test::expect;

use crate::{check_entities, check_settings};

#[test]
fn models_of_several_files_relate_and_enums_are_fields() {
    check_entities(
        r#"
//- prisma/schema/order.prisma
/// model Draft {
model Order {
  id     Int     @id @default(autoincrement())
  state  State   @default(OPEN) // @map("wrong")
  place  Unsupported("point")?
  model  String  @map(name: "model_name") @db.VarChar(20)
  lines  Line[]
  @@map("orders")
}
enum State {
  OPEN
  PAID
}
//- prisma/schema/line.prisma
model Line {
  orderId Int    @map("order_id")
  number  Int
  notes   String[]
  order   Order? @relation(fields: [orderId],
                           references: [id], map: "line_order")
  @@id([orderId, number(sort: Desc)])
}
//- prisma/schema/generated/client/schema.prisma
model Line {
  copy Int
}"#,
        expect![[r#"
            Line in Line prisma/schema/line.prisma:1
              orderId: Int in order_id key
              number: Int key
              notes: String[]
              order -> Order
            Order in orders prisma/schema/order.prisma:2
              id: Int key
              state: State
              place: Unsupported("point")?
              model: String in model_name
              lines -> many Line
        "#]],
    );
}

#[test]
fn a_broken_model_does_not_take_the_next_along() {
    check_entities(
        "
//- schema.prisma
model Cart {
  id Int @id
  total
model Item {
  id Int @id
}",
        expect![[r#"
            Cart in Cart schema.prisma:1
              id: Int key
            Item in Item schema.prisma:4
              id: Int key
            schema.prisma:1 not followed: a part of schema.prisma that cannot be read: a bracket in `Cart` is not closed
            schema.prisma:3 not followed: a part of schema.prisma that cannot be read: a field with a type is expected
        "#]],
    );
}

#[test]
fn a_data_source_reads_a_variable() {
    check_settings(
        r#"
//- schema.prisma
datasource db {
  url = env("SHOP_DATABASE")
  // shadowDatabaseUrl = env("UNUSED")
}"#,
        expect![[r#"
            Env SHOP_DATABASE schema.prisma:2
        "#]],
    );
}
