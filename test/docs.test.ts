import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { describeCommands } from "../apps/cli/src/commands/describe";
import { parseCommandLine } from "../apps/cli/src/commands/parse";
import { globalFlags } from "../apps/cli/src/commands/spec";
import { readJson, root } from "../scripts/checkout.mjs";
import { codeBlocks, tokensOf } from "./support/pages";
import { filesUnder } from "./support/sandbox";

const commands = describeCommands();
const { scripts } = readJson(join(root, "package.json"));

/** The words of each simple command on a line, without prompt, variables, redirection or comment. */
function simpleCommands(line) {
  const found = [[]];
  for (const word of line.replace(/^\$ /, "").match(/(?:"[^"]*"|'[^']*'|[^\s"'])+/g) ?? []) {
    if (word.startsWith("#")) break;
    if (/^(\|\|?|&&?|;|\d?>>?)$/.test(word)) found.push([]);
    else if (found.at(-1).length > 0 || !/^[A-Z_]+=/.test(word)) found.at(-1).push(word.replace(/["']/g, ""));
  }
  return found;
}

/** In a block that shows output too, the commands are the lines with a prompt. */
function typedLines(block) {
  const lines = block.replaceAll("\\\n", " ").split("\n");
  const prompted = lines.filter((line) => line.startsWith("$ "));
  const isSynopsis = (line) => / \[(-|[A-Z]{3})/.test(line);
  return (prompted.length > 0 ? prompted : lines).filter((line) => !isSynopsis(line));
}

function cairnArguments(words) {
  if (/(^|\/)cairn$/.test(words[0])) return words.slice(1);
  if (words[1]?.endsWith("bin/cairn.js")) return words.slice(2);
  if (words[0] === "npm" && words[1] === "start" && words.includes("--")) return words.slice(words.indexOf("--") + 1);
}

function parses(args) {
  const muted = [process.stdout, process.stderr].map((stream) => vi.spyOn(stream, "write").mockReturnValue(true));
  try {
    return Boolean(parseCommandLine(args, commands, "0"));
  } catch (error) {
    return error.exitCode === 0;
  } finally {
    for (const spy of muted) spy.mockRestore();
  }
}

/** Prose may leave arguments out or name them in capitals, but its commands and flags have to exist. */
function namesRealThings(args) {
  const words = args.filter((word, at) => !word.startsWith("-") && args[at - 1] !== "-C");
  const named = commands.filter(({ command }) => command.split(" ")[0] === words[0]);
  if (named.length === 0 && /^[a-z]+$/.test(words[0] ?? "") && words[0] !== "help") return false;
  const fields = [...globalFlags, ...(named.length > 0 ? named : commands).flatMap(({ flags }) => flags)];
  const flags = ["--help", "--version", ...fields.flatMap(({ syntax }) => syntax.split(/,? /))];
  return args.every((word) => !/^--\w/.test(word) || flags.includes(word.split("=")[0]));
}

/** Neither `@x/*` nor `cairn` is ours on the registry, so asking for either would run a stranger's code. */
function fetchesByOurName([program, ...rest]) {
  const names = rest.filter((word) => !word.startsWith("-"));
  const isOurs = (name) => /^(@x\/|cairn(-monorepo)?(@|$))/.test(name);
  if (program === "npx") return isOurs(names[0]);
  return /^(npm|pnpm|yarn|bun)$/.test(program) && /^(i|install|add|exec|dlx)$/.test(names[0]) && names.some(isOurs);
}

function faultOf(words, acceptsArguments) {
  const [program, ...rest] = words;
  const [first, second] = rest.filter((word) => !word.startsWith("-"));
  const args = cairnArguments(words);
  if (args) return acceptsArguments(args) ? undefined : "Cairn has no such command, flag or argument";
  if (fetchesByOurName(words)) return "this would fetch a stranger's package";
  if (program === "npm" && first === "run" && second && !(second in scripts)) return "there is no such script";
  const isOurFile =
    /^(node|python3?|bash|source)$/.test(program) && /^(\.ci|apps|bench|examples|packages|scripts)\//.test(first);
  if (isOurFile && !/[A-Z]{3}/.test(first) && !existsSync(join(root, first))) return "there is no such file";
}

const faultsIn = (lines, acceptsArguments) =>
  lines.flatMap((line) =>
    simpleCommands(line).flatMap((words) => {
      const fault = faultOf(words, acceptsArguments);
      return fault ? [`${line}: ${fault}`] : [];
    }),
  );

const anchorsOf = (page) =>
  tokensOf(page)
    .filter(({ type }) => type === "heading")
    .map(({ text }) =>
      text
        .toLowerCase()
        .replace(/[^\p{L}\d _-]/gu, "")
        .replaceAll(" ", "-"),
    );

function resolves(page, href) {
  const [path, anchor] = decodeURI(href).split("#");
  const target = path ? posix.join(page, "..", path) : page;
  return existsSync(join(root, target)) && (!anchor || !target.endsWith(".md") || anchorsOf(target).includes(anchor));
}

describe.each(filesUnder(".", /(?<!CHANGELOG)\.md$/))("%s", (page) => {
  const tokens = tokensOf(page);

  test("shows only commands that exist", () => {
    const typed = codeBlocks(page, "sh", "bash", "console").flatMap(typedLines);
    const mentioned = tokens.filter(({ type }) => type === "codespan").map(({ text }) => text);
    expect([...faultsIn(typed, parses), ...faultsIn(mentioned, namesRealThings)]).toEqual([]);
  });

  test("links only to files and headings that exist", () => {
    const relative = tokens.filter(({ href }) => href && !/^[a-z]+:/.test(href)).map(({ href }) => href);
    expect(relative.filter((href) => !resolves(page, href))).toEqual([]);
  });
});

test.each([
  "cairn serach retry",
  "cairn search retry --limt 3",
  "A=1 npm start -- search retry --limt 3",
  "cd app && npm install -g @x/cli",
  "npx -y cairn map",
  "npm run bild",
  "node bench/absent.mjs",
])("the check notices `%s`", (line) => {
  expect([faultsIn([line], parses).length, faultsIn([line], namesRealThings).length]).toEqual([1, 1]);
});
