import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";

const refuseLibraries = `export function resolve(specifier, context, next) {
  if (!/^(\\.|node:|file:)/.test(specifier)) throw new Error("loaded " + specifier);
  return next(specifier, context);
}`;

test("walking a host's own edges loads no library", () => {
  const program = `
    import { register } from "node:module";
    register(${JSON.stringify(`data:text/javascript,${encodeURIComponent(refuseLibraries)}`)});
    const { trace } = await import(${JSON.stringify(new URL("../dist/index.js", import.meta.url))});
    console.log((await trace({ neighbours: () => [{ from: 1, to: 2 }] }, { from: [1] })).nodes.size);`;
  expect(execFileSync(process.execPath, ["--input-type=module", "-e", program], { encoding: "utf8" }).trim()).toBe("2");
});
