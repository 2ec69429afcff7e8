//! Where import paths lead.

use expect_test::expect;

use crate::{check_edges, check_project};

#[test]
fn the_last_element_of_a_path_is_not_the_name() {
    let fixture = r#"
//- go.mod
module "example.org/clock/v3" // The third.
require (
    gopkg.in/yaml.v3 v3.0.1 // indirect
    example.org/clock v1.0.0
)
//- clock.go
package clock
const Noon = 12
//- go-hands/hands.go
package hands
const Count = 2
//- time/time.go
package time
const Second = 1
//- cmd/tick/main.go
package main
import (
    "time"
    "example.org/clock/old"
    "example.org/clock/v3"
    "example.org/clock/v3/go-hands"
    "example.org/clock/v3/gone"
    "github.com/some/one/deep/down"
    "gopkg.in/yaml.v3"
    "typo/fmt"
)
func main() { _ = clock.Noon + hands.Count + time.Second }
"#;
    check_edges(
        fixture,
        expect![[r#"
        cmd/tick/main.go -> clock.go
        cmd/tick/main.go -> go-hands/hands.go
    "#]],
    );
    check_project(
        fixture,
        expect![[r#"
        cmd/tick/main.go external time
        cmd/tick/main.go external example.org/clock
        cmd/tick/main.go external github.com/some/one
        cmd/tick/main.go external gopkg.in/yaml.v3
        cmd/tick/main.go:7 unresolved example.org/clock/v3/gone: its module has no Go package in gone; is it generated?
        cmd/tick/main.go:10 unresolved typo/fmt: it is not a standard package, and no go.mod here declares it
        go.mod package example.org/clock/v3 None
        clock.go library Some("example.org/clock/v3")
        cmd/tick/main.go program Some("tick")
    "#]],
    );
}

#[test]
fn a_workspace_chooses_among_modules_of_one_path() {
    check_edges(
        r#"
//- go.work
use (
    ./apps/post
    ./parts/core // Not the one in apps/old.
)
use ./parts/stamps
//- apps/old/go.mod
module example.org/mail
//- apps/old/route/route.go
package route
const Hops = 9
//- apps/post/go.mod
module example.org/post
//- apps/post/main.go
package main
import ("example.org/mail/route"; "example.org/mail/stamps/price")
var _ = route.Hops + price.First
//- parts/core/go.mod
module example.org/mail
//- parts/core/route/route.go
package route
const Hops = 1
//- parts/stamps/go.mod
module example.org/mail/stamps
//- parts/stamps/price/price.go
package price
const First = 1
"#,
        expect![[r#"
            apps/post/main.go -> parts/core/route/route.go
            apps/post/main.go -> parts/stamps/price/price.go
        "#]],
    );
}

#[test]
fn replacements_and_vendored_packages() {
    let fixture = r#"
//- app/go.mod
module example.org/app
replace example.org/lib v1.0.0 => ../fork
replace (
    example.org/moved => example.org/elsewhere v1.2.0
    example.org/outside => ../../outside
)
//- app/app.go
package app
import ("example.org/lib"; "example.org/moved"; "example.org/outside"; "other.org/tool")
var _ = lib.A + moved.B + outside.C + tool.D
//- app/vendor/other.org/tool/tool.go
package tool
import "other.org/base"
const D = base.E
//- app/vendor/other.org/base/base.go
package base
const E = 1
//- fork/go.mod
module example.org/fork
//- fork/lib.go
package lib
const A = 1
//- moved/go.mod
module example.org/moved
//- moved/moved.go
package moved
const B = 1
"#;
    check_edges(
        fixture,
        expect![[r#"
        app/app.go -> app/vendor/other.org/tool/tool.go
        app/app.go -> fork/lib.go
        app/vendor/other.org/tool/tool.go -> app/vendor/other.org/base/base.go
    "#]],
    );
    check_project(
        fixture,
        expect![[r#"
        app/app.go external example.org/moved
        app/app.go external example.org/outside
        app/go.mod package example.org/app None
        fork/go.mod package example.org/fork None
        moved/go.mod package example.org/moved None
        fork/lib.go library Some("example.org/fork")
        moved/moved.go library Some("example.org/moved")
    "#]],
    );
}

#[test]
fn each_copy_binds_to_its_own_nested_module() {
    check_edges(
        r#"
//- one/go.mod
module example.org/p
require example.org/p/api v1.0.0
//- one/p.go
package p
import "example.org/p/api"
var _ = api.Version
//- one/api/go.mod
module example.org/p/api
//- one/api/api.go
package api
const Version = 1
//- two/go.mod
module example.org/p
//- two/p.go
package p
import "example.org/p/api"
var _ = api.Version
//- two/api/go.mod
module example.org/p/api
//- two/api/api.go
package api
const Version = 1
"#,
        expect![[r#"
            one/p.go -> one/api/api.go
            two/p.go -> two/api/api.go
        "#]],
    );
}

#[test]
fn a_module_among_test_data_stands_for_nothing() {
    check_edges(
        r#"
//- go.mod
module example.org/p
//- p.go
package p
import "golang.org/x/text"
var _ = text.Width
//- testdata/go.mod
module golang.org/x/text
//- testdata/text.go
package text
const Width = 1
"#,
        expect![[""]],
    );
}

#[test]
fn without_a_manifest_the_imports_tell_the_root() {
    let fixture = r#"
//- errors/errors.go
package errors
func New() {}
//- log/log.go
package log
func Print() {}
//- server/server.go
package server
import (
    "./local"
    "example.org/other/log"
    "github.com/me/site/pkg/gone"
    "github.com/me/site/pkg/store"
    "github.com/pkg/errors"
)
func run() { store.Open(); errors.New(); log.Fatal(); local.Help() }
//- server/local/local.go
package local
func Help() {}
//- store/store.go
package store
func Open() {}
"#;
    check_edges(
        fixture,
        expect![[r#"
        server/server.go -> server/local/local.go
        server/server.go -> store/store.go
    "#]],
    );
    check_project(
        fixture,
        expect![[r#"
        server/server.go external example.org/other/log
        server/server.go external github.com/pkg/errors
        server/server.go:5 unresolved github.com/me/site/pkg/gone: its module has no Go package in gone; is it generated?
    "#]],
    );
}

#[test]
fn a_gopath_needs_no_manifest() {
    check_edges(
        r#"
//- src/example.org/a/a.go
package a
import ("other.org/b"; "util")
var _ = b.B + util.U
//- src/other.org/b/b.go
package b
const B = 1
//- src/util/util.go
package util
const U = 1
"#,
        expect![[r#"
            src/example.org/a/a.go -> src/other.org/b/b.go
            src/example.org/a/a.go -> src/util/util.go
        "#]],
    );
}

#[test]
fn a_broken_manifest_keeps_its_good_lines() {
    check_project(
        "
//- go.mod
module example.org/tool/v2
require example.org/dependency
require (
//- main.go
package main
func main() {}
//- gen.go
//go:build ignore
package main
func main() {}
//- main_test.go
package main
//- testdata/main.go
package main
func main() {}
",
        expect![[r#"
            go.mod package example.org/tool/v2 None
            gen.go script None
            main.go program Some("tool")
            main_test.go test
            go.mod problem: line 2: expected `require PATH VERSION`
        "#]],
    );
}
