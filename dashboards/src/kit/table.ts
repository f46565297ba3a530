// A table, described by its columns: each shows either a label or the value of a query.
import { TableCellHeight } from '@grafana/grafana-foundation-sdk/common';
import type { DataTransformerConfig, Panel } from '@grafana/grafana-foundation-sdk/dashboard';
import { PanelBuilder } from '@grafana/grafana-foundation-sdk/table';

import { type Look, properties, UNIT } from './fields.js';
import { type Heading, tableQuery } from './panels.js';
import { DATASOURCE } from './variables.js';

export interface Column {
  /** The label's name, or the query's id. */
  id: string;
  expr?: string;
  /** Absent for a query that is there only for its labels, or to sort by. */
  look?: Look;
}

export const label = (id: string, title: string, look: Look = {}): Column => ({
  id,
  look: { title, unit: UNIT.text, absent: '–', ...look },
});

export const value = (id: string, title: string, expr: string, look: Look = {}): Column => ({
  id,
  expr,
  look: { title, absent: '–', ...look },
});

export const hidden = (id: string, expr: string): Column => ({ id, expr });

interface Table extends Heading {
  /** Shown when there is no row, which is also the case while the exporter is down. */
  empty?: string;
  /** Rows of different queries are joined on the labels that they share. */
  columns: Column[];
  /** Columns' ids, the most significant first. A leading "-" sorts downwards. */
  sort: string[];
}

export const sortBy = (field: string, direction: 'up' | 'down'): DataTransformerConfig => ({
  id: 'sortBy',
  options: { sort: [{ field, desc: direction === 'down' }] },
});

export function emptyTable(spec: Heading & { empty?: string }): PanelBuilder {
  return new PanelBuilder()
    .title(spec.title)
    .description(spec.description)
    .datasource(DATASOURCE)
    .unit(UNIT.count)
    .noValue(spec.empty ?? 'None reported')
    .cellHeight(TableCellHeight.Sm)
    .minWidth(70);
}

export function table(spec: Table): Panel {
  const queries = spec.columns.flatMap(({ id, expr }) => (expr === undefined ? [] : [tableQuery(id, expr)]));
  const fieldOf = (id: string): string => {
    const column = spec.columns.find((candidate) => candidate.id === id);
    if (!column) {
      throw new Error(`"${spec.title}" has no column "${id}"`);
    }
    if (column.expr === undefined) {
      return id;
    }
    return queries.length > 1 ? `Value #${id}` : 'Value';
  };

  const shown = spec.columns.flatMap(({ id, look }) => (look ? [{ field: fieldOf(id), look }] : []));
  const unseen = ['Time', ...spec.columns.filter(({ look }) => !look).map(({ id }) => fieldOf(id))];
  const organize = {
    excludeByName: Object.fromEntries(unseen.map((field) => [field, true])),
    indexByName: Object.fromEntries(shown.map(({ field }, index) => [field, index])),
  };
  // sortBy takes one field, but it is stable.
  const sorts = [...spec.sort]
    .reverse()
    .map((key) => (key.startsWith('-') ? sortBy(fieldOf(key.slice(1)), 'down') : sortBy(fieldOf(key), 'up')));

  const panel = emptyTable(spec)
    .targets(queries)
    .transformations([{ id: 'merge', options: {} }, ...sorts, { id: 'organize', options: organize }]);
  for (const { field, look } of shown) {
    // A bar is as long as its share of the largest value in its own column.
    const bar = [
      { id: 'min', value: 0 },
      { id: 'fieldMinMax', value: true },
    ];
    panel.overrideByName(field, [...properties(look), ...(look.paint === 'bar' ? bar : [])]);
  }
  return panel.build();
}
