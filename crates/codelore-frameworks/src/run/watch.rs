//! What the rules of one language ask the evaluator to look out for.

use codelore_facts::SymbolId;
use rustc_hash::FxHashMap;

/// Each entry is a dotted path from outside the repository, and stands for all that lies below it.
/// A file that imports or names one is run. `express()` is the call of a package and what that gives,
/// without the package's other members.
#[derive(Clone, Copy)]
pub(crate) struct Watch {
    /// The rule is left out unless some file imports one of these packages. With none, it never is.
    pub(crate) needs: &'static [&'static str],
    /// What these make is followed wherever it is passed, and so is all that it gives in turn.
    pub(crate) routers: &'static [&'static str],
    /// What these make is followed, but not what its methods give: a client, a parser of flags.
    pub(crate) objects: &'static [&'static str],
    /// Functions, decorators, annotations and bases.
    pub(crate) names: &'static [&'static str],
    /// Exact paths of things whose every member or key that is read is logged, as `process.env`.
    pub(crate) tables: &'static [&'static str],
    /// The names of watched methods and functions that hand a router to a function of ours.
    pub(crate) callbacks: &'static [&'static str],
    /// The positions of the arguments that the rule reads in a call, where those are not the first two.
    /// A function that hands one of its parameters on as such an argument is run for each caller.
    pub(crate) telling: fn(path: &str) -> Option<&'static [usize]>,
    /// An import from one of these has the rules applied, but has no file run. That is enough for a
    /// rule that reads only declarations, and asks for each one that it needs.
    pub(crate) packages: &'static [&'static str],
    /// The names of watched decorators whose result takes the place of the function, as a group of
    /// commands does. The function then has the members of that result.
    pub(crate) replacing: &'static [&'static str],
    /// A test file that has one of these names is run. That finds a member which a library's base
    /// class brings, and to which the binder gives no path.
    pub(crate) in_tests: &'static [&'static str],
    /// Whether a file is run for its path alone.
    pub(crate) has_file: fn(path: &str) -> bool,
}

impl Watch {
    pub(crate) const NOTHING: Watch = Watch {
        needs: &[],
        routers: &[],
        objects: &[],
        names: &[],
        tables: &[],
        callbacks: &[],
        telling: |_| None,
        packages: &[],
        replacing: &[],
        in_tests: &[],
        has_file: |_| false,
    };

    pub(crate) fn paths(&self) -> impl Iterator<Item = &'static str> {
        [self.routers, self.objects, self.names, self.tables].into_iter().flatten().copied()
    }
}

/// How a language and its common libraries pass values on.
#[derive(Clone, Copy)]
pub(crate) struct Idioms {
    /// Where every parameter has a type, the paths of those that may hold a name or a URL. An id
    /// or a record in a URL is then no reason to run a function for each of its callers.
    pub(crate) name_types: Option<&'static [&'static str]>,
    /// Methods that give their receiver, as `clone` and `unwrap` do.
    pub(crate) keeping: &'static [&'static str],
    /// Methods that give their receiver, or else their argument or its result.
    pub(crate) falling_back: &'static [&'static str],
    /// Methods that give what their argument makes of their receiver, as `then` does.
    pub(crate) continuing: &'static [&'static str],
    /// Paths of functions that give their first argument, as `str` does.
    pub(crate) converting: &'static [&'static str],
    /// Paths of functions that may give one of their arguments, with its position and its keyword.
    pub(crate) defaulting: &'static [(&'static str, usize, &'static str)],
    /// Paths of functions that do what a method of their first argument does: see `builtins.rs`.
    pub(crate) as_methods: &'static [(&'static str, &'static str)],
    /// Paths of constants, each with the string that it is.
    pub(crate) constants: &'static [(&'static str, &'static str)],
    /// Whether routers and clients are known by their types. A function that names none is then not
    /// run, and a test enters one of the application only to hand it a string, which may be a URL.
    pub(crate) is_typed: bool,
    /// The methods that a test runner calls on an instance before each of the others.
    pub(crate) preparing: &'static [&'static str],
    /// Whether a wrapper takes a name or a URL as a parameter of its own. A field of a parameter,
    /// such as a client's base URL, then asks for no callers, as those lead to most of a program.
    pub(crate) has_plain_wrappers: bool,
    /// The path of a thing that a framework fills with variables of ours, and what finds those.
    pub(crate) mirror: Option<(&'static str, FindVariables)>,
}

type FindVariables = fn(crate::codebase::Codebase<'_>) -> Vec<SymbolId>;

impl Idioms {
    pub(crate) const NONE: Idioms = Idioms {
        name_types: None,
        keeping: &[],
        falling_back: &[],
        continuing: &[],
        converting: &[],
        defaulting: &[],
        as_methods: &[],
        constants: &[],
        is_typed: false,
        preparing: &[],
        has_plain_wrappers: false,
        mirror: None,
    };
}

/// For a function whose parameters a framework fills: each name, and what gives it.
pub(crate) type Suppliers = FxHashMap<SymbolId, Vec<(String, Supplier)>>;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Supplier {
    /// The result of a function of ours.
    Own(SymbolId),
    /// A thing of the framework's own, by its path. The file of a function that takes one is run.
    Outside(&'static str),
}

/// What the watches say of one path.
#[derive(Clone, Copy, Default)]
pub(super) struct Interest {
    pub(super) is_watched: bool,
    pub(super) is_followed: bool,
    pub(super) is_router: bool,
    pub(super) is_table: bool,
}

impl Interest {
    pub(super) fn of(watches: &[Watch], path: &str) -> Interest {
        let mut interest = Interest::default();
        for watch in watches {
            let rests = |all: &'static [&str]| all.iter().filter_map(|top| below(top, path));
            let is_it =
                |top: &str| below(top, path).is_some() || top.strip_suffix("()") == Some(path);
            interest.is_watched |= watch.paths().any(is_it);
            interest.is_router |= rests(watch.routers).next().is_some() && path.contains('(');
            interest.is_followed |= rests(watch.objects).any(|rest| rest == "()");
            interest.is_table |= watch.tables.contains(&path);
        }
        let is_followed = interest.is_followed || interest.is_router || interest.is_table;
        Interest { is_followed, ..interest }
    }
}

/// What follows `top` in a path that is it, or one of its members or results.
pub(crate) fn below<'path>(top: &str, path: &'path str) -> Option<&'path str> {
    path.strip_prefix(top).filter(|rest| rest.is_empty() || rest.starts_with(['.', '(']))
}

/// A path as the watches write it: with no major version, as in `echo/v4`, and with dots for `::` and `\`.
pub(crate) fn plain_path(path: &str) -> String {
    let mut plain = path.replace("::", ".").replace('\\', ".");
    // Deno names the registry and the version, as in `npm:express@4.19.Router`.
    if let Some(named) = path.strip_prefix("npm:").or(path.strip_prefix("jsr:")) {
        let at = named.rfind('@').filter(|&at| at > 0).unwrap_or(named.len());
        let rest =
            named[at..].trim_start_matches(|it: char| it.is_ascii_digit() || "@^~.".contains(it));
        let dot = if rest.is_empty() || rest.starts_with(['/', '(']) { "" } else { "." };
        plain = format!("{}{dot}{rest}", &named[..at]);
    }
    let version = plain.match_indices("/v").find_map(|(start, _)| {
        let rest = plain[start + 2..].trim_start_matches(|digit: char| digit.is_ascii_digit());
        let end = plain.len() - rest.len();
        (end > start + 2 && (rest.is_empty() || rest.starts_with(['.', '/']))).then_some(start..end)
    });
    version.into_iter().for_each(|version| plain.replace_range(version, ""));
    plain
}
