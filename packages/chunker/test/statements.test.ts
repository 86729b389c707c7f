import { expect, test } from "vitest";
import { chunkFile } from "../src/index";
import { cuts } from "./helpers";

const defined = async (path, text) => (await chunkFile({ path, text })).chunks.flatMap((chunk) => chunk.definitions);

test("SQL statements are named after their object, and only CREATE defines it", async () => {
  const text = [
    "SET search_path = shop;",
    "",
    "-- One row for each order.",
    'CREATE TABLE IF NOT EXISTS shop."orders" (',
    "  id int",
    ");",
    "create unique index by_id on orders (id);",
    "/*",
    "CREATE TABLE old (id int);",
    "*/",
    "CREATE OR REPLACE FUNCTION total() RETURNS int AS $$",
    "  CREATE TEMP TABLE scratch (id int);",
    "$$ LANGUAGE sql;",
    "ALTER TABLE ONLY `orders` ADD note text;",
  ].join("\n");
  expect(await cuts("a.sql", text)).toEqual([
    "1-1 text",
    "3-6 type shop.orders",
    "7-7 block by_id",
    "8-13 function total",
    "14-14 block orders",
  ]);
  expect(await defined("a.sql", text)).toEqual(["orders", "by_id", "total"]);
});

test("protobuf messages and services are named, and define what is nested in them", async () => {
  const text =
    'syntax = "proto3";\n\n// An order.\nmessage Order {\n  enum State { NEW = 0; }\n}\n\nservice Shop {\n  // rpc Old(Order);\n  rpc Refund(Order) returns (Order);\n}\n';
  expect(await cuts("a.proto", text)).toEqual(["1-1 text", "3-6 type Order", "8-11 class Shop"]);
  expect(await defined("a.proto", text)).toEqual(["Order", "State", "Shop", "Refund"]);
});

test("HCL blocks are named by their last label", async () => {
  const text =
    'terraform {\n}\n\n# Logs.\nresource "aws_s3_bucket" "logs" {\n  policy = <<EOT\nfake {\nEOT\n}\nvariable "region" {}\n';
  expect(await cuts("a.tf", text)).toEqual([
    "1-2 block terraform",
    "4-9 block aws_s3_bucket.logs",
    "10-10 block variable.region",
  ]);
});
