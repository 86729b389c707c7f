import { CairnError } from "@x/common";
import { runWorker } from "@x/indexer";
import { openEmbedder } from "../../config/services";
import type { Implementation } from "../operation";

export const worker: Implementation<object, { jobs: { parsing: number; embedding: number } }> = {
  async run({ config, signal, onEvent }) {
    const url = config.database?.url;
    if (!url) {
      const advice = { purpose: "name one", option: "database" };
      throw new CairnError("invalid_input", "A worker needs a PostgreSQL database.", { advice });
    }
    const embedder = await openEmbedder(config, { signal, onEvent, retry: true });
    return { jobs: await runWorker({ url, embedder, signal, onEvent }) };
  },
  render: ({ jobs }) => `Stopped after ${jobs.parsing} parsing and ${jobs.embedding} embedding jobs.`,
};
