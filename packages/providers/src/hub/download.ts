// Downloads a model with the hub's own client. The client's `downloadFileToCacheDir` is not used: it reports no
// progress, checks no checksum, prints to stdout, and puts the files of one model in several snapshot folders.
import { createHash, randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, rename, rm, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { downloadFile, type ListFileEntry, listFiles, modelInfo } from "@huggingface/hub";
import type { TaskOptions } from "@x/common";
import { replaceFile } from "@x/files/disk";
import { createFetch } from "../service/http";
import { hubFolder } from "./cache";

/** The first reply must come quickly, since a query may be waiting. Once the hub has answered, it gets longer. */
const FIRST_REPLY_SECONDS = 4;
const STALL_SECONDS = 30;
const PROGRESS_BYTES = 1 << 20;

interface DownloadOptions extends TaskOptions {
  endpoint: string;
  files: readonly string[];
}

/** Fetches files of a repository's main branch, all from one commit, into the hub's cache. Returns their folder. */
export async function downloadSnapshot(repo: string, options: DownloadOptions): Promise<string> {
  const { endpoint, files, signal, onEvent } = options;
  const watchdog = startWatchdog(signal);
  const hub = { hubUrl: endpoint, fetch: hubFetch(endpoint, watchdog) };
  try {
    const { sha: revision } = await modelInfo({ ...hub, name: repo, revision: "main", additionalFields: ["sha"] });
    // The commit becomes a folder's name, so it must not be a path.
    if (!/^[0-9a-f]{40}$/.test(revision)) throw new Error("the hub named no commit for it");
    const snapshot = join(hubFolder(repo), "snapshots", revision);
    const entries = new Map<string, ListFileEntry>();
    for await (const entry of listFiles({ ...hub, repo, revision, recursive: true })) entries.set(entry.path, entry);

    for (const path of files.filter((file) => !existsSync(join(snapshot, file)))) {
      const entry = entries.get(path);
      // Without `downloadInfo`, the client would ask for an ETag that some mirrors do not send.
      const url = `${endpoint}/${repo}/resolve/${revision}/${path}`;
      const downloadInfo = entry && { url, size: entry.size, etag: entry.oid ?? "" };
      const blob = downloadInfo && (await downloadFile({ ...hub, repo, path, downloadInfo }));
      if (!entry || !blob) throw new Error(`it has no ${path}`);
      let reported = 0;
      await save(blob, entry, join(snapshot, path), (done) => {
        watchdog.reset();
        if (done - reported < PROGRESS_BYTES && done !== entry.size) return;
        reported = done;
        onEvent?.({ type: "progress", step: `Downloading ${repo}/${path}`, done, total: entry.size });
      });
    }
    replaceFile(join(hubFolder(repo), "refs", "main"), revision);
    return snapshot;
  } finally {
    watchdog.stop();
  }
}

/** Gives a signal that fires when the caller cancels, or when the hub has been silent for too long. */
function startWatchdog(outer: AbortSignal | undefined) {
  const controller = new AbortController();
  const arm = (seconds: number) =>
    setTimeout(() => controller.abort(new Error(`the hub sent nothing for ${seconds} s`)), seconds * 1000);
  let timer = arm(FIRST_REPLY_SECONDS);
  return {
    signal: outer ? AbortSignal.any([outer, controller.signal]) : controller.signal,
    reset() {
      clearTimeout(timer);
      timer = arm(STALL_SECONDS);
    },
    stop() {
      clearTimeout(timer);
      controller.abort();
    },
  };
}

/** The client's `fetch`, with proxies and time limits. It adds the token too, as the client refuses a mirror's tokens. */
function hubFetch(endpoint: string, watchdog: ReturnType<typeof startWatchdog>): typeof fetch {
  const token = process.env.HF_TOKEN?.trim();
  const send = createFetch({ connectSeconds: FIRST_REPLY_SECONDS, followRedirects: true });
  return async (input, init) => {
    const url = new URL(String(input));
    const headers = Object.fromEntries(new Headers(init?.headers));
    if (token && url.origin === new URL(endpoint).origin) headers.authorization = `Bearer ${token}`;
    const response = await send(url, { ...init, headers, signal: watchdog.signal });
    watchdog.reset();
    if (!response.ok) {
      throw new Error(`${new URL(response.url).host} answered ${response.status} for ${basename(url.pathname)}`);
    }
    if (response.headers.get("content-type")?.startsWith("text/html")) {
      throw new Error("a web page came in place of the file, perhaps from a proxy or a sign-in portal");
    }
    return response;
  };
}

/** The file gets its name only when it is whole, so an interrupted or concurrent download is never read. */
async function save(blob: Blob, { size, lfs }: ListFileEntry, path: string, onBytes: (done: number) => void) {
  const draft = `${path}.${randomUUID()}.incomplete`;
  const hash = createHash("sha256");
  let done = 0;
  async function* blocks() {
    for await (const block of blob.stream()) {
      hash.update(block);
      done += block.length;
      onBytes(done);
      yield block;
    }
  }
  await mkdir(dirname(path), { recursive: true });
  try {
    await writeFile(draft, blocks(), { flag: "wx" });
    if (done !== size || (lfs && hash.digest("hex") !== lfs.oid)) throw new Error("a file did not match its checksum");
    await rename(draft, path);
  } finally {
    await rm(draft, { force: true });
  }
}
