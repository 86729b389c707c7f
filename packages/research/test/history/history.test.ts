import { join } from "node:path";
import { expect, test } from "vitest";
import { folder, scriptedModel } from "./repository";

const page = (rows, title = "a") =>
  `def heading():\n    return '${title}'\n\n\ndef limit(query):\n    rows = ${rows}\n    return query[:rows]\n\n\ndef footer():\n    return '${title}'\n`;
const token = `ghp_${"a1B2".repeat(9)}`;
const subjects = ({ commits }) => commits.map(({ subject }) => subject);

function project() {
  const repo = folder();
  repo.commit("Add pages", { "app/page.py": page(5000), "app/help.md": "5000 rows\n" });
  const lowered = repo.commit(
    `Keep exports small\n\nbob@example.com saw it with ${token}.\n\nSigned-off-by: Bob <bob@example.com>`,
    {
      "app/page.py": page(200),
      "app/help.md": "200 rows\n",
    },
  );
  repo.commit("Reword the heading", { "app/page.py": page(200, "b") });
  const reformatted = repo.commit("Reformat", {
    "app/page.py": page(200, "b").replaceAll("'", '"').replaceAll("\n", "\r\n"),
  });
  repo.git("mv", "app/page.py", "paging.py");
  repo.commit("Move the pages");
  return { ...repo, lowered, reformatted };
}

test("history follows a symbol, a file and a folder across a rename and a reformatting", async () => {
  const { open, write, reformatted } = project();
  const codebase = await open();
  const symbol = await codebase.history({ target: "limit" });
  expect(subjects(symbol)).toEqual(["Keep exports small", "Add pages"]);
  expect(symbol).toMatchObject({
    reformattings: [reformatted],
    changesWith: [{ path: "app/help.md", commits: 2 }],
    unknowns: [],
  });
  expect(symbol.commits[0].body).toMatch(/^\[address\] saw it with \S*\*+\.$/);
  expect(JSON.stringify(symbol)).not.toMatch(/example\.com|a1B2/);

  const file = await codebase.history({ target: "paging.py" });
  expect(subjects(file)).toEqual(["Move the pages", "Reword the heading", "Keep exports small", "Add pages"]);
  expect(file.commits[0].renamedFrom).toBe("app/page.py");
  expect((await codebase.history({ target: "./app/" })).total).toBe(5);
  await expect(codebase.history({ target: "missing" })).rejects.toMatchObject({ code: "not_found" });
  await expect(codebase.history({ target: "paging.py:90" })).rejects.toThrow("has 11 lines");

  const edited = `import os\nimport re\nimport sys\n\n${page(200, "b").replaceAll("'", '"')}`.replaceAll("\n", "\r\n");
  write({ "paging.py": edited, "new.py": "def fresh():\n    pass\n" });
  expect(subjects(await codebase.history({ target: "limit" }))).toEqual(["Keep exports small", "Add pages"]);
  expect((await codebase.history({ target: "fresh" })).unknowns).toEqual([
    "`new.py` has not been committed, so it has no history.",
  ]);
});

test("paths are relative to a root that lies inside the checkout", async () => {
  const repo = folder();
  repo.commit("Add", { "app/a.py": page(1), "app/lib/b.py": "b = 1\n", "outside.py": "c = 1\n" });
  const answer = await (await repo.open({ root: join(repo.root, "app") })).history({ target: "lib/b.py" });
  expect(answer).toMatchObject({ total: 1, changesWith: [{ path: "a.py", commits: 1 }] });
});

test("no git and a shallow clone are stated, and the clone's oldest commit gets no blame", async () => {
  const plain = await folder({ "page.py": page(1) }).open();
  expect((await plain.research({ question: "when did the limit of rows change?" })).unknowns).toContain(
    "The history is not known: this is not a git checkout.",
  );
  const clone = folder();
  clone.git("clone", "-q", "--no-local", "--depth=1", project().root, ".");
  const answer = await (await clone.open()).history({ target: "limit" });
  expect(answer).toMatchObject({ commits: [], unknowns: [expect.stringContaining("shallow clone")] });
});

test("a question of why or when cites commits, and a model can ask for them", async () => {
  const { open, lowered } = project();
  const id = lowered.slice(0, 10);
  const { model, prompts } = await scriptedModel(
    "history limit\nread limit",
    `\`limit\` keeps 200 rows (paging.py:5-7), since commit ${id}.`,
  );
  const codebase = await open({ model });
  const question = "why is the limit 200 rows, and when did that change?";
  for (const brief of [false, true]) {
    const { markdown } = await codebase.research({ question, llm: false, brief });
    expect(markdown).toMatch(new RegExp(`${id}.*Keep exports small.*paging\\.py:.*rows = 5000.*rows = 200`));
  }
  expect(
    (await codebase.research({ question: "what happens when rows pass the limit?", llm: false })).markdown,
  ).not.toContain(id);

  const { markdown } = await codebase.research({ question });
  expect(markdown).toContain(`since commit ${id}`);
  expect(prompts()[1]).toContain("Keep exports small");
  expect(prompts().join()).not.toMatch(/example\.com|a1B2|Ada/);
});

test("a commit's subject leads to code that lacks the question's words, and a fault is no question of history", async () => {
  const repo = folder();
  repo.commit("Start", { "mail.py": "def send_invoice(to):\n    return post(to)\n" });
  repo.commit("Hold invoices back at weekends", { "gate.py": "def is_open(day):\n    return day < 5\n" });
  const question = "Why did I not get my invoice at the weekend?";
  repo.write({ "README.md": "Nothing is sent at the weekend.\n" });
  const { sources, markdown } = await (await repo.open()).research({ question, llm: false });
  expect(sources.map(({ path }) => path)).toContain("gate.py");
  expect(markdown).not.toContain("## History");
});
