import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { CairnError, messageOf } from "@x/common";
import { expandHome } from "@x/files/disk";
import { rootCause, scrub } from "../service/failures";
import type { LoadOptions } from "../types";
import { hubFolder, readCacheFile, writeCacheFile } from "./cache";

const HUB_NAME = /^\w[\w.-]*\/\w[\w.-]*$/;
const RETRY_AFTER_MS = 6 * 60 * 60 * 1000;

interface LocateOptions extends LoadOptions {
  /** The files that the caller needs, smallest first. */
  files: readonly string[];
  /** Called when an attempt to get the model fails, but not when an earlier failure is merely recalled. */
  onFailure?: (error: CairnError) => void;
}

/** The folder that holds a model's files: `model` itself, a snapshot in the hub's cache, or a new download. */
export async function locateModel(model: string, options: LocateOptions): Promise<string> {
  const folder = resolve(expandHome(model));
  const missingFrom = (place: string) => options.files.filter((file) => !existsSync(join(place, file)));
  const missing = missingFrom(folder);
  if (missing.length === 0) return folder;
  if (!HUB_NAME.test(model)) {
    const problem = existsSync(folder) ? `lacks ${missing.join(", ")}` : "does not exist";
    throw new CairnError(
      "invalid_config",
      `The model folder ${folder} ${problem}. Set "model" to a hub name (owner/name), or to a folder with ${options.files.join(", ")}.`,
      { value: model },
    );
  }
  return (
    cachedSnapshots(model).find((snapshot) => missingFrom(snapshot).length === 0) ??
    downloadUnlessRecentlyFailed(model, options)
  );
}

/** The snapshot of the main branch comes first. */
function cachedSnapshots(repository: string): string[] {
  const folder = hubFolder(repository);
  const [ref, snapshots] = [join(folder, "refs", "main"), join(folder, "snapshots")];
  if (!existsSync(snapshots)) return [];
  const main = existsSync(ref) ? [readFileSync(ref, "utf8").trim()] : [];
  return [...main, ...readdirSync(snapshots).sort()].map((commit) => join(snapshots, commit));
}

/** Downloads the model, unless that failed recently. Otherwise every query on an offline machine would wait for it. */
async function downloadUnlessRecentlyFailed(repository: string, options: LocateOptions): Promise<string> {
  const endpoint = (process.env.HF_ENDPOINT || "https://huggingface.co").replace(/\/+$/, "");
  const offline = /^(1|on|yes|true)$/i.test(process.env.HF_HUB_OFFLINE ?? "");
  const source = offline ? "offline" : endpoint.replace(/^.*[/]{2}(.*@)?/, "");
  const cacheName = `failed-downloads/${`${repository}@${source}`.replace(/[^\w.@-]/g, "-")}`;
  const [failedAt, earlierReason] = readCacheFile(cacheName)?.toString().split("\n") ?? [];
  if (earlierReason && !options.retry && Math.abs(Date.now() - Number(failedAt)) < RETRY_AFTER_MS) {
    throw unavailable(repository, earlierReason);
  }
  try {
    if (offline) throw new Error("it is not in the cache, and HF_HUB_OFFLINE is set");
    const { downloadSnapshot } = await import("./download");
    const folder = await downloadSnapshot(repository, { ...options, endpoint });
    writeCacheFile(cacheName, undefined);
    return folder;
  } catch (cause) {
    options.signal?.throwIfAborted();
    const reason = scrub(messageOf(rootCause(cause)), []);
    writeCacheFile(cacheName, `${Date.now()}\n${reason}`);
    const error = unavailable(repository, reason);
    options.onFailure?.(error);
    throw error;
  }
}

const unavailable = (repository: string, reason: string): CairnError =>
  new CairnError(
    "model_unavailable",
    `Could not download the model ${repository}: ${reason}. You can set "model" to a folder that holds it.`,
    { value: repository, advice: { purpose: "try the download again", operation: "doctor" } },
  );
