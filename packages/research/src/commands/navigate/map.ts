import { formatCount, plural, someOf } from "@x/common";
import { loadTokenCounter } from "@x/providers";
import type * as z from "zod";
import { mapRepository, type RepositoryMap } from "../../navigation/map";
import type { Module } from "../../navigation/modules";
import type { Implementation } from "../operation";
import { type Diagram, diagramField } from "./diagram";
import type { mapInput } from "./operations";
import { at, paragraphs, section } from "./render";

const TOKENS_PER_MODULE = 70;
const TOKENS_PER_ROW = 25;
const USES_SHOWN = 4;

/** Shortens each list to about `size` entries. */
const cut = (map: RepositoryMap, size: number): RepositoryMap => ({
  ...map,
  languages: map.languages.slice(0, Math.min(size, 6)),
  entryPoints: map.entryPoints.slice(0, Math.ceil(size / 2)),
  modules: map.modules.slice(0, size),
  symbols: map.symbols.slice(0, size),
});

/** The shortest suffix of a path that no other module shares. A file in another folder than `user` keeps a folder. */
function shortName(path: string, user: string, all: readonly string[]): string {
  const isNear = path.endsWith("/") || user.startsWith(path.replace(/[^/]*$/, ""));
  const ends = [...path.matchAll(/(?<=^|\/)[^/]/g)].map(({ index }) => path.slice(index)).reverse();
  return (
    ends.slice(isNear ? 0 : 1).find((end) => !all.some((other) => other !== path && `/${other}`.endsWith(`/${end}`))) ??
    path
  );
}

function render({ files, lines, languages, entryPoints: entries, modules, symbols, counts }: RepositoryMap): string {
  const part = (shown: number, total: number) => (total > shown ? ` (${shown} of ${total})` : "");
  const shares = languages.map((each) => `${each.language} ${formatCount(each.lines)}`);
  const named = [...new Set(modules.flatMap(({ path, uses }) => [path, ...uses]))];
  const moduleRow = ({ path, lines: size, uses }: Module) => [
    path,
    plural(size, "line"),
    uses.length > 0
      ? `uses ${someOf(
          uses.map((used) => shortName(used, path, named)),
          USES_SHOWN,
        )}`
      : "",
  ];
  return paragraphs(
    `${plural(files, "file")}, ${plural(lines, "line")}${files > 0 ? `: ${someOf(shares, shares.length, counts.languages)}` : ""}.`,
    section(
      `Entry points${part(entries.length, counts.entryPoints)}:`,
      entries.map((entry) => [at(entry), entry.label]),
    ),
    section(`Main modules${part(modules.length, counts.modules)}:`, modules.map(moduleRow)),
    section(
      "Most used symbols:",
      symbols.map((symbol) => [at(symbol), symbol.qualifiedName, `in ${plural(symbol.files, "file")}`]),
    ),
  );
}

export const map: Implementation<z.output<typeof mapInput>, RepositoryMap & Diagram> = {
  async run(context, { tokens, format }) {
    const { signal, onEvent } = context;
    const moduleCount = Math.ceil(tokens / TOKENS_PER_MODULE);
    const [whole, countTokens] = await Promise.all([
      context.read((snapshot) => mapRepository(snapshot, { moduleCount, signal, onEvent })),
      loadTokenCounter(),
    ]);
    let size = Math.ceil(tokens / TOKENS_PER_ROW);
    while (size > 0 && countTokens(render(cut(whole, size))) > tokens) size -= Math.ceil(size / 20);
    const fitted = cut(whole, size);
    const shown = new Set(fitted.modules.map(({ path }) => path));
    const arrows = fitted.modules.flatMap(({ path, uses }) =>
      uses
        .filter((used) => shown.has(used))
        .slice(0, USES_SHOWN)
        .map((used) => ({ from: path, to: used })),
    );
    return { ...fitted, ...diagramField(format, arrows) };
  },
  render: (result) => result.diagram ?? render(result),
};
