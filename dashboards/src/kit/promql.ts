// The few shapes of PromQL that every panel is made from. They keep two rules: select `job` by equality, or remote
// read is not asked; and take the maximum over replicas before adding anything up.

const selector = (metric: string, matchers: string[]): string => `${metric}{${matchers.join(', ')}}`;

/** A series that describes the exporter as a whole. */
export const ofJob = (metric: string, ...matchers: string[]): string => selector(metric, ['job="$job"', ...matchers]);

/** A series of the chosen suite on the chosen hardware. */
export const ofRun = (metric: string, ...matchers: string[]): string =>
  ofJob(metric, 'suite="$suite"', 'hardware=~"$hardware"', ...matchers);

export const ofScope = (metric: string, ...matchers: string[]): string => ofRun(metric, 'scope="$scope"', ...matchers);

export const ofModel = (metric: string, ...matchers: string[]): string => ofRun(metric, 'model="$model"', ...matchers);

export const FAILING = 'status=~"failed|error"';
export const RAN = 'status!="skipped"';

/** Drops `instance`. `labels` must name every other label that tells two series apart. */
export const by = (labels: string, expr: string): string => `max by (${labels}) (${expr})`;

/** Adds up over the labels in `over`, counting each series once however many replicas report it. */
export const total = (labels: string, over: string, expr: string): string =>
  `sum by (${labels}) (${by([labels, over].filter(Boolean).join(', '), expr)})`;

/** A series for each model, cut down to the chosen scope. */
export const inScope = (metric: string, ...matchers: string[]): string =>
  `${ofRun(metric, ...matchers)} and on (hardware, model) ${ofScope('tcid_model_complete')}`;

export const labelled = (expr: string, label: string, value: string): string =>
  `label_replace(${expr}, "${label}", "${value}", "", "")`;

/** For each combination of `labels`, the first of `cases` that has it. */
export const firstOf = (labels: string, ...cases: string[]): string =>
  cases.map((expr) => `(${expr})`).join(`\nor on (${labels})\n`);

export const milliseconds = (seconds: string): string => `${seconds} * 1000`;

/** Hardware that has never delivered has no suite yet. */
export const DUE = ofJob('tcid_run_due_timestamp_seconds', 'suite=~"$suite|"', 'hardware=~"$hardware"');
export const RUN_TIME = ofRun('tcid_run_timestamp_seconds');
export const OVERDUE = `${by('hardware', DUE)} < time()`;

/** Stored history has about one sample a day, so a graph must look back that far. Not for sparse gauges. */
export const daily = (series: string): string => `last_over_time(${series}[1d])`;

// Looking back a day also revives a replica that has gone, so only the one with the newest run is asked.
const CURRENT_REPLICA =
  `(topk by (hardware) (1, ${daily(RUN_TIME)})` + ` unless on (hardware) ${by('hardware', daily(DUE))} < time())`;

/** A dense gauge over time, with a gap wherever the run was overdue. */
export const trend = (series: string): string => `${daily(series)} and on (instance, hardware) ${CURRENT_REPLICA}`;

/** From the counts, because the ratio's own gauge vanishes when nothing ran, and `daily` would hide that. */
export const failureRateTrend = (counts: (status: string) => string): string =>
  `${total('hardware', 'status', trend(counts(FAILING)))}\n/ (${total('hardware', 'status', trend(counts(RAN)))} > 0)`;
