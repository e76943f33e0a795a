// Streams a short log and one four times as long through the built command, which must take no more
// memory for the second. Times are the CPU's.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { commandPath } from '../web/support/command.ts';
import { argumentDump, iterations } from '../web/support/logs.ts';
import { report } from './support/report.ts';

const usageHook = `data:text/javascript,import { writeSync } from 'node:fs';
  process.on('exit', () => writeSync(3, JSON.stringify(process.resourceUsage())));`;
// Node's own heap has grown to its working size by then.
const SHORT_STEPS = 1_600_000;
const BLOCK = 5000;
const folder = mkdtempSync(join(tmpdir(), 'shardshift-logs-'));
const scenario = join(folder, 'job.json');
writeFileSync(scenario, '{"version": 1}');

async function streamed(args: string[], steps: number) {
  let bytes = 0;
  function* log() {
    yield argumentDump({ train_iters: 1e7 });
    for (let first = 1; first <= steps; first += BLOCK) {
      const block = iterations(first, first + BLOCK - 1, 11, { total: 1e7 });
      bytes += block.length;
      yield block;
    }
  }
  const child = spawn(process.execPath, ['--import', usageHook, commandPath, ...args, '--json'], {
    stdio: ['pipe', 'pipe', 'inherit', 'pipe'],
  });
  const [output, usage] = await Promise.all([
    text(child.stdout),
    text(child.stdio[3] as Readable).then(JSON.parse),
    pipeline(Readable.from(log()), child.stdin),
    once(child, 'exit'),
  ]);
  const reply = JSON.parse(output);
  return {
    mib: bytes / 2 ** 20,
    read: (reply.watch ?? reply).lines.readings,
    peakMib: usage.maxRSS / 1024,
    seconds: (usage.userCPUTime + usage.systemCPUTime) / 1e6,
  };
}

for (const args of [
  ['watch', scenario, '-', '--once'],
  ['import', '-'],
]) {
  const [short, long] = [await streamed(args, SHORT_STEPS), await streamed(args, 4 * SHORT_STEPS)];
  console.log(`${args[0]}: logs of ${Math.round(short.mib)} and ${Math.round(long.mib)} MiB`);
  report('steps not read', 4 * SHORT_STEPS - long.read, { atMost: 0 });
  report('peak memory for the short log, MiB', short.peakMib);
  report('peak memory for the long log, MiB', long.peakMib, { atMost: 1.25 * short.peakMib });
  report('MiB read in a CPU second', (long.mib - short.mib) / (long.seconds - short.seconds), {
    atLeast: 20,
  });
}
rmSync(folder, { recursive: true });
