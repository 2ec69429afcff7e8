use expect_test::expect;

use crate::{check_edges, check_project};

#[test]
fn names_are_looked_up_as_php_does() {
    check_edges(
        r"
//- till.php
<?php namespace Shop;
use Lib\{Cart, Order as Sale};
use function Lib\cents;
new cart(new Sale(), new Note(), 'Lib\Spare', cents(LIMIT), shared(), namespace\Sub\Item::class);
//- cart.php
<?php namespace Lib; class Cart {}
//- order.php
<?php namespace Lib; class Order {}
//- spare.php
<?php namespace Lib; class Spare {} const LIMIT = 2;
//- cents.php
<?php namespace Lib; function cents($n) {}
//- sale.php
<?php namespace Shop; class Sale {}
//- note.php
<?php class Note {}
//- limit.php
<?php define('LIMIT', 1);
//- shared.php
<?php function shared() {}
//- item.php
<?php namespace Shop\Sub { class Item {} }
",
        expect![[r#"
            till.php -> cart.php
            till.php -> cents.php
            till.php -> item.php
            till.php -> limit.php
            till.php -> order.php
            till.php -> shared.php
        "#]],
    );
}

#[test]
fn composer_chooses_between_namesakes() {
    check_edges(
        r#"
//- composer.json
{"autoload": {"psr-4": {"App\\": "src/"}}}
//- src/Door.php
<?php namespace App; class Door { function lock(): Lock {} }
//- src/Lock.php
<?php namespace App; class Lock {}
//- stubs/Lock.php
<?php namespace App; class Lock {}
"#,
        expect![[r#"
            src/Door.php -> src/Lock.php
        "#]],
    );
}

#[test]
fn an_include_is_followed_through_constants() {
    check_edges(
        r#"
//- index.php
<?php define('BASE', __DIR__ . '/'); require_once BASE . 'lib/load.php';
//- lib/load.php
<?php include dirname(__FILE__, 2) . '/parts/head.php'; require 'near.php'; require $unknown;
//- lib/near.php
<?php echo "$row[KEY]";
//- lib/keys.php
<?php const KEY = 1;
//- parts/head.php
<h1><?= 1 ?></h1>
"#,
        expect![[r#"
            index.php -> lib/load.php
            lib/load.php -> lib/near.php
            lib/load.php -> parts/head.php
        "#]],
    );
}

#[test]
fn composer_names_packages_and_programs() {
    check_project(
        r#"
//- composer.json
{"name": "acme/shop", "description": "Sells.", "bin": ["bin/shop.php"]}
//- bin/shop.php
<?php run();
//- public/index.php
<?php serve();
//- src/index.php
<?php // Hides the folder.
"#,
        expect![[r#"
            composer.json package acme/shop Some("Sells.")
            bin/shop.php program Some("shop")
            public/index.php program None
        "#]],
    );
}

#[test]
fn a_file_with_an_error_keeps_what_parsed() {
    check_edges(
        "
//- a.php
<?php class A { function good() { new B(); } function bad( { } }
//- b.php
<?php class B {}
",
        expect![[r#"
            a.php -> b.php
        "#]],
    );
}
