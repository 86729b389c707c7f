import { parsePlace } from "@x/common";
import type * as z from "zod";
import { formatLines } from "../../document/spans";
import { outlineOf } from "../../navigation/definitions";
import type { Definition } from "../../navigation/types";
import type { Implementation } from "../operation";
import { type Paging, pageOf } from "../paging";
import type { outlineInput } from "./operations";
import { oneLineSignature } from "./render";

export type Outline = Paging & { path: string; symbols: Definition[] };

export const outline: Implementation<z.output<typeof outlineInput>, Outline> = {
  run: (context, input) =>
    context.read(async (snapshot) => {
      const path = context.path(parsePlace(input.path).path);
      const { items, ...paging } = pageOf(await outlineOf(snapshot, path, context), input);
      return { path, symbols: items, ...paging };
    }),
  pageField: "symbols",
  render({ path, symbols }) {
    const width = symbols.reduce((widest, symbol) => Math.max(widest, formatLines(symbol).length), 0);
    const owners: Definition[] = [];
    const lines = symbols.map((symbol) => {
      while (owners.length > 0 && !symbol.qualifiedName.startsWith(`${owners.at(-1)?.qualifiedName}.`)) owners.pop();
      const label = symbol.signature ?? (owners.length > 0 ? symbol.name : symbol.qualifiedName);
      return `  ${formatLines(symbol).padEnd(width)}  ${"  ".repeat(owners.push(symbol) - 1)}${oneLineSignature(label)}`;
    });
    return lines.length > 0 ? [path, ...lines].join("\n") : `${path} defines no symbols.`;
  },
};
