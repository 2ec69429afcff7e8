//! Django and its REST framework.

pub(super) mod commands;
mod fields;
mod models;
mod rest;
pub(super) mod settings;
mod urls;
mod views;

use self::settings::Settings;
use super::modules::Modules;
use crate::findings::Findings;
use crate::rule::Rule;
use crate::run::{Run, Watch};

pub(super) const RULE: Rule = Rule {
    watch: Watch {
        needs: &["django", "rest_framework"],
        routers: &[
            "rest_framework.routers.DefaultRouter",
            "rest_framework.routers.SimpleRouter",
            "rest_framework_nested.routers.DefaultRouter",
            "rest_framework_nested.routers.SimpleRouter",
            "rest_framework_nested.routers.NestedDefaultRouter",
            "rest_framework_nested.routers.NestedSimpleRouter",
        ],
        names: &["django.urls.path", "django.urls.re_path", "django.conf.urls.url"],
        in_tests: &["client", "async_client", "reverse"],
        packages: &["django"],
        ..Watch::NOTHING
    },
    apply,
};

fn apply(run: &Run<'_>, _: &Findings, found: &mut Findings) {
    let (modules, settings) = (Modules::new(run.codebase()), Settings::new(run));
    settings.list(found);
    urls::read(run, &modules, &settings, found);
    models::read(run, &settings, found);
}
