// The compilers of the rename trial. Each stays open, and `check(name)` gives its errors as `{ path, line, message }`.
import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { createInterface } from "node:readline";

/** A program that answers each line of input with its errors, and then an empty line. */
function serve(root, command, args) {
  const env = { ...process.env, CGO_ENABLED: "0" };
  const child = spawn(command, args, { cwd: root, env, stdio: ["pipe", "pipe", "inherit"] });
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  return {
    async check() {
      child.stdin.write("\n");
      const errors = [];
      for (let next = await lines.next(); next.value !== ""; next = await lines.next()) {
        if (next.done) throw new Error(`${command} ended before it answered.`);
        const [path, line, message] = next.value.split("\t");
        errors.push({ path: relative(root, path), line: Number(line), message });
      }
      return errors;
    },
    close: () => child.stdin.end(),
  };
}

/** A full check takes too long, so only the files that hold the name are checked. */
async function typescript(root) {
  const { default: ts } = await import("typescript");
  const { ModuleKind, ModuleResolutionKind, ScriptTarget } = ts;
  const options = {
    strict: true,
    noEmit: true,
    skipLibCheck: true,
    target: ScriptTarget.ESNext,
    module: ModuleKind.ESNext,
    moduleResolution: ModuleResolutionKind.Bundler,
    typeRoots: [join(import.meta.dirname, "../../node_modules/@types")],
    types: ["node"],
  };
  const paths = ts.sys.readDirectory(root, [".ts"]);
  const host = ts.createCompilerHost(options);
  const parsed = new Map();
  host.getSourceFile = (path, version) => {
    const known = parsed.get(path);
    const text = known && !path.startsWith(root) ? known.text : readFileSync(path, "utf8");
    if (known?.text !== text) parsed.set(path, ts.createSourceFile(path, text, version));
    return parsed.get(path);
  };
  let program;
  return {
    check(name = "") {
      program = ts.createProgram(paths, options, host, program);
      const files = paths.map((path) => program.getSourceFile(path)).filter(({ text }) => text.includes(name));
      return files
        .flatMap((file) => program.getSemanticDiagnostics(file))
        .map(({ file, start, messageText }) => ({
          path: relative(root, file.fileName),
          line: file.getLineAndCharacterOfPosition(start).line + 1,
          message: ts.flattenDiagnosticMessageText(messageText, " "),
        }));
    },
    close() {},
  };
}

const beside = (name) => join(import.meta.dirname, name);

export const compilers = {
  go: { extension: ".go", open: (root) => serve(root, "go", ["run", beside("check.go")]) },
  java: {
    extension: ".java",
    open: (root) => serve(root, "java", ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", beside("Check.java")]),
  },
  typescript: { extension: ".ts", open: typescript },
};
