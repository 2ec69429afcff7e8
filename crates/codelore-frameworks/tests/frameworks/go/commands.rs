//! Subcommands.

use expect_test::expect;

use crate::check_tasks;

#[test]
fn cobra_commands_form_a_tree() {
    check_tasks(
        r#"
//- go.mod
module shop
//- main.go
package main
import "shop/cmd"
func main() { cmd.Root.Execute() }
//- cmd/db.go
package cmd
import "github.com/spf13/cobra"
func init() { Root.AddCommand(database()) }
func database() *cobra.Command {
    db := &cobra.Command{Use: "db"}
    db.AddCommand(&cobra.Command{Use: "migrate [step]", Short: "Change the schema", RunE: migrate})
    return db
}
func migrate(*cobra.Command, []string) error { return nil }
var stray = &cobra.Command{Use: "stray"}
//- cmd/root.go
package cmd
import "github.com/spf13/cobra"
var Root = &cobra.Command{Use: "app"}
"#,
        expect![[r#"
            Test test go.mod:1 $ go test ./...
            Lint vet go.mod:1 $ go vet ./...
            Build build go.mod:1 $ go build ./...
            Program shop main.go:3 $ go run .
            Program shop db cmd/db.go:5 $ go run . db
            Program shop db migrate cmd/db.go:6 $ go run . db migrate runs cmd/db.go#migrate # Change the schema
            cmd/db.go:10 not followed: the command `stray`, whose parent is not known
        "#]],
    );
}

#[test]
fn urfave_commands_are_listed_in_their_parents() {
    check_tasks(
        r#"
//- go.mod
module shop
//- main.go
package main
import "github.com/urfave/cli/v2"
func add(*cli.Context) error { return nil }
func main() {
    app := cli.NewApp()
    app.Commands = []*cli.Command{
        {Name: "user", Subcommands: cli.Commands{{Name: "add", Usage: "Add one", Action: add}}},
    }
    app.Commands = append(app.Commands, &cli.Command{Name: "serve"})
}
"#,
        expect![[r#"
            Test test go.mod:1 $ go test ./...
            Lint vet go.mod:1 $ go vet ./...
            Build build go.mod:1 $ go build ./...
            Program shop main.go:4 $ go run .
            Program shop serve main.go:9 $ go run . serve
            Program shop user main.go:6 $ go run . user
            Program shop user add main.go:7 $ go run . user add runs main.go#add # Add one
        "#]],
    );
}
