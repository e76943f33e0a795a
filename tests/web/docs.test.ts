// The manual's commands, scenarios and scripts run, in order, in a folder of their page's own.
import { spawnSync } from 'node:child_process';
import {
  existsSync,
  globSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { commandPath, shardshift } from './support/command.ts';

const root = resolve(import.meta.dirname, '../..');
const pages = ['README.md', ...globSync('docs/**/*.md', { cwd: root })];
const scripts = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8')).scripts;
const read = (page) => readFileSync(join(root, page), 'utf8');

// A fence may name a file after its language, which later blocks on the page can then use.
function blocksOf(text) {
  return [...text.matchAll(/^```(\w+)(?: (\S+))?\n(.*?)^```$/gms)].map(
    ([, language, file, code]) => ({ language, file, code }),
  );
}

function anchorsOf(text) {
  const slug = (heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w\- ]/g, '')
      .replaceAll(' ', '-');
  return [...text.matchAll(/^#+ (.*)$/gm)].map(([, heading]) => slug(heading));
}

function run(folder, program, args) {
  const { status, stderr } = spawnSync(program, args, {
    cwd: folder,
    encoding: 'utf8',
    input: '',
    maxBuffer: 2 ** 28,
  });
  expect(status, `${args.at(-1)}\n${stderr}`).toBe(0);
}

// Installing, serving and reading data from outside the checkout have tests of their own.
function runShell(folder, code) {
  const lines = code.replaceAll('\\\n', ' ').split('\n');
  const runnable = lines.filter(
    (line) => /npx shardshift (?!serve)/.test(line) && !line.includes('../shared'),
  );
  for (const line of runnable) {
    run(folder, 'bash', [
      '-o',
      'pipefail',
      '-c',
      line.replaceAll('npx shardshift', `node '${commandPath}'`),
    ]);
  }
}

describe.each(pages)('%s', (page) => {
  const text = read(page);
  const folder = mkdtempSync(join(tmpdir(), 'shardshift-docs-'));
  afterAll(() => rmSync(folder, { recursive: true }));

  test('links lead somewhere, and npm scripts exist', () => {
    for (const [, path, anchor] of text.matchAll(/\]\((?!https?:)([^)#\s]*)(?:#([^)\s]*))?\)/g)) {
      const target = path ? join(dirname(page), path) : page;
      expect(existsSync(join(root, target)), target).toBe(true);
      if (anchor) expect(anchorsOf(read(target))).toContain(anchor);
    }
    for (const [, script] of text.matchAll(/npm run ([\w:-]+)/g))
      expect(scripts).toHaveProperty([script]);
  });

  test('snippets run', { timeout: 300_000 }, () => {
    mkdirSync(join(folder, 'node_modules'));
    symlinkSync(root, join(folder, 'node_modules/shardshift'));
    // The README names a sample log in the checkout.
    symlinkSync(join(root, 'tests'), join(folder, 'tests'));
    for (const { language, file, code } of blocksOf(text)) {
      if (file) writeFileSync(join(folder, file), code);
      if (language === 'sh' && !file) runShell(folder, code);
      if (language === 'json' && /^\{\s*"version"/.test(code)) {
        expect(shardshift(['plan', '-'], code)).toMatchObject({ status: 0, stderr: '' });
      }
      if (language === 'js' && code.includes("from 'shardshift';")) {
        run(folder, process.execPath, ['--input-type=module', '-e', code]);
      }
    }
  });
});
