/** An arrow between two boxes, each given as its lines of text. */
export interface DiagramArrow {
  from: string[];
  to: string[];
  label?: string;
  /** Drawn dashed: it is not a plain, proven use. */
  indirect?: boolean;
}

const quoteForMermaid = (lines: string[]) =>
  `"${lines.map((line) => line.replace(/[^\p{L}\p{N} _.:/-]/gu, (sign) => `#${sign.codePointAt(0)};`)).join("<br/>")}"`;
const quoteForDot = (lines: string[]) =>
  `"${lines.map((line) => line.replace(/["\\]/g, "\\$&").replace(/\p{Cc}/gu, " ")).join("\\n")}"`;

const syntaxes = {
  mermaid: {
    frame: (body: string[]) => ["flowchart LR", ...body],
    comment: "%%",
    node: (id: string, lines: string[]) => `${id}[${quoteForMermaid(lines)}]`,
    arrow: (from: string, to: string, { label, indirect }: DiagramArrow) =>
      `${from} ${indirect ? "-.->" : "-->"}${label ? `|${quoteForMermaid([label])}|` : ""} ${to}`,
  },
  dot: {
    frame: (body: string[]) => ["digraph {", "  rankdir=LR;", "  node [shape=box];", ...body, "}"],
    comment: "//",
    node: (id: string, lines: string[]) => `${id} [label=${quoteForDot(lines)}];`,
    arrow(from: string, to: string, { label, indirect }: DiagramArrow) {
      const attributes = [label && `label=${quoteForDot([label])}`, indirect && "style=dashed"].filter(Boolean);
      return `${from} -> ${to}${attributes.length > 0 ? ` [${attributes.join(", ")}]` : ""};`;
    },
  },
};

/** The source of a Mermaid or DOT diagram. Names come from the repository, so they are only ever quoted labels. */
export function renderDiagram(format: "mermaid" | "dot", arrows: readonly DiagramArrow[], comment?: string): string {
  const syntax = syntaxes[format];
  const ids = new Map<string, string>();
  const nodes: string[] = [];
  const idOf = (lines: string[]) => {
    const id = ids.get(lines.join()) ?? `n${ids.size}`;
    if (!ids.has(lines.join())) nodes.push(syntax.node(id, lines));
    ids.set(lines.join(), id);
    return id;
  };
  const links = new Set(arrows.map((arrow) => syntax.arrow(idOf(arrow.from), idOf(arrow.to), arrow)));
  const body = [...nodes, ...links, ...(comment ? [`${syntax.comment} ${comment}`] : [])];
  return syntax.frame(body.map((line) => `  ${line}`)).join("\n");
}
