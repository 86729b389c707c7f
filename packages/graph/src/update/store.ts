import { collectTables, retireAll, rollBackTables, type Stage, type StagedStore } from "@x/storage/generations";
import type { Database } from "@x/storage/sql";
import type { PreparedGraphFile } from "../facts/pack";
import { factsVersion } from "../facts/version";
import type { Registry } from "../profile/profile";
import type { Language } from "../resolve/language";
import { edgeStore } from "../store";
import { generationalTables } from "../store/tables";
import type { GraphStageOptions } from "./stage";
import { createOwnTables, ownTables } from "./tables";

export interface GraphStagedStore extends StagedStore<PreparedGraphFile> {
  stage(database: Database, options: GraphStageOptions): Promise<Stage<PreparedGraphFile>>;
}

/** The graph's share of the index: the facts that updates start from, and the edges that queries read. */
export const graphStoreWith = (loadLanguages: () => Promise<Registry<Language>>): GraphStagedStore => ({
  fingerprint: `facts ${factsVersion}, ${edgeStore.fingerprint}`,
  countedTables: [...ownTables, ...generationalTables],

  async createTables(database) {
    await createOwnTables(database);
    await edgeStore.createTables(database);
  },

  async stage(database, options) {
    const { GraphStage } = await import("./stage");
    if (options.fromScratch) await retireAll(database, ownTables, options.generation);
    return new GraphStage(await loadLanguages(), database, await edgeStore.openSink(database, options), options);
  },

  async rollBack(database, published) {
    await rollBackTables(database, ownTables, published);
    await edgeStore.rollBack(database, published);
  },

  async collect(database, published) {
    await collectTables(database, ownTables, published);
    await edgeStore.collect(database, published);
  },
});
