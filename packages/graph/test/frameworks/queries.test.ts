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
