import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from '@playwright/test';
import { build, createServer } from 'vite';
import { listen, staticFiles } from '../../web/cli/static-server.ts';
import { shownSpeedup } from '../e2e/support/host.ts';

const checkout = join(import.meta.dirname, '../..');
const teaching = '{"version": 1, "cost_model": "teaching"}';
const scratch = mkdtempSync(join(tmpdir(), 'shardshift-'));
test.afterAll(() => rmSync(scratch, { recursive: true }));

function run(cwd: string, [program, ...args]: string[], input = '') {
  return execFileSync(program, args, { cwd, input, encoding: 'utf8', maxBuffer: 2 ** 26 });
}

/** A new project outside the checkout, with the package installed from `source`. */
function install(name: string, source: string) {
  const folder = join(scratch, name);
  mkdirSync(folder);
  run(folder, ['npm', 'init', '--yes', '--init-type=module']);
  run(folder, ['npm', 'install', '--no-audit', '--prefer-offline', source]);
  return folder;
}

function tarball() {
  const [{ filename }] = JSON.parse(
    run(checkout, ['npm', 'pack', '--json', '--silent', '--pack-destination', scratch]),
  );
  return join(scratch, filename);
}

function expectCommandAndApi(folder: string) {
  const shardshift = (...args: string[]) =>
    run(folder, ['npx', '--no', 'shardshift', ...args], teaching);
  expect(JSON.parse(shardshift('plan', '-', '--json')).speedup).toBeCloseTo(2.62, 2);
  expect(shardshift('render', '-', '--view', 'morph')).toMatch(/^<svg /);
  const script = `import { load } from 'shardshift';
    console.log((await (await load()).plan(${teaching})).speedup.toFixed(2));`;
  expect(run(folder, ['node', '--input-type=module'], script)).toBe('2.62\n');
  expect(existsSync(join(folder, 'node_modules/shardshift/dist/site/embed.js'))).toBe(true);
}

test('the tarball gives the command and the API', () => {
  expectCommandAndApi(install('tarball', tarball()));
});

test('a Vite app type-checks, and shows numbers when built and in development', async ({
  page,
}) => {
  const root = install('vite-app', tarball());
  cpSync(join(import.meta.dirname, 'vite-app'), root, { recursive: true });
  const tsc = join(checkout, 'node_modules/.bin/tsc');
  run(root, [tsc, '--noEmit', '--strict', '--module', 'nodenext', 'main.ts']);

  const config = { root, configFile: false, logLevel: 'warn' } as const;
  await build(config);
  const built = await listen(staticFiles(join(root, 'dist')), 0);
  const dev = await (await createServer({ ...config, server: { host: '127.0.0.1' } })).listen();
  try {
    for (const url of [built.url, dev.resolvedUrls!.local[0]]) {
      await page.goto(url);
      expect(await shownSpeedup(page)).toBe('2.62');
      await expect(page.locator('body > output')).toHaveText('2.62');
      expect(page.workers().length).toBeGreaterThan(0);
    }
  } finally {
    built.close();
    await dev.close();
  }
});

const commit = () => run(checkout, ['git', 'rev-parse', 'HEAD']).trim();

test('a git URL builds itself, and gives the command and the API', () => {
  expectCommandAndApi(install('git', `git+file://${checkout}#${commit()}`));
});

test('another CMake project uses the engine through FetchContent', () => {
  const source = join(import.meta.dirname, 'cmake-app');
  const options = [`-DREPOSITORY=${checkout}`, `-DCOMMIT=${commit()}`];
  run(scratch, ['cmake', '-S', source, '-B', 'cmake-app', '-G', 'Ninja', ...options]);
  run(scratch, ['cmake', '--build', 'cmake-app']);
  expect(JSON.parse(run(scratch, ['cmake-app/app'])).result.speedup).toBeCloseTo(2.62, 2);
});
