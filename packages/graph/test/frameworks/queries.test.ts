import { expect, test } from "vitest";
import { buildGraph } from "../../src";
import { filesOf } from "../resolution/check";

const bus = {
  name: "Bus",
  languages: ["python"],
  imports: ["bus"],
  rules: [
    { is: "listen", kind: "listener", annotation: "subscribe", channel: "event", key: 0 },
    { is: "send", call: "publish", channel: "event", key: 0 },
  ],
};

test("a host's own rules lead from an event to each listener, and say who calls it", async () => {
  const sources = filesOf(`
    //- names.py
    PAID = "cart.paid"
    //- cart.py
    import bus
    from names import PAID
    def pay(): bus.publish(PAID)
    def relay(name): bus.publish(name)
    //- stock.py
    from bus import subscribe
    @subscribe("cart.paid")
    def reserve(): pass
    @subscribe("cart.paid")
    def notify(): pass
    @subscribe("cart.lost")
    def release(): pass`);
  const graph = await buildGraph(sources, { frameworks: [bus] });

  const wired = (await graph.callees("pay")).edges.filter(({ via }) => via);
  expect(wired.map(({ state, target }) => `${state} ${target.name}`)).toEqual(["resolved reserve", "resolved notify"]);
  expect((await graph.callees("relay")).coverage.complete).toBe(false);
  const { edges, coverage } = await graph.callers("reserve");
  expect(edges.map(({ path, line, via }) => `${path}:${line} ${via}`)).toEqual([
    "cart.py:3 Bus event",
    "stock.py:2 Bus listener cart.paid",
  ]);
  // The event of that line is not known, so it may be any.
  expect(coverage.gaps).toMatchObject([{ path: "cart.py", line: 4, cause: "candidate" }]);
  expect((await graph.entryPoints()).map(({ name }) => name)).toEqual(["cart.paid", "cart.paid", "cart.lost"]);
});

test("a message that may reach a handler, but cannot be followed, is a gap of that handler", async () => {
  const graph = await buildGraph(
    filesOf(`
    //- package.json
    { "dependencies": { "socket.io": "*", "socket.io-client": "*", "express": "*" } }
    //- server.js
    const io = require("socket.io")();
    function edit() {}
    function drop() {}
    function list() {}
    io.on("connection", (socket) => {
      socket.on("note.edit", edit);
      socket.on("dropNote", drop);
    });
    require("express")().get("/api/notes", list);
    //- page.js
    function save(root) { root.getSocket().emit("note.edit"); }
    function remove(root) { root.getSocket().emit("dropNote"); }
    const scheme = "http";
    //- untraced.js
    function a(line) { line.emit("note.edit"); }
    function b(relay) { relay("note.edit"); }
    function c(load) { load("/api/notes"); }`),
  );
  const placesOf = (sites) => sites.map(({ path, line }) => `${path}:${line}`);
  const gapsOf = async (name) => placesOf((await graph.callers(name)).coverage.gaps);
  expect(placesOf((await graph.callers("edit")).edges)).toContain("page.js:1");
  expect(await gapsOf("edit")).toEqual(["untraced.js:1", "untraced.js:2"]);
  expect(await gapsOf("drop")).toEqual([]);
  expect(await gapsOf("list")).toEqual(["untraced.js:3"]);
});

test.each(["user-created", "user.was-created", "user created", "user/created", "user.created"])(
  "a string or a constant that spells the event %s is a gap of its handler",
  async (event) => {
    const graph = await buildGraph(
      filesOf(`
      //- bus.js
      const { EventEmitter } = require("events");
      const bus = new EventEmitter();
      const created = "${event}";
      function welcome() {}
      bus.on("${event}", welcome);
      function followed() { bus.emit("${event}"); }
      function byConstant() { bus.emit(created); }
      function relayed(relay) { relay("${event}"); }
      function relayedConstant(relay) { relay(created); }
      const result = globalThis.relay("${event}");
      function other(relay) { relay("admin-${event}"); }`),
    );
    const { edges, coverage } = await graph.callers("welcome");
    // A constant with a space in it is taken for prose, so the `emit` that uses it is a gap too.
    const [followed, open] = event.includes(" ") ? [[], [7]] : [[7], []];
    expect(edges.map(({ line }) => line)).toEqual([5, 6, ...followed]);
    expect(coverage.gaps.map(({ line }) => line)).toEqual([...open, 8, 9, 10]);
  },
);

test("the handler of an event whose name reads as a sentence is never called complete", async () => {
  const graph = await buildGraph(
    filesOf(`
    //- bus.js
    const { EventEmitter } = require("events");
    const bus = new EventEmitter();
    function welcome() {}
    bus.on("a user was created", welcome);
    function relayed(relay) { relay("a user was created"); }`),
  );
  expect((await graph.callers("welcome")).coverage.gaps).toMatchObject([{ cause: "outside", line: 4 }]);
});

test("a route's handler has no gap for a guard or for Rails's base class, but keeps any other", async () => {
  const graph = await buildGraph(
    filesOf(`
    //- Books.java
    import org.springframework.web.bind.annotation.*;
    @RestController class Books {
      @GetMapping("/books")
      @PreAuthorize("true") public void list() {}
      @GetMapping("/sync")
      @JmxOperation public void sync() {}
      @GetMapping("/prune") @JmxOperation public void prune() {}
    }
    //- Gemfile
    gem "rails"
    //- config/routes.rb
    Rails.application.routes.draw do
      get "notes", to: "notes#browse"
      get "status", to: "notes#status"
    end
    //- app/controllers/notes_controller.rb
    class NotesController < ActionController::Base
      def browse; end
      def status; end
      private
      def default_url_options; end
    end`),
  );
  const reasonsOf = async (name) => (await graph.callers(name)).coverage.gaps.flatMap(({ by }) => by ?? []);
  expect((await graph.callers("Books.list")).coverage).toEqual({ complete: true, gaps: [], route: "GET /books" });
  for (const name of ["sync", "prune"]) expect(await reasonsOf(name)).toEqual(["it is marked with JmxOperation"]);
  expect(await reasonsOf("browse")).toEqual([]);
  for (const name of ["status", "default_url_options"])
    expect(await reasonsOf(name)).toEqual(["it may implement ActionController::Base"]);
});

test("the annotation that registers a route is no gap, however it is spelled, and nor is a controller's base", async () => {
  const graph = await buildGraph(
    filesOf(`
    //- app.py
    from fastapi import APIRouter
    router = APIRouter()
    @router.get("/shelves")
    def all_shelves(): pass
    //- Books.cs
    using Microsoft.AspNetCore.Mvc;
    public class BooksController : ControllerBase {
      [HttpGet("books")] public void Browse() {}
      [HttpGet("close")] public void Dispose() {}
    }`),
  );
  for (const name of ["all_shelves", "Browse"])
    expect((await graph.callers(name)).coverage, name).toMatchObject({ complete: true, route: expect.any(String) });
  expect((await graph.callers("Dispose")).coverage.complete).toBe(false);
});
