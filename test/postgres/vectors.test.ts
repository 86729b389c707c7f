import { onTestFinished } from "vitest";
import { pooledDatabase } from "../../packages/indexer/src/postgres/connection";
import { Pool } from "../../packages/indexer/src/postgres/pool";
import { createVectorTables } from "../../packages/search/src/vectors";
import { vectorConformance } from "../../packages/search/test/vectors/conformance";
import { describeWithServer, freshDatabase, query } from "./support";

describeWithServer("vectors in pgvector", () => {
  vectorConformance(async () => {
    const url = await freshDatabase();
    await query(url, "create extension vector; create schema repository");
    const pool = await Pool.open({ url, schema: "repository" });
    onTestFinished(() => pool.close());
    const database = pooledDatabase(pool);
    await createVectorTables(database);
    return database;
  });
});
