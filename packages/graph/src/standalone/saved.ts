/**
 * The bytes of a saved graph. They have three parts:
 *
 *     cairn-graph 1 5120\n    the format, and the length of the next part
 *     the inputs              gzipped JSON Lines: the settings, and then { path, text } for each file
 *     the cache               all that was worked out from them, gzipped
 *
 * Every later release must read the first two. The cache is used only by the version that wrote it; any other builds
 * the graph again from the inputs. So extractors and packing may change freely, and `format` rises only if the inputs do.
 */
import { promisify } from "node:util";
import { deserialize, serialize } from "node:v8";
import * as zlib from "node:zlib";
import { chunkerFingerprint } from "@x/chunker/internal";
import { CairnError } from "@x/common";
import { rolesVersion } from "@x/files/roles";
import { factsVersion } from "../facts/version";
import { edgeStore } from "../store";
import { pack, unpack } from "../store/packing";
import type { Files, HeldFile } from "./files";
import type { GraphOptions, SourceFile } from "./types";

const format = 1;
const firstLine = /^cairn-graph (\d+)(?: (\d+)\n)?/;
const [gzip, gunzip] = [promisify(zlib.gzip), promisify(zlib.gunzip)];

export type Settings = Pick<GraphOptions, "root"> & Required<Pick<GraphOptions, "frameworks" | "edges">>;

interface Cache {
  fingerprint: string;
  /** In the order of the sources. */
  files: (Pick<HeldFile, "facts" | "lookups"> & { resolved?: Uint8Array })[];
}

const fingerprint = () => [chunkerFingerprint(), factsVersion, edgeStore.fingerprint, rolesVersion].join("; ");

export async function encodeGraph(settings: Settings, files: Files): Promise<Uint8Array> {
  const held = [...files.values()];
  const lines = [settings, ...held.map(({ path, text }) => ({ path, text }))];
  const cache: Cache = {
    fingerprint: fingerprint(),
    files: held.map(({ facts, lookups, resolved }) => ({ facts, lookups, resolved: resolved && pack(resolved) })),
  };
  const [inputs, cached] = await Promise.all([
    gzip(Buffer.concat(lines.map((line) => Buffer.from(`${JSON.stringify(line)}\n`)))),
    gzip(serialize(cache), { level: 1 }),
  ]);
  return new Uint8Array(Buffer.concat([Buffer.from(`cairn-graph ${format} ${inputs.length}\n`), inputs, cached]));
}

/** The lines are parsed one by one, since together they may be longer than a string can be. */
function parseLines(bytes: Buffer): unknown[] {
  const values: unknown[] = [];
  for (let start = 0, end = bytes.indexOf("\n"); end >= 0; start = end + 1, end = bytes.indexOf("\n", start)) {
    values.push(JSON.parse(bytes.toString("utf8", start, end)));
  }
  return values;
}

async function readInputs(bytes: Buffer): Promise<[Settings, ...SourceFile[]]> {
  try {
    return parseLines(await gunzip(bytes)) as [Settings, ...SourceFile[]];
  } catch (cause) {
    const message = "The saved graph is damaged or cut short. Restore it, or build the graph again.";
    throw new CairnError("storage_failed", message, { cause });
  }
}

/** Gives nothing for the cache of another version or JavaScript engine, or for a damaged one. */
async function readCache(bytes: Buffer, sources: readonly SourceFile[]): Promise<Files | undefined> {
  const cache: Cache | undefined = await gunzip(bytes)
    .then(deserialize)
    .catch(() => undefined);
  if (cache?.fingerprint !== fingerprint()) return undefined;
  return new Map(
    cache.files.map(({ facts, lookups, resolved }, at) => [
      facts.path,
      { ...(sources[at] as SourceFile), facts, lookups, resolved: resolved && unpack(resolved) },
    ]),
  );
}

/** Without `files`, the graph has to be built from `sources`. */
export async function decodeGraph(
  saved: Uint8Array,
): Promise<{ settings: Settings; sources: SourceFile[]; files: Files | undefined }> {
  const bytes = Buffer.from(saved.buffer, saved.byteOffset, saved.byteLength);
  const [line, version, length] = firstLine.exec(bytes.toString("latin1", 0, 64)) ?? [];
  if (!line) throw new CairnError("invalid_input", "These bytes are not a saved graph. Pass what graph.save() gave.");
  if (Number(version) > format) {
    const message = `This graph was saved by a newer @x/graph (format ${version}; this version reads up to ${format}). Upgrade the package.`;
    throw new CairnError("index_too_new", message, { value: Number(version) });
  }
  const end = line.length + Number(length);
  const [settings, ...sources] = await readInputs(bytes.subarray(line.length, end));
  if (!settings) throw new CairnError("storage_failed", "The saved graph is empty. Restore it, or build it again.");
  return { settings, sources, files: await readCache(bytes.subarray(end), sources) };
}
