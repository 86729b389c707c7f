import { expect, test } from "vitest";
import { openProject } from "../report/project";

const ask = async (files, question) => (await (await openProject(files)).run("research", { question })).result;
const sectionOf = (markdown, title) => markdown.split("\n## ").find((part) => part.startsWith(title)) ?? "";

const notes = {
  "requirements.txt": "fastapi\n",
  "web.py": `from fastapi import FastAPI
from notes import publish_note

app = FastAPI()


@app.post("/notes")
def create_note(text):
    return publish_note(text)
`,
  "notes.py": `import os
from store import insert_note


def publish_note(text):
    """Publishes a note to its readers."""
    if len(text) > int(os.getenv("NOTE_LIMIT")):
        raise ValueError("too long")
    return insert_note(text)
`,
  "store.py": "def insert_note(text):\n    rows.append(text)\n",
  "paint.py": "def paint():\n    # The colour may suddenly change.\n    pass\n",
  "tests/test_notes.py": 'from notes import publish_note\n\n\ndef test_short():\n    publish_note("a")\n',
};

test("a flow is told from its route to its storage, with its settings and tests", async () => {
  const { markdown } = await ask(notes, "What happens when I publish a note?");
  const steps = sectionOf(markdown, "Steps").match(/^\d\. .*/gm);
  expect(steps).toEqual([
    expect.stringMatching(/^1\. `create_note` .*the handler of the route `POST \/notes`/),
    expect.stringMatching(/^2\. `publish_note` .*called by `create_note` at line 9: Publishes a note/),
    expect.stringMatching(/^3\. `insert_note` .*called by `publish_note` at line 9/),
  ]);
  expect(sectionOf(markdown, "Settings")).toContain("`notes.py:7`");
  expect(sectionOf(markdown, "Tests")).toContain("`test_short` calls `publish_note` (`tests/test_notes.py:5`)");
  expect(markdown).not.toContain("weak");
});

test("a rare word of the framing leads nowhere", async () => {
  const { sources } = await ask(notes, "Why might my note suddenly not get published?");
  expect(sources[0].path).toBe("notes.py");
  expect(sources.map(({ path }) => path)).not.toContain("paint.py");
});

test("a translation leads to the code that uses its key, and is no evidence itself", async () => {
  const files = {
    "locales/en.json": '{\n  "item.discard": "Move to the wastebasket"\n}\n',
    "menu.js": 'export function drop(item) {\n  return button(t("item.discard"), () => item.hide());\n}\n',
    "move.js": "export function shift(item) {\n  return item.move();\n}\n",
  };
  const paths = (await ask(files, "What happens when I move something to the wastebasket?")).sources.map(
    ({ path }) => path,
  );
  expect(paths).toContain("menu.js");
  expect(paths).not.toContain("locales/en.json");
});

test("a weak match is said first, with the repository's own words", async () => {
  const { sections, markdown } = await ask(
    notes,
    "Why might a long note with text for my readers never reach Mastodon?",
  );
  expect(sections[0].title).toBe("The match is weak");
  expect(sectionOf(markdown, "The match is weak")).toMatch(/lacks .*`Mastodon`.* uses the words .*`publish`/);
});

test("something new is explained by its closest sibling, and every place that names that", async () => {
  const files = {
    "export.py":
      "def export_as_csv(rows):\n    return join(rows)\n\n\ndef export_as_json(rows):\n    return dump(rows)\n",
    "formats.py": 'from export import export_as_csv\n\nFORMATS = {"csv": export_as_csv}\n',
    "jobs.yaml": "nightly: export_as_csv\n",
    "tests/test_it.py": "def test_it():\n    assert export_as_csv([]) == []\n",
  };
  const example = sectionOf((await ask(files, "How do I add an export like CSV, for Parquet?")).markdown, "An example");
  expect(example).toContain("`export_as_csv` (`export.py:1`). It is named like `export_as_json`.");
  expect(example.match(/^- .* at `\S+`/gm)).toEqual([
    "- Used or registered at `formats.py:3`",
    "- Configured at `jobs.yaml:1`",
    "- Tested at `tests/test_it.py:2`",
  ]);
});
