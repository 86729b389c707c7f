import { formatRange, lineAt } from "../spans";
import type { Link, SourceRange } from "../types";
import { type Arrow, box, type Component, layOut } from "./layout";
import { html, type Markup } from "./markup";

/** The address of the source panel that shows a line, if there is one. */
type PanelAt = (range: SourceRange) => string | undefined;

const boxCharacters = 28;

/** Shortens a name from the front, since its end tells it from its neighbours. */
const tail = (name: string, length: number) =>
  name.length > length ? `…${[...name].slice(1 - length).join("")}` : name;

const linked = (address: string | undefined, content: Markup) =>
  address ? html`<a href="${address}">${content}</a>` : content;

/** An SVG path that is level at each of an arrow's points, and curves between them. */
function route({ points }: Arrow): string {
  const steps = points.map(({ x, y }, at) => {
    const last = points[at - 1];
    if (!last) return `M${x} ${y}`;
    const middle = (last.x + x) / 2;
    return `C${middle} ${last.y} ${middle} ${y} ${x} ${y}`;
  });
  return steps.join("");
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
    html`<g class="component" transform="translate(${component.x - box.width / 2} ${component.y - box.height / 2})"><title>${name}, in ${path}</title>
<rect width="${box.width}" height="${box.height}" rx="8"/>
<text class="small" x="10" y="16">${tail(owner, boxCharacters + 4)}</text>
<text x="10" y="${owner ? 32 : 26}">${tail(member, boxCharacters)}</text>
<text class="small" x="10" y="${owner ? 48 : 43}">${tail(path, boxCharacters + 4)}</text></g>`,
  );
}

export function diagram(links: readonly Link[], panelAt: PanelAt): Markup {
  const { components, arrows, width, height } = layOut(links);
  return html`<figure><svg width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" aria-label="How the components connect">
<marker id="head" viewBox="0 0 8 8" refX="7" refY="4" markerWidth="6" markerHeight="6" orient="auto"><path d="M0 0L8 4L0 8z"/></marker>
${arrows.map((arrow) => drawArrow(arrow, panelAt))}${components.map((component) => drawComponent(component, panelAt))}</svg>
<figcaption>Each arrow is a resolved edge of the graph. Solid arrows are calls.</figcaption></figure>`;
}
