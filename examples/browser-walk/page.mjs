// The page's script. It walks the page's own edges, and walks them again whenever the form changes.
import { trace } from "@x/graph";

const calls = {
  checkout: ["payments", "stock"],
  payments: ["ledger", "fraud"],
  fraud: ["checkout"],
  ledger: ["archive"],
};

// `neighbours` may be asynchronous, so a real page could fetch each level from its server.
const services = {
  neighbours: (level) => level.flatMap((from) => (calls[from] ?? []).map((to) => ({ from, to }))),
};

const form = document.querySelector("form");

async function show() {
  const start = form.elements.from.value;
  const { nodes, stop, pathTo } = await trace(services, { from: [start], maxDepth: form.elements.depth.valueAsNumber });
  const items = [...nodes.keys()].map((service) => {
    const item = document.createElement("li");
    item.textContent = [start, ...pathTo(service).map(({ to }) => to)].join(" → ");
    return item;
  });
  document.querySelector("ol").replaceChildren(...items);
  document.querySelector("[role=status]").textContent = stop === "depth" ? "More lies deeper." : "That is all.";
}

form.elements.from.append(...Object.keys(calls).map((service) => new Option(service)));
form.addEventListener("input", show);
show();
