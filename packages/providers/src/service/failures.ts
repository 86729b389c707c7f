// Turns whatever a service or a program reports into a `CairnError` that names the next step and holds no key.
import { CairnError, clip, type ErrorCode, estimateTokens, messageOf } from "@x/common";
import { at, numberAt, textAt, tryParse } from "../json";
import { type Meaning, meaningOf, type Refusal, requestedWait } from "./refusals";

const MAX_DETAIL_LENGTH = 600;
const SECRET_NAME = /key|token|secret|password|^sig|^code$/i;
export const MIN_SECRET_LENGTH = 8;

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

/** What is done about each kind of refusal. Callers send less after `provider_rejected_input`. */
const RESPONSES: Record<Meaning, Pick<Failure, "code" | "advice" | "transient">> = {
  too_large: {
    code: "provider_rejected_input",
    advice: 'The request was too large. Lower "context_tokens", or the batch limits, in the settings.',
  },
  // A service that gives no known reason may still object to one text of a batch.
  input: { code: "provider_rejected_input", advice: "Check the settings against what it says." },
  rate_limit: { code: "provider_rate_limited", advice: "Try again later.", transient: true },
  overload: { code: "provider_rate_limited", advice: "Try again later.", transient: true },
  server: { advice: "Try again, or look at the server's log.", transient: true },
  quota: { advice: "Add credit to the account, wait for its quota to renew, or choose another provider." },
  authentication: { advice: 'Check "api_key", or the sign-in.' },
  parameter: { advice: 'Remove the setting that it refuses, or check that "provider" matches the server.' },
  setting: { advice: 'Check "model", "base_url" and the other settings.' },
};

/** Makes the error for a service's refusal. */
export function refusalFailure(target: CallTarget, refusal: Refusal): CairnError {
  const [json] = [tryParse(refusal.body)].flat();
  const details = [textAt(json, "error", "message"), ...["error", "message", "detail"].map((key) => textAt(json, key))];
  const response = RESPONSES[meaningOf(refusal) ?? "setting"];
  return failure(target, {
    problem: refusal.status === undefined ? "answered with an error" : `answered ${refusal.status}`,
    detail: details.find(Boolean) ?? refusal.body,
    retryAfterMs: response.transient ? requestedWait(refusal) : undefined,
    ...response,
  });
}

/** Makes the error for a failure that a program described in words. `advice` is for words of no known meaning. */
export function describedFailure(target: CallTarget, detail: string, advice: string): CairnError {
  const meaning = meaningOf({ body: detail });
  const retryAfterMs = requestedWait({ body: detail });
  return failure(target, { problem: "failed", detail, advice, retryAfterMs, ...(meaning && RESPONSES[meaning]) });
}

/** A gateway that has already sent the status 200 can report a failure only in the body. */
export function failureInBody(target: CallTarget, body: string): CairnError | undefined {
  const error = at(tryParse(body), "error");
  if (!error) return undefined;
  const code = numberAt(error, "code") ?? 0;
  return refusalFailure(target, { status: code >= 400 && code < 600 ? code : undefined, body });
}

/** Translates whatever the AI SDK or `fetch` threw. */
export function asFailure(target: CallTarget, error: unknown): CairnError {
  if (error instanceof CairnError) return error;
  const status = numberAt(error, "statusCode");
  if (status !== undefined) {
    const body = textAt(error, "responseBody") || messageOf(error);
    if (status < 300) return failureInBody(target, body) ?? malformedReply(target, messageOf(error));
    const requestTokens = estimateTokens(JSON.stringify(at(error, "requestBodyValues") ?? ""));
    return refusalFailure(target, { status, body, headers: at(error, "responseHeaders"), requestTokens });
  }
  // A `TypeError` from `fetch` has a cause. One without is the SDK stumbling over a part that the reply lacks.
  if (error instanceof TypeError && !error.cause) return malformedReply(target, "a part of it is missing");
  const unreachable = error instanceof TypeError || at(error, "isRetryable") === true;
  return failure(target, {
    problem: unreachable ? "could not be reached" : "failed",
    detail: messageOf(rootCause(error)),
    advice: unreachable ? 'Check that the server is running, and "base_url".' : "Check its settings.",
    transient: unreachable,
  });
}
