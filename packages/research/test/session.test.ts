import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { CairnError, estimateTokens } from "@x/common";
import { expect, onTestFinished, test, vi } from "vitest";
import * as z from "zod";
import { openSession } from "../src/app/session";
import { pageFields } from "../src/commands/fields";
import { pageOf } from "../src/commands/paging";

/** Gives a function that runs one implementation in a session of its own. */
async function runnerOf(implementation, options = {}) {
  const root = mkdtempSync(join(tmpdir(), "cairn session "));
  const session = await openSession({ root, env: { XDG_CONFIG_HOME: root }, ...options });
  onTestFinished(() => session.close().then(() => rmSync(root, { recursive: true })));
  const operation = { input: z.strictObject(pageFields(40)), load: async () => implementation };
  return (input = {}, call = {}) => session.run(operation, input, call);
}

test.each([{ pageField: "items" }, { shorten: (page, count) => ({ ...page, items: page.items.slice(0, count) }) }])(
  "pages that are fitted to a budget by %o miss nothing, and each takes one run",
  async (fitting) => {
    const all = Array.from({ length: 50 }, (_, n) => `item ${n}${" word".repeat(n === 20 ? 200 : n % 7)}`);
    const run = vi.fn((_context, input) => pageOf(all, input));
    const call = await runnerOf({ run, render: ({ items }) => items.join("\n"), ...fitting });
    const pages = [];
    do {
      const { result, render } = await call({ cursor: pages.at(-1)?.nextCursor }, { maxTokens: 60 });
      expect(result.total).toBe(50);
      if (result.items.length > 1) expect(estimateTokens(render())).toBeLessThanOrEqual(60);
      if (result.nextCursor) expect(estimateTokens(`${render()}\n${all[result.nextCursor]}`)).toBeGreaterThan(60);
      pages.push(result);
    } while (pages.at(-1).nextCursor);
    expect(pages.flatMap(({ items }) => items)).toEqual(all);
    expect(run).toHaveBeenCalledTimes(pages.length);
  },
);

test("a notice is listed once, in words for a host and as data", async () => {
  const first = { code: "skipped", message: "Skipped a.", advice: { purpose: "see why", operation: "memory list" } };
  const second = { code: "skipped", message: "Skipped b." };
  const run = ({ notice }) => {
    for (const each of [first, second, first]) notice(each);
    return {};
  };
  const heard = [];
  const { result } = await (await runnerOf({ run }, { onEvent: ({ message }) => heard.push(message) }))();
  const notices = ["Skipped a. To see why, call `codebase.memoryList()`.", "Skipped b."];
  expect(result).toEqual({ notices, noticeDetails: [first, second] });
  expect(heard).toEqual(notices);
});

test("a failure that several calls share is worded afresh for each", async () => {
  const failure = new CairnError("not_found", "Too far.", { advice: { purpose: "go on", option: "depth", value: 9 } });
  const call = await runnerOf({ run: () => Promise.reject(failure) });
  await expect(call()).rejects.toMatchObject({ code: "not_found", message: "Too far. To go on, pass `depth: 9`." });
  await expect(call({}, { wording: () => "Ask again." })).rejects.toMatchObject({ message: "Too far. Ask again." });
});
