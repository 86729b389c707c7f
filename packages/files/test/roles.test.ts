import { expect, it } from "vitest";
import { roleOf } from "../src/roles";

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
