import { openSink } from "./sink";
import { collect, createTables, rollBack } from "./tables";

/** The graph's tables. The fingerprint changes with the packing and the keys. */
export const edgeStore = { fingerprint: "edges-5", createTables, rollBack, collect, openSink };
