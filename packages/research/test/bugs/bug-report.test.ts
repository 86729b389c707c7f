import { expect, test } from "vitest";
import { parseBugReport } from "../../src/answer/bug-report/parse";
import { folder, scriptedModel } from "../history/repository";

const framesOf = async (text) =>
  (await parseBugReport(text))?.traces
    .flat()
    .map(({ path = "", line = "", names }) => `${path}:${line} ${names.at(-1) ?? ""}`.trim());

test.each([
  [
    "Python",
    'Traceback (most recent call last):\r\n  File "C:\\app\\main.py", line 3, in <module>\r\n    total()\r\n  File "/v/site-packages/shop/cart.py", line 12, in total\r\nKeyError: 1',
    ["shop/cart.py:12 total", "C:/app/main.py:3"],
  ],
  [
    "pytest",
    "tests/test_cart.py:4: in test_total\n    total()\nshop/cart.py:12: KeyError",
    ["shop/cart.py:12", "tests/test_cart.py:4 test_total"],
  ],
  ["IPython", "File ~/shop/cart.py:12, in Cart.total(self)\n     11 a = 1\n---> 12 b = 2", ["~/shop/cart.py:12 total"]],
  [
    "V8",
    "TypeError: x\n    at async Cart.total (/app/cart.js:12:5)\n    at /app/main.ts:3:1",
    ["/app/cart.js:12 total", "/app/main.ts:3"],
  ],
  ["Firefox", "x is null\ntotal@https://shop.test/cart.js?v=2:12:5", ["https://shop.test/cart.js:12 total"]],
  [
    "Go",
    "goroutine 1 [running]:\nexample.com/shop.(*Cart).Total.func1({0x1, 0x2})\n\t/build/cart.go:12 +0x1d",
    ["/build/cart.go:12 Total"],
  ],
  [
    "Rust",
    "thread 'main' panicked at src/cart.rs:12:5:\nboom\n   3: <shop::Cart as Sum>::total::{{closure}}\n      at ./src/sum.rs:7:1",
    ["src/cart.rs:12", "./src/sum.rs:7 total"],
  ],
  [
    "Java",
    "x.Wrapped: a\n\tat com.shop.Main.run(Main.java:3)\nCaused by: x.Inner\n\tat app//com.shop.Cart.lambda$total$0(Cart.java:12)",
    ["com/shop/Cart.java:12 total", "com/shop/Main.java:3 run"],
  ],
  ["Kotlin", "boom\n\tat com.shop.CartKt$total$1.invokeSuspend(Cart.kt:12)", ["com/shop/Cart.kt:12 total"]],
  [
    "C#",
    "   at Shop.Cart.<Total>d__4.MoveNext() in C:\\src\\Cart.cs:line 12\n   at Shop.Program.Main(String[] args)",
    ["C:/src/Cart.cs:12 Total", ": Main"],
  ],
  [
    "gdb",
    "#0  total (id=1) at src/cart.c:12\n#1  0x0055 in main () at main.c:3",
    ["src/cart.c:12 total", "main.c:3 main"],
  ],
  [
    "a sanitizer",
    "==1==ERROR: AddressSanitizer\n    #0 0x4f5a in shop::Cart::total(int) const /src/cart.cc:12:5",
    ["/src/cart.cc:12 total"],
  ],
  [
    "PHP",
    "Uncaught TypeError: x in /app/Tax.php:7\nStack trace:\n#0 /app/Cart.php(12): Shop\\Tax->rate()\n#1 /app/index.php(3): Shop\\Cart->total()\n#2 {main}",
    ["/app/Tax.php:7 rate", "/app/Cart.php:12 total", "/app/index.php:3"],
  ],
  [
    "Ruby",
    "app/cart.rb:12:in 'block in Cart#empty?': boom (KeyError)\n\tfrom main.rb:3:in `<main>'",
    ["app/cart.rb:12 empty?", "main.rb:3"],
  ],
])("the frames of %s are read, innermost first", async (_language, text, frames) => {
  expect(await framesOf(text)).toEqual(frames);
});

test.each([
  "how is a KeyError: handled?",
  "what does cart.py:12 do?",
  "how is tax added?\nAnd where is it rounded?",
  "retry logic",
])("%j is an ordinary question", async (text) => expect(await parseBugReport(text)).toBeUndefined());

const shop = {
  "src/shop/cart.py":
    "import os\n\n\ndef total(items):\n    prices = [item.price for item in items]\n    return rounded(sum(prices))\n\n\ndef rounded(price):\n    return round(price, 2)\n",
  "src/shop/seats.py": 'def book(seat, row):\n    raise ValueError(f"no seat {seat} is left in row {row}")\n',
  "src/shop/utils.py": "def helper():\n    pass\n",
};
const trace = `Traceback (most recent call last):
  File "/srv/shop/cart.py", line 40, in total
    return rounded(sum(prices))
  File "/srv/shop/cart.py", line 2, in rounded
  File "/usr/lib/python3.12/site-packages/other/utils.py", line 2, in helper
TypeError: unsupported operand at 0x7f3a`;

test("our own frames lead, at the lines that they have now", async () => {
  const codebase = await folder(shop).open();
  const question = `Checkout crashes\n\n${"12:00:01 Kafka worker idle\n".repeat(7000)}${trace}`;
  const report = await codebase.research({ question });
  expect(report.markdown).toMatch(/^# Checkout crashes\n/);
  expect(report.markdown).toMatch(
    /1\. `rounded` \(`src\/shop\/cart\.py:9`\).*line 2 .*\n2\. `total` \(`src\/shop\/cart\.py:6`\).*line 40 in the trace/,
  );
  expect(report.sections[0]).toMatchObject({ kind: "trace", blocks: { length: 2 } });
  expect(report.markdown).not.toContain("Kafka");
  expect(report.sources[0].path).toBe("src/shop/cart.py");
  expect((await codebase.report({ id: report.id })).markdown).toBe(report.markdown);
  expect((await codebase.research({ question, brief: true })).markdown).toContain("line 40 in the trace");

  const { markdown } = await codebase.research({ question: "ValueError: no seat 14 is left in row C" });
  expect(markdown).toContain("`no seat {seat} is left in row {row}` (`src/shop/seats.py:2`)");
  await expect(codebase.research({ question: "a ".repeat(110_000) })).rejects.toThrow("200 KB");
});

test("a model reads in rounds for a long report, which it is sent condensed", async () => {
  const { model, prompts } = await scriptedModel(
    "read rounded",
    "`rounded` calls `round` on the price (src/shop/cart.py:9-10).",
  );
  const log = Array.from(
    { length: 3000 },
    (_, at) => `12:00:01 job ${at.toString(36).replace(/\d/g, "z")}x is idle`,
  ).join("\n");
  const report = await (await folder(shop).open({ model })).research({
    question: `Checkout crashes\n${log}\n${trace}`,
  });
  expect(report.markdown).toMatch(/^# Checkout crashes\n.*calls `round` on the price.*Stack trace/s);
  expect(prompts()[0]).toMatch(/Checkout crashes.*TypeError: unsupported.*innermost first: src\/shop\/cart\.py:9/);
  expect(prompts()[0].length).toBeLessThan(16_000);
  expect(report.notices.join()).toContain("The model was sent the report without");
});
