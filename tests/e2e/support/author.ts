import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, type Locator, type Page } from '@playwright/test';
import { unzipSync } from 'fflate';
import { listen, staticFiles } from '../../../web/cli/static-server.ts';
import { test as base } from './host.ts';
import { reportOf } from './page.ts';

export interface Blog {
  upload(path: string, content: Uint8Array | string): void;
  /** Gives the post's URL. */
  publish(body: string): string;
}

/** `blog` is a static host on an origin of its own, whose posts are in a nested folder. */
export const test = base.extend<{ blog: Blog }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from here.
  blog: async ({}, use) => {
    const root = mkdtempSync(join(tmpdir(), 'shardshift-blog-'));
    const server = await listen(staticFiles(root), 0);
    let posts = 0;
    function upload(path: string, content: Uint8Array | string) {
      const file = join(root, 'posts', path);
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, content);
    }
    await use({
      upload,
      publish(body) {
        posts += 1;
        const head = '<!doctype html><meta charset="utf-8"><title>A post</title>';
        upload(`${posts}.html`, `${head}<body style="max-width:700px;margin:auto">${body}`);
        return `${server.url}posts/${posts}.html`;
      },
    });
    server.close();
    rmSync(root, { recursive: true });
  },
});

export const button = (within: Page | Locator, name: string | RegExp) =>
  within.getByRole('button', { name, exact: true });

export async function openDialog(page: Page, name: 'Share' | 'Embed') {
  await button(page, name).click();
  await page.getByRole('dialog').waitFor();
  return page.getByRole('dialog');
}

export async function download(trigger: Locator) {
  const [saved] = await Promise.all([trigger.page().waitForEvent('download'), trigger.click()]);
  return { name: saved.suggestedFilename(), bytes: readFileSync(await saved.path()) };
}

export async function takeSnippet(dialog: Locator, form: string) {
  await button(dialog, form).click();
  await expect(button(dialog, 'Copy snippet')).toBeEnabled();
  return dialog.getByLabel('Snippet', { exact: true }).inputValue();
}

export async function uploadFolder(dialog: Locator, blog: Blog) {
  const { bytes } = await download(button(dialog, 'Download the folder'));
  for (const [path, content] of Object.entries(unzipSync(bytes))) {
    if (!path.endsWith('/')) blog.upload(path, content);
  }
}

/** Brings an element into view, and gives its report once it has drawn. */
export async function drawnReport(element: Locator) {
  await element.scrollIntoViewIfNeeded();

  await element.locator('ss-figure svg').first().waitFor();
  return reportOf(element);
}

/** Every request from now on that is for anywhere but `origin`, or that fails. */
export function strayRequests(page: Page, origin: string) {
  const strays: string[] = [];
  page.on('request', (request) => {
    const url = request.url();
    if (!url.startsWith(origin) && !/^(data|blob):/.test(url)) strays.push(url);
  });
  page.on('response', (response) => {
    if (!response.ok() && !response.url().endsWith('favicon.ico')) strays.push(response.url());
  });
  return strays;
}

/** The code blocks in one language, of the author's task page and then the element's reference. */
export function documented(language: string) {
  const pages = ['docs/embedding.md', 'docs/reference/element.md'];
  const text = pages.map((page) => readFileSync(page, 'utf8')).join('');
  const blocks = text.matchAll(/^```(\w+)\n(.*?)\n```$/gms);
  return [...blocks].filter((block) => block[1] === language).map((block) => block[2]);
}
