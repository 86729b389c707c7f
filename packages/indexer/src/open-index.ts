import { realpathSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { CairnError, checkArgument, type Notice } from "@x/common";
import { chooseIndexFolder } from "./embedded/index-folder";
import type { Backend } from "./generations/backend";
import { fingerprintOf } from "./generations/stores";
import { LiveIndex } from "./live/live-index";
import type { IndexOptions } from "./model/options";
import type { CodeIndex } from "./model/types";

const defaultMaxFileBytes = 4 * 1024 * 1024;

function realFolder(root: string): string {
  if (statSync(root, { throwIfNoEntry: false })?.isDirectory()) return realpathSync.native(root);
  throw new CairnError("not_found", `${resolve(root)} is not a folder. Name the folder to index.`, { value: root });
}

async function openBackend({ root, database }: IndexOptions, notices: Notice[]): Promise<Backend> {
  if (database) return (await import("./postgres/postgres-backend")).openPostgresBackend(root, database);
  const { openEmbeddedBackend } = await import("./embedded/embedded-backend").catch((cause) => {
    const message = `libSQL has no binary for ${process.platform}-${process.arch} here. Reinstall without --omit=optional, or use a PostgreSQL database.`;
    throw new CairnError("missing_dependency", message, { cause });
  });
  const { folder, notice } = chooseIndexFolder(root);
  if (notice) notices.push(notice);
  return openEmbeddedBackend(root, folder);
}

/** Opens the index of a folder. Nothing is scanned until the first `read`, `update` or `watch`. */
export async function openIndex(options: IndexOptions): Promise<CodeIndex> {
  const hasRoot = typeof options?.root === "string" || Object(options?.root) instanceof URL;
  checkArgument(hasRoot, "The argument of openIndex", 'an object with a path, such as { root: "." }', options);
  const { chunking = {}, maxFileBytes = defaultMaxFileBytes } = options;
  const root = realFolder(options.root);
  const settings = {
    ...options,
    root,
    chunking,
    maxFileBytes,
    fingerprint: fingerprintOf(chunking, maxFileBytes, options.frameworks),
  };
  const notices: Notice[] = [];
  return new LiveIndex(await openBackend(settings, notices), settings, notices);
}
