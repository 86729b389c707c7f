import { groupBy } from "@x/common";
import type { Link } from "../types";

/** An end of a link. */
export interface Component {
  name: string;
  path: string;
  /** The first link's end that names it. */
  line: number;
  column: number;
  row: number;
}

export interface Arrow {
  link: Link;
  from: Component;
  to: Component;
}

const keyOf = ({ path, name }: Link["from"]) => `${path}\0${name}`;

function reaches(arrows: readonly Arrow[], from: Component, to: Component): boolean {
  const reached = new Set([from]);
  for (const component of reached) {
    for (const arrow of arrows) if (arrow.from === component) reached.add(arrow.to);
  }
  return reached.has(to);
}

/** Each component goes to the right of those that use it. An arrow that would close a cycle has no say. */
function assignColumns(arrows: readonly Arrow[]): void {
  const forward: Arrow[] = [];
  for (const arrow of arrows) if (!reaches(forward, arrow.to, arrow.from)) forward.push(arrow);
  for (let pass = 0; pass < forward.length; pass++) {
    for (const { from, to } of forward) to.column = Math.max(to.column, from.column + 1);
  }
  // A component that nothing uses moves up to its nearest target, so that its arrow crosses no column.
  for (const [from, outgoing] of groupBy(forward, (arrow) => arrow.from)) {
    if (from.column === 0) from.column = Math.min(...outgoing.map(({ to }) => to.column)) - 1;
  }
}

/** Depth first from the left, so that a chain stays on one row and neighbours lie together. */
function assignRows(components: readonly Component[], arrows: readonly Arrow[]): void {
  const placed: Component[] = [];
  const place = (component: Component, row: number) => {
    if (placed.includes(component)) return;
    const above = placed.filter(({ column }) => column === component.column).map((other) => other.row + 1);
    component.row = Math.max(row, ...above);
    placed.push(component);
    const neighbouring = arrows.filter(({ from, to }) => to.column === from.column + 1);
    for (const { from, to } of neighbouring) if (from === component) place(to, component.row);
    for (const { from, to } of neighbouring) if (to === component) place(from, component.row);
  };
  for (const component of components.toSorted((a, b) => a.column - b.column)) {
    const target = arrows.find(({ from, to }) => from === component && placed.includes(to))?.to;
    place(component, target?.row ?? 0);
  }
}

/** Puts the ends of the links on a grid. Nothing is added: every arrow is one of the links. */
export function layOut(links: readonly Link[]): { components: Component[]; arrows: Arrow[] } {
  const components = new Map<string, Component>();
  const componentAt = (end: Link["from"]) => {
    const component = components.get(keyOf(end)) ?? { ...end, column: 0, row: 0 };
    components.set(keyOf(end), component);
    return component;
  };
  const arrows = links.map((link) => ({ link, from: componentAt(link.from), to: componentAt(link.to) }));
  assignColumns(arrows);
  assignRows([...components.values()], arrows);
  return { components: [...components.values()], arrows };
}
