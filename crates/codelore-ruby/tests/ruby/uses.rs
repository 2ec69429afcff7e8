use expect_test::expect;

use crate::{check_definitions, check_uses};

#[test]
fn a_module_that_only_nests_is_no_definition() {
    check_definitions(
        "
//- cart.rb
# frozen_string_literal: true
module Shop
  # Holds items.
  class Cart < Basket
    MOST = 3
    attr_reader :items
    def initialize(items); end
    def self.total; end
    def total; end
    private
    def tidy; end
  end
end
",
        expect![[r#"
            Cart class Public 3-12 `class Cart < Basket` Holds items.
            Cart.MOST constant Public 5-5 `MOST`
            Cart.items method Public 6-6 `attr_reader :items`
            Cart.initialize constructor Public 7-7 `def initialize(items)`
            Cart.total~self method Public 8-8 `def self.total`
            Cart.total method Public 9-9 `def total`
            Cart.tidy method Private 11-11 `def tidy`
        "#]],
    );
}

#[test]
fn a_call_is_bound_by_its_receiver_and_never_by_name() {
    check_uses(
        "
//- cat.rb
module Sleeps; def nap = self; end
module Counts; def count; end; end
class Cat
  include Sleeps
  extend Counts
  def purr; end
  class << self
    def born = new
  end
end
class Dog; def purr; end; end
//- home.rb
class Home
  before_save :held
  def initialize; @cat = Cat.new; end
  def held = @cat.purr
  def chained = Cat.born.nap.purr
  def extended = Cat.count
  def sent = @cat.send(:nap)
  def shadowed(held) = held
  def unknown(pet) = pet.purr
end
class Flat < Home
  def held = super
end
",
        expect![[r#"
            cat.rb#Cat implements cat.rb#Sleeps
            cat.rb#Cat mentions cat.rb#Counts
            cat.rb#Cat.born calls cat.rb#Cat
            home.rb#Home mentions home.rb#Home.held
            home.rb#Home.initialize calls cat.rb#Cat
            home.rb#Home.held calls cat.rb#Cat.purr
            home.rb#Home.chained calls cat.rb#Sleeps.nap
            home.rb#Home.chained mentions cat.rb#Cat
            home.rb#Home.chained calls cat.rb#Cat.purr
            home.rb#Home.chained calls cat.rb#Cat.born
            home.rb#Home.extended calls cat.rb#Counts.count
            home.rb#Home.extended mentions cat.rb#Cat
            home.rb#Home.sent calls cat.rb#Sleeps.nap
            home.rb#Flat extends home.rb#Home
            home.rb#Flat.held overrides home.rb#Home.held
            home.rb#Flat.held calls home.rb#Home.held
            home.rb#Home.unknown possibly calls purr
        "#]],
    );
}

#[test]
fn setters_and_aliases_are_called() {
    check_uses(
        "
//- a.rb
class Lamp
  attr_accessor :colour
  def level=(value); end
  def on; end
  alias start on
  alias_method :begin, :on
  def dim; self.level = 1; self.colour ||= 1; start; end
  def copy(other); other.level = 1; end
end
",
        expect![[r#"
            a.rb#Lamp.start calls a.rb#Lamp.on
            a.rb#Lamp.begin calls a.rb#Lamp.on
            a.rb#Lamp.dim calls a.rb#Lamp.colour
            a.rb#Lamp.dim calls a.rb#Lamp.level=
            a.rb#Lamp.dim calls a.rb#Lamp.start
            a.rb#Lamp.copy possibly calls level=
        "#]],
    );
}
