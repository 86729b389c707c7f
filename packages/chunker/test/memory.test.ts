import { expect, test } from "vitest";
import { chunkFile } from "../src/index";
import { samples } from "./helpers";

test("trees are freed at once: WASM memory does not grow over 20,000 files", async () => {
  const chunkMany = async (count) => {
    for (let done = 0; done < count; done += 1) await chunkFile({ path: "a.go", text: samples["a.go"] });
    return process.memoryUsage().external;
  };
  const before = await chunkMany(10);
  expect((await chunkMany(20_000)) - before).toBeLessThan(8_000_000);
});
