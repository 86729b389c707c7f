import { expect, it, vi } from "vitest";
import { scratch } from "./scratch";

it("attends to the event loop, and so to Ctrl-C, all through the resolution of one large file", async () => {
  // With this clock, every chance to pause is taken.
  let now = 0;
  const clock = vi.spyOn(performance, "now").mockImplementation(() => (now += 1000));
  async function turnsWhileResolving(calls) {
    const index = await scratch({ "a.py": `def f(): pass\n${"f()\n".repeat(calls)}` }).open();
    let [turns, resolving, seen] = [0, false, now];
    const count = () => {
      // A turn in which nobody read the clock was spent waiting for the disk, and their number is a matter of chance.
      if (now !== seen) turns += 1;
      seen = now;
      if (resolving) setImmediate(count);
    };
    const onEvent = ({ code, done }) => {
      resolving = code === "indexing" && done === 1;
      if (resolving) count();
    };
    await index.update({ onEvent });
    resolving = false;
    return turns;
  }
  const [small, large] = [await turnsWhileResolving(1), await turnsWhileResolving(14_000)];
  clock.mockRestore();
  expect(large - small).toBeGreaterThanOrEqual(100);
});
