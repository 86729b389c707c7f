import { expect, test } from "vitest";
import { scratch } from "../../cli/test/scratch";
import { connect } from "./connect";

test("no reply to a failing or bounded call names a flag", async () => {
  const times = (count, line) => Array.from({ length: count }, (_, n) => line(n)).join("");
  const { ask } = await connect(
    scratch({
      "chain.py": `def step0():\n    pass\n${times(30, (n) => `def step${n + 1}():\n    step${n}()\n`)}`,
      "open.py": `class Door:\n    def shut(self):\n        pass\n${times(30, (n) => `def use${n}(x):\n    x.shut()\n`)}`,
      "notes.txt": times(30, (n) => `shut ${n}\n`),
      ".cairn.json": { llm: { provider: "ollama" } },
    }),
  );
  const calls = [
    ["code_graph", { query: "impact", target: "step0" }, /coverage incomplete/i],
    ["code_graph", { query: "callers", target: "Door.shut", limit: 2 }, /coverage incomplete/i],
    ["code_graph", { query: "references", target: "Door.shut" }, /coverage incomplete/i],
    ["code_graph", { query: "impact" }, /^ERROR/],
    ["code_graph", { query: "callers", target: "zzzzzzzz" }, /^No symbol is named.*the search tool/],
    ["code_graph", { query: "outline", target: "chian.py" }, /^chian.py is not.*Nearest: chain.py.*the status tool/],
    ["code_graph", { query: "deps", target: "notes.txt" }, /^The graph has no file/],
    ["code_graph", { query: "impact", target: "step0", depth: 2 }, /call again with a higher depth/],
    ["code_graph", { query: "callers", target: "Door.shut", gaps: 3 }, /call again with gap(s|Offset) \d/],
    ["read_code", { targets: ["step3"] }, /call again with have \["r\w+"\]/],
    ["explain_path", { from: "step30", to: "step0" }, /step29/],
    ["search", { query: "(", mode: "regex" }, /^ERROR/],
    ["search", { query: "shut", mode: "semantic" }, /vector|embed/i],
    ["search", { query: "shut", cursor: "999" }, /past the last/],
    ["code_research", { id: "0000000000" }, /^No finding/],
    ["code_research", { question: "how is a door shut?" }, /open\.py/],
    ["memory", { action: "forget", id: "00000000" }, /^ERROR.*the memory tool/],
    ["status", {}, /the user can run `cairn trust`/],
  ];
  for (const [tool, input, expected] of calls) {
    const reply = await ask(tool, input);
    expect.soft(reply).toMatch(expected);
    expect.soft(reply).not.toMatch(/(?<![\w-])(--[a-z]|-C\b)|(?<!the user can run )`cairn /);
  }
});
