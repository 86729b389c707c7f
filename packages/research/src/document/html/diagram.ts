import { formatRange, lineAt } from "../spans";
import type { Link, SourceRange } from "../types";
import { type Arrow, type Component, layOut } from "./layout";
import { html, type Markup } from "./markup";

/** The address of the source panel that shows a line, if there is one. */
type PanelAt = (range: SourceRange) => string | undefined;

const box = { width: 224, height: 58, characters: 28 };
const gap = { x: 56, y: 24 };
const margin = 20;

const leftOf = ({ column }: Component) => margin + column * (box.width + gap.x);
const topOf = ({ row }: Component) => margin + row * (box.height + gap.y);

/** The end of a name says the most. */
const tail = (name: string, length: number) =>
  name.length > length ? `…${[...name].slice(1 - length).join("")}` : name;

const linked = (address: string | undefined, content: Markup) =>
  address ? html`<a href="${address}">${content}</a>` : content;

/** Between neighbouring columns a curve. Any other arrow runs along the lane above its target, behind no box. */
function route({ from, to }: Arrow): string {
  const [x1, y1, x2, y2] = [
    leftOf(from) + box.width,
    topOf(from) + box.height / 2,
    leftOf(to) - 2,
    topOf(to) + box.height / 2,
  ];
  const bend = gap.x / 2;
  if (to.column === from.column + 1) return `M${x1} ${y1}C${x1 + bend} ${y1} ${x2 - bend} ${y2} ${x2} ${y2}`;
  const [lane, landing] = [topOf(to) - gap.y * 0.65, leftOf(to) + box.width / 2];
  const turn = to.column > from.column ? x1 + gap.x : x1;
  const approach = landing + (to.column > from.column ? -16 : 16);
  return `M${x1} ${y1}C${x1 + bend} ${y1} ${x1 + bend} ${lane} ${turn} ${lane}H${approach}Q${landing} ${lane} ${landing} ${topOf(to) - 1}`;
}

function drawArrow(arrow: Arrow, panelAt: PanelAt): Markup {
  const { kind, from, to } = arrow.link;
  const title = `${from.name} ${kind} ${to.name}, at ${formatRange(lineAt(from))}`;
  const paths = html`<path class="reach" d="${route(arrow)}"/><path d="${route(arrow)}" marker-end="url(#head)"/>`;
  return linked(
    panelAt(lineAt(from)),
    html`<g class="${kind === "calls" ? "arrow" : "arrow dashed"}"><title>${title}</title>${paths}</g>`,
  );
}

function drawComponent(component: Component, panelAt: PanelAt): Markup {
  const { name, path } = component;
  const [, owner = "", member = name] = (name !== path && /^(.+)\.([^.]+)$/.exec(name)) || [];
  return linked(
    panelAt(lineAt(component)),
    html`<g class="component" transform="translate(${leftOf(component)} ${topOf(component)})"><title>${name}, in ${path}</title>
<rect width="${box.width}" height="${box.height}" rx="8"/>
<text class="small" x="10" y="16">${tail(owner, box.characters + 4)}</text>
<text x="10" y="${owner ? 32 : 26}">${tail(member, box.characters)}</text>
<text class="small" x="10" y="${owner ? 48 : 43}">${tail(path, box.characters + 4)}</text></g>`,
  );
}

export function diagram(links: readonly Link[], panelAt: PanelAt): Markup {
  const { components, arrows } = layOut(links);
  const width = Math.max(...components.map(leftOf)) + box.width + gap.x / 2;
  const height = Math.max(...components.map(topOf)) + box.height + margin;
  return html`<figure><svg width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" aria-label="How the components connect">
<marker id="head" viewBox="0 0 8 8" refX="7" refY="4" markerWidth="6" markerHeight="6" orient="auto"><path d="M0 0L8 4L0 8z"/></marker>
${arrows.map((arrow) => drawArrow(arrow, panelAt))}${components.map((component) => drawComponent(component, panelAt))}</svg>
<figcaption>Each arrow is a resolved edge of the graph. Solid arrows are calls.</figcaption></figure>`;
}
