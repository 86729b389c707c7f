export const rubyProject = `
    //- Gemfile
    gem "shop"
    //- lib/shop.rb
    require "shop/cart"
    require_relative "shop/priced"
    module Shop
    DEFAULT = Cart.new
    def self.open() = Admin::Till.build
    end
    //- lib/shop/priced.rb
    module Shop::Priced
    def self.included(base) = base.extend(Finders)
    module Finders; def build() = new; end
    def price() = weight + super
    end
    //- lib/shop/cart.rb
    module Shop
    class Base; def price() = 0; def initialize() = nil; end
    class Cart < Base
    include Priced
    attr_reader :till
    def weight() = send("tare_#{unit}")
    def tare_kg() = (@till = Shop.open)
    end
    end
    //- lib/till.rb
    class Admin::Till < Shop::Cart
    alias cost price
    def weight() = Shop::DEFAULT.till.cost
    end
    class Shop::Cart; def unit() = till.weight; end`;
