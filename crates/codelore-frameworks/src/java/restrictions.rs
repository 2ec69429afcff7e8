//! The annotations that guard a handler, and those that say when it exists at all.

use codelore_facts::SymbolId;

use super::annotated::Annotated;
use super::annotation::Annotation;

/// Of each group, a method's replaces that of its class. `PermitAll` does only that.
const GUARDS: &[&[&str]] = &[
    &["org.springframework.security.access.prepost.PreAuthorize"],
    &["org.springframework.security.access.prepost.PostAuthorize"],
    &["org.springframework.security.access.annotation.Secured"],
    &[
        PERMIT_ALL,
        "jakarta.annotation.security.RolesAllowed",
        "jakarta.annotation.security.DenyAll",
        "io.quarkus.security.Authenticated",
        "io.quarkus.security.PermissionsAllowed",
    ],
    &["org.apache.shiro.authz.annotation.RequiresAuthentication"],
    &["org.apache.shiro.authz.annotation.RequiresPermissions"],
    &["org.apache.shiro.authz.annotation.RequiresRoles"],
    &["cn.dev33.satoken.annotation.SaCheckLogin"],
    &["cn.dev33.satoken.annotation.SaCheckPermission"],
    &["cn.dev33.satoken.annotation.SaCheckRole"],
];
const PERMIT_ALL: &str = "jakarta.annotation.security.PermitAll";
/// An annotation that bears this has a filter of JAX-RS run first.
const NAME_BINDING: &str = "jakarta.ws.rs.NameBinding";

const CONDITIONS: &[&str] = &[
    "org.springframework.context.annotation.Profile",
    "org.springframework.context.annotation.Conditional",
    "io.quarkus.arc.profile.IfBuildProfile",
    "io.quarkus.arc.profile.UnlessBuildProfile",
    "io.quarkus.arc.properties.IfBuildProperty",
    "io.quarkus.arc.properties.UnlessBuildProperty",
];
const BOOT_CONDITIONS: &str = "org.springframework.boot.autoconfigure.condition";

/// Each group with the definitions that bear one of it, so that no other is looked at.
pub(super) struct Guards(Vec<(&'static [&'static str], Vec<SymbolId>)>);

impl Guards {
    pub(super) fn new(annotated: &Annotated<'_, '_>) -> Guards {
        let groups = GUARDS.iter().copied().chain([&[NAME_BINDING][..]]);
        Guards(groups.map(|group| (group, annotated.bearers(group))).collect())
    }

    /// `methods` is a handler and what it overrides, and `classes` is its class and the bases of that.
    pub(super) fn of(
        &self,
        annotated: &Annotated<'_, '_>,
        classes: &[SymbolId],
        methods: &[SymbolId],
    ) -> Vec<String> {
        let mut guards = Vec::new();
        for (group, bearers) in &self.0 {
            let bearing =
                methods.iter().chain(classes).filter(|it| bearers.binary_search(it).is_ok());
            let count = if group == &[NAME_BINDING] { usize::MAX } else { 1 };
            for bearer in bearing.take(count).filter_map(|&it| annotated.run.declaration(it)) {
                let paths = group.iter().filter(|&&path| path != PERMIT_ALL);
                let all = paths.flat_map(|path| Annotation::all_on(annotated.run, bearer, path));
                guards.extend(all.map(|guard| guard.shown()));
            }
        }
        guards
    }
}

/// What must hold for a bean to exist: the conditions on it and on the classes around it.
pub(super) fn condition(run: &crate::run::Run<'_>, bean: SymbolId) -> Option<String> {
    let project = run.codebase().project;
    let around = std::iter::successors(Some(bean), |&inner| project.parent_of(inner));
    let mut all = Vec::new();
    for declaration in around.filter_map(|symbol| run.declaration(symbol)) {
        let own = declaration.decorators().into_iter().filter(|&call| {
            let composed = call.callee().symbol().and_then(|own| run.declaration(own));
            let mut calls = composed.into_iter().flat_map(|own| own.decorators()).chain([call]);
            calls.any(|call| {
                CONDITIONS.iter().any(|path| call.is(path))
                    || call.callee().is_below(BOOT_CONDITIONS)
                        && call.name().starts_with("ConditionalOn")
            })
        });
        all.splice(0..0, own.map(|call| Annotation::new(call).shown()));
    }
    (!all.is_empty()).then(|| all.join(" and "))
}
