import { once } from 'node:events';
import { Command } from 'commander';
import { Controller } from '../../engine/controller.ts';
import { badInput } from '../../engine/errors.ts';
import { nodeModule } from '../../engine/node-controller.ts';
import { readScenario } from '../input.ts';
import { type PlainOption, plainOption } from '../options.ts';
import { print } from '../output.ts';
import { StateFile } from '../state-file.ts';

interface Options extends PlainOption {
  state?: string;
  phases?: boolean;
}

/** Twice the engine's limit, so that it still refuses a line that was cut here. */
const KEPT_CHARACTERS = 2 ** 17;

/** Unlike `node:readline`, it holds no more of an endless line than it keeps. */
async function* linesOf(input: AsyncIterable<string>): AsyncGenerator<string> {
  let begun = '';
  for await (const chunk of input) {
    const lines = (begun + chunk).split('\n');
    begun = (lines.pop() ?? '').slice(0, KEPT_CHARACTERS);
    yield* lines;
  }
  if (begun) yield begun;
}

async function run(source: string, { state, phases, plain }: Options): Promise<void> {
  if (source === '-') {
    throw badInput('scenario', 'must be a file or a link, since standard input is for the job');
  }
  const scenario = await readScenario(source, { plain });
  const file = state === undefined ? undefined : new StateFile(state);
  const saved = await file?.read();
  const controller = await Controller.open(nodeModule, scenario, { phases, state: saved });
  // A file that cannot be written shows now, and not at the job's first step.
  if (saved === undefined) file?.write(`${controller.state()}\n`);
  for await (const line of linesOf(process.stdin.setEncoding('utf8'))) {
    const answer = controller.answerLine(line);
    if (!answer.startsWith('{"error"')) file?.write(`${controller.state()}\n`);
    print(answer);
    if (process.stdout.writableNeedDrain) await once(process.stdout, 'drain');
  }
}

export const control: Command = new Command('control')
  .description('advise a running job: a JSON line in, such as {"seq": 4096}, and a JSON line out')
  .argument('<scenario>', 'a JSON file or a link')
  .option('--state <file>', 'keep what it has learnt there, and go on from it')
  .option('--phases', "let it read the scenario's phases, and plan ahead")
  .addOption(plainOption())
  .action(run);
