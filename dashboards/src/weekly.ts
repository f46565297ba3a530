// The weekly report's figures as trends. Each point is about the default branch in the week up to its newest run.
import { row, type Row } from './kit/dashboard.js';
import { UNIT } from './kit/fields.js';
import { graph, type Series } from './kit/panels.js';
import { BRANCH, by, daily, RUN_TIME_GAUGE } from './kit/promql.js';
import { ofJob } from './kit/selectors.js';
import { type Color, COLOR } from './kit/vocabulary.js';

const NEWEST_REPLICA = `topk(1, ${daily(ofJob(RUN_TIME_GAUGE, BRANCH))})`;

const line = (id: string, name: string, metric: string, color: Color, ...matchers: string[]): Series => ({
  id,
  name,
  expr: `max(${daily(ofJob(metric, BRANCH, ...matchers))}\nand on (job, instance) ${NEWEST_REPLICA})`,
  look: { color },
});

const redTime = graph({
  title: 'Red in the last week',
  description: 'How long the default branch had a failing test, on any hardware and in any suite.',
  unit: UNIT.seconds,
  series: [line('red', 'Red', 'tcid_weekly_red_seconds', COLOR.failed)],
});

const incidents = graph({
  title: 'Incidents in the last week',
  description: 'Incidents of failing tests on the default branch, on any hardware and in any suite.',
  unit: UNIT.count,
  series: [
    line('opened', 'Opened', 'tcid_weekly_incidents', COLOR.failed, 'event="opened"'),
    line('closed', 'Closed', 'tcid_weekly_incidents', COLOR.passed, 'event="closed"'),
  ],
});

const timeToFix = graph({
  title: 'Time to fix',
  description: "The median age of the default branch's incidents that were fixed in the last week, if any was.",
  unit: UNIT.seconds,
  series: [line('fix', 'Median', 'tcid_weekly_time_to_fix_seconds', COLOR.neutral)],
});

const knownIssues = graph({
  title: 'Known issues',
  description:
    'Recovered and expired ones excuse nothing, and can be removed. This has no past before the first scrape.',
  unit: UNIT.count,
  series: [{ id: 'issues', name: '{{state}}', expr: by('state', ofJob('tcid_known_issues', BRANCH)) }],
});

export const weeklyTrends: Row = row(7, [redTime, 6], [incidents, 6], [timeToFix, 6], [knownIssues, 6]);
