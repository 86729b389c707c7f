import { expect, it } from "vitest";
import { isGuide, roleOf, roleOfDocument } from "../src/roles";

it.each([
  ["src/app.py", "source"],
  ["src/contest.py", "source"],
  ["src/main/java/com/example/App.java", "source"],
  ["src/test/java/AppTest.java", "test"],
  ["pkg/router_test.go", "test"],
  ["ui/button.spec.tsx", "test"],
  ["docs/conf.py", "docs"],
  ["examples/hello.rs", "example"],
  ["third_party/zlib/test/a.c", "vendored"],
])("%s is %s", (path, role) => {
  expect(roleOf(path)).toBe(role);
});

it.each([
  [{ path: "api/user.pb.go", generated: true }, "generated"],
  [{ path: "include/uv.h" }, "declaration"],
  [{ path: "settings.toml" }, "data"],
  [{ path: "README" }, "docs"],
])("the document %j is %s", (file, role) => {
  expect(roleOfDocument(file)).toBe(role);
});

it("counts decision records as guides, and changelogs not", () => {
  expect(["adr/0001.txt", "CHANGELOG.md", "src/app.py"].map(isGuide)).toEqual([true, false, false]);
});
