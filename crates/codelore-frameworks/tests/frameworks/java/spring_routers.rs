use expect_test::expect;

use crate::check_routes;

#[test]
fn routers_are_built_nested_and_joined() {
    check_routes(
        r#"
//- src/main/java/Routes.java
import static org.springframework.web.reactive.function.server.RequestPredicates.*;
import static org.springframework.web.reactive.function.server.RouterFunctions.route;
import org.springdoc.webflux.core.fn.SpringdocRouteBuilder;
import org.springframework.context.annotation.Bean;
import org.springframework.web.reactive.function.server.*;

class Routes {
    @Bean RouterFunction<ServerResponse> built(Books books) {
        return route()
            .GET("/health", request -> ok())
            .path("/books", group -> group
                .GET("/{id}", accept(JSON), books::one)
                .nest(accept(JSON), inner -> inner.POST(books::add))
                .filter(new Audit()))
            .path("/shelves", () -> route().DELETE("/{id}", books::drop).build())
            .build();
    }
    RouterFunction<ServerResponse> plugin(Books books) {
        return SpringdocRouteBuilder.route().GET("/new", books::one, docs -> docs.tag("x")).build();
    }
    @Bean RouterFunction<ServerResponse> joined(Books books) {
        return RouterFunctions.nest(path("/v1"), old(books)).andRoute(path("/any"), books::one);
    }
    RouterFunction<ServerResponse> old(Books books) {
        return route(GET("/a").or(GET("/b")).and(accept(JSON)), books::one).andRoute(PUT("/a"), books::add);
    }
}
class Books { Object one(Object it) {} Object add(Object it) {} Object drop(Object it) {} }
class Audit {}
"#,
        expect![[r#"
            ANY /any src/main/java/Routes.java#Books.one
            POST /books src/main/java/Routes.java#Books.add after new Audit()
            GET /books/{id} src/main/java/Routes.java#Books.one after new Audit()
            GET /health src/main/java/Routes.java:10
            DELETE /shelves/{id} src/main/java/Routes.java#Books.drop
            GET /v1/a src/main/java/Routes.java#Books.one
            PUT /v1/a src/main/java/Routes.java#Books.add
            GET /v1/b src/main/java/Routes.java#Books.one
            GET {?}/new src/main/java/Routes.java#Books.one
        "#]],
    );
}
