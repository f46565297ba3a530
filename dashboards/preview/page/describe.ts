// Reads a loaded dashboard back, through the display processors and link builders that its panels use.
import {
  type DataFrame,
  type DisplayValue,
  type Field,
  FieldType,
  formattedValueToString,
  getFieldDisplayName,
} from '@grafana/data';
import type { VizPanel } from '@grafana/scenes';

import type { Cell, PanelView, View } from '../view.js';
import { type StatOptions, statValues } from './panels.js';
import type { Loaded } from './scene.js';

const toCell = (display: DisplayValue, links: string[] = []): Cell => ({
  text: formattedValueToString(display),
  color: display.color,
  links,
});

function cellAt(field: Field, row: number): Cell {
  const links = field.config.links?.length ? field.getLinks?.({ valueRowIndex: row }) : [];
  const display = field.display?.(field.values[row]) ?? { text: '', numeric: NaN };
  return toCell(
    display,
    links?.map(({ href }) => href),
  );
}

function rowsOf(frame: DataFrame): PanelView['rows'] {
  return Array.from({ length: frame.length }, (_, row) =>
    Object.fromEntries(frame.fields.map((field) => [getFieldDisplayName(field, frame), cellAt(field, row)])),
  );
}

function lastValuesOf(frames: DataFrame[]): PanelView['series'] {
  return Object.fromEntries(
    frames.flatMap((frame) =>
      frame.fields
        .filter(({ type }) => type === FieldType.number)
        .map((field) => [getFieldDisplayName(field, frame, frames), cellAt(field, frame.length - 1)]),
    ),
  );
}

function eventsOf({ fields }: DataFrame): View['annotations'] {
  const column = <Value>(name: string) => (fields.find((field) => field.name === name)?.values ?? []) as Value[];
  return column<number>('time').map((time, row) => ({
    time,
    title: column<string>('title')[row] ?? '',
    text: column<string>('text')[row] ?? '',
  }));
}

export const elementOf = (panel: VizPanel): HTMLElement | null =>
  document.querySelector(`[data-viz-panel-key="${panel.state.key}"]`);

function describePanel(panel: VizPanel): PanelView {
  const { pluginId: type, title, fieldConfig } = panel.state;
  const data = panel.applyFieldConfig(panel.state.$data?.state.data);
  const options = panel.state.options as StatOptions;
  const stats = type === 'stat' ? statValues({ data, fieldConfig, options, replaceVariables: panel.interpolate }) : [];
  const table = type === 'table' || type === 'barchart' ? data.series[0] : undefined;
  const element = elementOf(panel);
  const text = element?.innerText ?? '';
  // React's error boundary leaves this in place of a panel that threw.
  const crashes = text.includes('An unexpected error happened') ? [element?.textContent ?? ''] : [];
  return {
    title: panel.interpolate(title, undefined, 'text'),
    type,
    errors: [...(data.errors ?? []).map(({ message }) => message ?? 'unknown error'), ...crashes],
    values: Object.fromEntries(stats.map(({ display }) => [display.title ?? '', toCell(display)])),
    columns: table?.fields.map((field) => getFieldDisplayName(field, table)) ?? [],
    rows: table ? rowsOf(table) : [],
    series: type === 'timeseries' ? lastValuesOf(data.series) : {},
    drawn: { text, links: Array.from(element?.querySelectorAll('a') ?? [], (link) => link.getAttribute('href') ?? '') },
  };
}

export function describe({ variables, layers, panels }: Loaded): View {
  const frames = layers.flatMap(({ state }) => state.data?.series ?? []);
  return {
    variables: Object.fromEntries(variables.map((variable) => [variable.state.name, variable.getValueText()])),
    annotations: frames.flatMap(eventsOf),
    panels: panels.map(describePanel),
  };
}
