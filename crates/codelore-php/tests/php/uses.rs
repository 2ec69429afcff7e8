use expect_test::expect;

use crate::{check_definitions, check_uses};

#[test]
fn each_kind_of_definition_is_found() {
    check_definitions(
        "
//- a.php
<?php
/** A size. */
enum Size { case Big; }
trait Logs { protected static function log(string $line): void {} }
class CartTest extends TestCase {
    use Logs;
    const MOST = 1;
    public function __construct(private int $count) {}
    public function testTotal() {}
    #[Test] public function adds() {}
    private function helper() {}
}
if (!function_exists('late')) { function late() {} }
",
        expect![[r#"
            Size enum Public 2-3 `enum Size` A size.
            Size.Big variant Public 3-3 `case Big`
            Logs trait Public 4-4 `trait Logs`
            Logs.log method Internal 4-4 `protected static function log(string $line): void`
            CartTest class Public 5-12 `class CartTest extends TestCase`
            CartTest.MOST constant Public 7-7 `const MOST`
            CartTest.__construct constructor Public 8-8 `public function __construct(private int $count)`
            CartTest.count field Private 8-8 `private int $count`
            CartTest.testTotal method Public test 9-9 `public function testTotal()`
            CartTest.adds method Public test 10-10 `public function adds()`
            CartTest.helper method Private 11-11 `private function helper()`
            late function Public 13-13 `function late()`
        "#]],
    );
}

#[test]
fn a_call_is_bound_by_its_receiver_and_never_by_name() {
    check_uses(
        "
//- cat.php
<?php
trait Sleeps { function nap(): static {} }
class Cat { use Sleeps; function purr() {} static function born(): self {} }
class Dog { function purr() {} }
//- home.php
<?php
class Home {
    /** @var Cat[] */
    private $cats;
    function __construct(private Cat $cat) {}
    function promoted() { $this->cat->purr(); }
    function documented() { foreach ($this->cats as $cat) $cat->purr(); }
    function chained() { Cat::born()->nap()->purr(); }
    function narrowed($pet) { if ($pet instanceof Dog) $pet->purr(); }
    function passed() { usort($all, [$this->cat, 'purr']); }
    function unknown($pet) { $pet->purr(); }
}
",
        expect![[r#"
            cat.php#Cat implements cat.php#Sleeps
            home.php#Home.__construct mentions cat.php#Cat
            home.php#Home.promoted calls cat.php#Cat.purr
            home.php#Home.promoted mentions home.php#Home.cat
            home.php#Home.documented calls cat.php#Cat.purr
            home.php#Home.documented mentions home.php#Home.cats
            home.php#Home.chained calls cat.php#Sleeps.nap
            home.php#Home.chained mentions cat.php#Cat
            home.php#Home.chained calls cat.php#Cat.purr
            home.php#Home.chained calls cat.php#Cat.born
            home.php#Home.narrowed mentions cat.php#Dog
            home.php#Home.narrowed calls cat.php#Dog.purr
            home.php#Home.passed mentions cat.php#Cat.purr
            home.php#Home.passed mentions home.php#Home.cat
            home.php#Home.unknown possibly calls purr
        "#]],
    );
}

#[test]
fn a_function_does_not_see_the_variables_around_it() {
    check_uses(
        "
//- a.php
<?php
class Cat { function purr() {} }
$pet = new Cat();
function outside() { $pet->purr(); }
$closure = function () use ($pet) { $pet->purr(); };
",
        expect![[r#"
            a.php calls a.php#Cat
            a.php calls a.php#Cat.purr
            a.php#outside possibly calls purr
        "#]],
    );
}

#[test]
fn the_scopes_and_accessors_of_a_model_are_used_by_their_short_names() {
    check_uses(
        "
//- a.php
<?php
class Person extends Model { function scopeActive() {} function getFullNameAttribute() {} }
function greet(Person $one) { Person::active(); return $one->full_name; }
",
        expect![[r#"
            a.php#greet mentions a.php#Person
            a.php#greet calls a.php#Person.scopeActive
            a.php#greet mentions a.php#Person.getFullNameAttribute
        "#]],
    );
}
