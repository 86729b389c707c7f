import { expect, it, onTestFinished, vi } from "vitest";
import { scratch } from "./scratch";

const limits = { inputsPerBatch: 64, tokensPerBatch: 1e6, tokensPerInput: 1e4, concurrency: 1 };
const model = { id: "tiny", local: true, limits, embed: async (texts) => texts.map(() => Float32Array.of(1, 2, 3, 4)) };
const files = { "a.py": "def a():\n    return 1\n" };
const query = (index, options = {}) =>
  index.read(async ({ notices, status }) => ({ notices, embedded: (await status()).embedded }), {
    vectors: true,
    ...options,
  });

it("lets a query give up on a slow download, or be cancelled, while the download goes on", async () => {
  let finish = () => {};
  const embedder = vi.fn(() => new Promise((resolve) => (finish = () => resolve(model))));
  const index = await scratch(files).open({ embedder });
  await index.update({ embeddings: false });
  const controller = new AbortController();
  const cancelled = query(index, { signal: controller.signal });
  await vi.waitUntil(() => embedder.mock.calls.length, 20_000);
  controller.abort("enough");
  await expect(cancelled).rejects.toBe("enough");
  expect((await query(index, { waitMs: 500 })).notices).toContainEqual(expect.stringMatching(/still being downloaded/));
  finish();
  expect(await query(index)).toEqual({ notices: [], embedded: 1 });
  expect(embedder).toHaveBeenCalledTimes(1);
});

it.each([
  ["gave nothing", async () => undefined],
  ["threw", () => Promise.reject(new Error("offline"))],
])("tries again after a pause when the first load %s", async (_outcome, firstLoad) => {
  const embedder = vi.fn(async () => model).mockImplementationOnce(firstLoad);
  const index = await scratch(files).open({ embedder });
  await query(index);
  expect((await query(index)).embedded).toBe(0);
  expect(embedder).toHaveBeenCalledTimes(1);
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 61_000, shouldAdvanceTime: true });
  onTestFinished(() => void vi.useRealTimers());
  await query(index);
  expect(await query(index)).toEqual({ notices: [], embedded: 1 });
  expect(embedder.mock.calls.map(([{ retry }]) => retry)).toEqual([false, true]);
});
