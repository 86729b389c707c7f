import type { Link } from "../types";
import { pageLibraries } from "./libraries";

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

/**
 * Dagre aims an edge at the centre of a box, and with wide boxes such a line runs behind the neighbours. So an arrow
 * leaves and enters at the sides, and crosses each column between them level, in the lane that dagre kept free.
 */
function sideToSide(from: Point, to: Point, route: readonly Point[]): Point[] {
  const half = (Math.sign(to.x - from.x) * box.width) / 2;
  // Dagre's points lie in a column and between two columns by turns.
  const lanes = route.slice(0, -1).filter((_, at) => at > 0 && at % 2 === 0);
  const sides = [from, ...lanes, to].flatMap(({ x, y }) => [
    { x: x - half, y },
    { x: x + half, y },
  ]);
  return sides.slice(1, -1);
}

/** Places the ends of the links from left to right. Nothing is added: every arrow is one of the links. */
export function layOut(links: readonly Link[]) {
  const { Graph, layout } = pageLibraries().dagre;
  const graph = new Graph({ multigraph: true });
  graph.setGraph({ rankdir: "LR", acyclicer: "greedy", ranksep: 56, nodesep: 24, marginx: 20, marginy: 20 });
  for (const [at, { from, to }] of links.entries()) {
    for (const end of [from, to]) if (!graph.hasNode(keyOf(end))) graph.setNode(keyOf(end), { ...end, ...box });
    graph.setEdge(keyOf(from), keyOf(to), {}, String(at));
  }
  layout(graph);
  const components: Component[] = graph.nodes().map((key) => graph.node(key));
  const arrows = links.map((link, at): Arrow => {
    const [from, to] = [keyOf(link.from), keyOf(link.to)];
    return { link, points: sideToSide(graph.node(from), graph.node(to), graph.edge(from, to, String(at)).points) };
  });
  const { width, height }: typeof box = graph.graph();
  return { components, arrows, width, height };
}
