/**
 * The files of a graph in memory, and how they change. This is the update of `update/stage.ts` with maps for tables:
 * a changed file is parsed, its two outlines are compared, and every file that looked up a key which changed is resolved
 * again from the facts that were kept. A change makes a new map, so whoever reads the old one is not disturbed.
 */
import { setImmediate } from "node:timers/promises";
import { parseFile } from "@x/chunker/internal";
import { compareText, memoize } from "@x/common";
import { hashText } from "../facts/hash";
import type { PreparedGraphFile } from "../facts/pack";
import { prepareWith } from "../facts/prepare";
import { unpackBody, unpackOutline } from "../facts/unpack";
import type { Framework } from "../facts/wiring/framework";
import type { Registry } from "../profile/profile";
import type { Language } from "../resolve/language";
import { resolveFile } from "../resolve/resolve-file";
import type { KeyGroup } from "../resolve/tracker";
import { World } from "../resolve/world";
import type { ResolvedFile } from "../resolved";
import { SharedSource, shareOutlines } from "../update/shared-outlines";
import { changedKeys } from "../update/surface";
import { keyOfPath } from "./paths";
import type { ChangeCounts, LoadOptions, SourceFile } from "./types";

export interface Rules extends Pick<LoadOptions, "wasm"> {
  languages: Registry<Language>;
  frameworks: readonly Framework[];
}

export interface HeldFile extends SourceFile {
  facts: PreparedGraphFile;
  /** This and `lookups` are absent for a file with no code. */
  resolved?: ResolvedFile;
  lookups?: { keys: Int32Array; groups: readonly KeyGroup[] };
}

/** By `keyOfPath`. */
export type Files = ReadonlyMap<string, HeldFile>;

const yieldEveryMs = 50;

/** Makes a function to await between files, so that the host's event loop runs and the signal is heard. */
function pauser(signal: AbortSignal | undefined): () => Promise<void> {
  let lastYield = performance.now();
  return async () => {
    if (performance.now() - lastYield > yieldEveryMs) {
      await setImmediate();
      lastYield = performance.now();
    }
    signal?.throwIfAborted();
  };
}

async function prepare({ languages, frameworks, wasm }: Rules, source: SourceFile): Promise<HeldFile> {
  const path = keyOfPath(source.path);
  const parsed = await parseFile({ path, text: source.text, wasm });
  return {
    ...source,
    facts: prepareWith(languages, { path, text: parsed.text, generated: false, parsed, frameworks }),
  };
}

const outlineOf = (file: HeldFile | undefined) => file && unpackOutline(file.facts.path, file.facts.outline);

/** Makes a test of whether a file looked up a key under which one of the `touched` files now has something else. */
function affectedBy(before: Files, after: Files, touched: ReadonlySet<string>): (file: HeldFile) => boolean {
  const changed = new Set(
    [...touched].flatMap((key) => changedKeys(outlineOf(before.get(key)), outlineOf(after.get(key)))),
  );
  const hasChanged = (key: number) => changed.has(key);
  const groupHasChanged: (group: KeyGroup) => boolean = memoize(
    (group: KeyGroup) => group.keys.some(hasChanged) || group.inner.some(groupHasChanged),
  );
  return ({ lookups }) => !!lookups && (lookups.keys.some(hasChanged) || lookups.groups.some(groupHasChanged));
}

/** Makes the function that resolves one of the files. It unpacks only the outlines that lookups lead to. */
function resolverOver(languages: Registry<Language>, files: Files): (file: HeldFile) => HeldFile {
  const outlines = new Map([...files].map(([key, { facts }]) => [key, facts.outline]));
  const postings = [...files].map(([key, { facts }]) => {
    const pairs = new Int32Array(2 * facts.keys.length).fill(hashText(key));
    for (const [at, published] of facts.keys.entries()) pairs[2 * at] = published;
    return pairs;
  });
  const world = new World(languages);
  const source = new SharedSource(shareOutlines(outlines, postings), world.catalogue);
  world.catalogue.source = source;
  return (file) => {
    const { path, facts } = file;
    if (!facts.body) return file;
    const outline = source.outlineOf(facts.path);
    const resolved = resolveFile(world, outline, unpackBody(outline, facts.body));
    // An absolute path gets its leading slash back.
    for (const place of [resolved, ...resolved.symbols]) place.path = path;
    return { ...file, resolved, lookups: world.tracker.collect() };
  };
}

/** The paths are normal ones. Where two sources have the same path, the later counts. */
export async function changeFiles(
  rules: Rules,
  before: Files,
  { add, remove, signal }: { add: readonly SourceFile[]; remove: readonly string[]; signal?: AbortSignal },
): Promise<{ files: Files; counts: ChangeCounts }> {
  const pause = pauser(signal);
  const files = new Map(before);
  const counts = { added: 0, updated: 0, unchanged: 0, removed: 0, resolved: 0 };
  const sources = new Map(add.map((source) => [keyOfPath(source.path), source]));
  const touched = new Set(remove.map(keyOfPath).filter((key) => !sources.has(key) && files.delete(key)));
  counts.removed = touched.size;
  for (const [key, source] of sources) {
    await pause();
    const old = before.get(key);
    const isSame = old?.text === source.text && old.path === source.path;
    counts[isSame ? "unchanged" : old ? "updated" : "added"]++;
    if (isSame) continue;
    files.set(key, await prepare(rules, source));
    touched.add(key);
  }
  if (touched.size === 0) return { files: before, counts };

  const isAffected = before.size > 0 ? affectedBy(before, files, touched) : () => false;
  const resolve = resolverOver(rules.languages, files);
  const sorted = new Map([...files].sort(([a], [b]) => compareText(a, b)));
  for (const [key, file] of sorted) {
    if (!file.facts.body || !(touched.has(key) || isAffected(file))) continue;
    await pause();
    sorted.set(key, resolve(file));
    counts.resolved++;
  }
  return { files: sorted, counts };
}
