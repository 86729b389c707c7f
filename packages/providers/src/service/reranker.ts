import { codeOf, inBatches, mapConcurrently } from "@x/common";
import { at, listAt, numberAt } from "../json";
import type { RerankSettings } from "../settings";
import type { Reranker } from "../types";
import { attempt } from "./attempts";
import { malformedReply } from "./failures";
import { openService, type Service } from "./service";

type Provider = Exclude<RerankSettings["provider"], "onnx">;

const DEFAULT_SECONDS = 60;
const CONCURRENCY = 2;
/** A document that is refused at this length is refused for some other reason than its length. */
const SHORTEST_DOCUMENT = 200;

interface Dialect {
  model: string;
  batchSize: number;
  body(model: string, query: string, documents: readonly string[]): unknown;
}

const cohereBody: Dialect["body"] = (model, query, documents) => ({ model, query, documents, top_n: documents.length });

const DIALECTS: Record<Provider, Dialect> = {
  cohere: { model: "rerank-v3.5", batchSize: 1000, body: cohereBody },
  voyage: {
    model: "rerank-2.5",
    batchSize: 250,
    body: (model, query, documents) => ({ model, query, documents, top_k: documents.length }),
  },
  tei: { model: "default", batchSize: 32, body: (_model, query, texts) => ({ query, texts, truncate: true }) },
  "llama.cpp": { model: "default", batchSize: 32, body: cohereBody },
};

/** A reranker behind HTTP. A refused batch is halved, and so is a single document that is too long. */
export function createServiceReranker(provider: Provider, settings: RerankSettings): Reranker {
  const dialect = DIALECTS[provider];
  const service = openService(provider, { ...settings, model: settings.model ?? dialect.model });
  const url = service.base.replace(/(\/rerank)?$/, "/rerank");
  const { timeout: seconds = DEFAULT_SECONDS, batch_size: batchSize = dialect.batchSize } = settings;

  async function score(query: string, documents: readonly string[], signal?: AbortSignal): Promise<number[]> {
    try {
      const body = dialect.body(service.model, query, documents);
      const reply = await attempt(service, { seconds, signal, retries: 2 }, (signal) =>
        service.json(url, { body, signal }),
      );
      return scoresOf(service, reply, documents.length);
    } catch (error) {
      const parts = codeOf(error) === "provider_rejected_input" ? smallerRequests(documents) : [];
      if (parts.length === 0) throw error;
      return (await mapConcurrently(parts, 1, (part) => score(query, part, signal))).flat();
    }
  }

  return {
    async rerank(query, documents, { signal } = {}) {
      const nonEmpty = documents.map((document) => document || " ");
      const batches = [...inBatches(nonEmpty, batchSize)];
      return (await mapConcurrently(batches, CONCURRENCY, (batch) => score(query, batch, signal))).flat();
    },
  };
}

function smallerRequests(documents: readonly string[]): string[][] {
  if (documents.length > 1) return [...inBatches(documents, Math.ceil(documents.length / 2))];
  const [text = ""] = documents;
  return text.length > SHORTEST_DOCUMENT ? [[text.slice(0, text.length / 2).replace(/\p{Cs}$/u, "")]] : [];
}

function scoresOf(service: Service, reply: unknown, count: number): number[] {
  const results = listAt(at(reply, "results") ?? at(reply, "data") ?? reply);
  const scores = new Map(
    results.map((result) => [at(result, "index"), numberAt(result, "relevance_score") ?? numberAt(result, "score")]),
  );
  return Array.from({ length: count }, (_, index) => {
    const score = scores.get(index);
    if (score === undefined || !Number.isFinite(score))
      throw malformedReply(service, `no score for document ${index + 1} of ${count}`);
    return score;
  });
}
