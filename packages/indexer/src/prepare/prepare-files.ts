import { decodeText } from "@x/chunker";
import { chunkParsed, parseFile } from "@x/chunker/internal";
import { CairnError, countLines, messageOf } from "@x/common";
import { machineOrigin } from "@x/files/roles";
import { prepareGraphFile } from "@x/graph/internal";
import { prepareDocument } from "@x/search/internal";
import { skips } from "../model/skips";
import type { IndexableFile, PreparedFile, PrepareJob } from "./preparer";
import { isPrivateKey, maskSecrets } from "./secrets";

async function prepareFile(
  path: string,
  bytes: Uint8Array,
  { chunking, frameworks }: PrepareJob,
): Promise<PreparedFile> {
  const decoded = decodeText(bytes);
  if (!decoded) return { skip: skips.binary };
  if (isPrivateKey(decoded.text)) return { skip: { code: "secret", reason: "a private key" } };

  const source = maskSecrets(decoded.text);
  const parsed = await parseFile({ ...chunking, path, text: source });
  const { language } = parsed;
  const { text, chunks } = chunkParsed(parsed, chunking);
  const origin = machineOrigin(path, text);
  const generated = origin !== undefined;
  const graph = prepareGraphFile({ path, text: source, generated: origin === "minified", parsed, frameworks });
  const notes: IndexableFile["notes"] = [];
  if (decoded.guessed)
    notes.push({ code: "guessed_encoding", text: `not UTF-8; read as ${decoded.codePage ?? decoded.encoding}` });
  if (source !== decoded.text) notes.push({ code: "masked_secrets", text: "keys in it are masked" });
  if (origin) notes.push({ code: origin, text: origin });
  if (parsed.failure) notes.push({ code: "no_syntax_tree", text: parsed.failure });
  if (graph.failure) notes.push({ code: "extraction_failed", text: graph.failure });
  return {
    language,
    lines: countLines(text),
    generated,
    notes,
    document: prepareDocument({ path, language, text, generated, chunks }),
    graph,
  };
}

/** Code has a nesting limit of its own, but a manifest is read by a parser that recurses until the stack ends. */
const causeOf = (error: unknown) =>
  error instanceof RangeError && error.message.includes("call stack")
    ? "it nests too deeply; flatten it or exclude it"
    : messageOf(error);

/** One parse of each file serves its chunks and its edges. A file that cannot be prepared is skipped with the cause. */
export async function prepareFiles(job: PrepareJob): Promise<PreparedFile[]> {
  const prepared: PreparedFile[] = [];
  for (const { path, bytes } of job.sources) {
    try {
      prepared.push(await prepareFile(path, bytes, job));
    } catch (error) {
      // Our own errors (a bad option, a missing grammar) are not this file's fault.
      if (error instanceof CairnError) throw error;
      prepared.push({ skip: skips.failed(causeOf(error)) });
    }
  }
  return prepared;
}
