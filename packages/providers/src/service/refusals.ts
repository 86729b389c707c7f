// Works out what a service means when it refuses a request.
//
// The status alone does not tell. A 429 can mean "wait a moment", "this request will never fit" or "the account is
// empty", and each calls for something else: waiting, sending less, or stopping. So the words of the reply are read
// first, and the status decides only when they say nothing. For example, a 429 with "Request too large … Limit 40000,
// Requested 150000" is `too_large`, and the caller splits its batch instead of sending it again.
import { textAt } from "../json";

export type Meaning =
  "too_large" | "rate_limit" | "overload" | "quota" | "authentication" | "parameter" | "setting" | "input" | "server";

export interface Refusal {
  /** Absent when a program describes its failure in words alone. */
  status?: number;
  body: string;
  headers?: unknown;
  /** An estimate of the request's size. */
  requestTokens?: number;
}

/** Services explain themselves early, and a proxy may send a page of any length. */
const READ_LENGTH = 8000;

const QUOTA = /insufficient_quota|credit balance|insufficient (credit|balance)|usage limit|"quotaId":\s*"\w*PerDay/i;
const TOO_LARGE =
  /too (large|long|many tokens)|context.(size|length|window)|exceeds? .{0,200}(tokens|context)|max allowed tokens/i;
const AUTHENTICATION = /api.?key|unauthori[sz]ed|not (logged|signed) in/i;
const PARAMETER =
  /(unsupported|unknown|unrecognized|unexpected|invalid) (request )?(param|argument|field|name|keyword)|unsupported.value|extra inputs|does not support (param|thinking)|(param\w+|property) \S+ is (unsupported|not supported)/i;
const SETTING = /dimension|(invalid|unknown|unsupported) model|model\b.{0,80}not (found|exist|supported)/i;

export function meaningOf({ status, body, requestTokens = 0 }: Refusal): Meaning | undefined {
  const words = body.slice(0, READ_LENGTH);
  if (status === 402 || QUOTA.test(words)) return "quota";
  if (status === 401 || status === 403) return "authentication";
  if (status === 413) return "too_large";
  if (status === 429) return canNeverFit(words, requestTokens) ? "too_large" : "rate_limit";
  if (status === undefined) return meaningOfWords(words);
  if ([502, 503, 504, 529].includes(status)) return "overload";
  // llama.cpp answers 500 to an input that overflows its batch.
  if (status === 500 && TOO_LARGE.test(words)) return "too_large";
  if (status === 500 || status > 501 || status === 408) return "server";
  if (status !== 400 && status !== 422) return "setting";
  if (PARAMETER.test(words)) return "parameter";
  if (TOO_LARGE.test(words)) return "too_large";
  if (AUTHENTICATION.test(words)) return "authentication";
  return SETTING.test(words) ? "setting" : "input";
}

function meaningOfWords(words: string): Meaning | undefined {
  if (/prompt is too long|request too large|context.(window|length)/i.test(words)) return "too_large";
  if (/rate.?limit|\b429\b/i.test(words)) return "rate_limit";
  if (/overloaded|\b(50[234]|529)\b/i.test(words)) return "overload";
  if (/disconnected|\b500\b/i.test(words)) return "server";
  return AUTHENTICATION.test(words) ? "authentication" : undefined;
}

/**
 * Whether a request is larger than a whole minute's allowance, so that no wait would help. OpenAI says so. Voyage only
 * names the allowance, and since the request's size is an estimate, half of the allowance counts as too much.
 */
function canNeverFit(words: string, requestTokens: number): boolean {
  const [, count, unit = ""] = /\b(\d+)([KM]?) TPM\b/.exec(words) ?? [];
  const allowance = Number(count) * ({ K: 1e3, M: 1e6 }[unit] ?? 1);
  return /request too large/i.test(words) || requestTokens > allowance / 2;
}

/** How long the service asks to be left alone, in milliseconds. Some say it in a header, and others in the body. */
export function requestedWait({ body, headers }: Refusal): number | undefined {
  const words = body.slice(0, READ_LENGTH);
  const header = textAt(headers, "retry-after") ?? "";
  const readings = [
    Number.parseFloat(textAt(headers, "retry-after-ms") ?? ""),
    header ? Number(header) * 1000 : Number.NaN,
    Date.parse(header) - Date.now(),
    milliseconds(/"retryDelay":\s*"([\d.]+s)"/.exec(words)?.[1]),
    milliseconds(/(?:try again|retry) (?:in|after) ((?:[\d.]+ ?(?:ms|h|m|s))+)/i.exec(words)?.[1]),
    60_000 / Number(/\b(\d+) RPM\b/.exec(words)?.[1]),
  ];
  const wait = readings.find(Number.isFinite);
  return wait === undefined ? undefined : Math.max(0, Math.ceil(wait));
}

const UNIT_MS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000 };

/** Reads a duration such as `17s` or `7m12.5s`. */
function milliseconds(duration: string | undefined): number {
  if (!duration) return Number.NaN;
  const parts = [...duration.toLowerCase().matchAll(/([\d.]+) ?(ms|h|m|s)/g)];
  return parts.reduce((sum, [, count, unit = ""]) => sum + Number(count) * (UNIT_MS[unit] ?? 0), 0);
}
