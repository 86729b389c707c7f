import { fileURLToPath, pathToFileURL } from "node:url";
import { stripVTControlCharacters } from "node:util";
import { expect, onTestFinished, test, vi } from "vitest";
import { decorate } from "../src/terminal/decorate";
import { createReporter } from "../src/terminal/reporter";
import { styleFor } from "../src/terminal/style";

const root = fileURLToPath(new URL("..", import.meta.url));
const draw = (text, env = {}, columns = 80) =>
  decorate(text, { markdown: true, root, columns, style: styleFor({ isTTY: true }, env) });

test("a report is wrapped and loses its markup, but code keeps every character", () => {
  const report = "## Flow\n- **Start** at `main`, which reads a\\_b and then stops\n````md\n```\n**kept**\n````";
  expect(draw(report, { NO_COLOR: "1" }, 30)).toBe(
    "Flow\n• Start at main, which reads\n  a_b and then stops\n  │ ```\n  │ **kept**",
  );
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
