//! The well-known frameworks, databases and services, by the imports that show them.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Technology {
    pub layer: Layer,
    pub name: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Layer {
    Server,
    Interface,
    /// What else a program is built on: its command line, its mapping of data, its runtime.
    Library,
    Database,
    /// Something outside of the process that it talks to.
    Service,
}

/// Each line has a name, and after its colon how the imports of it start, in any language.
const KNOWN: [(Layer, &str); 5] = [
    (
        Layer::Server,
        "Django: django
        Django REST framework: rest_framework
        Flask: flask
        FastAPI: fastapi
        Starlette: starlette
        aiohttp: aiohttp
        Tornado: tornado
        Sanic: sanic
        Express: express
        Fastify: fastify
        Koa: koa
        Hono: hono
        NestJS: @nestjs
        Next.js: next
        Nuxt: nuxt
        SvelteKit: @sveltejs/kit
        tRPC: @trpc/server
        GraphQL: graphql graphene strawberry async_graphql @apollo/server
        Gin: github.com/gin-gonic/gin
        Echo: github.com/labstack/echo
        chi: github.com/go-chi/chi
        gorilla/mux: github.com/gorilla/mux
        Fiber: github.com/gofiber/fiber
        gRPC: google.golang.org/grpc grpc io.grpc tonic @grpc/grpc-js
        Connect: connectrpc.com/connect @connectrpc
        WebSockets: github.com/gorilla/websocket websockets ws socket.io tokio_tungstenite
        Spring Boot: org.springframework.boot
        Spring MVC: org.springframework.web.bind
        JAX-RS: jakarta.ws.rs javax.ws.rs
        Quarkus: io.quarkus
        axum: axum
        Actix Web: actix_web
        Rocket: rocket
        Laravel: Illuminate
        Symfony: Symfony.Bundle.FrameworkBundle
        Slim: Slim
        Rails: rails
        Sinatra: sinatra",
    ),
    (
        Layer::Interface,
        "React: react
        React Native: react-native
        Vue: vue
        Svelte: svelte
        Angular: @angular/core
        Solid: solid-js
        Preact: preact
        Electron: electron",
    ),
    (
        Layer::Library,
        "SQLAlchemy: sqlalchemy flask_sqlalchemy
        SQLModel: sqlmodel
        Alembic: alembic
        Pydantic: pydantic
        Celery: celery
        Click: click
        Typer: typer
        Jinja: jinja2
        Prisma: @prisma
        TypeORM: typeorm
        Sequelize: sequelize
        Drizzle: drizzle-orm
        Mongoose: mongoose
        Zod: zod
        TanStack Query: @tanstack/react-query
        TanStack Router: @tanstack/react-router
        React Router: react-router react-router-dom
        Redux: redux @reduxjs/toolkit
        MobX: mobx
        Zustand: zustand
        Pinia: pinia
        Material UI: @mui/material
        GORM: gorm.io/gorm
        Cobra: github.com/spf13/cobra
        Viper: github.com/spf13/viper
        JPA: jakarta.persistence javax.persistence
        Spring Data: org.springframework.data
        picocli: picocli
        Tokio: tokio
        clap: clap
        Diesel: diesel
        SQLx: sqlx
        SeaORM: sea_orm
        Doctrine: Doctrine.ORM Doctrine.DBAL
        Twig: Twig",
    ),
    (
        Layer::Database,
        "PostgreSQL: psycopg psycopg2 psycopg2-binary asyncpg pg postgres postgresql @prisma/adapter-pg github.com/lib/pq github.com/jackc/pgx gorm.io/driver/postgres org.postgresql tokio_postgres
        MySQL: pymysql MySQLdb mysqlclient mysql mysql2 mysql-connector-j github.com/go-sql-driver/mysql gorm.io/driver/mysql com.mysql
        SQLite: sqlite3 aiosqlite better-sqlite3 modernc.org/sqlite github.com/mattn/go-sqlite3 gorm.io/driver/sqlite org.xerial rusqlite
        Oracle: oracledb cx_Oracle com.oracle.database github.com/godror/godror
        SQL Server: pymssql mssql tedious com.microsoft.sqlserver github.com/microsoft/go-mssqldb gorm.io/driver/sqlserver tiberius
        H2: com.h2database
        MongoDB: pymongo motor mongodb go.mongodb.org com.mongodb
        ClickHouse: clickhouse_driver @clickhouse/client github.com/ClickHouse
        DuckDB: duckdb",
    ),
    (
        Layer::Service,
        "Redis: redis ioredis github.com/redis github.com/go-redis
        Kafka: kafka confluent_kafka kafkajs github.com/segmentio/kafka-go github.com/IBM/sarama org.apache.kafka org.springframework.kafka rdkafka
        RabbitMQ: pika aio_pika amqplib github.com/rabbitmq com.rabbitmq lapin
        NATS: nats github.com/nats-io async_nats
        MQTT: paho mqtt github.com/eclipse/paho.mqtt.golang rumqttc
        Elasticsearch: elasticsearch @elastic/elasticsearch github.com/elastic/go-elasticsearch co.elastic.clients
        AWS: boto3 aws-sdk @aws-sdk github.com/aws software.amazon.awssdk com.amazonaws aws_sdk_s3
        Google Cloud: google.cloud @google-cloud cloud.google.com/go com.google.cloud
        a mail server: smtplib emails aiosmtplib flask_mail django.core.mail nodemailer net/smtp jakarta.mail javax.mail org.springframework.mail lettre
        Sentry: sentry_sdk @sentry github.com/getsentry io.sentry sentry
        Stripe: stripe github.com/stripe com.stripe
        OpenAI: openai github.com/openai github.com/sashabaranov/go-openai async_openai
        Anthropic: anthropic @anthropic-ai/sdk github.com/anthropics
        Gemini: google.genai @google/genai google.golang.org/genai
        an OAuth provider: authlib openid-client golang.org/x/oauth2 github.com/coreos/go-oidc github.com/zitadel/oidc oauth2
        LDAP: ldap ldap3 ldapjs github.com/go-ldap
        other web services: requests httpx urllib.request got node-fetch okhttp3 java.net.http org.springframework.web.client reqwest ureq",
    ),
];

/// What an import shows that a program uses.
pub fn technology_of(import: &str) -> Option<Technology> {
    static BY_START: LazyLock<FxHashMap<&str, Technology>> = LazyLock::new(|| {
        let mut by_start = FxHashMap::default();
        for (layer, lines) in KNOWN {
            for (name, starts) in lines.lines().filter_map(|line| line.trim().split_once(": ")) {
                by_start.extend(starts.split(' ').map(|start| (start, Technology { layer, name })));
            }
        }
        by_start
    });
    let import = import.replace('\\', ".");
    let ends = import.rmatch_indices(['.', '/', ':']).map(|(at, _)| at);
    let found = [import.len()].into_iter().chain(ends).find_map(|end| BY_START.get(&import[..end]));
    // A crate's name has `-` where its path has `_`.
    found.or_else(|| BY_START.get(&*import.replace('-', "_"))).copied()
}

/// The databases whose drivers a manifest names. Many a driver is loaded by a URL, with no import.
pub fn databases_in(manifest: &str) -> impl Iterator<Item = Technology> {
    let lines = manifest.lines().map(str::trim);
    let lines =
        lines.filter(|line| !line.ends_with("// indirect") && !line.starts_with(['#', '/']));
    let is_in_name = |letter: char| letter.is_alphanumeric() || "_-./@".contains(letter);
    let words = lines.flat_map(move |line| line.split(move |letter| !is_in_name(letter)));
    words.filter_map(technology_of).filter(|it| it.layer == Layer::Database)
}
