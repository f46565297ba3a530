// The few shapes of PromQL that every panel is made from. They keep two rules: select `job` by equality, or remote
// read is not asked; and listen to one replica for each hardware, so that nothing is counted twice or blended.

/** A series that describes the exporter as a whole. */
export const ofJob = (metric: string, ...matchers: string[]): string =>
  `${metric}{${['job="$job"', ...matchers].join(', ')}}`;

/** A series of the chosen suite on the chosen hardware, from every replica. */
export const select = (metric: string, ...matchers: string[]): string =>
  ofJob(metric, 'suite="$suite"', 'hardware=~"$hardware"', ...matchers);

export const SCOPE = 'scope="$scope"';
export const MODEL = 'model="$model"';
export const FAILING = 'status=~"failed|error"';
export const RAN = 'status!="skipped"';

export const RUN_TIME = select('tcid_run_timestamp_seconds');

// Replicas disagree while one lags, and about when a run arrived if one was rebuilt. The newest run wins.
const fromNewest = (series: string, runTime: string): string =>
  `(${series} and on (instance, hardware) topk by (hardware) (1, ${runTime}))`;

/** A series of the latest run. */
export const ofRun = (metric: string, ...matchers: string[]): string =>
  fromNewest(select(metric, ...matchers), RUN_TIME);

export const ofScope = (metric: string, ...matchers: string[]): string => ofRun(metric, SCOPE, ...matchers);

export const ofModel = (metric: string, ...matchers: string[]): string => ofRun(metric, MODEL, ...matchers);

/** A series for each model of the latest run, cut down to the chosen scope. */
export const inScope = (metric: string, ...matchers: string[]): string =>
  `${select(metric, ...matchers)}\nand on (instance, hardware, model) ${ofScope('tcid_model_complete')}`;

/** Drops `instance`. `labels` must name every other label that tells two series apart. */
export const by = (labels: string, expr: string): string => `max by (${labels}) (${expr})`;

/** For series that come from one replica, as those of ofRun, inScope and trend do. */
export const total = (labels: string, expr: string): string => `sum by (${labels}) (${expr})`;

export const labelled = (expr: string, label: string, value: string): string =>
  `label_replace(${expr}, "${label}", "${value}", "", "")`;

/** For each combination of `labels`, the first of `cases` that has it. */
export const firstOf = (labels: string, ...cases: string[]): string =>
  cases.map((expr) => `(${expr})`).join(`\nor on (${labels})\n`);

export const milliseconds = (seconds: string): string => `${seconds} * 1000`;

/** Hardware that has never delivered has no suite yet. */
export const DUE = ofJob('tcid_run_due_timestamp_seconds', 'suite=~"$suite|"', 'hardware=~"$hardware"');
export const OVERDUE = `${by('hardware', DUE)} < time()`;

/** Stored history has about one sample a day, so a graph must look back that far. Not for sparse gauges. */
export const daily = (series: string): string => `last_over_time(${series}[1d])`;

/** A dense gauge over time, with a gap wherever the run was overdue. */
export const trend = (metric: string, ...matchers: string[]): string =>
  `${fromNewest(daily(select(metric, ...matchers)), daily(RUN_TIME))}\n` +
  `unless on (hardware) ${by('hardware', daily(DUE))} < time()`;

/** From the counts, because the ratio's own gauge vanishes when nothing ran, and `daily` would hide that. */
export const failureRatio = (counts: (status: string) => string): string =>
  `${total('hardware', counts(FAILING))}\n/ (${total('hardware', counts(RAN))} > 0)`;
