//! The rules for PHP.

mod classes;
mod commands;
mod doctrine;
mod environment;
mod laravel;
mod symfony;

use codelore_facts::has_word;

use crate::application::Topic::{self, Entities, Routes, Settings, Tasks};
use crate::application::{Gap, GapCause, Place};
use crate::codebase::Codebase;
use crate::findings::Findings;
use crate::rule::Family;
use crate::run::{Idioms, Suppliers};

pub(crate) const FAMILY: Family = Family {
    language: "php",
    rules: &[
        &commands::RULE,
        &doctrine::RULE,
        &environment::RULE,
        &laravel::models::RULE,
        &laravel::routes::RULE,
        &symfony::RULE,
    ],
    clients: &[],
    idioms: Idioms {
        converting: &["base_path", "realpath", "strval", "trim"],
        as_methods: &[("array_merge", "concat"), ("strtolower", "lower"), ("strtoupper", "upper")],
        ..Idioms::NONE
    },
    prepare,
    unruled: &[
        ("ApiPlatform", "API Platform", Routes),
        ("Cake.Routing", "CakePHP", Routes),
        ("CodeIgniter", "CodeIgniter", Routes),
        ("Drupal", "Drupal", Routes),
        ("EasyCorp", "EasyAdmin", Routes),
        ("FOS.RestBundle", "FOSRestBundle", Routes),
        ("FastRoute", "FastRoute", Routes),
        ("Filament", "Filament", Routes),
        ("Laminas.Mvc", "Laminas", Routes),
        ("Laravel.Fortify", "Fortify", Routes),
        ("Laravel.Lumen", "Lumen", Routes),
        ("Laravel.Nova", "Nova", Routes),
        ("Laravel.Passport", "Passport", Routes),
        ("Mezzio", "Mezzio", Routes),
        ("Slim", "Slim", Routes),
        ("Spatie.RouteAttributes", "Laravel Route Attributes", Routes),
        ("Symfony.Component.Routing.Loader", "Symfony's route loaders", Routes),
        ("yii", "Yii", Routes),
        ("Cake.ORM", "CakePHP", Entities),
        ("Cycle", "Cycle ORM", Entities),
        ("Doctrine.ODM", "Doctrine ODM", Entities),
        ("Propel", "Propel", Entities),
        ("yii.db", "Yii", Entities),
        ("Symfony.Component.Config.Definition", "Symfony Config", Settings),
        ("Illuminate.Contracts.Queue", "Laravel's queues", Tasks),
        ("Symfony.Component.Messenger", "Symfony Messenger", Tasks),
    ],
};

/// A web server runs any file of PHP as a page, and much code needs no import to use a database.
fn prepare(codebase: Codebase<'_>, found: &mut Findings) -> Suppliers {
    const UNIMPORTED: [(&str, &str, Topic); 5] = [
        ("$_GET $_POST $_REQUEST", "a page that reads its request by itself", Routes),
        ("register_rest_route", "WordPress", Routes),
        ("$wpdb register_post_type", "WordPress", Entities),
        ("get_option", "WordPress", Settings),
        (
            "mysqli_query pg_query fetchAll fetchColumn fetch_assoc",
            "SQL that PHP sends by itself",
            Entities,
        ),
    ];
    let mut left = UNIMPORTED.to_vec();
    for (file, _) in codebase.own_files().filter(|(_, path)| path.ends_with(".php")) {
        if !codebase.project.is_source(file) {
            continue;
        }
        let facts = codebase.project.facts(file);
        for (_, what, topic) in
            left.extract_if(.., |(names, ..)| facts.names().any(|it| has_word(names, it)))
        {
            let cause = if what == "WordPress" { GapCause::NoRule } else { GapCause::NotFollowed };
            found.gaps.push(Gap {
                topic,
                cause: cause(what.to_owned()),
                place: Place::line_of(file, 1),
            });
        }
    }
    environment::read_placeholders(codebase, found);
    Suppliers::default()
}
