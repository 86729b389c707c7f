// A bounded walk over edges that the host keeps itself. No parser or database is loaded.
import { trace } from "@x/graph";

const calls = {
  checkout: ["payments", "stock"],
  payments: ["ledger", "fraud"],
  fraud: ["checkout"],
  ledger: ["archive"],
};

const services = {
  neighbours: (level) => level.flatMap((from) => (calls[from] ?? []).map((to) => ({ from, to }))),
};

const { nodes, stop, pathTo } = await trace(services, { from: ["checkout"], maxDepth: 2 });

for (const [service, { depth }] of nodes) console.log(depth, service);
console.log(`Stopped by: ${stop}`);
console.log(["checkout", ...pathTo("ledger").map(({ to }) => to)].join(" -> "));
