// Files and queries past the stated limits, under a small heap: each must end quickly, indexed or refused.
import assert from "node:assert/strict";
import { mkdirSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { cairn, report, run } from "../scale/measure.mjs";

const numbered = (count, line) => Array.from({ length: count }, (_, n) => line(n)).join("");

const files = {
  "nested.js": `x = ${"[".repeat(200_000)}${"]".repeat(200_000)};\n`,
  "unclosed.cpp": "template <class A<".repeat(50_000),
  "chain.ts": `a${".b()".repeat(200_000)};\n`,
  "one-line.py": `x = "${"a".repeat(3_900_000)}"\n`,
  "many.go": `package a\n${numbered(60_000, (n) => `func f${n}() { f${n + 1}() }\n`)}`,
  "heirs.java": numbered(5000, (n) => `class C${n} extends C${(n + 1) % 5000} { void m() { m(); other(); } }\n`),
  "tsconfig.json": `${'{"a":'.repeat(100_000)}1${"}".repeat(100_000)}`,
  "huge.c": "int a;\n".repeat(2000),
};

const queries = {
  "a 100,000-character query": ["word ".repeat(20_000)],
  "a backtracking pattern": ["--regex", "(a+)+b"],
  "a pattern that expands": ["--regex", "((a{1000}){1000}){1000}"],
};

export async function extremes(root) {
  const env = { ...process.env, NODE_OPTIONS: "--max-old-space-size=512" };
  const timed = async (label, command, outcome) => {
    const { seconds, peakMb, status, stdout, stderr } = await run(command, { env, limitSeconds: 120 });
    assert.ok(status === 0 || status === 2, `${label}: ${stderr}`);
    report(label, { seconds, "peak MB": peakMb, outcome: status === 0 ? outcome(JSON.parse(stdout)) : "refused" });
  };
  for (const [name, text] of Object.entries(files)) {
    const folder = `${root}-${name}`;
    mkdirSync(folder);
    writeFileSync(join(folder, name), text);
    if (name === "huge.c") truncateSync(join(folder, name), 2 ** 31);
    const outcome = ({ skipped, notes }) => skipped[0]?.reason ?? notes[0]?.note ?? "indexed";
    await timed(name, cairn(folder, "index", "--no-embeddings", "--json"), outcome);
  }
  for (const [label, args] of Object.entries(queries)) {
    await timed(label, cairn(`${root}-one-line.py`, "search", "--json", ...args), () => "answered");
  }
}
