// Checks the dashboards' JSON against rules.ts. Exceptions stand in ../.lint, in dashboard-linter's format. Each needs
// a reason, and one that no longer excuses anything is an error too.
import fs from 'node:fs';

import type { Dashboard } from '@grafana/grafana-foundation-sdk/dashboard';
import { parse } from 'yaml';

import { makeRules } from './rules.js';

interface Exclusion {
  reason?: string;
  /** Without them, every dashboard is excused. */
  entries?: { dashboard: string }[];
}

const read = (file: string): string => fs.readFileSync(new URL(`../${file}`, import.meta.url), 'utf8');

const { exclusions } = parse(read('.lint')) as { exclusions: Record<string, Exclusion> };
const manual = read('../docs/metrics.md') + read('../docs/transformers.md');
const documented = new Set(manual.match(/(?<=^\| (`\w+`, )*`)\w+/gm));
const problems: string[] = [];

for (const name of ['summary', 'model', 'triage', 'health']) {
  const dashboard = JSON.parse(read(`${name}.json`)) as Dashboard;
  for (const [id, rule] of Object.entries(makeRules(documented))) {
    const { reason, entries } = exclusions[id] ?? {};
    const excused = reason && (entries?.some((entry) => entry.dashboard === dashboard.title) ?? true);
    const places = rule(dashboard);
    if (!excused) {
      problems.push(...places.map((place) => `dashboards/${name}.json: ${place} breaks ${id}`));
    } else if (places.length === 0) {
      problems.push(`dashboards/.lint: ${name}.json no longer needs its exception from ${id}`);
    }
  }
}

problems.forEach((problem) => console.error(problem));
process.exitCode = problems.length > 0 ? 1 : 0;
