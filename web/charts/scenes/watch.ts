import type { Scenario } from '../../engine/types/scenario.ts';
import type { LogDigest, Watched, WatchRequest } from '../../engine/types/watch.ts';
import { LOGGED_STEPS_TITLE, loggedStepsChart } from '../runs/logged-steps.ts';
import { emptyPanel } from './empty.ts';
import type { Panel, Scene } from './scene.ts';
import type { Seen } from './seen.ts';

/** The view state holds the log's digest, which the engine checks. Undefined where there is none. */
export function watchRequest({
  scenario,
  view,
}: Seen): (WatchRequest & { scenario: Scenario }) | undefined {
  return view.log ? { scenario, log: view.log as LogDigest } : undefined;
}

export function watchPanel(report: Watched): Panel<Watched> {
  const launch = report.launches.at(-1);
  const job = launch ? `A job in ${launch.label}, from its log` : 'A job, from its log';
  const subject = `${job}, against Shardshift’s prediction.`;
  return { name: 'watch', chart: loggedStepsChart, report, subject };
}

export const scene: Scene = async (seen, call) => {
  const request = watchRequest(seen);
  if (request) return [watchPanel(await call('watch', request))];
  return [emptyPanel(seen, 'watch', LOGGED_STEPS_TITLE, 'No log has been read.')];
};
