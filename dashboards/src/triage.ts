import type { Panel } from '@grafana/grafana-foundation-sdk/dashboard';

import { FAILING_SINCE, incompleteJobs, newFailures, noLongerFailing, worseModels } from './changes.js';
import * as column from './columns.js';
import { incidents } from './incidents.js';
import { dashboard, row, wide } from './kit/dashboard.js';
import { UNIT } from './kit/fields.js';
import { type Heading, perHardware, type Series, stat } from './kit/panels.js';
import { by, inScope, milliseconds, ofRun, ofScope, OWNER, RUN_TIME, total } from './kit/promql.js';
import { type Column, table, value } from './kit/table.js';
import { branch, datasource, externalUrl, hardware, job, owner, scope, suite } from './kit/variables.js';
import { type Color, COLOR } from './kit/vocabulary.js';
import { flakiestTests, slowerModels, slowerTests } from './rankings.js';
import { arrivingRuns, latestRuns } from './runs.js';
import { weeklyTrends } from './weekly.js';

const failing = (...matchers: string[]): string => inScope('tcid_model_failing_tests', ...matchers);

/** Sparse gauges have no zero, so one is supplied, but only where there is a run. */
const count = (id: string, name: string, series: string, color: Color): Series => ({
  id,
  name,
  expr: `${total('hardware', series)}\nor 0 * ${by('hardware', RUN_TIME)}`,
  look: { scale: column.fadedUnless(color).scale },
});

const headline = perHardware(
  stat({
    title: '$hardware',
    description:
      'Tests, each counted once whatever its GPU modes, and incomplete jobs. "Not listed" appears when more tests fail ' +
      'than max_failing_tests allows: they are counted here but lack a row below.',
    values: [
      count('new', 'New', failing('state="new"'), COLOR.failed),
      count('gone', 'No longer failing', inScope('tcid_model_no_longer_failing_tests'), COLOR.neutral),
      count('only', 'Only here', inScope('tcid_model_hardware_only_tests'), COLOR.text),
      count('intermittent', 'Intermittent', failing('state="intermittent"'), COLOR.notice),
      {
        id: 'incomplete',
        name: 'Incomplete jobs',
        expr: by('hardware', ofScope('tcid_run_incomplete_models')),
        look: { scale: column.fadedUnless(COLOR.unknown).scale },
      },
      {
        id: 'omitted',
        name: 'Not listed',
        expr: `${by('hardware', ofRun('tcid_run_omitted_failing_tests'))} > 0`,
        look: { color: COLOR.unknown },
      },
    ],
  }),
);

const CAUSE = 'hardware, cause';

const causes = table({
  title: 'Failures by cause',
  description:
    'The cause is the class of the final exception. One cause that is new in many models suggests an outage.',
  columns: [
    column.cause,
    column.hardware,
    value('tests', 'Tests', total(CAUSE, failing()), { paint: 'bar', color: COLOR.failed }),
    value('new', 'New', total(CAUSE, failing('state="new"')), {
      ...column.fadedUnless(COLOR.failed),
      width: 60,
    }),
    value('models', 'Models', `count by (${CAUSE}) (${by(`${CAUSE}, model`, failing())})`, { width: 75 }),
  ],
  sort: ['-tests', 'cause', 'hardware'],
});

function testList(heading: Heading, series: string, details: Column[]): Panel {
  const labels = ['hardware, model, test', ...details.map(({ id }) => id)].join(', ');
  return table({
    ...heading,
    columns: [
      ...[column.narrowModel, column.test, column.hardware, ...details].map(column.filterable),
      value('since', 'Since', milliseconds(by(labels, series)), { unit: UNIT.date, width: 105 }),
    ],
    sort: ['-since', 'model', 'test', 'hardware'],
  });
}

const hardwareOnly = testList(
  {
    title: 'Failing on one hardware only',
    description: 'Tests that fail on this hardware and on no other, the youngest first.',
  },
  `${inScope(FAILING_SINCE, OWNER)}\nand on (hardware, model, test, gpu_mode) ${ofRun('tcid_failing_test_hardware_only')}`,
  [column.gpuMode, column.state],
);

const intermittent = testList(
  {
    title: 'Intermittent tests',
    description:
      'Tests that fail now, and that have come and gone in recent runs. They need a longer streak to regress.',
  },
  inScope(FAILING_SINCE, 'state="intermittent"', OWNER),
  [column.gpuMode, column.cause],
);

const everything = testList(
  { title: 'All failing tests', description: 'Every named failure, the youngest first. Filter by any column.' },
  inScope(FAILING_SINCE, OWNER),
  [column.gpuMode, column.state, column.cause, column.owner],
);

export const triage = dashboard({
  name: 'triage',
  description: 'Failures across all models: the incidents, what is new, what is gone, and what they have in common.',
  from: 'now-30d',
  variables: [datasource, job, branch, suite, hardware, scope, owner, externalUrl],
  rows: [
    row(8, [incidents, 16], [incompleteJobs, 8]),
    wide(4, headline),
    row(6, [latestRuns, 16], [arrivingRuns, 8]),
    row(9, [newFailures(OWNER), 16], [worseModels, 8]),
    row(9, [intermittent, 16], [noLongerFailing, 8]),
    row(10, [hardwareOnly, 16], [causes, 8]),
    wide(8, flakiestTests),
    row(8, [slowerTests, 16], [slowerModels, 8]),
    wide(12, everything),
    weeklyTrends,
  ],
});
