// A graph built from source text, with no database and nothing written to disk.
import { buildGraph } from "@x/graph";

const graph = await buildGraph([
  {
    path: "store.ts",
    text: `export interface Store { save(): void }
export class Disk implements Store {
  save() { flush(); }
}
function flush() {}`,
  },
  {
    path: "cart.ts",
    text: `import type { Store } from "./store";
export function checkout(store: Store) { store.save(); }`,
  },
]);

const { hops, coverage } = await graph.path("checkout", "flush");

for (const { from, to, path, line, dispatch } of hops) {
  console.log(`${path}:${line}  ${from.qualifiedName} -> ${to.qualifiedName}${dispatch ? " (dispatch)" : ""}`);
}
console.log(coverage.complete ? "Every hop is proven." : coverage.gaps);
