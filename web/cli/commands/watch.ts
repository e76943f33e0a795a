import { existsSync } from 'node:fs';
import { stat } from 'node:fs/promises';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Command, InvalidArgumentError } from 'commander';
import { badInput } from '../../engine/errors.ts';
import type { LogDigest, Watched } from '../../engine/types/watch.ts';
import { engine } from '../engine.ts';
import { type Followed, followFile } from '../follow.ts';
import { inputName, readProblem, readScenario } from '../input.ts';
import { LogBytes, wholeInput } from '../log-input.ts';
import { jsonOption, scenarioCommand } from '../options.ts';
import { type JsonOption, print, warn } from '../output.ts';
import { watchBlocks } from '../watch-text.ts';

interface Options extends JsonOption {
  once?: boolean;
  interval: number;
  metric?: string;
}

/** It often runs on a login node, so it rests this many times as long as its last advice took. */
const REST_FACTOR = 4;

function seconds(text: string): number {
  if (Number(text) >= 0.01 && Number(text) <= 86_400) return Number(text);
  throw new InvalidArgumentError('It must be a number of seconds from 0.01 to 86400.');
}

async function* follow(path: string, pauseMs: () => number): AsyncGenerator<Followed> {
  // A job in the queue has no log yet. A folder that is missing is more likely a slip.
  if (!existsSync(path) && existsSync(dirname(path))) {
    warn(`${inputName(path)} does not exist; waiting for it`);
    while (!existsSync(path)) await sleep(pauseMs());
  }
  yield* (await stat(path)).isFile() ? followFile(path, pauseMs) : wholeInput(path);
}

/** A follower prints only when this changes. */
function newsIn({ advice, text, slowdown, launches }: Watched): string {
  return JSON.stringify([
    advice
      ? [advice.action, advice.layout, advice.remaining_steps === 0]
      : text.replace(/[\d,.]/g, ''),
    [slowdown?.first_step, slowdown?.ended_at_step],
    launches.at(-1)?.number,
  ]);
}

async function run(source: string, path: string, options: Options): Promise<void> {
  if (source === '-' && path === '-') {
    throw badInput('log', 'cannot be standard input, since the scenario is');
  }
  const { given: scenario } = await engine.call('scenario', {
    scenario: await readScenario(source),
  });
  const bytes = new LogBytes({ file_name: path, metric: options.metric });
  let unadvised: LogDigest | undefined;
  let printed: string | undefined;
  let hasAdvised = false;
  let restMs = 0;

  const advise = async (log: LogDigest, isLast: boolean): Promise<void> => {
    const start = performance.now();
    const { scenario: _, ...report } = await engine.call('watch', { scenario, log });
    restMs = REST_FACTOR * (performance.now() - start);
    const news = newsIn(report);
    if (news === printed && !isLast) return;
    const blocks = watchBlocks(report, !hasAdvised).filter(Boolean);
    print(options.json ? JSON.stringify(report) : `${printed ? '\n' : ''}${blocks.join('\n\n')}`);
    [printed, hasAdvised] = [news, hasAdvised || report.advice !== null];
  };

  const pauseMs = (): number => Math.max(1000 * options.interval, restMs);
  try {
    for await (const piece of options.once || path === '-'
      ? wholeInput(path)
      : follow(path, pauseMs)) {
      if (piece === 'reopened') {
        bytes.reopen();
      } else if (piece !== 'waiting') {
        unadvised = await bytes.read(piece);
      } else if (unadvised && !options.once) {
        const log: LogDigest = unadvised;
        unadvised = undefined;
        restMs = 0;
        if (log.form === 'none') continue;
        // A launch that is still printing its arguments has not yet said what it runs.
        const launch = log.launches.at(-1);
        if (launch?.last_step || launch?.out_of_memory) await advise(log, false);
      }
    }
  } catch (error) {
    throw readProblem(error, path, 'log');
  }
  await advise(await bytes.end(), true);
}

export const watch: Command = scenarioCommand(
  'watch',
  "follow a running job's log, and say whether to stay or switch",
)
  .argument(
    '<log>',
    "Megatron's or torchtitan's log, a trainer_state.json or a CSV; or - for a pipe",
  )
  .option('--once', 'read to the end of the log, print the advice, and exit')
  .option('--interval <seconds>', 'between looks at the file', seconds, 1)
  .option('--metric <name>', "what a CSV's column holds, such as step_time_ms")
  .addOption(jsonOption())
  .action(run);
