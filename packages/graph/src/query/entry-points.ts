import { keyOf } from "../store/keys";
import type { EntryPoint } from "../types";
import type { Lookup } from "./lookup";
import { byPlace } from "./symbols";

export async function entryPoints(lookup: Lookup): Promise<EntryPoint[]> {
  const files = await lookup.read(await lookup.store.pathsWith([keyOf.entryPoint]));
  const stored = files.flatMap(({ path, entries = [] }) => entries.map((entry) => ({ ...entry, path })));
  await lookup.load(stored.map(({ handler }) => handler));
  return stored
    .map(({ handler, ...entry }): EntryPoint => {
      const symbol = lookup.symbol(handler);
      return symbol ? { ...entry, handler: symbol } : entry;
    })
    .sort(byPlace);
}
