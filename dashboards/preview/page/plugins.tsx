// Registers the panels, each with the custom field options that it accepts and their defaults.
import {
  FieldColorModeId,
  FieldConfigProperty,
  identityOverrideProcessor,
  PanelPlugin,
  type PanelPluginMeta,
  type PanelProps,
} from '@grafana/data';
import type { ComponentType } from 'react';

import { BarChartSketch, Graph, Stat, Table } from './panels.js';

const GRAPH_OPTIONS = {
  drawStyle: 'line',
  lineInterpolation: 'linear',
  lineWidth: 1,
  fillOpacity: 0,
  showPoints: 'auto',
  spanNulls: false,
  stacking: { mode: 'none', group: 'A' },
  axisPlacement: 'auto',
  scaleDistribution: { type: 'linear' },
};

const TABLE_OPTIONS = {
  width: undefined,
  minWidth: undefined,
  align: 'auto',
  cellOptions: { type: 'auto' },
  inspect: false,
  filterable: false,
};

function plugin<Options>(id: string, Panel: ComponentType<PanelProps<Options>>, custom: object): [string, PanelPlugin] {
  const OrNoValue = (props: PanelProps<Options>) =>
    props.data.series.some((frame) => frame.length > 0) ? (
      <Panel {...props} />
    ) : (
      <div style={{ display: 'grid', placeItems: 'center', height: '100%' }}>
        {props.fieldConfig.defaults.noValue ?? 'No data'}
      </div>
    );
  const made = new PanelPlugin<Options>(OrNoValue).useFieldConfig({
    standardOptions: { [FieldConfigProperty.Color]: { defaultValue: { mode: FieldColorModeId.Thresholds } } },
    useCustomConfig(builder) {
      for (const [path, defaultValue] of Object.entries(custom) as [string, unknown][]) {
        const editor = () => null;
        const always = { process: identityOverrideProcessor, shouldApply: () => true };
        builder.addCustomEditor({ id: path, path, name: path, defaultValue, editor, override: editor, ...always });
      }
    },
  });
  made.meta = { id, name: id, info: { version: '' } } as PanelPluginMeta;
  return [id, made as PanelPlugin];
}

/** Needs the standard field options to be registered first. */
export const makePlugins = (): Map<string, PanelPlugin> =>
  new Map([
    plugin('stat', Stat, {}),
    plugin('table', Table, TABLE_OPTIONS),
    plugin('timeseries', Graph, GRAPH_OPTIONS),
    plugin('barchart', BarChartSketch, GRAPH_OPTIONS),
  ]);
