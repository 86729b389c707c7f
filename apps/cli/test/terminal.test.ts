import { fileURLToPath, pathToFileURL } from "node:url";
import { stripVTControlCharacters } from "node:util";
import { expect, onTestFinished, test, vi } from "vitest";
import { decorate } from "../src/terminal/decorate";
import { createReporter } from "../src/terminal/reporter";
import { styleFor } from "../src/terminal/style";

const root = fileURLToPath(new URL("..", import.meta.url));
const draw = (text, env = {}, columns = 80) => decorate(text, { root, columns, style: styleFor({ isTTY: true }, env) });

const reportOf = (...blocks) => ({ title: "Why?", byline: "By us.", sections: [{ title: "Flow", blocks }] });
const text = (text, type = "text") => ({ type, text });

test("a report is wrapped, but code keeps every character", () => {
  const spans = [text("Start", "strong"), text(" at "), text("main", "code"), text(", which reads a_b and then stops")];
  const report = reportOf({ type: "item", spans }, { type: "snippet", text: "```\n**kept**" });
  expect(draw(report, { NO_COLOR: "1" }, 30)).toBe(
    "Why?\n\nBy us.\n\nFlow\n\n• Start at main, which reads\n  a_b and then stops\n\n  │ ```\n  │ **kept**",
  );
});

test("colours and links take no room, and a report's own escape sequences are disarmed", () => {
  const citation = { type: "citation", path: "src/run.ts", startLine: 3, endLine: 9 };
  const spans = [text("It starts at "), citation, text(" and then \x1b[2J goes on to "), citation, text(".")];
  const report = reportOf({ type: "paragraph", spans });
  const drawn = draw(report, {}, 40);
  expect(drawn.replace(/\p{Cc}(\[\d+m|\]8;;.*?\p{Cc}\\)/gu, "")).toBe(
    "Why?\n\nBy us.\n\nFlow\n\nIt starts at run.ts:3-9 and then \ufffd[2J\ngoes on to run.ts:3-9.",
  );
  // With no link to open, a citation keeps its whole path.
  expect(draw(report, { NO_COLOR: "1" }, 40)).toContain("It starts at src/run.ts:3-9");
  expect(drawn.split(`\x1b]8;;${pathToFileURL(root)}src/run.ts#3\x1b\\`)).toHaveLength(3);
  expect(drawn).not.toContain("\x1b[2J");
});

test("only a citation of a real file under the root is a link", () => {
  const drawn = draw("See (`src/run.ts:3-9`), gone.ts:1, ../mcp/package.json:1 and localhost:80.");
  expect(drawn.split("\x1b]8;;")).toHaveLength(3);
  expect(drawn).toContain(`\x1b]8;;${pathToFileURL(root)}src/run.ts#3\x1b\\`);
  expect(draw("src/run.ts:3", { TERM_PROGRAM: "vscode" })).toMatch(/vscode:\/\/file\/.*run\.ts:3/);
  expect(draw("src/run.ts:3", { CAIRN_LINKS: "off" })).not.toContain("]8;");
});

test.each([
  [true, /Parsing █{12}░{12} 5\/10.*note: careful\n$/s],
  [false, /^note: careful\n$/],
])("progress is drawn only on a terminal (%s), and makes way for a notice", (isTTY, expected) => {
  vi.useFakeTimers().stubEnv("TERM", "xterm");
  onTestFinished(() => void vi.useRealTimers().unstubAllEnvs());
  const written = [];
  const { onEvent } = createReporter({ isTTY, write: (text) => written.push(text) }, {});
  onEvent({ type: "progress", step: "Parsing", done: 5, total: 10 });
  vi.advanceTimersByTime(300);
  onEvent({ type: "notice", message: "careful" });
  vi.advanceTimersByTime(1000);
  expect(stripVTControlCharacters(written.join(""))).toMatch(expected);
});
