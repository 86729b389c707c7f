import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { afterEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { findExecutable } from "../src/find";
import { absoluteFoldersOnPath, executableNames, stopCommand } from "../src/platform";
import { runToEnd } from "../src/run";

afterEach(() => vi.unstubAllEnvs());

const limits = { root: undefined, timeoutSeconds: 60, maxBytes: 2 ** 20 };
const node = (script, options = {}) => runToEnd(process.execPath, ["-e", script], { ...limits, ...options });

/** A checkout that brings a program, with its folder first on PATH as under npx. */
function cloneWith(name) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "cairn-programs-")));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  const bin = join(root, "node_modules", ".bin");
  for (const folder of [bin, join(root, ".git"), join(root, "app")]) mkdirSync(folder, { recursive: true });
  const file = join(bin, executableNames(name, process.platform)[0]);
  writeFileSync(file, "#!/bin/sh\necho planted\n", { mode: 0o755 });
  vi.stubEnv("PATH", [bin, ".", "", dirname(process.execPath)].join(delimiter));
  return { root, file };
}

test("a program that the repository brings is not found, even when the root is one of its folders", async () => {
  const { root, file } = cloneWith("planted");
  expect(findExecutable("planted", undefined)).toBe(file);
  expect(findExecutable("planted", join(root, "app"))).toBeUndefined();
  await expect(runToEnd("planted", [], { ...limits, root })).rejects.toMatchObject({ code: "missing_dependency" });
});

test("a program's own PATH and working folder lead nowhere into the repository", async () => {
  const { root } = cloneWith("node");
  const { stdout } = await runToEnd("node", ["-p", "process.env.PATH + '|' + process.cwd()"], { ...limits, root });
  expect(String(stdout).trim().split("|")).toEqual([dirname(process.execPath), dirname(process.execPath)]);
});

test("every way of ending is reported with its cause", async () => {
  const forever = "setInterval(() => {}, 1000)";
  expect(await node("console.error('no'); process.exit(3)")).toMatchObject({ status: 3, stderr: "no\n" });
  expect((await node(forever, { timeoutSeconds: 0.1 })).exceeded).toBe("did not finish in 0.1 s");
  expect((await node(`console.log("x".repeat(2e6)); ${forever}`)).exceeded).toBe("wrote more than 1 MB");
  await expect(node(forever, { signal: AbortSignal.timeout(50) })).rejects.toMatchObject({ name: "TimeoutError" });
  await expect(runToEnd(join(tmpdir(), "absent", "program"), [], limits)).rejects.toThrow(/was not found/);
});

describe("each platform's rules", () => {
  test("PATH never means the working folder", () => {
    expect(absoluteFoldersOnPath({ Path: '.;;"C:\\Git\\cmd";bin' }, "win32")).toEqual(["C:\\Git\\cmd"]);
    expect(absoluteFoldersOnPath({ Path: "/no", PATH: ".::/usr/bin:bin" }, "darwin")).toEqual(["/usr/bin"]);
  });

  test("only Windows adds extensions", () => {
    expect(executableNames("git", "win32")).toEqual(["git.exe", "git.com", "git.cmd", "git.bat"]);
    expect(executableNames("claude.CMD", "win32")).toEqual(["claude.CMD"]);
    expect(executableNames("git", "linux")).toEqual(["git"]);
  });

  test("Windows stops a program with the system's own taskkill, and the others with a signal", () => {
    expect(stopCommand(7, { SystemRoot: "D:\\Win" }, "win32").join(" ")).toBe(
      "D:\\Win\\System32\\taskkill.exe /pid 7 /t /f",
    );
    expect(stopCommand(7, {}, "darwin")).toBeUndefined();
  });
});
