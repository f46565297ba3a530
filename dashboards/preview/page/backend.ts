// Stands in for Grafana's Go backend: it chooses the step, asks Prometheus, and turns the answer into data frames.
import { type DataFrameJSON, FieldType, rangeUtil } from '@grafana/data';

interface Query {
  refId: string;
  expr: string;
  instant?: boolean;
  interval?: string;
  intervalMs: number;
  maxDataPoints: number;
  legendFormat?: string;
}

type Labels = Record<string, string>;
type Point = [seconds: number, value: string];

interface Answer {
  resultType: string;
  result: { metric: Labels; value?: Point; values?: Point[] }[];
}

const SCRAPE_INTERVAL_S = 15;

async function ask<Data>(path: string, parameters: Record<string, string | number>): Promise<Data> {
  const search = new URLSearchParams(Object.entries(parameters).map(([key, value]) => [key, String(value)]));
  const response = await fetch(`${path}?${search}`);
  const body = (await response.json()) as { data: Data; error?: string; warnings?: string[] };
  // Grafana only hints at a warning. Here it is an error, because it is how a failed remote read shows.
  const complaint = body.error ?? body.warnings?.[0];
  if (complaint) {
    throw new Error(complaint);
  }
  return body.data;
}

function toFrames(query: Query, answer: Answer, stepMs: number): DataFrameJSON[] {
  const schema = { refId: query.refId, meta: { custom: { resultType: answer.resultType } } };
  const frames = answer.result.map(({ metric, value, values }): DataFrameJSON => {
    const points = values ?? (value ? [value] : []);
    const legend = query.legendFormat?.replace(/\{\{\s*(.+?)\s*\}\}/g, (_, label: string) => metric[label] ?? '');
    const fields = [
      { name: 'Time', type: FieldType.time, config: { interval: stepMs } },
      {
        name: metric.__name__ ?? 'Value',
        type: FieldType.number,
        labels: metric,
        config: { displayNameFromDS: legend },
      },
    ];
    const columns = [
      points.map(([seconds]) => seconds * 1000),
      points.map(([, text]) => Number(text.replace('Inf', 'Infinity'))),
    ];
    return { schema: { ...schema, fields }, data: { values: columns } };
  });
  return frames.length > 0 ? frames : [{ schema: { ...schema, fields: [] }, data: { values: [] } }];
}

async function run(query: Query, fromMs: number, toMs: number): Promise<DataFrameJSON[]> {
  const leastMs = query.interval ? rangeUtil.intervalToMs(query.interval) : query.intervalMs;
  const stepMs = Math.max(leastMs, rangeUtil.roundInterval((toMs - fromMs) / query.maxDataPoints));
  const step = stepMs / 1000;
  const expr = query.expr
    .replaceAll('$__range', `${Math.round((toMs - fromMs) / 1000)}s`)
    .replaceAll('$__rate_interval', `${Math.ceil(Math.max(step + SCRAPE_INTERVAL_S, 4 * SCRAPE_INTERVAL_S))}s`);
  const aligned = (ms: number): number => Math.floor(ms / stepMs) * step;
  const answer = query.instant
    ? await ask<Answer>('/api/v1/query', { query: expr, time: toMs / 1000 })
    : await ask<Answer>('/api/v1/query_range', { query: expr, start: aligned(fromMs), end: aligned(toMs), step });
  return toFrames(query, answer, stepMs);
}

export interface Request {
  url: string;
  params?: Labels;
  data?: unknown;
}

/** Answers POST /api/ds/query, and passes the data source's resource calls on to Prometheus. */
export async function handle({ url, params, data }: Request): Promise<{ status: number; data: unknown }> {
  if (url.startsWith('/api/ds/query')) {
    const { queries, from, to } = data as { queries: Query[]; from: string; to: string };
    const results: Record<string, unknown> = {};
    for (const query of queries) {
      results[query.refId] = await run(query, Number(from), Number(to)).then(
        (frames) => ({ frames }),
        (error: Error) => ({ error: error.message, status: 400 }),
      );
    }
    return { status: 200, data: { results } };
  }
  const { pathname, searchParams } = new URL(url.replace(/.*\/resources/, ''), location.origin);
  const parameters = { ...Object.fromEntries(searchParams), ...params, ...(data as Labels | undefined) };
  return { status: 200, data: { status: 'success', data: await ask(pathname, parameters) } };
}
