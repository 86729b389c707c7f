import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer, type IncomingHttpHeaders, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished, vi } from "vitest";

export function scratch() {
  const folder = mkdtempSync(join(tmpdir(), "cairn providers "));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export function setEnv(variables: Record<string, string | undefined>) {
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
}

/** Gives the test empty caches, and no hub but the one that it names. */
export function isolate(HF_ENDPOINT?: string) {
  const XDG_CACHE_HOME = scratch();
  const unset = { HF_HOME: undefined, HF_HUB_CACHE: undefined, HF_TOKEN: undefined };
  setEnv({ ...unset, XDG_CACHE_HOME, HF_ENDPOINT, HF_HUB_OFFLINE: HF_ENDPOINT ? undefined : "1" });
  return XDG_CACHE_HOME;
}

export interface Request {
  url: string;
  headers: IncomingHttpHeaders;
  body: ReturnType<typeof JSON.parse>;
}

export interface Reply {
  status?: number;
  headers?: Record<string, string>;
  body?: unknown;
}

/** A loopback server. A handler that returns nothing leaves the request hanging. */
export async function serve(handle: (request: Request, response: ServerResponse) => Reply | undefined) {
  const requests: Request[] = [];
  const server = createServer(async (incoming, response) => {
    const text = Buffer.concat(await incoming.toArray()).toString();
    const request = { url: incoming.url ?? "", headers: incoming.headers, body: text && JSON.parse(text) };
    requests.push(request);
    const reply = handle(request, response);
    if (!reply) return;
    const payload = Buffer.isBuffer(reply.body) ? reply.body : Buffer.from(JSON.stringify(reply.body ?? {}));
    const headers = { "content-type": "application/json", "content-length": payload.length, ...reply.headers };
    response.writeHead(reply.status ?? 200, headers).end(payload);
  });
  server.on("connect", ({ url = "", headers }, socket) => {
    requests.push({ url, headers, body: undefined });
    socket.end("HTTP/1.1 403 No tunnels\r\n\r\n");
  });
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => void server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, requests };
}

export const PROMPT = { system: "Be brief.", prompt: "What is a cairn?", maxOutputTokens: 100 };

export const failureOf = (promise: Promise<unknown>) =>
  promise.then(
    () => Promise.reject(new Error("It was expected to fail.")),
    (error) => error,
  );

/** A Model2Vec model in which `read`, `file` and `##s` each have an axis of their own. */
export function tinyModel({ length = 1 } = {}): Record<string, Buffer> {
  const vocab = { "[UNK]": 0, read: 1, file: 2, "##s": 3 };
  const rows = Buffer.from(Float32Array.of(9, 9, 9, length, 0, 0, 0, length, 0, 0, 0, length).buffer);
  const header = JSON.stringify({ embeddings: { dtype: "F32", shape: [4, 3], data_offsets: [0, rows.length] } });
  const tokenizer = {
    added_tokens: [],
    normalizer: { type: "BertNormalizer", clean_text: true, handle_chinese_chars: true, lowercase: true },
    pre_tokenizer: { type: "BertPreTokenizer" },
    model: { type: "WordPiece", unk_token: "[UNK]", vocab },
  };
  const headerLength = Buffer.from(BigUint64Array.of(BigInt(header.length)).buffer);
  return {
    "config.json": Buffer.from('{"normalize":false}'),
    "tokenizer.json": Buffer.from(JSON.stringify(tokenizer)),
    "model.safetensors": Buffer.concat([headerLength, Buffer.from(header), rows]),
  };
}

export function writeFiles(folder: string, files: Record<string, Buffer>) {
  mkdirSync(folder, { recursive: true });
  for (const [name, bytes] of Object.entries(files)) writeFileSync(join(folder, name), bytes);
  return folder;
}

/** A reply in the shape of OpenAI's chat completions. */
export const chat = (content: string, finish_reason = "stop"): Reply => ({
  body: {
    choices: [{ index: 0, message: { role: "assistant", content }, finish_reason }],
    usage: { prompt_tokens: 11, completion_tokens: 3 },
  },
});

export const refusal = (status: number, message: string): Reply => ({ status, body: { error: { message } } });
