//! The libraries of routers, and what each of their methods does.

use self::Library::*;
use crate::application::Route;
use crate::go::in_package;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Library {
    Standard,
    Gin,
    Echo,
    Chi,
    Gorilla,
    Fiber,
}

pub(super) enum Action {
    /// It adds a route with this method. Without one, its first argument has the methods.
    Add(Option<String>),
    /// The same, with a pattern that may start with a method.
    AddPattern,
    /// It serves files, at its first argument and this ending.
    Serve(&'static str),
    /// It makes a router inside its receiver. Middleware follows the prefix, if there is one.
    Group {
        has_prefix: bool,
    },
    /// The same, and it hands that router to a function.
    Nest {
        has_prefix: bool,
    },
    Mount,
    Use,
}

impl Library {
    /// The library that a path lies in, and the rest of that path.
    pub(super) fn of(path: &str) -> Option<(Library, &str)> {
        let mut all = [Standard, Gin, Echo, Chi, Gorilla, Fiber].into_iter();
        all.find_map(|library| Some((library, in_package(library.package(), path)?)))
    }

    pub(super) fn package(self) -> &'static str {
        match self {
            Standard => "net/http",
            Gin => "github.com/gin-gonic/gin",
            Echo => "github.com/labstack/echo",
            Chi => "github.com/go-chi/chi",
            Gorilla => "github.com/gorilla/mux",
            Fiber => "github.com/gofiber/fiber",
        }
    }

    pub(super) fn name(self) -> &'static str {
        match self {
            Standard => "net/http",
            Gin => "Gin",
            Echo => "Echo",
            Chi => "chi",
            Gorilla => "gorilla/mux",
            Fiber => "Fiber",
        }
    }

    pub(super) fn is_constructor(self, function: &str) -> bool {
        matches!(
            (self, function),
            (Standard, "NewServeMux")
                | (Gin, "New" | "Default")
                | (Echo, "New" | "NewWithConfig")
                | (Chi, "NewRouter" | "NewMux")
                | (Gorilla, "NewRouter")
                | (Fiber, "New")
        )
    }

    /// For a value of a type of routers, whether that type shows that it has no prefix.
    pub(super) fn is_root_type(self, value: &str) -> Option<bool> {
        match (self, value.strip_suffix("()")?) {
            (Standard, "ServeMux") | (Gin, "Engine") | (Echo, "Echo") | (Fiber, "App") => {
                Some(true)
            }
            (Gin, "RouterGroup" | "IRouter" | "IRoutes")
            | (Echo, "Group")
            | (Chi, "Router" | "Mux")
            | (Gorilla, "Router")
            | (Fiber, "Router" | "Group") => Some(false),
            _ => None,
        }
    }

    /// gorilla/mux builds a route in several calls, and has a file of its own.
    pub(super) fn action(self, method: &str) -> Option<Action> {
        Some(match (self, method) {
            (Standard | Chi, "Handle" | "HandleFunc") => Action::AddPattern,
            (Gin | Echo, "Any") | (Fiber, "All") => Action::Add(Some(Route::ANY.to_owned())),
            (Gin, "Handle" | "Match")
            | (Echo, "Add" | "Match")
            | (Chi, "Method" | "MethodFunc")
            | (Fiber, "Add") => Action::Add(None),
            (Gin | Echo | Chi | Fiber, _) if is_method(&method.to_uppercase()) => {
                Action::Add(Some(method.to_uppercase()))
            }
            (Gin, "Static" | "StaticFS") => Action::Serve("/*filepath"),
            (Echo, "Static" | "StaticFS") | (Fiber, "Static") => Action::Serve("/*"),
            (Gin, "StaticFile" | "StaticFileFS") | (Echo, "File" | "FileFS") => Action::Serve(""),
            (Gin | Echo | Fiber, "Group") => Action::Group { has_prefix: true },
            (Chi, "With") => Action::Group { has_prefix: false },
            (Chi | Fiber, "Route") | (Fiber, "RouteChain") => Action::Nest { has_prefix: true },
            (Chi, "Group") | (Echo, "Host") => Action::Nest { has_prefix: false },
            (Chi | Fiber, "Mount") => Action::Mount,
            (Gin | Echo | Chi | Fiber, "Use") | (Echo, "Pre") => Action::Use,
            _ => return None,
        })
    }
}

fn is_method(name: &str) -> bool {
    ["CONNECT", "DELETE", "GET", "HEAD", "OPTIONS", "PATCH", "POST", "PUT", "TRACE"].contains(&name)
}
