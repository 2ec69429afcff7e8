//! What the runners and libraries of tests do: what they start, and how they are called.

mod commands;
mod pytest;

pub use commands::{TestCommands, test_commands};
pub use pytest::configured_tests;

/// What a test can run without naming it, from the least to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Starts {
    /// The application in the test's own language, with all that its framework finds.
    OwnApplication,
    /// That, and the programs in any language.
    Programs,
    /// Every application, as a browser or a client of a running server does.
    Everything,
}

const STARTERS: [(Starts, &str); 3] = [
    (
        Starts::OwnApplication,
        "django.test rest_framework.test pytest_django django.core.management runpy \
         org.springframework.boot.test org.springframework.test io.quarkus.test \
         io.micronaut.test io.dropwizard.testing org.jboss.arquillian @nuxt/test-utils \
         Illuminate.Foundation.Testing Laravel.Lumen.Testing Orchestra.Testbench Pest.Laravel \
         Symfony.Bundle.FrameworkBundle.Test ApiPlatform.Symfony.Bundle.Test Drupal.KernelTests \
         Drupal.Tests.BrowserTestBase Cake.TestSuite Codeception",
    ),
    (
        Starts::Programs,
        "subprocess pexpect os/exec github.com/rogpeppe/go-internal/testscript child_process \
         node:child_process execa cross-spawn std::process::Command tokio::process assert_cmd \
         snapbox trycmd escargot Symfony.Component.Process",
    ),
    (
        Starts::Everything,
        "playwright @playwright/test puppeteer cypress selenium selenium-webdriver webdriverio \
         org.openqa.selenium com.microsoft.playwright io.restassured fantoccini thirtyfour \
         Laravel.Dusk Symfony.Component.Panther Facebook.WebDriver Behat",
    ),
];

/// What a test starts without an import, in a language that can write a whole path in its place.
pub fn what_names_start(has_name: impl Fn(&str) -> bool) -> Option<Starts> {
    const PATHS: &str = "process::Command assert_cmd snapbox trycmd escargot ProcessBuilder \
        proc_open shell_exec passthru WP_UnitTestCase";
    PATHS.split(' ').any(|path| path.split("::").all(&has_name)).then_some(Starts::Programs)
}

/// What a test starts that imports `taken`, which may be empty, from `specifier`.
pub fn what_import_starts(specifier: &str, taken: &str) -> Option<Starts> {
    let specifier = specifier.replace('\\', ".");
    let paths = [format!("{specifier}.{taken}"), format!("{specifier}::{taken}")];
    let is_below = |top: &str| {
        let mut rests = paths.iter().filter_map(|path| path.strip_prefix(top));
        rests.any(|rest| rest.starts_with(['.', '/', ':']) || rest.is_empty())
    };
    STARTERS.iter().rfind(|(_, tops)| tops.split(' ').any(is_below)).map(|&(starts, _)| starts)
}
