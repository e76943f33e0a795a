import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

export const commandPath = fileURLToPath(new URL('../../../dist/node/cli.js', import.meta.url));

/** Runs the built command. `input` that is no text or bytes is sent as JSON. */
export function shardshift(args: string[], input: unknown = '') {
  const isRaw = typeof input === 'string' || input instanceof Uint8Array;
  const { status, stdout, stderr } = spawnSync(process.execPath, [commandPath, ...args], {
    input: isRaw ? input : JSON.stringify(input),
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
  });
  return { status, stdout, stderr };
}
