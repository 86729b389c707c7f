import { parseFile } from "@x/chunker/internal";
import { compareText } from "@x/common";
import type { PreparedGraphFile } from "../facts/pack";
import { prepareWith } from "../facts/prepare";
import { unpackBody, unpackOutline } from "../facts/unpack";
import type { Framework } from "../facts/wiring/framework";
import type { Registry } from "../profile/profile";
import type { ResolvedFile } from "../resolved";
import type { Language } from "./language";
import { resolveFile } from "./resolve-file";
import { World } from "./world";

export async function prepareAll(
  languages: Registry<Language>,
  files: readonly { path: string; text: string }[],
  frameworks: readonly Framework[] = [],
): Promise<PreparedGraphFile[]> {
  const prepared: PreparedGraphFile[] = [];
  for (const { path, text } of new Map(files.map((file) => [file.path, file])).values()) {
    const parsed = await parseFile({ path, text });
    prepared.push(prepareWith(languages, { path, text: parsed.text, generated: false, parsed, frameworks }));
  }
  return prepared.sort((a, b) => compareText(a.path, b.path));
}

export function resolvePrepared(languages: Registry<Language>, prepared: readonly PreparedGraphFile[]): ResolvedFile[] {
  const world = new World(languages);
  const unpacked = prepared.map(({ path, outline, body }) => ({ outline: unpackOutline(path, outline), body }));
  for (const { outline } of unpacked) world.catalogue.add(outline);
  return unpacked.flatMap(({ outline, body }) =>
    body ? [resolveFile(world, outline, unpackBody(outline, body))] : [],
  );
}

/** Resolves files against each other, in memory. Manifests count, so pass those too. Only code is in the result. */
export const resolveWith = async (
  languages: Registry<Language>,
  files: readonly { path: string; text: string }[],
  frameworks?: readonly Framework[],
) => resolvePrepared(languages, await prepareAll(languages, files, frameworks));
