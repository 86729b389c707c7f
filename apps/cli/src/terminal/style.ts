import { pathToFileURL } from "node:url";

type Paint = (text: string) => string;

export interface Style extends Record<"bold" | "dim" | "red" | "yellow" | "blue" | "cyan", Paint> {
  /** Makes text open a file at a line, in terminals that know OSC 8. */
  link(text: string, file: string, line: string): string;
}

/** `CAIRN_LINKS` is a template such as `idea://open?file={path}&line={line}`, or `off`. */
function linkTemplate({ CAIRN_LINKS, TERM_PROGRAM }: NodeJS.ProcessEnv): string {
  return CAIRN_LINKS || (TERM_PROGRAM === "vscode" ? "vscode://file{path}:{line}" : "file://{path}#{line}");
}

/** Colours and links for a stream. Both do nothing off a terminal, or under `NO_COLOR`. */
export function styleFor({ isTTY }: { isTTY?: boolean }, env = process.env): Style {
  const enabled = Boolean(isTTY) && !env.NO_COLOR && env.TERM !== "dumb";
  const paint =
    (on: number, off: number): Paint =>
    (text) =>
      enabled ? `\x1b[${on}m${text}\x1b[${off}m` : text;
  const template = linkTemplate(env);
  return {
    bold: paint(1, 22),
    dim: paint(2, 22),
    red: paint(31, 39),
    yellow: paint(33, 39),
    blue: paint(34, 39),
    cyan: paint(36, 39),
    link(text, file, line) {
      if (!enabled || template === "off") return text;
      const url = template.replace("{line}", line).replace("{path}", () => pathToFileURL(file).pathname);
      return `\x1b]8;;${url}\x1b\\${text}\x1b]8;;\x1b\\`;
    },
  };
}
