//! Which definition uses which.

use expect_test::expect;

use crate::check_uses;

#[test]
fn values_have_the_types_that_their_expressions_give() {
    check_uses(
        "
//- types.go
package a
type Dog struct{}
func (*Dog) Bark() {}
//- use.go
package a
func find() (int, *Dog)
var kennel map[*Dog]func() Dog
func result() { _, dog := find(); dog.Bark() }
func built() { new(Dog).Bark() }
func asserted(x any) { if dog, ok := x.(*Dog); ok { dog.Bark() } }
func switched(x any) { switch dog := x.(type) { case *Dog: dog.Bark() } }
func mixed(x any) { switch dog := x.(type) { case *Dog, int: dog.Bark() } }
func key() { for dog := range kennel { dog.Bark() } }
func indexed() { kennel[nil]().Bark() }
func received(dogs chan Dog) { (<-dogs).Bark() }
func variadic(dogs ...Dog) { for _, dog := range append(dogs[1:]) { dog.Bark() } }
func table() { for _, row := range []struct{ dog Dog }{} { row.dog.Bark() } }
func unknown() { missing().Bark() }
",
        expect![[r#"
            types.go#Dog.Bark mentions types.go#Dog
            use.go#find mentions types.go#Dog
            use.go#kennel mentions types.go#Dog
            use.go#result calls types.go#Dog.Bark
            use.go#result calls use.go#find
            use.go#built mentions types.go#Dog
            use.go#built calls types.go#Dog.Bark
            use.go#asserted mentions types.go#Dog
            use.go#asserted calls types.go#Dog.Bark
            use.go#switched mentions types.go#Dog
            use.go#switched calls types.go#Dog.Bark
            use.go#mixed mentions types.go#Dog
            use.go#key calls types.go#Dog.Bark
            use.go#key mentions use.go#kennel
            use.go#indexed calls types.go#Dog.Bark
            use.go#indexed calls use.go#kennel
            use.go#received mentions types.go#Dog
            use.go#received calls types.go#Dog.Bark
            use.go#variadic mentions types.go#Dog
            use.go#variadic calls types.go#Dog.Bark
            use.go#table mentions types.go#Dog
            use.go#table calls types.go#Dog.Bark
            use.go#unknown possibly calls Bark
        "#]],
    );
}

#[test]
fn range_takes_the_values_of_an_iterator() {
    check_uses(
        r#"
//- a.go
package a
import "iter"
type Leaf int
func (Leaf) Fall() {}
func all() iter.Seq2[int, Leaf]
func each(yield func(Leaf) bool)
func pairs() { for _, leaf := range all() { leaf.Fall() } }
func both(yield func(int, Leaf) bool)
func second() { for _, leaf := range both { leaf.Fall() } }
func plain() { for leaf := range each { leaf.Fall() } }
"#,
        expect![[r#"
            a.go#Leaf.Fall mentions a.go#Leaf
            a.go#all mentions a.go#Leaf
            a.go#each mentions a.go#Leaf
            a.go#pairs calls a.go#Leaf.Fall
            a.go#pairs calls a.go#all
            a.go#both mentions a.go#Leaf
            a.go#second calls a.go#Leaf.Fall
            a.go#second mentions a.go#both
            a.go#plain calls a.go#Leaf.Fall
            a.go#plain mentions a.go#each
        "#]],
    );
}

#[test]
fn a_redeclared_variable_keeps_its_type() {
    check_uses(
        "
//- a.go
package a
type Closer interface{ Close(force bool) }
type File struct{}
func (File) Close() {}
func open() (File, error)
func same(it Closer) { it, err := open(); it.Close() }
func inner(it Closer) { { it, err := open(); it.Close() } }
",
        expect![[r#"
            a.go#File.Close mentions a.go#File
            a.go#open mentions a.go#File
            a.go#same mentions a.go#Closer
            a.go#same calls a.go#Closer.Close
            a.go#same calls a.go#open
            a.go#inner mentions a.go#Closer
            a.go#inner calls a.go#File.Close
            a.go#inner calls a.go#open
        "#]],
    );
}

#[test]
fn the_shallowest_embedded_member_wins() {
    check_uses(
        "
//- a.go
package a
type Deep struct{}
func (Deep) Run() {}
type Left struct{ Deep }
type Right struct{ Size int }
func (Right) Run() {}
type Both struct { Left; *Right }
type Copy Right
func promoted(both Both) { both.Run() }
func renamed(it Copy) { _ = it.Size; it.Run() }
",
        expect![[r#"
            a.go#Deep.Run mentions a.go#Deep
            a.go#Left extends a.go#Deep
            a.go#Left.Deep mentions a.go#Deep
            a.go#Right.Run mentions a.go#Right
            a.go#Both extends a.go#Left
            a.go#Both extends a.go#Right
            a.go#Both.Left mentions a.go#Left
            a.go#Both.Right mentions a.go#Right
            a.go#Copy mentions a.go#Right
            a.go#promoted calls a.go#Right.Run
            a.go#promoted mentions a.go#Both
            a.go#renamed mentions a.go#Right.Size
            a.go#renamed mentions a.go#Copy
            a.go#renamed possibly calls Run
        "#]],
    );
}

#[test]
fn a_type_parameter_that_nothing_fills_has_its_constraint() {
    check_uses(
        "
//- a.go
package a
type Named interface{ Name() string }
type Box[T any] struct{}
func (Box[T]) Open() {}
func first[T Named](item T) T { item.Name(); return item }
func wrap[T any]() Box[T]
func outside() { first(missing).Name(); wrap[int]().Open() }
",
        expect![[r#"
            a.go#Box.Open mentions a.go#Box
            a.go#first mentions a.go#Named
            a.go#first calls a.go#Named.Name
            a.go#wrap mentions a.go#Box
            a.go#outside calls a.go#Named.Name
            a.go#outside calls a.go#Box.Open
            a.go#outside calls a.go#first
            a.go#outside calls a.go#wrap
        "#]],
    );
}

#[test]
fn a_type_implements_the_interfaces_whose_methods_it_has() {
    check_uses(
        r#"
//- go.mod
module m
//- api/api.go
package api
import "io"
type Key string
type Store interface{ Get(a, b Key) any }
type Closing interface { Store; io.Closer; Marker }
type Marker any
type Sealed interface{ sealed() }
type Numeric interface { ~int; Store }
//- disk/disk.go
package disk
import "m/api"
type id = api.Key
type Disk int
func (*Disk) Get(id, api.Key) interface{}
func (Disk) sealed()
type Cached struct{ Disk }
func (Cached) Close() error
//- wrong/wrong.go
package wrong
type Key string
type Namesake struct{}
func (Namesake) Get(a, b Key) any
"#,
        expect![[r#"
            api/api.go#Store.Get mentions api/api.go#Key
            api/api.go#Closing extends api/api.go#Store
            api/api.go#Closing extends api/api.go#Marker
            api/api.go#Numeric extends api/api.go#Store
            disk/disk.go#id mentions api/api.go#Key
            disk/disk.go#Disk implements api/api.go#Store
            disk/disk.go#Disk.Get mentions api/api.go#Key
            disk/disk.go#Disk.Get implements api/api.go#Store.Get
            disk/disk.go#Disk.Get mentions disk/disk.go#id
            disk/disk.go#Disk.Get mentions disk/disk.go#Disk
            disk/disk.go#Disk.sealed mentions disk/disk.go#Disk
            disk/disk.go#Cached implements api/api.go#Store
            disk/disk.go#Cached implements api/api.go#Closing
            disk/disk.go#Cached extends disk/disk.go#Disk
            disk/disk.go#Cached.Disk mentions disk/disk.go#Disk
            disk/disk.go#Cached.Close mentions disk/disk.go#Cached
            wrong/wrong.go#Namesake.Get mentions wrong/wrong.go#Key
            wrong/wrong.go#Namesake.Get mentions wrong/wrong.go#Namesake
        "#]],
    );
}

#[test]
fn types_of_unrelated_modules_never_meet() {
    check_uses(
        "
//- one/go.mod
module m
//- one/a.go
package a
type Runner interface{ Run() }
//- two/go.mod
module m
//- two/a.go
package a
type Job int
func (Job) Run() {}
",
        expect![[r#"
            two/a.go#Job.Run mentions two/a.go#Job
        "#]],
    );
}
