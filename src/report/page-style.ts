export const PAGE_STYLE = `
:root {
  color-scheme: light dark;
  --paper: #fff; --ink: #1c2128; --faint: #59636e; --rule: #d5dae0; --panel: #f5f7f9; --accent: #0b5cc4;
  --good: #d7f5df; --bad: #ffe3e0; --mixed: #fdf1c4; --lightness: 50%;
}
@media (prefers-color-scheme: dark) {
  :root {
    --paper: #11151b; --ink: #e3e8ee; --faint: #9aa4b0; --rule: #323a45; --panel: #1a2029; --accent: #6cb0ff;
    --good: #153823; --bad: #47201f; --mixed: #403612; --lightness: 78%;
  }
}
body { max-width: 62rem; margin: 0 auto; padding: 2rem 1rem 4rem; background: var(--paper); color: var(--ink);
  font: 15px/1.5 system-ui, sans-serif; overflow-wrap: anywhere; }
h1 { font-size: 1.6rem; line-height: 1.25; margin: 0 0 .25rem; }
h2 { font-size: 1.15rem; margin: 2.25rem 0 .5rem; }
h3 { font-size: 1rem; margin: 1.25rem 0 .4rem; }
p { margin: .5rem 0; }
a { color: var(--accent); }
code, pre, summary { font: 13px/1.5 ui-monospace, Menlo, Consolas, monospace; }
.note { color: var(--faint); font-size: .9rem; }
.prose { white-space: pre-wrap; }
.box { margin: 1rem 0; padding: .5rem 1rem; border-radius: 6px; background: var(--panel); }
.scroll { overflow-x: auto; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; overflow-wrap: normal; }
th, td { padding: .35rem .8rem; border-bottom: 1px solid var(--rule); text-align: left; vertical-align: top; }
thead th { color: var(--faint); font-size: .85rem; font-weight: 600; }
.right { text-align: right; white-space: nowrap; }
td.good, td.bad, td.mixed, td.none { text-align: center; white-space: nowrap; border: 2px solid var(--paper); }
.good { background: var(--good); } .bad { background: var(--bad); } .mixed { background: var(--mixed); }
td.none { background: var(--panel); color: var(--faint); }
dl { display: grid; grid-template-columns: max-content 1fr; gap: .15rem 1rem; margin: .5rem 0; }
dt { color: var(--faint); } dd { margin: 0; }
details { margin: .5rem 0; border: 1px solid var(--rule); border-radius: 6px; overflow: hidden; }
summary { padding: .4rem .8rem; background: var(--panel); cursor: pointer; }
pre { margin: 0; overflow-x: auto; tab-size: 4; }
pre code { display: block; min-width: max-content; }
pre span { display: block; padding: 0 .8rem; min-height: 1.5em; }
pre .hunk { color: var(--faint); background: var(--panel); }
svg { width: calc(100% - 68px); max-width: 42rem; margin-left: 46px; overflow: visible; font-size: 13px; }
svg text { fill: var(--faint); } svg line { stroke: var(--rule); }
.point { color: oklch(var(--lightness) .15 var(--hue)); }
.point text { fill: currentColor; stroke: var(--paper); stroke-width: 4; paint-order: stroke; }
.point line { stroke: currentColor; stroke-width: 2; opacity: .5; }
.point circle { fill: currentColor; }
`;
