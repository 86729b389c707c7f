import { expect, test } from "vitest";
import { buildGraph } from "../../src";
import { filesOf } from "../resolution/check";

const placesOf = ({ edges }) => edges.map(({ path, line }) => `${path}:${line}`);

test("a method that is inherited from a dependency has callers", async () => {
  const graph = await buildGraph(
    filesOf(`
    //- Books.java
    import org.springframework.data.jpa.repository.JpaRepository;
    interface Books extends JpaRepository<String, Integer> { default void keep(String b) { save(b); } }
    interface RareBooks extends Books {}
    interface Pens extends JpaRepository<String, Integer> {}
    //- Shelf.java
    class Shelf {
      void put(Books books) { books.save("a"); }
      void lock(RareBooks books) { books.save("a"); }
      void drop(Pens pens) { pens.save("a"); }
    }`),
  );
  expect(placesOf(await graph.callers("Books.save"))).toEqual(["Books.java:2", "Shelf.java:2", "Shelf.java:3"]);
  await expect(graph.callers("Books.burn")).rejects.toMatchObject({ code: "not_found" });
});

test("the finders of Spring Data return their entity", async () => {
  const graph = await buildGraph(
    filesOf(`
    //- Shelf.java
    import org.springframework.data.jpa.repository.JpaRepository;
    class Book { void read() {} }
    class Meter { void read() {} }
    interface Books extends JpaRepository<Book, Integer> {}
    class Shelf {
      void one(Books books) { books.findById(1).orElseThrow().read(); }
      void all(Books books) { books.findAll().forEach(book -> book.read()); }
    }`),
  );
  expect(placesOf(await graph.callers("Book.read"))).toEqual(["Shelf.java:6", "Shelf.java:7"]);
});

test("the finders of Django, SQLAlchemy and TypeORM return their model", async () => {
  const graph = await buildGraph(
    filesOf(`
    //- shop.py
    from django.db import models
    from django.shortcuts import get_object_or_404
    from sqlalchemy import select
    class Parcel(models.Model):
        def ship(self): pass
    def run(session, anything):
        Parcel.objects.filter(sent=False).first().ship()
        for one in Parcel.objects.all(): one.ship()
        get_object_or_404(Parcel, pk=1).ship()
        session.get(Parcel, 1).ship()
        session.query(Parcel).filter_by(id=1).one().ship()
        session.execute(select(Parcel).where(True)).scalars().first().ship()
        session.scalar(select(Parcel)).ship()
        anything.save()
        Parcel.objects.get(pk=1).save()
    //- users.ts
    import { Repository } from "typeorm";
    class User { greet() {} }
    async function run(users: Repository<User>) {
      (await users.findOneBy({ id: 1 })).greet();
      for (const user of await users.find()) user.greet();
    }`),
  );
  expect((await graph.callers("ship")).edges.map(({ line }) => line)).toEqual([7, 8, 9, 10, 11, 12, 13]);
  expect(placesOf(await graph.callers("greet"))).toEqual(["users.ts:4", "users.ts:5"]);
  const saves = await graph.callers("Parcel.save");
  expect(placesOf(saves)).toEqual(["shop.py:15"]);
  expect(saves.coverage.gaps.map(({ line }) => line)).toEqual([14]);
});

test("the finders of Spring Data return their entity in Kotlin", async () => {
  const graph = await buildGraph(
    filesOf(`
    //- Shelf.kt
    import org.springframework.data.jpa.repository.JpaRepository
    import org.springframework.data.repository.findByIdOrNull
    class Book { fun read() {} }
    class Meter { fun read() {} }
    interface Books : JpaRepository<Book, Int>
    fun one(books: Books) { books.findById(1).orElseThrow().read() }
    fun maybe(books: Books) { books.findByIdOrNull(1)?.read() }
    fun all(books: Books) { books.findAll().forEach { it.read() } }
    fun keep(books: Books) { books.save(Book()).read() }`),
  );
  expect((await graph.callers("Book.read")).edges.map(({ line }) => line)).toEqual([6, 7, 8, 9]);
  expect(placesOf(await graph.callers("Books.save"))).toEqual(["Shelf.kt:9"]);
});

test("the finders of Sequelize return their model, unless it declares its own", async () => {
  const graph = await buildGraph(
    filesOf(`
    //- users.js
    const { Model } = require("sequelize");
    class User extends Model { greet() {} }
    class Bot extends Model { greet() {} static findOne() { return new User(); } }
    async function run() {
      (await User.findByPk(1)).greet();
      for (const user of await User.findAll()) user.greet();
      const [found] = await User.findOrCreate({}); found.greet();
      User.build({}).greet();
      Bot.findOne().greet();
      (await Bot.create({})).greet();
    }`),
  );
  expect((await graph.callers("User.greet")).edges.map(({ line }) => line)).toEqual([5, 6, 7, 8, 9]);
  expect(placesOf(await graph.callers("Bot.greet"))).toEqual(["users.js:10"]);
  expect(placesOf(await graph.callers("User.findByPk"))).toEqual(["users.js:5"]);
});

test("the finders of Mongoose return the type that their model is declared with", async () => {
  const graph = await buildGraph(
    filesOf(`
    //- cats.ts
    import { type HydratedDocument, type Model, model } from "mongoose";
    class Cat { purr() {} }
    interface Cats extends Model<Cat> { oldest(): Cat }
    const Stray: Cats = model("Stray");
    async function run(cats: Model<Cat>, documents: Model<HydratedDocument<Cat>>) {
      (await cats.findById(1).populate("owner").exec()).purr();
      for (const cat of await documents.find().sort("age")) cat.purr();
      (await Stray.findOne()).purr();
      (await model<Cat>("Cat").findOne()).purr();
    }`),
  );
  const { edges, coverage } = await graph.callers("purr");
  expect(edges.map(({ line }) => line)).toEqual([6, 7, 8]);
  // The result of `model` is not followed.
  expect(coverage.gaps.map(({ line }) => line)).toEqual([9]);
});
