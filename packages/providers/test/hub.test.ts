import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import type { CairnEvent } from "@x/common";
import { expect, onTestFinished, test, vi } from "vitest";
import { checkEmbedder, createEmbedder } from "../src";
import { failureOf, isolate, type Request, scratch, serve, setEnv, tinyModel, writeFiles } from "./support";

const COMMIT = "a".repeat(40);
const REPOSITORY = "models--minishlab--potion-code-16M-v2";
const fileFor = ({ url }: Request) => tinyModel()[basename(url)] ?? Buffer.alloc(0);

const listing = Object.entries(tinyModel()).map(([path, bytes]) => ({
  type: "file",
  path,
  size: bytes.length,
  lfs: { oid: createHash("sha256").update(bytes).digest("hex") },
}));
const downloadsOf = ({ requests }: { requests: Request[] }) => requests.filter(({ url }) => url.includes("/resolve/"));

/** Like the real hub, it names the commit, lists the checksums, and redirects to another host for the bytes. */
async function hub(deliver: Parameters<typeof serve>[0] = (request) => ({ body: fileFor(request) })) {
  const storage = await serve(deliver);
  const front = await serve(({ url }) => {
    if (url.includes("/revision/main")) return { body: { sha: COMMIT } };
    if (url.includes(`/tree/${COMMIT}`)) return { body: listing };
    return { status: 302, headers: { location: storage.url + url } };
  });
  return { front, storage, folder: join(isolate(front.url), "huggingface", "hub", REPOSITORY) };
}

function listener() {
  const events: CairnEvent[] = [];
  return { events, onEvent: (event: CairnEvent) => void events.push(event) };
}

test("the default model is downloaded once, with progress, into the hub's cache", async () => {
  const { front, storage, folder } = await hub();
  setEnv({ HF_TOKEN: "hf_private" });
  const { events, onEvent } = listener();
  await createEmbedder({}, { onEvent });
  await createEmbedder();
  expect(downloadsOf(front).map(({ url }) => url)).toEqual(
    Object.keys(tinyModel()).map((file) => `/minishlab/potion-code-16M-v2/resolve/${COMMIT}/${file}`),
  );
  const size = tinyModel()["model.safetensors"]?.length;
  expect(events.at(-1)).toMatchObject({ type: "progress", done: size, total: size });
  expect(readFileSync(join(folder, "refs", "main"), "utf8")).toBe(COMMIT);
  for (const { headers } of front.requests) expect(headers.authorization).toBe("Bearer hf_private");
  expect(storage.requests[0]?.headers.authorization).toBeUndefined();
});

test("two downloads at once both succeed", async () => {
  await hub();
  const [first, second] = await Promise.all([createEmbedder(), createEmbedder()]);
  expect(first.id).toBe(second.id);
});

test.each([
  ["HF_HUB_CACHE", ""],
  ["HF_HOME", "hub"],
])("a model under %s works offline", async (variable, subfolder) => {
  isolate();
  const cache = scratch();
  writeFiles(join(cache, subfolder, REPOSITORY, "snapshots", COMMIT), tinyModel());
  await expect(createEmbedder()).rejects.toThrow(/HF_HUB_OFFLINE/);
  setEnv({ [variable]: cache });
  expect((await createEmbedder()).local).toBe(true);
});

test("a failure is announced once, and not tried again unless asked or six hours pass", async () => {
  const { front } = await hub(() => ({ status: 403 }));
  const { events, onEvent } = listener();
  for (let query = 0; query < 3; query++) {
    expect((await failureOf(createEmbedder({}, { onEvent }))).code).toBe("model_unavailable");
  }
  expect(events).toEqual([
    {
      type: "notice",
      code: "keywords_only",
      message: expect.stringContaining("answered 403"),
      advice: { purpose: "try the download again", operation: "doctor" },
    },
  ]);
  expect(downloadsOf(front)).toHaveLength(1);
  expect(await checkEmbedder()).toMatchObject({ ok: false });
  expect(downloadsOf(front)).toHaveLength(2);
  vi.setSystemTime(Date.now() + 7 * 3_600_000);
  onTestFinished(() => void vi.useRealTimers());
  await failureOf(createEmbedder());
  expect(downloadsOf(front)).toHaveLength(3);
});

test("a hub that never answers is given up on", async () => {
  isolate((await serve(() => undefined)).url);
  await expect(createEmbedder()).rejects.toThrow(/sent nothing for 4 s/);
});

test.each(["broken", "altered"])("a %s download leaves nothing behind, and the next one completes", async (fault) => {
  let healthy = false;
  const { folder } = await hub((request, response) => {
    if (healthy || !request.url.endsWith(".safetensors")) return { body: fileFor(request) };
    if (fault === "altered") return { body: Buffer.alloc(fileFor(request).length) };
    response.writeHead(200, { "content-length": 1000 }).write("part", () => response.destroy());
    return undefined;
  });
  expect((await failureOf(createEmbedder())).code).toBe("model_unavailable");
  expect(readdirSync(join(folder, "snapshots", COMMIT)).sort()).toEqual(["config.json", "tokenizer.json"]);
  healthy = true;
  expect((await createEmbedder({}, { retry: true })).local).toBe(true);
});

test("a mirror on this machine may redirect to a host behind the proxy", async () => {
  const proxy = await serve(() => ({ status: 403 }));
  await hub(() => ({ status: 302, headers: { location: "https://storage.invalid/file" } }));
  setEnv({ https_proxy: proxy.url, no_proxy: "", NO_PROXY: "" });
  expect((await failureOf(createEmbedder())).code).toBe("model_unavailable");
  expect(proxy.requests.map(({ url }) => url)).toEqual(["storage.invalid:443"]);
});

test("a cancelled download is not remembered as a failure", async () => {
  await hub();
  const controller = new AbortController();
  const cancelled = createEmbedder({}, { signal: controller.signal, onEvent: () => controller.abort() });
  expect((await failureOf(cancelled)).name).toBe("AbortError");
  expect((await createEmbedder()).local).toBe(true);
});
