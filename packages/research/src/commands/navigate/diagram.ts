// Draws the answer of a navigation command as Mermaid or DOT.
import { renderDiagram } from "../../document/diagram";
import { describeCoverage } from "../../navigation/describe-coverage";
import { nameOf } from "../../navigation/results";
import type { CoverageReport, Site, SymbolPlace } from "../../navigation/types";
import { at } from "./render";

export interface Diagram {
  /** The source of the diagram, when one was asked for. */
  diagram?: string;
}

interface Link {
  /** A symbol, or the path of a file or folder. */
  from: SymbolPlace | string;
  to: SymbolPlace | string;
  label?: string;
  /** Drawn dashed, because it is not a plain, resolved use. */
  indirect?: boolean;
}

const labelOf = (end: Link["from"]) => (typeof end === "string" ? [end] : [nameOf(end), at(end)]);

/** The `diagram` field of a result, to be spread into it. It is absent when text was asked for. */
export function diagramField(
  format: "text" | "mermaid" | "dot",
  links: readonly Link[],
  coverage?: CoverageReport,
): Diagram {
  if (format === "text") return {};
  const arrows = links.map((link) => ({ ...link, from: labelOf(link.from), to: labelOf(link.to) }));
  return { diagram: renderDiagram(format, arrows, coverage && describeCoverage(coverage)) };
}

/** The link for a step of a walk, or for a site. */
export function linkOf(from: SymbolPlace, to: SymbolPlace, how: Pick<Site, "state" | "dispatch" | "asValue">): Link {
  const label =
    how.state !== "resolved" ? how.state : how.dispatch ? "dispatch" : how.asValue ? "as a value" : undefined;
  return { from, to, label, indirect: label !== undefined };
}
