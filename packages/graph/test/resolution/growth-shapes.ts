/** Generated projects in which `n` sites each face `n` declarations. */
const times = (count, text) => Array.from({ length: count }, (_, at) => text(at));
const lines = (count, text) => `${times(count, text).join("\n")}\n`;
const filesFor = (count, entry) => Object.fromEntries(times(count, entry));

export const shapes = {
  "Rust impls of one trait": (n) => ({
    "src/lib.rs": `pub struct E;\n${lines(n, (i) => `pub struct T${i};\nimpl From<T${i}> for E { fn from(_: T${i}) -> E { E } }\npub fn u${i}() -> E { E::from(T${i}) }\npub fn v${i}(t: T${i}) -> E { E::from(t) }`)}`,
  }),
  "Rust impls of a trait of ours": (n) => ({
    "src/lib.rs": `pub struct E;\npub trait Take<T> { fn take(&self, t: T); }\n${lines(n, (i) => `pub struct T${i};\nimpl Take<T${i}> for E { fn take(&self, _: T${i}) {} }\npub fn u${i}(e: E, t: T${i}) { e.take(t) }`)}`,
  }),
  "Rust globs": (n) => ({
    "src/lib.rs": lines(n, (i) => `pub mod m${i};\npub use m${i}::*;`),
    ...filesFor(n, (i) => [`src/m${i}.rs`, `use crate::*;\npub fn f${i}() { f${(i + 1) % n}(); }\n`]),
  }),
  "a barrel of export *": (n) => ({
    "index.ts": lines(n, (i) => `export * from "./m/${i}";`),
    ...filesFor(n, (i) => [
      `m/${i}.ts`,
      `import { f${(i + 1) % n} } from "../index";\nexport function f${i}() { f${(i + 1) % n}(); }\n`,
    ]),
  }),
  "barrels of barrels": (n) => ({
    ...filesFor(n, (i) => [
      `b${i}.ts`,
      `${lines(4, (k) => (4 * i + k + 1 < n ? `export * from "./b${4 * i + k + 1}";` : ""))}import { f${n - 1 - i} as g } from "./b0";\nexport function f${i}() { g(); }\n`,
    ]),
  }),
  "a Python package that imports *": (n) => ({
    "shop/__init__.py": lines(n, (i) => `from .m${i} import *`),
    ...filesFor(n, (i) => [`shop/m${i}.py`, `import shop\ndef f${i}():\n    shop.f${(i + 1) % n}()\n`]),
  }),
  "Python classes in one file": (n) => ({
    "a.py": lines(n, (i) => `class T${i}:\n    def run(self): pass\nT${i}().run()`),
  }),
  "Java overloads": (n) => ({
    "Big.java": `${lines(n, (i) => `class T${i} {}`)}class Big {\n${lines(n, (i) => `void visit(T${i} t) {}\nvoid go${i}(T${i} t) { visit(t); }`)}}\n`,
  }),
  "a Java visitor, with a file for each node": (n) => ({
    "Visitor.java": `interface Visitor {\n${lines(n, (i) => `void visit(T${i} t);`)}}\n`,
    "Printer.java": `class Printer implements Visitor {\n${lines(n, (i) => `public void visit(T${i} t) {}`)}}\n`,
    ...filesFor(n, (i) => [`T${i}.java`, `class T${i} { void accept(Printer v) { v.visit(this); } }\n`]),
  }),
  "C++ overloads, declared and defined": (n) => ({
    "a.h": lines(n, (i) => `struct T${i} {};\nvoid show(T${i} t);`),
    "a.cc": `#include "a.h"\n${lines(n, (i) => `void show(T${i} t) {}\nvoid go${i}(T${i} t) { show(t); }`)}`,
  }),
  "a C header that includes all others": (n) => ({
    "all.h": lines(n, (i) => `#include "m${i}.h"`),
    ...filesFor(n, (i) => [`m${i}.h`, `void f${i}(void);\n`]),
    ...filesFor(n, (i) => [`m${i}.c`, `#include "all.h"\nvoid f${i}(void) { f${(i + 1) % n}(); }\n`]),
  }),
  "Go interfaces that share a method": (n) => ({
    "a.go": `package a\n${lines(n, (i) => `type I${i} interface { Close(); Do${i}() }\ntype T${i} struct{}\nfunc (T${i}) Close() {}\nfunc (t T${i}) Do${i}() { t.Close() }`)}`,
  }),
  "a C# class in parts": (n) =>
    filesFor(n, (i) => [`P${i}.cs`, `partial class Big { void F${i}() { F${(i + 1) % n}(); } }\n`]),
  "C# extension methods of one name": (n) =>
    filesFor(n, (i) => [
      `T${i}.cs`,
      `class T${i} { void Go(T${i} t) { t.Map(); } }\nstatic class X${i} { public static void Map(this T${i} t) {} }\n`,
    ]),
  "C# overloads": (n) => ({
    "Big.cs": `${lines(n, (i) => `class T${i} {}`)}class Big {\n${lines(n, (i) => `void Visit(T${i} t) {}\nvoid Go${i}(T${i} t) { Visit(t); }`)}}\n`,
  }),
  "Kotlin extension functions of one name": (n) =>
    filesFor(n, (i) => [
      `T${i}.kt`,
      `package shop\nclass T${i}\nfun T${i}.toDto() {}\nfun go${i}(t: T${i}) { t.toDto() }\n`,
    ]),
  "Kotlin overloads": (n) => ({
    "Big.kt": `${lines(n, (i) => `class T${i}`)}class Big {\n${lines(n, (i) => `fun visit(t: T${i}) {}\nfun go${i}(t: T${i}) { visit(t) }`)}}\n`,
  }),
  "a Ruby class that is reopened": (n) =>
    filesFor(n, (i) => [`p${i}.rb`, `class Big\n  def self.f${i}\n    Big.f${(i + 1) % n}\n  end\nend\n`]),
  "a Ruby module that many include": (n) => ({
    "base.rb": `module Base\n${lines(n, (i) => `  def go${i}\n    f${i}\n  end`)}end\n`,
    ...filesFor(n, (i) => [`t${i}.rb`, `class T${i}\n  include Base\n  def f${i}\n  end\nend\n`]),
  }),
  "a PHP trait that many classes use": (n) => ({
    "Logs.php": `<?php\nnamespace Shop;\ntrait Logs {\n${lines(n, (i) => `function f${i}() {}`)}}\n`,
    ...filesFor(n, (i) => [
      `T${i}.php`,
      `<?php\nnamespace Shop;\nclass T${i} { use Logs; function go() { $this->f${i}(); } }\n`,
    ]),
  }),
  "a Python function redefined": (n) => ({
    "a.py": lines(n, (i) => `def run(x):\n    return ${i}\ndef g${i}(): pass\nrun(g${i})`),
  }),
};

/** Small programs, of which a repository may hold hundreds that use the same names. `i` numbers the copy. */
export const programs = {
  Go: (i) => ({
    "go.mod": `module shop.io/p${i}\n`,
    "client.go": "package p\ntype Closer interface { Close() }\ntype Client struct{}\nfunc (Client) Close() {}\n",
    "main.go": "package p\nfunc main() { Client{}.Close() }\n",
  }),
  Rust: (i) => ({
    "Cargo.toml": `[package]\nname = "p${i}"\n`,
    "src/lib.rs": "pub struct Error;\nimpl Error { fn new() -> Error { Error } }\nfn main() { Error::new(); }\n",
  }),
  "C#": () => ({
    "app.csproj": "<Project></Project>",
    "Job.cs":
      "global using Shop;\nnamespace Shop;\nclass Job {}\nstatic class Jobs { static void Run(this Job job) {} }\n",
    "Program.cs": "class Program { void Main(Job job) { job.Run(); } }\n",
  }),
  Java: () => ({
    "Job.java": "class Job { void run() {} }\n",
    "Main.java": "class Main { void main(Job job) { job.run(); } }\n",
  }),
  Kotlin: () => ({ "Job.kt": "fun work() {}\n", "Main.kt": "fun main() { work() }\n" }),
  PHP: () => ({ "job.php": "<?php\nfunction work() {}\n", "main.php": "<?php\nwork();\n" }),
  Ruby: () => ({ "job.rb": "class Job\n  def self.work\n  end\nend\n", "main.rb": "Job.work\n" }),
  TypeScript: () => ({
    "tsconfig.json": '{ "compilerOptions": { "paths": { "@*": ["none/*"], "@lib/*": ["lib/*"] } } }',
    "lib/job.ts": "export function work() {}\n",
    "main.ts": 'import { work } from "@lib/job";\nwork();\n',
  }),
  "Node's events": () => ({
    "main.js":
      'import { EventEmitter } from "events";\nconst bus = new EventEmitter();\nfunction log() {}\nbus.on("error", log);\nbus.emit("error");\n',
  }),
  Express: (i) => ({
    "package.json": '{ "dependencies": { "express": "4" } }',
    "routes.js": `function show() {}\nexport default (app) => app.get("/api/p${i}/:id", show);\n`,
    "page.js": `fetch("/p${i}/7");\n`,
  }),
};
