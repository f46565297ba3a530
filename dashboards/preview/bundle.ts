// Usage: bundle.ts FOLDER
//
// Bundles the preview's page. The result holds AGPL code from @grafana/prometheus: never commit or ship it.
import fs from 'node:fs';
import { fileURLToPath } from 'node:url';

import { build, type Plugin } from 'esbuild';

const patches: Plugin = {
  name: 'patches',
  setup(bundler) {
    // The query editor's assistant button is inlined with imports that no bundler accepts. The preview has no editor.
    bundler.onLoad({ filter: /prometheus\/dist\/esm\/node_modules\/@grafana\/assistant\// }, () => ({
      contents: 'export const __require = () => ({}), distExports = {}, d = {};',
    }));
    // @grafana/scenes imports a default, for builders that we do not use, which this @grafana/schema lacks.
    bundler.onLoad({ filter: /schema\/dist\/esm\/raw\/composable\/table\/.*mjs$/ }, ({ path }) => ({
      contents: `${fs.readFileSync(path, 'utf8')}\nexport const defaultOptions = {};`,
    }));
  },
};

await build({
  entryPoints: [fileURLToPath(new URL('page/page.tsx', import.meta.url))],
  outdir: process.argv[2],
  bundle: true,
  minify: true,
  keepNames: true,
  plugins: [patches],
  logLevel: 'error',
  define: { 'process.env.NODE_ENV': '"production"', global: 'globalThis' },
  banner: { js: 'var process = { env: {} };' },
  loader: { '.ttf': 'empty', '.svg': 'dataurl', '.png': 'dataurl' },
  external: ['monaco-editor'],
});
