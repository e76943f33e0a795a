import type { Engine } from '../engine/engine.ts';
import { badInput } from '../engine/errors.ts';
import type { LayoutRequest } from '../engine/types/layout.ts';
import type { Scenario } from '../engine/types/scenario.ts';
import type { Chart, ChartOptions, Drawing } from './chart.ts';

/** What to draw a chart of. */
export interface Subject {
  call: Engine['call'];
  scenario: Scenario | string;
  /** For a chart of one phase; the last by default. */
  phase?: number | undefined;
  /** In place of the plan's layout. `time` and `memory` compare two. */
  layouts?: LayoutRequest[] | undefined;
}

type Entry = (subject: Subject, options: ChartOptions) => Promise<Drawing>;
type Reports = typeof import('./reports.ts');

function entry<Report>(
  report: (reports: Reports) => (subject: Subject) => Promise<Report>,
  load: () => Promise<Chart<Report>>,
): Entry {
  return async (subject, options) => {
    const [chart, reports] = await Promise.all([load(), import('./reports.ts')]);
    return chart(await report(reports)(subject), options);
  };
}

/** Every chart that can be drawn by name: the report that it needs, and its file. */
const charts: Record<string, Entry> = {
  throughput: entry(
    (of) => of.plan,
    async () => (await import('./throughput.ts')).throughputChart,
  ),
  morph: entry(
    (of) => of.plan,
    async () => (await import('./morph.ts')).morphChart,
  ),
  time: entry(
    (of) => of.terms,
    async () => (await import('./terms.ts')).timeChart,
  ),
  memory: entry(
    (of) => of.terms,
    async () => (await import('./terms.ts')).memoryChart,
  ),
};

export const chartNames = Object.keys(charts);

export async function drawChart(
  name: string,
  subject: Subject,
  options: ChartOptions,
): Promise<Drawing> {
  if (!Object.hasOwn(charts, name))
    throw badInput('view', `"${name}" is not one of ${chartNames.join(', ')}`);
  return charts[name](subject, options);
}

/** The text of an SVG file that stands alone. */
export async function renderChart(
  name: string,
  subject: Subject,
  options: ChartOptions,
): Promise<string> {
  const drawing = await drawChart(name, subject, options);
  return (await import('./svg-file.ts')).toSvgFile(drawing, options);
}
