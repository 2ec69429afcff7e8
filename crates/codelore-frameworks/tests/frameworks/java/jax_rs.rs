use expect_test::expect;

use crate::check_routes;

#[test]
fn resources_lie_below_the_application_and_their_locators() {
    check_routes(
        r#"
//- src/main/java/App.java
import jakarta.annotation.security.*;
import jakarta.ws.rs.*;

@ApplicationPath("/rest/") class App extends jakarta.ws.rs.core.Application {}
@Path("ships") @RolesAllowed({"captain", "mate"})
class Ships {
    @GET @PermitAll List<Ship> all(@QueryParam("q") String text) {}
    @POST @Logged Response add(@Context UriInfo uri, Ship ship) {}
    @Lock @Path("/{id: \\d+}/") void lock() {}
    @Path("{id}/crew") Crew crew() { return new Crew(); }
    @Path("{id}/hold") Object hold() { return new Hold(); }
    @Path("{id}/plugin") Object plugin() { return registry.find(); }
}
class Crew { @GET @Path("{name}") Sailor one() {} @Path("boss") Crew boss() {} }
class Hold { @DELETE void empty() {} }
@HttpMethod("LOCK") @interface Lock {}
@NameBinding @interface Logged {}

@Path("/ports") interface PortApi { @PUT void dock(Ship ship); }
@jakarta.inject.Singleton class Ports implements PortApi { public void dock(Ship ship) {} }
class PortClient implements PortApi { public void dock(Ship ship) {} }
@Path("/weather") interface Remote { @GET String today(); }
"#,
        expect![[r#"
            PUT /rest/ports src/main/java/App.java#Ports.dock takes Ship
            GET /rest/ships src/main/java/App.java#Ships.all gives List<Ship>
            POST /rest/ships src/main/java/App.java#Ships.add takes Ship after @RolesAllowed(captain, mate), @Logged
            LOCK /rest/ships/{id: \d+} src/main/java/App.java#Ships.lock after @RolesAllowed(captain, mate)
            GET /rest/ships/{id}/crew/{name} src/main/java/App.java#Crew.one gives Sailor
            DELETE /rest/ships/{id}/hold src/main/java/App.java#Hold.empty
            src/main/java/App.java:14 not followed: a resource that lies below itself
            src/main/java/App.java:12 not followed: a sub-resource whose class is not known
        "#]],
    );
}

#[test]
fn the_servlet_may_be_mapped_in_web_xml() {
    check_routes(
        r#"
//- src/main/webapp/WEB-INF/web.xml
<web-app>
  <servlet><servlet-name>api</servlet-name><servlet-class>org.glassfish.jersey.servlet.ServletContainer</servlet-class></servlet>
  <servlet><servlet-name>files</servlet-name><servlet-class>shop.Files</servlet-class></servlet>
  <servlet-mapping><servlet-name>files</servlet-name><url-pattern>/files/*</url-pattern></servlet-mapping>
  <servlet-mapping><servlet-name>api</servlet-name><url-pattern>/api/*</url-pattern></servlet-mapping>
</web-app>
//- src/main/java/Ping.java
import javax.ws.rs.GET;
import javax.ws.rs.Path;
@Path("/") public class Ping { @GET @Path("ping") public String ping() {} }
"#,
        expect![[r#"
            GET /api/ping src/main/java/Ping.java#Ping.ping gives String
        "#]],
    );
}

#[test]
fn the_servlet_may_be_mapped_in_code_or_nowhere_in_sight() {
    let resource = r#"
//- src/main/java/Ping.java
import jakarta.ws.rs.*;
@Path("ping") public class Ping { @GET public void ping() {} }"#;
    let server = r#"
//- src/main/java/Server.java
import org.eclipse.jetty.servlet.*;
import org.glassfish.jersey.servlet.ServletContainer;
class Server {
    void start(ServletContextHandler context) {
        context.addServlet(new ServletHolder(new DefaultServlet()), "/*");
        context.addServlet(new ServletHolder(new ServletContainer()), "/api/*");
    }
}"#;
    check_routes(
        &format!("{resource}{server}"),
        expect![[r#"
        GET /api/ping src/main/java/Ping.java#Ping.ping
    "#]],
    );
    check_routes(
        resource,
        expect![[r#"
        GET /ping src/main/java/Ping.java#Ping.ping
        src/main/java/Ping.java:2 not followed: the path below which the resources are served
    "#]],
    );
}

#[test]
fn an_interface_that_the_build_generates_is_named() {
    check_routes(
        r#"
//- src/main/java/shop/Stock.java
package shop;
import jakarta.ws.rs.core.Response;
import shop.api.StockApi;
public class Stock implements StockApi { public Response count() {} }
"#,
        expect![[r#"
            src/main/java/shop/Stock.java:4 not followed: the routes of `StockApi`, which is not in the repository
        "#]],
    );
}

#[test]
fn a_web_xml_that_cannot_be_read_is_named() {
    let resource = "
//- src/main/java/Ping.java
import jakarta.ws.rs.*;
@Path(\"ping\") public class Ping { @GET public void ping() {} }
";
    let nested = "<a>".repeat(50_000);
    check_routes(
        &format!("{resource}//- src/main/webapp/WEB-INF/web.xml\n{nested}"),
        expect![[r#"
            GET /ping src/main/java/Ping.java#Ping.ping
            src/main/webapp/WEB-INF/web.xml:1 not followed: a part of web.xml that cannot be read: it is nested too deeply
            src/main/java/Ping.java:2 not followed: the path below which the resources are served
        "#]],
    );
}
