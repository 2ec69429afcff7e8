//! What a task is for, by its name and by what it runs.

use codelore_facts::paths;
use codelore_formats::shell;
use heck::ToSnakeCase;

use super::has_word;
use crate::application::TaskKind::{self, Build, Lint, Other, Run, Test};

/// A name's first word decides if it is here, then any word for a chore, and then its last.
const NAMES: [(TaskKind, &str); 5] = [
    (Test, "test tests e2e unittest unittests pytest coverage"),
    (Lint, "linter linters fmt format typecheck clippy vet prettier mypy"),
    (Build, "build compile bundle"),
    (Run, "dev start serve runserver"),
    (
        Other,
        "clean deploy release publish install uninstall setup migrate migration migrations \
        seed generate gen update bump help db push download stop",
    ),
];
/// These decide only as the whole name, and where the commands do not.
const VAGUE_NAMES: [(TaskKind, &str); 3] = [
    (Run, "run server up watch preview"),
    (Lint, "check types type_check check_types validate"),
    (Build, "all dist package"),
];

/// Programs, some with their subcommands. The first that fits decides.
const TOOLS: [(TaskKind, &str); 5] = [
    (Other, "playwright install,cypress install,tsc --init,pre-commit install,ginkgo version"),
    (
        Test,
        "pytest,py.test,unittest,tox,nox,jest,vitest,mocha,ava,tap,karma,jasmine,\
        playwright test,cypress run,node --test,bun test,deno test,ng test,react-scripts test,\
        go test,gotestsum,ginkgo,cargo test,cargo nextest,cargo llvm-cov,cargo tarpaulin,\
        mvn test,mvn verify,gradle test,gradle check,manage.py test,runtests.py,hatch test,\
        rspec,phpunit,ctest,dotnet test",
    ),
    (
        Lint,
        "eslint,prettier,biome,oxlint,oxfmt,stylelint,standard,xo,knip,svelte-check,next lint,\
        ng lint,astro check,deno lint,deno fmt,deno check,ruff,flake8,pylint,black,isort,mypy,\
        pyright,ty check,bandit,codespell,typos,pre-commit,prek,golangci-lint,staticcheck,\
        govulncheck,gofmt,gofumpt,goimports,go vet,go fmt,cargo clippy,cargo fmt,cargo check,\
        cargo deny,cargo audit,rustfmt,shellcheck,hadolint,markdownlint,yamllint,buf lint,\
        rubocop",
    ),
    (
        Build,
        "tsc,tsup,tsdown,webpack,rollup,esbuild,babel,vite build,next build,nuxt build,\
        nuxi build,nest build,ng build,astro build,react-scripts build,bun build,deno compile,\
        go build,cargo build,mvn package,mvn install,mvn compile,gradle build,gradle assemble,\
        uv build,poetry build,hatch build,build,docker build,docker buildx build,\
        docker compose build,cmake",
    ),
    (
        Run,
        "vite,next dev,next start,nuxt dev,nuxi dev,nest start,ng serve,astro dev,nodemon,\
        react-scripts start,uvicorn,gunicorn,flask run,fastapi dev,fastapi run,\
        manage.py runserver,streamlit run,docker compose up,docker-compose up,\
        mvn spring-boot:run,gradle bootRun,air",
    ),
];
/// What only starts the program that follows it.
const LAUNCHERS: &str = "npx,bunx,uvx,pnpm exec,pnpm dlx,npm exec,yarn exec,yarn dlx,uv run,\
    poetry run,pipenv run,pipx run,bundle exec,coverage run,cross-env,dotenv,env,time,sudo,exec,\
    xvfb-run,nyc,c8,python,python3,bash,sh";
/// What runs a task of the project by its name.
const RUNNERS: &str = "npm run,pnpm run,yarn run,bun run,deno task,turbo run,hatch run,pdm run,\
    npm,pnpm,yarn,turbo,make,just,task,poe,run-s,run-p,npm-run-all";

pub(super) fn of_task(name: &str, script: &str) -> TaskKind {
    let by_commands = || {
        let script = script.replace(['(', ')'], " ");
        let commands = shell::commands(&script);
        let kinds: Vec<TaskKind> =
            commands.iter().filter_map(|command| Some(of_command(&command.words)?.kind)).collect();
        // What builds and then tests is there to test.
        [Test, Run, Build, Lint].into_iter().find(|kind| kinds.contains(kind))
    };
    let by_vague_name = || among(&VAGUE_NAMES, &name.to_snake_case());
    of_name(name).or_else(by_commands).or_else(by_vague_name).unwrap_or(Other)
}

fn of_name(name: &str) -> Option<TaskKind> {
    let name = name.to_snake_case();
    let kind = |word: &str| among(&NAMES, word).or((word.ends_with("lint")).then_some(Lint));
    let kinds: Vec<Option<TaskKind>> = name.split('_').map(kind).collect();
    let chore = kinds.contains(&Some(Other)).then_some(Other);
    kinds.first()?.or(chore).or(*kinds.last()?)
}

fn among(table: &[(TaskKind, &str)], word: &str) -> Option<TaskKind> {
    table.iter().find(|(_, words)| has_word(words, word)).map(|&(kind, _)| kind)
}

/// What a command turns out to run.
pub(super) struct Meaning {
    pub(super) kind: TaskKind,
    /// The same for all commands that differ only in how they start it and in their options.
    pub(super) tool: String,
    /// Whether that is a task that the project declares elsewhere.
    pub(super) is_declared: bool,
}

pub(super) fn of_command(words: &[String]) -> Option<Meaning> {
    let words = significant(words);
    let mut rest = &words[..];
    while let Some(launcher) = starting(LAUNCHERS, rest) {
        rest = &rest[launcher.split(' ').count()..];
    }
    if let Some(runner) = starting(RUNNERS, rest) {
        rest = &rest[runner.split(' ').count()..];
        // Package managers also run the programs of the packages that they have installed.
        if rest.first().is_none_or(|&name| name == "build") || of_tool(rest).is_none() {
            let name = *rest.first()?;
            return Some(Meaning {
                kind: of_name(name)?,
                tool: name.to_owned(),
                is_declared: true,
            });
        }
    }
    of_tool(rest).or_else(|| {
        let script = rest.first().filter(|program| program.ends_with(".sh"))?;
        Some(Meaning {
            kind: of_name(paths::stem(script))?,
            tool: (*script).to_owned(),
            is_declared: false,
        })
    })
}

fn of_tool(words: &[&str]) -> Option<Meaning> {
    let (kind, tool) =
        TOOLS.iter().find_map(|&(kind, tools)| Some((kind, starting(tools, words)?)))?;
    let kind = match tool {
        "tsc" if words.contains(&"--noEmit") => Lint,
        "webpack" if words.contains(&"serve") => Run,
        _ => kind,
    };
    Some(Meaning { kind, tool: tool.to_owned(), is_declared: false })
}

/// The words that tell what runs, with programs by their plain names.
fn significant(words: &[String]) -> Vec<&str> {
    const TELLING_OPTIONS: &str = "--test --noEmit --init";
    const OPTIONS_WITH_VALUES: &str = "--filter -F --prefix --workspace --cwd --dir -C -f --file -e \
        --with --group --extra --python --project --directory --package -pl --only-group";
    let mut kept = Vec::new();
    for (index, word) in words.iter().enumerate() {
        let is_value = index > 0 && has_word(OPTIONS_WITH_VALUES, &words[index - 1]);
        let is_option = word.starts_with(['-', '+']) && !has_word(TELLING_OPTIONS, word);
        match paths::file_name(word) {
            _ if is_value || is_option || word.contains('=') => {}
            "clean" if matches!(kept[..], ["mvn" | "gradle"]) => {}
            "mvnw" => kept.push("mvn"),
            "gradlew" => kept.push("gradle"),
            name => kept.push(name),
        }
    }
    kept
}

/// The first of the phrases, which commas separate, that the words start with.
fn starting<'p>(phrases: &'p str, words: &[&str]) -> Option<&'p str> {
    phrases.split(',').find(|phrase| {
        phrase.split(' ').enumerate().all(|(index, word)| words.get(index) == Some(&word))
    })
}
