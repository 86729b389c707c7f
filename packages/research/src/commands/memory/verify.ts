import { isUtf8 } from "node:buffer";
import { existsSync, readFileSync } from "node:fs";
import { posix, resolve } from "node:path";
import { CairnError, codeOf, messageOf, plural } from "@x/common";
import { realPath, replaceFile, within } from "@x/files/disk";
import type * as z from "zod";
import { openPins } from "../../citations/pin";
import { formatRange, printable } from "../../document/spans";
import { type CheckedCitation, checkDocument } from "../../memory/check-document";
import { readText } from "../../memory/folder";
import type { MissingPath } from "../../memory/named-paths";
import type { OperationContext } from "../context";
import type { Implementation } from "../operation";
import type { verifyInput } from "./operations";

/** The citations of one document. */
export interface VerifiedDocument {
  file: string;
  citations: CheckedCitation[];
  /** Files that it names in back-ticks with no line, and that are gone. */
  missingPaths?: MissingPath[];
  /** Whether `fix` changed the file. */
  rewritten: boolean;
}

const maxBytes = 2 * 1024 * 1024;

/** The user names the file, so it is looked for in their folder first, and then in the root. */
function readDocument(file: string, { cwd, root }: OperationContext): { path: string; markdown: string } {
  for (const path of [resolve(cwd, file), resolve(root, file)]) {
    try {
      return { path: realPath(path), markdown: readText(path, { maxBytes, followLinks: true }) };
    } catch (cause) {
      if (codeOf(cause) === "ENOENT") continue;
      throw new CairnError("invalid_input", `Cannot verify ${file}: ${messageOf(cause)}. Name a Markdown file.`, {
        value: file,
        cause,
      });
    }
  }
  throw new CairnError("not_found", `There is no file ${file}. Name a Markdown file.`, { value: file });
}

/** Keeps the file's line ends and byte order mark. */
function rewrite(path: string, markdown: string, root: string): void {
  const before = readFileSync(path);
  const obstacle = within(root, path) === undefined ? `is outside ${root}` : !isUtf8(before) && "is not UTF-8";
  if (obstacle)
    throw new CairnError("invalid_input", `${path} ${obstacle}, so it is not rewritten.`, {
      value: path,
      advice: { purpose: "only check it", option: "fix", value: false },
    });
  const mark = before.toString("utf8", 0, 3) === "\ufeff" ? "\ufeff" : "";
  replaceFile(path, mark + (before.includes("\r\n") ? markdown.replaceAll("\n", "\r\n") : markdown));
}

function renderDocument({ file, citations, missingPaths = [], rewritten }: VerifiedDocument): string[] {
  const findings = citations.flatMap((citation) => {
    const finding = citation.movedTo ? `moved to ${formatRange(citation.movedTo)}` : citation.problem;
    return finding ? [`${file}:${citation.line}: ${formatRange(citation)}: ${finding}`] : [];
  });
  const counts = (["current", "moved", "changed", "missing", "unhashed"] as const).flatMap((state) => {
    const count = citations.filter((citation) => citation.state === state).length;
    return count === 0 ? [] : [`${count} ${state === "unhashed" ? "plausible but with no hash" : state}`];
  });
  const summary = [plural(citations.length, "citation"), ...counts].join(", ");
  const gone = missingPaths.map(({ path, line }) => `${file}:${line}: ${path}: there is no such file`);
  return [...findings, ...gone, `${file}: ${summary}.${rewritten ? " Rewritten." : ""}`];
}

export const verify: Implementation<z.output<typeof verifyInput>, { ok: boolean; documents: VerifiedDocument[] }> = {
  run(context, { files, strict, fix }) {
    const read = files.map((file) => ({ file, ...readDocument(file, context) }));
    return context.read(async (snapshot) => {
      const pins = openPins(snapshot);
      const paths = new Set((await snapshot.files()).map(({ path }) => path));
      const isOnDisk = (path: string) => existsSync(resolve(context.root, path));
      const documents: VerifiedDocument[] = [];
      for (const { file, path, markdown } of read) {
        context.signal?.throwIfAborted();
        const folder = posix.dirname(within(context.root, path) ?? "");
        const { citations, missingPaths, fixed } = await checkDocument(markdown, {
          pins,
          paths,
          folder,
          isOnDisk,
        }).catch((cause: unknown) => {
          if (codeOf(cause) !== "invalid_input") throw cause;
          throw new CairnError("invalid_input", `Cannot verify ${file}. ${messageOf(cause)}`, { value: file, cause });
        });
        const rewritten = fix && citations.some(({ state }) => state === "moved" || state === "unhashed");
        if (rewritten) rewrite(path, fixed, context.root);
        documents.push({ file, citations, ...(missingPaths.length > 0 && { missingPaths }), rewritten });
      }
      const drifted = ({ problem, movedTo }: CheckedCitation) => problem || (movedTo && strict && !fix);
      return {
        ok: !documents.some(({ citations, missingPaths }) => missingPaths || citations.some(drifted)),
        documents,
      };
    });
  },
  render: ({ documents }) => printable(documents.flatMap(renderDocument).join("\n")),
  failed: ({ ok }) => !ok,
};
