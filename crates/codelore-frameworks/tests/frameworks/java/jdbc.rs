use expect_test::expect;

use crate::check_entities;

#[test]
fn sql_is_followed_through_builders_and_wrappers() {
    check_entities(
        r#"
//- src/main/resources/schema.sql
create table carts (id int primary key);
//- src/main/java/Carts.java
import java.sql.Connection;
import org.springframework.jdbc.core.JdbcTemplate;
class Carts {
    JdbcTemplate jdbc; Sheet sheet;
    void built(String order) {
        StringBuilder sql = new StringBuilder(64).append("select id ");
        sql.append("from carts order by ").append(order);
        jdbc.queryForList(sql.toString());
    }
    void wrapped(Connection connection) { new Query(connection, "delete from carts"); }
    void unknown() { jdbc.execute(Files.readString(path)); }
    void callback() { jdbc.execute(connection -> null); }
    void namesake() { sheet.update("update carts set id = 1"); }
}
class Query { Query(Connection connection, String sql) { connection.prepareStatement(sql); } }
class Sheet { void update(String text) {} }
"#,
        expect![[r#"
            carts in carts src/main/resources/schema.sql:1
              id: int key
              read at src/main/java/Carts.java:8
              written at src/main/java/Carts.java:10
            src/main/java/Carts.java:11 not followed: SQL that is not known
        "#]],
    );
}
