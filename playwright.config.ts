import { defineConfig } from '@playwright/test';
import { chromiumOptions } from './tests/e2e/support/browsers.ts';

export default defineConfig({
  testDir: 'tests/e2e',
  globalSetup: './tests/e2e/support/serve-site.ts',
  workers: 1,
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
  timeout: 90_000,
  expect: { timeout: 20_000 },
  use: { baseURL: process.env.SHARDSHIFT_SITE_URL, launchOptions: chromiumOptions },
});
