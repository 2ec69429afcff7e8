//! The middle of each page, a module for each kind.

mod ask;
mod code;
pub(crate) mod map;
pub(crate) mod pack;
mod rank;
mod search;
mod symbol;
mod wiki;

use codelore_api::Error;

use crate::frame::View;
use crate::route::{Route, Tool};
use crate::server::parameters::Parameters;
use crate::site::{Site, is_folder};

pub(crate) fn of(site: &Site<'_>, route: &Route, given: &Parameters) -> Result<View, Error> {
    match route {
        Route::Home => wiki::home(site),
        Route::Page(id) => wiki::page(site, id),
        Route::Drift => wiki::drift(site),
        Route::Code(path) if is_folder(path) => code::folder(site, path),
        Route::Code(path) => code::file(site, path),
        Route::Map(scope) => map::map(site, scope),
        Route::Rank(by) => rank::ranking(site, *by),
        Route::Tool(Tool::Search) => search::search(site, given),
        Route::Tool(Tool::Symbol) => symbol::symbol(site, given),
        Route::Tool(Tool::Pack) => pack::pack(site, given),
        Route::Tool(Tool::Ask) => ask::ask(site, given),
    }
}
