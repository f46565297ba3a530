// Where a click leads. Names are percent-encoded by hand, since Grafana's default leaves "+", "&" and "#" alone.
import { type DashboardLink, DashboardLinkBuilder } from '@grafana/grafana-foundation-sdk/dashboard';

const DASHBOARDS = { summary: 'Summary', model: 'Model', triage: 'Triage', health: 'Exporter health' } as const;
export type DashboardName = keyof typeof DASHBOARDS;

export const uidOf = (name: DashboardName): string => `tcid-${name}`;
export const titleOf = (name: DashboardName): string => `TCID / ${DASHBOARDS[name]}`;

export function navigationFrom(here: DashboardName): DashboardLinkBuilder[] {
  return (Object.keys(DASHBOARDS) as DashboardName[])
    .filter((name) => name !== here)
    .map((name) =>
      new DashboardLinkBuilder(DASHBOARDS[name])
        .url(`/d/${uidOf(name)}`)
        .icon('dashboard')
        .includeVars(true)
        .keepTime(true),
    );
}

export type DataLink = Pick<DashboardLink, 'title' | 'url' | 'targetBlank'>;

const cell = (label: string): string => `\${__data.fields.${label}:percentencode}`;

/** By the column's title, because a matrix's first field is not named after its label. */
function toModelCarrying(...variables: string[]): DataLink {
  const state = variables.map((name) => `\${${name}:queryparam}`).join('&');
  const url = `/d/${uidOf('model')}?var-model=${cell('Model')}&${state}&\${__url_time_range}`;
  return { title: 'Open this model', url, targetBlank: false };
}

export const TO_MODEL = toModelCarrying('datasource', 'job', 'branch', 'suite', 'scope', 'hardware');

/** For a panel that is repeated, where `hardware` means the panel's own and not what the user chose. */
export const TO_MODEL_ON_ALL_HARDWARE = toModelCarrying('datasource', 'job', 'branch', 'suite', 'scope');

/** One of the exporter's own pages, for the chosen suite and branch. */
function toPage(title: string, path: string, parameters: Record<string, string>, fragment = ''): DataLink {
  const all = { ...parameters, suite: '${suite:percentencode}', branch: '${branch:percentencode}' };
  const query = Object.entries(all).map(([name, value]) => `${name}=${value}`);
  return { title, url: `\${external_url:raw}${path}?${query.join('&')}${fragment}`, targetBlank: true };
}

/** The link's own cell as the query gave it, and not as it is displayed. */
const THIS_CELL = '${__value.raw:percentencode}';
const TIME_SHOWN = '${__to:date:iso}';

export const TO_TEST = toPage('Message and history', '/test', {
  id: THIS_CELL,
  hardware: cell('hardware'),
  at: TIME_SHOWN,
});

export const TO_RUN = toPage("This run's page", '/', { hardware: cell('hardware'), at: TIME_SHOWN });

export const TO_INCIDENT = toPage('Message, tests and owners', `/incidents/${THIS_CELL}`, { at: TIME_SHOWN });

/** The name is not in the path, from which a browser would drop "." and "..". */
export const TO_PAGE_OF_CHOSEN_MODEL = toPage(
  'Messages, commit ranges and job logs',
  '/models/',
  { name: '${model:percentencode}', at: TIME_SHOWN },
  `#${cell('hardware')}`,
);

export const TO_STATUS_PAGE: DataLink = {
  title: "The exporter's status page",
  url: '${external_url:raw}/',
  targetBlank: true,
};
