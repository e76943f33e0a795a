import { execFile } from 'node:child_process';
import {
  cpSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';

/** A checkout with no toolchain, and an installer that logs each time that it is run. */
function freshMachine() {
  const root = mkdtempSync(join(tmpdir(), 'shardshift-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  cpSync('cpp/toolchain', join(root, 'cpp/toolchain'), { recursive: true });
  mkdirSync(join(root, 'bin'));
  mkdirSync(join(root, 'shardshift'));
  const program = (name, text) =>
    writeFileSync(join(root, 'bin', name), `#!/bin/sh\n${text}\n`, { mode: 0o755 });
  program('micromamba', 'echo install >> log; sleep 0.3; mkdir -p shardshift/env');
  program('em++', 'echo 0');
  const env = { PATH: `${root}/bin:${process.env.PATH}`, XDG_CACHE_HOME: root };
  return {
    root,
    run: () => promisify(execFile)(join(root, 'cpp/toolchain/run'), ['true'], { env }),
    installs: () => readFileSync(join(root, 'log'), 'utf8'),
  };
}

test('two first runs at once install the toolchain once', async () => {
  const { run, installs } = freshMachine();
  await Promise.all([run(), run()]);
  expect(installs()).toBe('install\n');
});

test('the lock of an install that was cut short holds nothing up', async () => {
  const { root, run, installs } = freshMachine();
  symlinkSync('99999999', join(root, 'shardshift/installing'));
  await run();
  expect(installs()).toBe('install\n');
});
