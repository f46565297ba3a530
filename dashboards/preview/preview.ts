// Runs a dashboard through Grafana's frontend libraries in Chromium, against a real Prometheus.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';

import puppeteer, { type Browser } from 'puppeteer-core';

import { serve } from './server.js';
import type { View } from './view.js';

const USAGE = `Usage: preview.ts PROMETHEUS_URL '/d/tcid-model?var-model=llama' [--screenshot FILE.png [--height PIXELS]]

Prints what each panel displays, as JSON. Exits with 1 if a panel has an error.`;
const BUNDLE = fileURLToPath(new URL('../../build/dashboards', import.meta.url));
const WIDTH = 1600;
const PATIENCE_MS = 120_000;

function launch(profile: string): Promise<Browser> {
  const onPath = (process.env.PATH ?? '').split(path.delimiter).map((folder) => path.join(folder, 'chromium'));
  const executablePath = process.env.CHROMIUM ?? onPath.find((file) => fs.existsSync(file));
  if (!executablePath) {
    throw new Error('chromium is not on the PATH; install it, or name it in CHROMIUM');
  }
  const offline = ['--disable-background-networking', '--disable-component-update', '--disable-sync', '--disable-quic'];
  // Chromium refuses to start as root with its sandbox on.
  const asRoot = process.getuid?.() === 0 ? ['--no-sandbox'] : [];
  return puppeteer.launch({
    executablePath,
    pipe: true,
    timeout: PATIENCE_MS,
    ignoreDefaultArgs: true,
    args: ['--headless', '--disable-gpu', '--no-first-run', `--user-data-dir=${profile}`, ...offline, ...asRoot],
  });
}

async function visit(browser: Browser, url: string, screenshot?: string, height?: number): Promise<View> {
  const tab = await browser.newPage();
  tab.setDefaultTimeout(PATIENCE_MS);
  const crashes: unknown[] = [];
  tab.on('pageerror', (error) => crashes.push(error));
  // Taller than any dashboard, so that all of it is drawn.
  await tab.setViewport({ width: WIDTH, height: 4000 });
  await tab.goto(url);
  const describe = await tab.evaluateHandle(() => window.loaded);
  await tab.waitForNetworkIdle();
  const view = await describe.evaluate((call) => call());
  if (screenshot) {
    const whole = await tab.$eval('#root', (root) => root.scrollHeight);
    fs.writeFileSync(
      screenshot,
      await tab.screenshot({
        captureBeyondViewport: false,
        clip: { x: 0, y: 0, width: WIDTH, height: height ?? whole },
      }),
    );
  }
  if (crashes.length > 0) {
    throw new AggregateError(crashes, `${url} threw`);
  }
  return view;
}

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: { screenshot: { type: 'string' }, height: { type: 'string' } },
});
const [prometheus, address] = positionals;
if (!prometheus || !address?.startsWith('/d/')) {
  console.error(USAGE);
  process.exit(2);
}

const server = await serve(prometheus, BUNDLE);
const profile = fs.mkdtempSync(path.join(os.tmpdir(), 'tcid-preview-'));
let browser: Browser | undefined;
try {
  browser = await launch(profile);
  const view = await visit(browser, server.origin + address, flags.screenshot, Number(flags.height) || undefined);
  console.log(JSON.stringify(view));
  for (const { title, errors } of view.panels.filter((panel) => panel.errors.length > 0)) {
    console.error(`${title}: ${errors.join('; ')}`);
    process.exitCode = 1;
  }
} finally {
  await browser?.close();
  server.close();
  fs.rmSync(profile, { recursive: true, force: true, maxRetries: 3 });
}
