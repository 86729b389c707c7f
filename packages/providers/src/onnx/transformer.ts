// Runs a BERT-like ONNX model in this process, for the local embedder and reranker.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { Tokenizer } from "@huggingface/tokenizers";
import { CairnError, messageOf } from "@x/common";
import { fingerprint } from "../hub/fingerprint";
import { locateModel } from "../hub/locate";
import type { LoadOptions } from "../types";

const FILES = ["tokenizer.json", "onnx/model.onnx"] as const;

/** What every BERT-like model can take. */
export const MAX_TOKENS = 512;
/** Room for the markers around and between two texts. */
const SPECIAL_TOKENS = 4;
/** Tokens average far fewer characters than this, so the rest of a text need not be tokenized. */
const MAX_CHARACTERS = MAX_TOKENS * 16;

interface Output {
  data: Float32Array;
  dims: readonly number[];
}

/** The part of onnxruntime-node that is used here. Its own types are absent unless it is installed. */
interface Runtime {
  Tensor: new (type: "int64", data: BigInt64Array, dims: number[]) => unknown;
  InferenceSession: {
    create(path: string): Promise<{
      inputNames: string[];
      outputNames: string[];
      run(inputs: Record<string, unknown>): Promise<Record<string, Output>>;
    }>;
  };
}

export interface Transformer {
  fingerprint: string;
  /** The model's first output for a text, or a pair of texts, cut to fit. */
  run(text: string, pair?: string): Promise<Output>;
}

export async function loadTransformer(model: string, options: LoadOptions): Promise<Transformer> {
  const { InferenceSession, Tensor } = loadRuntime();
  const folder = await locateModel(model, { ...options, files: FILES });
  const throwUnusableModel = (cause: unknown): never => {
    const message = `Cannot run the model in ${folder}: ${messageOf(cause)}. Choose a BERT-like model in ONNX format.`;
    throw new CairnError("model_unavailable", message, { value: folder, cause });
  };
  const [encode, session] = await Promise.all([
    loadEncoder(join(folder, "tokenizer.json")),
    InferenceSession.create(join(folder, "onnx/model.onnx")),
  ]).catch(throwUnusableModel);
  return {
    fingerprint: await fingerprint(FILES.map((file) => join(folder, file))),
    // One text at a time: on a CPU, a padded batch is no faster.
    async run(text, pair) {
      const inputs = Object.entries(encode(text, pair))
        .filter(([name]) => session.inputNames.includes(name))
        .map(([name, row]) => [name, new Tensor("int64", BigInt64Array.from(row, BigInt), [1, row.length])]);
      const outputs = await session.run(Object.fromEntries(inputs)).catch(throwUnusableModel);
      return outputs[session.outputNames[0] ?? ""] ?? throwUnusableModel("it has no output");
    },
  };
}

function loadRuntime(): Runtime {
  process.env.ORT_DISABLE_TELEMETRY ??= "1";
  try {
    return createRequire(import.meta.url)("onnxruntime-node");
  } catch (cause) {
    throw new CairnError(
      "missing_dependency",
      'The provider "onnx" needs the package onnxruntime-node, which did not load. Run "npm install onnxruntime-node" where Cairn is installed (with -g if Cairn is global).',
      { value: "onnxruntime-node", cause },
    );
  }
}

async function loadEncoder(path: string): Promise<(text: string, pair?: string) => Record<string, number[]>> {
  const tokenizer = new Tokenizer(JSON.parse(readFileSync(path, "utf8")), {});
  const tokenize = (text: string, most: number) => tokenizer.tokenize(text.slice(0, MAX_CHARACTERS)).slice(0, most);
  const room = MAX_TOKENS - SPECIAL_TOKENS;
  return (text, pair) => {
    const first = tokenize(text, pair === undefined ? room : room / 2);
    const second = pair === undefined ? null : tokenize(pair, room - first.length);
    const marked = tokenizer.post_processor?.post_process(first, second, true);
    const tokens: string[] = marked?.tokens ?? [...first, ...(second ?? [])];
    return {
      input_ids: tokens.map((token) => tokenizer.token_to_id(token) ?? tokenizer.model?.unk_token_id ?? 0),
      attention_mask: tokens.map(() => 1),
      token_type_ids: tokens.map((_, position) => marked?.token_type_ids?.[position] ?? 0),
    };
  };
}
