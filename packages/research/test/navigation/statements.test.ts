import { expect, test } from "vitest";
import { project } from "./project";

test("a table and an RPC have definitions, though their files have no graph", async () => {
  const { ask } = await project({
    "schema.sql": "-- All orders.\nCREATE TABLE orders (id int);\nALTER TABLE orders ADD note text;\n",
    "shop.proto": "service Shop {\n  rpc Refund(Order) returns (Order);\n}\n",
  });
  const defined = async (symbol) =>
    (await ask("definition", { symbol })).symbols.map(
      ({ path, line, qualifiedName }) => `${path}:${line} ${qualifiedName}`,
    );
  expect(await defined("orders")).toEqual(["schema.sql:2 orders"]);
  expect(await defined("Shop.Refund")).toEqual(["shop.proto:2 Shop.Refund"]);
  await expect(defined("Till.Refund")).rejects.toMatchObject({ code: "not_found" });
});
