use expect_test::expect;

use crate::check_entities;

#[test]
fn flyway_applies_versions_in_their_order_and_undoes_nothing() {
    check_entities(
        r#"
//- db/migration/V1__start.sql
CREATE TABLE public.customer (id bigserial PRIMARY KEY, nick text, key varchar(20), tags text[]);
CREATE TABLE "order" (
    id int, buyer bigint REFERENCES customer, total numeric(10,2) DEFAULT 0 CHECK (total >= 0),
    seller bigint REFERENCES customer, CONSTRAINT order_key PRIMARY KEY (id), UNIQUE (buyer, id));
CREATE TABLE draft (id int);
CREATE TEMPORARY TABLE scratch (id int);
//- db/migration/V1_1__rename.sql
ALTER TABLE ONLY customer RENAME TO client;
//- db/migration/V2__change.sql
ALTER TABLE client ADD COLUMN IF NOT EXISTS seen timestamp with time zone NOT NULL, DROP nick;
ALTER TABLE "order" DROP CONSTRAINT order_seller_fkey, ALTER total TYPE money USING total::money;
//- db/migration/V10__scale_down.sql
ALTER TABLE client RENAME COLUMN seen TO last_seen;
DROP TABLE IF EXISTS draft, other CASCADE;
//- db/migration/U10__scale_down.sql
DROP TABLE client;"#,
        expect![[r#"
            client in client db/migration/V1__start.sql:1
              id: bigserial key
              key: varchar(20)
              tags: text[]
              last_seen: timestamp with time zone
            order in order db/migration/V1__start.sql:2
              id: int key
              buyer: bigint
              total: money
              seller: bigint
              buyer -> client
        "#]],
    );
}

#[test]
fn what_undoes_a_migration_is_passed_over() {
    check_entities(
        "
//- diesel/migrations/2024-01-02-000000_a/up.sql
CREATE TABLE diesel (id int);
//- diesel/migrations/2024-01-02-000000_a/down.sql
CREATE TABLE wrong (id int);
//- migrate/1_a.up.sql
CREATE TABLE migrate (id int);
//- migrate/1_a.down.sql
CREATE TABLE wrong (id int);
//- migrate/2_b.sql
-- +goose Up
CREATE TABLE goose (id int);
-- +goose Down
DROP TABLE goose;
//- migrate/3_c.sql
-- migrate:down transaction:false
CREATE TABLE wrong (id int);
-- migrate:up
CREATE TABLE dbmate (id int);
//- migrate/4_d.sql
--changeset ann:1
create table liquibase (id int)
--rollback drop table liquibase
--changeset ann:2
alter table liquibase add name text",
        expect![[r#"
            dbmate in dbmate migrate/3_c.sql:4
              id: int
            diesel in diesel diesel/migrations/2024-01-02-000000_a/up.sql:1
              id: int
            goose in goose migrate/2_b.sql:2
              id: int
            liquibase in liquibase migrate/4_d.sql:2
              id: int
              name: text
            migrate in migrate migrate/1_a.up.sql:1
              id: int
        "#]],
    );
}

#[test]
fn a_mysql_dump_gives_its_tables_and_not_its_data() {
    check_entities(
        r"
//- dump.sql
# It's a dump.
CREATE TABLE `post` (
  `id` int(11) unsigned NOT NULL AUTO_INCREMENT,
  `state` enum('new','it\'s') CHARACTER SET utf8 COMMENT 'a, b; references c',
  `parent` int,
  PRIMARY KEY (`id`), KEY `by_state` (`state`(4)), FULLTEXT KEY words (`state`),
  CONSTRAINT `up` FOREIGN KEY (`parent`) REFERENCES `post` (`id`)
) ENGINE=InnoDB;
INSERT INTO `post` VALUES (1,'\'; DROP TABLE post; --',NULL);
DELIMITER $$
CREATE PROCEDURE tidy() BEGIN
  SELECT 1;
  DROP TABLE post;
END$$
DELIMITER ;
ALTER TABLE post CHANGE parent parent_id bigint AFTER id, MODIFY state text, DROP KEY by_state;
RENAME TABLE post TO entry;",
        expect![[r#"
            entry in entry dump.sql:2
              id: int(11) unsigned key
              state: text
              parent_id: bigint
              parent_id -> entry
        "#]],
    );
}

#[test]
fn postgresql_blocks_are_applied_but_not_functions_or_copied_rows() {
    check_entities(
        r"
//- schema.sql
CREATE TABLE stamped (at date);
CREATE TABLE shop.disk (path text DEFAULT 'C:\', owner uuid) INHERITS (stamped);
CREATE TABLE disk_2024 PARTITION OF shop.disk FOR VALUES IN ('a');
COPY shop.disk (path) FROM stdin;
it's; DROP TABLE stamped;
\.
CREATE FUNCTION wipe() RETURNS void AS $body$ BEGIN DROP TABLE stamped; END $body$;
DO $$ BEGIN
  ALTER TABLE disk ADD CONSTRAINT owned FOREIGN KEY (owner) REFERENCES auth.users (id);
EXCEPTION WHEN duplicate_object THEN null;
END $$;
CREATE TABLE totals AS SELECT d.owner, max(at) AS latest, count(*) FROM disk d;",
        expect![[r#"
            disk in shop.disk schema.sql:2
              at: date
              path: text
              owner: uuid
              owner -> users
            stamped in stamped schema.sql:1
              at: date
            totals in totals schema.sql:12
              owner: ?
              latest: ?
            schema.sql:12 not followed: some columns of `totals`
        "#]],
    );
}

#[test]
fn sqlite_changes_a_table_by_making_it_anew() {
    check_entities(
        "
//- migrations/0001_start.sql
CREATE TABLE note (id INTEGER PRIMARY KEY AUTOINCREMENT, old);
CREATE TABLE [pin] (note REFERENCES note);
CREATE VIRTUAL TABLE search USING fts5(body, tokenize = 'porter');
//- migrations/0002_again.sql
ALTER TABLE note RENAME TO note_old;
CREATE TABLE note (id INTEGER PRIMARY KEY, body TEXT);
DROP TABLE note_old;",
        expect![[r#"
            note in note migrations/0002_again.sql:2
              id: INTEGER key
              body: TEXT
            pin in pin migrations/0001_start.sql:2
              note: ?
              note -> note
            search in search migrations/0001_start.sql:3
              body: ?
        "#]],
    );
}

#[test]
fn one_schema_for_several_databases_is_listed_once() {
    check_entities(
        "
//- db/mysql/migrations/1_start.sql
CREATE TABLE cart (id int AUTO_INCREMENT, gone int);
CREATE TABLE counter (next int);
//- db/postgres/migrations/1_start.sql
CREATE TABLE cart (id serial, gone int);
//- db/migrations/2_drop.sql
ALTER TABLE cart DROP COLUMN gone;",
        expect![[r#"
            cart in cart db/postgres/migrations/1_start.sql:1
              id: serial
            counter in counter db/mysql/migrations/1_start.sql:2
              next: int
        "#]],
    );
}

#[test]
fn a_bad_statement_loses_only_itself() {
    check_entities(
        "
//- schema.sql
CREATE TABLE first (id int;
CREATE TABLE second (id int);
ALTER TABLE second ADD note text DEFAULT 'open;
CREATE TABLE third (id int);",
        expect![[r#"
            second in second schema.sql:2
              id: int
              note: text
            third in third schema.sql:4
              id: int
            schema.sql:1 not followed: a part of schema.sql that cannot be read: CREATE TABLE lacks a name or a bracket
            schema.sql:3 not followed: a part of schema.sql that cannot be read: a quote is not closed
        "#]],
    );
}

#[test]
fn a_models_table_is_that_model_and_a_join_table_is_a_relation() {
    check_entities(
        r#"
//- prisma/schema.prisma
model Book {
  id      Int @id
  shelfId Int @map("shelf_id")
  @@map("books")
}
model Shelf {
  id Int @id
}
model Tag {
  id Int @id
}
//- prisma/migrations/20240101000000_start/migration.sql
CREATE TABLE "books" ("id" INT, "shelf_id" INT REFERENCES "Shelf");
CREATE TABLE "Shelf" ("id" INT);
CREATE TABLE "book_tags" ("A" INT REFERENCES "books", "B" INT REFERENCES "Tag");
CREATE TABLE "loans" ("book" INT REFERENCES "books", "tag" INT REFERENCES "Tag", "due" DATE);"#,
        expect![[r#"
            Book in books prisma/schema.prisma:1
              id: Int key
              shelfId: Int in shelf_id
              book_tags -> many Tag
              shelfId -> Shelf
            Shelf in Shelf prisma/schema.prisma:6
              id: Int key
            Tag in Tag prisma/schema.prisma:9
              id: Int key
            loans in loans prisma/migrations/20240101000000_start/migration.sql:4
              book: INT
              tag: INT
              due: DATE
              book -> Book
              tag -> Tag
        "#]],
    );
}

#[test]
fn a_schema_beside_migrations_is_their_start_or_their_end() {
    check_entities(
        "
//- end/go.mod
//- end/schema.sql
CREATE TABLE visit (id int, page text);
CREATE TABLE replay (id int);
//- end/migrations/1_page.sql
CREATE TABLE visit_backup AS SELECT * FROM visit;
ALTER TABLE visit ADD page text;
//- end/migrations/2_replay.sql
CREATE TABLE replay (id int);
//- end/migrations/3_later.sql
ALTER TABLE replay ADD length int;
//- start/go.mod
//- start/init.sql
CREATE TABLE user (id int);
//- start/migrations/1_team.sql
CREATE TABLE team (id int);
//- start/migrations/2_again.sql
DROP TABLE user;
CREATE TABLE user (id uuid);",
        expect![[r#"
            replay in replay end/schema.sql:2
              id: int
              length: int
            team in team start/migrations/1_team.sql:1
              id: int
            user in user start/migrations/2_again.sql:2
              id: uuid
            visit in visit end/schema.sql:1
              id: int
              page: text
        "#]],
    );
}

#[test]
fn a_script_for_one_database_replaces_its_twin_for_all() {
    check_entities(
        "
//- migrations/1_start.up.sql
CREATE TABLE token (id text);
CREATE TABLE old (id text);
//- migrations/2_more.up.sql
ALTER TABLE token ADD data text;
//- migrations/2_more.postgres.up.sql
ALTER TABLE token ADD data jsonb;
DROP TABLE old;
//- migrations/3_tidy.sqlite3.up.sql
DROP TABLE token;",
        expect![[r#"
            token in token migrations/1_start.up.sql:1
              id: text
              data: jsonb
        "#]],
    );
}

#[test]
fn dates_sort_alike_with_and_without_dashes_and_a_key_follows_its_table() {
    check_entities(
        "
//- migrations/20170305095748_start/up.sql
CREATE TABLE alert (id int);
CREATE TABLE note (alert int REFERENCES alert);
//- migrations/2017-09-23-182408_rename/up.sql
DROP TABLE alert;
CREATE TABLE alert (id int);
ALTER TABLE alert RENAME TO report;
CREATE TABLE alert (id uuid);",
        expect![[r#"
            alert in alert migrations/2017-09-23-182408_rename/up.sql:4
              id: uuid
            note in note migrations/20170305095748_start/up.sql:2
              alert: int
              alert -> report
            report in report migrations/2017-09-23-182408_rename/up.sql:2
              id: int
        "#]],
    );
}

#[test]
fn statements_in_code_read_write_and_create_tables() {
    check_entities(
        r#"
//- schema.sql
CREATE TABLE cart (id int);
CREATE TABLE item (id int);
CREATE TABLE recent (id int);
//- shop.py
import sqlite3
db = sqlite3.connect("shop.db")
def use(order, table):
    db.execute(f"WITH recent AS (SELECT 1) SELECT 'from x' FROM recent, cart c JOIN item {order}")
    db.execute("INSERT INTO cart (id) SELECT id FROM item ON CONFLICT (id) DO UPDATE SET id = 1")
    db.execute("DELETE FROM item WHERE id IN (SELECT extract(day FROM recent) FROM cart FOR UPDATE)")
    db.execute("UPDATE OR IGNORE log SET line = ?")
    db.execute("CREATE TABLE IF NOT EXISTS log (line text)")
    db.execute("CREATE TABLE IF NOT EXISTS cart (other text)")
    db.execute(f"SELECT * FROM {table}")
    db.execute("INSERT INTO unheard VALUES (1)")
//- tests/test_shop.py
import sqlite3
sqlite3.connect("").execute("CREATE TABLE sample (id int)")"#,
        expect![[r#"
            cart in cart schema.sql:1
              id: int
              read at shop.py:4, shop.py:6
              written at shop.py:5
            item in item schema.sql:2
              id: int
              read at shop.py:4, shop.py:5
              written at shop.py:6
            log in log shop.py:8
              line: text
              written at shop.py:7
            recent in recent schema.sql:3
              id: int
            shop.py:10 not followed: SQL whose table is not known
            shop.py:11 not followed: the table `unheard`, which no schema declares
        "#]],
    );
}
