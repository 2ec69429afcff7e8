//! The rules for Go.

mod clients;
mod commands;
mod environment;
mod flags;
mod gorm;
mod injection;
mod jobs;
mod routes;
mod sql;
mod structs;
mod tagged_settings;
mod typed_calls;
mod unruled;
mod viper;

use crate::rule::Family;
use crate::run::{Call, Idioms, Suppliers};

pub(crate) const FAMILY: Family = Family {
    language: "go",
    rules: &[
        &commands::RULE,
        &environment::RULE,
        &flags::RULE,
        &gorm::RULE,
        &injection::RULE,
        &jobs::RULE,
        &routes::CHI_RULE,
        &routes::RULE,
        &sql::RULE,
        &tagged_settings::RULE,
        &viper::RULE,
    ],
    clients: &[&clients::RULE],
    idioms: Idioms {
        converting: &[
            "string",
            "slices.Clone",
            "strings.TrimSpace",
            "net/http.Handler",
            "net/http.HandlerFunc",
            "github.com/gin-gonic/gin.HandlerFunc",
            "github.com/gin-gonic/gin.WrapF",
            "github.com/gin-gonic/gin.WrapH",
            "github.com/labstack/echo.HandlerFunc",
            "github.com/labstack/echo.WrapHandler",
            "github.com/labstack/echo.WrapMiddleware",
        ],
        defaulting: &[("flag.String", 1, ""), ("github.com/spf13/pflag.String", 1, "")],
        as_methods: &[
            ("append", "appended"),
            ("cmp.Or", "either"),
            ("slices.Concat", "concat"),
            ("fmt.Sprintf", "formatted"),
            ("net/url.JoinPath", "join_path"),
            ("path.Join", "join_path"),
            ("strings.Join", "join"),
            ("strings.ReplaceAll", "replace"),
            ("strings.ToLower", "lower"),
            ("strings.ToUpper", "upper"),
            ("strings.Trim", "strip"),
            ("strings.TrimLeft", "lstrip"),
            ("strings.TrimPrefix", "removeprefix"),
            ("strings.TrimRight", "rstrip"),
            ("strings.TrimSuffix", "removesuffix"),
        ],
        constants: &[
            ("net/http.MethodConnect", "CONNECT"),
            ("net/http.MethodDelete", "DELETE"),
            ("net/http.MethodGet", "GET"),
            ("net/http.MethodHead", "HEAD"),
            ("net/http.MethodOptions", "OPTIONS"),
            ("net/http.MethodPatch", "PATCH"),
            ("net/http.MethodPost", "POST"),
            ("net/http.MethodPut", "PUT"),
            ("net/http.MethodTrace", "TRACE"),
            ("github.com/gofiber/fiber.MethodDelete", "DELETE"),
            ("github.com/gofiber/fiber.MethodGet", "GET"),
            ("github.com/gofiber/fiber.MethodPatch", "PATCH"),
            ("github.com/gofiber/fiber.MethodPost", "POST"),
            ("github.com/gofiber/fiber.MethodPut", "PUT"),
            ("github.com/labstack/echo.DELETE", "DELETE"),
            ("github.com/labstack/echo.GET", "GET"),
            ("github.com/labstack/echo.PATCH", "PATCH"),
            ("github.com/labstack/echo.POST", "POST"),
            ("github.com/labstack/echo.PUT", "PUT"),
        ],
        is_typed: true,
        ..Idioms::NONE
    },
    prepare: |_, _| Suppliers::default(),
    unruled: unruled::LIBRARIES,
};

/// What follows the package in a path: `Engine().GET` for that method of gin.
fn in_package<'path>(package: &str, path: &'path str) -> Option<&'path str> {
    path.strip_prefix(package)?.strip_prefix('.')
}

/// Whether a call is of a function or a method of a package.
fn is_of_package(call: Call<'_, '_>, package: &str) -> bool {
    !call.is_write() && in_package(package, &call.path()).is_some()
}

fn last_name(path: &str) -> &str {
    path.rsplit('.').next().unwrap_or(path)
}

/// A position as [`crate::run::Watch::telling`] gives it.
fn only(position: Option<usize>) -> &'static [usize] {
    position.and_then(|position| [0, 1, 2, 3].get(position..=position)).unwrap_or_default()
}
