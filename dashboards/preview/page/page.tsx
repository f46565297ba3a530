// The page at /d/UID. Like Grafana, it takes variables and the time range from its address.
import { config } from '@grafana/runtime';
import type { Dashboard } from '@grafana/schema';
import { GlobalStyles, PortalContainer, ThemeContext } from '@grafana/ui';
import { createRoot } from 'react-dom/client';
import { MemoryRouter } from 'react-router-dom';

import type { View } from '../view.js';
import { describe, elementOf } from './describe.js';
import { boot } from './host.js';
import { load, until } from './scene.js';

async function show(): Promise<() => View> {
  await boot();
  const response = await fetch(location.pathname.replace('/d/', '/dashboards/'));
  if (!response.ok) {
    throw new Error(`there is no dashboard at ${location.pathname}`);
  }
  const loaded = await load((await response.json()) as Dashboard, new URLSearchParams(location.search));
  createRoot(document.getElementById('root') as HTMLElement).render(
    <MemoryRouter>
      <ThemeContext.Provider value={config.theme2}>
        <GlobalStyles />
        <PortalContainer />
        <div style={{ padding: 16 }}>
          <loaded.scene.Component model={loaded.scene} />
        </div>
      </ThemeContext.Provider>
    </MemoryRouter>,
  );
  await until(() => loaded.panels.every((panel) => elementOf(panel)?.querySelector('section')));
  return () => describe(loaded);
}

window.loaded = show();
