// A Vue or Svelte file is markup with scripts inside. It needs no grammar of its own: the markup is blanked, and what
// is left is parsed as one JavaScript or TypeScript program, whose nodes have their real lines.
//
//   source   <script>let n = 0</script><b>{n}</b>
//   parsed           let n = 0
//
// An Angular template is the same with no script. It gets a grammar so that the graph can parse its expressions.
import type { Markup, OffsetRange } from "../syntax-node";
import { Mask } from "./mask";

/** A script element, or something whose scripts are not the component's own. */
const SCRIPT =
  /<!--.*?(?:-->|$)|<svelte:head>.*?(?:<\/svelte:head>|$)|<script(?=[\s>])((?:"[^"]{0,500}"|'[^']{0,500}'|[^<>"']){0,500})(?<!\/)>(.*?)(?:<\/script\s*>|$)/dgs;
const SCRIPT_LANGUAGE = /\b(?:lang|type)=["']?(?:(?:text|application)\/)?([^\s"']+)/;
const EXTENSIONS = new Map(
  Object.entries({ js: "js", jsx: "js", javascript: "js", module: "js", ts: "ts", typescript: "ts", tsx: "tsx" }),
);

const ANGULAR_SYNTAX = /\s(?:\([\w.]+\)|\[\(?[\w.-]+\)?\]|\*ng[A-Z]\w*)="|^\s*@(?:if|for|switch) ?\(/m;
/** A whole page, or a template that a server fills in. */
const NOT_ANGULAR = /<script\b|\{%|<%/;

export interface MarkupFile extends Markup {
  /** The extension of a file that would hold the scripts alone. */
  extension: string;
}

/** Finds the scripts of a component. Undefined for any other file. */
export function markupOf(path: string, language: string, text: string): MarkupFile | undefined {
  if (language === "html") {
    const isAngular = (path.endsWith(".component.html") || ANGULAR_SYNTAX.test(text)) && !NOT_ANGULAR.test(text);
    return isAngular ? { flavour: "angular", scripts: [], extension: "ts" } : undefined;
  }
  if (language !== "vue" && language !== "svelte") return undefined;
  const scripts: Markup["scripts"] = [];
  const extensions = new Set<string>();
  for (const { 1: attributes, indices } of text.matchAll(SCRIPT)) {
    const extension = EXTENSIONS.get(SCRIPT_LANGUAGE.exec(attributes ?? "")?.[1] ?? "js");
    const [startOffset, endOffset] = indices?.[2] ?? [0, 0];
    if (attributes === undefined || !extension) continue;
    scripts.push({ startOffset, endOffset, attributes });
    extensions.add(extension);
  }
  return { flavour: language, scripts, extension: ["tsx", "ts"].find((one) => extensions.has(one)) ?? "js" };
}

/** Blanks all but the scripts. */
export function maskMarkup(text: string, scripts: readonly OffsetRange[]): string {
  const mask = new Mask();
  let done = 0;
  for (const { startOffset, endOffset } of scripts) {
    // The semicolon keeps the last statement of one script from running on into the next.
    if (done > 0) mask.write(done, ";");
    mask.blank(done, startOffset);
    done = endOffset;
  }
  mask.blank(done, text.length);
  return mask.applyTo(text);
}
