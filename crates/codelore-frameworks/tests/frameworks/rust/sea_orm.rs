//! SeaORM's entities in both formats.

use expect_test::expect;

use crate::check_entities;

fn shop(files: &str) -> String {
    super::package(&["sea-orm"], files)
}

#[test]
fn modules_with_models_are_entities() {
    let fixture = shop(
        r#"
//- src/lib.rs
mod order_line;
mod shelf;
mod store;
mod prelude { pub use super::shelf::Entity as Shelf; }
//- src/order_line.rs
use sea_orm::entity::prelude::*;
#[derive(Clone, DeriveEntityModel)]
#[sea_orm(table_name = "order_lines")]
pub struct Model {
    #[sea_orm(primary_key)]
    pub id: i32,
    #[sea_orm(column_name = "shelfId")]
    pub shelf_id: Option<i32>,
    #[sea_orm(ignore)]
    pub total: u32,
}
#[derive(DeriveRelation)]
pub enum Relation {
    #[sea_orm(belongs_to = "super::shelf::Entity", from = "Column::ShelfId", to = "super::shelf::Column::Code")]
    Shelf,
}
//- src/shelf.rs
use sea_orm::entity::prelude::*;
#[derive(DeriveEntity)]
pub struct Entity;
impl EntityName for Entity { fn table_name(&self) -> &str { "shelves" } }
#[derive(DeriveModel)]
pub struct Model { pub code: i32 }
pub enum PrimaryKey { Code }
pub enum Relation { Lines }
impl RelationTrait for Relation {
    fn def(&self) -> RelationDef { Entity::has_many(super::order_line::Entity).into() }
}
//- src/store.rs
use crate::{order_line, prelude::*};
use sea_orm::*;
async fn work(db: &DbConn, line: order_line::Model, seen: Cache) {
    Shelf::find_by_id(1).one(db).await;
    order_line::Entity::find().all(db).await;
    order_line::ActiveModel { ..Default::default() }.insert(db).await;
    let changed: order_line::ActiveModel = line.into();
    changed.update(db).await;
    Shelf::delete_many().exec(db).await;
    seen.insert(line);
}
"#,
    );
    check_entities(
        &fixture,
        expect![[r#"
        OrderLine in order_lines src/order_line.rs:4
          id: i32 key
          shelf_id: Option<i32> in shelfId
          shelf_id -> Shelf
          read at src/store.rs:5
          written at src/store.rs:6, src/store.rs:8
        Shelf in shelves src/shelf.rs:6
          code: i32 key
          order_line -> many OrderLine
          read at src/store.rs:4
          written at src/store.rs:9
    "#]],
    );
}

#[test]
fn the_dense_format_has_relations_as_fields() {
    check_entities(
        &super::package(
            &["sea-orm"],
            r#"
//- src/lib.rs
mod book;
fn all() { book::Entity::load().all(db); }
fn one() { book::Entity::find_by_isbn("1").one(db); }
fn remove() { book::Entity::delete_by_isbn("1").exec(db); }
//- src/book.rs
use sea_orm::entity::prelude::*;
#[sea_orm::model]
#[derive(DeriveEntityModel)]
#[sea_orm(table_name = "books")]
pub struct Model {
    #[sea_orm(primary_key)]
    pub id: i32,
    #[sea_orm(unique)]
    pub isbn: String,
    #[sea_orm(belongs_to, from = "shelf_id", to = "id")]
    pub shelf: BelongsTo<Option<super::shelf::Entity>>,
    #[sea_orm(has_one)]
    pub cover: HasOne<super::cover::Entity>,
    #[sea_orm(has_many, via = "book_tag")]
    pub tags: HasMany<super::tag::Entity>,
    #[sea_orm(self_ref, via = "sequel", reverse)]
    pub sequels: HasMany<Entity>,
}
"#,
        ),
        expect![[r#"
            Book in books src/book.rs:5
              id: i32 key
              isbn: String
              shelf -> Shelf
              cover -> Cover
              tags -> many Tag
              sequels -> many Book
              read at src/lib.rs:2, src/lib.rs:3
              written at src/lib.rs:4
        "#]],
    );
}
