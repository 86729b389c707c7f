export const style = `
:root {
  color-scheme: light dark;
  --page: #fcfbf9; --card: #f4f2ed; --ink: #23211d; --soft: #6b665c; --rule: #e0dcd2; --accent: #0b6b62;
  --tint: #e0f0ec; --mark: #e6f1ea; --keyword: #9a3262; --string: #3b6d1f; --number: #a14f00; --name: #27569e;
  --mono: ui-monospace, "SF Mono", Menlo, Consolas, "DejaVu Sans Mono", monospace;
  --panel: min(46rem, 46vw);
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #16181b; --card: #1f2226; --ink: #e4e2dd; --soft: #9b9ea3; --rule: #32363c; --accent: #6fd1c3;
    --tint: #1b3331; --mark: #1e2d2e; --keyword: #f099bd; --string: #a8d48a; --number: #f0b070; --name: #93bcf5;
  }
}
* { box-sizing: border-box; }
body { margin: 0; background: var(--page); color: var(--ink); font: 16px/1.6 system-ui, "Segoe UI", sans-serif; }
main { max-width: 56rem; margin: 0 auto; padding: 3rem 1.5rem 5rem; overflow-wrap: anywhere; }
h1 { margin: .3rem 0 .6rem; font-size: 2rem; line-height: 1.2; letter-spacing: -.015em; }
h2 { margin: 2.6rem 0 .8rem; padding-bottom: .35rem; border-bottom: 1px solid var(--rule); font-size: 1.25rem; }
h3 { margin: 1.8rem 0 .4rem; font-size: 1rem; font-weight: 600; }
h3 code { padding: 0; background: none; font-size: .95rem; font-weight: 700; }
p, ul, ol { margin: .55rem 0; }
ul { padding-left: 1.25rem; }
ol { padding-left: 1.7rem; }
.table { margin: .8rem 0; overflow-x: auto; }
table { width: 100%; border-collapse: collapse; font-size: .93rem; overflow-wrap: normal; }
th, td { padding: .4rem .9rem .4rem 0; border-bottom: 1px solid var(--rule); text-align: left; vertical-align: top; }
li { margin: .3rem 0; }
li::marker, .byline, figcaption, footer { color: var(--soft); }
.brand { color: var(--accent); font-size: .75rem; font-weight: 700; letter-spacing: .12em; text-transform: uppercase; }
.byline, footer { font-size: .9rem; }
footer { margin-top: 3rem; }
nav { display: flex; flex-wrap: wrap; gap: .2rem 1.1rem; margin-top: 1rem; font-size: .9rem; }
a { color: var(--accent); text-decoration: none; }
a:hover { text-decoration: underline; }
code, .cite { padding: .1em .35em; border-radius: 5px; background: var(--card); font: .85em var(--mono); }
.cite { background: var(--tint); font-size: .76em; }
pre { margin: .7rem 0; padding: .7rem 0; overflow: auto; font: 12.5px/1.6 var(--mono); tab-size: 4; }
main pre, figure { border: 1px solid var(--rule); border-radius: 10px; background: var(--card); }
.lines { display: block; width: max-content; min-width: 100%; }
.line { display: block; padding-right: 1rem; }
.line::before {
  content: attr(data-line); display: inline-block; width: 3.4rem; margin-right: 1rem; color: var(--soft); text-align: right;
}
.cited { background: var(--mark); box-shadow: inset 3px 0 var(--accent); }
.comment { color: var(--soft); font-style: italic; }
.keyword, .literal { color: var(--keyword); }
.string, .regexp { color: var(--string); }
.number { color: var(--number); }
.title, .built_in, .type { color: var(--name); }
figure { margin: 1rem 0; padding: .5rem; overflow-x: auto; }
figcaption { padding: 0 1.1rem .5rem; font-size: .8rem; }
svg { display: block; max-width: max(100%, 50rem); height: auto; margin: auto; font: 12px var(--mono); }
svg a:hover { text-decoration: none; }
marker path, .component .small { fill: var(--soft); }
.arrow path { fill: none; stroke: var(--soft); stroke-width: 1.4; }
.arrow .reach { stroke: transparent; stroke-width: 12; }
.dashed path:last-child { stroke-dasharray: 5 4; }
.component rect { fill: var(--page); stroke: var(--rule); stroke-width: 1.4; }
.component text { fill: var(--ink); font-weight: 700; }
.component .small { font-size: 10.5px; font-weight: 400; }
a:hover .component rect, a:hover .arrow path:last-child { stroke: var(--accent); }
aside {
  display: none; position: fixed; inset: 0 0 0 auto; width: var(--panel); flex-direction: column;
  border-left: 1px solid var(--rule); background: var(--card); box-shadow: -8px 0 32px #0002;
}
aside:target { display: flex; }
aside header {
  display: flex; justify-content: space-between; gap: 1rem; padding: .8rem 1.1rem; border-bottom: 1px solid var(--rule);
  font: 700 .85rem var(--mono); overflow-wrap: anywhere;
}
aside header a { flex: none; }
aside pre { flex: 1; margin: 0; }
aside p { padding: 0 1.1rem; color: var(--soft); }
body:has(aside:target) { padding-right: var(--panel); }
@media (max-width: 60rem) {
  aside { inset: 35vh 0 0; width: auto; border-top: 1px solid var(--rule); }
  body:has(aside:target) { padding-right: 0; }
}
`;
