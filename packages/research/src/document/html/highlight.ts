import { clip, memoize } from "@x/common";
import type { createLowlight } from "lowlight";
import { pageLibraries } from "./libraries";
import { html, type Markup } from "./markup";

type Token = ReturnType<ReturnType<typeof createLowlight>["highlight"]>["children"][number];

const longestLine = 400;

/** The languages that the highlighter calls something other than the chunker does. */
const grammarNames = new Map(
  Object.entries({ tsx: "typescript", jsx: "javascript", make: "makefile", toml: "ini", html: "xml" }),
);

/** A highlighter that knows one language, made when a page first shows that language. */
const highlighterFor = memoize((name: string) => {
  const { common, createLowlight } = pageLibraries().lowlight;
  const grammar = Object.hasOwn(common, name) ? common[name] : undefined;
  return grammar && createLowlight({ [name]: grammar });
});

/** Colours code, and gives it line by line. Text in a language with no grammar stays plain. */
export function highlight(source: readonly string[], language: string): Markup[][] {
  if (source.length === 0) return [];
  const code = source.map((line) => clip(line, longestLine)).join("\n");
  const lines: Markup[][] = [[]];
  // Tokens nest and may span lines, so each piece of a line takes the class of the innermost token around it.
  const add = (token: Token, kind?: string) => {
    if (token.type === "element") {
      const classes = [token.properties.className ?? []].flat().join(" ");
      for (const child of token.children) add(child, classes);
    }
    if (token.type !== "text") return;
    for (const [at, part] of token.value.split("\n").entries()) {
      if (at > 0) lines.push([]);
      if (part !== "") lines.at(-1)?.push(kind ? html`<span class="${kind}">${part}</span>` : html`${part}`);
    }
  };
  const name = grammarNames.get(language) ?? language;
  const tokens = highlighterFor(name)?.highlight(name, code, { prefix: "" }).children;
  for (const token of tokens ?? [{ type: "text", value: code }]) add(token);
  return lines;
}
