import { expect, test } from "vitest";
import { buildGraph } from "../../src";
import { resolveSources } from "../../src/builtin/sources";
import { check, filesOf, render } from "./check";

/** Compares the calls that stay in the project. Those of `include`, `attr_reader` and the like would only be noise. */
async function checkCalls(project, expected) {
  const calls = render(await resolveSources(filesOf(project)), "calls");
  const wanted = expected.trim().split(/\s*\n\s*/);
  expect(calls.filter((line) => !line.includes("(external")).sort()).toEqual(wanted.sort());
}

test("mixins are searched in Ruby's order, and super goes on from the method's place", () =>
  checkCalls(
    `
    //- a.rb
    module Priced; def total() = 1; end
    module Taxed; def total() = super; end
    module Logged; def total() = super; end
    class Cart
      include Priced
      include Taxed
      prepend Logged
      def total() = super
    end
    Cart.new.total`,
    `
    Taxed.total -> Priced.total (exact)
    Logged.total -> Cart.total (exact)
    Cart.total -> Taxed.total (exact)
    a.rb -> Cart
    a.rb -> Logged.total`,
  ));

test("a reopened class is one class, and constants are found lexically and then by inheritance", () =>
  checkCalls(
    `
    //- shop/cart.rb
    class Till; def ring() = 0; end
    module Shop
      class Till; def initialize() = 0; def ring() = 1; end
      class Base; class Bag; def fill() = 0; end; end
      class Cart < Base
        def pay() = Till.new.ring
      end
    end
    //- more.rb
    class Shop::Cart
      def leave
        pay
        Bag.new.fill
        Till.new.ring
      end
    end
    class Admin::Till < Shop::Till; end
    Admin::Till.new.ring`,
    `
    Shop.Cart.pay -> Shop.Till.initialize
    Shop.Cart.pay -> Shop.Till.ring
    Cart.leave -> Shop.Cart.pay
    Cart.leave -> Shop.Base.Bag
    Cart.leave -> Shop.Base.Bag.fill
    Cart.leave -> Till@shop/cart.rb:1
    Cart.leave -> Till.ring
    more.rb -> Till@more.rb:8
    more.rb -> Shop.Till.initialize
    more.rb -> Shop.Till.ring`,
  ));

test("class methods come from the singleton class, module functions and concerns", () =>
  checkCalls(
    `
    //- a.rb
    module Text
      module_function
      def trim() = 0
    end
    module Found
      extend ActiveSupport::Concern
      class_methods do
        def seek() = 0
      end
    end
    module Counted
      def self.included(base) = base.extend(Counts)
      module Counts; def tally() = 0; end
    end
    class Cart
      include Found, Counted
      class << self
        def run() = [Text.trim, seek, tally]
      end
      def run() = self.class.run
    end`,
    `
    Cart.run@a.rb:18 -> Text.trim
    Cart.run@a.rb:18 -> Found.ClassMethods.seek
    Cart.run@a.rb:18 -> Counted.Counts.tally
    Cart.run@a.rb:20 -> Cart.run@a.rb:18`,
  ));

test("variables and attributes have the types that are assigned to them, and a parameter has none", () =>
  checkCalls(
    `
    //- a.rb
    class Door; def shut() = 0; def +(other) = self; end
    class Gate; def shut() = 0; end
    class House
      attr_accessor :door
      def build() = (@door ||= Door.new)
      def a() = (door + 1).shut
      def b(door) = door.shut
      def c(list)
        way = door
        list.each { way = Gate.new }
        way.shut
      end
      def d() = (self.door = nil)
    end`,
    `
    House.build -> Door
    House.a -> House.door
    House.a -> Door.+
    House.a -> Door.shut
    House.b -> shut (receiver) [Door.shut, Gate.shut]
    House.c -> House.door
    House.c -> Gate
    House.c -> shut (several) [Door.shut, Gate.shut]
    House.d -> House.door=`,
  ));

test("aliases, delegation, define_method, send and symbols reach methods", () =>
  checkCalls(
    `
    //- a.rb
    class Bell; def ring() = 0; end
    class Door
      def bell() = Bell.new
      delegate :ring, to: :bell
      alias knock ring
      define_method(:on_open) { knock }
      def on_shut() = send(:ring)
      def fire(event) = public_send("on_#{event}")
      def all(list) = list.map(&:knock)
    end`,
    `
    Door.bell -> Bell
    Door.ring -> Door.bell
    Door.ring -> Bell.ring
    Door.knock -> Door.ring
    Door.on_open -> Door.knock
    Door.on_shut -> Door.ring
    Door.fire -> public_send (several) [Door.on_open, Door.on_shut]
    Door.all -> knock (receiver) [Door.knock]`,
  ));

test("a module calls what its includers have, and method_missing may pass a call to anything", () =>
  checkCalls(
    `
    //- a.rb
    module Priced; def price() = weight; end
    class Cart; include Priced; def weight() = 0; end
    class Plain < Outside; def a() = weight; end
    class Proxy < Outside; def method_missing(*) = 0; def a() = weight; end
    //- test/a_test.rb
    class Fake; include Priced; def weight() = 0; end`,
    `
    Priced.price -> Cart.weight [Cart.weight, Fake.weight]
    Proxy.a -> weight (receiver) [Cart.weight, Fake.weight]`,
  ));

test("a group of tests inherits the helpers of the group around it", () =>
  checkCalls(
    `
    //- a_spec.rb
    class Cart; def pay() = 0; end
    RSpec.describe Cart do
      let(:cart) { described_class.new }
      context "when full" do
        it("pays") { cart.pay }
      end
    end`,
    `
    cart -> Cart
    a_spec.rb -> cart
    a_spec.rb -> Cart.pay`,
  ));

test("a test's helper overrides that of the outer group, and is no candidate for an unknown receiver", () =>
  check(
    `
    //- a_spec.rb
    describe "a" do
      def cart() = 0
      describe("b") { def cart(user) = user.cart }
    end`,
    {
      implements: "cart@a_spec.rb:3 -> cart@a_spec.rb:2",
      calls: `
      a_spec.rb -> describe (external)
      a_spec.rb -> describe (external)
      cart@a_spec.rb:3 -> cart (external)`,
    },
  ));

test("an outside superclass may pass a call on the class to an instance", () =>
  checkCalls(
    `
    //- a.rb
    class Greeter < Mailer; def welcome() = 0; end
    Greeter.welcome`,
    "a.rb -> welcome (several) [Greeter.welcome]",
  ));

test("reopening a gem's module or a core class adds to it, and does not make it ours", () =>
  check(
    `
    //- Gemfile
    gem "rails"
    //- patch.rb
    module Rails; def self.shop() = 0; end
    class String; def shout() = 0; end
    //- a.rb
    Rails.shop
    "a".upcase.shout`,
    {
      references: "",
      calls: `
      Gemfile -> gem (external)
      a.rb -> Rails.shop
      a.rb -> upcase (external)
      a.rb -> String.shout`,
    },
  ));

test("requires, supertypes, overrides and callbacks are edges", () =>
  check(
    `
    //- lib/shop/base.rb
    class Base; def pay() = 0; end
    module Priced; end
    //- lib/shop.rb
    require "shop/base"
    require "json"
    require_relative "gone"
    class Cart < Base
      include Priced
      before_save :pay
      def pay() = 1
    end`,
    {
      imports: `
      shop.rb -> base.rb
      shop.rb -> json (external)
      shop.rb -> gone (pending)`,
      implements: `
      Cart -> Base
      Cart -> Priced
      Cart.pay -> Base.pay`,
      references: "Cart -> Cart.pay (as value)",
    },
  ));

const cart = "class Cart\n  attr_accessor :owner\n  def paid?() = owner\nend\n";

test.each([
  ["a template", "paid?", "a.html.erb", "<% if @cart.paid? %>", ["template"]],
  ["a symbol", "paid?", "a.rb", "CHECKS = [:paid?]", ["string"]],
  ["a list of symbols", "paid?", "a.rb", "CHECKS = %i[paid?]", ["member"]],
  ["a key or a local", "owner", "a.rb", "def f(owner, h) = h[:owner] || { owner: owner }", []],
  ["a setter's call", "owner", "a.rb", "Cart.new.owner = 1", []],
])("the gaps that %s leaves", async (_, method, path, text, causes) => {
  const graph = await buildGraph([
    { path: "cart.rb", text: cart },
    { path, text },
  ]);
  const { coverage } = await graph.callers(`Cart.${method}`);
  expect(coverage.gaps.map(({ cause }) => cause)).toEqual(causes);
});
