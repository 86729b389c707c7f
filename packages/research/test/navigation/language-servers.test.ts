import { chmodSync, existsSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { delimiter, dirname, join } from "node:path";
import { findExecutable } from "@x/programs/find";
import { executableNames } from "@x/programs/platform";
import { afterEach, describe, expect, test, vi } from "vitest";
import { serverKinds } from "../../src/navigation/language-servers/servers";
import { project, scratchFolder } from "./project";

afterEach(() => vi.unstubAllEnvs());

const labels = ({ edges }) => edges.map(({ path, line, source }) => `${path}:${line} ${source}`);

/** Only a type checker can follow a receiver through a function with no annotations. */
const tanks = {
  "tanks.py": "class Tank:\n    def drain(self): pass\nclass Pond:\n    def drain(self): pass\n",
  "run.py": `from tanks import Tank, Pond
def same(x):
    return x
def run(unknown):
    print("窯🔥"); same(Tank()).drain()
    same(Pond()).drain()
    unknown.drain()
    Tank().drain()
`,
};

describe("pyright", () => {
  const program = createRequire(import.meta.url).resolve("pyright/langserver.index.js");
  const servers = { timeout: 90, commands: { python: [process.execPath, program, "--stdio"] } };

  test("confirms one open site, dismisses another, leaves the third, and follows an edit", async () => {
    const { ask, write } = await project(tanks, { servers });
    expect((await ask("callers", { symbol: "Tank.drain", servers: false })).coverage.total).toBe(3);

    const answer = await ask("callers", { symbol: "Tank.drain" });
    expect(labels(answer)).toEqual(["run.py:5 language server", "run.py:8 graph"]);
    expect(answer).toMatchObject({ notices: [], coverage: { complete: false, gaps: [{ line: 7 }] } });
    expect(labels(await ask("references", { symbol: "Pond.drain" }))).toEqual(["run.py:6 language server"]);
    expect((await ask("definition", { symbol: "run.py:6" })).symbols.at(-1)).toMatchObject({
      qualifiedName: "Pond.drain",
      source: "language server",
    });
    expect((await ask("callees", { symbol: "run" })).coverage.gaps).toMatchObject([{ line: 7 }]);

    write({ "run.py": tanks["run.py"].replace("same(Pond())", "same(Tank())").replace("unknown.drain()", "pass") });
    const edited = await ask("callers", { symbol: "Tank.drain" });
    expect([edited.total, edited.coverage.complete]).toEqual([3, true]);
  });
});

describe.skipIf(!findExecutable("gopls", import.meta.dirname))("gopls (skipped unless it is on PATH)", () => {
  test("is found with no setting, and settles a receiver that comes from a generic library function", async () => {
    const files = {
      "go.mod": "module example.test/tanks\n\ngo 1.21\n",
      "tanks.go": `package tanks
import "sync"
type Tank struct{}
func (Tank) Drain() {}
type Pond struct{}
func (Pond) Drain() {}
func pair[T any](make func() T) struct{ first T } { return struct{ first T }{make()} }
func Run() {
	pair(sync.OnceValue(func() Tank { return Tank{} })).first.Drain()
	pair(sync.OnceValue(func() Pond { return Pond{} })).first.Drain()
}
`,
    };
    const answer = await (await project(files, { servers: { timeout: 90 } })).ask("callers", { symbol: "Tank.Drain" });
    expect([labels(answer), answer.coverage.complete]).toEqual([["tanks.go:9 language server"], true]);
  });
});

describe("a server that does not answer", () => {
  const standIn = (script) => ({ timeout: 1, commands: { python: [process.execPath, "-e", script] } });

  test.each([
    ["missing", { commands: { python: ["no-such-server"] } }, /not installed/],
    ["crashed", { ...standIn("console.error('no toolchain'); process.exit(3)"), timeout: 60 }, /failed.*no toolchain/],
    ["slow", standIn("setInterval(() => {}, 1000)"), /did not finish in 1 s/],
    ["babbling", standIn("setInterval(() => console.log('hello\\r\\n\\r\\n'), 50)"), /did not finish|failed/],
  ])("%s: costs a notice, not the answer", async (_, servers, notice) => {
    const answer = await (await project(tanks, { servers })).ask("callers", { symbol: "Tank.drain" });
    expect([labels(answer), answer.notices, answer.coverage.total]).toEqual([
      ["run.py:8 graph"],
      [expect.stringMatching(notice)],
      3,
    ]);
  });

  test("is started only for open sites, and ends with the codebase", async () => {
    const mark = join(scratchFolder(), "pid");
    const script = `fs.writeFileSync(${JSON.stringify(mark)}, String(process.pid)); setInterval(() => {}, 1000)`;
    const { ask, close } = await project(tanks, { servers: standIn(script) });
    expect([(await ask("callers", { symbol: "same" })).notices, existsSync(mark)]).toEqual([[], false]);
    await ask("callers", { symbol: "Tank.drain" });
    const pid = await vi.waitUntil(() => existsSync(mark) && Number(readFileSync(mark, "utf8")), 30_000);
    await close();
    await vi.waitFor(() => expect(() => process.kill(pid, 0)).toThrow(), 30_000);
  });
});

describe("trust", () => {
  test.skipIf(process.platform === "win32")(
    "a program in the repository is not used, even through a link (not on Windows)",
    () => {
      const [root, outside] = [scratchFolder(), scratchFolder()];
      writeFileSync(join(root, "gopls"), "#!/bin/sh\n");
      chmodSync(join(root, "gopls"), 0o755);
      symlinkSync(join(root, "gopls"), join(outside, "gopls"));
      vi.stubEnv("PATH", [root, ".", "", outside].join(delimiter));
      expect([findExecutable("gopls", root), findExecutable(join(root, "gopls"), root)]).toEqual([
        undefined,
        undefined,
      ]);
      expect(findExecutable("gopls", scratchFolder())).toBe(join(root, "gopls"));
    },
  );

  test("a server that can run the repository's code waits for it", async () => {
    const files = {
      "lib.rs": "struct Tank;\nimpl Tank { fn drain_all(&self) {} }\nfn run() { let go = |x| x.drain_all(); }\n",
    };
    const servers = {
      commands: { rust: [process.execPath, "-e", "console.error('started'); process.exit(1)"] },
      timeout: 60,
    };
    const noticesWhen = async (trusted) =>
      (await (await project(files, { servers, trusted })).ask("callers", { symbol: "drain_all" })).noticeDetails;
    expect(await noticesWhen(false)).toMatchObject([{ code: "server_needs_trust", advice: { operation: "trust" } }]);
    expect(await noticesWhen(true)).toMatchObject([
      { code: "server_failed", message: expect.stringMatching(/started/) },
    ]);
  });
});

describe("what a server needs", () => {
  test("with only TypeScript 7, which has no tsserver.js, the remedy is given and trust is not asked for", async () => {
    const program = join(scratchFolder(), executableNames("typescript-language-server", process.platform)[0]);
    writeFileSync(program, "", { mode: 0o755 });
    vi.stubEnv("PATH", dirname(program));
    const { ask, write } = await project(
      {
        "a.ts": "class Tank { drainAll() {} }\nexport const run = (x) => x.drainAll();\n",
        "node_modules/typescript/package.json": '{ "version": "7.0.0" }',
      },
      { servers: {} },
    );
    const notices = async () => (await ask("callers", { symbol: "drainAll" })).noticeDetails;
    expect(await notices()).toMatchObject([{ message: expect.stringContaining("Install typescript@6") }]);
    write({ "node_modules/typescript/lib/tsserver.js": "" });
    expect(await notices()).toMatchObject([{ code: "server_needs_trust" }]);
  });

  test("jdtls imports Maven and Gradle projects, offline and only with trust", () => {
    const launch = serverKinds.find(({ command }) => command[0] === "jdtls").launch({ scratch: "data" });
    const importer = { enabled: true, offline: { enabled: true } };
    expect(launch.needsTrust).toBe(true);
    expect(launch.initializationOptions.settings.java.import).toEqual({ gradle: importer, maven: importer });
  });
});
