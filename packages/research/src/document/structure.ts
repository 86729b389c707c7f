// A section stores its blocks flat. This finds the lists and tables among them, once for every renderer.
import type { Block, Span, TextBlock } from "./types";

export interface ListItem {
  block: TextBlock;
  children: ListItem[];
}

/** Blocks that belong together. Every row of a table is as wide as its `header`, whose cells may be empty. */
export type Group =
  | { type: "block"; block: Block }
  | { type: "list"; items: ListItem[] }
  | { type: "table"; header: Span[][]; rows: Span[][][] };

/** An item cannot lie more than one level under the item before it. */
function nest(items: ListItem[], block: TextBlock, depth: number): void {
  const parent = items.at(-1);
  if (depth > 0 && parent) nest(parent.children, block, depth - 1);
  else items.push({ block, children: [] });
}

export const isNumbered = (items: readonly ListItem[]): boolean => items[0]?.block.number !== undefined;

/** Cuts blocks into runs: each list, each table, and each other block alone. */
export function runsOf(blocks: readonly Block[]): Block[][] {
  const runs: Block[][] = [];
  for (const block of blocks) {
    const first = runs.at(-1)?.[0];
    const continues =
      block.type === "item" &&
      first?.type === "item" &&
      !block.header &&
      !block.cells === !first.cells &&
      (Boolean(block.depth) || (block.number === undefined) === (first.number === undefined));
    if (continues) runs.at(-1)?.push(block);
    else runs.push([block]);
  }
  return runs;
}

function tableOf(blocks: readonly TextBlock[]): Group {
  const width = Math.max(...blocks.map(({ cells = [] }) => cells.length));
  const fill = (cells: Span[][] = []) => Array.from({ length: width }, (_, at) => cells[at] ?? []);
  const rows = blocks.filter(({ header }) => !header).map(({ cells }) => fill(cells));
  return { type: "table", header: fill(blocks.find(({ header }) => header)?.cells), rows };
}

export function groupsOf(blocks: readonly Block[]): Group[] {
  return runsOf(blocks).flatMap((run): Group[] => {
    const entries = run.filter((block): block is TextBlock => block.type === "item");
    if (entries.length === 0) return run.map((block) => ({ type: "block", block }));
    if (entries[0]?.cells) return [tableOf(entries)];
    const items: ListItem[] = [];
    for (const block of entries) nest(items, block, block.depth ?? 0);
    return [{ type: "list", items }];
  });
}
