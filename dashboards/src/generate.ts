// Usage: generate.ts [--check]
//
// Writes the dashboards' JSON. With --check it writes nothing, and fails if a file differs from its source.
import fs from 'node:fs';

import { health } from './health.js';
import { modelDashboard } from './model.js';
import { summary } from './summary.js';
import { triage } from './triage.js';

for (const [name, dashboard] of Object.entries({ summary, model: modelDashboard, triage, health })) {
  const file = new URL(`../${name}.json`, import.meta.url);
  const json = `${JSON.stringify(dashboard, null, 2)}\n`;
  if (!process.argv.includes('--check')) {
    fs.writeFileSync(file, json);
  } else if (!fs.existsSync(file) || fs.readFileSync(file, 'utf8') !== json) {
    console.error(`dashboards/${name}.json differs from its source in dashboards/src; run \`make dashboards\``);
    process.exitCode = 1;
  }
}
