import { estimateTokens } from "@x/common";
import { expect, test } from "vitest";
import { openProject } from "../report/project";

const steps = (count) => "    total = compute(total, 2, 3)\n".repeat(count);
const files = {
  "app.py": `from flask import Flask
from orders import place_order

app = Flask(__name__)


@app.post("/orders/<int:id>")
def post_order(id):
    return place_order(id)
`,
  "orders.py": `from cart import cart_total
from mail import send_receipt


def place_order(id):
    total = cart_total(id)
    send_receipt(total)
`,
  "cart.py": "from tax import add_tax\n\n\ndef cart_total(id):\n    return add_tax(id)\n",
  "tax.py":
    'from settings import tax_rate\n\n\ndef add_tax(amount):\n    """Adds sales tax."""\n    return amount * tax_rate\n',
  "settings.py": 'import os\n\ntax_rate = float(os.environ["RATE"])\n',
  "store/base.py": `class Store:
    def save(self):
        return self.write()

    def write(self):
        raise NotImplementedError
`,
  "store/disk.py": `from store.base import Store


class Disk(Store):
    def write(self):
${"        # why it is so\n".repeat(20)}        return "${"long ".repeat(100)}end"
`,
  "mail.py": `def send_receipt(total):\n${steps(80)}`,
  "long.py": `def first(total):\n${steps(300)}\n\ndef second(total):\n${steps(40)}`,
};

async function openReader() {
  const project = await openProject(files);
  return { ...project, read: async (input) => (await project.run("read", input)).result };
}

test("two names give the code between them, its flow, its settings, and what to read next", async () => {
  const { text } = await (await openReader()).read({ targets: ["place_order", "add_tax"] });
  expect(text).toContain("place_order -> cart_total :6\n cart_total -> add_tax :5");
  expect(text).toContain("== cart.py\n…\n4 def cart_total(id):\n5  return add_tax(id)");
  expect(text).toContain('3 tax_rate = float(os.environ["RATE"])');
  expect(text).toContain("Used by this code:\nmail.py: send_receipt 1-81");
  expect(text).toContain("Callers:\nplace_order <- app.py:9 (post_order)");
  expect(text).toContain("reach it:\nPOST /orders/<int:id> at app.py:7 -> post_order");
});

test("a target may be a route, a chain, a request, a whole path or a question", async () => {
  const { read, root } = await openReader();
  const textFor = async (target) => (await read({ targets: [target] })).text;
  expect(await textFor("POST /orders/7")).toContain("9  return place_order(id)");
  expect(await textFor("routes orders")).toContain("POST /orders/<int:id> at app.py:7");
  expect(await textFor("post_order -> add_tax")).toContain("6  return amount * tax_rate");
  expect(await textFor("grep -i ENVIRON")).toContain("settings.py\n3 tax_rate");
  expect(await textFor("grep environ -A2 in:settings.py")).toContain("3 tax_rate");
  expect(await textFor(`${root}/cart.py:5`)).toContain("4 def cart_total(id):");
  expect(await textFor("show how sales tax is added")).toMatch(/4 def add_tax[\s\S]*Files, chosen for the question/);
});

test("a place may be written as an answer listed it, and a name as its language declares it", async () => {
  const { read } = await openReader();
  const spellings = [
    "cart.py: cart_total 4-5",
    "cart_total 4-5",
    "cart.py:5 (cart_total)",
    "cart.py lines 4-5",
    "cart.py:cart_total:4-5",
    "cart.py:5:12",
    "def cart_total",
    "`cart_total()`",
  ];
  for (const target of spellings) {
    const { text, ranges, missed } = await read({ targets: [target] });
    expect([target, ranges[0], missed]).toEqual([target, { path: "cart.py", startLine: 4, endLine: 5 }, []]);
    expect(text).not.toContain("question");
  }
  const textFor = async (target) => (await read({ targets: [target] })).text;
  expect(await textFor("callers of add_tax")).toMatch(/^```\n> callers add_tax\ncart.py\n5 /);
  expect(await textFor("post_order -> cart_total -> add_tax")).toContain("cart_total -> add_tax at cart.py:5");
  expect(await textFor("grep 'def write' store/disk.py")).toMatch(/in:store\/disk.py\nstore\/disk.py\n5 [^\n]*\n```/);
  expect(await textFor("grep tax_rate in:tax.py,settings.py")).toMatch(/\nsettings.py\n[\s\S]*\ntax.py\n/);
  expect(await textFor("tax.py:4-6, cart.py")).toMatch(/4 def add_tax[\s\S]*4 def cart_total/);
  expect(await textFor("store/*.py")).toMatch(/1 class Store:[\s\S]*4 class Disk/);
});

test("a route is found without the prefix under which it is mounted", async () => {
  const { run } = await openProject({ "app.py": files["app.py"].replace("/orders", "/api/v1/orders") });
  expect((await run("read", { targets: ["POST /orders/:id"] })).result.text).toContain("8 def post_order(id):");
  await expect(run("read", { targets: ["GET /orders/:id"] })).rejects.toThrow("No route matches");
});

test("a member is found in a supertype and followed to its overrides, and another type's is not passed off for it", async () => {
  const { read } = await openReader();
  const { text } = await read({ targets: ["Disk.save"] });
  expect(text).toContain("It is inherited: Store.save 2-3");
  expect(text).toContain("Used by this code:\nstore/disk.py: Disk.write 5-26");
  for (const name of ["store.disk.Disk.write", "(*Disk).write", "Disk::write"])
    expect((await read({ targets: [name] })).ranges).toEqual([{ path: "store/disk.py", startLine: 5, endLine: 26 }]);
  expect((await read({ targets: ["implementations Store"] })).text).toContain("4 class Disk(Store):");
  await expect(read({ targets: ["Disk.add_tax"] })).rejects.toThrow(
    /No definition[\s\S]*write 5-26[\s\S]*tax.py: add_tax/,
  );
});

test("the flow reaches the override that was asked for, among however many", async () => {
  const kinds = [..."ABCDEF"].map((name) => `class ${name}(Store):\n    def write(self):\n        pass\n`);
  const { run } = await openProject({ "store.py": [files["store/base.py"], ...kinds].join("\n") });
  const { text } = (await run("read", { targets: ["Store.save", "E.write"] })).result;
  expect(text).toContain("E.write :3 [not certain]");
  expect(text).not.toContain("F.write");
});

test("a body keeps its long comments, and a long line is marked and can be had whole", async () => {
  const { read } = await openReader();
  const { text, ranges, id } = await read({ targets: ["Disk.write"] });
  expect(ranges).toEqual([{ path: "store/disk.py", startLine: 5, endLine: 26 }]);
  expect(text).toContain("[cut, of 512 characters]");
  expect((await read({ targets: ["store/disk.py:26"], have: [id] })).text).toContain('long end"');
});

test("each of several questions has its own best matches", async () => {
  const { read } = await openReader();
  const { text } = await read({ question: "how is sales tax added?", targets: ["where does the store save?"] });
  expect(text).toContain("4 def add_tax");
  expect(text).toContain("def save(self)");
});

test("what the reader has is left out, by id or by place, until its file changes", async () => {
  const { read, write } = await openReader();
  const first = await read({ targets: ["add_tax"] });
  const second = await read({ targets: ["cart_total", "add_tax"], have: [first.id] });
  expect(second.ranges).toEqual([{ path: "cart.py", startLine: 4, endLine: 5 }]);
  expect(second.text).toContain("cart_total -> add_tax :5");
  const again = { targets: ["cart_total", "add_tax"], have: [second.id] };
  expect((await read(again)).text).toContain("You have all of that code already.");
  expect((await read({ ...again, have: ["cart.py", "tax.py:4-6"] })).ranges).toEqual([]);
  const holed = await read({ targets: ["place_order"], have: ["orders.py:6", "cart.py", "tax.py"] });
  expect(holed.ranges).toEqual([{ path: "orders.py", startLine: 5, endLine: 7 }]);
  write("tax.py", `\n${files["tax.py"]}`);
  expect((await read(again)).ranges).toEqual([{ path: "tax.py", startLine: 5, endLine: 7 }]);
  expect((await read({ ...again, have: ["r000000000"] })).noticeDetails).toMatchObject([{ code: "unknown_reading" }]);
});

test("a body that fits is never cut, and what does not fit is named", async () => {
  const { read } = await openReader();
  expect((await read({ targets: ["long.py"] })).ranges).toEqual([{ path: "long.py", startLine: 1, endLine: 344 }]);
  expect((await read({ targets: ["long.py"], tokens: 2000 })).text).toContain("first 1-301, second 304-344");
  const { text, ranges, leftOut } = await read({ targets: ["first", "send_receipt"], tokens: 2000 });
  expect(ranges).toContainEqual({ path: "mail.py", startLine: 1, endLine: 81 });
  expect(leftOut).toEqual(["first"]);
  expect(text).toMatch(/Left out for lack of room: long\.py:\d+-301/);
  expect(estimateTokens(text)).toBeLessThanOrEqual(2000);
});

test("a miss is listed with the nearest names, and is an error only if nothing was found", async () => {
  const { read } = await openReader();
  const { text, missed } = await read({ targets: ["add_tax", "cart_totl", "POST /ordrs/7/x"] });
  expect(missed).toEqual(["cart_totl", "POST /ordrs/7/x"]);
  expect(text).toMatch(/Did you mean cart_total[\s\S]*Nearest:\nPOST \/orders/);
  await expect(read({ targets: ["lib/taxx.py", "callers add_taxx"] })).rejects.toMatchObject({
    code: "not_found",
    message: expect.stringMatching(/Nearest: tax\.py[\s\S]*Did you mean add_tax/),
  });
  await expect(read({})).rejects.toThrow("give targets or a question");
});

test("a folder beside a question brings its own matches, in place of the map", async () => {
  const { read } = await openReader();
  const { text, ranges } = await read({ question: "how is it saved, with sales tax added?", targets: ["store/"] });
  expect(ranges[0].path).toMatch(/^store\//);
  expect(text).toContain("def add_tax");
  expect(text).not.toContain("Files, chosen for the question");
});
