use expect_test::expect;

use crate::check_routes;

const SERVER: &str = r#"
//- src/main/resources/application.properties
server.servlet.context-path=/shop
//- src/main/java/Pots.java
import org.springframework.web.bind.annotation.*;
@RestController @RequestMapping("/pots") class Pots {
    @GetMapping void all() {}
    @GetMapping("/{id}") void one() {}
    @PostMapping void add() {}
    @DeleteMapping("/{id}") void drop() {}
}"#;

#[test]
fn tests_request_routes_without_the_context_path() {
    let tests = r#"
//- tests/PotsTest.java
import static io.restassured.RestAssured.given;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.*;
import static org.springframework.test.web.servlet.result.MockMvcResultMatchers.*;
import org.springframework.boot.test.web.client.TestRestTemplate;
import org.springframework.http.HttpMethod;
import org.springframework.test.web.reactive.server.WebTestClient;
class PotsTest {
    static final String POTS = "/pots";
    TestRestTemplate rest; WebTestClient web; java.util.Map<String, String> map;
    void mock(long id) { mvc.perform(get(POTS + "/{id}", id)).andExpect(status().isOk()); }
    void template(long id) { rest.exchange(POTS + "/" + id, HttpMethod.DELETE, null, Void.class); }
    void flux() { web.post().uri(POTS).exchange(); }
    void built() { web.get().uri(url -> url.path(POTS).queryParam("a", 1).build()); }
    void assured() { given().when().post("/pots").jsonPath().get("/pots"); }
    void namesake() { map.get("/pots"); }
    void through() { String url = "/pots/7"; send(url); }
    void send(String url) { mvc.perform(delete(url)); }
}"#;
    check_routes(
        &format!("{SERVER}{tests}"),
        expect![[r#"
        GET /shop/pots src/main/java/Pots.java#Pots.all for tests/PotsTest.java:13
        POST /shop/pots src/main/java/Pots.java#Pots.add for tests/PotsTest.java:12, tests/PotsTest.java:14
        DELETE /shop/pots/{id} src/main/java/Pots.java#Pots.drop for tests/PotsTest.java:11, tests/PotsTest.java:16
        GET /shop/pots/{id} src/main/java/Pots.java#Pots.one for tests/PotsTest.java:10
    "#]],
    );
}

#[test]
fn a_client_of_another_host_requests_nothing_here() {
    let clients = r#"
//- src/main/java/Near.java
import org.springframework.web.client.*;
import org.springframework.web.util.UriComponentsBuilder;
class Near {
    RestTemplate rest; RestClient client; String base;
    Near(RestClient.Builder builder) { client = builder.baseUrl("http://pottery/shop").build(); }
    void all() { client.get().uri("/pots").retrieve(); }
    void add() { rest.postForObject(UriComponentsBuilder.fromUriString(base).path("/pots").toUriString(), null, Void.class); }
    void far() { rest.getForObject("https://pots.example.com/shop/pots", String.class); }
}
//- src/main/java/Declared.java
import org.springframework.cloud.openfeign.FeignClient;
import org.springframework.web.bind.annotation.*;
@FeignClient(name = "pottery", path = "/shop/pots") interface Declared {
    @GetMapping("/{pot}") Pot one(long pot);
}
@FeignClient(name = "far", url = "https://pots.example.com") interface Far { @GetMapping("/shop/pots") void all(); }"#;
    check_routes(
        &format!("{SERVER}{clients}"),
        expect![[r#"
        GET /shop/pots src/main/java/Pots.java#Pots.all for src/main/java/Near.java:6
        POST /shop/pots src/main/java/Pots.java#Pots.add for src/main/java/Near.java:7
        DELETE /shop/pots/{id} src/main/java/Pots.java#Pots.drop
        GET /shop/pots/{id} src/main/java/Pots.java#Pots.one for src/main/java/Declared.java:4
    "#]],
    );
}
