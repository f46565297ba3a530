// The dashboards' variables. They use query_result, because label_values cannot see what remote read serves.
import {
  CustomVariableBuilder,
  DatasourceVariableBuilder,
  QueryVariableBuilder,
  VariableHide,
  type VariableModel,
  VariableRefresh,
  VariableSort,
} from '@grafana/grafana-foundation-sdk/dashboard';

import { ofJob } from './promql.js';

export const DATASOURCE = { type: 'prometheus', uid: '${datasource}' };

const chosen = (value: string, text = value) => ({ selected: true, text, value });

/** Over the whole time range, so that the choices outlast an exporter that is down. */
const inRange = (series: string): string => `last_over_time(${series}[$__range])`;

function valuesOf(name: string, title: string, expr: string): QueryVariableBuilder {
  const query = `query_result(group by (${name}) (${expr}))`;
  return new QueryVariableBuilder(name)
    .label(title)
    .datasource(DATASOURCE)
    .query(query)
    .definition(query)
    .regex(`/${name}="(.*)"/`)
    .refresh(VariableRefresh.OnTimeRangeChanged)
    .sort(VariableSort.AlphabeticalAsc);
}

const severalOf = (name: string, title: string, expr: string): QueryVariableBuilder =>
  valuesOf(name, title, expr).multi(true).includeAll(true).current(chosen('$__all', 'All'));

export const datasource = new DatasourceVariableBuilder('datasource').label('Data source').type('prometheus').build();

// Remote read answers only for a job that is named. So the default name is tried too, and the choice is kept when the
// time range moves to before the first scrape.
export const job = valuesOf('job', 'Job', `${inRange('tcid_exporter_info')} or tcid_exporter_info{job="tcid"}`)
  .refresh(VariableRefresh.OnDashboardLoad)
  .current(chosen('tcid'))
  .build();

export const instance = severalOf('instance', 'Instance', inRange(ofJob('up')))
  .allValue('.+')
  .build();

export const suite = valuesOf('suite', 'Suite', inRange(ofJob('tcid_run_timestamp_seconds')))
  .current(chosen('models'))
  .build();

export const hardware = severalOf(
  'hardware',
  'Hardware',
  `${inRange(ofJob('tcid_run_timestamp_seconds', 'suite="$suite"'))} or ` +
    ofJob('tcid_run_due_timestamp_seconds', 'suite=""'),
).build();

export const scope = new CustomVariableBuilder('scope')
  .label('Models')
  .description('The important models of the configuration, or all of them.')
  .values('important,all')
  .options([chosen('important'), { ...chosen('all'), selected: false }])
  .current(chosen('important'))
  .build();

export const model = valuesOf('model', 'Model', ofJob('tcid_model_complete', 'suite="$suite"', 'scope="all"')).build();

/** Not shown, but kept in the address for the next dashboard. */
export const carried = (variable: VariableModel): VariableModel => ({ ...variable, hide: VariableHide.HideVariable });

/** Never taken from the address, or a crafted one could send the links elsewhere. */
export const externalUrl: VariableModel = {
  ...carried(valuesOf('external_url', 'Exporter', ofJob('tcid_exporter_info')).build()),
  skipUrlSync: true,
};
