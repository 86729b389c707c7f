import { onTestFinished } from "vitest";
import { indexDocuments } from "../src";

const languages = { py: "python", js: "javascript", c: "c", h: "c", md: "markdown" };

/** One chunk for each paragraph. It defines whatever follows `def`, `class` or `function`. */
export function documentOf(path, text, extra = {}) {
  const lineAt = (offset) => text.slice(0, offset).split("\n").length;
  const chunks = [...text.matchAll(/.+(?:\n.+)*/g)].map(({ 0: body, index }, at) => {
    const defined = [...body.matchAll(/\b(def|class|function) (\w+)/g)];
    return {
      id: `${path}#${at}`,
      kind: defined.length === 0 ? "block" : defined[0][1] === "class" ? "class" : "function",
      startLine: lineAt(index),
      endLine: lineAt(index + body.length),
      startOffset: index,
      endOffset: index + body.length,
      symbol: defined[0]?.[2],
      definitions: defined.map((match) => match[2]),
    };
  });
  return { path, language: languages[path.split(".").at(-1)] ?? "text", text, chunks, ...extra };
}

export const documentsOf = (files) => Object.entries(files).map(([path, text]) => documentOf(path, text));

export async function indexOf(files, options = {}) {
  const index = await indexDocuments({ documents: Array.isArray(files) ? files : documentsOf(files), ...options });
  onTestFinished(() => index.close());
  return index;
}

export const places = ({ hits }) => hits.map(({ path, startLine }) => `${path}:${startLine}`);
export const paths = ({ hits }) => hits.map(({ path }) => path);

/** An embedder with one dimension for each topic, which counts the topic's words. */
export function topicEmbedder(topics) {
  return {
    id: "topics",
    local: true,
    limits: { inputsPerBatch: 100, tokensPerBatch: 100_000, tokensPerInput: 8000, concurrency: 1 },
    embed: async (texts) =>
      texts.map((text) => Float32Array.from(topics, (words) => text.match(new RegExp(words, "g"))?.length ?? 0)),
  };
}
