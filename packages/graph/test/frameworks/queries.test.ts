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
  expect(coverage.gaps).toEqual([]);
  expect((await graph.entryPoints()).map(({ name }) => name)).toEqual(["cart.paid", "cart.paid", "cart.lost"]);
});
