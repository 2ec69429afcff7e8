//! GORM.

use expect_test::expect;

use crate::check_entities;

#[test]
fn models_have_columns_associations_and_accesses() {
    check_entities(
        r#"
//- go.mod
module shop
//- model/model.go
package model
import "gorm.io/gorm"
type Stamps struct { SeenAt int64 }
type Money struct { Cents int }
func (*Money) Scan(any) error
type Address struct { City string }
type Person struct {
    gorm.Model
    Stamps
    Home Address `gorm:"embedded;embeddedPrefix:home_"`
    APIKey string `json:"key" gorm:"size:40"`
    Balance Money
    Orders []*Order
    Cache string `gorm:"-"`
    secret string
}
type Order struct {
    Code string `gorm:"primaryKey;column:order_code"`
    PersonID uint
}
func (Order) TableName() string { return "shop_" + "orders" }
type OrderCategory struct { ID int; HTMLTitle string }
type PersonPage struct { Person; Page int }
type Rename struct { ID int `gorm:"primaryKey"` }
type Total struct { Sum int `gorm:"column:sum"` }
//- store/store.go
package store
import ("gorm.io/gorm"; "shop/model")
func Migrate(db *gorm.DB) { db.AutoMigrate([]any{new(model.OrderCategory)}...) }
func Orders(db *gorm.DB) (orders []model.Order) {
    db.Where("person_id = ?", 1).Find(&orders)
    db.Model(&model.Person{}).Update("api_key", "")
    return
}
"#,
        expect![[r#"
            Order in shop_orders model/model.go:17
              Code: string in order_code key
              PersonID: uint in person_id
              read at store/store.go:5
            OrderCategory in order_categories model/model.go:22
              ID: int in id key
              HTMLTitle: string in html_title
            Person in people model/model.go:7
              ID: uint in id key
              CreatedAt: time.Time in created_at
              UpdatedAt: time.Time in updated_at
              DeletedAt: gorm.DeletedAt in deleted_at
              SeenAt: int64 in seen_at
              City: string in home_city
              APIKey: string in api_key
              Balance: Money in balance
              Orders -> many Order
              written at store/store.go:6
        "#]],
    );
}

#[test]
fn a_naming_strategy_changes_tables() {
    check_entities(
        r#"
//- go.mod
module shop
//- main.go
package main
import ("gorm.io/gorm"; "gorm.io/gorm/schema")
type UserIP struct { ID int }
func main() {
    naming := schema.NamingStrategy{TablePrefix: "t_", SingularTable: true}
    db, _ := gorm.Open(nil, &gorm.Config{NamingStrategy: naming})
    db.Set("gorm:table_options", "").AutoMigrate(&UserIP{})
}
"#,
        expect![[r#"
            UserIP in t_user_ip main.go:3
              ID: int in id key
        "#]],
    );
}
