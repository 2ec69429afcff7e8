use expect_test::expect;

use crate::check_entities;

#[test]
fn typeorm_has_inherited_and_embedded_columns() {
    check_entities(
        r#"
//- entities.ts
import { Column, Entity, JoinColumn, ManyToOne, OneToMany, PrimaryGeneratedColumn } from 'typeorm';
abstract class Stored { @PrimaryGeneratedColumn() id: number; }
class Address { @Column() city: string; }
@Entity('people')
export class Person extends Stored {
  @Column({ name: 'full_name' }) name: string;
  @Column(() => Address) home: Address;
  @OneToMany(() => PetToy, (toy) => toy.owner) toys: PetToy[];
  notStored: string;
}
@Entity()
export class PetToy extends Stored {
  @ManyToOne(() => Person) @JoinColumn({ name: 'owner_id' }) owner: Person;
}
//- service.ts
import { DataSource, Repository } from 'typeorm';
import { Person, PetToy } from './entities';
class People {
  constructor(private people: Repository<Person>, private source: DataSource) {}
  all() { return this.people.find(); }
  drop() { return this.source.getRepository(PetToy).delete(1); }
  namesake(all: Person[]) { return all.find((person) => person.id); }
}
"#,
        expect![[r#"
            Person in people entities.ts:5
              id: number key
              name: string in full_name
              home.city: string
              toys -> many PetToy
              read at service.ts:5
            PetToy in pet_toy entities.ts:12
              id: number key
              owner_id: ?
              owner -> Person
              written at service.ts:6
        "#]],
    );
}

#[test]
fn drizzle_has_tables_and_relations() {
    check_entities(
        r#"
//- schema.ts
import { relations } from 'drizzle-orm';
import { integer, pgTable, pgTableCreator, primaryKey, serial, text } from 'drizzle-orm/pg-core';
const stamps = { createdAt: integer('created_at') };
export const users = pgTable('users', { id: serial().primaryKey(), name: text().notNull(), ...stamps });
const prefixed = pgTableCreator((name) => `shop_${name}`);
export const likes = prefixed('like', (t) => ({
  userId: t.integer('user_id').references(() => users.id),
  item: t.text(),
}), (table) => [primaryKey({ columns: [table.userId, table.item] })]);
export const ofUsers = relations(users, ({ many }) => ({ likes: many(likes) }));
//- queries.ts
import { drizzle } from 'drizzle-orm/node-postgres';
import { likes, users } from './schema';
const db = drizzle('');
export const all = () => db.select().from(users).limit(1);
export const like = () => db.insert(likes).values({});
export const first = () => db.query.likes.findFirst();
"#,
        expect![[r#"
            likes in shop_like schema.ts:6
              userId: integer in user_id key
              item: text key
              userId -> users
              read at queries.ts:6
              written at queries.ts:5
            users in users schema.ts:4
              id: serial key
              name: text
              createdAt: integer in created_at
              likes -> many likes
              read at queries.ts:4
        "#]],
    );
}

#[test]
fn sequelize_has_three_ways_to_define_a_model() {
    check_entities(
        r#"
//- models/index.js
const Sequelize = require('sequelize');
module.exports = { sequelize: new Sequelize('', { define: { underscored: true } }) };
//- models/category.js
module.exports = (sequelize, DataTypes) => {
  const Category = sequelize.define('Category', { title: DataTypes.STRING(80), shown: DataTypes.VIRTUAL }, { timestamps: false });
  Category.associate = (models) => { Category.hasMany(models.BlogPost, { as: 'posts' }); };
  return Category;
};
//- models/post.js
const { DataTypes, Model } = require('sequelize');
class BlogPost extends Model {
  static associate(models) { this.belongsTo(models.Category); }
}
BlogPost.init({ slug: { type: DataTypes.TEXT, primaryKey: true } }, { paranoid: true });
module.exports = BlogPost;
//- models/tag.ts
import { Column, Model, PrimaryKey, Table } from 'sequelize-typescript';
@Table({ tableName: 'labels', timestamps: false })
export class Tag extends Model { @PrimaryKey @Column name: string; }
//- pages.js
const db = require('./models');
const BlogPost = require('./models/post');
exports.list = () => db.Category.findAll();
exports.drop = () => BlogPost.destroy({});
"#,
        expect![[r#"
            BlogPost in blog_posts models/post.js:2
              slug: TEXT key
              CategoryId: ? in category_id
              createdAt: DATE in created_at
              updatedAt: DATE in updated_at
              deletedAt: DATE in deleted_at
              Category -> Category
              written at pages.js:4
            Category in categories models/category.js:2
              id: INTEGER key
              title: STRING
              posts -> many BlogPost
              read at pages.js:3
            Tag in labels models/tag.ts:3
              name: string key
        "#]],
    );
}

#[test]
fn mongoose_has_schemas_and_references() {
    check_entities(
        r#"
//- story.js
const mongoose = require('mongoose');
const schema = new mongoose.Schema({
  title: { type: String, required: true },
  fans: [{ type: mongoose.Schema.Types.ObjectId, ref: 'Person' }],
  cover: { painter: { type: mongoose.Schema.Types.ObjectId, ref: 'Person' } },
}, { timestamps: { updatedAt: false } });
schema.add({ pages: Number });
module.exports = mongoose.models.Story || mongoose.model('Story', schema);
//- person.ts
import { Prop, Schema } from '@nestjs/mongoose';
import { Model } from 'mongoose';
@Schema() export class Person { @Prop() name: string; }
class People { constructor(private model: Model<Person>) {} add() { this.model.create({}); } }
//- pages.js
const Story = require('./story');
exports.list = () => Story.find().sort('title');
"#,
        expect![[r#"
            Person in people person.ts:3
              _id: ObjectId key
              name: string
              written at person.ts:4
            Story in stories story.js:8
              _id: ObjectId key
              title: String
              fans: [ObjectId]
              cover: Object
              pages: Number
              createdAt: Date
              fans -> many Person
              cover.painter -> Person
              read at pages.js:2
        "#]],
    );
}

#[test]
fn the_prisma_client_and_sql_reach_a_schema() {
    check_entities(
        r#"
//- schema.prisma
model BlogPost {
  id Int @id
  @@map("posts")
}
//- posts.ts
import { PrismaClient } from '@prisma/client';
import other from 'another-service';
import { Pool } from 'pg';
const prisma = new PrismaClient();
export const all = () => prisma.blogPost.findMany();
export const drop = () => prisma.$transaction((tx) => tx.blogPost.deleteMany());
export const namesake = () => other.blogPost.create();
const query = (text: string) => new Pool().query(text);
export const count = () => query('select count(*) from posts');
export const untyped = (client) => client.blogPost.update({});
export const raw = (client, id) => client.$executeRaw`delete from posts where id = ${id}`;
export const passed = (client, text) => client.$queryRawUnsafe(text);
"#,
        expect![[r#"
            BlogPost in posts schema.prisma:1
              id: Int key
              read at posts.ts:5, posts.ts:9
              written at posts.ts:6, posts.ts:10, posts.ts:11
            posts.ts:12 not followed: SQL that is not known
        "#]],
    );
}

#[test]
fn entity_schemas_and_discriminators_have_implied_fields() {
    check_entities(
        r#"
//- book.js
const { EntitySchema } = require('typeorm');
const Book = new EntitySchema({
  name: 'Book',
  tableName: 'books',
  columns: { id: { type: Number, primary: true }, title: { type: 'text', name: 'heading' } },
  relations: {
    shelf: { type: 'many-to-one', target: 'Shelf' },
    cover: { type: 'one-to-one', target: 'Cover', joinColumn: { name: 'cover_id' } },
    tags: { type: 'many-to-many', target: 'Tag', joinTable: true },
  },
});
//- visit.js
const mongoose = require('mongoose');
const Visit = mongoose.model('Visit', new mongoose.Schema({ at: Date }, { discriminatorKey: 'kind' }));
const Sale = Visit.discriminator('Sale', new mongoose.Schema({ total: Number }));
"#,
        expect![[r#"
            Book in books book.js:2
              id: Number key
              title: text in heading
              shelfId: ?
              cover_id: ?
              shelf -> Shelf
              cover -> Cover
              tags -> many Tag
            Sale in visits visit.js:3
              _id: ObjectId key
              at: Date
              total: Number
              kind: String
            Visit in visits visit.js:2
              _id: ObjectId key
              at: Date
              kind: String
        "#]],
    );
}

#[test]
fn the_sql_of_each_driver_reaches_a_table() {
    check_entities(
        r#"
//- schema.prisma
model Book {
  id Int @id
  @@map("books")
}
//- mysql.js
import mysql from 'mysql2/promise';
const connection = await mysql.createConnection({});
connection.execute('select * from books where id = ?', [1]);
mysql.createPool({}).query({ sql: 'delete from books' });
//- postgres.js
import postgres from 'postgres';
import { neon } from '@neondatabase/serverless';
const sql = postgres();
export const one = (id) => sql`select * from books where id = ${id}`;
export const clear = () => sql.begin((inner) => inner`delete from books`);
export const all = () => neon('')`select * from books`;
//- sqlite.js
import Database from 'better-sqlite3';
import { DatabaseSync } from 'node:sqlite';
import sqlite3 from 'sqlite3';
new Database('shop.db').prepare('select * from books').all();
new DatabaseSync('shop.db').exec('delete from books');
new sqlite3.Database('shop.db').each('select * from books', () => {});
"#,
        expect![[r#"
            Book in books schema.prisma:1
              id: Int key
              read at mysql.js:3, postgres.js:4, postgres.js:6, sqlite.js:4, sqlite.js:6
              written at mysql.js:4, postgres.js:5, sqlite.js:5
        "#]],
    );
}
