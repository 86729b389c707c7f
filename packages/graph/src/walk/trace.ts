import { CairnError, checkArgument, checkTask, isList, isRecord } from "@x/common";
import type { StopReason, WalkLimits } from "../types";

/** An edge in the direction of the walk. It may carry anything else. */
export interface Step<Node> {
  from: Node;
  to: Node;
}

/** Wherever a host keeps its edges. Nodes are compared as the keys of a `Map` are. */
export interface EdgeSource<Node, Edge extends Step<Node> = Step<Node>> {
  /** The edges that leave any of the nodes. It is called once a level, and read only as far as the walk needs. */
  neighbours(nodes: readonly Node[]): Iterable<Edge> | AsyncIterable<Edge> | Promise<Iterable<Edge>>;
}

export interface TraceOptions<Node> extends WalkLimits {
  from: readonly Node[];
  /** Ends the walk at the first node that passes. */
  until?: (node: Node) => boolean;
}

export interface Trace<Node, Edge> {
  /** Nearest first, each with the edge by which it was first reached. */
  nodes: Map<Node, { depth: number; via?: Edge }>;
  stop: StopReason;
  /** The node that passed `until`. */
  goal?: Node;
  /** A shortest chain of edges from a start to a node that was reached. */
  pathTo(node: Node): Edge[];
}

function checkLimit(name: string, value: number, least: number): void {
  if (value >= least && (Number.isInteger(value) || value === Number.POSITIVE_INFINITY)) return;
  throw new CairnError("invalid_input", `${name} must be a whole number from ${least} up, not ${value}.`, { value });
}

async function edgesLeaving<Node, Edge extends Step<Node>>(edges: EdgeSource<Node, Edge>, level: readonly Node[]) {
  const found = await edges.neighbours(level);
  const isIterable = isList(found) || Symbol.asyncIterator in Object(found);
  checkArgument(isIterable, "What neighbours() returns", "an array or another iterable of edges", found);
  return found;
}

/**
 * Walks breadth first, at most `maxDepth` levels (3) and `maxNodes` nodes (500, starts included), visiting each node
 * once. A bound is given as the reason for stopping only when a node lies beyond it.
 */
export async function trace<Node, Edge extends Step<Node>>(
  edges: EdgeSource<Node, Edge>,
  options: TraceOptions<Node>,
): Promise<Trace<Node, Edge>> {
  checkArgument(typeof edges?.neighbours === "function", "The edges", "an object with a neighbours method", edges);
  checkArgument(isRecord(options), "The options of trace", "an object such as { from: [node] }", options);
  const { from, until, maxDepth = 3, maxNodes = 500, signal } = options;
  checkArgument(Array.isArray(from), "from", "an array of nodes", from);
  checkArgument(!until || typeof until === "function", "until", "a function", until);
  checkTask({ signal });
  checkLimit("maxDepth", maxDepth, 0);
  checkLimit("maxNodes", maxNodes, 1);
  const nodes: Trace<Node, Edge>["nodes"] = new Map(from.map((node) => [node, { depth: 0 }]));
  const pathTo = (node: Node) => {
    const chain: Edge[] = [];
    for (let via = nodes.get(node)?.via; via; via = nodes.get(via.from)?.via) chain.push(via);
    return chain.reverse();
  };
  for (const node of from) if (until?.(node)) return { nodes, pathTo, stop: "found", goal: node };

  for (let depth = 1, level = [...nodes.keys()]; level.length > 0; depth++) {
    signal?.throwIfAborted();
    const next: Node[] = [];
    for await (const via of await edgesLeaving(edges, level)) {
      checkArgument(via?.to !== undefined, "Each edge", 'an object with "from" and "to"', via);
      if (nodes.has(via.to)) continue;
      if (depth > maxDepth) return { nodes, pathTo, stop: "depth" };
      if (nodes.size >= maxNodes) return { nodes, pathTo, stop: "nodes" };
      nodes.set(via.to, { depth, via });
      if (until?.(via.to)) return { nodes, pathTo, stop: "found", goal: via.to };
      next.push(via.to);
    }
    level = next;
  }
  return { nodes, pathTo, stop: "exhausted" };
}
