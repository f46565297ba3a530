#pragma once

#include "views/pages/html.h"

namespace tcid::views {

// Each status has the dashboards' colour and a texture of its own, so that colour is never the only sign.
inline constexpr Literal kStyleSheet = R"css(
:root {
  color-scheme: light dark;
  --page: #f5f6f8; --card: #fff; --text: #1b1f26; --dim: #59616e; --line: #dde1e7; --link: #1759c4;
  --bad: #b81f35; --warn: #7c2ea3; --good: #1d7236;
  --passed: #56a64b; --failed: #e02f44; --error: #f08a24; --skipped: #8e8e9a;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #111217; --card: #1a1d23; --text: #dcdfe6; --dim: #9aa1ae; --line: #2e333c; --link: #7fb0ff;
    --bad: #ff7b8a; --warn: #ca95e5; --good: #7ccf7f;
  }
}
* { box-sizing: border-box; }
body { margin: 0 auto; padding: 0 16px 48px; max-width: 1180px; background: var(--page); color: var(--text);
       font: 15px/1.45 system-ui, sans-serif; overflow-wrap: anywhere; }
a { color: var(--link); text-decoration: none; }
a:hover { text-decoration: underline; }
header { display: flex; flex-wrap: wrap; gap: 4px 16px; align-items: baseline; padding: 14px 0;
         border-bottom: 1px solid var(--line); }
header > a { font-weight: 700; color: inherit; margin-right: auto; }
nav { display: flex; flex-wrap: wrap; gap: 4px 14px; }
nav [aria-current] { color: inherit; font-weight: 600; }
h1 { font-size: 24px; margin: 20px 0 12px; }
h2 { font-size: 17px; margin: 28px 0 8px; }
h3 { font-size: 15px; margin: 16px 0 4px; }
h1 small, h2 small { font-size: 14px; font-weight: 400; color: var(--dim); margin-left: 8px; }
p { margin: 4px 0; }
code, pre { font: 13px/1.4 ui-monospace, monospace; }
pre { margin: 6px 0 0; padding: 8px 10px; max-height: 20em; overflow: auto; white-space: pre-wrap;
      background: var(--page); border-radius: 4px; }
.dim { color: var(--dim); }
.bad { color: var(--bad); }
.warn { color: var(--warn); }
.good { color: var(--good); }
.card { background: var(--card); border: 1px solid var(--line); border-radius: 8px; padding: 12px 16px; min-width: 0; }
.card h2 { margin: 0 0 4px; }
.card + .card { margin-top: 16px; }
.cards { display: grid; gap: 16px; grid-template-columns: repeat(auto-fit, minmax(min(300px, 100%), 1fr)); }
.cards .card { margin: 0; }
.rate { font-size: 44px; font-weight: 700; line-height: 1.1; }
.notice { margin: 12px 0; padding: 8px 12px; border: 1px solid; border-left-width: 4px; border-radius: 4px; }
.tag { display: inline-block; padding: 0 7px; margin-right: 4px; border: 1px solid; border-radius: 10px; font-size: 12px; }
.trend { display: block; width: 100%; height: 64px; margin-top: 8px; overflow: visible; }
.trend * { vector-effect: non-scaling-stroke; fill: none; stroke-linecap: round; stroke-linejoin: round; }
.trend .axis { stroke: var(--line); }
.trend .line { stroke: var(--link); stroke-width: 2; }
.trend .dot { stroke: var(--link); stroke-width: 7; }
.trend .dot.jump { stroke: var(--failed); stroke-width: 9; }
.ends { display: flex; justify-content: space-between; gap: 8px; font-size: 12px; color: var(--dim); }
.scroll { overflow-x: auto; padding: 4px 16px; }
table { width: 100%; border-collapse: collapse; }
th, td { padding: 5px 16px 5px 0; text-align: left; vertical-align: top; }
th:last-child, td:last-child { padding-right: 0; }
thead th { color: var(--dim); font-size: 13px; font-weight: 600; }
tbody tr { border-top: 1px solid var(--line); }
tbody th { font-weight: 500; min-width: 6em; }
td.short { white-space: nowrap; }
.models { table-layout: fixed; }
.models thead th:first-child { width: 20%; }
.models td { font-size: 13px; }
.bar { display: flex; height: 10px; margin: 4px 0 2px; border-radius: 3px; overflow: hidden; }
.bar i { min-width: 4px; }
.bar.none { border: 1px dashed var(--warn); }
.key { display: inline-block; width: 14px; height: 10px; margin: 0 4px 0 10px; }
i.passed { background: var(--passed); }
i.failed { background: repeating-linear-gradient(135deg, var(--failed) 0 4px, #8f1222 4px 6px); }
i.error { background: repeating-linear-gradient(90deg, var(--error) 0 3px, #9a4d00 3px 5px); }
i.skipped { background: radial-gradient(var(--card) 1px, transparent 1.4px) 0 0 / 5px 5px, var(--skipped); opacity: .55; }
.incident + .incident { margin-top: 10px; padding-top: 10px; border-top: 1px solid var(--line); }
.incident h3 { margin: 0; }
.earlier .bar { filter: grayscale(1); }
.test { padding: 10px 0; border-top: 1px solid var(--line); }
.test p { font-size: 13px; }
.test h4 { margin: 0 0 4px; font-weight: 600; }
.strip { display: inline-flex; flex-wrap: wrap; gap: 1px; align-items: flex-end; margin: 0 8px 0 0; vertical-align: middle; }
.strip i { width: 7px; height: 6px; }
.strip i.failed { height: 16px; }
.strip i.error { height: 11px; }
.strip i.unseen { border: 1px dotted var(--dim); }
ul { margin: 4px 0; padding-left: 20px; }
@media (max-width: 600px) {
  .models thead th:first-child { width: 26%; }
  .scroll, .card { padding-left: 10px; padding-right: 10px; }
  th, td { padding-right: 8px; }
  .stack thead { display: none; }
  .stack tr { display: block; padding: 6px 0; }
  .stack tr:first-child { border: 0; }
  .stack td, .stack th { display: inline; }
}
)css";

}  // namespace tcid::views
