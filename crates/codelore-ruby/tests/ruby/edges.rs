use expect_test::expect;

use crate::{check_edges, check_project};

#[test]
fn a_constant_is_sought_in_the_nesting_and_then_in_the_ancestors() {
    check_edges(
        "
//- admin/nested.rb
module Admin
  class Nested < Base
    def run = [User, ::Report, LIMIT, 'Spare']
  end
end
//- admin/compact.rb
class Admin::Compact
  def run = User
end
//- admin/user.rb
module Admin; class User; end; end
//- admin/report.rb
module Admin; class Report; end; end
//- base.rb
class Base; include Limits; end
//- limits.rb
module Limits; LIMIT = 1; end
//- report.rb
class Report; end
//- spare.rb
class Spare; end
//- user.rb
class User; end
",
        expect![[r#"
            admin/compact.rb -> user.rb
            admin/nested.rb -> admin/user.rb
            admin/nested.rb -> base.rb
            admin/nested.rb -> limits.rb
            admin/nested.rb -> report.rb
            base.rb -> limits.rb
        "#]],
    );
}

#[test]
fn a_reopened_class_is_at_home_in_the_file_of_its_name() {
    check_edges(
        "
//- cart.rb
class Cart; def total; end; end
//- extras.rb
class Cart; def print; end; end
class String; def shout; end; end
module ActiveRecord; class Base; def patched; end; end; end
//- names.rb
[Cart, String, ActiveRecord::Base]
//- prints.rb
Cart.new.print
",
        expect![[r#"
            names.rb -> cart.rb
            prints.rb -> cart.rb
            prints.rb -> extras.rb
        "#]],
    );
}

#[test]
fn a_require_follows_the_load_path_and_computed_folders() {
    check_edges(
        r#"
//- lib/shop.rb
require "shop/cart"
require "json"
require_relative "shop/till"
require File.expand_path("../shop/tax", __FILE__)
autoload :Late, File.join(__dir__, "shop/late")
//- lib/shop/cart.rb
//- lib/shop/json.rb
//- lib/shop/late.rb
//- lib/shop/tax.rb
//- lib/shop/till.rb
//- spec/shop_spec.rb
require "spec_helper"
//- spec/spec_helper.rb
"#,
        expect![[r#"
            lib/shop.rb -> lib/shop/cart.rb
            lib/shop.rb -> lib/shop/late.rb
            lib/shop.rb -> lib/shop/tax.rb
            lib/shop.rb -> lib/shop/till.rb
            spec/shop_spec.rb -> spec/spec_helper.rb
        "#]],
    );
}

#[test]
fn a_gemspec_names_a_package() {
    check_project(
        r#"
//- shop.gemspec
Gem::Specification.new do |spec|
  spec.name = "shop"
  spec.summary = 'Sells.'
end
//- config.ru
run Shop
//- lib/shop.rb
module Shop; end
"#,
        expect![[r#"
            shop.gemspec package shop Some("Sells.")
            config.ru program None
            lib/shop.rb library None
        "#]],
    );
}
