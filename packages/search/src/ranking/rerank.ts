import { messageOf, type Notice } from "@x/common";
import { describeChunk } from "../embedded-text";
import type { IndexReader } from "../storage/reader";
import type { Reranker } from "../types";
import type { Ranked } from "./order";

export const rerankDepth = 30;
/** The constant of reciprocal rank fusion. Small, since both lists are short and their heads are reliable. */
const rankOffset = 5;

type Rerank = (ranked: readonly Ranked[]) => Promise<Ranked[]>;

interface RerankOptions {
  reader: IndexReader;
  reranker: Reranker;
  query: string;
  notices: Notice[];
  signal?: AbortSignal;
}

/**
 * Returns a function that reorders the head of a ranking. Only the order of a reranker's scores is used, since their
 * scale is unknown. No chunk is sent twice, and after one failure rankings are left as they are.
 */
export function createRerank({ reader, reranker, query, notices, signal }: RerankOptions): Rerank {
  const modelScores = new Map<number, number>();
  let hasFailed = false;

  async function scoreWithModel(head: readonly Ranked[]): Promise<void> {
    const fresh = await reader.chunks(head.filter(({ ordinal }) => !modelScores.has(ordinal)));
    if (fresh.length === 0) return;
    try {
      const texts = fresh.map(({ document, chunk }) => describeChunk(document, chunk));
      const scores = await reranker.rerank(query, texts, { signal });
      if (scores.length !== fresh.length || !scores.every(Number.isFinite)) {
        throw new Error("it did not give one number for each text");
      }
      for (const [at, { ordinal }] of fresh.entries()) modelScores.set(ordinal, scores[at] ?? 0);
    } catch (error) {
      signal?.throwIfAborted();
      hasFailed = true;
      notices.push({
        code: "reranker_failed",
        message: `The results are not reranked, because the reranker failed: ${messageOf(error)}`,
      });
    }
  }

  return async (ranked) => {
    const head = ranked.slice(0, rerankDepth);
    if (!hasFailed && head.length > 1) await scoreWithModel(head);
    if (hasFailed) return [...ranked];
    const modelOrder = head.toSorted((a, b) => (modelScores.get(b.ordinal) ?? 0) - (modelScores.get(a.ordinal) ?? 0));
    const fused = (hit: Ranked) =>
      1 / (rankOffset + head.indexOf(hit)) + 1.001 / (rankOffset + modelOrder.indexOf(hit));
    // The scores stay in their places, so that they still fall from the head into the tail.
    const reordered = head.toSorted((a, b) => fused(b) - fused(a));
    return [...reordered.map((hit, at) => ({ ...hit, score: head[at]?.score ?? 0 })), ...ranked.slice(rerankDepth)];
  };
}
