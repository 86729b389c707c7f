// Servers that imitate a vendor's API differ in small ways that no setting reveals: an Azure deployment can have any
// name, for example, so nothing tells that its model refuses `max_tokens`. When a server's refusal says what it wants,
// the request is corrected and sent again to the same server, and later requests start out corrected.
import { isObject, tryParse } from "../json";
import { meaningOf } from "../service/refusals";

interface Request {
  url: string;
  body: Record<string, unknown>;
}

type Correction = (request: Request) => Request;

const MAX_CORRECTIONS = 3;
const OUTPUT_LIMITS = ["max_tokens", "max_completion_tokens", "max_output_tokens"];
const UNVERSIONED_MESSAGES = /(?<!\/v\d+)\/messages$/;
/** How OpenAI and Anthropic name the longest answer that a model can give. */
const LONGEST_ANSWER = /supports at most (\d+) completion tokens|max_tokens: \d+ (?:>|\\u003e) (\d+)/;

/** Wraps the `fetch` of one model. */
export function withCorrections(send: typeof fetch): typeof fetch {
  let learned: Correction[] = [];
  return async (input, init) => {
    const body = tryParse(String(init?.body));
    if (!isObject(body)) return send(input, init);
    const corrections = [...learned];
    for (let tries = 0; ; tries++) {
      const request = corrections.reduce((current, correct) => correct(current), { url: String(input), body });
      const response = await send(request.url, { ...init, body: JSON.stringify(request.body) });
      if (response.ok && tries > 0) learned = corrections;
      if (response.ok || tries === MAX_CORRECTIONS) return response;
      const correction = correctionFor(request, response.status, await response.clone().text());
      if (!correction) return response;
      corrections.push(correction);
    }
  };
}

function correctionFor({ url, body }: Request, status: number, reply: string): Correction | undefined {
  // Anthropic's own clients add `/v1`, so compatible services publish their addresses without it.
  if (status === 404 && UNVERSIONED_MESSAGES.test(url)) {
    return (request) => ({ ...request, url: request.url.replace(UNVERSIONED_MESSAGES, "/v1/messages") });
  }
  const limit = OUTPUT_LIMITS.find((name) => name in body);
  if (!limit) return undefined;
  const longest = Number(LONGEST_ANSWER.exec(reply)?.slice(1).find(Boolean));
  if (status === 400 && longest > 0 && longest < Number(body[limit])) return lowered(limit, longest);
  const refusesLimit = meaningOf({ status, body: reply }) === "parameter" && reply.includes(limit);
  if (!refusesLimit || !url.endsWith("/chat/completions")) return undefined;
  return renamed(limit, limit === "max_tokens" ? "max_completion_tokens" : "max_tokens");
}

function lowered(name: string, most: number): Correction {
  return ({ url, body }) => ({ url, body: { ...body, [name]: Math.min(Number(body[name]), most) } });
}

function renamed(from: string, to: string): Correction {
  return ({ url, body: { [from]: value, ...rest } }) => ({ url, body: { ...rest, [to]: value } });
}
