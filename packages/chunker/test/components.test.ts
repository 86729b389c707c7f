import { expect, test } from "vitest";
import { chunkFile } from "../src";

const body = "  const a = 1;\n  const b = 2;\n  return a + b;\n";

test.each([
  ["Till.vue", '<script setup lang="ts" generic="T extends List<Coin>">', "(): number"],
  ["Till.svelte", "<script>", "()"],
])("the script of %s is cut as code, and its markup and styles are kept", async (path, tag, head) => {
  const text = `<!-- <script>no(</script> -->\n<p>Crème 🥐</p>\n${tag}\nimport "./tax";\nfunction total${head} {\n${body}}\n</script>\n<style>p { top: 0 }</style>\n`;
  const { chunks, imports, diagnostics } = await chunkFile({ path, text });
  expect(chunks.map(({ startLine, endLine, symbol }) => [startLine, endLine, symbol])).toEqual([
    [1, 4, undefined],
    [5, 9, "total"],
    [10, 11, undefined],
  ]);
  expect({ imports, diagnostics }).toEqual({ imports: ["./tax"], diagnostics: [] });
});

test("one script does not run on into the next, and data is no script", async () => {
  const text =
    '<script>const a = 1</script><script type="application/ld+json">{"a": 1}</script><script setup>let b</script>';
  const { chunks, diagnostics } = await chunkFile({ path: "A.vue", text });
  expect([chunks[0].definitions, diagnostics]).toEqual([["a", "b"], []]);
});

test("an Angular template is still cut as HTML", async () => {
  const { chunks } = await chunkFile({ path: "a.component.html", text: '<b (click)="go()">Go</b>\n' });
  expect(chunks).toMatchObject([{ language: "html", kind: "text" }]);
});
