import { existsSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Browser } from "playwright-core";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { renderHtml } from "../../src/answer/report/html";
import { writeReport } from "../../src/answer/report/write-report";
import { box, layOut } from "../../src/document/html/layout";
import { evidenceOf, scriptedModel, shop, tempFolder } from "./project";

const markup = `</style></title></pre>"><img src=x onerror=document.title=1><script>document.title=1</script>`;
const call = (from, path, line, to, toPath = "src/tax.py") => ({
  kind: "calls",
  from: { name: from, path, line },
  to: { name: to, path: toPath, line: 4 },
});

test("the diagram runs from callers to callees, through cycles, and no box hides a box or an arrow", () => {
  const links = ["ab", "bc", "ca", "ac", "dc", "ef"].map(([from, to]) => call(from, "f", 1, to, "f"));
  const { components, arrows } = layOut(links);
  const x = Object.fromEntries(components.map(({ name, x }) => [name, x]));
  expect([x.a < x.b, x.b < x.c, x.d < x.c, x.e < x.f]).toEqual([true, true, true, true]);
  const overlap = (a, b) => a !== b && Math.abs(a.x - b.x) < box.width && Math.abs(a.y - b.y) < box.height;
  expect([components.length, components.filter((a) => components.some((b) => overlap(a, b)))]).toEqual([6, []]);
  // Between two points an arrow stays within their rectangle, so no such rectangle may reach into a box.
  const spans = (a, b, centre, size) => Math.min(a, b) < centre + size / 2 && Math.max(a, b) > centre - size / 2;
  const hidden = (a, b) =>
    components.some(({ x, y }) => spans(a.x, b.x, x, box.width) && spans(a.y, b.y, y, box.height));
  expect(arrows.filter(({ points }) => points.slice(1).some((point, at) => hidden(points[at], point)))).toEqual([]);
  expect(arrows.map(({ link }) => link)).toEqual(links);
});

test("a stored report whose sections have no kinds keeps its diagram", async () => {
  const report = await writeReport(
    await evidenceOf(shop, { links: [call("cart_total", "src/cart.py", 7, "add_tax")] }),
  );
  const sections = report.sections.map(({ title, blocks }) => ({ title, blocks }));
  expect(renderHtml({ ...report, sections })).toContain("<svg");
});

const executablePath = (process.env.PATH ?? "")
  .split(delimiter)
  .flatMap((folder) => ["chromium", "chromium-browser", "google-chrome"].map((name) => join(folder, name)))
  .find(existsSync);

describe.skipIf(!executablePath)("in a browser (skipped unless chromium is on PATH)", () => {
  let browser: Browser;
  beforeAll(async () => {
    const { chromium } = await import("playwright-core");
    browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
  });
  afterAll(() => browser?.close());

  async function open(report) {
    const file = join(tempFolder(), "report.html");
    writeFileSync(file, renderHtml(report));
    const page = await browser.newPage({ offline: true });
    const [requests, errors] = [[], []];
    page.on("request", (request) => requests.push(request.url()));
    page.on("console", (message) => errors.push(message.text()));
    await page.goto(pathToFileURL(file).href);
    return { page, requests, errors };
  }

  test("a citation and an arrow each open their source, in light and in dark", async () => {
    const links = [call("cart_total", "src/cart.py", 7, "add_tax")];
    const { page, requests, errors } = await open(await writeReport(await evidenceOf(shop, { links })));
    const panel = page.locator("aside:visible");
    expect(await panel.count()).toBe(0);

    await page.getByRole("link", { name: "cart.py:7", exact: true }).click();
    expect(await panel.locator(".cited").allTextContents()).toEqual(["    return add_tax(subtotal)"]);
    expect(await panel.locator(".cited .keyword").textContent()).toBe("return");
    await panel.getByText("Close").click();
    expect(await panel.count()).toBe(0);

    expect(await page.locator(".arrow").count()).toBe(1);
    await page.locator(".component", { hasText: "add_tax" }).click();
    expect(await panel.locator("header").textContent()).toContain("src/tax.py:1-6");

    const brightness = async (colorScheme) => {
      await page.emulateMedia({ colorScheme });
      return Number(/\d+/.exec(await page.evaluate("getComputedStyle(document.body).backgroundColor")));
    };
    expect(await brightness("light")).toBeGreaterThan(200);
    expect(await brightness("dark")).toBeLessThan(50);
    expect([requests.length, errors]).toEqual([1, []]);
  });

  test("markup in the question, a path, the source, an edge and the model's prose stays text", async () => {
    const path = `a"><img src=x>.py`;
    const given = await evidenceOf(
      { [path]: `# ${markup}\n` },
      { question: markup, links: [call(markup, path, 1, "b", path)] },
    );
    const { page, requests, errors } = await open(
      await writeReport({
        ...given,
        model: scriptedModel([`It is ${markup} (\`${given.evidence.excerpts[0].path}:1\`).`]),
      }),
    );
    expect(await page.locator("img, script").count()).toBe(0);
    expect(await page.title()).toBe(markup);
    expect(await page.locator("section p").first().textContent()).toContain(markup);
    expect([requests.length, errors]).toEqual([1, []]);
  });
});
