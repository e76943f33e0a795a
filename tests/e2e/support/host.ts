import type { RequestListener } from 'node:http';
import { test as base, type Page } from '@playwright/test';
import { siteFolder } from '../../../web/cli/paths.ts';
import {
  contentTypes,
  listen,
  type RunningServer,
  staticFiles,
} from '../../../web/cli/static-server.ts';

export interface Hosts {
  /** Serves the site from a nested folder, as a careless host would, and lists what it is asked. */
  site(): Promise<{ url: string; origin: string; requests: string[] }>;
  /** Serves one page from an origin of its own, and gives its URL. */
  blog(body: string, policy?: string): Promise<string>;
}

const folder = 'tools/shardshift/v1/';

export const test = base.extend<{ hosts: Hosts }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from here.
  hosts: async ({}, use) => {
    const servers: RunningServer[] = [];
    async function start(handler: RequestListener) {
      servers.push(await listen(handler, 0));
      return servers.at(-1)!.url;
    }
    await use({
      async site() {
        const files = staticFiles(siteFolder, {
          ...contentTypes,
          '.wasm': 'application/octet-stream',
        });
        const requests: string[] = [];
        const root = await start((request, response) => {
          if (!request.url?.startsWith(`/${folder}`)) return void response.writeHead(404).end();
          request.url = request.url.slice(folder.length);
          requests.push(request.url);
          response.setHeader('Cache-Control', 'no-store');
          files(request, response);
        });
        return { url: root + folder, origin: new URL(root).origin, requests };
      },
      blog: (body, policy) =>
        start((_, response) => {
          if (policy) response.setHeader('Content-Security-Policy', policy);
          response.setHeader('Content-Type', 'text/html; charset=utf-8');
          response.end(`<!doctype html><html lang="en"><title>A post</title>${body}</html>`);
        }),
    });
    for (const server of servers) server.close();
  },
});

export const teachingEmbed = (attributes = 'view="throughput"') =>
  `<shard-shift scenario='{"version":1,"cost_model":"teaching"}' ${attributes}></shard-shift>`;

/** The speedup that the first element shows, once it is ready and has drawn a chart. */
export async function shownSpeedup(page: Page) {
  const element = page.locator('shard-shift[data-state="ready"]').first();
  await element.locator('ss-figure svg').first().waitFor();
  return element.evaluate((ready: any) => ready.report.plan.speedup.toFixed(2));
}
