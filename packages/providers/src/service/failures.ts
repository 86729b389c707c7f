// Turns whatever a service or a program reports into a `CairnError` that names the next step and holds no key.
import { CairnError, clip, type ErrorCode, messageOf } from "@x/common";
import { at, numberAt, textAt, tryParse } from "../json";

const MAX_DETAIL_LENGTH = 600;
const SECRET_NAME = /key|token|secret|password|^sig|^code$/i;
const MIN_SECRET_LENGTH = 8;
const TOO_LARGE = /too (large|long|many tokens)|context (size|length|window)|exceeds? .*(tokens|context)/i;
const BAD_SETTING = /api.?key|dimension|(invalid|unknown|unsupported) model|model\b.{0,80}not (found|exist|supported)/i;
const OUT_OF_CREDIT = /insufficient_quota|credit balance/i;
const BUSY_STATUSES = [429, 502, 503, 504, 529];

/** The service or program that was called, as error messages need it. */
export interface CallTarget {
  /** For people: `openai/gpt-5 at https://api.openai.com/v1`. */
  label: string;
  /** Values that must appear in no message. */
  secrets: readonly string[];
}

export const isSecretName = (name: string): boolean => SECRET_NAME.test(name);

/** The innermost error. `fetch` says only "fetch failed", and keeps the reason in its causes. */
export function rootCause(error: unknown): unknown {
  const inner = error instanceof AggregateError ? error.errors[0] : error instanceof Error ? error.cause : undefined;
  return inner instanceof Error ? rootCause(inner) : error;
}

/** Makes a back end's words safe to show: no keys, no terminal escapes, and of bounded length. */
export function scrub(text: string, secrets: readonly string[]): string {
  const fromEnvironment = Object.entries(process.env).flatMap(([name, value = ""]) =>
    isSecretName(name) && value.length >= MIN_SECRET_LENGTH ? [value] : [],
  );
  const clean = [...secrets, ...fromEnvironment]
    .filter(Boolean)
    .flatMap((secret) => [secret, encodeURIComponent(secret)])
    .sort((a, b) => b.length - a.length)
    .reduce((rest, secret) => rest.replaceAll(secret, "[hidden]"), text)
    .replace(/\b(sk-|pa-|hf_|AIza|Bearer )[\w*.-]{12,}/g, "[hidden]")
    .replace(/\p{Cc}\[[\d;]*[A-Za-z]/gu, "")
    .replace(/[\s\p{Cc}]+/gu, " ")
    .trim();
  return clip(clean, MAX_DETAIL_LENGTH);
}

const passing = new WeakSet<CairnError>();

/** Whether the same request might succeed later. */
export const mayPass = (error: unknown): error is CairnError => error instanceof CairnError && passing.has(error);

interface Failure {
  code?: ErrorCode;
  /** What the target did: `answered 401`. */
  problem: string;
  /** The target's own error message. */
  detail?: string;
  advice: string;
  transient?: boolean;
  retryAfterMs?: number;
}

/** The error has no `cause`, since the SDK's errors carry the request, with its address and the user's code. */
export function failure(target: CallTarget, { code, problem, detail, advice, transient, retryAfterMs }: Failure) {
  const words = scrub(detail ?? "", target.secrets).replace(/\.$/, "");
  const message = `${target.label} ${problem}${words && `: ${words}`}. ${advice}`;
  const error = new CairnError(code ?? "provider_failed", message, { retryAfterMs });
  if (transient) passing.add(error);
  return error;
}

export const malformedReply = (target: CallTarget, detail: string): CairnError =>
  failure(target, {
    problem: "sent a reply of the wrong shape",
    detail,
    advice: 'Check that "provider" and "base_url" match the server.',
  });

export function statusFailure(target: CallTarget, status: number, body: string, headers?: unknown): CairnError {
  const json = tryParse(body);
  const detail = textAt(json, "error", "message") ?? textAt(json, "error") ?? textAt(json, "message") ?? body;
  const meaning = classifyStatus(status, body);
  return failure(target, { problem: `answered ${status}`, detail, retryAfterMs: retryAfter(headers), ...meaning });
}

function classifyStatus(status: number, body: string): Pick<Failure, "code" | "advice" | "transient"> {
  if (OUT_OF_CREDIT.test(body)) return { advice: "Add credit to the account, or choose another provider." };
  if (BUSY_STATUSES.includes(status)) {
    return { code: "provider_rate_limited", advice: "Try again later.", transient: true };
  }
  // llama.cpp answers 500 to an input that overflows its batch.
  const overflows = status === 413 || ([400, 422, 500].includes(status) && TOO_LARGE.test(body));
  if (overflows || ([400, 422].includes(status) && !BAD_SETTING.test(body))) {
    return {
      code: "provider_rejected_input",
      advice: "If the request was too large, lower the limits in the settings.",
    };
  }
  if (status === 401 || status === 403) return { advice: 'Check "api_key", or the sign-in.' };
  if (status === 500 || status > 501 || status === 408)
    return { advice: "Try again, or look at the server's log.", transient: true };
  return { advice: 'Check "model", "base_url" and the other settings.' };
}

function retryAfter(headers: unknown): number | undefined {
  const header = textAt(headers, "retry-after") ?? "";
  const readings = [
    Number.parseFloat(textAt(headers, "retry-after-ms") ?? ""),
    header ? Number(header) * 1000 : Number.NaN,
    Date.parse(header) - Date.now(),
  ];
  const wait = readings.find(Number.isFinite);
  return wait === undefined ? undefined : Math.max(0, wait);
}

/** Translates whatever the AI SDK or `fetch` threw. */
export function asFailure(target: CallTarget, error: unknown): CairnError {
  if (error instanceof CairnError) return error;
  const status = numberAt(error, "statusCode");
  if (status !== undefined) {
    if (status < 300) return malformedReply(target, messageOf(error));
    const body = textAt(error, "responseBody") || messageOf(error);
    return statusFailure(target, status, body, at(error, "responseHeaders"));
  }
  const unreachable = error instanceof TypeError || at(error, "isRetryable") === true;
  return failure(target, {
    problem: unreachable ? "could not be reached" : "failed",
    detail: messageOf(rootCause(error)),
    advice: unreachable ? 'Check that the server is running, and "base_url".' : "Check its settings.",
    transient: unreachable,
  });
}
