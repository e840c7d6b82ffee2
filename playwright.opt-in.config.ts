import { defineConfig } from '@playwright/test';
import config from './playwright.config';
import { launchOptions } from './scripts/browser.js';

/** Checks that take minutes or need a server of the user's own. */
export default defineConfig(config, {
  testMatch: '*.opt-in.ts',
  timeout: 3_600_000,
  expect: { timeout: 300_000 },
  workers: 2,
  fullyParallel: false,
  use: { actionTimeout: 300_000, cores: null, launchOptions },
});
