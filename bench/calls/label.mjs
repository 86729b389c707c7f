// Labels a sample of call sites with a language server, in the format of the calls suite.
// Usage: node bench/calls/label.mjs REPOSITORY PATH_PATTERN SAMPLES SERVER [ARGUMENT...] > labels.jsonl
// SERVER_OPTIONS, in the environment, is the JSON of the server's initialisation options.
// Sites are found by their look in the text, so that a call which extraction misses still counts against it.
import { spawn } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { extname, join, relative, resolve } from "node:path";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath, pathToFileURL } from "node:url";
import rpc from "vscode-jsonrpc/node";

const [folder, pattern, samples, command, ...commandArguments] = process.argv.slice(2);
if (!command) throw new Error("Usage: node bench/calls/label.mjs REPOSITORY PATH_PATTERN SAMPLES SERVER [ARGUMENT...]");
const root = resolve(folder);
const { SERVER_OPTIONS: options = "{}" } = process.env;
const languageIds = {
  ".py": "python",
  ".go": "go",
  ".rs": "rust",
  ".js": "javascript",
  ".ts": "typescript",
  ".c": "c",
};
/** Class, method, constructor, function, enum member and struct. Calls through variables have no one right target. */
const callableKinds = new Set([5, 6, 9, 12, 22, 23]);
const notCode = /"""[\s\S]*?"""|\/\*[\s\S]*?\*\/|\/\/.*|^\s*#.*|# .*|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`[^`]*`/gm;
const definer = /\b(def|fn|func|function|class)\s+(\([^)]*\)\s*)?$/;

function sitesIn(path) {
  const code = readFileSync(join(root, path), "utf8").replace(notCode, (text) => text.replace(/./g, " "));
  return code.split("\n").flatMap((text, line) =>
    [...text.matchAll(/[A-Za-z_]\w*(?=\()/g)]
      .filter(
        ({ 0: name, index }) => !definer.test(text.slice(0, index)) && !/^(if|for|func|function|super)$/.test(name),
      )
      // A Rust pattern looks like a call of its variant.
      .filter(
        ({ 0: name, index }) => !(path.endsWith(".rs") && /^[A-Z]/.test(name) && /=>| = /.test(text.slice(index))),
      )
      .map(({ 0: name, index }) => ({ path, name, position: { line, character: index } })),
  );
}

const server = spawn(command, commandArguments, { cwd: root, stdio: ["pipe", "pipe", "ignore"] });
const connection = rpc.createMessageConnection(server.stdout, server.stdin);
const loaded = new Promise((done) =>
  connection.onNotification("experimental/serverStatus", (status) => status.quiescent && done()),
);
connection.onRequest((method, { items = [] } = {}) =>
  method === "workspace/configuration" ? items.map(() => null) : null,
);
connection.listen();
const rootUri = pathToFileURL(root).href;
await connection.sendRequest("initialize", {
  processId: process.pid,
  rootUri,
  workspaceFolders: [{ uri: rootUri, name: "root" }],
  initializationOptions: JSON.parse(options),
  capabilities: {
    textDocument: { documentSymbol: { hierarchicalDocumentSymbolSupport: true } },
    experimental: { serverStatusNotification: true },
  },
});
await connection.sendNotification("initialized", {});
await (command.includes("rust-analyzer") ? loaded : setTimeout(2000));

const opened = new Set();
async function ask(method, path, parameters) {
  const uri = pathToFileURL(join(root, path)).href;
  if (!opened.has(path)) {
    opened.add(path);
    const [text, languageId] = [readFileSync(join(root, path), "utf8"), languageIds[extname(path)] ?? "cpp"];
    await connection.sendNotification("textDocument/didOpen", { textDocument: { uri, languageId, version: 1, text } });
  }
  const answer = await connection
    .sendRequest(`textDocument/${method}`, { textDocument: { uri }, ...parameters })
    .catch(() => null);
  return [answer ?? []].flat();
}

const covers = (range, { line, character }) =>
  range?.start.line === line && range.start.character <= character && character < range.end.character;

const symbolsByPath = new Map();
/** The place, if a callable is declared there, and with a class its constructor: the suite accepts either. */
async function callablesAt({ path, start }) {
  const flatten = (symbols) => symbols.flatMap((symbol) => [symbol, ...flatten(symbol.children ?? [])]);
  const lineOf = ({ selectionRange }) => selectionRange?.start.line + 1;
  if (!symbolsByPath.has(path)) symbolsByPath.set(path, flatten(await ask("documentSymbol", path)));
  const symbol = symbolsByPath
    .get(path)
    .find((one) => callableKinds.has(one.kind) && covers(one.selectionRange, start));
  const constructors = symbol?.children?.filter(({ name, kind }) => kind === 9 || name === "__init__") ?? [];
  return symbol ? [symbol, ...constructors].map((one) => ({ path, line: lineOf(one) })) : [];
}

const paths = readdirSync(root, { recursive: true }).filter((path) => new RegExp(pattern).test(path));
const sites = paths.sort().flatMap(sitesIn);
// The suite scores all calls of one name on a line together, so lines with several are left out.
const keyOf = ({ path, name, position }) => `${path}:${position.line}:${name}`;
const counts = new Map();
for (const site of sites) counts.set(keyOf(site), (counts.get(keyOf(site)) ?? 0) + 1);
const step = Math.max(1, Math.floor(sites.length / Number(samples)));
for (const { path, name, position } of sites.filter((site, at) => at % step === 0 && counts.get(keyOf(site)) === 1)) {
  const places = (await ask("definition", path, { position })).map((place) => ({
    path: relative(root, fileURLToPath(place.targetUri ?? place.uri)),
    start: (place.targetSelectionRange ?? place.range).start,
  }));
  const line = position.line + 1;
  const inside = places.filter((place) => !/^\.\.|node_modules/.test(place.path));
  if (places.length === 0 || inside.some((place) => place.path === path && place.start.line === position.line))
    continue;
  const targets = [];
  for (const place of inside) targets.push(...(await callablesAt(place)));
  if (inside.length === 0 || targets.length > 0) console.log(JSON.stringify({ path, line, name, targets }));
}
server.kill();
process.exit();
