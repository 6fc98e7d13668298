#include "core/html/style.h"

#include <string>

#include "absl/strings/str_cat.h"
#include "core/html/forms.h"

namespace benchwatch::html {
namespace {

constexpr char kStyleSheet[] = R"css(
:root {
  color-scheme: light dark;
  --page: #f6f7f9; --card: #fff; --rule: #dfe3e8; --grid: #eceff2;
  --text: #1b2129; --faint: #5b6673; --accent: #1a5fc8; --bad: #c0262d;
  --good: #13733a; --caution: #8a5a00; --violet: #8140c4; --teal: #08727d;
  --orange: #b0480b; --pink: #b82a7c;
}
@media screen and (prefers-color-scheme: dark) {
  :root {
    --page: #0f1318; --card: #171c23; --rule: #2e3641; --grid: #242b34;
    --text: #e4e9ef; --faint: #9aa6b4; --accent: #77b0ff; --bad: #ff8a85;
    --good: #5fd38a; --caution: #e8b84f; --violet: #c6a0ff; --teal: #56d0dc;
    --orange: #ffa566; --pink: #ff92cd;
  }
}
* { box-sizing: border-box; }
body {
  margin: 0; background: var(--page); color: var(--text);
  font: 15px/1.5 system-ui, -apple-system, "Segoe UI", Roboto, sans-serif;
  font-variant-numeric: tabular-nums; overflow-wrap: anywhere;
}
body > header { background: var(--card); border-bottom: 1px solid var(--rule); }
body > header nav, main { max-width: 78rem; margin: auto; padding: .7rem 1.25rem; }
body > header nav { display: flex; flex-wrap: wrap; gap: .2rem .6rem; }
.brand, .brand a { color: var(--text); font-weight: 700; }
main { padding-block: 1.4rem 4rem; }
h1 { font-size: 1.55rem; line-height: 1.25; margin: 0 0 .3rem; }
h2 { font-size: 1.1rem; margin: 2rem 0 .6rem; }
h3 { font-size: .95rem; margin: 0; }
p { margin: .35rem 0; }
a { color: var(--accent); text-decoration: none; }
a:hover, p a { text-decoration: underline; }
code { font: .88em ui-monospace, SFMono-Regular, Menlo, Consolas, monospace; }
/* A name in Arabic or Hebrew must not reorder what stands beside it. */
a, code, span { unicode-bidi: isolate; }
summary { cursor: pointer; color: var(--accent); margin: .7rem 0; }

.plain { color: var(--text); }
.strong { font-weight: 600; }
.faint { color: var(--faint); }
.bad { color: var(--bad); }
.good { color: var(--good); }
.caution { color: var(--caution); }
.accent, .c0 { color: var(--accent); }
.c1 { color: var(--orange); }
.c2 { color: var(--teal); }
.c3 { color: var(--violet); }
.c4 { color: var(--pink); }
.c5 { color: var(--faint); }
span.bad, span.good, td span.caution, header span.caution { font-weight: 600; }
h1 .faint, h3 .faint, h3 .accent { font-weight: 400; }
.small, figcaption { font-size: .85rem; }

.card, .banner {
  background: var(--card); border: 1px solid var(--rule); border-radius: 8px;
  padding: .85rem 1rem; margin: .75rem 0; min-width: 0;
}
.banner { border-left: 4px solid; }
.banner.strong { color: var(--accent); }
.banner > * { color: var(--text); font-weight: 400; }
.banner > .faint { color: var(--faint); }
.banner > :first-child { font-size: 1.15rem; font-weight: 600; margin: 0; }
.card > header { display: flex; gap: .2rem 1rem; justify-content: space-between; }
.card > header > span { flex: none; }
.card:target { outline: 2px solid var(--accent); }
.cards {
  display: grid; gap: .75rem; margin: .75rem 0;
  grid-template-columns: repeat(auto-fit, minmax(min(26rem, 100%), 1fr));
}
.cards > .card { margin: 0; }
.split { display: flex; flex-wrap: wrap; gap: 0 2rem; align-items: center; }
.split > * { flex: 2 1 16rem; min-width: 0; }
.split > :first-child { flex: 3 1 26rem; }
.chips, .legend { display: flex; flex-wrap: wrap; gap: .4rem; margin: .7rem 0; }
.chips > * {
  border: 1px solid var(--rule); border-radius: 1rem; padding: .15rem .75rem;
  background: var(--card); font-size: .9rem;
}
.chips > [aria-current] { background: var(--text); color: var(--card); }
.legend { gap: .2rem 1.2rem; font-size: .85rem; }
.legend svg { margin-right: .4rem; vertical-align: middle; }
.masthead {
  display: flex; flex-wrap: wrap; gap: .3rem 2rem; align-items: start;
  justify-content: space-between;
}
form { display: flex; gap: .5rem; flex: 0 1 24rem; min-width: 0; }
input, button {
  font: inherit; color: inherit; background: var(--card); padding: .4rem .75rem;
  border: 1px solid var(--faint); border-radius: 6px;
}
::placeholder { color: var(--faint); opacity: 1; }
input { flex: 1; min-width: 0; }
button { cursor: pointer; flex: none; }

dl { display: grid; grid-template-columns: max-content minmax(0, 1fr); gap: .25rem 1.2rem; }
dt { color: var(--faint); }
dd { margin: 0; }

/* Its font's size only says, in the query below, how much room it needs. */
.card.rows { padding: 0; overflow-x: auto; container: rows / inline-size; font-size: 1rem; }
.card.rows.wide { font-size: 1.5rem; }
table { width: 100%; border-collapse: collapse; font-size: .9rem; }
th { color: var(--faint); font-weight: 500; font-size: .8rem; text-align: left; }
th, td { padding: .42rem .55rem; white-space: nowrap; }
th:first-child, td:first-child { padding-left: 1rem; }
th:last-child, td:last-child { padding-right: 1rem; }
tbody tr { border-top: 1px solid var(--grid); }
tbody tr:hover { background: var(--page); }
.right { text-align: right; }
.whole { display: inline-block; }
td.name, td.prose { white-space: normal; }
td.name { min-width: 9rem; }
td.prose { overflow-wrap: break-word; }
td svg { vertical-align: middle; }
td small { display: block; color: var(--faint); font-size: .82rem; }

figure { margin: .5rem 0 0; container-type: inline-size; }
svg { overflow: visible; }
svg text { fill: currentColor; font-size: 11.5px; }
.plot { padding: 2.1rem .7rem 1.6rem 4.3rem; }
.split .plot { padding-top: 1.3rem; }
.plot > svg, .strips > svg, .picked > svg { display: block; }
.strips { padding: 0 .4rem; }
.strips p { font-size: .85rem; margin: .3rem -.4rem 0; }
.grid { stroke: var(--grid); }
.axis { stroke: var(--rule); }
.line, .dots, .guide, .level {
  fill: none; stroke: currentColor; vector-effect: non-scaling-stroke;
  stroke-linejoin: round;
}
.line { stroke-width: 1.5; }
.line.thin { stroke-width: 1; opacity: .3; }
.dots { stroke-width: 5; stroke-linecap: round; opacity: .85; }
.dots.fine { stroke-width: 3.2; }
.dots.bold { stroke-width: 8; }
.guide { stroke-dasharray: 4 3; }
.level { stroke-width: 2; }
.solid { fill: currentColor; }
.hollow { fill: var(--card); stroke: currentColor; stroke-width: 1.5; }
circle.solid + text { fill: var(--card); }
.badge { font-size: 10.5px; font-weight: 700; }
.halo { paint-order: stroke; stroke: var(--card); stroke-width: 4; }
.wash { fill: currentColor; opacity: .14; }
.line.bars { stroke-width: 2.5; stroke-linecap: round; opacity: .35; }
.flame, .flame svg { overflow: hidden; }
.flame g { outline: 0; }
.flame rect { fill: var(--faint); fill-opacity: .16; stroke: var(--card); stroke-width: 2; }
.flame [class^=up] rect { fill: var(--bad); }
.flame [class^=down] rect { fill: var(--accent); }
.flame :is(.up2, .down2) rect { fill-opacity: .29; }
.flame :is(.up3, .down3) rect { fill-opacity: .44; }
.flame g:is(:hover, :focus) rect { stroke: var(--text); }
.flame g:not(:focus) > text { display: none; }
@container (max-width: 34rem) { .minor { display: none; } }

.controls { display: flex; flex-wrap: wrap; gap: 0 2rem; align-items: center; justify-content: space-between; }
form.stretch { flex-basis: 28rem; font-size: .9rem; }
form.stretch > * { padding: .2rem .6rem; }
.zoom { display: flex; gap: 2px; padding: 0 .7rem 0 4.3rem; font-size: .8rem; }
.zoom a { flex: 1; text-align: center; background: var(--page); padding: .2rem 0; border-radius: 4px; }

/* See plots/picker.h. */
.picked { position: relative; }
.plot > .picked { margin-bottom: 1.6rem; }
@container (max-width: 34rem) { .legend ~ figure .picked { margin-bottom: 2.8rem; } }
.picker { position: absolute; inset: 0; font-size: .85rem; }
.picker.columns { display: grid; grid-auto-flow: column; grid-auto-columns: minmax(0, 1fr); }
.picker.columns label { display: flex; justify-content: center; cursor: pointer; }
.picker.spots, .picker.columns label:not(.lone) input { pointer-events: none; }
.picker.spots input, .picker input + * { pointer-events: auto; }
.picker input {
  appearance: none; position: absolute; top: var(--y, 100%); z-index: 1;
  width: 16px; height: 16px; margin: -8px 0 0; padding: 0; cursor: pointer;
  background: none; border: 2px solid transparent; border-radius: 50%;
}
.picker.spots input { left: calc(var(--x) + var(--t) - 8px); }
.picker input:checked { border-color: var(--text); }
.picker input:focus-visible { outline: 2px solid var(--accent); outline-offset: 1px; }
.picker input + * {
  display: none; position: absolute; inset: calc(100% + 1.55rem) 0 auto;
  padding: .2rem 0; background: var(--card); z-index: 2;
}
.strips .picker input + * { inset: auto 0 100% auto; padding: 0 0 0 .6rem; }
.picker input:checked + * { display: block; }
.strips .picker:not(:focus-within, :hover) input:checked + * { display: none; }
@media (hover: hover) {
  .picker input:hover { border-color: var(--faint); }
  .picker input:hover + * { display: block; z-index: 3; }
}

@media (max-width: 46rem) {
  body > header nav, main { padding-inline: .75rem; }
  h1 { font-size: 1.25rem; }
  .card, .banner { padding-inline: .75rem; }
  .plot, .zoom { padding-left: 3.6rem; }
  .plot .picker input + * { left: -3.6rem; }
  form { flex-grow: 1; }
}
@container rows (max-width: 45em) { .optional { display: none; } }
@container rows (max-width: 40em) {
  thead, td:empty { display: none; }
  table, tbody { display: block; }
  tbody tr {
    display: flex; flex-wrap: wrap; gap: .1rem .8rem; padding: .55rem .75rem;
    align-items: center;
  }
  tbody tr:first-child { border: 0; }
  tr > td:nth-child(n) { padding: 0; white-space: normal; text-align: left; }
  td.prose, td.lead { flex-basis: 100%; }
  td.lead { order: -1; }
  td.name { min-width: 0; }
  td[data-label]::before { content: attr(data-label) " "; color: var(--faint); }
}

/* A report shows one of its pages at a time, and prints them all. */
@media screen {
  .page:not(:target), main:has(.page:target) > .overview { display: none; }
  .page { scroll-margin-top: 10rem; }
}
@media print { .card { break-inside: avoid; } .page { margin-top: 3rem; } }
)css";

}  // namespace

Html StyleSheet() {
  // The places of a picker's buttons.
  std::string places;
  for (int n = 0; n <= 100; ++n) {
    absl::StrAppend(&places, ".x", n, "{--x:", n, "%}.y", n, "{--y:", n, "%}");
    if (n < 10) absl::StrAppend(&places, ".t", n, "{--t:.", n, "%}");
  }
  return {Html::Verbatim(kStyleSheet), FormStyles(), places};
}

}  // namespace benchwatch::html
