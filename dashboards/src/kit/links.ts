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

export const TO_MODEL = toModelCarrying('datasource', 'job', 'suite', 'scope', 'hardware');

/** For a panel that is repeated, where `hardware` means the panel's own and not what the user chose. */
export const TO_MODEL_ON_ALL_HARDWARE = toModelCarrying('datasource', 'job', 'suite', 'scope');

/** The exporter's own page of a model, at the row's hardware. */
const toMessagesOf = (model: string): DataLink => ({
  title: 'Message, commit range and job log',
  url: `\${external_url:raw}/models/${model}?suite=\${suite:percentencode}#${cell('hardware')}`,
  targetBlank: true,
});

export const TO_MESSAGES = toMessagesOf(cell('model'));
export const TO_MESSAGES_OF_CHOSEN_MODEL = toMessagesOf('${model:percentencode}');

export const TO_STATUS_PAGE: DataLink = {
  title: "The exporter's status page",
  url: '${external_url:raw}/',
  targetBlank: true,
};
