// Measures how many of a front end's requests reach their handler, and prints a seeded sample to check by hand.
// Usage: node bench/requests.mjs [--sample N] [--misses] [--exclude PATTERN] REPOSITORY…
// `--exclude` leaves out the files whose paths match, such as those whose server is in another repository.
// The requests are counted from the text, so one that the graph does not see at all is a miss too.
import { hash } from "node:crypto";
import { basename } from "node:path";
import { parseArgs } from "node:util";
import { openIndex } from "../packages/indexer/dist/index.js";

const { values, positionals: roots } = parseArgs({
  allowPositionals: true,
  options: { sample: { type: "string", default: "0" }, misses: { type: "boolean" }, exclude: { type: "string" } },
});
if (roots.length === 0)
  throw new Error("Usage: node bench/requests.mjs [--sample N] [--misses] [--exclude PATTERN] REPOSITORY…");

const isFrontEnd = (path) =>
  /\.([jt]sx?|vue|svelte)$/.test(path) &&
  !/(^|\/)(tests?|e2e|server|__tests__|mocks)\/|\.(test|spec|stories)\./.test(path);
const requestCall =
  /(?:axios\w*|http|httpClient|api|requests|\bclient\)?)\s*\.\s*\$?(?:get|post|put|patch|delete)(?=\s*[<(])|(?<![\w.]|async )fetch(?=\()/gi;

/** Each line of the front end that sends a request, with the edges that the graph has for it. */
async function requestsIn(snapshot) {
  const requests = [];
  for (const path of [...(await snapshot.graph.fileLinks()).keys()].filter(isFrontEnd)) {
    if (values.exclude && new RegExp(values.exclude).test(path)) continue;
    const text = await snapshot.text(path);
    // Mock Service Worker answers requests in the same words as a client sends them.
    if (/from ["']msw["']/.test(text)) continue;
    const edges = (await snapshot.graph.edgesIn({ path })).filter(({ via }) => via?.endsWith(" request"));
    const lines = text.split("\n");
    const written = [...text.matchAll(requestCall)]
      .map((match) => text.slice(0, match.index + match[0].length).split("\n").length)
      .filter((line) => !/^\s*(\/\/|\*)/.test(lines[line - 1]));
    for (const line of new Set([...written, ...edges.map((edge) => edge.line)])) {
      const here = edges.filter((edge) => edge.line === line);
      const isRemote = here.length > 0 && here.every(({ name }) => /\/\/(?!localhost)[\w-]+\.\w/.test(name));
      if (!isRemote)
        requests.push({
          isWritten: written.includes(line),
          place: `${path}:${line}`,
          code: lines[line - 1].trim().slice(0, 150),
          edges: here,
        });
    }
  }
  return requests;
}

const isReached = ({ edges }) => edges.some(({ state }) => state === "resolved");

function print({ place, code, edges }) {
  const ends = edges.map(({ name, state, target }) => `${name} -> ${target?.qualifiedName ?? state}`);
  console.log(`  ${basename(place)}  ${code}\n    ${ends.join("; ") || "no edge"}`);
}

for (const root of roots) {
  const index = await openIndex({ root });
  const requests = await index.read(requestsIn);
  await index.close();
  const reached = requests.filter(isReached);
  const written = requests.filter(({ isWritten }) => isWritten);
  const direct = written.filter(isReached).length;
  const share = ((100 * direct) / written.length).toFixed(1);
  console.log(`${basename(root)}: ${direct} of ${written.length} requests reach a handler (${share}%)`);
  console.log(
    `  So do ${reached.length - direct} of ${requests.length - written.length} other calls, such as those of wrappers.`,
  );
  const order = ({ place }) => hash("sha256", place);
  reached.sort((a, b) => (order(a) < order(b) ? -1 : 1));
  reached.slice(0, Number(values.sample)).forEach(print);
  if (values.misses) requests.filter((request) => !isReached(request)).forEach(print);
}
