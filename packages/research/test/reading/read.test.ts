import { estimateTokens } from "@x/common";
import { expect, test } from "vitest";
import { parseTurn } from "../../src/answer/investigation/protocol";
import { readCode } from "../../src/answer/reading/read";
import { openProject, shop } from "../report/project";

const files = {
  ...shop,
  "src/long.py": `def long_job():\n${"    step = compute(1, 2, 3)\n".repeat(200)}\n\ndef tiny():\n    pass\n`,
  "src/header.py": `${"# licence text\n".repeat(20)}def first():\n    pass\n\n\ndef second():\n    pass\n`,
  "bin/ship.sh": "pack_parcel() {\n  echo packed\n}\n\nsend_parcel() {\n  pack_parcel\n}\n",
  "views/bill.html": "<p>{{ total }}</p>\n<b>Tax included</b>\n",
  "locales/de.json": '{ "Tax included": "Mit Steuer" }\n',
};

/** Runs `check` with a function that answers lines of requests. */
async function withReader(check) {
  const { read } = await openProject(files);
  await read((_, snapshot) =>
    check((lines, options = {}) => readCode(snapshot, parseTurn(lines).requests, { budget: 5000, ...options })),
  );
}

test("shows whole functions in file order, with their constants, marked holes and nothing twice", () =>
  withReader(async (ask) => {
    const { code, ranges } = await ask("read add_tax\nread tax.py:5\nread cart.py:cart_total");
    expect(code.split("\n").slice(1, -1)).toEqual([
      "== src/tax.py",
      "1 TAX_RATE = 0.2",
      "4 def add_tax(amount):",
      '5  """Adds tax at the standard rate."""',
      "6  return round(amount * (1 + TAX_RATE), 2)",
      "== src/cart.py",
      "…",
      "4 def cart_total(items):",
      '5  """Sums the prices and adds tax."""',
      "6  subtotal = sum(item.price for item in items)",
      "7  return add_tax(subtotal)",
    ]);
    expect((await ask("read add_tax", { shown: ranges })).code).toBe("");
    expect((await ask("read header.py")).code).toContain("4 # licence text\n…\n21 def first():");
    expect((await ask("read header.py:1-20")).code).toContain("20 # licence text");
  }));

test("follows the graph, and answers a miss with the nearest names", () =>
  withReader(async (ask) => {
    const listed = async (line) => (await ask(line)).listing;
    expect(await listed("callers add_tax")).toContain("src/cart.py\n7 return add_tax(subtotal) [in cart_total 4-7]");
    expect(await listed("callees cart_total")).toContain("src/tax.py: add_tax 4-6");
    expect(await listed("path run_shop -> add_tax")).toContain("cart_total -> add_tax at src/cart.py:7");
    expect(await listed("outline long.py")).toContain("long_job 1-201, tiny 204-205");
    expect(await listed("search standard rate")).toContain("src/tax.py\n5 ");
    expect(await listed("files src")).toContain("tax.py 6");
    expect(await listed("read add_taxx")).toContain("Did you mean add_tax");
    expect(await listed("read lib/taxx.py")).toContain("Nearest: src/tax.py");
    expect(await listed("read tax.py:90-99")).toContain("has only 6 lines");
  }));

test("reads files that have no graph, and leaves translations out unless they are asked for", () =>
  withReader(async (ask) => {
    expect((await ask("read pack_parcel")).code).toContain("2  echo packed");
    expect((await ask("callers pack_parcel")).listing).toContain("6 pack_parcel");
    expect((await ask("read bill.html")).code).toContain("2 <b>Tax included</b>");
    const { listing } = await ask("grep -i tax INCLUDED");
    expect(listing).toContain("1 more in translation files");
    expect(listing).not.toContain("Steuer");
    expect((await ask("text Tax included in:locales")).listing).toContain("Steuer");
    expect((await ask("grep round(amount")).listing).toContain("src/tax.py");
  }));

test("keeps to the budget and the paths, serves small requests first, and says what it left out", () =>
  withReader(async (ask) => {
    const { code, listing, leftOut } = await ask("read long_job\nread tiny", { budget: 400 });
    expect(estimateTokens(code)).toBeLessThanOrEqual(400);
    expect(code).toContain("204 def tiny():");
    expect(listing).toMatch(/Left out for lack of room: src\/long.py:\d+-201/);
    expect(leftOut).toEqual([{ kind: "read", target: "long_job" }]);
    const outside = await ask("read add_tax\nread src/tax.py\ngrep TAX_RATE\npath run_shop -> add_tax", {
      paths: ["bin"],
    });
    expect([outside.ranges, outside.quoted]).toEqual([[], []]);
  }));
