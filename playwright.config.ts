import { defineConfig } from '@playwright/test';
import { chromiumOptions } from './tests/e2e/support/browsers.ts';

export default defineConfig({
  globalSetup: './tests/e2e/support/serve-site.ts',
  workers: 1,
  forbidOnly: Boolean(process.env.CI),
  // A test that passes only on its second try is listed as flaky.
  retries: process.env.CI ? 1 : 0,
  reporter: 'list',
  expect: { timeout: 20_000 },
  use: { baseURL: process.env.SHARDSHIFT_SITE_URL, launchOptions: chromiumOptions },
  projects: [
    { name: 'e2e', testDir: 'tests/e2e', timeout: 90_000 },
    // Two of these compile the whole engine, so only CI runs them.
    { name: 'install', testDir: 'tests/install', timeout: 1_800_000 },
  ],
});
