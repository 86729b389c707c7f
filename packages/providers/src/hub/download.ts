import { createHash, randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, open, rename, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { TaskOptions } from "@x/common";
import { replaceFile } from "@x/files/disk";
import { createFetch } from "../service/http";
import { hubFolder } from "./cache";

/** The first reply must come quickly, since a query may be waiting. Once the hub has answered, it gets longer. */
const FIRST_REPLY_SECONDS = 4;
const STALL_SECONDS = 30;
const MAX_REDIRECTS = 5;
const PROGRESS_BYTES = 1 << 20;

interface DownloadOptions extends TaskOptions {
  endpoint: string;
  files: readonly string[];
}

interface RemoteFile {
  response: Response;
  commit: string | undefined;
  sha256: string | undefined;
}

/** Fetches files of a repository's main branch, all from one commit, into the hub's cache. Returns their folder. */
export async function downloadSnapshot(repository: string, options: DownloadOptions): Promise<string> {
  const { endpoint, files, signal, onEvent } = options;
  const watchdog = startWatchdog(signal);
  const snapshot = () => join(hubFolder(repository), "snapshots", commit ?? "main");
  let commit: string | undefined;
  try {
    for (const file of files) {
      if (commit && existsSync(join(snapshot(), file))) continue;
      const remote = await request(new URL(`${endpoint}/${repository}/resolve/main/${file}`), watchdog.signal);
      watchdog.feed();
      if (commit && remote.commit && remote.commit !== commit) throw new Error("it changed during the download");
      commit ??= remote.commit ?? "main";
      await save(remote, join(snapshot(), file), {
        onBytes: watchdog.feed,
        onProgress: (done, total) =>
          onEvent?.({ type: "progress", step: `Downloading ${repository}/${file}`, done, total }),
      });
    }
    replaceFile(join(hubFolder(repository), "refs", "main"), commit ?? "main");
    return snapshot();
  } finally {
    watchdog.stop();
  }
}

function startWatchdog(outer: AbortSignal | undefined) {
  const controller = new AbortController();
  const arm = (seconds: number) =>
    setTimeout(() => controller.abort(new Error(`the hub sent nothing for ${seconds} s`)), seconds * 1000);
  let timer = arm(FIRST_REPLY_SECONDS);
  return {
    signal: outer ? AbortSignal.any([outer, controller.signal]) : controller.signal,
    feed() {
      clearTimeout(timer);
      timer = arm(STALL_SECONDS);
    },
    stop() {
      clearTimeout(timer);
      controller.abort();
    },
  };
}

/** Follows redirects by hand: the hub names the commit and the checksum on the redirect, not on the file. */
async function request(start: URL, signal: AbortSignal): Promise<RemoteFile> {
  const token = process.env.HF_TOKEN?.trim();
  const fetch = createFetch({ connectSeconds: FIRST_REPLY_SECONDS });
  let commit: string | undefined;
  let sha256: string | undefined;
  for (let url = start, redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
    const headers = {
      "accept-encoding": "identity",
      ...(token && url.origin === start.origin && { authorization: `Bearer ${token}` }),
    };
    const response = await fetch(url, { headers, signal });
    commit ??= response.headers.get("x-repo-commit")?.match(/^[0-9a-f]{40}$/)?.[0];
    sha256 ??= response.headers.get("x-linked-etag")?.match(/\b[0-9a-f]{64}\b/)?.[0];
    if (response.ok) return { response, commit, sha256 };
    await response.body?.cancel();
    const location = response.headers.get("location");
    if (!location) throw new Error(`${url.host} answered ${response.status} for ${start.pathname.split("/").at(-1)}`);
    url = new URL(location, url);
  }
  throw new Error("the hub redirected too many times");
}

interface Listeners {
  onBytes: () => void;
  onProgress: (done: number, total: number | undefined) => void;
}

/** The file gets its name only when it is whole, so an interrupted or concurrent download is never read. */
async function save({ response, sha256 }: RemoteFile, path: string, { onBytes, onProgress }: Listeners) {
  if (response.headers.get("content-type")?.startsWith("text/html")) {
    throw new Error("a web page came in place of the file, perhaps from a proxy or a sign-in portal");
  }
  const total = Number(response.headers.get("content-length")) || undefined;
  const draft = `${path}.${randomUUID()}.incomplete`;
  const hash = createHash("sha256");
  await mkdir(dirname(path), { recursive: true });
  const file = await open(draft, "wx");
  try {
    let [done, reported] = [0, 0];
    for await (const block of response.body ?? []) {
      onBytes();
      hash.update(block);
      await file.appendFile(block);
      done += block.length;
      if (done - reported < PROGRESS_BYTES && done !== total) continue;
      reported = done;
      onProgress(done, total);
    }
    if (sha256 && hash.digest("hex") !== sha256) throw new Error("a file did not match its checksum");
    await file.close();
    await rename(draft, path);
  } finally {
    await file.close();
    await rm(draft, { force: true });
  }
}
