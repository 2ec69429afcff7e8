//! Background jobs and injected dependencies.

use expect_test::expect;

use crate::{check_links, check_tasks};

#[test]
fn jobs_have_schedules_and_handlers() {
    check_tasks(
        r#"
//- go.mod
module shop
//- jobs.go
package jobs
import ("github.com/hibiken/asynq"; "github.com/robfig/cron/v3")
const Digest = "mail:digest"
type report struct{}
func (report) Run() {}
func sweep() {}
func send() {}
func Start(scheduler *asynq.Scheduler) {
    clock := cron.New()
    clock.AddFunc("@hourly", sweep)
    clock.AddJob("0 6 * * *", report{})
    asynq.NewServeMux().HandleFunc(Digest, send)
    scheduler.Register("@daily", asynq.NewTask(Digest, nil))
}
"#,
        expect![[r#"
            Test test go.mod:1 $ go test ./...
            Lint vet go.mod:1 $ go vet ./...
            Build build go.mod:1 $ go build ./...
            Job mail:digest jobs.go:12 runs jobs.go#send # @daily
            Job report.Run jobs.go:11 runs jobs.go#report.Run # 0 6 * * *
            Job sweep jobs.go:10 runs jobs.go#sweep # @hourly
        "#]],
    );
}

#[test]
fn a_provider_is_found_by_its_type() {
    check_links(
        r#"
//- go.mod
module shop
//- main.go
package main
import "go.uber.org/fx"
type Store struct{}
type Server struct{}
func newStore() (*Store, error) { return nil, nil }
func unlisted() *Store { return nil }
func newServer(store *Store) *Server { return nil }
func start(*Server) {}
func main() { fx.New(fx.Provide(newStore, fx.Annotate(newServer)), fx.Invoke(start)) }
"#,
        expect![[r#"
            main.go#newServer -> main.go#newStore Injection
            main.go#start -> main.go#newServer Injection
        "#]],
    );
}

#[test]
fn inline_jobs_are_told_apart() {
    check_tasks(
        r#"
//- jobs.go
package jobs
import "github.com/robfig/cron/v3"
func Start() {
    clock := cron.New()
    clock.AddFunc("@daily", func() {})
    clock.AddFunc("@daily", func() {})
}
"#,
        expect![[r#"
            Job Start at line 5 jobs.go:5 # @daily
            Job Start at line 6 jobs.go:6 # @daily
        "#]],
    );
}

#[test]
fn dig_and_wire_have_providers() {
    check_links(
        r#"
//- go.mod
module shop
//- dug/main.go
package main
import "go.uber.org/dig"
type Store struct{}
func newStore() (*Store, error) { return nil, nil }
func start(store *Store) {}
func stop(store *Store) {}
func finish(container *dig.Container) { container.Invoke(stop) }
func main() {
    container := dig.New()
    container.Provide(newStore)
    container.Invoke(start)
}
//- wired/wire.go
//go:build wireinject

package main
import "github.com/google/wire"
type Pool struct{}
type Server struct{}
func newPool() (*Pool, func(), error) { return nil, nil, nil }
func newServer(pool *Pool) Server { return Server{} }
var storage = wire.NewSet(newPool)
func build() Server { panic(wire.Build(storage, newServer)) }
"#,
        expect![[r#"
            dug/main.go#start -> dug/main.go#newStore Injection
            dug/main.go#stop -> dug/main.go#newStore Injection
            wired/wire.go#newServer -> wired/wire.go#newPool Injection
        "#]],
    );
}
