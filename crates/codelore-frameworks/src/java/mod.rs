//! The rules for Java.
//!
//! Most of its frameworks are told by annotations, and their rules read only declarations, through
//! [`annotated`]. No function is run for those.

mod annotated;
mod annotation;
mod beans;
mod clients;
mod configuration;
mod declared_clients;
mod events;
mod jax_rs;
mod jdbc;
mod jobs;
mod jpa;
mod picocli;
mod queries;
mod restrictions;
mod servlets;
mod settings;
mod spring_controllers;
mod spring_prefixes;
mod spring_routers;
mod typed_calls;

use self::annotated::Annotated;
use crate::application::Topic::{self, Entities, Routes, Settings, Tasks};
use crate::findings::Findings;
use crate::rule::{Family, Rule};
use crate::run::{Idioms, Run, Suppliers, Watch};

pub(crate) const FAMILY: Family = Family {
    language: "java",
    rules: &[&ANNOTATED, &jdbc::RULE, &settings::RULE, &spring_routers::RULE],
    clients: &[&clients::RULE],
    idioms: Idioms {
        name_types: Some(&[
            "String",
            "StringBuilder",
            "java.lang.CharSequence",
            "java.net.URI",
            "org.springframework.http.HttpMethod",
        ]),
        is_typed: true,
        has_plain_wrappers: true,
        keeping: &["toString", "intern", "orElseThrow", "toURI", "toURL", "toArray"],
        falling_back: &["orElse", "orElseGet"],
        converting: &[
            "String.valueOf",
            "Objects.requireNonNull",
            "Optional.of",
            "Optional.ofNullable",
            "java.lang.Boolean.parseBoolean",
            "java.lang.Integer.parseInt",
            "java.lang.Integer.valueOf",
            "java.lang.Long.parseLong",
            "java.net.URI",
            "java.net.URI.create",
        ],
        defaulting: &[
            ("java.lang.System.getProperty", 1, ""),
            ("java.lang.System.getenv().getOrDefault", 1, ""),
        ],
        as_methods: &[
            ("Arrays.asList", "list"),
            ("List.of", "list"),
            ("Set.of", "list"),
            ("Stream.of", "list"),
            ("String.format", "formatted"),
            // A builder is the list of what was appended to it.
            ("StringBuilder", "list"),
            ("java.lang.StringBuffer", "list"),
        ],
        ..Idioms::NONE
    },
    prepare: |_, _| Suppliers::default(),
    unruled: UNRULED,
};

const ANNOTATED: Rule = Rule {
    watch: Watch {
        packages: &[
            "com.xxl.job",
            "feign",
            "io.quarkus",
            "io.smallrye.config",
            "jakarta.ejb",
            "jakarta.inject",
            "jakarta.persistence",
            "jakarta.ws.rs",
            "javax.ejb",
            "javax.inject",
            "javax.persistence",
            "javax.ws.rs",
            "org.eclipse.microprofile",
            "org.springframework",
            "picocli",
        ],
        names: &[
            "jakarta.persistence.EntityManager().createNativeQuery",
            "jakarta.persistence.EntityManager().createQuery",
            "javax.persistence.EntityManager().createNativeQuery",
            "javax.persistence.EntityManager().createQuery",
            "org.hibernate.Session().createQuery",
            picocli::ADD_SUBCOMMAND,
            servlets::RUNTIMES[0],
            servlets::RUNTIMES[1],
            servlets::SET_URL_PATTERN,
            spring_prefixes::PATH_CONFIGURERS[0],
            spring_prefixes::PATH_CONFIGURERS[1],
            spring_controllers::VIEW_CONTROLLERS[0],
            spring_controllers::VIEW_CONTROLLERS[1],
        ],
        telling: queries::telling,
        ..Watch::NOTHING
    },
    apply: read_annotations,
};

fn read_annotations(run: &Run<'_>, in_files: &Findings, found: &mut Findings) {
    let annotated = Annotated::new(run, in_files);
    let readers = [
        beans::read,
        declared_clients::read,
        events::read,
        jax_rs::read,
        jobs::read,
        jpa::read,
        picocli::read,
        settings::read_annotations,
        spring_controllers::read,
    ];
    readers.iter().for_each(|read| read(&annotated, found));
}

const UNRULED: &[(&str, &str, Topic)] = &[
    ("com.linecorp.armeria.server", "Armeria", Routes),
    ("com.netflix.graphql.dgs", "DGS", Routes),
    ("com.sun.net.httpserver", "the JDK's HTTP server", Routes),
    ("com.vaadin.flow.router", "Vaadin", Routes),
    ("io.helidon.webserver", "Helidon SE", Routes),
    ("io.javalin", "Javalin", Routes),
    ("io.jooby", "Jooby", Routes),
    ("io.micronaut.http.annotation", "Micronaut", Routes),
    ("io.quarkus.vertx.web", "Quarkus's reactive routes", Routes),
    ("io.vertx.ext.web.Router", "Vert.x Web", Routes),
    ("jakarta.jws", "JAX-WS", Routes),
    ("jakarta.servlet.http.HttpServlet", "servlets", Routes),
    ("jakarta.websocket.server", "Jakarta WebSocket", Routes),
    ("javax.jws", "JAX-WS", Routes),
    ("javax.servlet.http.HttpServlet", "servlets", Routes),
    ("javax.websocket.server", "Jakarta WebSocket", Routes),
    ("org.apache.struts2", "Struts", Routes),
    ("org.apache.wicket", "Wicket", Routes),
    ("org.springframework.cloud.gateway", "Spring Cloud Gateway", Routes),
    ("org.springframework.data.rest", "Spring Data REST", Routes),
    ("org.springframework.graphql", "Spring for GraphQL", Routes),
    ("org.springframework.web.socket.config", "Spring WebSocket", Routes),
    ("org.springframework.ws", "Spring Web Services", Routes),
    ("play.mvc", "Play", Routes),
    ("ratpack", "Ratpack", Routes),
    ("spark", "Spark", Routes),
    ("androidx.room", "Room", Entities),
    ("com.baomidou.mybatisplus", "MyBatis-Plus", Entities),
    ("dev.morphia", "Morphia", Entities),
    ("io.micronaut.data", "Micronaut Data", Entities),
    ("io.quarkus.mongodb.panache", "MongoDB with Panache", Entities),
    ("javax.jdo", "JDO", Entities),
    ("liquibase", "Liquibase", Entities),
    ("org.apache.ibatis", "MyBatis", Entities),
    ("org.jdbi", "Jdbi", Entities),
    ("org.jooq", "jOOQ", Entities),
    ("org.mybatis", "MyBatis", Entities),
    ("org.springframework.data.cassandra", "Spring Data Cassandra", Entities),
    ("org.springframework.data.elasticsearch", "Spring Data Elasticsearch", Entities),
    ("org.springframework.data.mongodb", "Spring Data MongoDB", Entities),
    ("org.springframework.data.neo4j", "Spring Data Neo4j", Entities),
    ("org.springframework.data.relational", "Spring Data JDBC and R2DBC", Entities),
    ("com.beust.jcommander", "JCommander", Settings),
    ("com.typesafe.config", "Typesafe Config", Settings),
    ("io.dropwizard.Configuration", "Dropwizard's configuration", Settings),
    ("io.dropwizard.core.Configuration", "Dropwizard's configuration", Settings),
    ("io.github.cdimascio.dotenv", "dotenv-java", Settings),
    ("io.micronaut.context.annotation", "Micronaut", Settings),
    ("joptsimple", "JOpt Simple", Settings),
    ("org.apache.commons.cli", "Commons CLI", Settings),
    ("org.apache.commons.configuration", "Commons Configuration", Settings),
    ("org.apache.commons.configuration2", "Commons Configuration", Settings),
    ("org.kohsuke.args4j", "args4j", Settings),
    ("io.micronaut.scheduling", "Micronaut", Tasks),
    ("org.jobrunr", "JobRunr", Tasks),
    ("org.quartz", "Quartz", Tasks),
    ("org.springframework.batch", "Spring Batch", Tasks),
    ("org.springframework.shell", "Spring Shell", Tasks),
];
