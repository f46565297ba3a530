// Serves the preview's page on loopback, with the dashboards, Grafana's icons and font, and a way to Prometheus.
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

const DASHBOARDS = fileURLToPath(new URL('..', import.meta.url));
const MODULES = path.join(DASHBOARDS, 'node_modules');
const PAGE =
  '<!doctype html><html style="overflow: hidden"><meta charset="utf-8"><base href="/"><link rel="icon" href="data:,">' +
  '<link rel="stylesheet" href="/bundle/page.css"><div id="root"></div><script src="/bundle/page.js"></script>';
const POLICY = "default-src 'self' data: 'unsafe-inline' 'unsafe-eval'";
const TYPES: Record<string, string> = { '.css': 'text/css', '.svg': 'image/svg+xml', '.js': 'text/javascript' };

function fileFor(route: string, bundle: string): string | undefined {
  const inter = (weight: number) => `${MODULES}/@fontsource/inter/files/inter-latin-${weight}-normal.woff2`;
  const files: [RegExp, string][] = [
    [/^\/bundle\/(page\.\w+)$/, `${bundle}/$1`],
    [/^\/dashboards\/tcid-(\w+)$/, `${DASHBOARDS}/$1.json`],
    [/^\/public\/build\/img\/icons\/(\w+\/[\w-]+\.svg)$/, `${MODULES}/@grafana/ui/dist/public/img/icons/$1`],
    [/^\/public\/fonts\/inter\/Inter-Medium.*/, inter(500)],
    [/^\/public\/fonts\/inter\/.*/, inter(400)],
  ];
  const match = files.find(([pattern]) => pattern.test(route));
  return match && route.replace(...match);
}

export async function serve(prometheus: string, bundle: string): Promise<{ origin: string; close: () => void }> {
  async function answer(url: string, response: http.ServerResponse): Promise<void> {
    const file = fileFor(url.replace(/\?.*/, ''), bundle);
    if (url.startsWith('/api/v1/')) {
      const reply = await fetch(prometheus + url);
      response.writeHead(reply.status).end(await reply.text());
    } else if (url.startsWith('/d/')) {
      response.writeHead(200, { 'content-type': 'text/html', 'content-security-policy': POLICY }).end(PAGE);
    } else if (file && fs.existsSync(file)) {
      response.writeHead(200, { 'content-type': TYPES[path.extname(file)] ?? 'application/octet-stream' });
      response.end(fs.readFileSync(file));
    } else {
      response.writeHead(404).end();
    }
  }

  const server = http.createServer((request, response) => {
    answer(request.url ?? '/', response).catch((error: unknown) => {
      response.writeHead(502).end(JSON.stringify({ error: `${prometheus}: ${String(error)}` }));
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, close: () => server.close() };
}
