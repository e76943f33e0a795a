// The slowest answers of release 1.0.0, from that release and from this checkout in one run:
// `node tests/bench/jobs.ts [PATTERN]`.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { median } from 'd3-array';
import { largeJobs } from './support/large-jobs.ts';
import { report } from './support/report.ts';

const RELEASE_COMMIT = '2ada40b';
const RELEASE_FOLDER = 'build/release-1.0.0';
const ROUNDS = 3;

function buildRelease() {
  const script = `mkdir -p $1 && git archive $0 | tar -x -C $1 && ln -sfn $PWD/node_modules $1/ &&
    cd $1 && cpp/toolchain/build wasm`;
  execFileSync('sh', ['-c', script, RELEASE_COMMIT, RELEASE_FOLDER], { stdio: 'inherit' });
}

/** In a new process, so that nothing is remembered, and the compiling of hot code is counted. */
function cpuSeconds(folder, name) {
  return Number(execFileSync('node', ['tests/bench/support/one-job.ts', folder, name]));
}

if (!existsSync(`${RELEASE_FOLDER}/dist/engine/full.wasm`)) buildRelease();
const wanted = new RegExp(process.argv[2] ?? '');
for (const name of Object.keys(largeJobs).filter((each) => wanted.test(each))) {
  // They take turns, so that a slow spell of the machine meets both.
  const rounds = Array.from({ length: ROUNDS }, () => ({
    released: cpuSeconds(RELEASE_FOLDER, name),
    now: cpuSeconds('.', name),
  }));
  const released = median(rounds, (round) => round.released);
  const now = median(rounds, (round) => round.now);
  console.log(name);
  report('release 1.0.0 (CPU s)', released);
  report('this checkout (CPU s)', now);
  report('times as fast', released / now, { atLeast: 5 });
}
