// Grafana's panels are not published, but most of what they draw with is. These wrap those components.
import {
  applyNullInsertThreshold,
  cacheFieldDisplayNames,
  type FieldDisplay,
  FieldType,
  getDisplayValueAlignmentFactors,
  getFieldDisplayName,
  getFieldDisplayValues,
  getFieldSeriesColor,
  type PanelProps,
} from '@grafana/data';
import { config } from '@grafana/runtime';
import {
  LegendDisplayMode,
  type OptionsWithLegend,
  type SingleStatBaseOptions,
  type TableCellHeight,
} from '@grafana/schema';
import { BigValue, TimeSeries, VizLegend, VizRepeater } from '@grafana/ui';
import { TableNG } from '@grafana/ui/unstable';
import type { ComponentProps, ReactElement } from 'react';

export type StatOptions = SingleStatBaseOptions &
  Pick<ComponentProps<typeof BigValue>, 'colorMode' | 'graphMode'> & { wideLayout: boolean };

type StatInput = Pick<PanelProps<StatOptions>, 'data' | 'fieldConfig' | 'options' | 'replaceVariables'>;

export const statValues = ({ data, fieldConfig, options, replaceVariables }: StatInput): FieldDisplay[] =>
  getFieldDisplayValues({
    data: data.series,
    fieldConfig,
    reduceOptions: options.reduceOptions,
    replaceVariables,
    theme: config.theme2,
  });

export function Stat(props: PanelProps<StatOptions>): ReactElement {
  return (
    <VizRepeater
      width={props.width}
      height={props.height}
      source={props.data}
      renderCounter={props.renderCounter}
      orientation={props.options.orientation}
      autoGrid
      itemSpacing={3}
      getValues={() => statValues(props)}
      getAlignmentFactors={getDisplayValueAlignmentFactors}
      renderValue={({ value, ...box }) => (
        <BigValue
          {...props.options}
          {...box}
          value={value.display}
          disableWideLayout={!props.options.wideLayout}
          theme={config.theme2}
        />
      )}
    />
  );
}

export function Table({ data, width, height, options }: PanelProps<{ cellHeight: TableCellHeight }>): ReactElement {
  const [frame, ...others] = data.series;
  if (!frame || others.length > 0) {
    throw new Error(`a table got ${data.series.length} frames, so Grafana would show a list to choose from`);
  }
  cacheFieldDisplayNames(data.series);
  return <TableNG data={frame} width={width} height={height} cellHeight={options.cellHeight} />;
}

/** An older copy of the component that Grafana's own panel has. It draws no annotations and no tooltip. */
export function Graph({
  data,
  options,
  timeRange,
  timeZone,
  width,
  height,
}: PanelProps<OptionsWithLegend>): ReactElement {
  const { structureRev } = data;
  // As Grafana's panel does, so that a missing step is a gap.
  const series = data.series.map((frame) => applyNullInsertThreshold({ frame }));
  return (
    <TimeSeries
      frames={series}
      legend={options.legend}
      {...{ structureRev, timeRange, timeZone, width, height, options }}
    />
  );
}

/** Our own drawing of stacked horizontal shares, and marked as such: the values and colours are real, the layout not. */
export function BarChartSketch({ data, height }: PanelProps): ReactElement {
  const frame = data.series[0];
  const names = frame?.fields.find(({ type }) => type === FieldType.string)?.values as string[];
  const shares = (frame?.fields ?? [])
    .filter(({ type }) => type === FieldType.number)
    .map((field) => ({
      label: getFieldDisplayName(field, frame),
      color: getFieldSeriesColor(field, config.theme2).color,
      values: field.values as (number | null)[],
      yAxis: 1,
    }));
  return (
    <div style={{ height, display: 'flex', flexDirection: 'column', gap: 3, fontSize: 12 }}>
      {names.map((name, row) => (
        <div key={name} style={{ display: 'flex', flex: 1, minHeight: 0, alignItems: 'center' }}>
          <span style={{ width: 120, paddingRight: 8, textAlign: 'right' }}>{name}</span>
          {shares.map(({ label, color, values }) => (
            <div key={label} style={{ flex: values[row] ?? 0, height: '100%', background: color, opacity: 0.85 }} />
          ))}
        </div>
      ))}
      <div style={{ display: 'flex' }}>
        <VizLegend items={shares} displayMode={LegendDisplayMode.List} placement="bottom" />
        <i style={{ marginLeft: 'auto', whiteSpace: 'nowrap' }}>A sketch: Grafana draws these bars itself</i>
      </div>
    </div>
  );
}
