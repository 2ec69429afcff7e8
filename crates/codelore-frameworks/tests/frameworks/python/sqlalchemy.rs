//! SQLAlchemy and what builds on it.

use expect_test::expect;

use crate::check_entities;

#[test]
fn both_declarative_styles_with_mixins_and_tables() {
    check_entities(
        r#"
//- base.py
from sqlalchemy import Column, DateTime, ForeignKey
from sqlalchemy.orm import DeclarativeBase, declarative_base, declared_attr
Old = declarative_base()
class Base(DeclarativeBase): ...
class Owned:
    made = Column("made_at", DateTime)
    @declared_attr
    def owner_id(cls): return Column(ForeignKey("people.id"))
//- models.py
import sqlalchemy as sa
from sqlalchemy.orm import Mapped, mapped_column, relationship
from base import Base, Old, Owned
likes = sa.Table("likes", Base.metadata, sa.Column("cat", sa.ForeignKey("cats.id"), primary_key=True))
class Person(Base):
    __tablename__ = "people"
    id: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str | None]
    cats: Mapped[list["Cat"]] = relationship()
class Vet(Person): ...
class Cat(Owned, Old):
    __tablename__ = "cats"
    id = sa.Column(sa.Integer, primary_key=True)
    owner = relationship("Person")
class Named(Base):
    __abstract__ = True
    name: Mapped[str]
def adopt(session, cat: Cat):
    session.execute(sa.select(Person))
    session.add(cat)
"#,
        expect![[r#"
            Cat in cats models.py:11
              made: DateTime in made_at
              owner_id: ?
              id: sa.Integer key
              owner -> Person
              written at models.py:20
            Person in people models.py:5
              id: int key
              name: str | None
              cats -> many Cat
              read at models.py:19
            Vet in people models.py:10
              id: int key
              name: str | None
              cats -> many Cat
            likes in likes models.py:4
              cat: ? key
              cat -> Cat
        "#]],
    );
}

#[test]
fn flask_and_sqlmodel_name_their_tables() {
    check_entities(
        r#"
//- db.py
from flask_sqlalchemy import SQLAlchemy
db = SQLAlchemy()
//- old.py
from db import db
class PetShop(db.Model):
    id = db.Column(db.Integer, primary_key=True)
class Kennel(PetShop):
    id = db.Column(db.ForeignKey("pet_shop.id"), primary_key=True)
class Stall(PetShop): ...
//- new.py
from sqlmodel import Field, SQLModel
class ToyBase(SQLModel):
    name: str
class Toy(ToyBase, table=True):
    id: int = Field(primary_key=True)
    shop_id: int = Field(foreign_key="pet_shop.id")
"#,
        expect![[r#"
            Kennel in kennel old.py:4
              id: ? key
              id -> PetShop
            PetShop in pet_shop old.py:2
              id: db.Integer key
            Stall in pet_shop old.py:6
              id: db.Integer key
            Toy in toy new.py:4
              name: str
              id: int key
              shop_id: int
              shop_id -> PetShop
        "#]],
    );
}
