import { printable } from "../spans";

/** Text that is already HTML. Anything else that goes into `html` is escaped. */
export class Markup {
  constructor(readonly source: string) {}
}

type Content = Markup | string | number | readonly Content[];

function toSource(content: Content): string {
  if (content instanceof Markup) return content.source;
  if (typeof content === "object") return content.map(toSource).join("");
  return printable(String(content)).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

export const html = (parts: TemplateStringsArray, ...contents: Content[]): Markup =>
  new Markup(parts.map((part, at) => part + toSource(contents[at] ?? "")).join(""));
