import { Graph, layout } from "@dagrejs/dagre";
import type { Link } from "../types";

export interface Point {
  x: number;
  y: number;
}

/** An end of a link, and the centre of its box. Its line is that of the first link that names it. */
export type Component = Link["from"] & Point;

export interface Arrow {
  link: Link;
  /** From the edge of one box to the edge of the other, around any boxes between them. */
  points: Point[];
}

export const box = { width: 224, height: 58 };

const keyOf = ({ path, name }: Link["from"]) => JSON.stringify([path, name]);

/** Places the ends of the links from left to right. Nothing is added: every arrow is one of the links. */
export function layOut(links: readonly Link[]) {
  const graph = new Graph({ multigraph: true });
  graph.setGraph({ rankdir: "LR", acyclicer: "greedy", ranksep: 56, nodesep: 24, marginx: 20, marginy: 20 });
  for (const [at, { from, to }] of links.entries()) {
    for (const end of [from, to]) if (!graph.hasNode(keyOf(end))) graph.setNode(keyOf(end), { ...end, ...box });
    graph.setEdge(keyOf(from), keyOf(to), {}, String(at));
  }
  layout(graph);
  const components: Component[] = graph.nodes().map((key) => graph.node(key));
  const arrows: Arrow[] = links.map((link, at) => ({
    link,
    points: graph.edge(keyOf(link.from), keyOf(link.to), String(at)).points,
  }));
  const { width, height }: typeof box = graph.graph();
  return { components, arrows, width, height };
}
