import { expect, test } from "vitest";
import { chunkFile } from "../src/index";
import { parseFile } from "../src/internal";
import { nodesOf } from "./helpers";

test.each([
  ["a.h", "struct KILN_PUBLIC Oven : Heater { void bake(); };", "Oven bake"],
  ["a.c", "KILN_EXTERN int bake(void);\nKILN_EXTERN oven_t* make(void);", "bake make"],
  ["a.c", "#include <a.h>  /* why */\n#if A || \\\n  B\nint bake(void);\n#endif\n", "bake"],
  ["a.c", "struct oven {\n  BASE_FIELDS\n  OVEN_FIELDS\n};\nenum e {\n  ONLY\n};", "oven e ONLY"],
  ["a.c", "BOOL WINAPI bake(int heat) { return 1; }", "bake"],
  ["a.c", "UNUSED(static int bake(int heat)) { return 1; }", "bake"],
  ["a.c", "enum e {\n#define X(a) a,\n  LIST(X)\n#undef X\n  LAST\n};", "e LAST"],
  ["a.c", '#ifdef __cplusplus\nextern "C" {\n#endif\nint bake(void);\n#ifdef __cplusplus\n}\n#endif\n', "bake"],
  ["a.c", "void bake() {\n#if A\n  if (a) {\n#else\n  if (b) {\n#endif\n  }\n}\nvoid cool() {}", "bake cool"],
  ["a.c", "#if A\nvoid bake() {}\n#else\nvoid cool() {}\n#endif\n", "bake cool"],
  [
    "a.c",
    "void bake() {\n  list_for_each(a, b) {\n    STEP(a)\n    STEP(b)\n    c = va_arg(d, char *);\n  }\n}",
    "bake",
  ],
  ["a.cc", "class Oven {\n  void bake() const LOCKS_REQUIRED(mu);\n  int heat GUARDED_BY(mu);\n};", "Oven bake heat"],
  [
    "a.cc",
    "KILN_BEGIN_NAMESPACE\ntemplate <class T, ENABLE_IF(a > 1)>\nKILN_CONSTEXPR auto bake() -> T {}\nKILN_END_NAMESPACE\n",
    "bake",
  ],
  ["a.rs", "cfg_rt! {\n  /// Doc }\n  #[track_caller]\n  pub fn spawn<'a>() { '}'; }\n}", "spawn"],
  [
    "a.rs",
    "cfg_if::cfg_if! {\n  if #[cfg(unix)] { fn a() {} } else if #[cfg(x)] { fn b() {} } else { fn c() {} }\n}",
    "a b c",
  ],
  ["a.rs", "lazy_static! { static ref HEAT: u8 = 1; }", "HEAT"],
  ["a.rs", "bitflags! { struct Mode: u8 { const A = 1; } }\n\ncfg_rt! { fn spawn() {} }", "spawn"],
])("%s parses: %j", async (path, text, names) => {
  const { chunks, diagnostics } = await chunkFile({ path, text });
  expect(diagnostics).toEqual([]);
  expect(chunks.flatMap((chunk) => chunk.definitions).join(" ")).toBe(names);
});

test("capital names that are types, values or calls stay in the tree", async () => {
  const text =
    "const DWORD LIMIT = 1;\nFILE *open(HANDLE h, struct POINT p) {\n  if (h) CHECK(h);\n  (void)LOG(h);\n  return (int) MAX * SIZE;\n}";
  const leaves = (await nodesOf("a.c", text)).filter((node) => node.children.length === 0).map((node) => node.text);
  expect(leaves).toEqual(expect.arrayContaining(text.match(/[A-Z]{3,}/g)));
});

test("nodes read the original text, and code that was hidden is listed", async () => {
  const text = "API int bake(\n#if A\n  int a\n#else\n  long b\n#endif\n) LOCKED(mu) {}";
  const { root, hidden } = await parseFile({ path: "a.c", text });
  expect(root.children[0].text).toBe(text.slice(4));
  expect(hidden.map((range) => text.slice(range.startOffset, range.endOffset).trim())).toEqual(["long b"]);
});
