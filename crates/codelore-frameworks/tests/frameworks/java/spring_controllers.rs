use expect_test::expect;

use crate::check_routes;

#[test]
fn a_mapping_is_joined_to_that_of_its_class() {
    check_routes(
        r#"
//- src/main/java/Urls.java
interface Urls { String API = "/api"; String CARTS = API + "/carts"; }
//- src/main/java/Carts.java
import java.util.*;
import org.springframework.context.annotation.Profile;
import org.springframework.http.ResponseEntity;
import org.springframework.security.access.prepost.PreAuthorize;
import org.springframework.web.bind.annotation.*;
import static org.springframework.web.bind.annotation.RequestMethod.PUT;

@RestController @RequestMapping({Urls.CARTS, "baskets"}) @PreAuthorize("isAuthenticated()")
class Carts {
    static final String ONE = "{id}";
    @GetMapping List<Cart> all() {}
    @PreAuthorize("hasRole('CLERK')")
    @RequestMapping(path = ONE, method = {RequestMethod.POST, PUT})
    ResponseEntity<Cart> save(@PathVariable long id, @RequestBody Draft draft) {}
    void helper() {}
}
@org.springframework.stereotype.Controller @Profile("dev")
class Pages { @RequestMapping(Elsewhere.HOME + "/x") String page() {} @GetMapping String home() {} }
class NoBean { @GetMapping("/never") void never() {} }
//- src/main/java/Namesake.java
import other.web.*;
@RestController class Namesake { @GetMapping("/other") void other() {} }
"#,
        expect![[r#"
            GET / src/main/java/Carts.java#Pages.home if @Profile(dev)
            GET /api/carts src/main/java/Carts.java#Carts.all gives List<Cart> after @PreAuthorize(isAuthenticated())
            POST /api/carts/{id} src/main/java/Carts.java#Carts.save takes Draft gives Cart after @PreAuthorize(hasRole('CLERK'))
            PUT /api/carts/{id} src/main/java/Carts.java#Carts.save takes Draft gives Cart after @PreAuthorize(hasRole('CLERK'))
            GET /baskets src/main/java/Carts.java#Carts.all gives List<Cart> after @PreAuthorize(isAuthenticated())
            POST /baskets/{id} src/main/java/Carts.java#Carts.save takes Draft gives Cart after @PreAuthorize(hasRole('CLERK'))
            PUT /baskets/{id} src/main/java/Carts.java#Carts.save takes Draft gives Cart after @PreAuthorize(hasRole('CLERK'))
            ANY {?}/x src/main/java/Carts.java#Pages.page if @Profile(dev)
        "#]],
    );
}

#[test]
fn mappings_come_from_bases_interfaces_and_composed_annotations() {
    check_routes(
        r#"
//- src/main/java/Shop.java
import java.lang.annotation.*;
import org.springframework.core.annotation.AliasFor;
import org.springframework.web.bind.annotation.*;
import shop.generated.StockApi;

@RequestMapping("/tills") interface TillApi { @PostMapping("/open") void open(@RequestBody Key key); }
@RestController class Tills implements TillApi { public void open(Key key) {} }

abstract class Crud<T> { @GetMapping("/{id}") T one(long id) {} @DeleteMapping("/{id}") void drop(long id) {} }
@Api("/pears") class Pears extends Crud<Pear> { @Upload(to = "/photo") void photo() {} void drop(long id) {} }

@Retention(RetentionPolicy.RUNTIME) @RestController @RequestMapping
@interface Api { @AliasFor(annotation = RequestMapping.class, attribute = "path") String[] value() default {}; }
@Retention(RetentionPolicy.RUNTIME) @RequestMapping(method = RequestMethod.PUT)
@interface Upload { @AliasFor(annotation = RequestMapping.class, attribute = "path") String to(); }

@RestController class Stock implements StockApi {}
"#,
        expect![[r#"
            PUT /pears/photo src/main/java/Shop.java#Pears.photo
            DELETE /pears/{id} src/main/java/Shop.java#Pears.drop
            GET /pears/{id} src/main/java/Shop.java#Crud.one gives T
            POST /tills/open src/main/java/Shop.java#Tills.open takes Key
            src/main/java/Shop.java:17 not followed: the routes of `StockApi`, which is not in the repository
        "#]],
    );
}

#[test]
fn each_module_has_the_prefix_of_its_own_configuration() {
    check_routes(
        r#"
//- pay/src/main/resources/application.yml
server.servlet.context-path: /pay
api: {version: v2}
//- pay/src/main/java/Pay.java
import org.springframework.web.bind.annotation.*;
@RestController @RequestMapping("${api.version}/${api.area:cards}")
class Pay { @GetMapping("${missing}") void list() {} public static void main(String[] all) {} }
//- post/src/main/resources/application.properties
server.servlet.contextPath=${BASE:/post/}
//- post/src/main/resources/application-dev.properties
spring.mvc.servlet.path=/dev
//- post/src/main/java/Post.java
import org.springframework.web.bind.annotation.*;
@RestController class Post { @GetMapping("/letters") void list() {} }
//- ship/src/main/resources/application.properties
server.servlet.context-path=/ship
//- ship/src/main/java/Ship.java
import org.springframework.web.bind.annotation.*;
@RestController class Ship { @GetMapping("/boxes") void list() {} }
"#,
        expect![[r#"
            GET /pay/v2/cards/{?} pay/src/main/java/Pay.java#Pay.list
            GET /post/letters post/src/main/java/Post.java#Post.list
            GET /ship/boxes ship/src/main/java/Ship.java#Ship.list
        "#]],
    );
}

#[test]
fn a_prefix_is_added_to_the_controllers_that_a_test_takes() {
    check_routes(
        r#"
//- src/main/java/Web.java
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.*;
import org.springframework.web.method.HandlerTypePredicate;
import org.springframework.web.servlet.config.annotation.PathMatchConfigurer;
class Web {
    void configurePathMatch(PathMatchConfigurer paths) {
        paths.addPathPrefix("/api", HandlerTypePredicate.forAnnotation(RestController.class));
    }
}
@RestController class Data { @GetMapping("/data") void data() {} }
@Controller class Page { @GetMapping("/page") void page() {} }
"#,
        expect![[r#"
            GET /api/data src/main/java/Web.java#Data.data
            GET /page src/main/java/Web.java#Page.page
        "#]],
    );
}

#[test]
fn a_view_may_be_served_with_no_controller() {
    check_routes(
        r#"
//- src/main/java/Web.java
import org.springframework.web.servlet.config.annotation.*;
class Web implements WebMvcConfigurer {
    public void addViewControllers(ViewControllerRegistry views) {
        views.addViewController("/login").setViewName("login");
    }
}
"#,
        expect![[r#"
            GET /login org.springframework.web.servlet.mvc.ParameterizableViewController
        "#]],
    );
}
