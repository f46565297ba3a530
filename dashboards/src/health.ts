import * as column from './columns.js';
import { dashboard, row, wide } from './kit/dashboard.js';
import { type Look, UNIT } from './kit/fields.js';
import { TO_STATUS_PAGE } from './kit/links.js';
import { graph, stat } from './kit/panels.js';
import { BRANCH, by, DUE_GAUGE, milliseconds, RUN_TIME_GAUGE } from './kit/promql.js';
import { current, ofJob } from './kit/selectors.js';
import { hidden, label, table, value } from './kit/table.js';
import { branch, carried, datasource, externalUrl, hardware, instance, job, scope, suite } from './kit/variables.js';
import { type Color, COLOR, wording } from './kit/vocabulary.js';

// Unlike the other dashboards, this one tells replicas apart.
const INSTANCE = 'instance=~"$instance"';
const own = (metric: string): string => ofJob(metric, INSTANCE);
const ofReplica = (metric: string): string => by('instance', own(metric));
const ofSource = (metric: string): string => by('instance, source', own(metric));

const instanceColumn = label('instance', 'Instance');
const working = (good: string, bad: string, badColor: Color = COLOR.failed): Look => ({
  paint: 'text',
  align: 'left',
  color: COLOR.text,
  words: wording({ 1: [good, COLOR.passed], 0: [bad, badColor] }),
});
const trouble: Look = { scale: [COLOR.passed, [1, COLOR.failed]] };
const AGE: Look = { unit: UNIT.seconds, decimals: 1, minWidth: 95 };

const ofRuns = (metric: string): string => by('hardware, suite', current(metric, INSTANCE, BRANCH));
const DUE = ofRuns(DUE_GAUGE);
const REJECTED = own('tcid_source_rejected_files');

const headline = stat({
  title: 'Trouble',
  description: 'All of these should be zero. A source counts as down if any replica cannot read it.',
  values: [
    { id: 'replicas', name: 'Replicas down', expr: `sum(1 - ${ofReplica('up')})`, look: trouble },
    { id: 'sources', name: 'Sources down', expr: `sum(1 - min by (source) (${own('tcid_source_up')}))`, look: trouble },
    { id: 'rejected', name: 'Rejected files', expr: `sum(${by('source, reason', REJECTED)})`, look: trouble },
    { id: 'overdue', name: 'Overdue runs', expr: `sum(${DUE} < bool time())`, look: trouble },
    { id: 'stores', name: 'Stores not writable', expr: `sum(1 - ${ofReplica('tcid_store_up')})`, look: trouble },
  ],
});

const replicas = table({
  title: 'Replicas',
  description: 'Each exporter that Prometheus scrapes. Replicas of one configuration should agree on runs and series.',
  empty: 'Prometheus scrapes no exporter',
  columns: [
    instanceColumn,
    value('up', 'Scrape', ofReplica('up'), working('up', 'down')),
    label('version', 'Version'),
    value('uptime', 'Uptime', `time() - ${ofReplica('process_start_time_seconds')}`, AGE),
    value(
      'config',
      'Configuration',
      ofReplica('tcid_exporter_config_last_reload_successful'),
      working('loaded', 'refused'),
    ),
    value('store', 'Store', ofReplica('tcid_store_up'), working('writable', 'not writable')),
    value('runs', 'Stored runs', ofReplica('tcid_store_runs')),
    value('size', 'Store size', ofReplica('tcid_store_size_bytes'), { unit: UNIT.bytes }),
    value('uploading', 'Uploading', ofReplica('tcid_uploads_in_progress'), column.fadedUnless(COLOR.neutral)),
    value('series', 'Series', ofReplica('tcid_exporter_series')),
    hidden('build', by('instance, version', own('tcid_exporter_build_info'))),
  ],
  sort: ['instance'],
});

const sources = table({
  title: 'Sources',
  description: 'Whether the last scan could read each source. While one is down, its last good data is still served.',
  empty: 'No source has been scanned',
  columns: [
    label('source', 'Source', { link: TO_STATUS_PAGE }),
    instanceColumn,
    value('up', 'Scan', ofSource('tcid_source_up'), working('up', 'down')),
    value('read', 'Since last read', `time() - ${ofSource('tcid_source_last_success_timestamp_seconds')}`, {
      ...AGE,
      minWidth: 125,
    }),
    value('files', 'Files', ofSource('tcid_source_files')),
    value('pending', 'Pending', ofSource('tcid_source_pending_files'), column.fadedUnless(COLOR.neutral)),
  ],
  sort: ['source', 'instance'],
});

const rejected = table({
  title: 'Rejected files',
  description:
    "Files that cannot be used at present. A source opens the exporter's page, which names each with its cause.",
  columns: [
    label('source', 'Source', { link: TO_STATUS_PAGE }),
    label('reason', 'Reason', { words: wording({ over_limit: ['over a limit'] }) }),
    value('files', 'Files', `${by('source, reason', REJECTED)} > 0`, column.fadedUnless(COLOR.failed)),
  ],
  sort: ['source', 'reason'],
});

const freshness = table({
  title: 'Freshness',
  description:
    'Every hardware and suite of the branch. A run that still lacks files is held back, at most until the time given. "Unlisted" are ' +
    'failing tests past max_failing_tests. "Ambiguous" are files that can be read in two ways. ' +
    '"Suspect" are JUnit files whose header disagrees with their cases.',
  empty: 'No run is known',
  columns: [
    column.hardware,
    label('suite', 'Suite'),
    value('age', 'Age of the run', `time() - ${ofRuns(RUN_TIME_GAUGE)}`, AGE),
    value('due', 'Next due', milliseconds(DUE), { unit: UNIT.minute, width: 145 }),
    value('overdue', 'Arrival', `${DUE} >= bool time()`, working('on time', 'overdue', COLOR.unknown)),
    value('held', 'Held back until', milliseconds(ofRuns('tcid_run_held_back_until_timestamp_seconds')), {
      unit: UNIT.minute,
      width: 145,
    }),
    value('pending', 'Findings', ofRuns('tcid_run_findings_pending'), {
      align: 'left',
      words: wording({ 0: ['ready'], 1: ['importing'] }),
    }),
    value('omitted', 'Unlisted', ofRuns('tcid_run_omitted_failing_tests'), column.fadedUnless(COLOR.notice)),
    value('ambiguous', 'Ambiguous', ofRuns('tcid_run_ambiguous_files'), column.fadedUnless(COLOR.notice)),
    value('suspect', 'Suspect', ofRuns('tcid_run_suspect_files'), column.fadedUnless(COLOR.notice)),
  ],
  sort: ['hardware', 'suite'],
});

const unmatched = table({
  title: 'Unmatched important models',
  description: 'Names in important_models that match no model, most likely misspelt or retired.',
  columns: [label('model', 'Name'), hidden('unmatched', by('model', own('tcid_important_model_unmatched')))],
  sort: ['model'],
});

const perSecond = (labels: string, metric: string): string =>
  `sum by (${labels}) (rate(${own(metric)}[$__rate_interval]))`;

const series = graph({
  title: 'Series',
  description: 'Series that describe the latest runs. Failing tests make most of the change.',
  unit: UNIT.count,
  series: [{ id: 'series', name: '{{instance}}', expr: ofReplica('tcid_exporter_series') }],
});

const memory = graph({
  title: 'Memory',
  description: 'Resident memory.',
  unit: UNIT.bytes,
  series: [{ id: 'memory', name: '{{instance}}', expr: ofReplica('process_resident_memory_bytes') }],
});

const cpu = graph({
  title: 'CPU',
  description: 'As a share of one core. It rises while drops are read and while history is served.',
  unit: UNIT.ratio,
  series: [{ id: 'cpu', name: '{{instance}}', expr: perSecond('instance', 'process_cpu_seconds_total') }],
});

const requests = graph({
  title: 'Requests',
  description: 'By route and status code, and those that were turned away. A 422 is a read past history.max_samples.',
  unit: UNIT.perSecond,
  series: [
    { id: 'served', name: '{{route}} {{code}}', expr: perSecond('route, code', 'tcid_exporter_http_requests_total') },
    {
      id: 'refused',
      name: 'refused: {{reason}}',
      expr: `${perSecond('reason', 'tcid_exporter_http_refused_total')} > 0`,
    },
  ],
});

const uploads = table({
  title: 'Uploads',
  description: 'The sources that take uploads. Each replica must get its own copy of every file.',
  empty: 'Nothing has been uploaded',
  columns: [
    label('source', 'Source', { link: TO_STATUS_PAGE }),
    instanceColumn,
    value('age', 'Since last upload', `time() - ${ofSource('tcid_upload_last_success_timestamp_seconds')}`, {
      ...AGE,
      minWidth: 140,
    }),
  ],
  sort: ['source', 'instance'],
});

const uploadAnswers = graph({
  title: 'Answers to uploads',
  description:
    '201 is stored, and 200 a repeat. 401 is a wrong token, 413 too large, and 422 a file that cannot be read.',
  unit: UNIT.perSecond,
  series: [{ id: 'answers', name: '{{source}} {{code}}', expr: perSecond('source, code', 'tcid_uploads_total') }],
});

const rateLimit = graph({
  title: 'GitHub requests left',
  description:
    'What is left of the rate limit of each GitHub Actions source. At zero it waits, and new runs come late.',
  unit: UNIT.count,
  series: [{ id: 'left', name: '{{source}}', expr: `min by (source) (${own('tcid_source_rate_limit_remaining')})` }],
});

export const health = dashboard({
  name: 'health',
  description: 'Can the other dashboards be trusted? Sources, rejected files, uploads, freshness and load.',
  from: 'now-24h',
  variables: [datasource, job, instance, branch, carried(suite), carried(hardware), carried(scope), externalUrl],
  rows: [
    wide(4, headline),
    row(6, [sources, 16], [rejected, 8]),
    row(6, [freshness, 19], [unmatched, 5]),
    row(7, [uploads, 8], [uploadAnswers, 8], [rateLimit, 8]),
    wide(5, replicas),
    row(8, [series, 6], [memory, 6], [cpu, 6], [requests, 6]),
  ],
});
