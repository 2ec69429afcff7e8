//! Which file a name is bound to.

use expect_test::expect;

use crate::{check_edge_details, check_edges, check_project, check_uses};

#[test]
fn locals_hide_the_names_of_the_package() {
    check_edges(
        r#"
//- hidden.go
package farm
func barn() {}
type Field int
const gate, loop, hay, well, pond = 1, 2, 3, 4, 5
//- user.go
package farm
// Neither barn() nor "gate" counts in a comment.
func plough[Field any](barn Field) (gate int) {
loop:
    for hay := range barn { _ = hay; continue loop }
    switch well := barn.(type) { case int: _ = well }
    select { case pond := <-barn: _ = pond }
    return gate
}
"#,
        expect![[""]],
    );
}

#[test]
fn a_local_hides_a_name_only_inside_its_scope() {
    check_edges(
        "
//- after_block.go
package farm
func a() { if hay := 1; hay > 0 {} ; _ = hay }
//- in_initializer.go
package farm
func b() { hay := hay + 1 }
//- in_signature.go
package farm
func c(hay int, bales [hay]int) {}
//- next_case.go
package farm
func d() { switch { case true: hay := 1; case false: _ = hay } }
//- store.go
package farm
const hay = 1
",
        expect![[r#"
            after_block.go -> store.go
            in_initializer.go -> store.go
            in_signature.go -> store.go
            next_case.go -> store.go
        "#]],
    );
}

#[test]
fn a_package_can_redefine_a_builtin() {
    check_uses(
        "
//- a.go
package a
type Pen struct{}
func (Pen) Write() {}
func new(size int) *Pen
func min(a, b int) int
//- b.go
package a
func use() { new(min(1, 2)).Write() }
",
        expect![[r#"
            a.go#Pen.Write mentions a.go#Pen
            a.go#new mentions a.go#Pen
            b.go#use calls a.go#Pen.Write
            b.go#use calls a.go#new
            b.go#use calls a.go#min
        "#]],
    );
}

#[test]
fn keys_are_fields_in_structs_and_expressions_in_maps() {
    check_edges(
        r#"
//- keys.go
package a
const red, Addr = 1, 2
//- types.go
package a
type Paint struct{ red int }
type Names map[int]string
type Shelf []map[string]*Paint
type Rows []Names
//- field.go
package a
var _ = Shelf{{"x": {red: 1}}}
//- field_anonymous.go
package a
func _() { _ = []struct{ red int }{{red: 1}} }
//- field_external.go
package a
import "net/http"
var _ = http.Server{Addr: ""}
//- key_array.go
package a
var _ = [...]string{red: "red"}
//- key_elided.go
package a
var _ = Rows{{red: "red"}}
//- key_external.go
package a
import "net/url"
var _ = url.Values{red: nil}
//- key_renamed.go
package a
import "net/url"
type Query url.Values
var _ = Query{red: nil}
//- key_local.go
package a
func _(red int) { _ = Names{red: ""} }
"#,
        expect![[r#"
            field.go -> types.go
            key_array.go -> keys.go
            key_elided.go -> keys.go
            key_elided.go -> types.go
            key_external.go -> keys.go
            key_local.go -> types.go
            key_renamed.go -> keys.go
        "#]],
    );
}

#[test]
fn tests_see_the_package_and_never_the_reverse() {
    check_edge_details(
        r#"
//- go.mod
module example.org/mill
//- grain/grind.go
package grain
func Grind() int { return stones() + fixture }
//- grain/stones.go
package grain
func stones() int { return 2 }
//- grain/inside_test.go
package grain
var Stones, fixture = stones, 0
//- grain/helper_test.go
package grain_test
func stones() int { return 9 }
//- grain/outside_test.go
package grain_test
import "example.org/mill/grain"
var _ = grain.Grind() + grain.Stones() + stones()
//- other/other_test.go
package other
import "example.org/mill/grain"
var _ = grain.Stones
"#,
        expect![[r#"
            grain/grind.go:2 -> grain/stones.go reference 1
            grain/inside_test.go:2 -> grain/stones.go reference 1 test
            grain/outside_test.go:3 -> grain/grind.go import 1
            grain/outside_test.go:3 -> grain/helper_test.go reference 1
            grain/outside_test.go:3 -> grain/inside_test.go import 1
        "#]],
    );
}

#[test]
fn dot_and_blank_imports() {
    check_edges(
        r#"
//- go.mod
module m
//- driver/register.go
package driver
func init() {}
//- driver/rest.go
package driver
//- main.go
package main
import (
    _ "m/driver"
    . "m/units"
)
var _ = Metre + private
//- units/metre.go
package units
const Metre = 1
//- units/private.go
package units
const private = 1
"#,
        expect![[r#"
            main.go -> driver/register.go
            main.go -> units/metre.go
        "#]],
    );
}

#[test]
fn a_file_binds_to_the_twins_that_it_can_be_built_with() {
    check_edges(
        "
//- any.go
package a
var _ = poll
//- bsd.go
//go:build (freebsd || netbsd) && !fast
package a
var _ = poll + speed
//- old.go
// +build linux,arm64 windows

package a
var _ = poll
//- poll_linux.go
package a
const poll = 1
//- poll_other.go
//go:build unix && !linux
package a
const poll = 2
//- poll_windows_amd64.go
package a
const poll = 3
//- speed_fast.go
//go:build fast
package a
const speed = 2
//- speed_slow.go
//go:build !fast
package a
const speed = 1
//- use_android.go
package a
var _ = poll
",
        expect![[r#"
            any.go -> poll_linux.go
            any.go -> poll_other.go
            any.go -> poll_windows_amd64.go
            bsd.go -> poll_other.go
            bsd.go -> speed_slow.go
            old.go -> poll_linux.go
            old.go -> poll_windows_amd64.go
            use_android.go -> poll_linux.go
        "#]],
    );
}

#[test]
fn a_release_tag_implies_the_earlier_ones() {
    check_edges(
        "
//- new.go
//go:build go1.18
package a
const shim = 1
//- old.go
//go:build !go1.18
package a
const shim = 2
//- user.go
//go:build go1.21
package a
var _ = shim
",
        expect![[r#"
            user.go -> new.go
        "#]],
    );
}

#[test]
fn ignored_files_stand_alone() {
    check_edges(
        r#"
//- go.mod
module m
//- _draft.go
package m
const Table = 0
//- gen.go
//go:build ignore

package main
import "m"
func main() { _ = m.Table + helper }
//- other_gen.go
//go:build ignore

package main
const helper = 1
//- table.go
package m
const Table = 1
//- user.go
package m
var _ = Table
"#,
        expect![[r#"
            gen.go -> table.go
            user.go -> table.go
        "#]],
    );
}

#[test]
fn cgo_names_are_external() {
    let fixture = r#"
//- call.go
package a
// #include <stdlib.h>
import "C"
func release() { C.free(nil); _ = C.struct_box{size: 1} }
//- own.go
package a
func free() {}
const size = 1
"#;
    check_edges(fixture, expect![[""]]);
    check_project(
        fixture,
        expect![[r#"
        call.go external C
    "#]],
    );
}

#[test]
fn names_around_a_syntax_error_are_bound() {
    check_edges(
        "
//- draft.go
package a
func first() int { return early }
func second() {
    sum := := 1
    call(inside
}
func third() int { return late }
//- early.go
package a
const early = 1
//- inside.go
package a
const inside = 1
//- late.go
package a
const late = 1
",
        expect![[r#"
            draft.go -> early.go
            draft.go -> inside.go
            draft.go -> late.go
        "#]],
    );
}
