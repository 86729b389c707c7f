import { once } from "node:events";
import { createServer } from "node:http";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { openCodebase } from "@x/research";
import { expect, onTestFinished, test } from "vitest";
import { scratch } from "../../cli/test/scratch";
import { createHandler } from "../src";

test("a host serves an open codebase on its own port or by fetch, and keeps the codebase afterwards", async () => {
  const { root, env } = scratch();
  const codebase = await openCodebase({ root, env });
  onTestFinished(codebase.close);
  await codebase.index();
  const handler = createHandler(codebase);
  const server = createServer((request, response) => handler.handle(request, response));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());

  const url = new URL(`http://127.0.0.1:${server.address().port}/any/path`);
  for (const options of [{}, { fetch: (address, init) => handler.fetch(new Request(address, init)) }]) {
    const client = new Client({ name: "test", version: "1" });
    await client.connect(new StreamableHTTPClientTransport(url, options));
    const { content } = await client.callTool({ name: "read_code", arguments: { targets: ["vat"] } });
    expect(content[0].text).toContain("vat <- src/refund.py:6 (issue_refund)");
    await client.close();
  }
  await handler.close();
  expect((await codebase.status()).files).toBe(2);
  expect(() => createHandler(codebase, { wait: -1 })).toThrow(/^wait: /);
});
