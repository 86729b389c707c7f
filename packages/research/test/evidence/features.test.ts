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

test("a long function's pieces are steps of one chain", async () => {
  const filler = '    text = text.replace("a word that is not allowed", "")\n'.repeat(110);
  const files = {
    ...notes,
    "notes.py": `from checks import check_note
from store import insert_note


def publish_note(text):
    check_note(text)
${filler}    return insert_note(text)
`,
    "checks.py": "def check_note(text):\n    assert text\n",
  };
  const steps = sectionOf((await ask(files, "What happens when I publish a note?")).markdown, "Steps");
  expect(steps.match(/^(### From|\d\.( Part of)?) `\w+`/gm)).toEqual([
    "### From `create_note`",
    "1. `create_note`",
    "2. `publish_note`",
    "3. `check_note`",
    "4. Part of `publish_note`",
    "5. `insert_note`",
  ]);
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

test("a weak match is said first", async () => {
  const { sections, markdown } = await ask(
    notes,
    "Why might a long note with text for my readers never reach Mastodon?",
  );
  expect(sections[0].title).toBe("The match is weak");
  expect(sectionOf(markdown, "The match is weak")).toMatch(/lacks .*`Mastodon`/);
});

test("something new is explained by its closest sibling, and every place that knows of that", async () => {
  const files = {
    "export.py":
      "def export_as_csv(rows):\n    return join(rows)\n\n\ndef export_as_json(rows):\n    return dump(rows)\n",
    "formats.py": 'from export import export_as_csv\n\nFORMATS = {"csv": export_as_csv}\n',
    "menu.html": '<option value="csv">\n<option value="json">\n',
    "jobs.yaml": "nightly: export_as_csv\n",
    "load.py": "def load(path):\n    return csv.reader(path)\n",
    "tests/test_it.py": "def test_it():\n    assert export_as_csv([]) == []\n",
  };
  const example = sectionOf((await ask(files, "How do I add an export like CSV, for Parquet?")).markdown, "An example");
  expect(example).toContain("`export_as_csv` (`export.py:1`). It is named like `export_as_json`.");
  // `load.py` has the word by chance: it knows of no sibling.
  expect(example.match(/^- .* at `\S+`/gm).sort()).toEqual([
    "- Configured at `jobs.yaml:1`",
    "- Tested at `tests/test_it.py:2`",
    "- Used or registered at `formats.py:3`",
    "- Used or registered at `menu.html:1`",
  ]);
});

test("functions that differ in their verb are no siblings", async () => {
  const files = { "tags.py": "def create_tag(name):\n    pass\n\n\ndef delete_tag(name):\n    pass\n" };
  expect((await ask(files, "How do I add a colour to a tag?")).markdown).toContain("No sibling of it was found");
});

test("the report says which of the code's words it took for the question's", async () => {
  const files = { "images.py": "def shrink_image(image):\n    return image.resize(64)\n", "a.py": "size = 1\n" };
  const { markdown } = await ask(files, "Why might my picture shrink?");
  expect(sectionOf(markdown, "How the question was read")).toContain("`image` for “picture”");
  expect(markdown).toMatch(/^# .*\n\nNo model wrote/);
});

test("the flow opens with the chain that fits the question's first event", async () => {
  const files = {
    "mail.py": "def send_receipt(to):\n    if to:\n        mail_receipt(to)\n\n\ndef mail_receipt(to):\n    smtp(to)\n",
    "till.py":
      "def refund_order(order):\n    if order.paid:\n        book_refund(order)\n\n\ndef book_refund(order):\n    rows.add(order)\n",
  };
  const { markdown } = await ask(files, "What happens from refunding an order until the receipt is mailed?");
  expect(markdown.match(/^### From .*/gm)).toEqual(["### From `refund_order`", "### From `send_receipt`"]);
});

test("a call through an interface leads on to the method behind it", async () => {
  const files = {
    "Till.java": "class Till {\n  Sink sink;\n  void refundOrder(int order) { sink.put(order); }\n}\n",
    "Sink.java": "interface Sink {\n  void put(int value);\n}\n",
    "Disk.java": "class Disk implements Sink {\n  public void put(int value) { if (value > 0) flush(value); }\n}\n",
  };
  const { markdown } = await ask(files, "What happens when I refund an order?");
  expect(markdown).toMatch(/^2\. `Disk.put` .* called by `Till.refundOrder` at line 3 through `Sink.put`/m);
});

test("types that are registered side by side are siblings", async () => {
  const reader = (name) => `class ${name}Reader:\n    pass\n`;
  const files = {
    "a.py": reader("Tiff"),
    "b.py": reader("Webp"),
    "setup_all.py":
      "from a import TiffReader\nfrom b import WebpReader\n\n\ndef register_readers(known):\n    known.add(TiffReader)\n    known.add(WebpReader)\n",
  };
  const example = sectionOf((await ask(files, "How do I add a reader for a new format?")).markdown, "An example");
  expect(example).toMatch(/It is named like `(Tiff|Webp)Reader`[\s\S]*registered at `setup_all\.py:[67]`/);
});
