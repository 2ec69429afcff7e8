//! What a Nest application puts before its controllers: a prefix, versions and guards.

use super::middleware::Pattern;
use super::{Decorators, Modules, joined};
use crate::application::Place;
use crate::javascript::configuration::configured_texts;
use crate::javascript::shared::{flattened, option};
use crate::run::{Call, Run, Value};

pub(super) const MAKERS: &[&str] = &[
    "@nestjs/core.NestFactory.create",
    "@nestjs/common.INestApplication",
    "@nestjs/platform-express.NestExpressApplication",
    "@nestjs/platform-fastify.NestFastifyApplication",
];

#[derive(Default)]
pub(super) struct Application<'run, 'a> {
    pub(super) made_by: Option<Call<'run, 'a>>,
    pub(super) modules: Modules<'run, 'a>,
    pub(super) guards: Vec<String>,
    /// The call of `setGlobalPrefix`.
    prefix: Option<Call<'run, 'a>>,
    prefixes: Vec<String>,
    /// The call of `enableVersioning`.
    versioning: Option<Call<'run, 'a>>,
}

pub(super) fn all<'run, 'a>(
    run: &'run Run<'a>,
    decorators: &Decorators<'run, 'a>,
) -> Vec<Application<'run, 'a>> {
    let created = run.calls().filter(|call| call.is(MAKERS[0]));
    let mut all: Vec<_> = created.map(|call| Application::new(call, decorators)).collect();
    for call in run.calls() {
        let is_made = |it: &Value<'_, '_>| MAKERS.iter().any(|maker| it.is_below(maker));
        let Some(receiver) = call.receiver().filter(is_made) else { continue };
        let is_receiver = |application: &Application<'_, '_>| {
            let made = application.made_by.map(|made| made.result().id());
            receiver.alternatives().iter().any(|one| Some(one.id()) == made)
        };
        // One that is known only by its type may be any.
        let is_known = all.iter().any(is_receiver);
        for application in all.iter_mut().filter(|it| !is_known || is_receiver(it)) {
            match call.name().as_str() {
                "setGlobalPrefix" => {
                    let given = call.at(0).map(|prefix| configured_texts(run, prefix));
                    (application.prefix, application.prefixes) =
                        (Some(call), given.unwrap_or_default());
                }
                "enableVersioning" => application.versioning = Some(call),
                "useGlobalGuards" => {
                    application.guards.extend(call.arguments().into_iter().map(|it| label(run, it)))
                }
                "use" if call.at(1).is_none() => {
                    application.guards.extend(call.at(0).map(Value::label))
                }
                _ => {}
            }
        }
    }
    // A script may build the same modules without serving them, to write their OpenAPI file.
    let listens = |application: &Application<'_, '_>| {
        let made = application.made_by.map(|made| made.result().id());
        run.calls().any(|call| call.name() == "listen" && call.receiver().map(Value::id) == made)
    };
    if all.iter().any(listens) {
        all.retain(listens);
    }
    all
}

fn label(run: &Run<'_>, guard: Value<'_, '_>) -> String {
    guard.class().map_or_else(|| guard.label(), |it| run.codebase().project.name_of(it).to_owned())
}

impl<'run, 'a> Application<'run, 'a> {
    fn new(call: Call<'run, 'a>, decorators: &Decorators<'run, 'a>) -> Self {
        let modules = Modules::below(decorators, call.at(0).into_iter().collect());
        let guards = modules.providers.iter().filter_map(|&provider| {
            option(Some(provider), "provide").filter(|it| it.is("@nestjs/core.APP_GUARD"))?;
            let mut ways = ["useClass", "useExisting", "useFactory"].into_iter();
            ways.find_map(|way| option(Some(provider), way)).map(Value::label)
        });
        let guards = guards.collect();
        Application { made_by: Some(call), modules, guards, ..Application::default() }
    }

    pub(super) fn prefixed_at(&self) -> impl Iterator<Item = Place> {
        self.versioning.into_iter().chain(self.prefix).map(Call::place)
    }

    /// The URLs of a controller's path, each with the version that a request must ask for otherwise.
    pub(super) fn urls(
        &self,
        method: &str,
        path: &str,
        version: Option<Value<'_, '_>>,
    ) -> Vec<(String, Option<String>)> {
        let excluded = option(self.prefix.and_then(|call| call.at(1)), "exclude");
        let mut excluded = flattened(excluded.as_slice()).into_iter().map(Pattern::new);
        let is_bare = self.prefixes.is_empty() || excluded.any(|it| it.matches(method, path));
        let prefixes = if is_bare { &[String::new()][..] } else { &self.prefixes };
        let mut urls = Vec::new();
        for (segment, condition) in self.versions(version) {
            let joined = prefixes.iter().map(|prefix| joined(&[prefix, &segment, path]));
            urls.extend(joined.map(|url| (url, condition.clone())));
        }
        urls
    }

    fn versions(&self, own: Option<Value<'_, '_>>) -> Vec<(String, Option<String>)> {
        let Some(options) = self.versioning.map(|call| call.at(0)) else {
            return vec![Default::default()];
        };
        let is_in_url =
            option(options, "type").is_none_or(|kind| kind.is("@nestjs/common.VersioningType.URI"));
        let start = match option(options, "prefix") {
            Some(prefix) if prefix.is_false() => String::new(),
            Some(prefix) => prefix.texts().swap_remove(0),
            None => "v".to_owned(),
        };
        let listed = |versions: Value<'_, '_>| -> Vec<(String, Option<String>)> {
            let of_one = |version: Value<'_, '_>| match version.texts().swap_remove(0) {
                _ if version.is("@nestjs/common.VERSION_NEUTRAL") => Default::default(),
                version if is_in_url => (format!("{start}{version}"), None),
                version => (String::new(), Some(format!("version {version}"))),
            };
            versions.one_or_many().into_iter().map(of_one).collect()
        };
        let default = || option(options, "defaultVersion").map(listed);
        own.map(listed).or_else(default).unwrap_or_else(|| vec![Default::default()])
    }
}
